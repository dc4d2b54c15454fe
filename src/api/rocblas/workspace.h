#ifndef OUTCROP_ROCBLAS_WORKSPACE_H
#define OUTCROP_ROCBLAS_WORKSPACE_H

#include "api/blas/handle.h"

struct workspace first_workspace(void);

/* Frees the present one, unless pieces of it are still out. */
rocblas_status replace_workspace(rocblas_handle handle, struct workspace fresh);

#endif
