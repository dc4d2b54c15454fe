/* Conversions between dense and sparse matrices, and between kinds of indices. */
#include "api/hipsparse/descriptors.h"
#include "hipsparse_calls.h"
#include "hipsparse_names.h"
#include "sparse/convert.h"

/* ---- The typed routines ---- */

static hipsparseStatus_t count_entries(hipsparseHandle_t handle, struct selection s, const int *counts, int *total)
{
    struct job job = job_of(handle);
    struct indices starts;
    int64_t nnz = 0;
    TRY(require(total));
    s.counts = ints_at(counts, 0);
    if (counts) {
        const hipError_t status = take_starts(&job, s.a.rows, &starts);
        TRY(finish(&job, status ? status : count_selected(&job, s, starts, &nnz)));
    }
    return give_count(handle, total, nnz, s.c.col.base);
}

/* Sets the starts of s.c from the counts, and then the rest of it, which may lack its arrays if it has no entries. */
static hipError_t fill_counted(struct job *job, struct selection s, const int *counts)
{
    int64_t nnz = 0;
    if (!s.c.starts.at)
        return hipSuccess;
    if (!counts)
        return copy_indices(job, s.a.rows + 1, (struct indices){0}, s.c.starts);
    if (s.c.col.at && s.c.values.base) {
        TRY(starts_from_counts(job, s.a.rows, ints_at(counts, 0), s.c.starts, NULL));
        return fill_selected(job, s);
    }
    TRY(take_starts(job, s.a.rows, &s.counts));
    TRY(starts_from_counts(job, s.a.rows, ints_at(counts, 0), s.counts, &nnz));
    return nnz ? hipErrorInvalidValue : copy_indices(job, s.a.rows + 1, s.counts, s.c.starts);
}

hipsparseStatus_t outcrop_dense_conversion(hipsparseHandle_t handle, const struct dense_conversion_call *call)
{
    const bool by_columns = call->direction == HIPSPARSE_DIRECTION_COLUMN, is_empty = call->m == 0 || call->n == 0;
    TRY(require(handle && name_of_hipsparseDirection_t(call->direction) && call->m >= 0 && call->n >= 0 &&
                call->ld >= call->m));
    TRY(require(is_empty || (call->a.descr && call->dense && (call->to_dense || call->counts) &&
                             (call->step == ANALYSING || call->a.row_ptr))));
    TRY(require(is_empty || !call->a.values == !call->a.col));
    TRY(support(is_empty || is_general(call->a.descr)));
    struct csr_argument given = call->a;
    const int64_t lines = by_columns ? call->n : call->m;
    if (call->to_dense && !is_empty) {
        TRY(read_count(handle, lines, &given));
        TRY(require(has_pattern(&given, lines) && has_values(&given)));
    }

    const struct view dense = columns_of(call->type, is_empty ? NULL : call->dense, call->ld);
    struct sparse a = matrix_of(call->type, lines, by_columns ? call->m : call->n, &given);
    a.turned = by_columns;
    if (call->step == ANALYSING)
        return is_empty && !call->total ? HIPSPARSE_STATUS_SUCCESS
                                        : count_entries(handle, nonzeros_of(dense, &a), call->counts, call->total);
    struct job job = job_of(handle);
    return finish(&job, call->to_dense ? to_dense(&job, a, dense)
                                       : fill_counted(&job, nonzeros_of(dense, &a), is_empty ? NULL : call->counts));
}

hipsparseStatus_t outcrop_compress(hipsparseHandle_t handle, const struct compress_call *call)
{
    const bool counts = call->step == ANALYSING;
    TRY(require(handle && call->a.descr && call->m >= 0 && call->n >= 0 && call->tol >= 0 &&
                has_pattern(&call->a, call->m) && has_values(&call->a)));
    TRY(require(call->m == 0 || (call->counts && (counts || call->c.row_ptr))));
    struct csr_argument a = call->a, c = call->c;
    if (counts && !a.values)
        TRY(read_count(handle, call->m, &a));
    TRY(require(has_values(&a)));
    c.descr = a.descr;
    const struct selection s = {matrix_of(call->type, call->m, call->n, &a),
                                matrix_of(call->type, call->m, call->n, &c), .tolerance = call->tol};
    struct job job = job_of(handle);
    return counts ? count_entries(handle, s, call->counts, call->total)
                  : finish(&job, fill_counted(&job, s, call->counts));
}

hipsparseStatus_t outcrop_index_conversion(hipsparseHandle_t handle, const struct index_conversion_call *call)
{
    TRY(require(handle && call->nnz >= 0 && call->m >= 0 && is_base(call->idx_base) && (call->rows || call->nnz == 0) &&
                (call->row_ptr || call->m == 0)));
    const struct job job = job_of(handle);
    const struct indices starts = ints_at(call->row_ptr, call->idx_base), rows = ints_at(call->rows, call->idx_base);
    if (call->kind == INDICES_COMPRESS)
        return hipsparse_status_of(map_indices(
            &job, (struct index_map){call->kind, starts.at ? call->m + 1 : 0, starts, rows, .sources = call->nnz}));
    return hipsparse_status_of(
        map_indices(&job, (struct index_map){call->kind, call->m || call->kind == INDICES_IDENTITY ? call->nnz : 0,
                                             rows, starts, .sources = call->m}));
}

/* ---- The generic routines ---- */

static hipsparseStatus_t check_pair(hipsparseHandle_t handle, const struct dense_operand *dense,
                                    const struct sparse_operand *sparse, int algorithm)
{
    TRY(require(handle && dense && sparse && algorithm == 0));
    TRY(check_types(dense->datatype, sparse->datatype, sparse->datatype, sparse->datatype));
    TRY(support(dense->batch == 1 && sparse->batch == 1));
    return require(covers(dense, rows_of(&sparse->a), cols_of(&sparse->a)));
}

hipsparseStatus_t hipsparseSparseToDense_bufferSize(hipsparseHandle_t handle, hipsparseConstSpMatDescr_t matA,
                                                    hipsparseDnMatDescr_t matB, hipsparseSparseToDenseAlg_t alg,
                                                    size_t *pBufferSizeInBytes)
{
    TRY(check_pair(handle, matB, matA, alg));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSparseToDense(hipsparseHandle_t handle, hipsparseConstSpMatDescr_t matA,
                                         hipsparseDnMatDescr_t matB, hipsparseSparseToDenseAlg_t alg,
                                         void *externalBuffer)
{
    const struct sparse_operand *a = matA;
    TRY(check_pair(handle, matB, a, alg));
    TRY(require(externalBuffer && is_complete(a)));
    struct job job = job_of(handle);
    return finish(&job, to_dense(&job, a->a, ((const struct dense_operand *)matB)->view));
}

hipsparseStatus_t hipsparseDenseToSparse_bufferSize(hipsparseHandle_t handle, hipsparseConstDnMatDescr_t matA,
                                                    hipsparseSpMatDescr_t matB, hipsparseDenseToSparseAlg_t alg,
                                                    size_t *pBufferSizeInBytes)
{
    TRY(check_pair(handle, matA, matB, alg));
    return give_size(pBufferSizeInBytes);
}

/* Counts into scratch, so that a count that does not fit changes nothing. */
static hipError_t count_nonzeros(struct job *job, struct selection *s, int64_t *nnz)
{
    TRY(take_starts(job, s->a.rows, &s->counts));
    TRY(count_selected(job, *s, s->counts, nnz));
    if (nnz && s->c.starts.size && !can_hold(&s->c.starts, *nnz))
        return TOO_MANY_ENTRIES;
    return copy_indices(job, s->c.starts.at ? s->a.rows + 1 : 0, s->counts, s->c.starts);
}

/* The offsets may have been replaced since the analysis, so they are counted again. */
static hipError_t convert_nonzeros(struct job *job, struct selection s)
{
    TRY(count_nonzeros(job, &s, NULL));
    return s.c.nnz ? fill_selected(job, s) : hipSuccess;
}

hipsparseStatus_t hipsparseDenseToSparse_analysis(hipsparseHandle_t handle, hipsparseConstDnMatDescr_t matA,
                                                  hipsparseSpMatDescr_t matB, hipsparseDenseToSparseAlg_t alg,
                                                  void *externalBuffer)
{
    struct sparse_operand *b = matB;
    TRY(check_pair(handle, matA, b, alg));
    TRY(require(externalBuffer));
    struct selection s = nonzeros_of(((const struct dense_operand *)matA)->view, &b->a);
    struct job job = job_of(handle);
    int64_t nnz = 0;
    TRY(finish(&job, count_nonzeros(&job, &s, &nnz)));
    b->a.nnz = nnz;
    forget_analyses(b);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDenseToSparse_convert(hipsparseHandle_t handle, hipsparseConstDnMatDescr_t matA,
                                                 hipsparseSpMatDescr_t matB, hipsparseDenseToSparseAlg_t alg,
                                                 void *externalBuffer)
{
    const struct sparse_operand *b = matB;
    TRY(check_pair(handle, matA, b, alg));
    TRY(require(externalBuffer && is_complete(b)));
    struct job job = job_of(handle);
    return finish(&job, convert_nonzeros(&job, nonzeros_of(((const struct dense_operand *)matA)->view, &b->a)));
}
