/* Sums and products of sparse matrices, apart from csrgemm2. */
#include "api/hipsparse/descriptors.h"
#include "hipsparse_calls.h"
#include "hipsparse_names.h"
#include "sparse/product.h"

#include <stdlib.h>

/* ---- The typed routines ---- */

static hipsparseStatus_t check_three(hipsparseHandle_t handle, enum step step, const struct csr_argument *inputs[2],
                                     const int64_t input_rows[2], const struct csr_argument *c, int64_t rows,
                                     const int *total)
{
    TRY(require(handle && c->descr && rows >= 0 && (c->row_ptr || rows == 0) && (step != ANALYSING || total)));
    for (int i = 0; i < 2; i++)
        TRY(require(inputs[i]->descr && has_pattern(inputs[i], input_rows[i]) &&
                    (step == ANALYSING || has_values(inputs[i]))));
    TRY(support(is_general(inputs[0]->descr) && is_general(inputs[1]->descr) && is_general(c->descr)));
    return step == ANALYSING ? HIPSPARSE_STATUS_SUCCESS : check_output(handle, rows, *c);
}

hipsparseStatus_t outcrop_csrgeam(hipsparseHandle_t handle, const struct csrgeam_call *call)
{
    if (call->step == SIZING)
        return give_size(handle ? call->size : NULL);
    const bool counts = call->step == ANALYSING;
    TRY(require(call->n >= 0 && (counts || (call->alpha && call->beta))));
    TRY(check_three(handle, call->step, (const struct csr_argument *[]){&call->a, &call->b},
                    (int64_t[]){call->m, call->m}, &call->c, call->m, call->total));
    int64_t nnz = 0;
    struct job job = job_of(handle);
    const struct sparse_product p = {call->type,
                                     (int)call->m,
                                     (int)call->n,
                                     0,
                                     scalar_of(handle, call->type, call->alpha),
                                     scalar_of(handle, call->type, call->beta),
                                     .b = csr_of(&call->a),
                                     csr_of(&call->b),
                                     csr_of(&call->c),
                                     .nnz = counts ? &nnz : NULL};
    if (counts || (p.c.col && p.c.values))
        TRY(finish(&job, add_sparse(&job, p)));
    return counts ? give_count(handle, call->total, nnz, p.c.base) : HIPSPARSE_STATUS_SUCCESS;
}

/* It counts if p.nnz is set. */
static hipError_t multiply_factors(struct job *job, const struct sparse *a, const struct sparse *b,
                                   struct sparse_product p)
{
    TRY(arrange_factors(job, a, b, !p.nnz, &p));
    return (p.nnz ? count_sparse_product : fill_sparse_product)(job, p);
}

hipsparseStatus_t outcrop_csrgemm(hipsparseHandle_t handle, const struct csrgemm_call *call)
{
    const bool counts = call->step == ANALYSING;
    const int64_t m = call->m, n = call->n, k = call->k, rows[] = {call->trans_a ? k : m, call->trans_b ? n : k};
    TRY(require(is_operation(call->trans_a) && is_operation(call->trans_b) && n >= 0 && k >= 0));
    TRY(check_three(handle, call->step, (const struct csr_argument *[]){&call->a, &call->b}, rows, &call->c, m,
                    call->total));
    const struct sparse a = sparse_op(call->trans_a, matrix_of(call->type, rows[0], call->trans_a ? m : k, &call->a)),
                        b = sparse_op(call->trans_b, matrix_of(call->type, rows[1], call->trans_b ? k : n, &call->b));
    int64_t nnz = 0;
    struct job job = job_of(handle);
    const struct sparse_product p = {.alpha = constant(1), .c = csr_of(&call->c), .nnz = counts ? &nnz : NULL};
    if (counts || (p.c.col && p.c.values))
        TRY(finish(&job, multiply_factors(&job, &a, &b, p)));
    return counts ? give_count(handle, call->total, nnz, p.c.base) : HIPSPARSE_STATUS_SUCCESS;
}

/* ---- The generic routines. The first step counts, and the last fills C's own arrays; the rest only check. ---- */

struct hipsparseSpGEMMDescr {
    struct keepsake memory;
    struct csr c; /* its row pointers, count and base */
    int64_t rows;
};

hipsparseStatus_t hipsparseSpGEMM_createDescr(hipsparseSpGEMMDescr_t *descr)
{
    return create_object((void **)descr, &(struct hipsparseSpGEMMDescr){0}, sizeof **descr);
}

hipsparseStatus_t hipsparseSpGEMM_destroyDescr(hipsparseSpGEMMDescr_t descr)
{
    if (descr)
        discard(&descr->memory);
    free(descr);
    return HIPSPARSE_STATUS_SUCCESS;
}

struct spgemm_call {
    hipsparseHandle_t handle;
    hipsparseOperation_t op_a, op_b;
    const struct sparse_operand *a, *b;
    struct sparse_operand *c;
    hipsparseSpGEMMAlg_t algorithm;
    hipsparseSpGEMMDescr_t state;
};

static hipsparseStatus_t check_product(struct spgemm_call call)
{
    TRY(require(call.handle && is_operation(call.op_a) && is_operation(call.op_b) && call.a && call.b && call.c &&
                name_of_hipsparseSpGEMMAlg_t(call.algorithm) && call.state));
    const struct sparse a = sparse_op(call.op_a, call.a->a), b = sparse_op(call.op_b, call.b->a);
    TRY(check_types(call.c->datatype, call.a->datatype, call.b->datatype, call.c->datatype));
    TRY(support(call.c->format == HIPSPARSE_FORMAT_CSR && call.a->batch == 1 && call.b->batch == 1 &&
                call.c->batch == 1));
    return require(is_complete(call.a) && is_complete(call.b) && cols_of(&a) == rows_of(&b) &&
                   rows_of(&a) == call.c->a.rows && cols_of(&b) == call.c->a.cols);
}

static hipsparseStatus_t check_scalars(struct spgemm_call call, const void *alpha, const void *beta,
                                       hipDataType compute)
{
    TRY(require(alpha && beta));
    TRY(check_product(call));
    return support(compute == call.c->datatype);
}

static hipError_t count_product(struct job *job, struct spgemm_call call)
{
    const struct sparse a = sparse_op(call.op_a, call.a->a), b = sparse_op(call.op_b, call.b->a);
    struct csr c = {.base = call.c->a.col.base};
    int64_t nnz = 0;
    call.state->c.row_ptr = NULL;
    TRY(refuse_capture(job));
    TRY(take_ints(renew(&call.state->memory, job->queue), call.c->a.rows + 1, &c.row_ptr));
    TRY(multiply_factors(job, &a, &b, (struct sparse_product){.c = c, .nnz = &nnz}));
    if (nnz + c.base > INT32_MAX)
        return TOO_MANY_ENTRIES;
    call.c->a.nnz = c.nnz = (int)nnz;
    call.state->c = c;
    call.state->rows = call.c->a.rows;
    forget_analyses(call.c);
    return hipSuccess;
}

static hipsparseStatus_t estimate(struct spgemm_call call, size_t *size, const void *buffer)
{
    TRY(check_product(call));
    TRY(require(size));
    struct job job = job_of(call.handle);
    return buffer ? finish(&job, count_product(&job, call)) : give_size(size);
}

/* Without `keeps_values`, it writes the pattern alone. */
static hipError_t fill_product(struct job *job, struct spgemm_call call, struct scalar alpha, struct scalar beta,
                               bool keeps_values)
{
    const struct sparse a = sparse_op(call.op_a, call.a->a), b = sparse_op(call.op_b, call.b->a), *to = &call.c->a;
    struct sparse_product p = {.alpha = alpha, .c = call.state->c};
    struct view values = to->values;
    TRY(copy_indices(job, to->starts.at ? to->rows + 1 : 0, ints_at(p.c.row_ptr, p.c.base), to->starts));
    if (to->nnz == 0)
        return hipSuccess;
    p.c.col = (int *)to->col.at;
    if (to->col.size != sizeof(int))
        TRY(take_ints(job, to->nnz, &p.c.col));
    if (!keeps_values || !known_to_be(&beta, 0))
        TRY(take_matrix(job, values.type, to->nnz, 1, &values));
    p.c.values = (void *)values.base;
    TRY(multiply_factors(job, &a, &b, p));
    TRY(copy_indices(job, p.c.col == to->col.at ? 0 : to->nnz, ints_at(p.c.col, p.c.base), to->col));
    const struct matrix_sum sum = {to->nnz, 1, 1, constant(1), beta, values, to->values, .c = to->values};
    return keeps_values && values.base != to->values.base ? submit(job->queue, OPERATION_MATRIX_SUM, &sum) : hipSuccess;
}

/* Without scalars, it writes the pattern alone. */
static hipsparseStatus_t fill(struct spgemm_call call, const void *alpha, const void *beta)
{
    const struct sparse *c = &call.c->a;
    TRY(require(call.state->c.row_ptr && call.state->c.nnz == c->nnz && call.state->rows == c->rows &&
                is_complete(call.c)));
    struct job job = job_of(call.handle);
    return finish(&job, fill_product(&job, call, scalar_of(call.handle, c->values.type, alpha),
                                     scalar_of(call.handle, c->values.type, beta), alpha));
}

#define SPGEMM_CALL                                                                                                    \
    (struct spgemm_call) { handle, opA, opB, matA, matB, matC, alg, spgemmDescr }

hipsparseStatus_t hipsparseSpGEMM_workEstimation(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                                 hipsparseOperation_t opB, const void *alpha,
                                                 hipsparseConstSpMatDescr_t matA, hipsparseConstSpMatDescr_t matB,
                                                 const void *beta, hipsparseSpMatDescr_t matC, hipDataType computeType,
                                                 hipsparseSpGEMMAlg_t alg, hipsparseSpGEMMDescr_t spgemmDescr,
                                                 size_t *bufferSize1, void *externalBuffer1)
{
    TRY(check_scalars(SPGEMM_CALL, alpha, beta, computeType));
    return estimate(SPGEMM_CALL, bufferSize1, externalBuffer1);
}

hipsparseStatus_t hipsparseSpGEMM_compute(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                          const void *alpha, hipsparseConstSpMatDescr_t matA,
                                          hipsparseConstSpMatDescr_t matB, const void *beta, hipsparseSpMatDescr_t matC,
                                          hipDataType computeType, hipsparseSpGEMMAlg_t alg,
                                          hipsparseSpGEMMDescr_t spgemmDescr, size_t *bufferSize2,
                                          void *externalBuffer2)
{
    TRY(check_scalars(SPGEMM_CALL, alpha, beta, computeType));
    return externalBuffer2 ? require(bufferSize2 && spgemmDescr->c.row_ptr) : give_size(bufferSize2);
}

hipsparseStatus_t hipsparseSpGEMM_copy(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                       const void *alpha, hipsparseConstSpMatDescr_t matA,
                                       hipsparseConstSpMatDescr_t matB, const void *beta, hipsparseSpMatDescr_t matC,
                                       hipDataType computeType, hipsparseSpGEMMAlg_t alg,
                                       hipsparseSpGEMMDescr_t spgemmDescr)
{
    TRY(check_scalars(SPGEMM_CALL, alpha, beta, computeType));
    return fill(SPGEMM_CALL, alpha, beta);
}

hipsparseStatus_t hipsparseSpGEMMreuse_workEstimation(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                                      hipsparseOperation_t opB, hipsparseConstSpMatDescr_t matA,
                                                      hipsparseConstSpMatDescr_t matB, hipsparseSpMatDescr_t matC,
                                                      hipsparseSpGEMMAlg_t alg, hipsparseSpGEMMDescr_t spgemmDescr,
                                                      size_t *bufferSize1, void *externalBuffer1)
{
    return estimate(SPGEMM_CALL, bufferSize1, externalBuffer1);
}

hipsparseStatus_t hipsparseSpGEMMreuse_nnz(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                           hipsparseConstSpMatDescr_t matA, hipsparseConstSpMatDescr_t matB,
                                           hipsparseSpMatDescr_t matC, hipsparseSpGEMMAlg_t alg,
                                           hipsparseSpGEMMDescr_t spgemmDescr, size_t *bufferSize2,
                                           void *externalBuffer2, size_t *bufferSize3, void *externalBuffer3,
                                           size_t *bufferSize4, void *externalBuffer4)
{
    TRY(check_product(SPGEMM_CALL));
    TRY(require(bufferSize2 && bufferSize3 && bufferSize4 && !externalBuffer2 == !externalBuffer3 &&
                !externalBuffer3 == !externalBuffer4));
    if (!externalBuffer2)
        *bufferSize2 = *bufferSize3 = *bufferSize4 = TOKEN_BUFFER_BYTES;
    return require(!externalBuffer2 || spgemmDescr->c.row_ptr);
}

hipsparseStatus_t hipsparseSpGEMMreuse_copy(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                            hipsparseOperation_t opB, hipsparseConstSpMatDescr_t matA,
                                            hipsparseConstSpMatDescr_t matB, hipsparseSpMatDescr_t matC,
                                            hipsparseSpGEMMAlg_t alg, hipsparseSpGEMMDescr_t spgemmDescr,
                                            size_t *bufferSize5, void *externalBuffer5)
{
    TRY(check_product(SPGEMM_CALL));
    TRY(require(bufferSize5));
    return externalBuffer5 ? fill(SPGEMM_CALL, NULL, NULL) : give_size(bufferSize5);
}

hipsparseStatus_t hipsparseSpGEMMreuse_compute(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                               hipsparseOperation_t opB, const void *alpha,
                                               hipsparseConstSpMatDescr_t matA, hipsparseConstSpMatDescr_t matB,
                                               const void *beta, hipsparseSpMatDescr_t matC, hipDataType computeType,
                                               hipsparseSpGEMMAlg_t alg, hipsparseSpGEMMDescr_t spgemmDescr)
{
    TRY(check_scalars(SPGEMM_CALL, alpha, beta, computeType));
    return fill(SPGEMM_CALL, alpha, beta);
}
