/* hipBLAS's factorisations and solvers. */
#include "blas/solvers.h"
#include "api/blas/handle.h"
#include "blas_calls.h"

/* Only the strided form gives their stride. */
static struct view pivots_of(const struct array_argument *pivots, bool strided, int64_t n)
{
    return (struct view){pivots->data, 0, strided ? pivots->stride : n, 1, .type = ELEMENT_I32};
}

static rocblas_status clear_info(rocblas_handle handle, int *info, int64_t batch)
{
    return batch ? run(handle, OPERATION_FILL, &(struct fill){info, batch * sizeof *info, 0}) : rocblas_status_success;
}

/* `faults` has an entry for each argument after the handle. Those that only the strided form has are SKIPPED in the
 * rest. */
enum { SKIPPED = -1 };

static rocblas_status report_first(rocblas_handle handle, int *info, const int *faults, size_t count)
{
    if (!info)
        return rocblas_status_invalid_pointer;
    *info = 0;
    for (int i = 0, place = 1; i < (int)count && !*info; place += faults[i++] != SKIPPED)
        *info = faults[i] > 0 ? -place : 0;
    TRY(check_handle(handle));
    return *info ? rocblas_status_invalid_value : rocblas_status_success;
}

rocblas_status outcrop_getrf(rocblas_handle handle, const struct getrf_call *call)
{
    TRY(check_handle(handle));
    const int64_t n = call->n;
    const struct array_argument *output = call->inverts ? &call->c : &call->a;
    if (n < 0 || call->batch_count < 0 || call->a.ld < n || output->ld < n)
        return rocblas_status_invalid_size;
    if ((n && (!call->a.data || !output->data)) || (call->batch_count && !call->info))
        return rocblas_status_invalid_pointer;
    if (n == 0 || call->batch_count == 0)
        return clear_info(handle, call->info, call->batch_count);

    const struct job job = job_of(handle, call->batch_count);
    const struct view a = stored(&call->a, call->tables), pivots = pivots_of(&call->ipiv, call->strided, n);
    return rocblas_status_of(call->inverts ? invert_lu(&job, n, a, pivots, stored(output, call->tables), call->info)
                                           : factor_lu(&job, n, a, pivots, call->info));
}

rocblas_status outcrop_getrs(rocblas_handle handle, const struct getrs_call *call)
{
    const int64_t n = call->n, rhs = call->nrhs;
    const int stride = call->strided ? 0 : SKIPPED;
    // clang-format off
    const int faults[] = {0, n < 0, rhs < 0, !call->a.data && n, call->a.ld < max64(1, n), stride, !call->ipiv.data && n, stride,
                          !call->b.data && n && rhs, call->b.ld < max64(1, n), stride, 0, call->batch_count < 0};
    // clang-format on
    TRY(report_first(handle, call->info, faults, COUNT(faults)));
    if (n == 0 || rhs == 0 || call->batch_count == 0)
        return rocblas_status_success;
    const struct job job = job_of(handle, call->batch_count);
    return rocblas_status_of(solve_lu(&job, call->trans_a, n, rhs, stored(&call->a, call->tables),
                                      pivots_of(&call->ipiv, call->strided, n), stored(&call->b, call->tables)));
}

rocblas_status outcrop_geqrf(rocblas_handle handle, const struct geqrf_call *call)
{
    const int64_t m = call->m, n = call->n;
    const int stride = call->strided ? 0 : SKIPPED;
    // clang-format off
    const int faults[] = {m < 0, n < 0, !call->a.data && m && n, call->a.ld < max64(1, m), stride,
                          !call->tau.data && m && n, stride, 0, call->batch_count < 0};
    // clang-format on
    TRY(report_first(handle, call->info, faults, COUNT(faults)));
    if (m == 0 || n == 0 || call->batch_count == 0)
        return rocblas_status_success;
    const struct job job = job_of(handle, call->batch_count);
    return rocblas_status_of(factor_qr(&job, m, n, stored(&call->a, call->tables), stored(&call->tau, call->tables)));
}

rocblas_status outcrop_gels(rocblas_handle handle, const struct gels_call *call)
{
    const int64_t m = call->m, n = call->n, rhs = call->nrhs, batch = call->batch_count;
    const int stride = call->strided ? 0 : SKIPPED,
              adjoint = is_complex(call->a.type) ? CONJUGATE_TRANSPOSE : TRANSPOSE;
    // clang-format off
    const int faults[] = {call->trans_a != NO_TRANSPOSE && call->trans_a != adjoint, m < 0, n < 0, rhs < 0,
                          !call->a.data && m && n, call->a.ld < m, stride,
                          !call->b.data && (m || n) && rhs, call->b.ld < max64(m, n), stride,
                          0, !call->device_info && batch, batch < 0};
    // clang-format on
    TRY(report_first(handle, call->info, faults, COUNT(faults)));
    struct job job = job_of(handle, batch);
    const struct view a = stored(&call->a, call->tables), b = stored(&call->b, call->tables);
    if (m && n && rhs && batch)
        return finish(&job, least_squares(&job, call->trans_a == adjoint, m, n, rhs, a, b, call->device_info));
    TRY(clear_info(handle, call->device_info, batch));
    return batch ? rocblas_status_of(scale_matrix(&job, max64(m, n), rhs, constant(0), b)) : rocblas_status_success;
}
