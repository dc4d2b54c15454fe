/* Products of sparse and dense operands. */
#include "sparse/multiply.h"
#include "api/hipsparse/descriptors.h"
#include "hipsparse_calls.h"
#include "hipsparse_names.h"

hipsparseStatus_t outcrop_csrmm(hipsparseHandle_t handle, const struct csrmm_call *call)
{
    const int type = call->type;
    const int64_t n = call->is_vector ? 1 : call->n;
    TRY(require(handle && call->a.descr && is_operation(call->trans_a) && is_operation(call->trans_b)));
    const bool mirrored = call->a.descr->type == HIPSPARSE_MATRIX_TYPE_SYMMETRIC;
    TRY(support(is_general(call->a.descr) ||
                (call->is_vector && call->a.descr->type != HIPSPARSE_MATRIX_TYPE_HERMITIAN)));
    TRY(require(call->m >= 0 && n >= 0 && call->k >= 0 && has_pattern(&call->a, call->m) && has_values(&call->a) &&
                (!mirrored || call->m == call->k)));

    const struct sparse a = sparse_op(call->trans_a, matrix_of(type, call->m, call->k, &call->a));
    if (rows_of(&a) == 0 || n == 0)
        return HIPSPARSE_STATUS_SUCCESS;
    TRY(require(call->alpha && call->beta && call->c && (call->b || cols_of(&a) == 0) && (a.nnz == 0 || cols_of(&a))));
    TRY(require(call->is_vector || (call->ldc >= rows_of(&a) && call->ldb >= (call->trans_b ? n : cols_of(&a)))));
    const struct sparse_multiply p = {a,
                                      n,
                                      1,
                                      scalar_of(handle, type, call->alpha),
                                      scalar_of(handle, type, call->beta),
                                      dense_op(call->trans_b, columns_of(type, call->b, call->ldb)),
                                      .c = columns_of(type, call->c, call->ldc)};
    struct job job = job_of(handle);
    return finish(&job, mirrored ? multiply_mirrored(&job, p) : multiply_sparse(&job, p, NULL));
}

/* What the steps of SpMV, SpMM and SDDMM are given. */
struct product_call {
    hipsparseHandle_t handle;
    hipsparseOperation_t op_a, op_b;
    const void *alpha, *a, *b, *beta, *c;
    hipDataType compute;
    const char *algorithm; /* its name, if it has one */
};

static hipsparseStatus_t check_call(struct product_call call)
{
    return require(call.handle && is_operation(call.op_a) && is_operation(call.op_b) && call.alpha && call.a &&
                   call.b && call.beta && call.c && call.algorithm);
}

static hipsparseStatus_t preprocess(hipsparseHandle_t handle, struct preprocessed *kept, const struct sparse *a)
{
    const struct job job = job_of(handle);
    if (!needs_arranging(a) || !has_one_pattern(a) || refuse_capture(&job))
        return HIPSPARSE_STATUS_SUCCESS;
    kept->is_done = false;
    TRY(hipsparse_status_of(arrange(renew(&kept->memory, job.queue), a, &kept->how)));
    kept->is_done = true;
    return hipsparse_status_of(
        job.queue->backend->stream_synchronize(job.queue->stream)); /* a product may come on another stream */
}

static hipsparseStatus_t multiply_step(enum step step, struct product_call call)
{
    TRY(check_call(call));
    struct sparse_operand *x = (struct sparse_operand *)call.a;
    const struct sparse a = sparse_op(call.op_a, x->a);
    const struct dense_operand b = dense_operand_op(call.op_b, call.b), *c = call.c;
    TRY(check_types(call.compute, x->datatype, b.datatype, c->datatype));
    TRY(require(is_complete(x) && covers(&b, cols_of(&a), c->cols) && covers(c, rows_of(&a), 0)));
    TRY(require(suits_batch(x->batch, c->batch) && suits_batch(b.batch, c->batch)));
    struct preprocessed *kept = &x->preprocessed[call.op_a != HIPSPARSE_OPERATION_NON_TRANSPOSE];
    if (step != COMPUTING)
        return step == SIZING ? HIPSPARSE_STATUS_SUCCESS : preprocess(call.handle, kept, &a);

    const int type = a.values.type;
    const struct job job = {.queue = queue_of(call.handle), .batch = c->batch};
    const struct sparse_multiply p = {
        a,      c->cols, .alpha = scalar_of(call.handle, type, call.alpha), scalar_of(call.handle, type, call.beta),
        b.view, c->view};
    return hipsparse_status_of(multiply_sparse(&job, p, kept->is_done && has_one_pattern(&a) ? &kept->how : NULL));
}

static hipsparseStatus_t sample_step(enum step step, struct product_call call)
{
    TRY(check_call(call));
    const struct sparse_operand *c = call.c;
    const struct dense_operand a = dense_operand_op(call.op_a, call.a), b = dense_operand_op(call.op_b, call.b);
    TRY(check_types(call.compute, a.datatype, b.datatype, c->datatype));
    TRY(require(is_complete(c) && covers(&a, rows_of(&c->a), 0) && covers(&b, a.cols, cols_of(&c->a))));
    TRY(require(suits_batch(a.batch, c->batch) && suits_batch(b.batch, c->batch)));
    if (step != COMPUTING)
        return HIPSPARSE_STATUS_SUCCESS;
    const int type = a.view.type;
    const struct job job = {.queue = queue_of(call.handle), .batch = c->batch};
    return hipsparse_status_of(
        sample_product(&job, (struct sampled_product){c->a, a.cols, scalar_of(call.handle, type, call.alpha),
                                                      scalar_of(call.handle, type, call.beta), a.view, b.view}));
}

#define SPMV_CALL                                                                                                      \
    (struct product_call)                                                                                              \
    {                                                                                                                  \
        handle, opA, 0, alpha, matA, vecX, beta, vecY, computeType, name_of_hipsparseSpMVAlg_t(alg)                    \
    }

hipsparseStatus_t hipsparseSpMV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                           hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t vecX,
                                           const void *beta, hipsparseDnVecDescr_t vecY, hipDataType computeType,
                                           hipsparseSpMVAlg_t alg, size_t *pBufferSizeInBytes)
{
    TRY(multiply_step(SIZING, SPMV_CALL));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSpMV_preprocess(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                           hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t vecX,
                                           const void *beta, hipsparseDnVecDescr_t vecY, hipDataType computeType,
                                           hipsparseSpMVAlg_t alg, void *externalBuffer)
{
    (void)externalBuffer;
    return multiply_step(ANALYSING, SPMV_CALL);
}

hipsparseStatus_t hipsparseSpMV(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t vecX, const void *beta,
                                hipsparseDnVecDescr_t vecY, hipDataType computeType, hipsparseSpMVAlg_t alg,
                                void *externalBuffer)
{
    (void)externalBuffer;
    return multiply_step(COMPUTING, SPMV_CALL);
}

#define SPMM_CALL                                                                                                      \
    (struct product_call)                                                                                              \
    {                                                                                                                  \
        handle, opA, opB, alpha, matA, matB, beta, matC, computeType, name_of_hipsparseSpMMAlg_t(alg)                  \
    }

hipsparseStatus_t hipsparseSpMM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                           const void *alpha, hipsparseConstSpMatDescr_t matA,
                                           hipsparseConstDnMatDescr_t matB, const void *beta,
                                           hipsparseDnMatDescr_t matC, hipDataType computeType, hipsparseSpMMAlg_t alg,
                                           size_t *pBufferSizeInBytes)
{
    TRY(multiply_step(SIZING, SPMM_CALL));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSpMM_preprocess(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                           const void *alpha, hipsparseConstSpMatDescr_t matA,
                                           hipsparseConstDnMatDescr_t matB, const void *beta,
                                           hipsparseDnMatDescr_t matC, hipDataType computeType, hipsparseSpMMAlg_t alg,
                                           void *externalBuffer)
{
    (void)externalBuffer;
    return multiply_step(ANALYSING, SPMM_CALL);
}

hipsparseStatus_t hipsparseSpMM(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                const void *alpha, hipsparseConstSpMatDescr_t matA, hipsparseConstDnMatDescr_t matB,
                                const void *beta, hipsparseDnMatDescr_t matC, hipDataType computeType,
                                hipsparseSpMMAlg_t alg, void *externalBuffer)
{
    (void)externalBuffer;
    return multiply_step(COMPUTING, SPMM_CALL);
}

#define SDDMM_CALL                                                                                                     \
    (struct product_call) { handle, opA, opB, alpha, A, B, beta, C, computeType, name_of_hipsparseSDDMMAlg_t(alg) }

hipsparseStatus_t hipsparseSDDMM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                            hipsparseOperation_t opB, const void *alpha, hipsparseConstDnMatDescr_t A,
                                            hipsparseConstDnMatDescr_t B, const void *beta, hipsparseSpMatDescr_t C,
                                            hipDataType computeType, hipsparseSDDMMAlg_t alg,
                                            size_t *pBufferSizeInBytes)
{
    TRY(sample_step(SIZING, SDDMM_CALL));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSDDMM_preprocess(hipsparseHandle_t handle, hipsparseOperation_t opA,
                                            hipsparseOperation_t opB, const void *alpha, hipsparseConstDnMatDescr_t A,
                                            hipsparseConstDnMatDescr_t B, const void *beta, hipsparseSpMatDescr_t C,
                                            hipDataType computeType, hipsparseSDDMMAlg_t alg, void *tempBuffer)
{
    (void)tempBuffer;
    return sample_step(ANALYSING, SDDMM_CALL);
}

hipsparseStatus_t hipsparseSDDMM(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                 const void *alpha, hipsparseConstDnMatDescr_t A, hipsparseConstDnMatDescr_t B,
                                 const void *beta, hipsparseSpMatDescr_t C, hipDataType computeType,
                                 hipsparseSDDMMAlg_t alg, void *tempBuffer)
{
    (void)tempBuffer;
    return sample_step(COMPUTING, SDDMM_CALL);
}
