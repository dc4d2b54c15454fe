/* The C++ classes of half and bfloat16 numbers, judged by the definitions of their formats. */
#define HIPBLAS_USE_HIP_HALF
#define HIPBLAS_USE_HIP_BFLOAT16
#include <hipblas/hipblas.h>

#include <math.h>
#include <stdio.h>

namespace
{

int failures;

void expect(bool holds, const char *what, unsigned bits = 0)
{
    if (!holds && failures++ < 10)
        printf("%s fails at %#x\n", what, bits);
}

/* Counts on past the largest finite number, to the one from which results overflow. */
double value_of(unsigned bits, int fraction_bits)
{
    const int exponent = int(bits >> fraction_bits), bias = (1 << (14 - fraction_bits)) - 1;
    const unsigned fraction = bits % (1U << fraction_bits) + (exponent ? 1U << fraction_bits : 0);
    return ldexp(fraction, (exponent ? exponent : 1) - bias - fraction_bits);
}

unsigned bits_of(__half x) { return __half_as_ushort(x); }
unsigned bits_of(hip_bfloat16 x) { return x.data; }

template <class T> void check_rounding(int fraction_bits)
{
    const unsigned infinity = 0x7fff >> fraction_bits << fraction_bits;
    for (unsigned bits = 0; bits < infinity; bits++) {
        const auto exact = float(value_of(bits, fraction_bits)),
                   tie = float((exact + value_of(bits + 1, fraction_bits)) / 2);
        expect(bits_of(T(exact)) == bits && float(T(exact)) == exact, "an exact number", bits);
        expect(bits_of(T(-exact)) == (bits | 0x8000), "the sign", bits);
        expect(bits_of(T(nextafterf(tie, 0))) == bits, "rounding down", bits);
        expect(bits_of(T(tie)) == bits + bits % 2, "a tie", bits);
        expect(bits_of(T(nextafterf(tie, INFINITY))) == bits + 1, "rounding up", bits);
    }
    expect(bits_of(T(INFINITY)) == infinity, "infinity");
    expect(isnan(float(T(__builtin_bit_cast(float, 0x7f800001)))), "a NaN with one low bit");

    T x(3);
    x += T(5), x *= T(3), x -= T(4), x /= T(8);
    expect(x == 2.5F && -x < T(0) && (x + x) * x - x / x == 11.5F, "arithmetic");
}

void check_product_of_halves()
{
    hipblasHandle_t handle = nullptr;
    half *x = nullptr;
    const half alpha = 0.5, beta = 0;
    if (hipblasCreate(&handle) || hipMallocManaged(&x, 3 * sizeof *x))
        return expect(false, "setting up");
    x[0] = 3, x[1] = 7;
    expect(!hipblasHgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, 1, &alpha, x, 1, x + 1, 1, &beta, x + 2, 1) &&
               !hipDeviceSynchronize() && x[2] == 10.5F,
           "hipblasHgemm");
    expect(!hipFree(x) && !hipblasDestroy(handle), "cleaning up");
}

} // namespace

int main()
{
    check_rounding<__half>(10);
    check_rounding<hipblasBfloat16>(7);
    expect(hip_bfloat16(1.999F, hip_bfloat16::truncate).data == 0x3fff, "truncation");
    check_product_of_halves();
    return failures != 0;
}
