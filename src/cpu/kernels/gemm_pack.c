/* Packing, which also widens halves. The destination has room for a vector past its end. */
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/interleave.h"

/* Turns `lines` runs of `depth` elements into `depth` vectors. Both are at most LANES. */
INLINE void turn_square(char *to, int64_t to_stride, const char *from, int64_t line_stride, int lines, int depth)
{
    vector square[LANES];
    UNROLL (i, LANES) {
        square[i] = load_some_stored(from, i < lines ? depth : 0);
        __builtin_prefetch(from + 3 * CACHE_LINE);
        from += i + 1 < lines ? line_stride : 0;
    }
    transpose(square);
    UNROLL (p, LANES)
        if (p < depth)
            store(to + p * to_stride, square[p]);
}

static void turn_panels(char *to, struct slab from, int64_t width)
{
    const int64_t to_stride = width * ELEMENT_BYTES;
    for (int64_t line = 0, within = 0; line < from.lines; line += LANES, within += LANES) {
        within = within == width ? 0 : within;
        const char *source = from.data + line * from.line_stride;
        char *target = to + ((line - within) * from.depth + within) * ELEMENT_BYTES;
        const int lines = (int)min64(from.lines - line, LANES);
        int64_t p = 0;
        for (; lines == LANES && p + LANES <= from.depth; p += LANES)
            turn_square(target + p * to_stride, to_stride, source + p * STORED_BYTES, from.line_stride, LANES, LANES);
        for (; p < from.depth; p += LANES)
            turn_square(target + p * to_stride, to_stride, source + p * STORED_BYTES, from.line_stride, lines,
                        (int)min64(from.depth - p, LANES));
    }
}

/* Reads each run from end to end, as memory likes it, and deals it out to the panels. */
static void deal_panels(char *to, struct slab from, int64_t width)
{
    const int64_t ahead = 4 * from.depth_stride;
    for (int64_t p = 0; p < from.depth; p++) {
        const char *source = from.data + p * from.depth_stride;
        char *target = to + p * width * ELEMENT_BYTES;
        for (int64_t left = from.lines; left > 0; left -= width) {
            const int64_t count = min64(left, width);
            int64_t i = 0;
            for (; i + LANES <= count; i += LANES) {
                __builtin_prefetch(source + i * STORED_BYTES + ahead);
                store(target + i * ELEMENT_BYTES, load_stored(source + i * STORED_BYTES));
            }
            if (i < count) {
                __builtin_prefetch(source + i * STORED_BYTES + ahead);
                store(target + i * ELEMENT_BYTES, load_some_stored(source + i * STORED_BYTES, (int)(count - i)));
            }
            source += width * STORED_BYTES;
            target += width * from.depth * ELEMENT_BYTES;
        }
    }
}

void VARIANT(pack_panels)(char *to, struct slab from, int64_t width)
{
    if (from.line_stride == STORED_BYTES)
        deal_panels(to, from, width);
    else
        turn_panels(to, from, width);
}

void VARIANT(pack_lines)(char *to, struct slab from, int64_t pitch)
{
    if (from.depth_stride != STORED_BYTES) { /* lines are then the panel of the transposed slab */
        turn_panels(to, (struct slab){from.data, from.depth, from.lines, from.depth_stride, from.line_stride}, pitch);
        return;
    }
    for (int64_t line = 0; line < from.lines; line++) {
        const char *source = from.data + line * from.line_stride;
        char *target = to + line * pitch * ELEMENT_BYTES;
        int64_t p = 0;
        for (; p + LANES <= from.depth; p += LANES) {
            __builtin_prefetch(source + p * STORED_BYTES + 2 * from.line_stride);
            store(target + p * ELEMENT_BYTES, load_stored(source + p * STORED_BYTES));
        }
        if (p < from.depth)
            store(target + p * ELEMENT_BYTES, load_some_stored(source + p * STORED_BYTES, (int)(from.depth - p)));
    }
}
