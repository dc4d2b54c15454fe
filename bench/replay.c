#include "bench/replay.h"
#include "cli/require.h"

#include <dlfcn.h>
#include <hipblas/hipblas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define EACH_FIELD(f, r)                                                                                               \
    for (const struct field *f = (r)->signature->fields; (f) < (r)->signature->fields + (r)->signature->count; (f)++)

static struct argument *argument_of(struct replay *r, const struct field *field)
{
    return &r->arguments[field - r->signature->fields];
}
static bool is_named(const struct replay *r, const char *part) { return strstr(r->signature->function, part) != NULL; }

static enum element type_named(const struct settings *s, const char *name)
{
    static const char letters[] = "hsdcz";
    for (enum element type = 0; type < ELEMENT_I64; type++)
        if (strcmp(name, outcrop_datatypes[type].name) == 0 ||
            (type < ELEMENT_BF16 && strcmp(name, (char[]){letters[type], 0}) == 0))
            return type;
    errx(EXIT_FAILURE, "%s: %s is not a type such as f32_r, f64_c or bf16_r", s->text, name);
}

static const struct signature *find_signature(struct settings *s, const char *precision)
{
    const char *function = text_setting(s, "f", text_setting(s, "function", ""));
    const bool wide = whole_setting(s, "api", 0, 0, 1);
    for (const struct signature *found = outcrop_signatures; found->name; found++)
        if (strcmp(found->function, function) == 0 && found->wide == wide &&
            (!*found->precision || strcmp(found->precision, precision) == 0) && !strstr(function, "grouped") &&
            !strstr(function, "solutions"))
            return found;
    errx(EXIT_FAILURE, "%s: there is no routine \"%s\" in %s to replay", s->text, function, precision);
}

static int letter_setting(struct settings *s, const char *flag)
{
    const int first = *flag == 't'   ? rocblas_operation_none
                      : *flag == 'u' ? rocblas_fill_upper
                      : *flag == 'd' ? rocblas_diagonal_non_unit
                                     : rocblas_side_left;
    const char *text = text_setting(s, flag, (char[]){outcrop_letter_of(first), 0});
    for (int value = first; outcrop_letter_of(value); value++)
        if (strcasecmp(text, (char[]){outcrop_letter_of(value), 0}) == 0)
            return value;
    errx(EXIT_FAILURE, "%s: %s cannot be %s", s->text, flag, text);
}

/* Leading dimensions and strides that are not given stay -1 until their operand's size is known. */
static void read_values(struct replay *r, struct settings *s, enum element precision)
{
    EACH_FIELD (field, r) {
        int64_t *value = &argument_of(r, field)->value;
        const char *flag = field->flag;
        if (field->kind == FIELD_SIZE) {
            const bool is_one = strncmp(flag, "inc", 3) == 0 || strcmp(flag, "batch_count") == 0;
            const bool follows = strncmp(flag, "ld", 2) == 0 || strncmp(flag, "stride", 6) == 0;
            *value = whole_setting(s, flag,
                                   is_one    ? 1
                                   : follows ? -1
                                             : 128,
                                   is_one || follows ? -INT32_MAX : 0,
                                   r->signature->wide || follows ? INT64_C(1) << 40 : INT32_MAX);
            memcpy(r->call + field->at, value, sizeof *value);
        } else if (field->kind <= FIELD_DATATYPE) {
            const int number = field->kind == FIELD_LETTER ? letter_setting(s, flag)
                               : field->kind == FIELD_NUMBER
                                   ? (int)whole_setting(s, flag, 0, 0, INT32_MAX)
                                   : (int)type_named(s, text_setting(s, flag, outcrop_datatypes[precision].name));
            memcpy(r->call + field->at, &number, sizeof number);
            *value = field->kind == FIELD_DATATYPE ? outcrop_datatypes[number].rocblas : number;
        }
    }
}

/* What has no type of its own has the compute type. */
static enum element type_of(const struct replay *r, const struct field *field)
{
    if (field->type != ELEMENT_UNKNOWN)
        return field->type;
    EACH_FIELD (other, r)
        if (other->kind == FIELD_DATATYPE && other->at == field->at + offsetof(struct typed_argument, type))
            return *(const enum element *)(r->call + other->at);
    return (enum element)outcrop_value_of(r->signature, r->call, "compute_type", 0);
}

static void settle(struct replay *r, const struct field *operand, size_t offset, int64_t usual)
{
    int64_t *kept = (int64_t *)(r->call + operand->at + offset);
    bool is_argument = false;
    EACH_FIELD (field, r) {
        if (field->kind == FIELD_SIZE && field->at == operand->at + offset) {
            *kept = argument_of(r, field)->value = *kept == -1 ? usual : *kept;
            is_argument = true;
        }
    }
    *kept = is_argument ? *kept : usual;
}

/* A triangle is near the identity, so that calls in place can go on for ever. Pivots go anywhere below their row. */
static void fill_member(struct replay *r, const struct field *field, const struct footprint *f, char *to,
                        uint64_t *random)
{
    const int type = argument_of(r, field)->type, size = element_size(type);
    const bool near_identity =
        field->is_read && ((f->shape.banded && r->signature->function[0] == 't') ||
                           ((is_named(r, "getrs") || is_named(r, "getri")) && *field->flag == 'a'));
    struct footprint unit = *f;
    unit.shape.unit = true;
    for (int64_t j = 0; j < f->cols; j++) {
        for (int64_t i = 0; i < f->rows; i++) {
            const double scale = type == ELEMENT_I8 ? 100 : near_identity ? 0x1p-12 / (double)f->m : 1;
            const double re = scale * random_real(random), im = scale * random_real(random);
            char *element = to + (i + j * f->pitch) * size;
            if (type == ELEMENT_I8)
                *element = (char)re;
            else if (field->layout == LAYOUT_PIVOTS)
                *(int *)element = (int)(i + 1 + next_random(random) % (f->rows - i));
            else
                write_scalar(type, element, re + (near_identity && !outcrop_is_used(&unit, i, j)), im);
        }
    }
}

static void *placed(const struct argument *a, const void *host, size_t size)
{
    return a->on_host ? memcpy(zeroed(size, 1), host, size) : on_device(host, size);
}

static void create_operand(struct workload *w, const struct field *field)
{
    struct replay *r = w->replay;
    struct argument *a = argument_of(r, field);
    const struct array_argument *given = (const void *)(r->call + field->at);
    if (field->layout != LAYOUT_VECTOR)
        settle(r, field, offsetof(struct array_argument, ld),
               max64(outcrop_footprint(r->signature, r->call, field).rows, 1));
    const struct footprint f = outcrop_footprint(r->signature, r->call, field);
    const int64_t size = element_size(a->type), span = max64(max64(f.pitch, f.rows) * f.cols, 1);
    settle(r, field, offsetof(struct array_argument, stride), span);
    if ((double)max64(span, given->stride) * (double)max64(r->batch, 1) * (double)size > 0x1p36 || given->stride < 0)
        errx(EXIT_FAILURE, "%s: operand %s would take over 64 GB, or has a negative stride", r->signature->name,
             field->flag);
    a->member_bytes = given->stride * size;
    a->bytes = span * size + a->member_bytes * max64(r->batch - 1, 0);
    a->on_host = field->layout == LAYOUT_NUMBERS && !r->device_scalars;

    /* Members repeat, so that a huge batch is quickly made. */
    char *host = zeroed(a->bytes, 1), **table = zeroed(max64(r->batch, 1), sizeof *table);
    uint64_t random = field->at;
    for (int64_t member = 0; member < r->batch; member++) {
        if (member < 1009)
            fill_member(r, field, &f, host + member * a->member_bytes, &random);
        else
            memmove(host + member * a->member_bytes, host + member % 1009 * a->member_bytes, span * size);
    }
    a->memory = placed(a, host, a->bytes);
    a->pristine = field->is_written ? placed(a, host, a->bytes) : NULL;
    for (int64_t member = 0; member < r->batch; member++)
        table[member] = a->memory + member * a->member_bytes;
    const bool as_table = r->signature->tables && field->layout != LAYOUT_PIVOTS;
    a->value = (intptr_t)(as_table ? placed(a, (void *)table, max64(r->batch, 1) * sizeof *table) : a->memory);
    a->is_output = field->is_written;
    free(host);
    free((void *)table);

    const double share = field->layout == LAYOUT_TRIANGLE ? 0.5 : 1;
    const bool only_read = (is_named(r, "getrs") || is_named(r, "getri")) && strchr("ai", *field->flag);
    w->bytes += share * (double)(f.rows * f.cols * size * r->batch) *
                (only_read ? 1 : (field->is_read && !r->has_zero_beta) + field->is_written);
}

static void create_scalar(struct workload *w, struct settings *s, const struct field *field)
{
    struct argument *a = argument_of(w->replay, field);
    char imaginary[24];
    snprintf(imaginary, sizeof imaginary, "%si", field->flag);
    const bool is_beta = *field->flag == 'b';
    const double re = real_setting(s, field->flag,
                                   is_beta               ? 0
                                   : *field->flag == 'c' ? 0.6
                                   : *field->flag == 's' ? 0.8
                                                         : 1);
    write_scalar(a->type, a->scalar, re, real_setting(s, imaginary, 0));
    a->memory = placed(a, a->scalar, sizeof a->scalar);
    w->replay->has_zero_beta = is_beta && re == 0;
}

static double flops_of(const struct replay *r, enum element type)
{
    const double n = (double)outcrop_value_of(r->signature, r->call, "n", 0),
                 m = (double)outcrop_value_of(r->signature, r->call, "m", (int64_t)n);
    const double order = outcrop_value_of(r->signature, r->call, "side", 0) == rocblas_side_right ? n : m;
    const double k = (double)outcrop_value_of(r->signature, r->call, "k", (int64_t)order);
    const double share = is_named(r, "gemmt") || is_named(r, "rk") || is_named(r, "trmm") || is_named(r, "trsm") ? 1
                         : is_named(r, "mm") || is_named(r, "2k")                                                ? 2
                                                                                                                 : 0;
    return share * m * n * k * (double)r->batch * (is_complex(type) ? 4 : 1) * !is_named(r, "dgmm");
}

void create_replay(struct workload *w, struct settings *s)
{
    struct replay *r = w->replay = zeroed(1, sizeof *r);
    w->type = type_named(s, text_setting(s, "r", text_setting(s, "precision", "f32_r")));
    r->signature = find_signature(s, outcrop_datatypes[w->type].name);
    r->device_scalars = strcmp(text_setting(s, "pointer_mode", "host"), "device") == 0;
    read_values(r, s, w->type);
    r->batch = outcrop_value_of(r->signature, r->call, "batch_count", 1);
    EACH_FIELD (field, r) {
        struct argument *a = argument_of(r, field);
        a->type = field->kind == FIELD_CODES || field->kind == FIELD_REPORT ? ELEMENT_I32 : type_of(r, field);
        a->on_host = field->kind == FIELD_REPORT || (field->kind != FIELD_CODES && !r->device_scalars);
        if (field->kind == FIELD_OPERAND) {
            create_operand(w, field);
            continue;
        }
        if (field->kind == FIELD_SCALAR) {
            create_scalar(w, s, field);
        } else if (field->kind >= FIELD_RESULT && field->kind < FIELD_POINTER) {
            a->member_bytes = element_size(a->type);
            a->bytes = max64(r->batch, 1) * a->member_bytes;
            a->memory = a->on_host ? zeroed(a->bytes, 1) : on_device(NULL, a->bytes);
            a->is_output = field->kind == FIELD_RESULT;
        }
        a->value = a->memory ? (intptr_t)a->memory : a->value;
    }
    static const char *const ignored[] = {"i", "j", "v", "t", "iters", "cold_iters", "verify"};
    for (size_t i = 0; i < COUNT(ignored); i++)
        text_setting(s, ignored[i], NULL);
    w->flops = flops_of(r, w->type);
    w->copies = 1;
    w->restores = is_named(r, "getrf") || is_named(r, "geqrf") || is_named(r, "gels") || is_named(r, "rotg") ||
                  is_named(r, "rotmg");
}

void destroy_replay(struct workload *w)
{
    for (struct argument *a = w->replay->arguments; a < w->replay->arguments + MOST_FIELDS; a++) {
        void *blocks[] = {a->memory, a->pristine,
                          a->memory && a->value != (intptr_t)a->memory ? (void *)a->value : NULL};
        for (size_t i = 0; i < COUNT(blocks); i++)
            a->on_host ? free(blocks[i]) : require_hip(hipFree(blocks[i]));
    }
    free(w->replay);
}

void restore_replay(const struct workload *w)
{
    for (const struct argument *a = w->replay->arguments; a < w->replay->arguments + MOST_FIELDS; a++)
        if (a->pristine)
            require_hip(hipMemcpyAsync(a->memory, a->pristine, a->bytes, hipMemcpyDefault, w->stream));
}

int call_with(void *function, const int64_t arguments[MOST_FIELDS])
{
    return ((int (*)(ALL_TYPES))function)(ALL_OF(arguments));
}

int run_replay(const struct workload *w, void *handle)
{
    static const char *name;
    static void *function;
    if (!function || name != w->replay->signature->name)
        function = required(dlsym(RTLD_DEFAULT, name = w->replay->signature->name));
    int64_t arguments[MOST_FIELDS] = {(intptr_t)handle};
    for (int i = 0; i < w->replay->signature->count; i++)
        arguments[i + 1] = w->replay->arguments[i].value;
    return call_with(function, arguments);
}

static void take_sample(const struct argument *a, struct scalar sample[SAMPLE_LENGTH])
{
    const int size = element_size(a->type);
    uint64_t random = 1;
    for (int i = 0; i < SAMPLE_LENGTH; i++) {
        double element[2];
        require_hip(
            hipMemcpy(element, a->memory + next_random(&random) % (a->bytes / size) * size, size, hipMemcpyDefault));
        sample[i] = read_scalar(a->type, element);
    }
}

/* Rounding may tip a choice of pivot in one member of many, so a few elements may differ. */
bool replay_agrees(const struct workload *w)
{
    static struct scalar got[MOST_FIELDS][SAMPLE_LENGTH], want[SAMPLE_LENGTH];
    const struct argument *arguments = w->replay->arguments;
    hipblasHandle_t handle = NULL;
    for (int i = 0; i < MOST_FIELDS; i++)
        if (arguments[i].is_output)
            take_sample(&arguments[i], got[i]);
    restore_replay(w);
    if (hipblasCreate(&handle) || hipblasSetStream(handle, w->stream) ||
        hipblasSetPointerMode(handle, w->replay->device_scalars) || run_replay(w, handle))
        return false;
    require_hip(hipStreamSynchronize(w->stream));
    hipblasDestroy(handle);

    int differences = 0;
    for (int i = 0; i < MOST_FIELDS; i++) {
        if (!arguments[i].is_output)
            continue;
        take_sample(&arguments[i], want);
        double typical = 0;
        for (int j = 0; j < SAMPLE_LENGTH; j++)
            typical += hypot(want[j].re, want[j].im) / SAMPLE_LENGTH;
        const int size = element_size(real_part_of(arguments[i].type));
        for (int j = 0; j < SAMPLE_LENGTH; j++)
            differences += !(hypot(got[i][j].re - want[j].re, got[i][j].im - want[j].im) <=
                             (size == 8   ? 1e-8
                              : size == 4 ? 3e-3
                                          : 0.05) *
                                 fmax(typical, hypot(want[j].re, want[j].im)));
    }
    return differences <= (w->restores ? SAMPLE_LENGTH / 50 : 0);
}
