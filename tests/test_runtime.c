/* The HIP runtime: devices, memory, streams, events and errors. */
#include "support.h"

static void structs_have_upstreams_layout(void **)
{
    assert_int_equal(sizeof(hipDeviceProp_t), 1472);
    assert_int_equal(offsetof(hipDeviceProp_t, totalGlobalMem), 288);
    assert_int_equal(offsetof(hipDeviceProp_t, multiProcessorCount), 388);
    assert_int_equal(offsetof(hipDeviceProp_t, gcnArchName), 1160);
    assert_int_equal(sizeof(hipPointerAttribute_t), 32);
    assert_int_equal(hipDeviceAttributeWarpSize, 87);
}

static void devices_describe_themselves(void **)
{
    int count = 0, device = -1, value = 0;
    size_t available = 0, total = 0;
    hipDeviceProp_t p;
    assert_ok(hipInit(0) || hipGetDeviceCount(&count) || hipSetDevice(0) || hipGetDevice(&device) || device);
    assert_ok(hipGetDeviceProperties(&p, 0) || hipMemGetInfo(&available, &total));
    assert_true(count >= 1 && p.name[0] && p.warpSize > 0 && available > 0 && available <= total &&
                total == p.totalGlobalMem);
    assert_ok(hipDeviceGetAttribute(&value, hipDeviceAttributeMultiprocessorCount, 0));
    assert_int_equal(value, p.multiProcessorCount);
    assert_ok(hipRuntimeGetVersion(&value) || hipDriverGetVersion(&device));
    assert_true(value / 10000000 == 7 && device == value);

    assert_int_equal(hipSetDevice(count), hipErrorInvalidDevice);
    assert_int_equal(hipGetDeviceProperties(&p, -1), hipErrorInvalidDevice);
    assert_int_equal(hipDeviceGetAttribute(&value, hipDeviceAttributeUnused1, 0), hipErrorInvalidValue);
    assert_int_equal(hipGetDeviceCount(NULL), hipErrorInvalidValue);
    assert_int_equal(hipInit(1), hipErrorInvalidValue);
}

static void an_error_is_kept_until_it_is_read(void **)
{
    assert_int_equal(hipSetDevice(-1), hipErrorInvalidDevice);
    assert_ok(hipDeviceSynchronize());
    assert_int_equal(hipPeekAtLastError(), hipErrorInvalidDevice);
    assert_int_equal(hipGetLastError(), hipErrorInvalidDevice);
    assert_ok(hipGetLastError());

    assert_int_equal(hipSetDevice(-1), hipErrorInvalidDevice);
    assert_ok(hipDeviceSynchronize());
    assert_ok(hipExtGetLastError());
}

static hipMemoryType type_at(const void *address)
{
    hipPointerAttribute_t attributes;
    assert_ok(hipPointerGetAttributes(&attributes, address));
    assert_int_equal(attributes.isManaged, attributes.type == hipMemoryTypeManaged);
    return attributes.type;
}

static void addresses_are_classified(void **)
{
    char *device = NULL, *pinned = NULL, *managed = NULL, *plain = host_memory(4096);
    void *found = NULL;
    size_t size = 0;
    assert_ok(hipMalloc((void **)&device, 1000));
    assert_ok(hipHostMalloc((void **)&pinned, 1000, 0));
    assert_ok(hipMallocManaged((void **)&managed, 1000, hipMemAttachGlobal));

    assert_int_equal(type_at(device + 999), hipMemoryTypeDevice);
    assert_int_equal(type_at(pinned + 1), hipMemoryTypeHost);
    assert_int_equal(type_at(managed), hipMemoryTypeManaged);
    assert_int_equal(type_at(plain), hipMemoryTypeUnregistered);
    assert_int_equal(type_at(NULL), hipMemoryTypeUnregistered);
    assert_ok(hipMemGetAddressRange(&found, &size, device + 500));
    assert_true(found == device && size == 1000);
    assert_ok(hipHostGetDevicePointer(&found, pinned, 0));
    assert_ptr_equal(found, pinned);

    assert_ok(hipHostRegister(plain, 4096, 0));
    assert_int_equal(type_at(plain + 9), hipMemoryTypeHost);
    assert_ok(hipHostUnregister(plain) || hipFree(device) || hipHostFree(pinned) || hipFree(managed));
    assert_int_equal(type_at(plain), hipMemoryTypeUnregistered);

    assert_ok(hipHostAlloc((void **)&pinned, 1, 0) || hipFreeHost(pinned) || hipMallocHost((void **)&pinned, 1) ||
              hipFree(pinned));
}

static void memory_statuses(void **)
{
    char *device = device_copy(NULL, 16), plain[16] = {0};
    void *memory = plain;
    assert_ok(hipMalloc(&memory, 0) || memory || hipFree(NULL));
    assert_int_equal(hipMalloc(NULL, 1), hipErrorInvalidValue);
    assert_int_equal(hipFree(device + 1), hipErrorInvalidValue);
    assert_int_equal(hipFree(plain), hipErrorInvalidValue);
    assert_int_equal(hipHostGetDevicePointer(&memory, plain, 0), hipErrorInvalidValue);
    assert_int_equal(hipMemcpy(device, plain, 1, 9), hipErrorInvalidMemcpyDirection);
    assert_int_equal(hipMemcpy(NULL, plain, 1, hipMemcpyDefault), hipErrorInvalidValue);
    assert_int_equal(hipMemcpy2D(device, 2, plain, 4, 3, 2, hipMemcpyDefault), hipErrorInvalidPitchValue);
    assert_ok(hipMemcpy(NULL, NULL, 0, hipMemcpyDefault) || hipMemset(NULL, 0, 0));

    assert_int_equal(hipMalloc(&memory, (size_t)1 << 60), hipErrorOutOfMemory);
    assert_int_equal(hipHostUnregister(plain), hipErrorHostMemoryNotRegistered);
    assert_ok(hipHostRegister(plain, sizeof plain, 0));
    assert_int_equal(hipHostRegister(plain, sizeof plain, 0), hipErrorHostMemoryAlreadyRegistered);
    assert_ok(hipHostUnregister(plain));
}

static void lines_are_copied_with_their_pitch(void **)
{
    char *device = NULL, back[] = "........";
    size_t pitch = 0;
    assert_ok(hipMallocPitch((void **)&device, &pitch, 3, 2) || hipMemset(device, '-', 2 * pitch));
    assert_ok(hipMemcpy2D(device, pitch, "abXcd", 3, 2, 2, hipMemcpyHostToDevice));
    assert_ok(hipMemcpyAsync(device + 1, device + pitch, 1, hipMemcpyDeviceToDevice, stream));
    assert_ok(hipMemcpy2DAsync(back, 4, device, pitch, 3, 2, hipMemcpyDeviceToHost, stream) ||
              hipStreamSynchronize(stream));
    assert_string_equal(back, "ac-.cd-.");
    assert_ok(hipFree(device));
}

static void events_order_and_time_streams(void **)
{
    enum { SIZE = 1 << 24 };
    hipStream_t other = NULL;
    hipEvent_t start = NULL, stop = NULL, untimed = NULL;
    unsigned flags = 0;
    float milliseconds = -1;
    char last = 0, *device = device_copy(NULL, SIZE);
    assert_ok(hipStreamCreateWithFlags(&other, hipStreamNonBlocking) || hipStreamGetFlags(other, &flags));
    assert_int_equal(flags, hipStreamNonBlocking);
    assert_ok(hipEventCreate(&start) || hipEventCreate(&stop) ||
              hipEventCreateWithFlags(&untimed, hipEventDisableTiming));

    assert_ok(hipEventRecord(start, other) || hipMemsetAsync(device, 5, SIZE, other) || hipEventRecord(stop, other));
    assert_ok(hipEventRecord(untimed, other) || hipStreamWaitEvent(hipStreamPerThread, untimed, 0));
    assert_ok(hipMemcpyWithStream(&last, device + SIZE - 1, 1, hipMemcpyDeviceToHost, hipStreamPerThread));
    assert_int_equal(last, 5);
    assert_ok(hipEventSynchronize(untimed) || hipEventQuery(stop) || hipStreamSynchronize(other) ||
              hipStreamQuery(other));
    assert_ok(hipEventElapsedTime(&milliseconds, start, stop));
    assert_true(milliseconds > 0);

    assert_int_equal(hipEventElapsedTime(&milliseconds, start, untimed), hipErrorInvalidHandle);
    assert_int_equal(hipEventRecord(NULL, other), hipErrorInvalidHandle);
    assert_int_equal(hipStreamDestroy(NULL), hipErrorInvalidHandle);
    assert_int_equal(hipStreamCreateWithFlags(&other, 9), hipErrorInvalidValue);
    assert_ok(hipEventDestroy(start) || hipEventDestroy(stop) || hipEventDestroy(untimed) || hipStreamDestroy(other));
}

/* With no fixture, whose stream a reset would take away. */
static void a_device_works_after_a_reset(void **state)
{
    for (int round = 0; round < 2; round++) {
        enum { M = 33, K = 2051 }; /* on a GPU this needs scratch */
        const hipblasHalf one = 0x3c00, zero = 0;
        double complex *ones = host_memory(sizeof *ones * M * K);
        for (int i = 0; i < M * K; i++)
            ones[i] = i < M * 2048;
        assert_ok(set_up(state));
        hipblasHalf *a = device_elements('h', ones, (size_t)M * K), *c = device_copy(NULL, sizeof one * M * M);
        assert_ok(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_T, M, M, K, &one, a, M, a, M, &zero, c, M));
        assert_true(*fetch_elements('h', c, 1) == 2048);
        assert_ok(tear_down(state));

        void *memory = NULL;
        assert_ok(hipMalloc(&memory, 1) || hipDeviceReset());
        assert_int_equal(type_at(memory), hipMemoryTypeUnregistered);
    }
}

SUITE(runtime, TEST(structs_have_upstreams_layout), TEST(devices_describe_themselves),
      TEST(an_error_is_kept_until_it_is_read), TEST(addresses_are_classified), TEST(memory_statuses),
      TEST(lines_are_copied_with_their_pitch), TEST(events_order_and_time_streams),
      cmocka_unit_test(a_device_works_after_a_reset));
