/* A routine's parameters as data. The generator describes every routine, so that logs, checks of numbers and the replay
 * of a logged call are each written once. */
#ifndef OUTCROP_BLAS_SIGNATURE_H
#define OUTCROP_BLAS_SIGNATURE_H

#include "api/blas/arguments.h"

/* By what the call struct has at the field's offset. */
enum field_kind {
    FIELD_SIZE,     /* int64_t */
    FIELD_LETTER,   /* int: an operation, side, fill or diagonal */
    FIELD_NUMBER,   /* any other int */
    FIELD_DATATYPE, /* enum element */
    FIELD_SCALAR,   /* struct typed_argument */
    FIELD_RESULT,   /* struct typed_argument, with an element for each member */
    FIELD_OPERAND,  /* struct array_argument */
    FIELD_CODES,    /* a device array of an int for each member */
    FIELD_REPORT,   /* an int on the host */
    FIELD_POINTER,  /* any other address */
};

enum layout {
    LAYOUT_MATRIX,
    LAYOUT_TRIANGLE,
    LAYOUT_BAND_MATRIX,
    LAYOUT_BAND_TRIANGLE,
    LAYOUT_PACKED,
    LAYOUT_VECTOR,
    LAYOUT_ARRAY,   /* a vector with no increment */
    LAYOUT_NUMBERS, /* an array that follows the pointer mode */
    LAYOUT_PIVOTS,  /* an array that never comes as a table */
};

/* A constant, or a rule on the sizes at these offsets. A choice is the first if the letter at `chooser` transposes or
 * names the right side. */
struct extent {
    enum { EXTENT_CONSTANT, EXTENT_SIZE, EXTENT_CHOICE, EXTENT_MIN, EXTENT_MAX } rule : 16;
    unsigned short first, second, chooser;
};

struct field {
    char flag[20]; /* rocblas-bench's, without dashes */
    enum field_kind kind : 8;
    enum element type : 8; /* ELEMENT_UNKNOWN if an argument names it */
    enum layout layout : 8;
    bool is_read, is_written;
    unsigned short at;
    struct extent rows, cols;
};

struct signature {
    const char *name;
    const char *function, *precision; /* as rocblas-bench's -f and -r */
    const struct field *fields;       /* the parameters after the handle */
    int count;
    bool tables, wide;
};

extern const struct signature outcrop_signatures[]; /* ends with one that has no name */

/* The letter of each enum value, and NUL for others. */
char outcrop_letter_of(int value);

/* The size or enum value with this flag. */
int64_t outcrop_value_of(const struct signature *signature, const void *call, const char *flag, int64_t absent);

/* What one member of an operand takes up: `cols` runs of `rows` elements, `pitch` apart. A band is m by n. */
struct footprint {
    int64_t rows, cols, pitch, m;
    struct structure shape;
    bool is_band, is_packed;
};
struct footprint outcrop_footprint(const struct signature *signature, const void *call, const struct field *field);

/* Says whether a routine may look at this element of a footprint. */
bool outcrop_is_used(const struct footprint *footprint, int64_t row, int64_t col);

#endif
