/* Set and get of vectors and matrices. A vector is a matrix of one row, whose leading dimension is its increment. */
#include "api/blas/handle.h"

enum direction { TO_DEVICE, TO_HOST };

static rocblas_status transfer(enum direction direction, int64_t rows, int64_t cols, int64_t elem_size,
                               const void *from, int64_t from_ld, void *to, int64_t to_ld, hipStream_t stream)
{
    if (rows == 0 || cols == 0)
        return rocblas_status_success;
    if (rows < 0 || cols < 0 || elem_size <= 0 || from_ld < rows || to_ld < rows)
        return rocblas_status_invalid_size;
    if (!from || !to)
        return rocblas_status_invalid_pointer;

    const struct queue queue = {outcrop_backend(), stream, CURRENT_DEVICE};
    struct allocation device_side = {0};
    if (!queue.backend)
        return rocblas_status_internal_error;
    if (!queue.backend->shares_host_memory) {
        TRY(rocblas_status_of(queue.backend->locate(direction == TO_DEVICE ? to : from, &device_side)));
        if (device_side.type == hipMemoryTypeUnregistered)
            return rocblas_status_internal_error;
    }
    const size_t size = elem_size;
    const struct copy copy = {to, from, to_ld * size, from_ld * size, rows * size, cols};
    return rocblas_status_of(submit(&queue, OPERATION_COPY, &copy));
}

static rocblas_status transfer_now(enum direction direction, int64_t rows, int64_t cols, int64_t elem_size,
                                   const void *from, int64_t from_ld, void *to, int64_t to_ld)
{
    TRY(transfer(direction, rows, cols, elem_size, from, from_ld, to, to_ld, NULL));
    return rows && cols ? rocblas_status_of(outcrop_backend()->stream_synchronize(NULL)) : rocblas_status_success;
}

rocblas_status rocblas_set_vector(rocblas_int n, rocblas_int elem_size, const void *x, rocblas_int incx, void *y,
                                  rocblas_int incy)
{
    return transfer_now(TO_DEVICE, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_set_vector_async(rocblas_int n, rocblas_int elem_size, const void *x, rocblas_int incx, void *y,
                                        rocblas_int incy, hipStream_t stream)
{
    return transfer(TO_DEVICE, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_get_vector(rocblas_int n, rocblas_int elem_size, const void *x, rocblas_int incx, void *y,
                                  rocblas_int incy)
{
    return transfer_now(TO_HOST, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_get_vector_async(rocblas_int n, rocblas_int elem_size, const void *x, rocblas_int incx, void *y,
                                        rocblas_int incy, hipStream_t stream)
{
    return transfer(TO_HOST, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_set_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void *A,
                                  rocblas_int lda, void *B, rocblas_int ldb)
{
    return transfer_now(TO_DEVICE, rows, cols, elem_size, A, lda, B, ldb);
}

rocblas_status rocblas_set_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void *A,
                                        rocblas_int lda, void *B, rocblas_int ldb, hipStream_t stream)
{
    return transfer(TO_DEVICE, rows, cols, elem_size, A, lda, B, ldb, stream);
}

rocblas_status rocblas_get_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void *A,
                                  rocblas_int lda, void *B, rocblas_int ldb)
{
    return transfer_now(TO_HOST, rows, cols, elem_size, A, lda, B, ldb);
}

rocblas_status rocblas_get_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void *A,
                                        rocblas_int lda, void *B, rocblas_int ldb, hipStream_t stream)
{
    return transfer(TO_HOST, rows, cols, elem_size, A, lda, B, ldb, stream);
}

rocblas_status rocblas_set_vector_64(int64_t n, int64_t elem_size, const void *x, int64_t incx, void *y, int64_t incy)
{
    return transfer_now(TO_DEVICE, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_set_vector_async_64(int64_t n, int64_t elem_size, const void *x, int64_t incx, void *y,
                                           int64_t incy, hipStream_t stream)
{
    return transfer(TO_DEVICE, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_get_vector_64(int64_t n, int64_t elem_size, const void *x, int64_t incx, void *y, int64_t incy)
{
    return transfer_now(TO_HOST, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_get_vector_async_64(int64_t n, int64_t elem_size, const void *x, int64_t incx, void *y,
                                           int64_t incy, hipStream_t stream)
{
    return transfer(TO_HOST, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_set_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void *A, int64_t lda, void *B,
                                     int64_t ldb)
{
    return transfer_now(TO_DEVICE, rows, cols, elem_size, A, lda, B, ldb);
}

rocblas_status rocblas_set_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void *A, int64_t lda,
                                           void *B, int64_t ldb, hipStream_t stream)
{
    return transfer(TO_DEVICE, rows, cols, elem_size, A, lda, B, ldb, stream);
}

rocblas_status rocblas_get_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void *A, int64_t lda, void *B,
                                     int64_t ldb)
{
    return transfer_now(TO_HOST, rows, cols, elem_size, A, lda, B, ldb);
}

rocblas_status rocblas_get_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void *A, int64_t lda,
                                           void *B, int64_t ldb, hipStream_t stream)
{
    return transfer(TO_HOST, rows, cols, elem_size, A, lda, B, ldb, stream);
}
