/* Modes, versions, the workspace, the tuning hooks and the checks of numbers. */
#include "support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void modes_are_shared_by_both_libraries(void **)
{
    rocblas_atomics_mode atomics = rocblas_atomics_allowed;
    hipblasAtomicsMode_t same_atomics = HIPBLAS_ATOMICS_NOT_ALLOWED;
    assert_ok(hipblasSetAtomicsMode(blas, HIPBLAS_ATOMICS_NOT_ALLOWED) || rocblas_get_atomics_mode(blas, &atomics));
    assert_ok(rocblas_set_atomics_mode(blas, rocblas_atomics_allowed) || hipblasGetAtomicsMode(blas, &same_atomics));
    assert_true(atomics == rocblas_atomics_not_allowed && same_atomics == HIPBLAS_ATOMICS_ALLOWED);

    rocblas_math_mode math = rocblas_xf32_xdl_math_op;
    hipblasMath_t same_math = HIPBLAS_XF32_XDL_MATH;
    assert_ok(rocblas_set_math_mode(blas, math) || hipblasSetMathMode(blas, same_math));
    assert_ok(rocblas_get_math_mode(blas, &math) || hipblasGetMathMode(blas, &same_math));
    assert_true(math == rocblas_default_math && same_math == HIPBLAS_DEFAULT_MATH);
    assert_int_equal(hipblasSetMathMode(blas, HIPBLAS_TENSOR_OP_MATH), HIPBLAS_STATUS_NOT_SUPPORTED);

    rocblas_performance_metric metric = rocblas_default_performance_metric;
    assert_ok(rocblas_set_performance_metric(blas, rocblas_cu_efficiency_performance_metric) ||
              rocblas_get_performance_metric(blas, &metric));
    assert_int_equal(metric, rocblas_cu_efficiency_performance_metric);

    int64_t strides[4] = {0};
    assert_ok(rocblas_set_batch_alpha_stride(blas, 1) || hipblasGetBatchAlphaStride(blas, &strides[0]));
    assert_ok(hipblasSetBatchAlphaStride(blas, 2) || rocblas_get_batch_alpha_stride(blas, &strides[1]));
    assert_ok(rocblas_set_batch_beta_stride(blas, 3) || hipblasGetBatchBetaStride(blas, &strides[2]));
    assert_ok(hipblasSetBatchBetaStride(blas, 4) || rocblas_get_batch_beta_stride(blas, &strides[3]));
    assert_memory_equal(strides, ((int64_t[]){1, 2, 3, 4}), sizeof strides);
}

static void versions_agree_with_the_headers(void **)
{
    char text[64];
    size_t size = 0;
    int version = 0, major = 0;
    rocblas_initialize();
    assert_ok(rocblas_get_version_string_size(&size) || rocblas_get_version_string(text, size));
    assert_true(strlen(text) + 1 == size && strtol(text, NULL, 10) == ROCBLAS_VERSION_MAJOR);
    assert_int_equal(rocblas_get_version_string(text, size - 1), rocblas_status_invalid_size);
    assert_ok(rocblas_get_commit_hash_string_size(&size) || rocblas_get_commit_hash_string(text, size));
    assert_memory_equal(text, "outcrop-", 8);
    assert_ok(hipblasGetVersion(blas, &version) || hipblasGetProperty(HIPBLAS_MAJOR_VERSION, &major));
    assert_true(major == hipblasVersionMajor && version / 10000 == major);
    assert_int_equal(rocblas_pointer_to_mode(text), rocblas_pointer_mode_host);
    assert_int_equal(rocblas_pointer_to_mode(device_copy(text, 1)), rocblas_pointer_mode_device);
}

static void pieces_come_from_a_lent_workspace(void **)
{
    char *lent = device_copy(host_memory(1024), 1024);
    rocblas_device_malloc_base *pieces = NULL, *more = NULL;
    void *first = NULL, *second = NULL;
    size_t size = 0;
    assert_true(rocblas_is_managing_device_memory(blas));
    assert_ok(hipblasSetWorkspace(blas, lent, 1024) || rocblas_get_device_memory_size(blas, &size));
    assert_true(size == 1024 && !rocblas_is_managing_device_memory(blas));
    assert_ok(rocblas_device_malloc_alloc(blas, &pieces, 2, (size_t)100, (size_t)200));
    assert_ok(rocblas_device_malloc_ptr(pieces, &first) || rocblas_device_malloc_get(pieces, 1, &second));
    assert_true(rocblas_device_malloc_success(pieces) && first == lent && second == lent + 128);
    assert_int_equal(rocblas_device_malloc_alloc(blas, &more, 1, (size_t)1000), rocblas_status_memory_error);
    assert_ok(rocblas_device_malloc_free(pieces) || rocblas_device_malloc_alloc(blas, &more, 1, (size_t)1000) ||
              rocblas_device_malloc_free(more));

    assert_ok(rocblas_set_workspace(blas, NULL, 0) || rocblas_set_device_memory_size(blas, 4096));
    assert_true(rocblas_is_user_managing_device_memory(blas));
    rocblas_handle other = NULL;
    rocblas_device_malloc_set_default_memory_size(640);
    assert_ok(rocblas_create_handle(&other) || rocblas_get_device_memory_size(other, &size) ||
              rocblas_destroy_handle(other));
    assert_int_equal(size, 640);
}

static void a_size_query_needs_no_data(void **)
{
    size_t size = 0;
    assert_ok(rocblas_start_device_memory_size_query(blas));
    assert_int_equal(rocblas_dtrsm(blas, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none,
                                   rocblas_diagonal_unit, 500, 500, NULL, NULL, 500, NULL, 500),
                     rocblas_status_size_unchanged);
    assert_int_equal(rocblas_set_optimal_device_memory_size_impl(blas, 2, (size_t)1, (size_t)65),
                     rocblas_status_size_increased);
    assert_ok(rocblas_stop_device_memory_size_query(blas, &size));
    assert_int_equal(size, 192);
}

static void there_is_one_solution(void **)
{
    const rocblas_datatype type = rocblas_datatype_f32_r;
    const float one = 1, zero = 0;
    float *cell = device_copy((float[]){3, 7}, 2 * sizeof *cell);
    int counts[2] = {0};
    double fitness = -1;
    assert_ok(rocblas_gemm_ex_get_solutions_by_type(blas, type, type, type, 0, NULL, &counts[0]));
    assert_ok(rocblas_gemm_batched_ex_get_solutions_by_type(blas, type, type, type, 0, NULL, &counts[1]));
    assert_true(counts[0] == 1 && counts[1] == 1);
    assert_ok(rocblas_set_solution_fitness_query(blas, &fitness));
    assert_ok(rocblas_gemm_ex(blas, rocblas_operation_none, rocblas_operation_none, 1, 1, 1, &one, cell, type, 1, cell,
                              type, 1, &zero, cell + 1, type, 1, cell + 1, type, 1, type, rocblas_gemm_algo_standard, 0,
                              0));
    assert_true(fitness == 0 && fetch_elements('s', cell, 2)[1] == 7);
}

static void events_surround_a_routine(void **)
{
    hipEvent_t start = NULL, stop = NULL;
    float elapsed = -1, *x = device_copy(&elapsed, sizeof elapsed);
    assert_ok(hipEventCreate(&start) || hipEventCreate(&stop) || rocblas_set_start_stop_events(blas, start, stop));
    assert_ok(rocblas_sscal(blas, 1, &elapsed, x, 1) || hipEventSynchronize(stop) ||
              hipEventElapsedTime(&elapsed, start, stop));
    assert_true(elapsed >= 0);
    assert_ok(rocblas_set_start_stop_events(blas, NULL, NULL) || hipEventDestroy(start) || hipEventDestroy(stop));
}

static void numbers_are_checked_where_they_are_used(void **)
{
    rocblas_handle handle = NULL;
    const double one = 1, huge = 1e308;
    double *a = device_copy((double[]){1, 2, NAN, 3}, 4 * sizeof *a),
           *x = device_copy((double[]){1, 1, 0, 0}, 4 * sizeof *x);
    assert_ok(setenv("ROCBLAS_CHECK_NUMERICS", "4", 1) || rocblas_create_handle(&handle) ||
              unsetenv("ROCBLAS_CHECK_NUMERICS"));
    assert_ok(rocblas_dsymv(handle, rocblas_fill_lower, 2, &one, a, 2, x, 1, &one, x + 2, 1));
    assert_int_equal(rocblas_dsymv(handle, rocblas_fill_upper, 2, &one, a, 2, x, 1, &one, x + 2, 1),
                     rocblas_status_check_numerics_fail);
    assert_true(fetch_elements('d', x, 4)[3] == 5);
    assert_int_equal(rocblas_dscal(handle, 2, &huge, x + 2, 1), rocblas_status_check_numerics_fail);
    assert_ok(rocblas_destroy_handle(handle));
}

static void abort_aborts(void **)
{
    int status = 0;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGABRT, SIG_DFL);
        rocblas_abort();
    }
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

SUITE(blas_settings, TEST(modes_are_shared_by_both_libraries), TEST(versions_agree_with_the_headers),
      TEST(pieces_come_from_a_lent_workspace), TEST(a_size_query_needs_no_data), TEST(there_is_one_solution),
      TEST(events_surround_a_routine), TEST(numbers_are_checked_where_they_are_used), TEST(abort_aborts));
