/* A replayed routine through a rival's Fortran BLAS and LAPACK, whose arguments are rocBLAS's by reference. */
#include "bench/drivers/cpu_rival.h"
#include "bench/replay.h"

static struct {
    void *function;
    char stem[32];
    int count;
    int64_t arguments[MOST_FIELDS], steps[MOST_FIELDS]; /* a step leads to the next member's */
    int numbers[MOST_FIELDS];
    const struct argument *result, *copy_from, *copy_to;
} call;

static void add_address(const void *address, int64_t step)
{
    call.steps[call.count] = step;
    call.arguments[call.count++] = (intptr_t)address;
}

static void add_number(int number)
{
    call.numbers[call.count] = number;
    add_address(&call.numbers[call.count], 0);
}

static bool is(const char *stem) { return strcmp(call.stem + 1, stem) == 0; }

/* With `whole`, MKL's routine for a strided batch. */
static bool prepare(const struct workload *w, bool whole)
{
    const struct replay *r = w->replay;
    char name[64];
    memset(&call, 0, sizeof call);
    sscanf(r->signature->name, "%*7c%*[_]%31[a-z2]", call.stem);
    if (sscanf(r->signature->name, "hipblas%31[SDCZ]%30[a-z]", call.stem, call.stem + 1) == 2)
        call.stem[0] += 'a' - 'A';
    snprintf(name, sizeof name, is("geam") ? "mkl_%.1somatadd_" : whole ? "%s_batch_strided_" : "%s_", call.stem);
    if (is("geam"))
        add_number('C');
    for (int i = 0; i < r->signature->count; i++) {
        const struct field *field = &r->signature->fields[i];
        const struct argument *a = &r->arguments[i];
        const bool of_batch = strncmp(field->flag, "stride", 6) == 0 || strcmp(field->flag, "batch_count") == 0;
        if ((of_batch && !whole) ||
            ((is("trmm") || is("getri")) && (strcmp(field->flag, "c") == 0 || strcmp(field->flag, "ldc") == 0)))
            continue;
        if (field->kind == FIELD_RESULT)
            call.result = a;
        else if (a->memory)
            add_address(a->memory, a->member_bytes);
        else
            add_number(field->kind == FIELD_LETTER ? outcrop_letter_of((int)a->value) : (int)a->value);
        if (is("getrf") && i == 0)
            add_number((int)a->value);
    }
    call.function = dlsym(RTLD_DEFAULT, name);
    return call.function && !strstr(r->signature->function, "_ex") && !is("geqrf") && !is("gels") &&
           !(call.result && is_complex(call.result->type));
}

/* These two work in place here, so they start from a copy of their input. */
static void redirect(const struct replay *r, const char *input)
{
    for (int i = 0; i < r->signature->count; i++) {
        call.copy_from = strcmp(r->signature->fields[i].flag, input) == 0 ? &r->arguments[i] : call.copy_from;
        call.copy_to = strcmp(r->signature->fields[i].flag, "c") == 0 ? &r->arguments[i] : call.copy_to;
    }
    for (int i = 0; i < call.count; i++)
        call.arguments[i] =
            call.arguments[i] == (intptr_t)call.copy_from->memory ? (intptr_t)call.copy_to->memory : call.arguments[i];
}

static void run_member(int64_t member)
{
    enum { WORK = 1 << 17 };
    static thread_local double work[2 * WORK];
    int64_t arguments[MOST_FIELDS];
    for (int i = 0; i < MOST_FIELDS; i++)
        arguments[i] = i < call.count ? call.arguments[i] + member * call.steps[i] : 1; /* the lengths of the letters */
    if (call.copy_to)
        memcpy(call.copy_to->memory + member * call.copy_to->member_bytes,
               call.copy_from->memory + member * call.copy_from->member_bytes, call.copy_to->member_bytes);
    const int size = WORK;
    if (call.copy_to && call.stem[1] == 'g') {
        arguments[6] = arguments[4];
        arguments[4] = (intptr_t)work;
        arguments[5] = (intptr_t)&size;
    }
    const int type = call.result ? call.result->type : ELEMENT_I32;
    const double result = type == ELEMENT_F64   ? ((double (*)(ALL_TYPES))call.function)(ALL_OF(arguments))
                          : type == ELEMENT_F32 ? ((float (*)(ALL_TYPES))call.function)(ALL_OF(arguments))
                                                : (double)call_with(call.function, arguments);
    if (call.result)
        write_scalar(type, call.result->memory + member * call.result->member_bytes, result, 0);
}

static bool begin_members(struct workload *w)
{
    if (!prepare(w, false))
        return false;
    if (is("trmm") || is("getri"))
        redirect(w->replay, is("trmm") ? "b" : "a");
    use_threads(w->replay->batch == 1);
    return true;
}

static void run_members(struct workload *w, const struct operands *)
{
    if (w->replay->batch == 1) {
        run_member(0);
        return;
    }
#pragma omp parallel for
    for (int64_t member = 0; member < w->replay->batch; member++)
        run_member(member);
}

static bool begin_whole(struct workload *w)
{
    use_threads(true);
    return strstr(w->replay->signature->function, "strided") && prepare(w, true) &&
           (is("gemv") || is("trsm") || is("axpy") || is("syrk"));
}

static void run_whole(struct workload *w, const struct operands *o)
{
    (void)w, (void)o;
    run_member(0);
}

const struct route fortran_calls = {"calls", begin_members, run_members, .only = REPLAY},
                   fortran_batch = {"batch", begin_whole, run_whole, .only = REPLAY};
