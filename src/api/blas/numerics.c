/* ROCBLAS_CHECK_NUMERICS. Operands are copied to the host and looked at there: it is for debugging, and waits anyway.
 */
#include "api/blas/observe.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct oddities {
    bool nan, zero, infinity, denormal;
};

static void look_at(struct oddities *found, int type, const char *elements, const struct footprint *f)
{
    const double least = type == ELEMENT_F16 ? 0x1p-14 : real_part_of(type) == ELEMENT_F64 ? DBL_MIN : FLT_MIN;
    for (int64_t i = 0; i < f->rows * f->cols; i++) {
        if (!outcrop_is_used(f, i % f->rows, i / f->rows))
            continue;
        const struct scalar x = read_scalar(type, elements + i * element_size(type));
        found->nan |= isnan(x.re) || isnan(x.im);
        found->zero |= x.re == 0 && x.im == 0;
        found->infinity |= isinf(x.re) || isinf(x.im);
        found->denormal |= (x.re != 0 && fabs(x.re) < least) || (x.im != 0 && fabs(x.im) < least);
    }
}

static hipError_t look_at_members(const struct queue *queue, struct oddities *found, const struct array_argument *x,
                                  bool tables, int64_t batch, const struct footprint *f, char *elements)
{
    const size_t size = element_size(x->type), run = f->rows * size;
    for (int64_t member = 0; member < batch; member++) {
        const char *data = (const char *)x->data + member * (tables ? (int64_t)sizeof data : x->stride * (int64_t)size);
        if (tables)
            TRY(outcrop_read_back(queue, (void *)&data, data, sizeof data));
        TRY(submit(queue, OPERATION_COPY, &(struct copy){elements, data, run, f->pitch * size, run, f->cols}));
        TRY(queue->backend->stream_synchronize(queue->stream));
        look_at(found, x->type, elements, f);
    }
    return hipSuccess;
}

static rocblas_status check_operand(rocblas_handle handle, const struct signature *signature, const void *call,
                                    const struct field *field, bool is_output)
{
    const struct array_argument *x = member_of(call, field);
    const struct footprint f = outcrop_footprint(signature, call, field);
    if (!x->data || x->type >= ELEMENT_COUNT || field->layout == LAYOUT_NUMBERS || !f.rows || !f.cols || !f.pitch)
        return rocblas_status_success;
    char *elements = reallocarray(NULL, f.rows, f.cols * element_size(x->type));
    if (!elements)
        return rocblas_status_memory_error;
    struct oddities found = {0};
    const int64_t batch = outcrop_value_of(signature, call, "batch_count", 1);
    const hipError_t status = look_at_members(&handle->queue, &found, x, signature->tables, batch, &f, elements);
    free(elements);
    TRY(rocblas_status_of(status));

    const int mode = handle->numerics;
    const bool abnormal =
        found.nan || found.infinity || (found.denormal && !(mode & rocblas_check_numerics_mode_only_nan_inf));
    if (mode & rocblas_check_numerics_mode_info || (mode & rocblas_check_numerics_mode_warn && abnormal))
        fprintf(stderr, "Function name:\t%s :- %s :\t has_NaN %d has_zero %d has_Inf %d has_denorm %d\n",
                signature->name, is_output ? "Output" : "Input", found.nan, found.zero, found.infinity, found.denormal);
    return abnormal && mode & rocblas_check_numerics_mode_fail ? rocblas_status_check_numerics_fail
                                                               : rocblas_status_success;
}

/* Inputs are checked before the routine has judged its arguments. If they make no sense, that is left to it. */
static bool makes_sense(const struct signature *signature, const void *call)
{
    for (const struct field *field = signature->fields; field < signature->fields + signature->count; field++) {
        if (field->kind == FIELD_LETTER && !outcrop_letter_of(*(const int *)member_of(call, field)))
            return false;
        const struct footprint f =
            field->kind == FIELD_OPERAND ? outcrop_footprint(signature, call, field) : (struct footprint){0};
        if (f.rows < 0 || f.cols < 0 || (f.pitch < f.rows && field->layout != LAYOUT_VECTOR))
            return false;
    }
    return true;
}

rocblas_status check_numerics(rocblas_handle handle, const struct signature *signature, const void *call, bool outputs)
{
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    if (!handle->numerics || handle->queue.backend->capture_status(handle->queue.stream, &capture) || capture ||
        !makes_sense(signature, call))
        return rocblas_status_success;
    bool scaled_by_zero = false; /* a scalar comes before the operands that it multiplies */
    for (const struct field *field = signature->fields; field < signature->fields + signature->count; field++) {
        if (field->kind == FIELD_SCALAR) {
            const struct scalar value = observed_scalar(handle, member_of(call, field));
            scaled_by_zero = known_to_be(&value, 0);
        }
        if (field->kind == FIELD_OPERAND && (outputs ? field->is_written : field->is_read && !scaled_by_zero))
            TRY(check_operand(handle, signature, call, field, outputs));
    }
    return rocblas_status_success;
}
