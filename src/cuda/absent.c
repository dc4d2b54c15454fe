/* Stands in for this folder in a build without nvcc. */
#include "core/backend.h"

const struct backend *open_cuda(const char *, const char **reason, bool *gpu_present)
{
    *reason = "this build has no CUDA kernels: nvcc was not found, or OUTCROP_CUDA was off";
    *gpu_present = false;
    return NULL;
}
