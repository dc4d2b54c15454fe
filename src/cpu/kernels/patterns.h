/* Compares the columns of two sparse rows, a vector at a time. */
#ifndef OUTCROP_CPU_PATTERNS_H
#define OUTCROP_CPU_PATTERNS_H

#include "cpu/kernels/variant.h"

/* Nonzero somewhere unless x is y plus `shift`. */
INLINE ints compare_columns(const int *x, const int *y, int shift, int64_t count)
{
    ints differences = {};
    for (; count > WORDS; count -= WORDS, x += WORDS, y += WORDS)
        differences |= ((ints)load(x) - (ints)load(y)) ^ shift;
    const ints step = (ints)load_words(x, (int)count) - (ints)load_words(y, (int)count);
    return differences | ((step ^ shift) & (word_numbers() < (int)count));
}

INLINE bool are_all_zero(ints x)
{
    UNROLL (stage, __builtin_ctz(WORDS))
        x |= (ints)permute_words((floats)x, word_numbers() ^ (1 << stage));
    return x[0] == 0;
}

#endif
