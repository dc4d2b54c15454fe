/* Capturing calls in a graph. */
#include "support.h"

static void begin_capture(void)
{
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    assert_ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal) || hipStreamIsCapturing(stream, &status));
    assert_int_equal(status, hipStreamCaptureStatusActive);
}

static hipGraphExec_t end_capture(void)
{
    hipGraph_t graph = NULL;
    hipGraphExec_t instance = NULL;
    assert_ok(hipStreamEndCapture(stream, &graph) || hipGraphInstantiate(&instance, graph, NULL, NULL, 0) ||
              hipGraphDestroy(graph));
    return instance;
}

static void replay(hipGraphExec_t instance)
{
    hipStream_t other = NULL;
    assert_ok(hipStreamCreate(&other) || hipGraphLaunch(instance, other) || hipStreamSynchronize(other) ||
              hipStreamDestroy(other));
}

/* Deep and unaligned, so that on a GPU the graph has to own scratch. */
static void a_graph_reads_device_scalars_when_it_runs(void **)
{
    enum { M = 35, K = 3001 };
    struct batch a = random_batch('h', M, K, M, 1, NAN), c = random_batch('h', M, M, M, 1, 77);
    hipblasHalf *scalars = device_elements('h', (double complex[]){0, 0}, 2);
    assert_ok(hipblasSetPointerMode(blas, HIPBLAS_POINTER_MODE_DEVICE));
    begin_capture();
    assert_ok(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_T, M, M, K, scalars, member_on_device(&a, 0), M,
                           member_on_device(&a, 0), M, scalars + 1, member_on_device(&c, 0), M));
    hipGraphExec_t instance = end_capture();
    assert_batch(&c, 0, "a capture runs nothing");

    for (int round = 1; round <= 2; round++) {
        const double alpha = 0.25 * round;
        assert_ok(
            hipMemcpy(scalars, to_elements('h', (double complex[]){alpha}, 1), sizeof *scalars, hipMemcpyDefault));
        replay(instance);
        reference_gemm(HIPBLAS_OP_N, HIPBLAS_OP_T, M, M, K, alpha, member_values(&a, 0), M, member_values(&a, 0), M, 0,
                       member_values(&c, 0), M);
        assert_batch(&c, K, "a replayed hgemm");
    }
    assert_ok(hipGraphExecDestroy(instance));
}

static void a_graph_keeps_its_host_arguments(void **)
{
    enum { GROUPS = 1500 };
    static rocblas_operation none[GROUPS];
    static int ones[GROUPS];
    static double alpha[GROUPS], beta[GROUPS];
    double *cells = device_copy(host_memory(GROUPS * sizeof *cells), GROUPS * sizeof *cells), *outputs[GROUPS];
    const double *two = device_copy(&(double){2}, sizeof *two), *inputs[GROUPS];
    for (int g = 0; g < GROUPS; g++) {
        none[g] = rocblas_operation_none;
        beta[g] = ones[g] = 1;
        alpha[g] = g;
        inputs[g] = two;
        outputs[g] = cells + g;
    }
    const double *const *a = device_copy(inputs, sizeof inputs);
    double *const *c = device_copy(outputs, sizeof outputs);

    begin_capture();
    assert_ok(rocblas_dgemm_grouped_batched(blas, none, none, ones, ones, ones, alpha, a, ones, a, ones, beta, c, ones,
                                            GROUPS, ones));
    assert_ok(rocblas_ddgmm(blas, rocblas_side_left, GROUPS, 1, cells, GROUPS, two, 0, cells, GROUPS));
    assert_ok(rocblas_dger(blas, 1, 1, &alpha[3], two, 1, two, 1, cells, 1));
    hipGraphExec_t instance = end_capture();
    memset(alpha, 0, sizeof alpha);
    memset(ones, 0, sizeof ones);
    replay(instance);
    replay(instance);

    cells = host_copy(cells, GROUPS * sizeof *cells);
    for (int g = 0; g < GROUPS; g++)
        assert_true(cells[g] == (g ? 24.0 * g : 36));
    assert_ok(hipGraphExecDestroy(instance));
}

static void an_event_brings_another_stream_into_the_capture(void **)
{
    hipStream_t side = NULL;
    hipEvent_t event = NULL;
    char *text = device_copy("....", 5);
    assert_ok(hipStreamCreate(&side) || hipEventCreateWithFlags(&event, hipEventDisableTiming));
    begin_capture();
    assert_ok(hipMemsetAsync(text, 'a', 1, stream) || hipEventRecord(event, stream) ||
              hipStreamWaitEvent(side, event, 0));
    assert_ok(hipMemcpyAsync(text + 1, text, 1, hipMemcpyDefault, side) || hipEventRecord(event, side) ||
              hipStreamWaitEvent(stream, event, 0));
    hipGraphExec_t instance = end_capture();

    assert_ok(hipMemsetAsync(text + 3, 'z', 1, side) || hipStreamSynchronize(side));
    assert_string_equal(host_copy(text, 5), "...z");
    replay(instance);
    assert_string_equal(host_copy(text, 5), "aa.z");
    assert_ok(hipGraphExecDestroy(instance) || hipEventDestroy(event) || hipStreamDestroy(side));
}

/* A product in place and a long sum take scratch, and the solve undoes the product. */
static void a_graph_holds_a_routine_of_many_steps(void **)
{
    enum { N = 300 };
    struct batch a = random_batch('d', N, N, N, 1, NAN), b = random_batch('d', N, N, N, 1, 77);
    double *triangle = member_on_device(&a, 0), *matrix = member_on_device(&b, 0), squares = 0;
    double *scalars = device_copy((double[]){1.0 / N, 1, 0}, 3 * sizeof *scalars);
    assert_ok(rocblas_set_pointer_mode(blas, rocblas_pointer_mode_device) ||
              rocblas_dscal(blas, N * N, scalars, triangle, 1));
    begin_capture();
    assert_ok(rocblas_dtrmm(blas, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_unit,
                            N, N, scalars + 1, triangle, N, matrix, N, matrix, N));
    assert_ok(rocblas_dtrsm(blas, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_unit,
                            N, N, scalars + 1, triangle, N, matrix, N));
    assert_ok(rocblas_dnrm2(blas, N * N, matrix, 1, scalars + 2));
    hipGraphExec_t instance = end_capture();
    replay(instance);
    replay(instance);

    assert_batch(&b, N, "a product and a solve");
    for (int i = 0; i < N * N; i++)
        squares += pow(creal(member_values(&b, 0)[i]), 2);
    assert_true(fabs(creal(fetch_elements('d', scalars, 3)[2]) / sqrt(squares) - 1) < 1e-12);
    assert_ok(hipGraphExecDestroy(instance));
}

static void capture_statuses(void **)
{
    hipGraph_t graph = NULL;
    assert_int_equal(hipStreamBeginCapture(NULL, hipStreamCaptureModeGlobal), hipErrorStreamCaptureUnsupported);
    assert_int_equal(hipStreamEndCapture(stream, &graph), hipErrorIllegalState);
    begin_capture();
    assert_int_equal(hipStreamSynchronize(stream), hipErrorStreamCaptureUnsupported);
    assert_int_equal(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);
    assert_null(graph);
    assert_ok(hipStreamSynchronize(stream));
}

SUITE(capture, TEST(a_graph_reads_device_scalars_when_it_runs), TEST(a_graph_keeps_its_host_arguments),
      TEST(an_event_brings_another_stream_into_the_capture), TEST(a_graph_holds_a_routine_of_many_steps),
      TEST(capture_statuses));
