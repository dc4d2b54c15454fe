! Multigrid for Poisson's equation on a square. Each coarse matrix is the Galerkin product R A P, with R = P^T.
! It checks each product against its factors, and the residual that the V-cycles leave.
program galerkin
  use, intrinsic :: iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_hipsparse
  implicit none

  integer, parameter :: dp = c_double, depth = 7, plain = HIPSPARSE_OPERATION_NON_TRANSPOSE

  ! CSR, counting from 1, in managed memory.
  type :: csr
    integer(c_int) :: rows, cols, nnz
    integer(c_int), pointer :: row_ptr(:), col(:)
    real(dp), pointer :: val(:)
  end type

  type :: level
    type(csr) :: a, p, r
    type(c_ptr) :: info
    real(dp), pointer :: x(:), b(:), work(:)
  end type

  type(level) :: levels(depth)
  type(c_ptr) :: sparse, descr, buffer
  real(dp) :: residual, mismatch
  integer :: l, step

  call hipsparseCheck(hipsparseCreate(sparse))
  call hipsparseCheck(hipsparseCreateMatDescr(descr))
  call hipsparseCheck(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE))

  ! Level l has 2^l - 1 points a side.
  levels(depth)%a = stencil(2**depth - 1, 1, real([0, -1, 0, -1, 4, -1, 0, -1, 0], dp))
  do l = depth, 2, -1
    levels(l)%r = stencil(2**l - 1, 2, real([1, 2, 1, 2, 4, 2, 1, 2, 1], dp) / 4)
    levels(l)%p = transposed(levels(l)%r)
    levels(l - 1)%a = times(levels(l)%r, times(levels(l)%a, levels(l)%p))
  end do
  do l = 1, depth
    call prepare(levels(l))
  end do
  mismatch = maxval([(galerkin_error(levels(l), levels(l - 1)), l = 2, depth)])

  associate (fine => levels(depth))
    fine%b = 1
    fine%x = 0
    do step = 1, 30
      call v_cycle(depth)
      call find_residual(fine)
      call hipCheck(hipDeviceSynchronize())
      residual = norm2(fine%work) / norm2(fine%b)
      if (residual < 1e-10_dp) exit
    end do
    print '(i0, a, es7.1, a, es7.1, a, i0, a)', fine%a%rows, " unknowns: R A P is off by ", mismatch, &
      ", and the relative residual is ", residual, " after ", step, " V-cycles"
  end associate
  if (.not. (mismatch < 1e-12_dp .and. residual < 1e-10_dp)) error stop "wrong"

  do l = 1, depth
    call hipsparseCheck(hipsparseDestroyCsrsv2Info(levels(l)%info))
  end do
  call hipsparseCheck(hipsparseDestroyMatDescr(descr))
  call hipsparseCheck(hipsparseDestroy(sparse))
  call hipCheck(hipDeviceReset()) ! frees the arrays

contains

  subroutine allocate_entries(a)
    type(csr), intent(inout) :: a
    call hipCheck(hipMallocManaged(a%col, a%nnz, hipMemAttachGlobal))
    call hipCheck(hipMallocManaged(a%val, a%nnz, hipMemAttachGlobal))
  end subroutine

  type(csr) function matrix(rows, cols, nnz) result(a)
    integer, intent(in) :: rows, cols, nnz
    a = csr(rows, cols, nnz, null(), null(), null())
    call hipCheck(hipMallocManaged(a%row_ptr, rows + 1, hipMemAttachGlobal))
    if (nnz > 0) call allocate_entries(a)
  end function

  ! A row of 3 by 3 weights at every point of a grid, or at every second one.
  type(csr) function stencil(side, spacing, weights) result(a)
    integer, intent(in) :: side, spacing
    real(dp), intent(in) :: weights(-1:1, -1:1)
    integer :: points, row, x, y, dx, dy
    points = side / spacing
    a = matrix(points**2, side**2, 9 * points**2)
    a%nnz = 0
    do row = 1, a%rows
      a%row_ptr(row) = a%nnz + 1
      do dy = -1, 1
        do dx = -1, 1
          x = spacing * (mod(row - 1, points) + 1) + dx
          y = spacing * ((row - 1) / points + 1) + dy
          if (min(x, y) < 1 .or. max(x, y) > side .or. .not. abs(weights(dx, dy)) > 0) cycle
          a%nnz = a%nnz + 1
          a%col(a%nnz) = (y - 1) * side + x
          a%val(a%nnz) = weights(dx, dy)
        end do
      end do
    end do
    a%row_ptr(a%rows + 1) = a%nnz + 1
  end function

  type(csr) function transposed(a) result(t)
    type(csr), intent(in) :: a
    t = matrix(a%cols, a%rows, a%nnz)
    call hipsparseCheck(hipsparseDcsr2csc(sparse, a%rows, a%cols, a%nnz, a%val, a%row_ptr, a%col, t%val, t%col, &
                                          t%row_ptr, HIPSPARSE_ACTION_NUMERIC, HIPSPARSE_INDEX_BASE_ONE))
  end function

  type(csr) function times(a, b) result(c)
    type(csr), intent(in) :: a, b
    c = matrix(a%rows, b%cols, 0)
    call hipsparseCheck(hipsparseXcsrgemmNnz(sparse, plain, plain, a%rows, b%cols, a%cols, descr, a%nnz, a%row_ptr, &
                                             a%col, descr, b%nnz, b%row_ptr, b%col, descr, c%row_ptr, c%nnz))
    call allocate_entries(c)
    call hipsparseCheck(hipsparseDcsrgemm(sparse, plain, plain, a%rows, b%cols, a%cols, descr, a%nnz, a%val, &
                                          a%row_ptr, a%col, descr, b%nnz, b%val, b%row_ptr, b%col, descr, c%val, &
                                          c%row_ptr, c%col))
  end function

  ! y = alpha A x + beta y
  subroutine multiply(alpha, a, x, beta, y)
    real(dp), intent(in) :: alpha, beta
    type(csr), intent(in) :: a
    real(dp), pointer, intent(in) :: x(:), y(:)
    call hipsparseCheck(hipsparseDcsrmv(sparse, plain, a%rows, a%cols, a%nnz, alpha, descr, a%val, a%row_ptr, a%col, &
                                        x, beta, y))
  end subroutine

  ! The smoother is Gauss-Seidel's, which solves with the lower triangle.
  subroutine prepare(v)
    type(level), intent(inout) :: v
    integer(c_size_t) :: bytes
    call hipCheck(hipMallocManaged(v%x, v%a%rows, hipMemAttachGlobal))
    call hipCheck(hipMallocManaged(v%b, v%a%rows, hipMemAttachGlobal))
    call hipCheck(hipMallocManaged(v%work, v%a%rows, hipMemAttachGlobal))
    call hipsparseCheck(hipsparseCreateCsrsv2Info(v%info))
    call hipsparseCheck(hipsparseDcsrsv2_bufferSizeExt(sparse, plain, v%a%rows, v%a%nnz, descr, v%a%val, v%a%row_ptr, &
                                                       v%a%col, v%info, bytes))
    call hipCheck(hipMalloc(buffer, bytes)) ! the last and largest serves every level
    call hipsparseCheck(hipsparseDcsrsv2_analysis(sparse, plain, v%a%rows, v%a%nnz, descr, v%a%val, v%a%row_ptr, &
                                                  v%a%col, v%info, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer))
  end subroutine

  ! How far (R A P) x is from R (A (P x)), for a random x.
  real(dp) function galerkin_error(fine, coarse)
    type(level), intent(in) :: fine, coarse
    call random_number(coarse%x)
    call multiply(1.0_dp, fine%p, coarse%x, 0.0_dp, fine%x)
    call multiply(1.0_dp, fine%a, fine%x, 0.0_dp, fine%work)
    call multiply(1.0_dp, fine%r, fine%work, 0.0_dp, coarse%work)
    call multiply(-1.0_dp, coarse%a, coarse%x, 1.0_dp, coarse%work)
    call hipCheck(hipDeviceSynchronize())
    galerkin_error = maxval(abs(coarse%work))
  end function

  subroutine find_residual(v)
    type(level), intent(in) :: v
    call hipCheck(hipMemcpy(v%work, v%b, hipMemcpyDeviceToDevice))
    call multiply(-1.0_dp, v%a, v%x, 1.0_dp, v%work)
  end subroutine

  subroutine smooth(v)
    type(level), intent(in) :: v
    call find_residual(v)
    call hipsparseCheck(hipsparseDcsrsv2_solve(sparse, plain, v%a%rows, v%a%nnz, 1.0_dp, descr, v%a%val, v%a%row_ptr, &
                                               v%a%col, v%info, v%work, v%work, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer))
    call hipCheck(hipDeviceSynchronize())
    v%x = v%x + v%work
  end subroutine

  recursive subroutine v_cycle(at)
    integer, intent(in) :: at
    call smooth(levels(at))
    if (at == 1) return
    levels(at - 1)%x = 0
    call find_residual(levels(at))
    call multiply(1.0_dp, levels(at)%r, levels(at)%work, 0.0_dp, levels(at - 1)%b)
    call v_cycle(at - 1)
    call multiply(1.0_dp, levels(at)%p, levels(at - 1)%x, 1.0_dp, levels(at)%x)
    call smooth(levels(at))
  end subroutine

end program
