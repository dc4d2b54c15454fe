/* hipSPARSE's objects, and operands as the caller gave them. */
#ifndef OUTCROP_HIPSPARSE_ARGUMENTS_H
#define OUTCROP_HIPSPARSE_ARGUMENTS_H

#include "sparse/arrange.h"

#include <hipsparse/hipsparse.h>

struct sparse_handle {
    struct queue queue;
    hipsparsePointerMode_t pointer_mode;
};

struct descriptor {
    hipsparseMatrixType_t type;
    hipsparseIndexBase_t base;
    hipsparseFillMode_t fill;
    hipsparseDiagType_t diagonal;
};

/* Of a routine that takes several calls. */
enum step { COMPUTING, SIZING, ANALYSING };

/* The routines' scratch memory is the device's. A program has to have something to allocate all the same. */
enum { TOKEN_BUFFER_BYTES = 256 };

struct csr_argument {
    const struct descriptor *descr;
    int64_t nnz;
    const void *values;
    const int *row_ptr, *col;
};

static inline hipsparseStatus_t hipsparse_status_of(hipError_t error)
{
    switch (error) {
    case hipSuccess: return HIPSPARSE_STATUS_SUCCESS;
    case hipErrorOutOfMemory: return HIPSPARSE_STATUS_ALLOC_FAILED;
    case hipErrorNoDevice: return HIPSPARSE_STATUS_NOT_INITIALIZED;
    case hipErrorStreamCaptureUnsupported: return HIPSPARSE_STATUS_NOT_SUPPORTED;
    case hipErrorInvalidValue: return HIPSPARSE_STATUS_INVALID_VALUE;
    case TOO_MANY_ENTRIES: return HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    default: return HIPSPARSE_STATUS_INTERNAL_ERROR;
    }
}

/* hipSPARSE has one status for nearly every bad argument. */
static inline hipsparseStatus_t require(bool valid)
{
    return valid ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INVALID_VALUE;
}

static inline hipsparseStatus_t support(bool supported)
{
    return supported ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_NOT_SUPPORTED;
}

static inline hipsparseStatus_t give_size(size_t *size)
{
    TRY(require(size));
    *size = TOKEN_BUFFER_BYTES;
    return HIPSPARSE_STATUS_SUCCESS;
}

/* ---- Arguments ---- */

static inline bool is_operation(int op) { return (unsigned)op <= HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE; }
static inline bool is_base(int base) { return (unsigned)base <= HIPSPARSE_INDEX_BASE_ONE; }
static inline bool is_general(const struct descriptor *d) { return d->type == HIPSPARSE_MATRIX_TYPE_GENERAL; }

/* An array may be NULL only if it has no elements. */
static inline bool has_pattern(const struct csr_argument *a, int64_t rows)
{
    return a->nnz >= 0 && (a->row_ptr || rows == 0) && (a->col || a->nnz == 0);
}
static inline bool has_values(const struct csr_argument *a) { return a->values || a->nnz == 0; }

static inline struct csr csr_of(const struct csr_argument *a)
{
    return (struct csr){(int *)a->row_ptr, (int *)a->col, (void *)a->values, (int)a->nnz,
                        a->descr ? (int)a->descr->base : 0};
}

static inline struct sparse matrix_of(int type, int64_t rows, int64_t cols, const struct csr_argument *a)
{
    const struct csr csr = csr_of(a);
    return sparse_of(type, rows, cols, &csr);
}

static inline struct view columns_of(int type, const void *elements, int64_t ld)
{
    return (struct view){elements, .row_stride = 1, .col_stride = ld, .type = type};
}

static inline struct view dense_op(int op, struct view x)
{
    return op == HIPSPARSE_OPERATION_NON_TRANSPOSE ? x
           : op == HIPSPARSE_OPERATION_TRANSPOSE   ? transposed_view(x)
                                                   : adjoint_view(x);
}

static inline struct sparse sparse_op(int op, struct sparse a)
{
    a.turned ^= op != HIPSPARSE_OPERATION_NON_TRANSPOSE;
    a.values.conjugate = op == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(a.values.type);
    return a;
}

/* ELEMENT_UNKNOWN for all but s, d, c and z. */
enum element element_of(hipDataType datatype);

/* ---- Running ---- */

static inline const struct queue *queue_of(hipsparseHandle_t handle)
{
    return &((struct sparse_handle *)handle)->queue;
}
static inline struct job job_of(hipsparseHandle_t handle)
{
    return (struct job){.queue = queue_of(handle), .batch = 1};
}
static inline hipsparseStatus_t finish(struct job *job, hipError_t status)
{
    return hipsparse_status_of(end_job(job, status));
}

static inline bool has_device_scalars(hipsparseHandle_t handle)
{
    return ((struct sparse_handle *)handle)->pointer_mode == HIPSPARSE_POINTER_MODE_DEVICE;
}

static inline struct scalar scalar_of(hipsparseHandle_t handle, int type, const void *pointer)
{
    return scalar_at(type, pointer, has_device_scalars(handle));
}

/* Both store where the pointer mode says. A count that is too many for its base is stored as -1. */
hipsparseStatus_t give_int(hipsparseHandle_t handle, int *to, int value);
hipsparseStatus_t give_count(hipsparseHandle_t handle, int *to, int64_t count, int base);

/* For a matrix that comes without its count: reads it from the last row pointer, which waits. */
hipsparseStatus_t read_count(hipsparseHandle_t handle, int64_t rows, struct csr_argument *a);

/* An output may lack its arrays only if it has no entries. */
hipsparseStatus_t check_output(hipsparseHandle_t handle, int64_t rows, struct csr_argument c);

/* Stores the address of a heap copy of `initial`. */
hipsparseStatus_t create_object(void **object, const void *initial, size_t size);

#endif
