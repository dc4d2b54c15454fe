/* What the descriptors of the generic API point to. */
#ifndef OUTCROP_HIPSPARSE_DESCRIPTORS_H
#define OUTCROP_HIPSPARSE_DESCRIPTORS_H

#include "api/hipsparse/arguments.h"
#include "sparse/sweeps.h"

/* A vector is one column. */
struct dense_operand {
    int64_t rows, cols, batch;
    struct view view;
    hipsparseOrder_t order;
    hipDataType datatype;
};

struct sparse_operand {
    struct sparse a;
    int64_t batch;
    hipsparseFormat_t format;
    hipDataType datatype;
    hipsparseFillMode_t fill;
    hipsparseDiagType_t diagonal;

    /* Each by whether A is transposed, and the analyses then by its triangle. */
    struct preprocessed {
        struct keepsake memory;
        struct arrangement how;
        bool is_done;
    } preprocessed[2];
    struct analysis analyses[2][2];
};

/* op(X), with its sizes. */
static inline struct dense_operand dense_operand_op(int op, const void *descriptor)
{
    const struct dense_operand *x = descriptor;
    const bool turns = op != HIPSPARSE_OPERATION_NON_TRANSPOSE;
    return (struct dense_operand){
        turns ? x->cols : x->rows, turns ? x->rows : x->cols, x->batch, dense_op(op, x->view), x->order, x->datatype};
}

/* Upstream takes an operand that is larger than it has to be. */
static inline bool covers(const struct dense_operand *x, int64_t rows, int64_t cols)
{
    return x->rows >= rows && x->cols >= cols;
}

/* An input serves every member of a batch, or has one for each. */
static inline bool suits_batch(int64_t members, int64_t batch) { return members == 1 || members == batch; }

static inline hipsparseStatus_t check_types(hipDataType compute, hipDataType a, hipDataType b, hipDataType c)
{
    return support(element_of(compute) != ELEMENT_UNKNOWN && a == compute && b == compute && c == compute);
}

/* Says whether it has the arrays that its count needs. */
bool is_complete(const struct sparse_operand *x);

/* For a matrix whose pattern has changed. */
void forget_analyses(struct sparse_operand *x);

#endif
