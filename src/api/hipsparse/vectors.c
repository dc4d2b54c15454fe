/* A sparse vector and a dense one. */
#include "api/hipsparse/descriptors.h"
#include "hipsparse_calls.h"
#include "sparse/multiply.h"

static hipsparseStatus_t map_vector(hipsparseHandle_t handle, enum entry_map_kind kind, const struct sparse *x,
                                    struct view y, const void *alpha, const void *beta)
{
    const struct job job = job_of(handle);
    return hipsparse_status_of(map_entries(
        &job, (struct entry_map){kind, *x, y, scalar_of(handle, y.type, alpha), scalar_of(handle, y.type, beta)}));
}

static hipsparseStatus_t dot(hipsparseHandle_t handle, struct sparse x, bool conjugate, struct view y, void *result)
{
    struct job job = job_of(handle);
    TRY(require(result));
    x.values.conjugate = conjugate;
    return finish(&job, sparse_dot(&job, &x, y, result, !has_device_scalars(handle)));
}

hipsparseStatus_t outcrop_sparse_vector(hipsparseHandle_t handle, const struct sparse_vector_call *call)
{
    TRY(require(handle && is_base(call->idx_base) && call->nnz >= 0));
    TRY(require(call->nnz == 0 || (call->x && call->x_ind && call->y && (call->kind < ENTRIES_ADD || call->alpha))));
    TRY(require(call->kind != ENTRIES_ROTATE || (call->alpha && call->beta)));
    const struct sparse x = {
        .nnz = call->nnz, .row = ints_at(call->x_ind, call->idx_base), .values = array_of(call->type, call->x)};
    const struct view y = array_of(call->type, call->y);
    return call->sums ? dot(handle, x, call->conjugate, y, call->result)
                      : map_vector(handle, call->kind, &x, y, call->alpha, call->beta);
}

static hipsparseStatus_t check_vectors(hipsparseHandle_t handle, const struct sparse_operand *x,
                                       const struct dense_operand *y)
{
    TRY(require(handle && x && y && covers(y, x->a.rows, 1)));
    return check_types(x->datatype, y->datatype, y->datatype, y->datatype);
}

static hipsparseStatus_t map_described(hipsparseHandle_t handle, enum entry_map_kind kind,
                                       const struct sparse_operand *x, const struct dense_operand *y, const void *alpha,
                                       const void *beta)
{
    TRY(check_vectors(handle, x, y));
    return map_vector(handle, kind, &x->a, y->view, alpha, beta);
}

hipsparseStatus_t hipsparseAxpby(hipsparseHandle_t handle, const void *alpha, hipsparseConstSpVecDescr_t vecX,
                                 const void *beta, hipsparseDnVecDescr_t vecY)
{
    const struct dense_operand *y = vecY;
    TRY(require(alpha && beta));
    TRY(check_vectors(handle, vecX, y));
    const struct job job = job_of(handle);
    const struct scalar factor = scalar_of(handle, y->view.type, beta);
    TRY(hipsparse_status_of(scale_matrix(&job, known_to_be(&factor, 1) ? 0 : y->rows, 1, factor, y->view)));
    return map_described(handle, ENTRIES_ADD, vecX, y, alpha, NULL);
}

hipsparseStatus_t hipsparseGather(hipsparseHandle_t handle, hipsparseConstDnVecDescr_t vecY, hipsparseSpVecDescr_t vecX)
{
    return map_described(handle, ENTRIES_GATHER, vecX, vecY, NULL, NULL);
}

hipsparseStatus_t hipsparseScatter(hipsparseHandle_t handle, hipsparseConstSpVecDescr_t vecX,
                                   hipsparseDnVecDescr_t vecY)
{
    return map_described(handle, ENTRIES_SCATTER, vecX, vecY, NULL, NULL);
}

hipsparseStatus_t hipsparseRot(hipsparseHandle_t handle, const void *c_coeff, const void *s_coeff,
                               hipsparseSpVecDescr_t vecX, hipsparseDnVecDescr_t vecY)
{
    TRY(require(c_coeff && s_coeff));
    return map_described(handle, ENTRIES_ROTATE, vecX, vecY, c_coeff, s_coeff);
}

hipsparseStatus_t hipsparseSpVV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opX,
                                           hipsparseConstSpVecDescr_t vecX, hipsparseConstDnVecDescr_t vecY,
                                           void *result, hipDataType computeType, size_t *pBufferSizeInBytes)
{
    TRY(require(is_operation(opX) && result));
    TRY(check_vectors(handle, vecX, vecY));
    TRY(support(computeType == ((const struct dense_operand *)vecY)->datatype));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSpVV(hipsparseHandle_t handle, hipsparseOperation_t opX, hipsparseConstSpVecDescr_t vecX,
                                hipsparseConstDnVecDescr_t vecY, void *result, hipDataType computeType,
                                void *externalBuffer)
{
    TRY(require(externalBuffer));
    TRY(hipsparseSpVV_bufferSize(handle, opX, vecX, vecY, result, computeType, &(size_t){0}));
    return dot(handle, ((const struct sparse_operand *)vecX)->a, opX == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
               ((const struct dense_operand *)vecY)->view, result);
}
