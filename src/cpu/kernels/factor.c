/* The panels of LU and QR. */
#include "cpu/kernels/interleave.h"
#include "cpu/kernels/runs.h"

static void divide_run(char *x, struct number divisor, int64_t length)
{
    EACH_VECTOR (i, count, 0, length)
        store_some(x + i * STORED_BYTES, quotient(load_some(x + i * STORED_BYTES, (int)count), splat_number(divisor)),
                   (int)count);
}

INLINE void swap_runs(char *x, char *y, int64_t step, int64_t count)
{
    for (; step == STORED_BYTES && count >= LANES; count -= LANES, x += VECTOR_BYTES, y += VECTOR_BYTES) {
        const vector kept = load(x);
        store(x, load(y));
        store(y, kept);
    }
    for (int64_t i = 0; i < count; i++)
        swap_elements(x + i * step, y + i * step);
}

static int *pivots_of(const struct lu_panel *p, int64_t member)
{
    return p->pivots.base ? (int *)address_in(&p->pivots, member, p->first, 0) : NULL;
}

static void factor_panel(const struct lu_panel *p, int64_t member)
{
    const int64_t ld = p->a.col_stride * STORED_BYTES;
    char *a = element_address(&p->a, member, p->first, p->first);
    int *pivots = pivots_of(p, member), *info = p->info + member;
    *info = p->first ? *info : 0;
    for (int64_t j = 0; j < p->n; j++) {
        char *head = a + j * ld + j * STORED_BYTES;
        const int64_t row = pivots ? j + VARIANT(place_of_largest)(head, p->m - j) : j;
        if (pivots)
            pivots[j] = (int)(p->first + row + 1);
        if (row != j)
            swap_runs(a + j * STORED_BYTES, a + row * STORED_BYTES, ld, p->n);
        if (!is_zero(number_at(head)))
            divide_run(head + STORED_BYTES, number_at(head), p->m - j - 1);
        else if (!*info)
            *info = (int)(p->first + j + 1);
        for (char *top = head + ld; top < head + (p->n - j) * ld; top += ld) {
            const struct number u = number_at(top);
            add_multiple(top + STORED_BYTES, head + STORED_BYTES, splat(1), (struct number){-u.re, -u.im},
                         p->m - j - 1);
        }
    }
}

/* Takes the earlier columns out of `height` elements of column j, from row `first` on. */
INLINE void eliminate(int height, vector *a, int pitch, int j, int first)
{
    vector sums[4], *column = a + j * pitch;
    UNROLL (r, height)
        sums[r] = column[first + r];
    for (int p = 0; p < min64(first, j); p++) {
        const struct factor u = factor_of(-column[p]);
        UNROLL (r, height)
            sums[r] = times_plus(a[first + r + p * pitch], u, sums[r]);
    }
    UNROLL (r, height) {
        UNROLL (p, r)
            if (first + p < j)
                sums[r] = times_plus(a[first + r + (first + p) * pitch], factor_of(-sums[p]), sums[r]);
        column[first + r] = sums[r];
    }
}

/* Exchanges rows i and j in the lanes that are chosen. */
INLINE void exchange_rows(vector *a, int pitch, int n, int i, int j, lane_mask chosen)
{
    for (vector *column = a; column < a + n * pitch; column += pitch) {
        const vector top = column[j], other = column[i];
        column[j] = choose(chosen, other, top);
        column[i] = choose(chosen, top, other);
    }
}

/* Each lane has its own pivots. */
static void factor_interleaved(const struct lu_panel *p, vector *a, int64_t first, int count)
{
    enum { FEW_ROWS = LANES }; /* going through them all is quicker than a mispredicted branch */
    const int m = (int)p->m, n = (int)p->n, pitch = pitch_for(m);
    vector singular = {0}, chosen[SMALL_ORDER];
    for (int j = 0; j < n; j++) {
        vector *column = a + j * pitch, rows = splat((real)j);
        int i = 0;
        for (; j && i + 4 <= m; i += 4)
            eliminate(4, a, pitch, j, i);
        for (; j && i < m; i++)
            eliminate(1, a, pitch, j, i);

        vector pivot = column[j], largest = magnitudes(pivot);
        for (i = j + 1; p->pivots.base && i < m; i++) {
            const lane_mask wins = magnitudes(column[i]) > largest;
            largest = choose(wins, magnitudes(column[i]), largest);
            pivot = choose(wins, column[i], pivot);
            rows = choose(wins, splat((real)i), rows);
        }
        chosen[j] = rows;
        uint32_t wanted =
            m - j <= FEW_ROWS ? (1ULL << m) - 1 : 0; /* a bit for each row that some lane may have chosen */
        for (int lane = 0; m - j > FEW_ROWS && lane < count; lane++)
            wanted |= 1U << (int)rows[lane * PARTS];
        for (wanted &= p->pivots.base ? ~1U << j : 0; wanted; wanted &= wanted - 1)
            exchange_rows(a, pitch, n, __builtin_ctz(wanted), j, rows == (real)__builtin_ctz(wanted));

        const vector divisor = choose(largest == 0, splat_number((struct number){1, 0}), pivot);
        singular = choose((largest == 0) & (singular == 0), splat((real)(j + 1)), singular);
        for (i = j + 1; i < m; i++)
            column[i] = quotient(column[i], divisor);
    }
    for (int lane = 0; lane < count; lane++) {
        int *info = p->info + first + lane, *pivots = pivots_of(p, first + lane);
        for (int j = 0; pivots && j < n; j++)
            pivots[j] = (int)p->first + (int)chosen[j][lane * PARTS] + 1;
        if (!p->first || !*info)
            *info = singular[lane * PARTS] != 0 ? (int)p->first + (int)singular[lane * PARTS] : 0;
    }
}

void VARIANT(lu_panel)(const void *problem, const struct block *block, void *scratch)
{
    const struct lu_panel *p = problem;
    const struct view a = view_from(p->a, 0, p->first, p->first);
    const bool interleaves = suits_interleaving(p->batch) && p->m <= SMALL_ORDER;
    for (int64_t member = block->member, end = member + block->members; member < end;
         member += interleaves ? LANES : 1) {
        if (!interleaves) {
            factor_panel(p, member);
            continue;
        }
        const struct lanes lanes = members_as_lanes(&a, member, end);
        interleave_matrix(scratch, pitch_for(p->m), &lanes, a.col_stride, p->m, p->n);
        factor_interleaved(p, scratch, member, lanes.count);
        deinterleave_matrix(&lanes, a.col_stride, scratch, pitch_for(p->m), p->m, p->n);
    }
}

void VARIANT(row_swaps)(const void *problem, const struct block *block, void *)
{
    const struct row_swaps *p = problem;
    const int64_t step = p->a.row_stride * STORED_BYTES, col_step = p->a.col_stride * STORED_BYTES;
    const int64_t most = step == STORED_BYTES ? 4 : 256; /* columns that go through the pivots together */
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        const int *pivots = (const int *)address_in(&p->pivots, member, 0, 0);
        for (int64_t j = block->col, end = j + block->cols; j < end; j += most) {
            char *a = element_address(&p->a, member, 0, j);
            for (int64_t turn = 0; turn < p->count; turn++) {
                const int64_t i = p->first + (p->backward ? p->count - 1 - turn : turn), other = pivots[i] - 1;
                if (other != i)
                    swap_runs(a + i * step, a + other * step, col_step, min64(most, end - j));
            }
        }
    }
}

void VARIANT(qr_panel)(const void *problem, const struct block *block, void *)
{
    const struct qr_panel *p = problem;
    for (int64_t member = block->member; member < block->member + block->members; member++) {
        for (int64_t j = 0; j < min64(p->m, p->n); j++) {
            char *head = element_address(&p->a, member, j, j), *rest = head + STORED_BYTES;
            const int64_t below = p->m - j - 1;
            const struct number first = number_at(head);
            const struct reflector h = reflector_of(first.re, first.im, norm_of(VARIANT(squares)(rest, below)));
            const struct number tau = {(real)h.tau_re, (real)h.tau_im};
            put_number(element_address(&p->tau, member, j, 0), tau);
            if (is_zero(tau))
                continue;
            divide_run(rest, (struct number){(real)h.divisor_re, (real)h.divisor_im}, below);
            put_number(head, (struct number){(real)h.beta, 0});
            for (int64_t c = j + 1; c < p->n; c++) {
                char *top = element_address(&p->a, member, j, c);
                const struct number old = number_at(top), dot = dot_of(rest, top + STORED_BYTES, true, below);
                const struct number change =
                    product_of((struct number){-tau.re, tau.im}, (struct number){old.re + dot.re, old.im + dot.im});
                put_number(top, (struct number){old.re + change.re, old.im + change.im});
                add_multiple(top + STORED_BYTES, rest, splat(1), change, below);
            }
        }
    }
}
