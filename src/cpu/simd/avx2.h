/* AVX2, FMA and F16C. simd.h says what each name means. */
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#define EACH_WORD(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#include "cpu/simd/simd.h"

INLINE floats madd_floats(floats x, floats y, floats z) { return _mm256_fmadd_ps(x, y, z); }
INLINE doubles madd_doubles(doubles x, doubles y, doubles z) { return _mm256_fmadd_pd(x, y, z); }

INLINE floats load_words(const void *p, int count)
{
    return _mm256_maskload_ps(p, (__m256i)((ints){0, 1, 2, 3, 4, 5, 6, 7} < count));
}

/* In pieces, since AMD's processors take some forty cycles over a masked store. */
INLINE void store_words(void *p, floats v, int count)
{
    if (count == WORDS) {
        _mm256_storeu_ps(p, v);
        return;
    }
    float *to = p;
    __m128 rest = _mm256_castps256_ps128(v);
    if (count & 4) {
        _mm_storeu_ps(to, rest);
        rest = _mm256_extractf128_ps(v, 1);
    }
    if (count & 2) {
        _mm_storeu_si64(to + (count & 4), (__m128i)rest);
        rest = _mm_movehl_ps(rest, rest);
    }
    if (count & 1)
        _mm_store_ss(to + (count & 6), rest);
}

INLINE floats load_all_halves(const void *p) { return _mm256_cvtph_ps(_mm_loadu_si128(p)); }

INLINE floats load_halves(const void *p, int count)
{
    if (count == WORDS)
        return load_all_halves(p);
    typedef uint16_t halves __attribute__((vector_size(16)));
    const halves lane = {0, 1, 2, 3, 4, 5, 6, 7};
    const halves pairs = (halves)_mm_maskload_ps(p, (__m128i)(lane < (uint16_t)(count & 6)));
    const uint16_t odd = count & 1 ? ((const uint16_t *)p)[count - 1] : 0;
    return _mm256_cvtph_ps((__m128i)(pairs | ((halves)(lane == (uint16_t)(count - 1)) & odd)));
}

INLINE void store_halves(void *p, floats v, int count)
{
    const __m128i halves = _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT);
    memcpy(p, &halves, count * sizeof(uint16_t));
}

INLINE floats permute_words(floats v, ints from) { return _mm256_permutevar8x32_ps(v, (__m256i)from); }
INLINE void stream_words(void *p, floats v) { _mm256_stream_ps(p, v); }
INLINE void finish_streaming(void) { _mm_sfence(); }
