/* Matrix times vector, and the updates of a triangle, in any storage. A is read a few columns at a time. Going `down`
 * adds multiples of them to the sums; going `along` takes their dot products with x. A mirrored matrix needs both. */
#include "cpu/kernels/interleave.h"
#include "cpu/kernels/runs.h"

enum { COLUMNS = VECTOR_REGISTERS == 32 && !IS_COMPLEX ? 8 : 4, X_RUN = 1 << 14, X_AT = 8 << 20, LEAD_BYTES = 2048 };

struct pass {
    const struct matvec *p;
    const char *a, *x; /* the member's */
    const char *run;   /* x from row `run_first` on, contiguous */
    int64_t run_first;
    char *sums; /* of the outputs from `first_output` on */
    int64_t first_output;
    bool conjugate; /* going along */
};

INLINE const char *column_of(const struct pass *s, int64_t j)
{
    return s->a + (j * s->p->a.col_stride + bend_at(&s->p->shape, j)) * STORED_BYTES;
}

INLINE char *sum_at(const struct pass *s, int64_t output)
{
    return s->sums + (output - s->first_output) * ELEMENT_BYTES;
}
INLINE struct number x_at(const struct pass *s, int64_t i)
{
    return number_at(s->x + i * s->p->x.row_stride * STORED_BYTES);
}

INLINE lane_mask first_lanes(int count) { return (lane_mask)(word_numbers() < count * ELEMENT_WORDS); }

/* Lane c gets the total of real dots[c], as in a transposition that adds. */
INLINE vector totals_of(int columns, struct dot *dots)
{
    UNROLL (stage, __builtin_ctz(columns))
        UNROLL (c, columns / 2)
            if (c < columns >> (stage + 1)) {
                const vector x = dots[c].straight, y = dots[c + (columns >> (stage + 1))].straight;
                dots[c].straight = SHUFFLE(x, y, ZIP_LOW) + SHUFFLE(x, y, ZIP_HIGH);
            }
    vector v = dots[0].straight;
    UNROLL (stage, __builtin_ctz(LANES))
        if (1 << stage >= columns)
            v += (vector)permute_words((floats)v, word_numbers() ^ (ELEMENT_WORDS << stage));
    return choose(first_lanes(columns), v, (vector){0});
}

/* Some columns from j on. Their addresses, and those of x and the sums, are of row 0. */
struct group {
    const char *column[COLUMNS], *x;
    char *sums;
    struct factor factors[COLUMNS];
    struct dot dots[COLUMNS];
};

/* At an edge, each column has rows of its own, and the other lanes keep their sums. Those have room past their end. */
INLINE void add_vector(bool down, bool along, int columns, struct group *g, int64_t i, int count,
                       const struct rows *own)
{
    const vector old = down ? load(g->sums + i * ELEMENT_BYTES) : (vector){0};
    const vector v = along ? gather(g->x + i * STORED_BYTES, STORED_BYTES, count) : old;
    vector sum = old;
    UNROLL (c, columns) {
        const int end = own ? (int)clamp64(own[c].end - i, 0, count) : count;
        const lane_mask used = first_lanes(end) & ~first_lanes(own ? (int)clamp64(own[c].first - i, 0, count) : 0);
        const char *from = g->column[c] + i * STORED_BYTES;
        vector a = own ? choose(used, load_some_stored(from, end), (vector){0}) : gather(from, STORED_BYTES, count);
        if (down && along)
            KEEP_IN_REGISTER(a);
        if (down)
            sum = own ? choose(used, times_plus(a, g->factors[c], sum), sum) : times_plus(a, g->factors[c], sum);
        if (along)
            add_product(&g->dots[c], a, own ? choose(used, v, (vector){0}) : v);
    }
    if (down)
        store(g->sums + i * ELEMENT_BYTES, count == LANES || own ? sum : choose(first_lanes(count), sum, old));
}

INLINE void add_columns(bool down, bool along, bool banded, int columns, const struct pass *s, int64_t j,
                        struct rows rows)
{
    const struct structure *shape = &s->p->shape;
    struct group g;
    struct rows own[COLUMNS];
    g.x = along ? s->run - s->run_first * STORED_BYTES : NULL;
    g.sums = sum_at(s, 0);
    UNROLL (c, columns) {
        own[c] = banded ? stored_part(shape, j + c, rows.first, rows.end, shape->unit || shape->mirrored) : rows;
        g.column[c] = column_of(s, j + c);
        g.factors[c] = factor_for(down ? x_at(s, j + c) : (struct number){0});
        g.dots[c] = (struct dot){{0}, {0}};
    }
    const int64_t end = own[columns - 1].end, lead = end - own[0].first < 64 ? LEAD_BYTES : 512;
    int64_t i = own[0].first;
    for (; banded && i < own[columns - 1].first; i += LANES)
        add_vector(down, along, columns, &g, i, (int)min64(end - i, LANES), own);
    for (; i + LANES <= own[0].end; i += LANES) {
        UNROLL (c, columns)
            __builtin_prefetch(g.column[c] + i * STORED_BYTES + lead);
        add_vector(down, along, columns, &g, i, LANES, NULL);
    }
    for (; i < end; i += LANES)
        add_vector(down, along, columns, &g, i, (int)min64(end - i, LANES), banded ? own : NULL);

    const bool together = !IS_COMPLEX && columns > 1 && columns <= LANES;
    if (along && together)
        store(sum_at(s, j), load(sum_at(s, j)) + totals_of(columns, g.dots));
    UNROLL (c, along && !together ? columns : 0)
        add_number(sum_at(s, j + c), total_of(g.dots[c], s->conjugate));
}

INLINE void add_block(bool down, bool along, bool banded, const struct pass *s, struct rows rows, struct rows cols)
{
    const struct structure *shape = &s->p->shape;
    if (banded)
        cols = (struct rows){max64(cols.first, rows.first - shape->below), min64(cols.end, rows.end + shape->above)};
    int64_t j = cols.first;
    const bool is_narrow = banded && shape->below + shape->above < 4 * COLUMNS; /* a group would be mostly edges */
    for (; !is_narrow && j + COLUMNS <= cols.end; j += COLUMNS)
        add_columns(down, along, banded, COLUMNS, s, j, rows);
    for (; COLUMNS > 4 && !banded && j + 4 <= cols.end; j += 4)
        add_columns(down, along, banded, 4, s, j, rows);
    for (; j < cols.end; j++)
        add_columns(down, along, banded, 1, s, j, rows);
}

static void go_down(const struct pass *s, struct rows rows, struct rows cols)
{
    s->p->shape.banded ? add_block(true, false, true, s, rows, cols) : add_block(true, false, false, s, rows, cols);
}

static void go_along(struct pass *s, struct rows rows, struct rows cols, bool also_down, char *room)
{
    const struct structure *shape = &s->p->shape;
    const int64_t step = s->p->x.row_stride * STORED_BYTES;
    if (shape->banded)
        rows = (struct rows){max64(rows.first, cols.first - shape->above), min64(rows.end, cols.end + shape->below)};
    for (int64_t i = rows.first; i < rows.end; i += X_RUN) {
        const struct rows some = {i, min64(i + X_RUN, rows.end)};
        s->run = contiguous(s->x + i * step, step, some.end - i, room);
        s->run_first = i;
        if (also_down)
            add_block(true, true, true, s, some, cols);
        else
            shape->banded ? add_block(false, true, true, s, some, cols) : add_block(false, true, false, s, some, cols);
    }
}

static void add_diagonal(const struct pass *s, struct rows rows)
{
    for (int64_t j = rows.first; j < rows.end; j++) {
        struct number a = s->p->shape.unit ? (struct number){1, 0} : number_at(column_of(s, j) + j * STORED_BYTES);
        a.im = s->p->shape.hermitian ? 0 : a.im;
        add_number(sum_at(s, j), s->p->shape.unit ? x_at(s, j) : product_of(a, x_at(s, j)));
    }
}

/* `terms` are the columns of op(A) to sum over. For a mirrored matrix with all its outputs, they are stored columns. */
static void add_terms(struct pass *s, struct rows outputs, struct rows terms, char *room)
{
    const struct matvec *p = s->p;
    if (p->shape.mirrored && outputs.end - outputs.first == p->n) {
        go_along(s, outputs, terms, true, room);
    } else {
        if (!p->transposed)
            go_down(s, outputs, terms);
        if (p->transposed || p->shape.mirrored)
            go_along(s, terms, outputs, false, room);
    }
    if (p->shape.unit || p->shape.mirrored)
        add_diagonal(s, (struct rows){max64(outputs.first, terms.first), min64(outputs.end, terms.end)});
}

INLINE void store_outputs(const struct pass *s, int64_t member, struct rows outputs, struct number alpha,
                          struct number beta)
{
    const struct view *y = &s->p->y;
    const int64_t step = y->row_stride * STORED_BYTES;
    if (IS_HALF && y->type == ELEMENT_F32) {
        for (int64_t i = outputs.first; i < outputs.end; i++) {
            float *to = (float *)address_in(y, member, i, 0);
            *to = alpha.re * *(const real *)sum_at(s, i) + (beta.re != 0 ? beta.re * *to : 0);
        }
        return;
    }
    char *to = member_address(y, member);
    EACH_VECTOR (i, count, outputs.first, outputs.end) {
        const vector sum = scaled(load(sum_at(s, i)), alpha);
        scatter(to + i * step, step, is_zero(beta) ? sum : sum + scaled(gather(to + i * step, step, (int)count), beta),
                (int)count);
    }
}

/* A batch of tiny matrices, with a member in each lane. */
static bool suits_members(const struct matvec *p)
{
    return !IS_HALF && suits_interleaving(p->batch) && p->m * p->n * PARTS <= 128 && !p->shape.banded &&
           !p->shape.bend && !p->alpha.device && !p->beta.device && !known_to_be(&p->alpha, 0) &&
           p->x.row_stride == 1 && p->y.row_stride == 1;
}

static void multiply_members(const struct matvec *p, const struct block *block, vector *a)
{
    const int64_t outputs = block->rows, terms = block->cols, end = block->member + block->members;
    const int64_t output_step = p->transposed ? p->m : 1, term_step = p->transposed ? 1 : p->m;
    const struct number alpha = number_of(p->alpha), beta = number_of(p->beta);
    const vector signs = signs_for(p->a.conjugate);
    vector *x = a + outputs * terms, *y = x + terms;
    for (int64_t first = block->member; first < end; first += LANES) {
        const struct lanes as = members_as_lanes(&p->a, first, end), xs = members_as_lanes(&p->x, first, end),
                           ys = members_as_lanes(&p->y, first, end);
        interleave_matrix(a, p->m, &as, p->a.col_stride, p->m, p->n);
        VARIANT(interleave)(x, 1, &xs, 0, terms);
        if (!is_zero(beta))
            VARIANT(interleave)(y, 1, &ys, 0, outputs);
        for (int64_t i = 0; i < outputs; i++) {
            vector sum = {0};
            for (int64_t j = 0; j < terms; j++)
                sum = times_plus(signed_by(a[i * output_step + j * term_step], signs), factor_of(x[j]), sum);
            y[i] = is_zero(beta) ? scaled(sum, alpha) : scaled(sum, alpha) + scaled(y[i], beta);
        }
        VARIANT(deinterleave)(&ys, 0, y, 1, outputs);
    }
}

/* The block's rows are outputs, and its columns are terms. */
void VARIANT(matvec)(const void *problem, const struct block *block, void *scratch)
{
    const struct matvec *p = problem;
    if (suits_members(p)) {
        multiply_members(p, block, scratch);
        return;
    }
    const struct rows outputs = {block->row, block->row + block->rows}, terms = {block->col, block->col + block->cols};
    struct pass s = {p, .sums = scratch, .first_output = block->row, .conjugate = p->a.conjugate || p->shape.hermitian};
    const bool is_plain = !p->shape.banded && p->x.row_stride == 1 && p->m <= X_RUN;
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        const struct number alpha = number_of(resolved(&p->alpha, member)),
                            beta = number_of(resolved(&p->beta, member));
        if (is_zero(alpha) && beta.re == 1 && beta.im == 0)
            continue;
        for (int64_t i = 0; i < block->rows; i += LANES)
            store(s.sums + i * ELEMENT_BYTES, (vector){0});
        if (!is_zero(alpha)) {
            s.a = member_address(&p->a, member);
            s.run = s.x = member_address(&p->x, member);
            __builtin_prefetch(s.a + LEAD_BYTES);
            __builtin_prefetch(s.a + LEAD_BYTES + CACHE_LINE);
            if (is_plain)
                p->transposed ? add_block(false, true, false, &s, terms, outputs)
                              : add_block(true, false, false, &s, outputs, terms);
            else
                add_terms(&s, outputs, terms, (char *)scratch + X_AT);
        }
        store_outputs(&s, member, outputs, alpha, beta);
    }
}

#if NUMBER_BITS != 16

static void update_columns(const struct triangle_update *u, const struct block *block, int64_t member, struct rows rows,
                           char *scratch)
{
    const int64_t x_step = u->x.row_stride * STORED_BYTES, y_step = u->y.row_stride * STORED_BYTES,
                  count = rows.end - rows.first;
    const struct number alpha = number_of(resolved(&u->alpha, member));
    const bool hermitian = u->shape.hermitian;
    if (is_zero(alpha))
        return;
    const char *xs = member_address(&u->x, member), *ys = member_address(&u->y, member);
    const char *x = contiguous(xs + rows.first * x_step, x_step, count, scratch);
    const char *y = u->twice ? contiguous(ys + rows.first * y_step, y_step, count, scratch + X_AT) : x;
    for (int64_t j = block->col; j < block->col + block->cols; j++) {
        const struct rows own = stored_part(&u->shape, j, rows.first, rows.end, false);
        const int64_t skipped = (own.first - rows.first) * STORED_BYTES;
        char *column = element_address(&u->a, member, bend_at(&u->shape, j), j),
             *first = column + own.first * STORED_BYTES;
        add_multiple(first, x + skipped, splat(1),
                     product_of(alpha, conjugate_if(hermitian, number_at(ys + j * y_step))), own.end - own.first);
        if (u->twice)
            add_multiple(first, y + skipped, splat(1),
                         conjugate_if(hermitian, product_of(alpha, number_at(xs + j * x_step))), own.end - own.first);
        if (hermitian && j >= own.first && j < own.end)
            ((real *)column)[j * PARTS + 1] = 0;
    }
}

void VARIANT(triangle_update)(const void *problem, const struct block *block, void *scratch)
{
    for (int64_t member = block->member; member < block->member + block->members; member++)
        for (int64_t i = block->row, end = i + block->rows; i < end; i += X_RUN)
            update_columns(problem, block, member, (struct rows){i, min64(i + X_RUN, end)}, scratch);
}

#endif
