/* hipSPARSE's handles. Part of hipsparse.h. */
#ifndef OUTCROP_HIPSPARSE_TYPES_H
#define OUTCROP_HIPSPARSE_TYPES_H

#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hipsparse/hipsparse-version.h>

typedef void *hipsparseHandle_t;
typedef void *hipsparseMatDescr_t;
typedef struct csrgemm2Info *csrgemm2Info_t;
typedef struct csrsv2Info *csrsv2Info_t;
typedef struct csrsm2Info *csrsm2Info_t;
typedef struct csrilu02Info *csrilu02Info_t;
typedef struct csric02Info *csric02Info_t;
typedef struct csru2csrInfo *csru2csrInfo_t;

typedef void *hipsparseSpVecDescr_t;
typedef const void *hipsparseConstSpVecDescr_t;
typedef void *hipsparseDnVecDescr_t;
typedef const void *hipsparseConstDnVecDescr_t;
typedef void *hipsparseSpMatDescr_t;
typedef const void *hipsparseConstSpMatDescr_t;
typedef void *hipsparseDnMatDescr_t;
typedef const void *hipsparseConstDnMatDescr_t;
typedef struct hipsparseSpGEMMDescr *hipsparseSpGEMMDescr_t;
typedef struct hipsparseSpSVDescr *hipsparseSpSVDescr_t;
typedef struct hipsparseSpSMDescr *hipsparseSpSMDescr_t;

#endif
