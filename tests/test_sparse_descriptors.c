/* The descriptors of the generic API give back what they were given, and its routines refuse what does not fit. */
#include "sparse_operands.h"

#define assert_invalid(call) assert_int_equal(call, HIPSPARSE_STATUS_INVALID_VALUE)
#define assert_unsupported(call) assert_int_equal(call, HIPSPARSE_STATUS_NOT_SUPPORTED)

static char arrays[4]; /* only their addresses are used */

struct parts {
    int64_t rows, cols, nnz;
    union {
        void *mutable[3];
        const void *constant[3];
    };
    hipsparseIndexType_t types[2];
    hipsparseIndexBase_t base;
    hipDataType datatype;
};

static const struct parts unset = {.types = {HIPSPARSE_INDEX_16U, HIPSPARSE_INDEX_16U}};

static void sparse_descriptors_report_their_parts(void **)
{
    for (int round = 0; round < 10; round++) {
        const int format = round / 2; /* 0 is a vector */
        const bool is_const = round % 2 && format != HIPSPARSE_FORMAT_COO_AOS,
                   has_two = format == HIPSPARSE_FORMAT_CSR || format == HIPSPARSE_FORMAT_CSC;
        struct parts want = {5,
                             format ? 7 : 0,
                             3,
                             {{arrays, format % 4 ? arrays + 1 : NULL, arrays + 2}},
                             {HIPSPARSE_INDEX_64I, has_two ? HIPSPARSE_INDEX_32I : unset.types[1]},
                             HIPSPARSE_INDEX_BASE_ONE,
                             HIP_C_32F},
                     got = unset;
        union {
            void *mutable;
            const void *constant;
        } x = {NULL};
#define GIVEN(as, ...) &x.as, 5, __VA_ARGS__, HIPSPARSE_INDEX_BASE_ONE, HIP_C_32F
#define TAKEN(as, ...) x.as, &got.rows, __VA_ARGS__, &got.base, &got.datatype
#define THREE(as) &got.cols, &got.nnz, &got.as[0], &got.as[1], &got.as[2], &got.types[0]
#define EITHER(name, given, taken)                                                                                     \
    (is_const ? hipsparseCreateConst##name(GIVEN(constant, given)) ||                                                  \
                    hipsparseConst##name##Get(TAKEN(constant, taken(constant)))                                        \
              : hipsparseCreate##name(GIVEN(mutable, given)) || hipsparse##name##Get(TAKEN(mutable, taken(mutable))))
#define VECTOR_GIVEN 3, arrays, arrays + 2, HIPSPARSE_INDEX_64I
#define VECTOR_TAKEN(as) &got.nnz, &got.as[0], &got.as[2], &got.types[0]
#define COO_GIVEN 7, 3, arrays, arrays + 1, arrays + 2, HIPSPARSE_INDEX_64I
#define CSR_GIVEN COO_GIVEN, HIPSPARSE_INDEX_32I
#define CSR_TAKEN(as) THREE(as), &got.types[1]
        assert_false(format == 0                      ? EITHER(SpVec, VECTOR_GIVEN, VECTOR_TAKEN)
                     : format == HIPSPARSE_FORMAT_CSR ? EITHER(Csr, CSR_GIVEN, CSR_TAKEN)
                     : format == HIPSPARSE_FORMAT_CSC ? EITHER(Csc, CSR_GIVEN, CSR_TAKEN)
                     : format == HIPSPARSE_FORMAT_COO
                         ? EITHER(Coo, COO_GIVEN, THREE)
                         : hipsparseCreateCooAoS(GIVEN(mutable, 7, VECTOR_GIVEN)) ||
                               hipsparseCooAoSGet(TAKEN(mutable, &got.cols, VECTOR_TAKEN(mutable))));
        assert_memory_equal(&got, &want, sizeof got);

        got = unset;
        assert_ok((format ? hipsparseSpMatSetValues : hipsparseSpVecSetValues)(x.mutable, arrays + 3));
        assert_ok((format ? hipsparseSpMatGetValues : hipsparseSpVecGetValues)(x.mutable, &got.mutable[0]));
        assert_ok((format ? hipsparseConstSpMatGetValues : hipsparseConstSpVecGetValues)(x.constant, &got.constant[1]));
        assert_ok((format ? hipsparseSpMatGetIndexBase : hipsparseSpVecGetIndexBase)(x.constant, &got.base));
        assert_true(got.mutable[0] == arrays + 3 && got.constant[1] == arrays + 3 && got.base == want.base);
        if (format) {
            hipsparseFormat_t reported = 0;
            int members = 0, fill = HIPSPARSE_FILL_MODE_UPPER, diagonal = -1;
            assert_ok(hipsparseSpMatSetStridedBatch(x.mutable, 4) |
                      hipsparseSpMatSetAttribute(x.mutable, HIPSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
            assert_ok(hipsparseSpMatGetFormat(x.constant, &reported) |
                      hipsparseSpMatGetStridedBatch(x.constant, &members));
            assert_ok(hipsparseSpMatGetAttribute(x.constant, HIPSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
            assert_true((int)reported == format && members == 4 && diagonal == HIPSPARSE_DIAG_TYPE_NON_UNIT);
            assert_invalid(hipsparseSpMatSetAttribute(x.mutable, HIPSPARSE_SPMAT_FILL_MODE, &members, sizeof members));
        }
        assert_ok((format ? hipsparseDestroySpMat : hipsparseDestroySpVec)(x.constant));
    }
}

static void dense_descriptors_report_their_parts(void **)
{
    hipsparseDnMatDescr_t matrix = NULL;
    hipsparseDnVecDescr_t vector = NULL;
    hipsparseConstDnMatDescr_t const_matrix = NULL;
    hipsparseConstDnVecDescr_t const_vector = NULL;
    hipsparseOrder_t order = 0;
    struct parts got = unset;
    int members = 0;
    assert_ok(hipsparseCreateDnMat(&matrix, 5, 7, 9, arrays, HIP_R_64F, HIPSPARSE_ORDER_ROW) |
              hipsparseCreateDnVec(&vector, 4, arrays, HIP_C_64F));
    assert_ok(hipsparseCreateConstDnMat(&const_matrix, 7, 5, 8, arrays, HIP_R_32F, HIPSPARSE_ORDER_COL) |
              hipsparseCreateConstDnVec(&const_vector, 6, arrays, HIP_C_32F));
    assert_ok(hipsparseDnMatSetValues(matrix, arrays + 1) | hipsparseDnVecSetValues(vector, arrays + 2) |
              hipsparseDnMatSetStridedBatch(matrix, 3, 50));

    assert_ok(hipsparseDnMatGet(matrix, &got.rows, &got.cols, &got.nnz, &got.mutable[0], &got.datatype, &order) |
              hipsparseDnMatGetValues(matrix, &got.mutable[1]));
    assert_true(got.rows == 5 && got.cols == 7 && got.nnz == 9 && got.mutable[0] == arrays + 1 &&
                got.mutable[1] == arrays + 1 && got.datatype == HIP_R_64F && order == HIPSPARSE_ORDER_ROW);
    assert_ok(
        hipsparseConstDnMatGet(const_matrix, &got.rows, &got.cols, &got.nnz, &got.constant[0], &got.datatype, &order) |
        hipsparseConstDnMatGetValues(const_matrix, &got.constant[1]));
    assert_true(got.rows == 7 && got.cols == 5 && got.nnz == 8 && got.constant[0] == arrays &&
                got.constant[1] == arrays && got.datatype == HIP_R_32F && order == HIPSPARSE_ORDER_COL);
    assert_ok(hipsparseDnVecGet(vector, &got.rows, &got.mutable[0], &got.datatype) |
              hipsparseDnVecGetValues(vector, &got.mutable[1]));
    assert_true(got.rows == 4 && got.mutable[0] == arrays + 2 && got.mutable[1] == arrays + 2 &&
                got.datatype == HIP_C_64F);
    assert_ok(hipsparseConstDnVecGet(const_vector, &got.rows, &got.constant[0], &got.datatype) |
              hipsparseConstDnVecGetValues(const_vector, &got.constant[1]));
    assert_true(got.rows == 6 && got.constant[0] == arrays && got.constant[1] == arrays && got.datatype == HIP_C_32F);
    assert_ok(hipsparseDnMatGetStridedBatch(matrix, &members, &got.nnz));
    assert_true(members == 3 && got.nnz == 50);
    assert_ok(hipsparseDestroyDnMat(matrix) | hipsparseDestroyDnMat(const_matrix) | hipsparseDestroyDnVec(vector) |
              hipsparseDestroyDnVec(const_vector));
}

static void operands_that_do_not_fit_are_refused(void **)
{
    const hipsparseIndexType_t narrow = HIPSPARSE_INDEX_32I, wide = HIPSPARSE_INDEX_64I;
    const double one = 1;
    hipsparseSpMatDescr_t a = NULL;
    hipsparseDnVecDescr_t shorter = NULL, floats = NULL, right = NULL;
    assert_invalid(hipsparseCreateCsr(&a, 9, 9, 1, arrays, NULL, arrays, narrow, narrow, 0, HIP_R_64F));
    assert_invalid(
        hipsparseCreateCsr(&a, 1 << 20, 1 << 20, INT32_MAX, arrays, arrays, arrays, narrow, narrow, 1, HIP_R_64F));
    assert_unsupported(hipsparseCreateCoo(&a, 9, 9, 1, arrays, arrays, arrays, HIPSPARSE_INDEX_16U, 0, HIP_R_64F));
    assert_invalid(hipsparseCreateDnMat(&right, 5, 7, 6, arrays, HIP_R_64F, HIPSPARSE_ORDER_ROW));
    assert_null(a);

    const int64_t n = 1 << 20;
    assert_ok(hipsparseCreateCoo(&a, n, n, INT64_C(1) << 32, arrays, arrays, arrays, wide, 0, HIP_R_64F));
    assert_ok(hipsparseCreateDnVec(&shorter, n - 1, arrays, HIP_R_64F) |
              hipsparseCreateDnVec(&floats, n, arrays, HIP_R_32F) | hipsparseCreateDnVec(&right, n, arrays, HIP_R_64F));
    assert_invalid(hipsparseSpMV(sparse, 0, &one, a, shorter, &one, right, HIP_R_64F, 0, NULL));
    assert_invalid(hipsparseSpMV(sparse, 0, &one, a, right, &one, shorter, HIP_R_64F, 0, NULL));
    assert_invalid(hipsparseSpMV(sparse, 3, &one, a, right, &one, right, HIP_R_64F, 0, NULL));
    assert_unsupported(hipsparseSpMV(sparse, 0, &one, a, floats, &one, right, HIP_R_64F, 0, NULL));
    assert_int_equal(hipsparseSpMV(sparse, 0, &one, a, right, &one, right, HIP_R_64F, 0, NULL),
                     HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    assert_ok(hipsparseDestroySpMat(a) | hipsparseDestroyDnVec(shorter) | hipsparseDestroyDnVec(floats) |
              hipsparseDestroyDnVec(right));
}

static void the_library_names_its_version(void **)
{
    int version = 0;
    char revision[64];
    assert_ok(hipsparseGetVersion(sparse, &version) | hipsparseGetGitRevision(sparse, revision));
    assert_int_equal(version / 100000, hipsparseVersionMajor);
    assert_non_null(strstr(revision, "outcrop"));
    assert_int_equal(hipsparseGetVersion(NULL, &version), HIPSPARSE_STATUS_NOT_INITIALIZED);
}

SUITE(sparse_descriptors, TEST(sparse_descriptors_report_their_parts), TEST(dense_descriptors_report_their_parts),
      TEST(operands_that_do_not_fit_are_refused), TEST(the_library_names_its_version));
