/* Turning squares of elements in registers. With it, a batch of small matrices can be interleaved: each lane of a
 * vector then belongs to another member, and their arithmetic needs no masks, shuffles or tails. */
#ifndef OUTCROP_CPU_INTERLEAVE_H
#define OUTCROP_CPU_INTERLEAVE_H

#include "cpu/kernels/variant.h"

/* The words that interleave the elements of two vectors: of their lower halves, and of their upper ones. */
#define ZIP_LOW(word)                                                                                                  \
    ((word) / ELEMENT_WORDS % 2 * WORDS + (word) / ELEMENT_WORDS / 2 * ELEMENT_WORDS + (word) % ELEMENT_WORDS)
#define ZIP_HIGH(word) (ZIP_LOW(word) + LANES / 2 * ELEMENT_WORDS)

INLINE void transpose(vector square[LANES])
{
    UNROLL (stage, __builtin_ctz(LANES)) {
        vector zipped[LANES + 1];
        UNROLL (i, LANES / 2) {
            zipped[2 * i] = SHUFFLE(square[i], square[i + LANES / 2], ZIP_LOW);
            zipped[2 * i + 1] = SHUFFLE(square[i], square[i + LANES / 2], ZIP_HIGH);
        }
        UNROLL (i, LANES)
            square[i] = zipped[i];
    }
}

/* A run of elements for each lane. Lanes past `count` repeat the last, and are not written. */
struct lanes {
    char *at[LANES];
    int64_t ahead; /* bytes from a run to one that is worth prefetching */
    int count;
};

/* Element i of each run, from `offset` bytes on, goes to to[i * step]. */
void VARIANT(interleave)(vector *to, int64_t step, const struct lanes *from, int64_t offset, int64_t length);
void VARIANT(deinterleave)(const struct lanes *to, int64_t offset, const vector *from, int64_t step, int64_t length);

/* The members from `first` on, short of `end`. */
INLINE struct lanes members_as_lanes(const struct view *v, int64_t first, int64_t end)
{
    struct lanes lanes = {.count = (int)min64(end - first, LANES)};
    UNROLL (lane, LANES)
        lanes.at[lane] = member_address(v, first + min64(lane, lanes.count - 1));
    lanes.ahead = member_address(v, min64(first + 2 * LANES, end - 1)) - lanes.at[0];
    return lanes;
}

/* Whole m by n matrices, whose columns in `vectors` are `pitch` apart. */
INLINE void interleave_matrix(vector *vectors, int64_t pitch, const struct lanes *lanes, int64_t ld, int64_t m,
                              int64_t n)
{
    const bool one_run = ld == m && pitch == m;
    for (int64_t j = 0; j < (one_run ? 1 : n); j++)
        VARIANT(interleave)(vectors + j * pitch, 1, lanes, j * ld * STORED_BYTES, one_run ? m * n : m);
}

INLINE void deinterleave_matrix(const struct lanes *lanes, int64_t ld, const vector *vectors, int64_t pitch, int64_t m,
                                int64_t n)
{
    const bool one_run = ld == m && pitch == m;
    for (int64_t j = 0; j < (one_run ? 1 : n); j++)
        VARIANT(deinterleave)(lanes, j * ld * STORED_BYTES, vectors + j * pitch, 1, one_run ? m * n : m);
}

/* Off a power of two, so that a row does not crowd into a few sets of the cache. */
INLINE int pitch_for(int64_t m) { return (int)m + (m % 16 == 0); }

/* Says whether small problems are worth interleaving. It depends on the whole batch, never on a thread's share. */
INLINE bool suits_interleaving(int64_t batch) { return 2 * batch > LANES && LANES > 1; }

#endif
