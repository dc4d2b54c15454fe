/* The vocabulary that each instruction set's header provides. A word is 32 bits, whatever they hold.
 *
 *   VECTOR_BYTES, VECTOR_REGISTERS
 *   EACH_WORD(F)                    F(0), F(1), ... for the words of a vector
 *   madd_floats, madd_doubles       x y + z; fused or not, but always alike, since the compiler may not contract
 *   load_words, store_words         the first `count` words, touching no others; a load gives zeros for the rest
 *   load_halves, store_halves       the same for binary16 numbers, as floats; load_all_halves takes a whole vector
 *   permute_words                   word i of the result is word from[i]
 *   stream_words, finish_streaming  an aligned store that bypasses the caches, and the fence that must follow */
#include <stdint.h>
#include <string.h>

/* Every specialised copy would be instrumented, which takes many minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* A loop with a constant count. An array stays in registers only if every loop over it is unrolled. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLL(i, count) for (int i = 0, i##_end = (count); (i) < i##_end; (i)++)
#elifdef __clang__
#define UNROLL(i, count) _Pragma("unroll") for (int i = 0, i##_end = (count); (i) < i##_end; (i)++)
#else
#define UNROLL(i, count) _Pragma("GCC unroll 16") for (int i = 0, i##_end = (count); (i) < i##_end; (i)++)
#endif

/* Keeps the compiler from loading a vector again for each of its uses. */
#ifdef __x86_64__
#define KEEP_IN_REGISTER(v) __asm__("" : "+v"(v))
#else
#define KEEP_IN_REGISTER(v) (void)(v)
#endif

enum { WORDS = VECTOR_BYTES / 4 };

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
