/* The handle of rocBLAS and hipBLAS, and the steps that all their routines share. Callers can observe the order of a
 * routine's checks, which is upstream's. */
#ifndef OUTCROP_BLAS_HANDLE_H
#define OUTCROP_BLAS_HANDLE_H

#include "api/blas/arguments.h"
#include "blas/job.h"
#include "core/gemm_groups.h"

/* Only rocblas_device_malloc_alloc takes from it: the routines' scratch memory is the device's. */
struct workspace {
    enum { WORKSPACE_GROWS, WORKSPACE_FIXED, WORKSPACE_LENT } kind;
    char *memory; /* NULL until it is needed */
    size_t size, used;
    size_t wanted; /* in a size query */
};

struct _rocblas_handle {
    struct queue queue;
    rocblas_pointer_mode pointer_mode;
    bool in_size_query;
    bool observed; /* one of the next four is set */
    int layers, numerics;
    hipEvent_t start, stop;
    int alpha_stride, beta_stride;
    rocblas_atomics_mode atomics_mode;
    rocblas_performance_metric metric;
    double *fitness;
    struct workspace workspace;
};

static inline rocblas_status rocblas_status_of(hipError_t error)
{
    return error == hipSuccess            ? rocblas_status_success
           : error == hipErrorOutOfMemory ? rocblas_status_memory_error
                                          : rocblas_status_internal_error;
}

/* The first step of every routine. No routine needs workspace of the caller's. */
static inline rocblas_status check_handle(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    return handle->in_size_query ? rocblas_status_size_unchanged : rocblas_status_success;
}

static inline rocblas_status check_getter(rocblas_handle handle, const void *output)
{
    return !handle ? rocblas_status_invalid_handle : !output ? rocblas_status_invalid_pointer : rocblas_status_success;
}

/* ---- Enums ---- */

static inline bool is_operation(int trans)
{
    return (unsigned)trans - NO_TRANSPOSE <= CONJUGATE_TRANSPOSE - NO_TRANSPOSE;
}
static inline bool is_fill(int uplo) { return uplo == rocblas_fill_lower || uplo == rocblas_fill_upper; }
static inline bool is_side(int side) { return side == rocblas_side_left || side == rocblas_side_right; }
static inline bool is_diagonal(int diag) { return diag == rocblas_diagonal_unit || diag == rocblas_diagonal_non_unit; }
static inline int triangle_of(int uplo) { return uplo == rocblas_fill_lower ? LOWER : UPPER; }

/* The rows of an operand as it is stored. */
static inline int64_t stored_rows(int trans, int64_t rows, int64_t cols) { return trans == NO_TRANSPOSE ? rows : cols; }

/* ---- Scalars ---- */

static inline bool has_device_scalars(rocblas_handle handle)
{
    return handle->pointer_mode == rocblas_pointer_mode_device;
}

static inline struct scalar scalar_of(rocblas_handle handle, const struct typed_argument *x)
{
    return scalar_at(x->type, x->data, has_device_scalars(handle));
}

/* In levels 1 and 2, each member of a batch may have its own. */
static inline struct scalar scalars_of(rocblas_handle handle, const struct typed_argument *x, int stride)
{
    struct scalar s = scalar_of(handle, x);
    s.stride = stride;
    return s;
}

/* If an operand is missing, its scalar has to have the value that makes it needless. A device scalar is then brought to
 * the host, which stalls the stream. */
static inline rocblas_status excuse(rocblas_handle handle, bool missing, struct scalar *scalar, double needless)
{
    double element[2];
    if (missing && scalar->device && !scalar->stride) {
        TRY(rocblas_status_of(outcrop_read_back(&handle->queue, element, scalar->device, element_size(scalar->type))));
        *scalar = read_scalar(scalar->type, element);
    }
    return !missing || known_to_be(scalar, needless) ? rocblas_status_success : rocblas_status_invalid_pointer;
}

/* The same for an update, output = alpha inputs + beta output. If the output is excused, the update is idle. */
static inline rocblas_status excuse_update(rocblas_handle handle, bool lacks_input, bool lacks_output,
                                           struct scalar *alpha, struct scalar *beta)
{
    TRY(excuse(handle, lacks_input || lacks_output, alpha, 0));
    return excuse(handle, lacks_output, beta, 1);
}

static inline bool is_idle_update(const struct scalar *alpha, const struct scalar *beta)
{
    return known_to_be(alpha, 0) && known_to_be(beta, 1);
}

/* ---- Operands ---- */

static inline struct view matrix_of(const struct array_argument *a, bool tables, int trans)
{
    return matrix_view(a->type, a->data, tables, a->ld, a->stride, trans);
}

static inline struct view stored(const struct array_argument *a, bool tables)
{
    return matrix_of(a, tables, NO_TRANSPOSE);
}

/* As a column that repeats. With a negative increment, the caller's pointer is to the last element. */
static inline struct view vector_of(const struct array_argument *x, bool tables, int64_t length)
{
    return (struct view){x->data, x->inc < 0 ? (1 - length) * x->inc : 0, x->stride, x->inc, 0, tables, false, x->type};
}

/* ---- Running ---- */

/* gemm_ex has one solution, where it has any. Without an array, they are counted. */
enum { THE_SOLUTION = 1 };

static inline void list_solutions(bool exists, int *array, int *size)
{
    if (!array)
        *size = exists;
    else if (exists && *size > 0)
        *array = THE_SOLUTION;
}

static inline rocblas_status run(rocblas_handle handle, enum operation_kind kind, const void *problem)
{
    return rocblas_status_of(submit(&handle->queue, kind, problem));
}

static inline struct job job_of(rocblas_handle handle, int64_t batch)
{
    return (struct job){.queue = &handle->queue, .batch = batch};
}

static inline rocblas_status finish(struct job *job, hipError_t status)
{
    return rocblas_status_of(end_job(job, status));
}

#endif
