/* AVX-512 F, BW, DQ and VL. simd.h says what each name means. */
#include <immintrin.h>

#define VECTOR_BYTES 64
#define VECTOR_REGISTERS 32
#define EACH_WORD(F)                                                                                                   \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15)
#include "cpu/simd/simd.h"

INLINE __mmask16 first(int count) { return (__mmask16)_bzhi_u32(~0U, count); }

INLINE floats madd_floats(floats x, floats y, floats z) { return _mm512_fmadd_ps(x, y, z); }
INLINE doubles madd_doubles(doubles x, doubles y, doubles z) { return _mm512_fmadd_pd(x, y, z); }
INLINE floats load_words(const void *p, int count) { return _mm512_maskz_loadu_ps(first(count), p); }
INLINE void store_words(void *p, floats v, int count) { _mm512_mask_storeu_ps(p, first(count), v); }
INLINE floats load_all_halves(const void *p) { return _mm512_cvtph_ps(_mm256_loadu_si256(p)); }
INLINE floats load_halves(const void *p, int count)
{
    return _mm512_cvtph_ps(_mm256_maskz_loadu_epi16(first(count), p));
}

INLINE void store_halves(void *p, floats v, int count)
{
    _mm256_mask_storeu_epi16(p, first(count), _mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

INLINE floats permute_words(floats v, ints from) { return _mm512_permutexvar_ps((__m512i)from, v); }
INLINE void stream_words(void *p, floats v) { _mm512_stream_ps(p, v); }
INLINE void finish_streaming(void) { _mm_sfence(); }
