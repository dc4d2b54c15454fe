/* Host code only: Outcrop compiles no kernels of the program's own. */
#include <hip/hip_runtime_api.h>
