/* The ROCm release whose interface Outcrop serves. */
#ifndef OUTCROP_ROCM_VERSION_H
#define OUTCROP_ROCM_VERSION_H

#include <hip/hip_version.h>

#define ROCM_VERSION_MAJOR HIP_VERSION_MAJOR
#define ROCM_VERSION_MINOR HIP_VERSION_MINOR
#define ROCM_VERSION_PATCH 0
#define ROCM_BUILD_INFO "7.0.0.0-0-outcrop"

#endif
