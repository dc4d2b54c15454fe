/* The version of rocBLAS whose interface Outcrop serves. */
#ifndef OUTCROP_ROCBLAS_VERSION_H
#define OUTCROP_ROCBLAS_VERSION_H

#define ROCBLAS_VERSION_MAJOR 5
#define ROCBLAS_VERSION_MINOR 0
#define ROCBLAS_VERSION_PATCH 0

#endif
