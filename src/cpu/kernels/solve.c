/* Triangular solves. The lanes of a vector hold other columns of B, or in a batch of small problems, other members.
 * Either way a row of the solution is a few whole vectors, and substitution is a register tile. A lone column goes
 * through A column by column instead. */
#include "cpu/kernels/interleave.h"
#include "cpu/kernels/runs.h"

enum { WIDTH = 4 / PARTS, HEIGHT = VECTOR_REGISTERS / 8, SHORT_RUN = 32, RECIPROCALS_AT = 8 << 20 };

/* op(A) as a lower triangle, and X to match; an upper one is walked backwards. A's steps are in bytes. */
struct system {
    const char *a;
    int64_t row_step, col_step;
    vector signs;              /* turn an element of A into the imaginary part of its negated factor */
    const vector *reciprocals; /* NULL for a unit diagonal */
    vector *x;
    int64_t direction, x_row, x_col;
    int n;
};

/* x - a y. If A is interleaved, its elements are vectors. */
INLINE vector minus_product(bool interleaved, const struct system *s, int i, int p, vector y, vector x)
{
    const char *a = s->a + i * s->row_step + p * s->col_step;
    const vector re = interleaved ? factor_of(load(a)).re : splat(((const real *)a)[0]);
    x = madd(re, -y, x);
    if (!IS_COMPLEX)
        return x;
    const vector im = interleaved ? SHUFFLE(load(a), load(a), IMAGINARY_PART) : splat(((const real *)a)[PARTS - 1]);
    return madd(im, swap_parts(y) * s->signs, x);
}

INLINE void solve_tile(bool interleaved, int height, int width, const struct system *s, vector *x, int first, int zeros)
{
    vector sums[HEIGHT][WIDTH];
    UNROLL (r, height)
        UNROLL (c, width)
            sums[r][c] = x[(first + r) * s->x_row + c * s->x_col];
    for (int p = zeros; p < first; p++)
        UNROLL (r, height)
            UNROLL (c, width)
                sums[r][c] = minus_product(interleaved, s, first + r, p, x[p * s->x_row + c * s->x_col], sums[r][c]);
    UNROLL (r, height) {
        UNROLL (c, width) {
            UNROLL (p, r)
                sums[r][c] = minus_product(interleaved, s, first + r, first + p, sums[p][c], sums[r][c]);
            if (s->reciprocals)
                sums[r][c] = times(sums[r][c], factor_of(s->reciprocals[(first + r) * s->direction]));
            x[(first + r) * s->x_row + c * s->x_col] = sums[r][c];
        }
    }
}

INLINE void solve_strip(bool interleaved, int width, const struct system *s, vector *x, int zeros)
{
    int i = zeros;
    for (; i + HEIGHT <= s->n; i += HEIGHT)
        solve_tile(interleaved, HEIGHT, width, s, x, i, zeros);
    for (; i < s->n; i++)
        solve_tile(interleaved, 1, width, s, x, i, zeros);
}

/* With `from_identity`, column j is known to start with j zeros. */
INLINE void substitute(bool interleaved, struct system s, int columns, bool from_identity)
{
    int j = 0;
    for (; j + WIDTH <= columns; j += WIDTH)
        solve_strip(interleaved, WIDTH, &s, s.x + j * s.x_col, from_identity ? j : 0);
    for (; WIDTH > 2 && j + 2 <= columns; j += 2)
        solve_strip(interleaved, 2, &s, s.x + j * s.x_col, from_identity ? j : 0);
    for (; j < columns; j++)
        solve_strip(interleaved, 1, &s, s.x + j * s.x_col, from_identity ? j : 0);
}

static void substitute_shared(const struct system *s, int columns, bool from_identity)
{
    substitute(false, *s, columns, from_identity);
}
static void substitute_interleaved(const struct system *s, int columns, bool from_identity)
{
    substitute(true, *s, columns, from_identity);
}

/* Completes a system whose A and X are as stored. Fills in the reciprocals, unless the diagonal is a unit one. */
INLINE struct system oriented(bool interleaved, struct system s, bool lower, bool transposed, bool conjugate, bool unit,
                              vector *reciprocals)
{
    for (int i = 0; !unit && i < s.n; i++) {
        const char *a = s.a + i * (s.row_step + s.col_step);
        reciprocals[i] =
            reciprocal(signed_by(interleaved ? load(a) : splat_number(number_at(a)), signs_for(conjugate)));
    }
    const int64_t last = lower != transposed ? 0 : s.n - 1, direction = lower != transposed ? 1 : -1;
    return (struct system){
        .a = s.a + last * (s.row_step + s.col_step),
        .row_step = direction * (transposed ? s.col_step : s.row_step),
        .col_step = direction * (transposed ? s.row_step : s.col_step),
        .signs = conjugate ? splat_parts(-1, 1) : splat_parts(1, -1),
        .reciprocals = unit ? NULL : reciprocals + last,
        .x = s.x + last * s.x_row,
        .direction = direction,
        .x_row = direction * s.x_row,
        .x_col = s.x_col,
        .n = s.n,
    };
}

static void scale_vectors(vector *x, int64_t count, struct number alpha)
{
    for (int64_t i = 0; (alpha.re != 1 || alpha.im != 0) && i < count; i++)
        x[i] = scaled(x[i], alpha);
}

/* Moves `columns` columns of B to or from X, which has WIDTH vectors a row. */
static void move_strip(const struct solve *p, char *b, int columns, vector *x, bool back)
{
    for (int c = 0; c * LANES < columns; c++, b += LANES * p->b.col_stride * STORED_BYTES) {
        struct lanes lanes = {.count = (int)min64(columns - c * LANES, LANES),
                              .ahead = WIDTH * LANES * p->b.col_stride * STORED_BYTES};
        if (p->b.row_stride == 1) {
            UNROLL (lane, LANES)
                lanes.at[lane] = b + min64(lane, lanes.count - 1) * p->b.col_stride * STORED_BYTES;
            back ? VARIANT(deinterleave)(&lanes, 0, x + c, WIDTH, p->n)
                 : VARIANT(interleave)(x + c, WIDTH, &lanes, 0, p->n);
            continue;
        }
        for (int64_t i = 0; i < p->n; i++) {
            char *row = b + i * p->b.row_stride * STORED_BYTES;
            __builtin_prefetch(row + lanes.ahead, 0, 2);
            back ? store_some(row, x[i * WIDTH + c], lanes.count)
                 : (void)(x[i * WIDTH + c] = load_some(row, lanes.count));
        }
    }
}

static void solve_columns(const struct solve *p, const struct block *block, int64_t member, struct number alpha,
                          char *scratch)
{
    const struct system stored_system = {member_address(&p->a, member),
                                         STORED_BYTES,
                                         p->a.col_stride * STORED_BYTES,
                                         .x = (vector *)scratch,
                                         .x_row = WIDTH,
                                         .x_col = 1,
                                         .n = (int)p->n};
    const struct system s = oriented(false, stored_system, p->shape.above == 0, p->transposed, p->a.conjugate,
                                     p->shape.unit, (vector *)(scratch + RECIPROCALS_AT));
    for (int64_t j = block->col, end = j + block->cols; j < end; j += WIDTH * LANES) {
        const int columns = (int)min64(end - j, WIDTH * LANES);
        char *b = element_address(&p->b, member, 0, j);
        move_strip(p, b, columns, (vector *)scratch, false);
        scale_vectors((vector *)scratch, p->n * WIDTH, alpha);
        substitute_shared(&s, (int)ceil_div(columns, LANES), false);
        move_strip(p, b, columns, (vector *)scratch, true);
    }
}

/* The inverse of L U, whose columns are then exchanged as the rows were. */
static void invert_members(const struct solve *p, struct system s, int64_t first, int count, vector *reciprocals)
{
    const int n = s.n;
    vector singular = {0};
    for (int j = n - 1; j >= 0; j--) {
        for (int i = 0; i < n; i++)
            s.x[i + j * s.x_col] = (vector){0};
        s.x[j + j * s.x_col] = splat_number((struct number){1, 0});
        singular = choose(magnitudes(load(s.a + j * (s.row_step + s.col_step))) == 0, splat((real)j + 1), singular);
    }
    const struct system lower = oriented(true, s, true, false, false, true, NULL),
                        upper = oriented(true, s, false, false, false, false, reciprocals);
    substitute_interleaved(&lower, n, true);
    substitute_interleaved(&upper, n, false);

    int places[SMALL_ORDER][LANES]; /* where each column goes */
    struct lanes to = members_as_lanes(&p->b, first, first + count), columns = to;
    for (int j = 0; j < n; j++)
        UNROLL (lane, LANES)
            places[j][lane] = j;
    const int *pivots = p->pivots.base ? (const int *)address_in(&p->pivots, first, 0, 0) : NULL;
    for (int j = 0; pivots && j < n; j++) {
        for (int lane = 0; lane < count; lane++) {
            const int other = (int)clamp64(pivots[j + lane * p->pivots.batch_stride] - 1LL, 0, n - 1),
                      kept = places[j][lane];
            places[j][lane] = places[other][lane];
            places[other][lane] = kept;
        }
    }
    for (int lane = 0; lane < count; lane++)
        p->info[first + lane] = (int)singular[lane * PARTS];
    for (int j = 0; j < n; j++) {
        for (int lane = 0; lane < count; lane++)
            columns.at[lane] = to.at[lane] + places[j][lane] * p->b.col_stride * STORED_BYTES;
        VARIANT(deinterleave)(&columns, 0, s.x + j * s.x_col, 1, n);
    }
}

static void solve_members(const struct solve *p, const struct block *block, struct number alpha, char *scratch)
{
    vector *a = (vector *)scratch, *reciprocals = a + pitch_for(p->n) * p->n, *x = reciprocals + p->n;
    const bool by_rows = p->b.row_stride != 1;
    const int64_t n = p->n, cols = block->cols, end = block->member + block->members;
    const int64_t ld = by_rows ? p->b.row_stride : p->b.col_stride, run = by_rows ? cols : n, runs = by_rows ? n : cols;
    const int64_t pitch = pitch_for(run);
    const struct view b = view_from(p->b, 0, 0, block->col);
    const struct system stored_system = {(const char *)a,
                                         VECTOR_BYTES,
                                         pitch_for(n) * VECTOR_BYTES,
                                         .x = x,
                                         .x_row = by_rows ? pitch : 1,
                                         .x_col = by_rows ? 1 : pitch,
                                         .n = (int)n};
    for (int64_t first = block->member; first < end; first += LANES) {
        const struct lanes matrices = members_as_lanes(&p->a, first, end), columns = members_as_lanes(&b, first, end);
        interleave_matrix(a, pitch_for(n), &matrices, p->a.col_stride, n, n);
        if (p->inverts) {
            invert_members(p, stored_system, first, matrices.count, reciprocals);
            continue;
        }
        const struct system s = oriented(true, stored_system, p->shape.above == 0, p->transposed, p->a.conjugate,
                                         p->shape.unit, reciprocals);
        interleave_matrix(x, pitch, &columns, ld, run, runs);
        scale_vectors(x, pitch * runs, alpha);
        substitute_interleaved(&s, (int)cols, false);
        deinterleave_matrix(&columns, ld, x, pitch, run, runs);
    }
}

/* The next column's vectors would straddle this one's stores, and wait for them to reach the cache. */
INLINE void add_singly(char *y, const char *x, bool conjugate, struct number factor, int64_t count)
{
#pragma GCC unroll 4
    for (int64_t at = 0; at < count * STORED_BYTES; at += STORED_BYTES) {
        add_number(y + at, product_of(conjugate_if(conjugate, number_at(x + at)), factor));
        __asm__("" ::: "memory"); /* keeps the compiler from making vectors of it */
    }
}

/* One contiguous column. Without a transpose each unknown is taken out of the rest; with one, the rest out of it. */
static void solve_run(const struct solve *p, const char *a, char *x)
{
    const bool forward = (p->shape.above == 0) != p->transposed;
    for (int64_t step = 0; step < p->n; step++) {
        const int64_t j = forward ? step : p->n - 1 - step;
        const char *column = a + (j * p->a.col_stride + bend_at(&p->shape, j)) * STORED_BYTES;
        const struct rows rows = stored_part(&p->shape, j, 0, p->n, true);
        const int64_t at = rows.first * STORED_BYTES, count = rows.end - rows.first;
        struct number value = number_at(x + j * STORED_BYTES);
        if (p->transposed) {
            const struct number rest = dot_of(column + at, x + at, p->a.conjugate, count);
            value = (struct number){value.re - rest.re, value.im - rest.im};
        }
        if (!p->shape.unit)
            value = first_of(quotient(
                splat_number(value), splat_number(conjugate_if(p->a.conjugate, number_at(column + j * STORED_BYTES)))));
        put_number(x + j * STORED_BYTES, value);
        const struct number factor = {-value.re, -value.im};
        if (!p->transposed && count > SHORT_RUN / PARTS)
            add_multiple(x + at, column + at, signs_for(p->a.conjugate), factor, count);
        else if (!p->transposed)
            add_singly(x + at, column + at, p->a.conjugate, factor, count);
    }
}

/* The scratch has room for a column. */
static void solve_column(const struct solve *p, int64_t member, int64_t col, struct number alpha, char *scratch)
{
    const int64_t step = p->b.row_stride * STORED_BYTES;
    char *b = element_address(&p->b, member, 0, col), *x = step == STORED_BYTES ? b : scratch;
    EACH_VECTOR (i, count, 0, p->n)
        store_some(x + i * STORED_BYTES,
                   is_zero(alpha) ? (vector){0} : scaled(gather(b + i * step, step, (int)count), alpha), (int)count);
    if (!is_zero(alpha))
        solve_run(p, member_address(&p->a, member), x);
    EACH_VECTOR (i, count, 0, x == b ? 0 : p->n)
        scatter(b + i * step, step, load_some(x + i * STORED_BYTES, (int)count), (int)count);
}

void VARIANT(solve)(const void *problem, const struct block *block, void *scratch)
{
    const struct solve *p = problem;
    const struct number alpha = number_of(resolved(&p->alpha, 0));
    const bool is_plain = !is_zero(alpha) && !p->shape.bend && max64(p->shape.below, p->shape.above) == ALL_DIAGONALS &&
                          p->n <= SOLVE_ORDER;
    if (p->inverts || (is_plain && suits_interleaving(p->batch) && p->n <= SMALL_ORDER && p->rhs < 2 * LANES)) {
        solve_members(p, block, alpha, scratch);
        return;
    }
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        if (is_plain && p->rhs > 1)
            solve_columns(p, block, member, alpha, scratch);
        else
            for (int64_t j = block->col; j < block->col + block->cols; j++)
                solve_column(p, member, j, alpha, scratch);
    }
}
