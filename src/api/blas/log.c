/* The trace, bench and profile logs of ROCBLAS_LAYER. All the handles of a process share them. */
#include "api/blas/observe.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum log { TRACE, BENCH, PROFILE, LOG_COUNT }; /* the bits of the layer mode */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *files[LOG_COUNT];
static void *profile; /* a tree of the distinct calls */

struct line {
    size_t calls;
    char text[1024];
};

static const char *path_of(enum log log)
{
    static const char *const variables[] = {"ROCBLAS_LOG_TRACE_PATH", "ROCBLAS_LOG_BENCH_PATH",
                                            "ROCBLAS_LOG_PROFILE_PATH"};
    const char *own = getenv(variables[log]), *common = getenv("ROCBLAS_LOG_PATH");
    return own ? own : common ? common : "";
}

/* Logs with the same path share a file. */
static FILE *file_of(enum log log)
{
    const char *path = path_of(log);
    for (enum log other = 0; other < LOG_COUNT && !files[log]; other++)
        files[log] = strcmp(path_of(other), path) == 0 ? files[other] : NULL;
    if (!files[log] && *path && !(files[log] = fopen(path, "we")))
        fprintf(stderr, "outcrop: logging here, since %s cannot be written: %m\n", path);
    return files[log] = files[log] ? files[log] : stderr;
}

static void write_line(enum log log, const char *text)
{
    pthread_mutex_lock(&lock);
    fprintf(file_of(log), "%s\n", text);
    fflush(files[log]);
    pthread_mutex_unlock(&lock);
}

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...)
{
    const size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static const char *atomics_of(rocblas_handle handle)
{
    return handle->atomics_mode == rocblas_atomics_allowed ? "atomics_allowed" : "atomics_not_allowed";
}

void outcrop_trace(rocblas_handle handle, const char *format, ...)
{
    if (!(handle->layers & 1 << TRACE))
        return;
    struct line line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    append(&line, ",%s", atomics_of(handle));
    write_line(TRACE, line.text);
}

static void append_value(struct line *line, rocblas_handle handle, enum log log, const struct field *field,
                         const void *member)
{
    if (field->kind == FIELD_SIZE) {
        append(line, "%ld", (long)*(const int64_t *)member);
    } else if (field->kind == FIELD_LETTER) {
        const char letter = outcrop_letter_of(*(const int *)member);
        append(line, log == PROFILE ? "'%c'" : "%c", letter ? letter : ' ');
    } else if (field->kind == FIELD_NUMBER) {
        append(line, "%d", *(const int *)member);
    } else if (field->kind == FIELD_DATATYPE) {
        append(line, log == PROFILE ? "\"%s\"" : "%s", outcrop_datatypes[*(const enum element *)member].name);
    } else if (field->kind != FIELD_SCALAR) {
        append(line, "%#lx", (unsigned long)*(const void *const *)member);
    } else {
        const struct scalar value = observed_scalar(handle, member);
        if (log == TRACE && is_complex(((const struct typed_argument *)member)->type))
            append(line, "(%g,%g)", value.re, value.im);
        else
            append(line, "%g", value.re);
        if (log == BENCH && value.im != 0)
            append(line, " --%si %g", field->flag, value.im);
    }
}

static void append_fields(struct line *line, rocblas_handle handle, enum log log, const struct signature *signature,
                          const void *call)
{
    for (const struct field *field = signature->fields; field < signature->fields + signature->count; field++) {
        const bool is_short = strchr("mnk", field->flag[0]) && !field->flag[1];
        if (log == TRACE)
            append(line, ",");
        else if (field->kind > (log == BENCH ? FIELD_SCALAR : FIELD_DATATYPE))
            continue;
        else if (log == BENCH)
            append(line, " %s%s ", is_short ? "-" : "--", field->flag);
        else if (strncmp(field->flag, "transpose", 9) == 0)
            append(line, ", trans%s: ", field->flag + 9);
        else
            append(line, is_short ? ", %c: " : ", %c%s: ", field->flag[0] - is_short * ('a' - 'A'), field->flag + 1);
        append_value(line, handle, log, field, member_of(call, field));
    }
}

static int compare_lines(const void *x, const void *y)
{
    return strcmp(((const struct line *)x)->text, ((const struct line *)y)->text);
}

/* If memory runs out, the call goes uncounted. */
static void count_call(const struct line *line)
{
    struct line *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return;
    *fresh = *line;
    pthread_mutex_lock(&lock);
    struct line **kept = tsearch(fresh, &profile, compare_lines);
    if (kept)
        (*kept)->calls++;
    if (!kept || *kept != fresh)
        free(fresh);
    pthread_mutex_unlock(&lock);
}

static void print_line(const void *node, VISIT visit, int)
{
    const struct line *entry = *(const struct line *const *)node;
    if (visit == postorder || visit == leaf)
        fprintf(file_of(PROFILE), "- { %s, call_count: %zu }\n", entry->text, entry->calls);
}

__attribute__((destructor)) void outcrop_flush_profile(void)
{
    pthread_mutex_lock(&lock);
    twalk(profile, print_line);
    if (profile)
        fflush(files[PROFILE]);
    tdestroy(profile, free);
    profile = NULL;
    pthread_mutex_unlock(&lock);
}

void log_call(rocblas_handle handle, const struct signature *signature, const void *call)
{
    for (enum log log = 0; log < LOG_COUNT; log++) {
        if (!(handle->layers & 1 << log))
            continue;
        struct line line = {0};
        if (log == TRACE)
            append(&line, "%s", signature->name);
        else if (log == BENCH)
            append(&line, "./rocblas-bench%s -f %s%s%s", signature->wide ? " --api 1" : "", signature->function,
                   *signature->precision ? " -r " : "", signature->precision);
        else
            append(&line, "rocblas_function: \"%s\", atomics_mode: %s", signature->name, atomics_of(handle));
        append_fields(&line, handle, log, signature, call);
        if (log == TRACE || (log == BENCH && handle->atomics_mode == rocblas_atomics_allowed))
            append(&line, log == TRACE ? ",%s" : " --%s", atomics_of(handle));
        if (log == PROFILE)
            count_call(&line);
        else
            write_line(log, line.text);
    }
}
