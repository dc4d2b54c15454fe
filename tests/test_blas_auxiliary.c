/* Handles, status strings, and set and get of vectors and matrices. */
#include "support.h"

static void handles_keep_their_settings(void **)
{
    hipblasHandle_t handle = NULL;
    hipStream_t found = stream;
    hipblasPointerMode_t mode = HIPBLAS_POINTER_MODE_DEVICE;
    rocblas_pointer_mode same_mode = rocblas_pointer_mode_host;
    assert_ok(hipblasCreate(&handle));
    assert_ok(hipblasGetStream(handle, &found) || hipblasGetPointerMode(handle, &mode));
    assert_null(found);
    assert_int_equal(mode, HIPBLAS_POINTER_MODE_HOST);

    assert_ok(hipblasSetStream(handle, stream) || hipblasSetPointerMode(handle, HIPBLAS_POINTER_MODE_DEVICE));
    assert_ok(rocblas_get_stream(handle, &found) || rocblas_get_pointer_mode(handle, &same_mode));
    assert_ptr_equal(found, stream);
    assert_int_equal(same_mode, rocblas_pointer_mode_device);
    assert_ok(hipblasDestroy(handle));
}

static void handle_statuses(void **)
{
    assert_int_equal(rocblas_create_handle(NULL), rocblas_status_invalid_handle);
    assert_int_equal(rocblas_destroy_handle(NULL), rocblas_status_invalid_handle);
    assert_int_equal(rocblas_set_stream(NULL, stream), rocblas_status_invalid_handle);
    assert_int_equal(rocblas_get_stream(blas, NULL), rocblas_status_invalid_pointer);
    assert_int_equal(rocblas_set_pointer_mode(NULL, rocblas_pointer_mode_host), rocblas_status_invalid_handle);
    assert_int_equal(hipblasCreate(NULL), HIPBLAS_STATUS_HANDLE_IS_NULLPTR);
    assert_int_equal(hipblasDestroy(NULL), HIPBLAS_STATUS_NOT_INITIALIZED);
    assert_int_equal(hipblasGetStream(blas, NULL), HIPBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(hipblasSetPointerMode(NULL, 7), HIPBLAS_STATUS_INVALID_ENUM);
}

static void statuses_have_upstreams_numbers_and_names(void **)
{
    assert_string_equal(rocblas_status_to_string(11), "rocblas_status_invalid_value");
    assert_string_equal(rocblas_status_to_string(99), "<undefined rocblas_status value>");
    assert_string_equal(hipblasStatusToString(7), "HIPBLAS_STATUS_NOT_SUPPORTED");
    assert_string_equal(hipsparseGetErrorName(10), "HIPSPARSE_STATUS_NOT_SUPPORTED");
    assert_string_equal(hipsparseGetErrorString(3), "invalid argument");
    assert_string_equal(hipGetErrorName(400), "hipErrorInvalidHandle");
    assert_string_equal(hipGetErrorString(2), "out of memory");
}

/* A vector's arguments are a matrix's without the rows. */
static int transfer(const char *name, int64_t rows, int64_t cols, int64_t size, const void *from, int64_t from_ld,
                    void *to, int64_t to_ld)
{
    struct call call = {0};
    const int64_t arguments[] = {rows, cols, size, (intptr_t)from, from_ld, (intptr_t)to, to_ld, (intptr_t)stream};
    snprintf(call.name, sizeof call.name, "%s", name);
    for (size_t i = strcasestr(name, "vector") != NULL; i < COUNT(arguments); i++)
        pass(&call, arguments[i]);
    return invoke(&call);
}

static void each_transfer(void (*check)(const char *set, const char *get, int64_t rows))
{
    static const char *const patterns[] = {
        "rocblas_%cet_vector", "rocblas_%cet_vector_async", "rocblas_%cet_vector_64", "rocblas_%cet_vector_async_64",
        "rocblas_%cet_matrix", "rocblas_%cet_matrix_async", "rocblas_%cet_matrix_64", "rocblas_%cet_matrix_async_64",
        "hipblas%cetVector",   "hipblas%cetVectorAsync",    "hipblas%cetMatrix",      "hipblas%cetMatrixAsync"};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        char set[64], get[64];
        snprintf(set, sizeof set, patterns[i], *patterns[i] == 'r' ? 's' : 'S');
        snprintf(get, sizeof get, patterns[i], *patterns[i] == 'r' ? 'g' : 'G');
        check(set, get, strcasestr(set, "vector") ? 1 : 2);
    }
}

static void check_round_trip(const char *set, const char *get, int64_t rows)
{
    const int from[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, zeros[12] = {0}, second = rows == 2;
    const int on_device[12] = {1, 2 * second, 0, 0, 4, 5 * second, 0, 0, 7, 8 * second};
    const int want[] = {1, 2 * second, 4, 5 * second, 7, 8 * second};
    int back[6] = {0}, *device = device_copy(zeros, sizeof zeros);
    assert_ok(transfer(set, rows, 3, sizeof(int), from, 3, device, 4));
    assert_memory_equal(host_copy(device, sizeof zeros), on_device, sizeof on_device);
    assert_ok(transfer(get, rows, 3, sizeof(int), device, 4, back, 2));
    assert_ok(hipStreamSynchronize(stream));
    assert_memory_equal(back, want, sizeof want);
}

static void transfers_keep_padding(void **) { each_transfer(check_round_trip); }

static void check_transfer_statuses(const char *set, const char *get, int64_t rows)
{
    const bool is_hipblas = *set == 'h';
    const int size = is_hipblas ? HIPBLAS_STATUS_INVALID_VALUE : rocblas_status_invalid_size;
    const int pointer = is_hipblas ? HIPBLAS_STATUS_INVALID_VALUE : rocblas_status_invalid_pointer;
    char host[8] = {0};
    for (const char *name = set; name; name = name == set ? get : NULL) {
        assert_ok(transfer(name, rows, 0, -1, NULL, -1, NULL, -1));
        assert_int_equal(transfer(name, rows, -1, 1, NULL, 2, NULL, 2), size);
        assert_int_equal(transfer(name, rows, 1, 0, NULL, 2, NULL, 2), size);
        assert_int_equal(transfer(name, rows, 1, 1, NULL, rows - 1, NULL, 2), size);
        assert_int_equal(transfer(name, rows, 1, 1, NULL, 2, NULL, rows - 1), size);
        assert_int_equal(transfer(name, rows, 1, 1, NULL, 2, host, 2), pointer);
        assert_int_equal(transfer(name, rows, 1, 1, host, 2, NULL, 2), pointer);
        /* On the CPU, host memory is device memory. */
        assert_int_equal(transfer(name, rows, 1, 1, host, 2, host + 4, 2),
                         on_cpu() ? 0 : rocblas_status_internal_error);
    }
}

static void transfer_statuses(void **) { each_transfer(check_transfer_statuses); }

SUITE(blas_auxiliary, TEST(handles_keep_their_settings), TEST(handle_statuses),
      TEST(statuses_have_upstreams_numbers_and_names), TEST(transfers_keep_padding), TEST(transfer_statuses));
