/* Dense workloads. Operands repeat one random pattern, so the host knows every input without keeping a copy. */
#include "bench/harness.h"
#include "cli/require.h"

#include <math.h>
#include <string.h>

enum { PATTERN_LENGTH = 65521, MOST_SIZE = 1 << 30, MOST_GROUPS = 1 << 20, SAMPLES = 48 };

/* Halves, so that every type holds the same numbers exactly. */
static double complex input(const struct workload *w, int operand, int64_t index)
{
    uint64_t state = (uint64_t)(index % PATTERN_LENGTH * 3 + operand) << 20;
    const double re = float_of_half(half_of_float((float)random_real(&state)));
    return is_complex(w->type) ? re + I * float_of_half(half_of_float((float)random_real(&state))) : re;
}

static void store_element(enum element type, void *to, double complex value)
{
    const float narrow[] = {(float)creal(value), (float)cimag(value)};
    const uint16_t half = half_of_float(narrow[0]);
    const bool wide = type == ELEMENT_F64 || type == ELEMENT_C64;
    memcpy(to, type == ELEMENT_F16 ? (const void *)&half : wide ? (const void *)&value : narrow, element_size(type));
}

static void fill_operand(const struct workload *w, int operand, int copies)
{
    const int64_t size = element_size(w->type), total = w->elements[operand] * copies * size;
    int64_t filled = min64(total, PATTERN_LENGTH * size);
    char *pattern = zeroed(filled, 1), *memory = w->memory[operand];
    for (int64_t i = 0; i < filled / size; i++)
        store_element(w->type, pattern + i * size, input(w, operand, i));
    require_hip(hipMemcpy(memory, pattern, filled, hipMemcpyHostToDevice));
    for (; filled < total; filled *= 2)
        require_hip(hipMemcpy(memory + filled, memory, min64(filled, total - filled), hipMemcpyDeviceToDevice));
    free(pattern);
}

void reset_dense_output(const struct workload *w) { fill_operand(w, 2, 1); }

struct extent {
    int64_t rows, cols;
};

static struct extent extent_of(const struct workload *w, int64_t group, int operand)
{
    const struct groups *g = &w->groups;
    const int64_t m = g->m[group], n = g->n[group], k = g->k[group];
    if (operand == 2 || (w->family == DGMM && operand == 0))
        return (struct extent){m, n};
    if (w->family == GER || w->family == DGMM)
        return (struct extent){operand == 0 || w->left ? m : n, 1};
    if (operand == 0)
        return g->trans_a[group] == NO_TRANSPOSE ? (struct extent){m, k} : (struct extent){k, m};
    return g->trans_b[group] == NO_TRANSPOSE ? (struct extent){k, n} : (struct extent){n, k};
}

static void allocate_groups(struct groups *g, int64_t count)
{
    int64_t **sizes[] = {&g->m, &g->n, &g->k, &g->ld[0], &g->ld[1], &g->ld[2], &g->size};
    g->count = count;
    g->m = zeroed(count * COUNT(sizes), sizeof *g->m);
    for (size_t i = 0; i < COUNT(sizes); i++)
        *sizes[i] = g->m + i * count;
    g->trans_a = zeroed(2 * count, sizeof *g->trans_a);
    g->trans_b = g->trans_a + count;
    g->alpha = zeroed(2 * count, sizeof *g->alpha);
    g->beta = g->alpha + count;
}

static void choose_grouped_sizes(struct groups *g, struct settings *s)
{
    int64_t dims[16], listed = 0;
    for (char *list = (char *)text_setting(s, "dims", ""); *list; list += *list == ',') {
        const int64_t side = strtol(list, &list, 10);
        if (listed == COUNT(dims) || side < 1 || side > MOST_SIZE)
            errx(EXIT_FAILURE, "%s: dims must be up to 16 sizes, with commas between", s->text);
        dims[listed++] = side;
    }
    const int64_t count = listed ? listed * listed * listed : whole_setting(s, "groups", 1, 1, MOST_GROUPS);
    const int64_t lo = listed ? 1 : whole_setting(s, "lo", 0, 1, MOST_SIZE),
                  hi = whole_setting(s, "hi", lo, lo, MOST_SIZE);
    const int64_t size = whole_setting(s, "size", 1, 1, MOST_SIZE), big = whole_setting(s, "big", 0, 0, MOST_GROUPS);
    const int64_t big_side = whole_setting(s, "big_side", 1024, 1, MOST_SIZE);
    uint64_t random = whole_setting(s, "seed", 1, 0, MOST_SIZE);
    allocate_groups(g, count + big);
    for (int64_t i = 0; i < g->count; i++) {
        int64_t *sides[] = {&g->m[i], &g->n[i], &g->k[i]};
        for (int64_t side = 0, digits = i; side < 3; side++, digits /= max64(listed, 1))
            *sides[side] = i >= count ? big_side
                           : listed   ? dims[digits % listed]
                                      : lo + (int64_t)(next_random(&random) % (hi - lo + 1));
        g->size[i] = i < count ? size : 1;
    }
}

static void choose_groups(struct workload *w, struct settings *s)
{
    struct groups *g = &w->groups;
    if (w->family == GROUPED) {
        choose_grouped_sizes(g, s);
    } else {
        allocate_groups(g, 1);
        g->m[0] = whole_setting(s, "m", 0, 1, MOST_SIZE);
        g->n[0] = whole_setting(s, "n", g->m[0], 1, MOST_SIZE);
        g->k[0] = w->family == GEMM ? whole_setting(s, "k", g->m[0], 1, MOST_SIZE) : 1;
        g->size[0] = whole_setting(s, "batch", 1, 1, MOST_SIZE);
    }

    const char *trans = text_setting(s, "trans", "NN");
    const bool mixed = strcmp(trans, "mixed") == 0;
    if (!mixed && (strlen(trans) != 2 || strspn(trans, "NT") != 2))
        errx(EXIT_FAILURE, "%s: trans must be NN, NT, TN, TT or mixed", s->text);
    const double alpha = real_setting(s, "alpha", 1), beta = w->family == GER ? 1 : real_setting(s, "beta", 0);
    const int64_t pad = whole_setting(s, "pad", 0, 0, MOST_SIZE - 1);
    uint64_t random = 2;
    for (int64_t i = 0; i < g->count; i++) {
        g->trans_a[i] = NO_TRANSPOSE + (mixed ? (int)(next_random(&random) % 2) : trans[0] == 'T');
        g->trans_b[i] = NO_TRANSPOSE + (mixed ? (int)(next_random(&random) % 2) : trans[1] == 'T');
        g->alpha[i] = alpha;
        g->beta[i] = beta;
        g->problems += g->size[i];
        for (int operand = 0; operand < 3; operand++) {
            const struct extent e = extent_of(w, i, operand);
            const double elements = (double)e.rows * (double)e.cols * (double)g->size[i];
            g->ld[operand][i] = e.rows + pad;
            w->bytes += elements * element_size(w->type) * (operand == 2 && beta != 0 ? 2 : 1);
            if ((double)(e.rows + pad) * (double)e.cols * (double)g->size[i] > 0x1p40 || w->bytes > 0x1p40)
                errx(EXIT_FAILURE, "%s: the operands would take over a terabyte", s->text);
            w->stride[operand] = g->ld[operand][i] * e.cols;
            w->elements[operand] += w->stride[operand] * g->size[i];
        }
        const double per_product = w->family == DGMM ? 1 + 5 * is_complex(w->type) : 2 + 6 * is_complex(w->type);
        w->flops += per_product * (double)g->m[i] * (double)g->n[i] * (double)g->k[i] * (double)g->size[i];
    }
    store_element(w->type, w->scalars[0], alpha);
    store_element(w->type, w->scalars[1], beta);
}

static void make_tables(const struct workload *w, struct operands *o, int operand, char *at)
{
    const struct groups *g = &w->groups;
    char **table = o->host_table[operand] = zeroed(g->problems, sizeof *table);
    for (int64_t i = 0; i < g->count; i++)
        for (int64_t member = 0; member < g->size[i]; member++) {
            *table++ = at;
            at += g->ld[operand][i] * extent_of(w, i, operand).cols * element_size(w->type);
        }
    o->device_table[operand] = w->tables ? on_device(o->host_table[operand], g->problems * sizeof *table) : NULL;
}

void create_dense(struct workload *w, struct settings *s)
{
    static const char letters[] = "hsdcz", *const allowed[] = {"hsdcz", "ds", "csdz", "zsdc"};
    const char *type = text_setting(s, "type", (char[]){allowed[w->family][0], 0});
    const char *side = w->family == DGMM ? text_setting(s, "side", "L") : "R";
    if (strlen(type) != 1 || !strchr(allowed[w->family], *type))
        errx(EXIT_FAILURE, "%s: type must be one letter of %s", s->text, allowed[w->family]);
    if (strcmp(side, "L") != 0 && strcmp(side, "R") != 0)
        errx(EXIT_FAILURE, "%s: side must be L or R", s->text);
    w->type = strchr(letters, *type) - letters;
    w->left = *side == 'L';
    w->tables = w->family == GEMM ? whole_setting(s, "tables", 0, 0, 1) : w->family != GER;
    choose_groups(w, s);
    w->bytes += w->tables ? 3 * sizeof(void *) * (double)w->groups.problems : 0;

    hipDeviceProp_t device;
    size_t total = 0;
    require_hip(hipGetDeviceProperties(&device, 0));
    w->copies = device.integrated ? 1 : (int)clamp64((int64_t)(3.0 * device.l2CacheSize / w->bytes) + 1, 1, 64);
    for (int operand = 0; operand < 3; operand++) {
        w->elements[operand] = round_up(w->elements[operand], 128);
        total += w->elements[operand] * w->copies * element_size(w->type);
    }
    if (total > device.totalGlobalMem / 4 * 3)
        errx(EXIT_FAILURE, "%s: the operands need %.1f GB, too much for this device", s->text, (double)total / 1e9);

    w->operands = zeroed(w->copies, sizeof *w->operands);
    for (int operand = 0; operand < 3; operand++) {
        const size_t bytes = w->elements[operand] * element_size(w->type);
        w->memory[operand] = on_device(NULL, bytes * w->copies);
        fill_operand(w, operand, w->copies);
        for (int copy = 0; copy < w->copies; copy++)
            make_tables(w, &w->operands[copy], operand, w->memory[operand] + copy * bytes);
    }
}

static bool element_is_right(const struct workload *w, int64_t group, int64_t problem, int64_t i, int64_t j)
{
    const struct groups *g = &w->groups;
    const int64_t size = element_size(w->type), k = g->k[group], lda = g->ld[0][group], ldb = g->ld[1][group];
    int64_t at[3];
    for (int operand = 0; operand < 3; operand++)
        at[operand] = (w->operands->host_table[operand][problem] - w->memory[operand]) / size;
    at[2] += i + j * g->ld[2][group];

    double complex sum = 0;
    if (w->family == GER)
        sum = input(w, 0, at[0] + i) * input(w, 1, at[1] + j);
    else if (w->family == DGMM)
        sum = input(w, 0, at[0] + i + j * lda) * input(w, 1, at[1] + (w->left ? i : j));
    for (int64_t p = 0; w->family <= GROUPED && p < k; p++)
        sum += input(w, 0, at[0] + (g->trans_a[group] == NO_TRANSPOSE ? i + p * lda : p + i * lda)) *
               input(w, 1, at[1] + (g->trans_b[group] == NO_TRANSPOSE ? p + j * ldb : j + p * ldb));
    const double complex want = w->family == DGMM ? sum : g->alpha[group] * sum + g->beta[group] * input(w, 2, at[2]);

    double element[2];
    require_hip(hipMemcpy(element, w->memory[2] + at[2] * size, size, hipMemcpyDeviceToHost));
    const struct scalar got = read_scalar(w->type, element);
    /* Loose enough for a rival that sums in half precision; the tests judge accuracy. */
    const double tolerance = w->type == ELEMENT_F16 ? 0.03 : size / (1 + is_complex(w->type)) == 4 ? 1e-4 : 1e-12;
    return cabs(got.re + I * got.im - want) <= tolerance * (cabs(want) + sqrt((double)k));
}

/* The first and the last element, and others at random. */
bool dense_is_right(const struct workload *w)
{
    const struct groups *g = &w->groups;
    uint64_t random = 3;
    for (int sample = 0; sample < (g->k[0] > 16384 ? 4 : SAMPLES); sample++) {
        const int64_t problem = sample < 2 ? sample * (g->problems - 1) : (int64_t)(next_random(&random) % g->problems);
        int64_t group = 0;
        for (int64_t end = g->size[0]; end <= problem; end += g->size[group])
            group++;
        const int64_t m = g->m[group], n = g->n[group];
        if (!element_is_right(w, group, problem, sample < 2 ? sample * (m - 1) : (int64_t)(next_random(&random) % m),
                              sample < 2 ? sample * (n - 1) : (int64_t)(next_random(&random) % n)))
            return false;
    }
    return true;
}

void destroy_dense(struct workload *w)
{
    for (int operand = 0; operand < 3; operand++) {
        require_hip(hipFree(w->memory[operand]));
        for (int copy = 0; copy < w->copies; copy++) {
            free(w->operands[copy].host_table[operand]);
            require_hip(hipFree(w->operands[copy].device_table[operand]));
        }
    }
    free(w->operands);
    free(w->groups.m);
    free(w->groups.trans_a);
    free(w->groups.alpha);
}
