#include "cpu/kernels/interleave.h"

INLINE void interleave_square(vector *to, int64_t step, const struct lanes *from, int64_t offset, int count)
{
    vector square[LANES];
    UNROLL (lane, LANES) {
        square[lane] = count == LANES ? load(from->at[lane] + offset) : load_some(from->at[lane] + offset, count);
        __builtin_prefetch(from->at[lane] + offset + from->ahead, 0, 2);
    }
    transpose(square);
    UNROLL (i, LANES)
        if (i < count)
            to[i * step] = square[i];
}

void VARIANT(interleave)(vector *to, int64_t step, const struct lanes *from, int64_t offset, int64_t length)
{
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        interleave_square(to + i * step, step, from, offset + i * STORED_BYTES, LANES);
    if (i < length)
        interleave_square(to + i * step, step, from, offset + i * STORED_BYTES, (int)(length - i));
}

INLINE void deinterleave_square(const struct lanes *to, int64_t offset, const vector *from, int64_t step, int count)
{
    vector square[LANES];
    UNROLL (i, LANES)
        square[i] = from[min64(i, count - 1) * step];
    transpose(square);
    UNROLL (lane, LANES)
        if (lane < to->count)
            count == LANES ? store(to->at[lane] + offset, square[lane])
                           : store_some(to->at[lane] + offset, square[lane], count);
}

void VARIANT(deinterleave)(const struct lanes *to, int64_t offset, const vector *from, int64_t step, int64_t length)
{
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        deinterleave_square(to, offset + i * STORED_BYTES, from + i * step, step, LANES);
    if (i < length)
        deinterleave_square(to, offset + i * STORED_BYTES, from + i * step, step, (int)(length - i));
}
