#include "operands.h"

/* Where an element lies in its member, or -1. */
static int64_t place_of(const struct operand *x, int64_t i, int64_t j)
{
    const struct layout *l = &x->layout;
    const bool upper = l->uplo == rocblas_fill_upper;
    if ((l->uplo && (upper ? i > j : i < j)) || (l->storage == BAND && (i - j > l->below || j - i > l->above)))
        return -1;
    switch (l->storage) {
    case VECTOR: return (x->pitch < 0 ? i + 1 - l->rows : i) * x->pitch;
    case PACKED: return upper ? i + j * (j + 1) / 2 : i + (2 * l->rows - j - 1) * j / 2;
    case BAND: return l->above + i - j + j * x->pitch;
    default: return i + j * x->pitch;
    }
}

static double complex random_element(char type, const struct layout *l, int64_t i, int64_t j)
{
    const double complex value = random_value(type);
    if (!l->solvable)
        return value;
    return i == j ? (double)random_between(8, 16) / 8 * (random_between(0, 1) ? 1 : -1) + I * cimag(value)
                  : value * exp2(-ilogb((double)(l->rows + l->cols)) - 1);
}

static void fill_operand(struct operand *x, double complex unused, bool spoiled)
{
    struct batch *b = &x->batch;
    for (size_t i = 0; i < b->total; i++)
        b->values[i] = unused;
    for (int64_t member = 0; member < b->count; member++)
        for (int64_t j = 0; j < x->layout.cols; j++)
            for (int64_t i = 0; i < x->layout.rows; i++)
                if (place_of(x, i, j) >= 0 && !(x->layout.unit && i == j))
                    member_values(b, member)[place_of(x, i, j)] =
                        spoiled ? NAN : random_element(b->type, &x->layout, i, j);
    b->device = device_elements(b->type, b->values, b->total);
}

static struct operand random_operand(char type, struct layout l, int64_t count, double complex unused)
{
    struct operand x = {.layout = l};
    int64_t rows = l.storage == BAND ? l.below + l.above + 1 : l.rows, cols = l.cols;
    x.pitch = (rows ? rows : 1) + (l.tidy || random_between(0, 1) ? 0 : random_between(0, 5));
    if (l.storage == PACKED) {
        x.pitch = rows = l.rows * (l.rows + 1) / 2;
        cols = 1;
    } else if (l.storage == VECTOR) {
        x.pitch = random_between(0, 1) ? 1 : random_between(1, 3) * (l.forward || random_between(0, 1) ? 1 : -1);
        x.layout.cols = rows = 1;
        cols = l.rows;
    }
    x.batch = random_batch(type, rows, cols, llabs(x.pitch), count, 0);
    if (l.tidy) {
        x.batch.lead = 0;
        x.batch.stride = rows * cols;
        x.batch.total = rows * cols * count;
    }
    fill_operand(&x, unused, false);
    return x;
}

struct operand random_input(char type, struct layout layout, int64_t count)
{
    return random_operand(type, layout, count, is_integer_type(type) ? 77 : NAN);
}
struct operand random_output(char type, struct layout layout, int64_t count)
{
    return random_operand(type, layout, count, 77);
}
void spoil_operand(struct operand *x) { fill_operand(x, 77, !is_integer_type(x->batch.type)); }

static double complex *densely(const struct operand *x, const double complex *member)
{
    const struct layout *l = &x->layout;
    double complex *dense = host_memory(l->rows * l->cols * sizeof *dense);
    for (int64_t j = 0; j < l->cols; j++) {
        for (int64_t i = 0; i < l->rows; i++) {
            if (place_of(x, i, j) < 0)
                continue;
            const double complex value = i == j && l->unit ? 1 : member[place_of(x, i, j)];
            dense[i + j * l->rows] = value;
            if (l->symmetric || l->hermitian)
                dense[j + i * l->rows] = !l->hermitian ? value : i == j ? creal(value) : conj(value);
        }
    }
    return dense;
}

double complex *dense_member(const struct operand *x, int64_t member)
{
    return densely(x, member_values(&x->batch, member));
}

double complex *dense_result(const struct operand *x, int64_t member)
{
    const struct batch *b = &x->batch;
    return densely(x, fetch_elements(b->type, member_on_device(b, member), (b->cols - 1) * b->ld + b->rows));
}

void expect_member(struct operand *x, int64_t member, const double complex *dense)
{
    for (int64_t j = 0; j < x->layout.cols; j++)
        for (int64_t i = 0; i < x->layout.rows; i++)
            if (place_of(x, i, j) >= 0)
                member_values(&x->batch, member)[place_of(x, i, j)] = dense[i + j * x->layout.rows];
}

static void check_function(struct function f, int64_t most, bool large, void (*check)(const struct function *f))
{
    const bool many = !large && random_between(0, 2) == 0; /* small members take other kernels in a large batch */
    f.most = large ? -most : many && most > 34 ? 34 : most;
    f.count = f.variant.form == PLAIN ? 1 : many ? random_between(5, 21) : random_between(1, large ? 2 : 3);
    assert_ok(rocblas_set_pointer_mode(blas, random_between(0, 1)));
    check(&f);
    forget_memory();
}

void each_function(struct routine routine, void (*check)(const struct function *f))
{
    char name[48], types[8];
    for (int length = 0; sscanf(routine.names, " %47[^:]:%7s%n", name, types, &length) == 2; routine.names += length) {
        const size_t given = strlen(types);
        struct function f = {.name = name,
                             types[0],
                             types[given > 1],
                             types[given > 2 ? 2 : 0],
                             .compute = types[given > 3 ? 3 : given]};
        int64_t seen = 0;
        struct variant for_large = {0};
        for (int number = 0; number < variant_count("x"); number++) {
            const struct variant v = f.variant = variant_at((char[]){f.in, 0}, number);
            if ((v.is_hipblas ? routine.only_rocblas : routine.only_hipblas) || (v.wide && routine.narrow) ||
                (routine.forms && !strchr(routine.forms, "pbs"[v.form])))
                continue;
            check_function(f, routine.most, false, check);
            for_large = random_between(0, seen++) ? for_large : v;
        }
        f.variant = for_large;
        check_function(f, routine.large, true, check);
    }
}

bool is_named(const struct function *f, const char *part) { return strstr(f->name, part) != NULL; }

/* In a large call, most sizes are near the bound. */
int64_t size_for(const struct function *f)
{
    return f->most > 0 || random_between(0, 4) == 0 ? random_size(llabs(f->most))
                                                    : random_between(-f->most / 2, -f->most);
}

int random_operation(void) { return (int)random_between(HIPBLAS_OP_N, HIPBLAS_OP_C); }
int random_fill(void) { return (int)random_between(rocblas_fill_upper, rocblas_fill_lower); }

double complex nonzero_scalar(char type)
{
    double complex value = 0;
    while (value == 0)
        value = random_scalar(type);
    return value;
}

struct call start_call(const struct function *f) { return named_call(f->variant, f->name); }

void pass_type(struct call *call, const struct function *f, char type)
{
    static const char letters[] = "hsdczbiw";
    static const int numbers[][8] = {{150, 151, 152, 154, 155, 168, 160, 162}, {2, 0, 1, 4, 5, 14, 3, 10}};
    if (f->compute)
        pass(call, numbers[f->variant.is_hipblas][strchr(letters, type) - letters]);
}

void pass_scalar(struct call *call, char type, double complex value)
{
    pass_pointer(call, blas_scalars(type, &value, 1));
}

void pass_operand(struct call *call, const struct function *f, const struct operand *x)
{
    pass_members(call, f->variant, &x->batch);
    if (!is_named(f, "trsm"))
        pass_type(call, f, x->batch.type);
    if (x->layout.storage != PACKED)
        pass(call, x->pitch);
    if (f->variant.form == STRIDED)
        pass(call, x->batch.stride);
}

void pass_count(struct call *call, const struct function *f)
{
    if (f->variant.form != PLAIN)
        pass(call, f->count);
}

void dense_product(int trans_a, int trans_b, int64_t m, int64_t n, int64_t k, double complex alpha,
                   const double complex *a, const double complex *b, double complex beta, double complex *c)
{
    reference_gemm(trans_a, trans_b, m, n, k, alpha, a, trans_a == HIPBLAS_OP_N ? m : k, b,
                   trans_b == HIPBLAS_OP_N ? k : n, beta, c, m);
}
