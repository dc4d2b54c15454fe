/* The version of hipBLAS whose interface Outcrop serves. */
#ifndef OUTCROP_HIPBLAS_VERSION_H
#define OUTCROP_HIPBLAS_VERSION_H

#define hipblasVersionMajor 3
#define hipblasVersionMinor 0
#define hipblasVersionPatch 0

#endif
