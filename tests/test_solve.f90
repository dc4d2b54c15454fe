! Typed arrays through levels 1, 2 and 3 and the solvers, judged by Fortran's own arithmetic.
program test_solve
  use iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_hipblas
  use hipfort_rocblas
  implicit none
  integer, parameter :: n = 37, batch = 3
  real(c_double) :: a(n, n, batch), x(n), y(n), found(n), factors(n, n, batch), identity(n, n, batch), norm
  real(c_double), pointer :: da(:, :, :), db(:, :, :), dx(:), dy(:)
  integer(c_int), pointer :: dpivots(:), dinfo(:)
  type(c_ptr) :: handle
  integer(c_int) :: place, info
  integer :: i

  a = reshape([(sin(real(i, c_double)**2), i=1, size(a))], shape(a))
  x = [(cos(real(i, c_double)), i=1, n)]
  call hipblasCheck(hipblasCreate(handle))
  call hipCheck(hipMalloc(da, source=a))
  call hipCheck(hipMalloc(db, source=a))
  call hipCheck(hipMalloc(dx, source=x))
  call hipCheck(hipMalloc(dy, mold=x))
  call hipCheck(hipMalloc(dpivots, n*batch))
  call hipCheck(hipMalloc(dinfo, batch))

  call rocblasCheck(rocblas_dgemv(handle, rocblas_operation_none, n, n, 2d0, da(:, :, 2), n, dx, 1, 0d0, dy, 1))
  call hipblasCheck(hipblasDaxpy(handle, n, -1d0, dx, 1, dy, 1))
  call hipblasCheck(hipblasDnrm2(handle, n, dy, 1, norm))
  call rocblasCheck(rocblas_idamax(handle, n, dy, 1, place))
  y = 2*matmul(a(:, :, 2), x) - x
  if (abs(norm - norm2(y)) > 1d-12 .or. place /= maxloc(abs(y), 1)) error stop "gemv, axpy, nrm2 or iamax"

  call hipblasCheck(hipblasDgetrfBatched(handle, n, da, n, dpivots, dinfo, batch))
    call hipblasCheck(hipblasDgetrsBatched(handle, HIPBLAS_OP_N, n, n, da, n, dpivots, db, n, info, batch))
  call hipCheck(hipMemcpy(identity, db, hipMemcpyDeviceToHost))
  do i = 1, batch
    if (.not. all(abs(matmul(identity(:, :, i), x) - x) < 1d-9)) error stop "getrf or getrs"
  end do

call rocblasCheck(rocblas_dtrsm(handle, rocblas_side_left, rocblas_fill_upper, rocblas_operation_none, &
                                  rocblas_diagonal_non_unit, n, 1, 1d0, da(1, 1, 1), n, dy(1), n))
  call hipCheck(hipMemcpy(factors, da, hipMemcpyDeviceToHost))
  call hipCheck(hipMemcpy(found, dy, hipMemcpyDeviceToHost))
  if (.not. all([(abs(dot_product(factors(i, i:, 1), found(i:)) - y(i)) < 1d-9, i=1, n)])) error stop "trsm"
  call hipblasCheck(hipblasDestroy(handle))
end program
