/* hipBLAS's handle is rocBLAS's, and these calls are rocBLAS's under other names. */
#include "api/hipblas/convert.h"

hipblasStatus_t hipblasCreate(hipblasHandle_t *handle)
{
    if (!handle)
        return HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
    return hipblas_status(rocblas_create_handle((rocblas_handle *)handle));
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) { return hipblas_status(rocblas_destroy_handle(handle)); }

hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t streamId)
{
    return hipblas_status(rocblas_set_stream(handle, streamId));
}

hipblasStatus_t hipblasGetStream(hipblasHandle_t handle, hipStream_t *streamId)
{
    return hipblas_status(rocblas_get_stream(handle, streamId));
}

hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode)
{
    if (!name_of_hipblasPointerMode_t(mode))
        return HIPBLAS_STATUS_INVALID_ENUM;
    return hipblas_status(rocblas_set_pointer_mode(handle, (rocblas_pointer_mode)mode));
}

hipblasStatus_t hipblasGetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t *mode)
{
    return hipblas_status(rocblas_get_pointer_mode(handle, (rocblas_pointer_mode *)mode));
}

const char *hipblasStatusToString(hipblasStatus_t status)
{
    const char *name = name_of_hipblasStatus_t(status);
    return name ? name : "<undefined hipblasStatus_t value>";
}

hipblasStatus_t hipblasSetVector(int n, int elem_size, const void *x, int incx, void *y, int incy)
{
    return hipblas_status(rocblas_set_vector(n, elem_size, x, incx, y, incy));
}

hipblasStatus_t hipblasSetVectorAsync(int n, int elem_size, const void *x, int incx, void *y, int incy,
                                      hipStream_t stream)
{
    return hipblas_status(rocblas_set_vector_async(n, elem_size, x, incx, y, incy, stream));
}

hipblasStatus_t hipblasGetVector(int n, int elem_size, const void *x, int incx, void *y, int incy)
{
    return hipblas_status(rocblas_get_vector(n, elem_size, x, incx, y, incy));
}

hipblasStatus_t hipblasGetVectorAsync(int n, int elem_size, const void *x, int incx, void *y, int incy,
                                      hipStream_t stream)
{
    return hipblas_status(rocblas_get_vector_async(n, elem_size, x, incx, y, incy, stream));
}

hipblasStatus_t hipblasSetMatrix(int rows, int cols, int elem_size, const void *A, int lda, void *B, int ldb)
{
    return hipblas_status(rocblas_set_matrix(rows, cols, elem_size, A, lda, B, ldb));
}

hipblasStatus_t hipblasSetMatrixAsync(int rows, int cols, int elem_size, const void *A, int lda, void *B, int ldb,
                                      hipStream_t stream)
{
    return hipblas_status(rocblas_set_matrix_async(rows, cols, elem_size, A, lda, B, ldb, stream));
}

hipblasStatus_t hipblasGetMatrix(int rows, int cols, int elem_size, const void *A, int lda, void *B, int ldb)
{
    return hipblas_status(rocblas_get_matrix(rows, cols, elem_size, A, lda, B, ldb));
}

hipblasStatus_t hipblasGetMatrixAsync(int rows, int cols, int elem_size, const void *A, int lda, void *B, int ldb,
                                      hipStream_t stream)
{
    return hipblas_status(rocblas_get_matrix_async(rows, cols, elem_size, A, lda, B, ldb, stream));
}
