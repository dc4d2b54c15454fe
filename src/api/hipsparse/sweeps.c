/* Triangular solves and incomplete factorisations. */
#include "api/hipsparse/descriptors.h"
#include "hipsparse_calls.h"
#include "hipsparse_names.h"

#include <stdlib.h>

/* Of op(A). */
static bool is_upper(int op, hipsparseFillMode_t fill)
{
    return (fill == HIPSPARSE_FILL_MODE_UPPER) != (op != HIPSPARSE_OPERATION_NON_TRANSPOSE);
}

/* ---- The typed routines, whose four kinds of info are all this ---- */

struct sweep_info {
    struct analysis analyses[2][2]; /* by whether A is transposed, and by its triangle */
    const struct analysis *last;
    int base;
    const void *tolerance, *boost; /* NULL unless it boosts */
};

static hipsparseStatus_t create_info(void *info)
{
    return create_object(info, &(struct sweep_info){0}, sizeof(struct sweep_info));
}

static hipsparseStatus_t destroy_info(void *pointer)
{
    struct sweep_info *info = pointer;
    for (int i = 0; info && i < 4; i++)
        discard(&info->analyses[i / 2][i % 2].memory);
    free(info);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCreateCsrsv2Info(csrsv2Info_t *info) { return create_info(info); }

hipsparseStatus_t hipsparseDestroyCsrsv2Info(csrsv2Info_t info) { return destroy_info(info); }

hipsparseStatus_t hipsparseCreateCsrsm2Info(csrsm2Info_t *info) { return create_info(info); }

hipsparseStatus_t hipsparseDestroyCsrsm2Info(csrsm2Info_t info) { return destroy_info(info); }

hipsparseStatus_t hipsparseCreateCsrilu02Info(csrilu02Info_t *info) { return create_info(info); }

hipsparseStatus_t hipsparseDestroyCsrilu02Info(csrilu02Info_t info) { return destroy_info(info); }

hipsparseStatus_t hipsparseCreateCsric02Info(csric02Info_t *info) { return create_info(info); }

hipsparseStatus_t hipsparseDestroyCsric02Info(csric02Info_t info) { return destroy_info(info); }

static hipsparseStatus_t check_sweep(hipsparseHandle_t handle, const struct sweep_call *call, int64_t rhs)
{
    TRY(require(handle && call->a.descr && call->info && is_operation(call->trans_a) && is_operation(call->trans_b) &&
                name_of_hipsparseSolvePolicy_t(call->policy)));
    TRY(support(is_general(call->a.descr) || call->a.descr->type == HIPSPARSE_MATRIX_TYPE_TRIANGULAR));
    TRY(require(call->m >= 0 && rhs >= 0 && has_pattern(&call->a, call->m) && has_values(&call->a)));
    const bool has_operands = call->kind == SWEEP_SOLVE && (!call->is_vector || call->step == COMPUTING);
    TRY(require(!has_operands || call->is_vector || call->ldb >= (call->trans_b ? rhs : call->m)));
    TRY(require(!has_operands || call->m == 0 || rhs == 0 || (call->alpha && call->b && call->x)));
    return require(call->step == SIZING ? call->size || call->int_size : call->buffer || call->m == 0 || rhs == 0);
}

hipsparseStatus_t outcrop_sweep(hipsparseHandle_t handle, const struct sweep_call *call)
{
    const int64_t rhs = call->kind == SWEEP_SOLVE && !call->is_vector ? call->nrhs : 1;
    TRY(check_sweep(handle, call, rhs));
    if (call->int_size)
        *call->int_size = TOKEN_BUFFER_BYTES;
    if (call->step == SIZING)
        return call->size ? give_size(call->size) : HIPSPARSE_STATUS_SUCCESS;

    const int type = call->type;
    const hipsparseFillMode_t fill = call->kind == SWEEP_SOLVE ? call->a.descr->fill : HIPSPARSE_FILL_MODE_LOWER;
    const struct sparse a = sparse_op(call->trans_a, matrix_of(type, call->m, call->m, &call->a));
    struct sweep_info *info = call->info;
    struct analysis *analysis = &info->analyses[a.turned][fill];
    const bool unit = call->kind == SWEEP_SOLVE && call->a.descr->diagonal == HIPSPARSE_DIAG_TYPE_UNIT;
    if (call->step == ANALYSING)
        TRY(hipsparse_status_of(analyse(analysis, queue_of(handle), &a, is_upper(call->trans_a, fill))));
    TRY(require(a.rows == 0 || (analysis->is_done && analysis->n == a.rows && analysis->nnz == a.nnz)));
    info->last = unit ? NULL : analysis;
    info->base = a.col.base;
    if (call->step == ANALYSING)
        return HIPSPARSE_STATUS_SUCCESS;

    /* X takes B's place, so it is conjugated if B is: that is the same as conjugating A and alpha instead. */
    const bool conjugates = call->trans_b == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    const int turn = call->trans_b ? HIPSPARSE_OPERATION_TRANSPOSE : HIPSPARSE_OPERATION_NON_TRANSPOSE;
    struct sweep sweep = {call->kind,
                          .unit = unit,
                          .boosts = info->boost,
                          .rhs = rhs,
                          scalar_of(handle, type, call->alpha),
                          dense_op(turn, columns_of(type, call->b, call->ldb)),
                          dense_op(turn, columns_of(type, call->x, call->ldb)),
                          scalar_of(handle, ELEMENT_F64, info->tolerance),
                          scalar_of(handle, type, info->boost)};
    struct sparse solved = a;
    solved.values.conjugate ^= conjugates;
    sweep.alpha.im = conjugates ? -sweep.alpha.im : sweep.alpha.im;
    sweep.alpha.conjugate = conjugates;
    struct job job = job_of(handle);
    return finish(&job, run_sweep(&job, analysis, &solved, sweep, !unit));
}

hipsparseStatus_t outcrop_zero_pivot(hipsparseHandle_t handle, const struct zero_pivot_call *call)
{
    const struct sweep_info *info = call->info;
    int64_t row = 0;
    TRY(require(handle && info && call->position));
    if (info->last)
        TRY(hipsparse_status_of(first_zero_pivot(queue_of(handle), info->last, &row)));
    const bool exists = info->last && row < info->last->n;
    TRY(give_int(handle, call->position, exists ? (int)row + info->base : -1));
    TRY(hipsparse_status_of(queue_of(handle)->backend->stream_synchronize(queue_of(handle)->stream)));
    return exists ? HIPSPARSE_STATUS_ZERO_PIVOT : HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t outcrop_boost(hipsparseHandle_t handle, const struct boost_call *call)
{
    struct sweep_info *info = call->info;
    TRY(require(handle && info && (!call->enable_boost || (call->tol && call->boost_val))));
    info->tolerance = call->enable_boost ? call->tol : NULL;
    info->boost = call->enable_boost ? call->boost_val : NULL;
    return HIPSPARSE_STATUS_SUCCESS;
}

/* ---- The generic routines. As upstream, the matrix keeps the analysis, so their own descriptors hold nothing. ---- */

hipsparseStatus_t hipsparseSpSV_createDescr(hipsparseSpSVDescr_t *descr)
{
    return create_object((void **)descr, "", 1);
}

hipsparseStatus_t hipsparseSpSV_destroyDescr(hipsparseSpSVDescr_t descr)
{
    free(descr);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpSM_createDescr(hipsparseSpSMDescr_t *descr)
{
    return create_object((void **)descr, "", 1);
}

hipsparseStatus_t hipsparseSpSM_destroyDescr(hipsparseSpSMDescr_t descr)
{
    free(descr);
    return HIPSPARSE_STATUS_SUCCESS;
}

struct solve_call {
    hipsparseHandle_t handle;
    hipsparseOperation_t op_a, op_b;
    const void *alpha, *a, *b, *x;
    hipDataType compute;
    int algorithm;
    const void *descriptor;
};

static hipsparseStatus_t solve_step(enum step step, struct solve_call call)
{
    TRY(require(call.handle && is_operation(call.op_a) && is_operation(call.op_b) && call.alpha && call.a && call.b &&
                call.x && call.algorithm == 0 && call.descriptor));
    struct sparse_operand *matrix = (struct sparse_operand *)call.a;
    const struct sparse a = sparse_op(call.op_a, matrix->a);
    const struct dense_operand b = dense_operand_op(call.op_b, call.b), *x = call.x;
    TRY(check_types(call.compute, matrix->datatype, b.datatype, x->datatype));
    TRY(support(matrix->batch == 1 && x->batch == 1));
    TRY(require(is_complete(matrix) && a.rows == a.cols && covers(&b, a.rows, x->cols) && covers(x, a.rows, 0)));

    struct analysis *analysis = &matrix->analyses[call.op_a != HIPSPARSE_OPERATION_NON_TRANSPOSE][matrix->fill];
    if (step == ANALYSING || (step == COMPUTING && !analysis->is_done))
        TRY(hipsparse_status_of(analyse(analysis, queue_of(call.handle), &a, is_upper(call.op_a, matrix->fill))));
    if (step != COMPUTING)
        return HIPSPARSE_STATUS_SUCCESS;
    const struct sweep sweep = {SWEEP_SOLVE,    .unit = matrix->diagonal == HIPSPARSE_DIAG_TYPE_UNIT,
                                .rhs = x->cols, scalar_of(call.handle, a.values.type, call.alpha),
                                b.view,         x->view};
    struct job job = job_of(call.handle);
    return finish(&job, run_sweep(&job, analysis, &a, sweep, false));
}

#define SPSV_CALL                                                                                                      \
    (struct solve_call) { handle, opA, 0, alpha, matA, x, y, computeType, alg, spsvDescr }

hipsparseStatus_t hipsparseSpSV_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                           hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t x,
                                           hipsparseDnVecDescr_t y, hipDataType computeType, hipsparseSpSVAlg_t alg,
                                           hipsparseSpSVDescr_t spsvDescr, size_t *pBufferSizeInBytes)
{
    TRY(solve_step(SIZING, SPSV_CALL));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSpSV_analysis(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                         hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t x,
                                         hipsparseDnVecDescr_t y, hipDataType computeType, hipsparseSpSVAlg_t alg,
                                         hipsparseSpSVDescr_t spsvDescr, void *externalBuffer)
{
    TRY(require(externalBuffer));
    return solve_step(ANALYSING, SPSV_CALL);
}

hipsparseStatus_t hipsparseSpSV_solve(hipsparseHandle_t handle, hipsparseOperation_t opA, const void *alpha,
                                      hipsparseConstSpMatDescr_t matA, hipsparseConstDnVecDescr_t x,
                                      hipsparseDnVecDescr_t y, hipDataType computeType, hipsparseSpSVAlg_t alg,
                                      hipsparseSpSVDescr_t spsvDescr)
{
    return solve_step(COMPUTING, SPSV_CALL);
}

#define SPSM_CALL                                                                                                      \
    (struct solve_call) { handle, opA, opB, alpha, matA, matB, matC, computeType, alg, spsmDescr }

hipsparseStatus_t hipsparseSpSM_bufferSize(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                           const void *alpha, hipsparseConstSpMatDescr_t matA,
                                           hipsparseConstDnMatDescr_t matB, hipsparseDnMatDescr_t matC,
                                           hipDataType computeType, hipsparseSpSMAlg_t alg,
                                           hipsparseSpSMDescr_t spsmDescr, size_t *pBufferSizeInBytes)
{
    TRY(solve_step(SIZING, SPSM_CALL));
    return give_size(pBufferSizeInBytes);
}

hipsparseStatus_t hipsparseSpSM_analysis(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                         const void *alpha, hipsparseConstSpMatDescr_t matA,
                                         hipsparseConstDnMatDescr_t matB, hipsparseDnMatDescr_t matC,
                                         hipDataType computeType, hipsparseSpSMAlg_t alg,
                                         hipsparseSpSMDescr_t spsmDescr, void *externalBuffer)
{
    TRY(require(externalBuffer));
    return solve_step(ANALYSING, SPSM_CALL);
}

hipsparseStatus_t hipsparseSpSM_solve(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                      const void *alpha, hipsparseConstSpMatDescr_t matA,
                                      hipsparseConstDnMatDescr_t matB, hipsparseDnMatDescr_t matC,
                                      hipDataType computeType, hipsparseSpSMAlg_t alg, hipsparseSpSMDescr_t spsmDescr,
                                      void *externalBuffer)
{
    (void)externalBuffer;
    return solve_step(COMPUTING, SPSM_CALL);
}

hipsparseStatus_t hipsparseSpSM_solve_ex(hipsparseHandle_t handle, hipsparseOperation_t opA, hipsparseOperation_t opB,
                                         const void *alpha, hipsparseConstSpMatDescr_t matA,
                                         hipsparseConstDnMatDescr_t matB, hipsparseDnMatDescr_t matC,
                                         hipDataType computeType, hipsparseSpSMAlg_t alg,
                                         hipsparseSpSMDescr_t spsmDescr)
{
    return solve_step(COMPUTING, SPSM_CALL);
}
