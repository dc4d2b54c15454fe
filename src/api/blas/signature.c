#include "api/blas/signature.h"

#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <string.h>

const struct datatype outcrop_datatypes[] = {
    [ELEMENT_F16] = {rocblas_datatype_f16_r, HIP_R_16F, "f16_r"},
    [ELEMENT_F32] = {rocblas_datatype_f32_r, HIP_R_32F, "f32_r"},
    [ELEMENT_F64] = {rocblas_datatype_f64_r, HIP_R_64F, "f64_r"},
    [ELEMENT_C32] = {rocblas_datatype_f32_c, HIP_C_32F, "f32_c"},
    [ELEMENT_C64] = {rocblas_datatype_f64_c, HIP_C_64F, "f64_c"},
    [ELEMENT_BF16] = {rocblas_datatype_bf16_r, HIP_R_16BF, "bf16_r"},
    [ELEMENT_I8] = {rocblas_datatype_i8_r, HIP_R_8I, "i8_r"},
    [ELEMENT_I32] = {rocblas_datatype_i32_r, HIP_R_32I, "i32_r"},
    [ELEMENT_I64] = {rocblas_datatype_invalid, -1, "invalid"},
    [ELEMENT_UNKNOWN] = {rocblas_datatype_invalid, -1, "invalid"},
};

char outcrop_letter_of(int value)
{
    static const char letters[][4] = {"NTC", "ULF", "NU", "LRB"}; /* from 111, 121, 131 and 141 */
    return (char)(value > 110 && value < 150 && value % 10 - 1U < 3 ? letters[value / 10 - 11][value % 10 - 1] : 0);
}

static int64_t size_at(const void *call, int offset) { return *(const int64_t *)((const char *)call + offset); }
static int int_at(const void *call, int offset) { return *(const int *)((const char *)call + offset); }

int64_t outcrop_value_of(const struct signature *signature, const void *call, const char *flag, int64_t absent)
{
    for (const struct field *field = signature->fields; field < signature->fields + signature->count; field++)
        if (strcmp(field->flag, flag) == 0)
            return field->kind == FIELD_SIZE ? size_at(call, field->at) : int_at(call, field->at);
    return absent;
}

static int64_t count_of(const void *call, struct extent e)
{
    switch (e.rule) {
    case EXTENT_CONSTANT: return e.first;
    case EXTENT_SIZE: return size_at(call, e.first);
    case EXTENT_CHOICE: return size_at(call, int_at(call, e.chooser) % 10 == 1 ? e.second : e.first);
    case EXTENT_MIN: return min64(size_at(call, e.first), size_at(call, e.second));
    default: return max64(size_at(call, e.first), size_at(call, e.second));
    }
}

struct footprint outcrop_footprint(const struct signature *signature, const void *call, const struct field *field)
{
    const struct array_argument *x = (const void *)((const char *)call + field->at);
    const int64_t m = count_of(call, field->rows), n = count_of(call, field->cols);
    const bool lower = outcrop_value_of(signature, call, "uplo", 0) == rocblas_fill_lower;
    const bool unit = outcrop_value_of(signature, call, "diag", 0) == rocblas_diagonal_unit;
    struct footprint f = {
        m, n, x->ld, m, triangular(lower ? LOWER : UPPER, unit), .is_packed = field->layout == LAYOUT_PACKED};
    switch (field->layout) {
    case LAYOUT_TRIANGLE: return f;
    case LAYOUT_MATRIX: return (struct footprint){m, n, x->ld, .m = m};
    case LAYOUT_VECTOR: return (struct footprint){1, m, llabs(x->inc), .m = 1};
    case LAYOUT_PACKED: f.pitch = f.rows = n < 0 ? n : n * (n + 1) / 2, f.cols = 1; return f;
    case LAYOUT_BAND_TRIANGLE:
        *(lower ? &f.shape.below : &f.shape.above) = outcrop_value_of(signature, call, "k", 0);
        break;
    case LAYOUT_BAND_MATRIX:
        f.shape.below = outcrop_value_of(signature, call, "kl", 0);
        f.shape.above = outcrop_value_of(signature, call, "ku", 0);
        break;
    default: return (struct footprint){m, 1, m, .m = m};
    }
    f.is_band = true;
    f.rows = min64(f.shape.below, f.shape.above) < 0 ? -1 : f.shape.below + f.shape.above + 1;
    return f;
}

bool outcrop_is_used(const struct footprint *f, int64_t row, int64_t col)
{
    if (f->is_packed) { /* of the diagonal's elements, 8 times the distance from the narrow end, plus 1, is a square */
        const double from_end = (double)(f->shape.above ? row + 1 : f->rows - row);
        const double root = __builtin_sqrt(8 * from_end + 1);
        return !f->shape.unit || root != (double)(int64_t)root;
    }
    row += f->is_band ? col - f->shape.above : 0;
    return row >= 0 && row < f->m && is_stored(&f->shape, row, col) && !(f->shape.unit && row == col);
}
