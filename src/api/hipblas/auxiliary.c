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

hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t atomics_mode)
{
    if (!name_of_hipblasAtomicsMode_t(atomics_mode))
        return HIPBLAS_STATUS_INVALID_ENUM;
    return hipblas_status(rocblas_set_atomics_mode(handle, (rocblas_atomics_mode)atomics_mode));
}

hipblasStatus_t hipblasGetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t *atomics_mode)
{
    return hipblas_status(rocblas_get_atomics_mode(handle, (rocblas_atomics_mode *)atomics_mode));
}

hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode)
{
    if ((unsigned)mode > HIPBLAS_XF32_XDL_MATH)
        return HIPBLAS_STATUS_NOT_SUPPORTED;
    return hipblas_status(rocblas_set_math_mode(handle, (rocblas_math_mode)mode));
}

hipblasStatus_t hipblasGetMathMode(hipblasHandle_t handle, hipblasMath_t *mode)
{
    return hipblas_status(rocblas_get_math_mode(handle, (rocblas_math_mode *)mode));
}

hipblasStatus_t hipblasSetBatchAlphaStride(hipblasHandle_t handle, hipblasStride alpha_stride)
{
    return hipblas_status(rocblas_set_batch_alpha_stride(handle, alpha_stride));
}

hipblasStatus_t hipblasGetBatchAlphaStride(hipblasHandle_t handle, hipblasStride *alpha_stride)
{
    return hipblas_status(rocblas_get_batch_alpha_stride(handle, alpha_stride));
}

hipblasStatus_t hipblasSetBatchBetaStride(hipblasHandle_t handle, hipblasStride beta_stride)
{
    return hipblas_status(rocblas_set_batch_beta_stride(handle, beta_stride));
}

hipblasStatus_t hipblasGetBatchBetaStride(hipblasHandle_t handle, hipblasStride *beta_stride)
{
    return hipblas_status(rocblas_get_batch_beta_stride(handle, beta_stride));
}

hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *addr, size_t size)
{
    return hipblas_status(rocblas_set_workspace(handle, addr, size));
}

hipblasStatus_t hipblasGetVersion(hipblasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return HIPBLAS_STATUS_INVALID_VALUE;
    *version = 10000 * hipblasVersionMajor + 100 * hipblasVersionMinor + hipblasVersionPatch;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasGetProperty(hipblasLibraryProperty_t type, int *value)
{
    static const int parts[] = {hipblasVersionMajor, hipblasVersionMinor, hipblasVersionPatch};
    if (!value || (unsigned)type >= COUNT(parts))
        return HIPBLAS_STATUS_INVALID_VALUE;
    *value = parts[type];
    return HIPBLAS_STATUS_SUCCESS;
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
