/* hipSPARSE's handles. Part of hipsparse.h. */
#ifndef OUTCROP_HIPSPARSE_TYPES_H
#define OUTCROP_HIPSPARSE_TYPES_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>

typedef void *hipsparseHandle_t;
typedef void *hipsparseMatDescr_t;
typedef struct csrgemm2Info *csrgemm2Info_t;

#endif
