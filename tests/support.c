/* Fixtures, numbers and memory. */
#include "support.h"

rocblas_handle blas;
hipsparseHandle_t sparse;
hipStream_t stream;

static unsigned short seed[3];

static struct owned {
    struct owned *next;
    void *host, *device;
} *owned;

int set_up(void **)
{
    const char *chosen = getenv("OUTCROP_TEST_SEED");
    seed[0] = seed[1] = 1;
    seed[2] = chosen ? strtol(chosen, NULL, 10) : 0;
    return hipStreamCreate(&stream) || rocblas_create_handle(&blas) || rocblas_set_stream(blas, stream) ||
           hipsparseCreate(&sparse) || hipsparseSetStream(sparse, stream);
}

int tear_down(void **)
{
    forget_memory();
    return rocblas_destroy_handle(blas) || hipsparseDestroy(sparse) || hipStreamDestroy(stream);
}

bool on_cpu(void)
{
    int major = 0;
    assert_ok(hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, 0));
    return major == 0;
}

int64_t random_between(int64_t least, int64_t most) { return least + nrand48(seed) % (most - least + 1); }
int64_t random_size(int64_t most) { return (int64_t)pow((double)most + 1, erand48(seed)); }

bool is_complex_type(char type) { return type == 'c' || type == 'z'; }
bool is_integer_type(char type) { return strchr("iwl", type) != NULL; }
char real_type_of(char type) { return (char)(type == 'c' ? 's' : type == 'z' ? 'd' : type); }
size_t size_of(char type)
{
    return type == 'i' ? 1 : strchr("hb", type) ? 2 : strchr("sw", type) ? 4 : type == 'z' ? 16 : 8;
}

double roundoff_of(char type)
{
    return is_integer_type(type)       ? 0
           : type == 'b'               ? 0x1p-8
           : type == 'h'               ? 0x1p-11
           : real_type_of(type) == 's' ? 0x1p-24
                                       : 0x1p-53;
}

/* A multiple of the roundoff in [-1, 1], so the type holds it exactly; or a small integer. */
static double random_real(char type)
{
    if (is_integer_type(type))
        return (double)(type == 'i' ? random_between(-128, 127) : random_between(-9, 9));
    return round((2 * erand48(seed) - 1) / roundoff_of(type)) * roundoff_of(type);
}

double complex random_value(char type)
{
    const double re = random_real(type);
    return is_complex_type(type) ? re + I * random_real(type) : re;
}

double complex random_scalar(char type)
{
    const int64_t kind = random_between(0, 7);
    return kind == 0 ? 0 : kind <= 3 ? 1 : kind == 4 ? creal(random_value(type)) : random_value(type);
}

static void own(void *host, void *device)
{
    struct owned *entry = malloc(sizeof *entry);
    assert_non_null(entry);
    *entry = (struct owned){owned, host, device};
    owned = entry;
}

void forget_memory(void)
{
    while (owned) {
        struct owned *entry = owned;
        owned = entry->next;
        free(entry->host);
        assert_ok(hipFree(entry->device));
        free(entry);
    }
}

void *host_memory(size_t size)
{
    void *memory = calloc(size + 1, 1);
    assert_non_null(memory);
    own(memory, NULL);
    return memory;
}

void *device_copy(const void *host, size_t size)
{
    void *device = NULL;
    assert_ok(hipMalloc(&device, size));
    own(NULL, device);
    if (host)
        assert_ok(hipMemcpy(device, host, size, hipMemcpyHostToDevice));
    return device;
}

void *host_copy(const void *device, size_t size)
{
    void *host = host_memory(size);
    assert_ok(hipMemcpyWithStream(host, device, size, hipMemcpyDefault, stream));
    return host;
}

/* From the format's definition, and exact values only: the library's own conversion is under test. */
static uint16_t half_bits(double x)
{
    const int exponent = fabs(x) < 0x1p-14 ? -14 : ilogb(x);
    if (!isfinite(x))
        return isnan(x) ? 0x7e00 : x > 0 ? 0x7c00 : 0xfc00;
    return (signbit(x) ? 0x8000 : 0) + ((exponent + 14) << 10) + (int)ldexp(fabs(x), 10 - exponent);
}

static double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                                            : ldexp(fraction + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static float bfloat_value(uint16_t bits)
{
    float value = 0;
    memcpy((char *)&value + 2, &bits, sizeof bits);
    return value;
}

void *to_elements(char type, const double complex *values, size_t count)
{
    void *elements = host_memory(count * size_of(type));
    for (size_t i = 0; i < count; i++) {
        switch (type) {
        case 'h': ((uint16_t *)elements)[i] = half_bits(creal(values[i])); break;
        case 'b': memcpy((uint16_t *)elements + i, (char *)&(float){(float)creal(values[i])} + 2, 2); break;
        case 'i': ((int8_t *)elements)[i] = (int8_t)creal(values[i]); break;
        case 'w': ((int32_t *)elements)[i] = (int32_t)creal(values[i]); break;
        case 'l': ((int64_t *)elements)[i] = (int64_t)creal(values[i]); break;
        case 's': ((float *)elements)[i] = (float)creal(values[i]); break;
        case 'd': ((double *)elements)[i] = creal(values[i]); break;
        case 'c': ((float complex *)elements)[i] = (float complex)values[i]; break;
        default: ((double complex *)elements)[i] = values[i];
        }
    }
    return elements;
}

/* A complex array is now and then aligned only as its parts are, which is all that C asks. */
void *device_elements(char type, const double complex *values, size_t count)
{
    const size_t size = count * size_of(type);
    const size_t skew = size && is_complex_type(type) && random_between(0, 3) == 0 ? size_of(type) / 2 : 0;
    char *device = device_copy(NULL, size + skew);
    if (size)
        assert_ok(hipMemcpy(device += skew, to_elements(type, values, count), size, hipMemcpyHostToDevice));
    return device;
}

double complex *fetch_elements(char type, const void *device, size_t count)
{
    const void *elements = host_copy(device, count * size_of(type));
    double complex *values = host_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        switch (type) {
        case 'h': values[i] = half_value(((const uint16_t *)elements)[i]); break;
        case 'b': values[i] = bfloat_value(((const uint16_t *)elements)[i]); break;
        case 'w': values[i] = ((const int32_t *)elements)[i]; break;
        case 'l': values[i] = (double)((const int64_t *)elements)[i]; break;
        case 's': values[i] = ((const float *)elements)[i]; break;
        case 'd': values[i] = ((const double *)elements)[i]; break;
        case 'c': values[i] = ((const float complex *)elements)[i]; break;
        default: values[i] = ((const double complex *)elements)[i];
        }
    }
    return values;
}

const void *blas_scalars(char type, const double complex *values, size_t count)
{
    rocblas_pointer_mode mode = rocblas_pointer_mode_host;
    assert_ok(rocblas_get_pointer_mode(blas, &mode));
    return mode == rocblas_pointer_mode_device ? device_elements(type, values, count)
                                               : to_elements(type, values, count);
}
