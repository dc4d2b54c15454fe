! The five headline routines from Fortran, through hipfort's modules.
! Each routine runs twice; the second run is timed, and every element of the result is checked.
program headline
  use, intrinsic :: iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_rocblas
  use hipfort_hipblas
  use hipfort_hipsparse
  implicit none

  integer, parameter :: sp = c_float, dp = c_double, i8 = c_int64_t, side = 16, batch = 10000
  type(hipDeviceProp_t) :: device
  type(c_ptr) :: blas, sparse
  integer(i8) :: started
  integer :: run

  call hipCheck(hipGetDeviceProperties(device, 0))
  print '(*(a))', "From Fortran, on ", device%name(:findloc(device%name == c_null_char, .true., 1) - 1), ":"
  call hipblasCheck(hipblasCreate(blas))
  call hipsparseCheck(hipsparseCreate(sparse))
  call hgemm()
  call grouped_dgemm()
  call cgeru()
  call zdgmm()
  call csrgemm2()
  call hipsparseCheck(hipsparseDestroy(sparse))
  call hipblasCheck(hipblasDestroy(blas))
  call hipCheck(hipDeviceReset()) ! frees the device's arrays

contains

  subroutine start_clock()
    call hipCheck(hipDeviceSynchronize())
    call system_clock(started)
  end subroutine

  real(dp) function seconds()
    integer(i8) :: now, rate
    call hipCheck(hipDeviceSynchronize())
    call system_clock(now, rate)
    seconds = real(now - started, dp) / rate
  end function

  subroutine report(routine, problem, right, time, work, unit)
    character(*), intent(in) :: routine, problem, unit
    logical, intent(in) :: right
    real(dp), intent(in) :: time, work
    print '(2x, a, t35, a, t68, a, f10.3, a, f11.1, 1x, a)', routine, problem, merge("right", "WRONG", right), &
        time * 1e3_dp, " ms", work / time * 1e-9_dp, unit
    if (.not. right) error stop
  end subroutine

  ! Fortran has no half precision, so the arrays hold its bits. A permutation times B moves B's rows.
  subroutine hgemm()
    integer, parameter :: n = 1024
    integer(c_int16_t), parameter :: one = int(z'3c00', c_int16_t), zero = 0
    integer(c_int16_t), allocatable :: a(:, :), b(:, :)
    integer(c_int16_t), pointer :: da(:, :), db(:, :), dc(:, :)
    real(dp) :: time
    integer :: i, j

    allocate (a(n, n), b(n, n))
    do concurrent (i = 1:n, j = 1:n)
      a(i, j) = merge(one, zero, j == mod(i, n) + 1)
      b(i, j) = one + int(mod(i * j, 1021), c_int16_t)
    end do
    call hipCheck(hipMalloc(da, source=a))
    call hipCheck(hipMalloc(db, source=b))
    call hipCheck(hipMalloc(dc, n, n))
    do run = 1, 2
      call start_clock()
      call hipblasCheck(hipblasHgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_N, n, n, n, one, da, n, db, n, zero, dc, n))
    end do
    time = seconds()
    call hipCheck(hipMemcpy(a, dc, hipMemcpyDeviceToHost))
    call report("hipblasHgemm", "1024 x 1024 x 1024", all(a == cshift(b, 1)), time, 2.0_dp * n**3, "GFLOP/s")
  end subroutine

  ! Each problem squares a corner of its own 32 x 32 matrix.
  subroutine grouped_dgemm()
    integer, parameter :: problems = 1500
    integer(c_int) :: none(3) = HIPBLAS_OP_N
    integer(i8) :: sides(3) = [13, 23, 32], ld(3) = 32, sizes(3) = 500, n
    real(dp) :: alpha(3) = 2, beta(3) = 0, time
    real(dp), allocatable :: a(:, :, :), c(:, :, :)
    real(dp), pointer :: da(:, :, :), dc(:, :, :)
    type(c_ptr), target :: entries(problems, 2)
    type(c_ptr) :: tables(2)
    logical :: right
    integer :: p

    allocate (a(32, 32, problems), c(32, 32, problems))
    call random_number(a)
    call hipCheck(hipMalloc(da, source=a))
    call hipCheck(hipMalloc(dc, mold=c))
    do p = 1, problems
      entries(p, :) = [c_loc(da(1, 1, p)), c_loc(dc(1, 1, p))]
    end do
    do p = 1, 2
      call hipCheck(hipMalloc(tables(p), c_sizeof(entries) / 2))
      call hipCheck(hipMemcpy(tables(p), c_loc(entries(1, p)), c_sizeof(entries) / 2, hipMemcpyHostToDevice))
    end do
    do run = 1, 2
      call start_clock()
      call hipblasCheck(hipblasDgemmGroupedBatched_64(blas, none, none, sides, sides, sides, alpha, tables(1), ld, &
          tables(1), ld, beta, tables(2), ld, 3_i8, sizes))
    end do
    time = seconds()
    call hipCheck(hipMemcpy(c, dc, hipMemcpyDeviceToHost))
    right = .true.
    do p = 1, problems
      n = sides((p - 1) / 500 + 1)
      right = right .and. all(abs(c(:n, :n, p) - 2 * matmul(a(:n, :n, p), a(:n, :n, p))) < 1e-12_dp)
    end do
    call report("hipblasDgemmGroupedBatched_64", "500 each of side 13, 23 and 32", right, time, &
        2.0_dp * sum(sizes * sides**3), "GFLOP/s")
  end subroutine

  function random_complex(rows, cols) result(z)
    integer, intent(in) :: rows, cols
    complex(dp), allocatable :: z(:, :)
    real(dp), allocatable :: parts(:, :, :)
    allocate (parts(rows, cols, 2))
    call random_number(parts)
    z = cmplx(parts(:, :, 1), parts(:, :, 2), dp)
  end function

  subroutine cgeru()
    complex(sp), parameter :: alpha = (0, 1)
    complex(sp), allocatable :: x(:, :), a(:, :, :)
    complex(sp), pointer :: dx(:, :), da(:, :, :)
    real(dp) :: time

    allocate (x(side, batch), a(side, side, batch), source=(1.0_sp, 0.0_sp))
    x = cmplx(random_complex(side, batch), kind=sp)
    call hipCheck(hipMalloc(dx, source=x))
    call hipCheck(hipMalloc(da, source=a))
    do run = 1, 2
      call start_clock()
      call rocblasCheck(rocblas_cgeru_strided_batched(blas, side, side, alpha, dx, 1, int(side, i8), dx, 1, &
          int(side, i8), da, side, int(side**2, i8), batch))
    end do
    time = seconds()
    call hipCheck(hipMemcpy(a, da, hipMemcpyDeviceToHost))
    call report("rocblas_cgeru_strided_batched", "10000 of 16 x 16", &
        all(abs(a - 1 - 2 * alpha * spread(x, 2, side) * spread(x, 1, side)) < 1e-5), time, 16.0_dp * size(a), "GB/s")
  end subroutine

  ! The last dimension of each array is the batch: no table of pointers is needed.
  subroutine zdgmm()
    complex(dp), allocatable :: x(:, :), a(:, :, :), c(:, :, :)
    complex(dp), pointer :: dx(:, :), da(:, :, :), dc(:, :, :)
    real(dp) :: time

    allocate (x(side, batch), a(side, side, batch), c(side, side, batch))
    x = random_complex(side, batch)
    a = reshape(random_complex(side**2, batch), shape(a))
    call hipCheck(hipMalloc(dx, source=x))
    call hipCheck(hipMalloc(da, source=a))
    call hipCheck(hipMalloc(dc, mold=c))
    do run = 1, 2
      call start_clock()
      call rocblasCheck(rocblas_zdgmm_batched(blas, rocblas_side_left, side, side, da, side, dx, 1, dc, side, batch))
    end do
    time = seconds()
    call hipCheck(hipMemcpy(c, dc, hipMemcpyDeviceToHost))
    call report("rocblas_zdgmm_batched", "10000 of 16 x 16", all(abs(c - a * spread(x, 2, side)) < 1e-14_dp), time, &
        32.0_dp * size(a), "GB/s")
  end subroutine

  ! The square of a ring's second difference (1, -2, 1) is the fourth: (1, -4, 6, -4, 1). nnzD = 0 leaves D out.
  subroutine csrgemm2()
    integer :: n = 200000, nnz, i
    complex(dp), parameter :: alpha = (0, 1), beta = 0, fourth(0:4) = [1, -4, 6, -4, 1]
    complex(dp), pointer :: val(:), c_val(:)
    integer(c_int), pointer :: ptr(:), col(:), c_rows(:), c_col(:)
    complex(dp), allocatable :: values(:)
    integer(c_int), allocatable :: places(:)
    type(c_ptr) :: descr, info, buffer
    integer(c_size_t) :: bytes
    real(dp) :: time

    call hipsparseCheck(hipsparseCreateMatDescr(descr))
    call hipsparseCheck(hipsparseCreateCsrgemm2Info(info))
    call hipCheck(hipMalloc(ptr, source=[(3 * i, i = 0, n)]))
    call hipCheck(hipMalloc(col, source=[(modulo([i - 1, i, i + 1], n), i = 0, n - 1)]))
    call hipCheck(hipMalloc(val, source=[complex(dp) :: (1, -2, 1, i = 1, n)]))
    call hipCheck(hipMalloc(c_rows, n + 1))
    call hipsparseCheck(hipsparseZcsrgemm2_bufferSizeExt(sparse, n, n, n, alpha, descr, 3 * n, ptr, col, descr, 3 * n, &
        ptr, col, beta, descr, 0, ptr, col, info, bytes))
    call hipCheck(hipMalloc(buffer, bytes))
    do run = 1, 2
      call start_clock()
      call hipsparseCheck(hipsparseXcsrgemm2Nnz(sparse, n, n, n, descr, 3 * n, ptr, col, descr, 3 * n, ptr, col, &
          descr, 0, ptr, col, descr, c_rows, nnz, info, buffer))
      if (run == 1) call hipCheck(hipMalloc(c_col, nnz))
      if (run == 1) call hipCheck(hipMalloc(c_val, nnz))
      call hipsparseCheck(hipsparseZcsrgemm2(sparse, n, n, n, alpha, descr, 3 * n, val, ptr, col, descr, 3 * n, val, &
          ptr, col, beta, descr, 0, val, ptr, col, descr, c_val, c_rows, c_col, info, buffer))
    end do
    time = seconds()
    allocate (values(nnz), places(nnz))
    call hipCheck(hipMemcpy(values, c_val, hipMemcpyDeviceToHost))
    call hipCheck(hipMemcpy(places, c_col, hipMemcpyDeviceToHost))
    places = modulo(places - [(i / 5, i = 0, nnz - 1)] + 2, n)
    call report("hipsparseZcsrgemm2", "200000 rows of 3, squared", &
        nnz == 5 * n .and. all(places < 5) .and. all(values == alpha * fourth(min(places, 4))), time, 72.0_dp * n, &
        "GFLOP/s")
    call hipsparseCheck(hipsparseDestroyCsrgemm2Info(info))
    call hipsparseCheck(hipsparseDestroyMatDescr(descr))
  end subroutine
end program
