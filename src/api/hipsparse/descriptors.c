/* The descriptors of the generic API. A sparse vector is a COO matrix with no column indices. */
#include "api/hipsparse/descriptors.h"
#include "hip_names.h"
#include "hipsparse_names.h"

#include <stdlib.h>

/* ---- Sparse operands ---- */

static struct indices indices_of(const void *at, hipsparseIndexType_t type, int base)
{
    const unsigned char size = type == HIPSPARSE_INDEX_64I ? 8 : 4;
    return (struct indices){at, 0, base, size, size};
}

static hipsparseIndexType_t type_of(const struct indices *x)
{
    return x->size == 8 ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I;
}
static bool is_compressed(const struct sparse_operand *x)
{
    return x->format == HIPSPARSE_FORMAT_CSR || x->format == HIPSPARSE_FORMAT_CSC;
}

bool is_complete(const struct sparse_operand *x)
{
    return x->a.nnz == 0 || ((x->a.starts.at || x->a.row.at) && (x->a.col.at || !x->format) && x->a.values.base);
}

void forget_analyses(struct sparse_operand *x)
{
    for (int i = 0; i < 4; i++) {
        discard(&x->analyses[i / 2][i % 2].memory);
        discard(&x->preprocessed[i / 2].memory);
        x->analyses[i / 2][i % 2].is_done = x->preprocessed[i / 2].is_done = false;
    }
}

/* The major indices are the offsets, or the rows of COO. A vector has the format 0. */
struct description {
    hipsparseFormat_t format;
    int64_t rows, cols, nnz;
    void *major, *minor, *values;
    hipsparseIndexType_t major_type, minor_type;
    hipsparseIndexBase_t base;
    hipDataType datatype;
};

static hipsparseStatus_t create_sparse(void **descriptor, struct description d)
{
    const bool turned = d.format == HIPSPARSE_FORMAT_CSC;
    struct sparse_operand x = {{turned ? d.cols : d.rows, turned ? d.rows : d.cols, d.nnz,
                                .col = indices_of(d.minor, d.minor_type, d.base),
                                array_of(element_of(d.datatype), d.values), turned},
                               1,
                               d.format,
                               .datatype = d.datatype};
    *(is_compressed(&x) ? &x.a.starts : &x.a.row) = indices_of(d.major, d.major_type, d.base);
    if (d.format == HIPSPARSE_FORMAT_COO_AOS) {
        x.a.col.at = d.major ? (char *)d.major + x.a.col.size : NULL;
        x.a.row.step = x.a.col.step = 2 * x.a.col.size;
    }
    TRY(require(d.rows >= 0 && d.cols >= 0 && d.nnz >= 0 && (d.nnz == 0 || (d.rows && d.cols)) && is_complete(&x) &&
                is_base(d.base)));
    TRY(require(name_of_hipsparseIndexType_t(d.major_type) && name_of_hipsparseIndexType_t(d.minor_type) &&
                name_of_hipDataType(d.datatype)));
    TRY(support(d.major_type != HIPSPARSE_INDEX_16U && d.minor_type != HIPSPARSE_INDEX_16U));
    TRY(require(!is_compressed(&x) || can_hold(&x.a.starts, d.nnz)));
    return create_object(descriptor, &x, sizeof x);
}

/* Where each part of a description goes. */
struct report {
    int64_t *rows, *cols, *nnz;
    void **major, **minor, **values;
    hipsparseIndexType_t *major_type, *minor_type;
    hipsparseIndexBase_t *base;
    hipDataType *datatype;
};

static hipsparseStatus_t describe(const struct sparse_operand *x, struct report to)
{
    TRY(require(x && to.major && to.minor && to.values && to.major_type && to.minor_type && to.base && to.datatype));
    TRY(hipsparseSpMatGetSize(x, to.rows, to.cols, to.nnz));
    const struct indices *major = is_compressed(x) ? &x->a.starts : &x->a.row;
    *to.major = (void *)major->at;
    *to.minor = (void *)x->a.col.at;
    *to.values = (void *)x->a.values.base;
    *to.major_type = type_of(major);
    *to.minor_type = type_of(&x->a.col);
    *to.base = x->a.col.base;
    *to.datatype = x->datatype;
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t set_pointers(struct sparse_operand *x, bool compressed, void *major, void *minor, void *values)
{
    TRY(require(x && is_compressed(x) == compressed && x->format != HIPSPARSE_FORMAT_COO_AOS));
    TRY(require(x->a.nnz == 0 || (major && minor && values)));
    forget_analyses(x);
    (compressed ? &x->a.starts : &x->a.row)->at = major;
    x->a.col.at = minor;
    x->a.values.base = values;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCreateSpVec(hipsparseSpVecDescr_t *spVecDescr, int64_t size, int64_t nnz, void *indices,
                                       void *values, hipsparseIndexType_t idxType, hipsparseIndexBase_t idxBase,
                                       hipDataType valueType)
{
    return create_sparse(
        spVecDescr, (struct description){0, size, 1, nnz, indices, NULL, values, idxType, idxType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCreateCoo(hipsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
                                     void *cooRowInd, void *cooColInd, void *cooValues, hipsparseIndexType_t cooIdxType,
                                     hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return create_sparse(spMatDescr, (struct description){HIPSPARSE_FORMAT_COO, rows, cols, nnz, cooRowInd, cooColInd,
                                                          cooValues, cooIdxType, cooIdxType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCreateCooAoS(hipsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
                                        void *cooInd, void *cooValues, hipsparseIndexType_t cooIdxType,
                                        hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return create_sparse(spMatDescr, (struct description){HIPSPARSE_FORMAT_COO_AOS, rows, cols, nnz, cooInd, NULL,
                                                          cooValues, cooIdxType, cooIdxType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCreateCsr(hipsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
                                     void *csrRowOffsets, void *csrColInd, void *csrValues,
                                     hipsparseIndexType_t csrRowOffsetsType, hipsparseIndexType_t csrColIndType,
                                     hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return create_sparse(spMatDescr,
                         (struct description){HIPSPARSE_FORMAT_CSR, rows, cols, nnz, csrRowOffsets, csrColInd,
                                              csrValues, csrRowOffsetsType, csrColIndType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCreateCsc(hipsparseSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols, int64_t nnz,
                                     void *cscColOffsets, void *cscRowInd, void *cscValues,
                                     hipsparseIndexType_t cscColOffsetsType, hipsparseIndexType_t cscRowIndType,
                                     hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return create_sparse(spMatDescr,
                         (struct description){HIPSPARSE_FORMAT_CSC, rows, cols, nnz, cscColOffsets, cscRowInd,
                                              cscValues, cscColOffsetsType, cscRowIndType, idxBase, valueType});
}

hipsparseStatus_t hipsparseDestroySpMat(hipsparseConstSpMatDescr_t spMatDescr)
{
    TRY(require(spMatDescr));
    forget_analyses((struct sparse_operand *)spMatDescr);
    free((void *)spMatDescr);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpVecGet(hipsparseSpVecDescr_t spVecDescr, int64_t *size, int64_t *nnz, void **indices,
                                    void **values, hipsparseIndexType_t *idxType, hipsparseIndexBase_t *idxBase,
                                    hipDataType *valueType)
{
    return describe(spVecDescr, (struct report){size, &(int64_t){0}, nnz, indices, &(void *){0}, values, idxType,
                                                idxType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCooGet(hipsparseSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols, int64_t *nnz,
                                  void **cooRowInd, void **cooColInd, void **cooValues, hipsparseIndexType_t *idxType,
                                  hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return describe(spMatDescr, (struct report){rows, cols, nnz, cooRowInd, cooColInd, cooValues, idxType, idxType,
                                                idxBase, valueType});
}

hipsparseStatus_t hipsparseCooAoSGet(hipsparseSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols, int64_t *nnz,
                                     void **cooInd, void **cooValues, hipsparseIndexType_t *idxType,
                                     hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return describe(spMatDescr, (struct report){rows, cols, nnz, cooInd, &(void *){0}, cooValues, idxType, idxType,
                                                idxBase, valueType});
}

hipsparseStatus_t hipsparseCsrGet(hipsparseSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols, int64_t *nnz,
                                  void **csrRowOffsets, void **csrColInd, void **csrValues,
                                  hipsparseIndexType_t *csrRowOffsetsType, hipsparseIndexType_t *csrColIndType,
                                  hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return describe(spMatDescr, (struct report){rows, cols, nnz, csrRowOffsets, csrColInd, csrValues, csrRowOffsetsType,
                                                csrColIndType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCscGet(hipsparseSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols, int64_t *nnz,
                                  void **cscColOffsets, void **cscRowInd, void **cscValues,
                                  hipsparseIndexType_t *cscColOffsetsType, hipsparseIndexType_t *cscRowIndType,
                                  hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return describe(spMatDescr, (struct report){rows, cols, nnz, cscColOffsets, cscRowInd, cscValues, cscColOffsetsType,
                                                cscRowIndType, idxBase, valueType});
}

hipsparseStatus_t hipsparseCsrSetPointers(hipsparseSpMatDescr_t spMatDescr, void *csrRowOffsets, void *csrColInd,
                                          void *csrValues)
{
    return set_pointers(spMatDescr, true, csrRowOffsets, csrColInd, csrValues);
}

hipsparseStatus_t hipsparseCscSetPointers(hipsparseSpMatDescr_t spMatDescr, void *cscColOffsets, void *cscRowInd,
                                          void *cscValues)
{
    return set_pointers(spMatDescr, true, cscColOffsets, cscRowInd, cscValues);
}

hipsparseStatus_t hipsparseCooSetPointers(hipsparseSpMatDescr_t spMatDescr, void *cooRowInd, void *cooColInd,
                                          void *cooValues)
{
    return set_pointers(spMatDescr, false, cooRowInd, cooColInd, cooValues);
}

hipsparseStatus_t hipsparseSpMatGetSize(hipsparseConstSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols,
                                        int64_t *nnz)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && rows && cols && nnz));
    *rows = rows_of(&x->a);
    *cols = cols_of(&x->a);
    *nnz = x->a.nnz;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatGetFormat(hipsparseConstSpMatDescr_t spMatDescr, hipsparseFormat_t *format)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && format));
    *format = x->format;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatGetIndexBase(hipsparseConstSpMatDescr_t spMatDescr, hipsparseIndexBase_t *idxBase)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && idxBase));
    *idxBase = x->a.col.base;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatGetValues(hipsparseSpMatDescr_t spMatDescr, void **values)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && values));
    *values = (void *)x->a.values.base;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatGetStridedBatch(hipsparseConstSpMatDescr_t spMatDescr, int *batchCount)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && batchCount));
    *batchCount = (int)x->batch;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatSetValues(hipsparseSpMatDescr_t spMatDescr, void *values)
{
    struct sparse_operand *x = spMatDescr;
    TRY(require(x && values));
    x->a.values.base = values;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatSetStridedBatch(hipsparseSpMatDescr_t spMatDescr, int batchCount)
{
    struct sparse_operand *x = spMatDescr;
    TRY(require(x && batchCount > 0));
    x->batch = batchCount;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCsrSetStridedBatch(hipsparseSpMatDescr_t spMatDescr, int batchCount,
                                              int64_t offsetsBatchStride, int64_t columnsValuesBatchStride)
{
    struct sparse_operand *x = spMatDescr;
    TRY(require(offsetsBatchStride >= 0 && columnsValuesBatchStride >= 0));
    TRY(hipsparseSpMatSetStridedBatch(x, batchCount));
    x->a.starts.batch_stride = batchCount > 1 && is_compressed(x) ? offsetsBatchStride : 0;
    x->a.row.batch_stride = x->a.col.batch_stride = x->a.values.batch_stride =
        batchCount > 1 ? columnsValuesBatchStride : 0;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCooSetStridedBatch(hipsparseSpMatDescr_t spMatDescr, int batchCount, int64_t batchStride)
{
    return hipsparseCsrSetStridedBatch(spMatDescr, batchCount, 0, batchStride);
}

hipsparseStatus_t hipsparseSpMatGetAttribute(hipsparseConstSpMatDescr_t spMatDescr, hipsparseSpMatAttribute_t attribute,
                                             void *data, size_t dataSize)
{
    const struct sparse_operand *x = spMatDescr;
    TRY(require(x && data && dataSize == sizeof(int) && name_of_hipsparseSpMatAttribute_t(attribute)));
    *(int *)data = attribute == HIPSPARSE_SPMAT_FILL_MODE ? (int)x->fill : (int)x->diagonal;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMatSetAttribute(hipsparseSpMatDescr_t spMatDescr, hipsparseSpMatAttribute_t attribute,
                                             const void *data, size_t dataSize)
{
    struct sparse_operand *x = spMatDescr;
    TRY(require(x && data && dataSize == sizeof(int) && name_of_hipsparseSpMatAttribute_t(attribute)));
    TRY(require(*(const unsigned *)data <= 1));
    if (attribute == HIPSPARSE_SPMAT_FILL_MODE)
        x->fill = *(const int *)data;
    else
        x->diagonal = *(const int *)data;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDestroySpVec(hipsparseConstSpVecDescr_t spVecDescr)
{
    return hipsparseDestroySpMat(spVecDescr);
}

hipsparseStatus_t hipsparseSpVecGetIndexBase(hipsparseConstSpVecDescr_t spVecDescr, hipsparseIndexBase_t *idxBase)
{
    return hipsparseSpMatGetIndexBase(spVecDescr, idxBase);
}

hipsparseStatus_t hipsparseSpVecGetValues(hipsparseSpVecDescr_t spVecDescr, void **values)
{
    return hipsparseSpMatGetValues(spVecDescr, values);
}

hipsparseStatus_t hipsparseSpVecSetValues(hipsparseSpVecDescr_t spVecDescr, void *values)
{
    return hipsparseSpMatSetValues(spVecDescr, values);
}

/* ---- Dense operands ---- */

hipsparseStatus_t hipsparseCreateDnMat(hipsparseDnMatDescr_t *dnMatDescr, int64_t rows, int64_t cols, int64_t ld,
                                       void *values, hipDataType valueType, hipsparseOrder_t order)
{
    const bool by_rows = order == HIPSPARSE_ORDER_ROW;
    TRY(require(rows >= 0 && cols >= 0 && ld >= (by_rows ? cols : rows) && (values || rows == 0 || cols == 0)));
    TRY(require(name_of_hipsparseOrder_t(order) && name_of_hipDataType(valueType)));
    const struct view view = columns_of(element_of(valueType), values, ld);
    const struct dense_operand x = {rows, cols, 1, by_rows ? transposed_view(view) : view, order, valueType};
    return create_object(dnMatDescr, &x, sizeof x);
}

hipsparseStatus_t hipsparseDestroyDnMat(hipsparseConstDnMatDescr_t dnMatDescr)
{
    TRY(require(dnMatDescr));
    free((void *)dnMatDescr);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDnMatGet(hipsparseDnMatDescr_t dnMatDescr, int64_t *rows, int64_t *cols, int64_t *ld,
                                    void **values, hipDataType *valueType, hipsparseOrder_t *order)
{
    const struct dense_operand *x = dnMatDescr;
    TRY(require(x && rows && cols && ld && values && valueType && order));
    *rows = x->rows;
    *cols = x->cols;
    *ld = x->order == HIPSPARSE_ORDER_ROW ? x->view.row_stride : x->view.col_stride;
    *values = (void *)x->view.base;
    *valueType = x->datatype;
    *order = x->order;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDnMatGetValues(hipsparseDnMatDescr_t dnMatDescr, void **values)
{
    const struct dense_operand *x = dnMatDescr;
    TRY(require(x && values));
    *values = (void *)x->view.base;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDnMatGetStridedBatch(hipsparseConstDnMatDescr_t dnMatDescr, int *batchCount,
                                                int64_t *batchStride)
{
    const struct dense_operand *x = dnMatDescr;
    TRY(require(x && batchCount && batchStride));
    *batchCount = (int)x->batch;
    *batchStride = x->view.batch_stride;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDnMatSetValues(hipsparseDnMatDescr_t dnMatDescr, void *values)
{
    struct dense_operand *x = dnMatDescr;
    TRY(require(x && values));
    x->view.base = values;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDnMatSetStridedBatch(hipsparseDnMatDescr_t dnMatDescr, int batchCount, int64_t batchStride)
{
    struct dense_operand *x = dnMatDescr;
    TRY(require(x && batchCount > 0 && batchStride >= 0));
    x->batch = batchCount;
    x->view.batch_stride = batchCount > 1 ? batchStride : 0;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCreateDnVec(hipsparseDnVecDescr_t *dnVecDescr, int64_t size, void *values,
                                       hipDataType valueType)
{
    return hipsparseCreateDnMat(dnVecDescr, size, 1, size, values, valueType, HIPSPARSE_ORDER_COL);
}

hipsparseStatus_t hipsparseDnVecGet(hipsparseDnVecDescr_t dnVecDescr, int64_t *size, void **values,
                                    hipDataType *valueType)
{
    return hipsparseDnMatGet(dnVecDescr, size, &(int64_t){0}, &(int64_t){0}, values, valueType, &(hipsparseOrder_t){0});
}

hipsparseStatus_t hipsparseDestroyDnVec(hipsparseConstDnVecDescr_t dnVecDescr)
{
    return hipsparseDestroyDnMat(dnVecDescr);
}

hipsparseStatus_t hipsparseDnVecGetValues(hipsparseDnVecDescr_t dnVecDescr, void **values)
{
    return hipsparseDnMatGetValues(dnVecDescr, values);
}

hipsparseStatus_t hipsparseDnVecSetValues(hipsparseDnVecDescr_t dnVecDescr, void *values)
{
    return hipsparseDnMatSetValues(dnVecDescr, values);
}

/* ---- The read-only forms ---- */

hipsparseStatus_t hipsparseCreateConstSpVec(hipsparseConstSpVecDescr_t *spVecDescr, int64_t size, int64_t nnz,
                                            const void *indices, const void *values, hipsparseIndexType_t idxType,
                                            hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return hipsparseCreateSpVec((void **)spVecDescr, size, nnz, (void *)indices, (void *)values, idxType, idxBase,
                                valueType);
}

hipsparseStatus_t hipsparseConstSpVecGet(hipsparseConstSpVecDescr_t spVecDescr, int64_t *size, int64_t *nnz,
                                         const void **indices, const void **values, hipsparseIndexType_t *idxType,
                                         hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return hipsparseSpVecGet((void *)spVecDescr, size, nnz, (void **)indices, (void **)values, idxType, idxBase,
                             valueType);
}

hipsparseStatus_t hipsparseConstSpVecGetValues(hipsparseConstSpVecDescr_t spVecDescr, const void **values)
{
    return hipsparseSpVecGetValues((void *)spVecDescr, (void **)values);
}

hipsparseStatus_t hipsparseCreateConstCoo(hipsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols,
                                          int64_t nnz, const void *cooRowInd, const void *cooColInd,
                                          const void *cooValues, hipsparseIndexType_t cooIdxType,
                                          hipsparseIndexBase_t idxBase, hipDataType valueType)
{
    return hipsparseCreateCoo((void **)spMatDescr, rows, cols, nnz, (void *)cooRowInd, (void *)cooColInd,
                              (void *)cooValues, cooIdxType, idxBase, valueType);
}

hipsparseStatus_t hipsparseCreateConstCsr(hipsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols,
                                          int64_t nnz, const void *csrRowOffsets, const void *csrColInd,
                                          const void *csrValues, hipsparseIndexType_t csrRowOffsetsType,
                                          hipsparseIndexType_t csrColIndType, hipsparseIndexBase_t idxBase,
                                          hipDataType valueType)
{
    return hipsparseCreateCsr((void **)spMatDescr, rows, cols, nnz, (void *)csrRowOffsets, (void *)csrColInd,
                              (void *)csrValues, csrRowOffsetsType, csrColIndType, idxBase, valueType);
}

hipsparseStatus_t hipsparseCreateConstCsc(hipsparseConstSpMatDescr_t *spMatDescr, int64_t rows, int64_t cols,
                                          int64_t nnz, const void *cscColOffsets, const void *cscRowInd,
                                          const void *cscValues, hipsparseIndexType_t cscColOffsetsType,
                                          hipsparseIndexType_t cscRowIndType, hipsparseIndexBase_t idxBase,
                                          hipDataType valueType)
{
    return hipsparseCreateCsc((void **)spMatDescr, rows, cols, nnz, (void *)cscColOffsets, (void *)cscRowInd,
                              (void *)cscValues, cscColOffsetsType, cscRowIndType, idxBase, valueType);
}

hipsparseStatus_t hipsparseConstCooGet(hipsparseConstSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols,
                                       int64_t *nnz, const void **cooRowInd, const void **cooColInd,
                                       const void **cooValues, hipsparseIndexType_t *idxType,
                                       hipsparseIndexBase_t *idxBase, hipDataType *valueType)
{
    return hipsparseCooGet((void *)spMatDescr, rows, cols, nnz, (void **)cooRowInd, (void **)cooColInd,
                           (void **)cooValues, idxType, idxBase, valueType);
}

hipsparseStatus_t hipsparseConstCsrGet(hipsparseConstSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols,
                                       int64_t *nnz, const void **csrRowOffsets, const void **csrColInd,
                                       const void **csrValues, hipsparseIndexType_t *csrRowOffsetsType,
                                       hipsparseIndexType_t *csrColIndType, hipsparseIndexBase_t *idxBase,
                                       hipDataType *valueType)
{
    return hipsparseCsrGet((void *)spMatDescr, rows, cols, nnz, (void **)csrRowOffsets, (void **)csrColInd,
                           (void **)csrValues, csrRowOffsetsType, csrColIndType, idxBase, valueType);
}

hipsparseStatus_t hipsparseConstCscGet(hipsparseConstSpMatDescr_t spMatDescr, int64_t *rows, int64_t *cols,
                                       int64_t *nnz, const void **cscColOffsets, const void **cscRowInd,
                                       const void **cscValues, hipsparseIndexType_t *cscColOffsetsType,
                                       hipsparseIndexType_t *cscRowIndType, hipsparseIndexBase_t *idxBase,
                                       hipDataType *valueType)
{
    return hipsparseCscGet((void *)spMatDescr, rows, cols, nnz, (void **)cscColOffsets, (void **)cscRowInd,
                           (void **)cscValues, cscColOffsetsType, cscRowIndType, idxBase, valueType);
}

hipsparseStatus_t hipsparseConstSpMatGetValues(hipsparseConstSpMatDescr_t spMatDescr, const void **values)
{
    return hipsparseSpMatGetValues((void *)spMatDescr, (void **)values);
}

hipsparseStatus_t hipsparseCreateConstDnVec(hipsparseConstDnVecDescr_t *dnVecDescr, int64_t size, const void *values,
                                            hipDataType valueType)
{
    return hipsparseCreateDnVec((void **)dnVecDescr, size, (void *)values, valueType);
}

hipsparseStatus_t hipsparseConstDnVecGet(hipsparseConstDnVecDescr_t dnVecDescr, int64_t *size, const void **values,
                                         hipDataType *valueType)
{
    return hipsparseDnVecGet((void *)dnVecDescr, size, (void **)values, valueType);
}

hipsparseStatus_t hipsparseConstDnVecGetValues(hipsparseConstDnVecDescr_t dnVecDescr, const void **values)
{
    return hipsparseDnVecGetValues((void *)dnVecDescr, (void **)values);
}

hipsparseStatus_t hipsparseCreateConstDnMat(hipsparseConstDnMatDescr_t *dnMatDescr, int64_t rows, int64_t cols,
                                            int64_t ld, const void *values, hipDataType valueType,
                                            hipsparseOrder_t order)
{
    return hipsparseCreateDnMat((void **)dnMatDescr, rows, cols, ld, (void *)values, valueType, order);
}

hipsparseStatus_t hipsparseConstDnMatGet(hipsparseConstDnMatDescr_t dnMatDescr, int64_t *rows, int64_t *cols,
                                         int64_t *ld, const void **values, hipDataType *valueType,
                                         hipsparseOrder_t *order)
{
    return hipsparseDnMatGet((void *)dnMatDescr, rows, cols, ld, (void **)values, valueType, order);
}

hipsparseStatus_t hipsparseConstDnMatGetValues(hipsparseConstDnMatDescr_t dnMatDescr, const void **values)
{
    return hipsparseDnMatGetValues((void *)dnMatDescr, (void **)values);
}
