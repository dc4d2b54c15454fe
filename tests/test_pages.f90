! The 15 specific procedures of hipfort's pages for the five headline routines. Each is called with the pages' keywords,
! by its own name and through its generic. The data are small whole numbers, so Fortran's own arithmetic judges exactly.
program test_pages
  use, intrinsic :: iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_rocblas
  use hipfort_hipblas
  use hipfort_hipsparse
  implicit none

  integer, parameter :: dp = c_double, i8 = c_int64_t, m = 3, n = 2, batch = 4
  type(c_ptr) :: blas = c_null_ptr
  integer :: checks = 0

  call hipblasCheck(hipblasCreate(blas))
  call test_hgemm()
  call test_grouped()
  call test_cgeru()
  call test_zdgmm()
  call test_csrgemm2()
  call hipblasCheck(hipblasDestroy(blas))
  print '(i0, a)', checks, " checks passed"

contains

  subroutine expect(holds, what, form)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    integer, intent(in) :: form
    checks = checks + 1
    if (holds) return
    print '(a, a, i0)', what, " is wrong in form ", form
    error stop
  end subroutine

  function numbers(count, seed)
    integer, intent(in) :: count, seed
    complex(dp) :: numbers(count)
    integer :: i
    numbers = [(cmplx(mod(i * 7 + seed, 11) - 5, mod(i * i + seed, 7) - 3, dp), i = 1, count)]
  end function

  type(c_ptr) function device_table(entries)
    type(c_ptr), target, intent(in) :: entries(batch)
    call hipCheck(hipMalloc(device_table, c_sizeof(entries)))
    call hipCheck(hipMemcpy(device_table, c_loc(entries), c_sizeof(entries), hipMemcpyHostToDevice))
  end function

  subroutine test_hgemm()
    integer(c_int16_t), parameter :: bits(0:8) = int([0, 15360, 16384, 16896, 17408, 17664, 17920, 18176, 18432], c_int16_t)
    integer, parameter :: a(2, 2) = reshape([1, 0, 2, 1], [2, 2]), b(2, 2) = reshape([1, 1, 1, 0], [2, 2])
    integer(c_int16_t), target :: two = bits(2), zero = bits(0), c(4)
    integer(c_int16_t), pointer :: da(:), db(:), dc(:)
    integer :: form

    call hipCheck(hipMalloc(da, source=bits(reshape(a, [4]))))
    call hipCheck(hipMalloc(db, source=bits(reshape(b, [4]))))
    do form = 1, 3
      call hipCheck(hipMalloc(dc, source=bits([8, 8, 8, 8])))
      select case (form)
      case (1)
        call hipblasCheck(hipblasHgemm_(handle=blas, transa=HIPBLAS_OP_N, transb=HIPBLAS_OP_T, m=2, n=2, k=2, &
            alpha=c_loc(two), ap=c_loc(da), lda=2, bp=c_loc(db), ldb=2, beta=c_loc(zero), cp=c_loc(dc), ldc=2))
      case (2)
        call hipblasCheck(hipblasHgemm(handle=blas, transa=HIPBLAS_OP_N, transb=HIPBLAS_OP_T, m=2, n=2, k=2, &
            alpha=c_loc(two), ap=c_loc(da), lda=2, bp=c_loc(db), ldb=2, beta=c_loc(zero), cp=c_loc(dc), ldc=2))
      case (3)
        call hipblasCheck(hipblasHgemm(handle=blas, transa=HIPBLAS_OP_N, transb=HIPBLAS_OP_T, m=2, n=2, k=2, &
            alpha=two, ap=da, lda=2, bp=db, ldb=2, beta=zero, cp=dc, ldc=2))
      end select
      call hipCheck(hipMemcpy(c, dc, hipMemcpyDeviceToHost))
      call expect(all(c == bits(reshape(2 * matmul(a, transpose(b)), [4]))), "hipblasHgemm", form)
      call hipCheck(hipFree(dc))
    end do
    call hipCheck(hipFree(da))
    call hipCheck(hipFree(db))
  end subroutine

  ! Two groups of two problems; the second group transposes A.
  subroutine test_grouped()
    integer(c_int), target :: ta(2) = [HIPBLAS_OP_N, HIPBLAS_OP_T], tb(2) = HIPBLAS_OP_N
    integer(i8), target :: ms(2) = m, ns(2) = n, sizes(2) = 2
    real(dp), target :: alpha(2) = [2, 3], beta(2) = [1, -1]
    real(dp) :: a(m, m, batch), b(m, n, batch), c(m, n, batch), want(m, n, batch), got(m, n, batch)
    real(dp), pointer :: da(:, :, :), db(:, :, :), dc(:, :, :)
    type(c_ptr) :: as, bs, cs
    integer :: form, p

    a = reshape(real(numbers(size(a), 1)), shape(a))
    b = reshape(real(numbers(size(b), 2)), shape(b))
    c = reshape(real(numbers(size(c), 3)), shape(c))
    do p = 1, 2
      want(:, :, p) = 2 * matmul(a(:, :, p), b(:, :, p)) + c(:, :, p)
      want(:, :, p + 2) = 3 * matmul(transpose(a(:, :, p + 2)), b(:, :, p + 2)) - c(:, :, p + 2)
    end do
    call hipCheck(hipMalloc(da, source=a))
    call hipCheck(hipMalloc(db, source=b))
    call hipCheck(hipMalloc(dc, mold=c))
    as = device_table([(c_loc(da(1, 1, p)), p = 1, batch)])
    bs = device_table([(c_loc(db(1, 1, p)), p = 1, batch)])
    cs = device_table([(c_loc(dc(1, 1, p)), p = 1, batch)])
    do form = 1, 6
      call hipCheck(hipMemcpy(dc, c, hipMemcpyHostToDevice))
      select case (form)
      case (1)
        call hipblasCheck(hipblasDgemmGroupedBatched_64_(handle=blas, transa_array=c_loc(ta), &
            transb_array=c_loc(tb), m_array=c_loc(ms), n_array=c_loc(ns), k_array=c_loc(ms), alpha_array=c_loc(alpha), &
            aarray=as, lda_array=c_loc(ms), barray=bs, ldb_array=c_loc(ms), beta_array=c_loc(beta), carray=cs, &
            ldc_array=c_loc(ms), group_count=2_i8, group_size=c_loc(sizes)))
      case (2)
        call hipblasCheck(hipblasDgemmGroupedBatched_64(handle=blas, transa_array=c_loc(ta), &
            transb_array=c_loc(tb), m_array=c_loc(ms), n_array=c_loc(ns), k_array=c_loc(ms), alpha_array=c_loc(alpha), &
            aarray=as, lda_array=c_loc(ms), barray=bs, ldb_array=c_loc(ms), beta_array=c_loc(beta), carray=cs, &
            ldc_array=c_loc(ms), group_count=2_i8, group_size=c_loc(sizes)))
      case (3)
        call hipblasCheck(hipblasDgemmGroupedBatched_64_rank_0(handle=blas, transa_array=ta(1), &
            transb_array=tb(1), m_array=ms(1), n_array=ns(1), k_array=ms(1), alpha_array=alpha(1), aarray=as, &
            lda_array=ms(1), barray=bs, ldb_array=ms(1), beta_array=beta(1), carray=cs, ldc_array=ms(1), &
            group_count=2_i8, group_size=sizes(1)))
      case (4)
        call hipblasCheck(hipblasDgemmGroupedBatched_64(handle=blas, transa_array=ta(1), transb_array=tb(1), &
            m_array=ms(1), n_array=ns(1), k_array=ms(1), alpha_array=alpha(1), aarray=as, lda_array=ms(1), barray=bs, &
            ldb_array=ms(1), beta_array=beta(1), carray=cs, ldc_array=ms(1), group_count=2_i8, group_size=sizes(1)))
      case (5)
        call hipblasCheck(hipblasDgemmGroupedBatched_64_rank_1(handle=blas, transa_array=ta, transb_array=tb, &
            m_array=ms, n_array=ns, k_array=ms, alpha_array=alpha, aarray=as, lda_array=ms, barray=bs, ldb_array=ms, &
            beta_array=beta, carray=cs, ldc_array=ms, group_count=2_i8, group_size=sizes))
      case (6)
        call hipblasCheck(hipblasDgemmGroupedBatched_64(handle=blas, transa_array=ta, transb_array=tb, m_array=ms, &
            n_array=ns, k_array=ms, alpha_array=alpha, aarray=as, lda_array=ms, barray=bs, ldb_array=ms, &
            beta_array=beta, carray=cs, ldc_array=ms, group_count=2_i8, group_size=sizes))
      end select
      call hipCheck(hipMemcpy(got, dc, hipMemcpyDeviceToHost))
      call expect(all(got == want), "hipblasDgemmGroupedBatched_64", form)
    end do
    call free_all([c_loc(da), c_loc(db), c_loc(dc), as, bs, cs])
  end subroutine

  subroutine free_all(addresses)
    type(c_ptr), intent(in) :: addresses(:)
    integer :: i
    do i = 1, size(addresses)
      call hipCheck(hipFree(addresses(i)))
    end do
  end subroutine

  subroutine test_cgeru()
    integer, parameter :: sp = c_float
    integer(i8), parameter :: sx = m, sy = n, sa = m * n
    complex(sp) :: alpha = (2, -1), x(m, batch), y(n, batch), a(m, n, batch), want(m, n, batch), got(m, n, batch)
    complex(sp), pointer :: dx(:), dy(:), da(:), da2(:, :), dx2(:, :), dy2(:, :), da3(:, :, :)
    integer :: form, p

    x = reshape(cmplx(numbers(size(x), 1), kind=sp), shape(x))
    y = reshape(cmplx(numbers(size(y), 2), kind=sp), shape(y))
    a = reshape(cmplx(numbers(size(a), 3), kind=sp), shape(a))
    do p = 1, batch
      want(:, :, p) = a(:, :, p) + alpha * matmul(x(:, p:p), transpose(y(:, p:p)))
    end do
    call hipCheck(hipMalloc(dx, source=reshape(x, [size(x)])))
    call hipCheck(hipMalloc(dy, source=reshape(y, [size(y)])))
    call hipCheck(hipMalloc(da, size(a)))
    dx2(1:m, 1:batch) => dx
    dy2(1:n, 1:batch) => dy
    da2(1:m, 1:n * batch) => da
    da3(1:m, 1:n, 1:batch) => da
    do form = 1, 9
      call hipCheck(hipMemcpy(da3, a, hipMemcpyHostToDevice))
      select case (form)
      case (1)
        call rocblasCheck(rocblas_cgeru_strided_batched_(handle=blas, m=m, n=n, alpha=alpha, x=c_loc(dx), incx=1, &
            stridex=sx, y=c_loc(dy), incy=1, stridey=sy, A=c_loc(da), lda=m, strideA=sa, batch_count=batch))
      case (2)
        call rocblasCheck(rocblas_cgeru_strided_batched(handle=blas, m=m, n=n, alpha=alpha, x=c_loc(dx), incx=1, &
            stridex=sx, y=c_loc(dy), incy=1, stridey=sy, A=c_loc(da), lda=m, strideA=sa, batch_count=batch))
      case (3)
        call rocblasCheck(rocblas_cgeru_strided_batched_rank_0(handle=blas, m=m, n=n, alpha=alpha, x=dx(1), &
            incx=1, stridex=sx, y=dy(1), incy=1, stridey=sy, A=da(1), lda=m, strideA=sa, batch_count=batch))
      case (4)
        call rocblasCheck(rocblas_cgeru_strided_batched(handle=blas, m=m, n=n, alpha=alpha, x=dx(1), incx=1, &
            stridex=sx, y=dy(1), incy=1, stridey=sy, A=da(1), lda=m, strideA=sa, batch_count=batch))
      case (5)
        call rocblasCheck(rocblas_cgeru_strided_batched_rank_1(handle=blas, m=m, n=n, alpha=alpha, x=dx, incx=1, &
            stridex=sx, y=dy, incy=1, stridey=sy, A=da, lda=m, strideA=sa, batch_count=batch))
      case (6)
        call rocblasCheck(rocblas_cgeru_strided_batched(handle=blas, m=m, n=n, alpha=alpha, x=dx, incx=1, &
            stridex=sx, y=dy, incy=1, stridey=sy, A=da, lda=m, strideA=sa, batch_count=batch))
      case (7)
        call rocblasCheck(rocblas_cgeru_strided_batched_full_rank(handle=blas, m=m, n=n, alpha=alpha, x=dx, &
            incx=1, stridex=sx, y=dy, incy=1, stridey=sy, A=da2, lda=m, strideA=sa, batch_count=batch))
      case (8)
        call rocblasCheck(rocblas_cgeru_strided_batched(handle=blas, m=m, n=n, alpha=alpha, x=dx, incx=1, &
            stridex=sx, y=dy, incy=1, stridey=sy, A=da2, lda=m, strideA=sa, batch_count=batch))
      case (9)
        call rocblasCheck(rocblas_cgeru_strided_batched(handle=blas, m=m, n=n, alpha=alpha, x=dx2, incx=1, &
            stridex=sx, y=dy2, incy=1, stridey=sy, A=da3, lda=m, strideA=sa, batch_count=batch))
      end select
      call hipCheck(hipMemcpy(got, da3, hipMemcpyDeviceToHost))
      call expect(all(got == want), "rocblas_cgeru_strided_batched", form)
    end do
    call free_all([c_loc(dx), c_loc(dy), c_loc(da)])
  end subroutine

  subroutine test_zdgmm()
    complex(dp) :: a(m, n, batch), x(m, batch), want(m, n, batch), got(m, n, batch)
    complex(dp), pointer :: da(:), dx(:), dc(:), da3(:, :, :), dx2(:, :), dc3(:, :, :)
    type(c_ptr) :: as, xs, cs
    type(c_ptr), pointer :: a_entries(:), x_entries(:), c_entries(:)
    type(c_ptr), target :: on_host(batch, 3)
    integer :: form, p, integrated

    a = reshape(numbers(size(a), 1), shape(a))
    x = reshape(numbers(size(x), 2), shape(x))
    call hipCheck(hipMalloc(da, source=reshape(a, [size(a)])))
    call hipCheck(hipMalloc(dx, source=reshape(x, [size(x)])))
    call hipCheck(hipMalloc(dc, size(a)))
    da3(1:m, 1:n, 1:batch) => da
    dx2(1:m, 1:batch) => dx
    dc3(1:m, 1:n, 1:batch) => dc
    do p = 1, batch
      on_host(p, :) = [c_loc(da3(1, 1, p)), c_loc(dx2(1, p)), c_loc(dc3(1, 1, p))]
    end do
    as = device_table(on_host(:, 1))
    xs = device_table(on_host(:, 2))
    cs = device_table(on_host(:, 3))
    call c_f_pointer(as, a_entries, [batch])
    call c_f_pointer(xs, x_entries, [batch])
    call c_f_pointer(cs, c_entries, [batch])
    call hipCheck(hipDeviceGetAttribute(integrated, hipDeviceAttributeIntegrated, 0))

    do form = 1, merge(13, 11, integrated == 1) ! only the CPU reads tables in plain host memory
      call hipCheck(hipMemset(c_loc(dc), 0, c_sizeof(a)))
      want = a * spread(x, 2, n)
      if (form == 11) want(:, :, 2::2) = 0
      select case (form)
      case (1)
        call rocblasCheck(rocblas_zdgmm_batched_(handle=blas, side=rocblas_side_left, m=m, n=n, A=as, lda=m, x=xs, &
            incx=1, C=cs, ldc=m, batch_count=batch))
      case (2)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=as, lda=m, x=xs, &
            incx=1, C=cs, ldc=m, batch_count=batch))
      case (3)
        call rocblasCheck(rocblas_zdgmm_batched_(handle=blas, side=rocblas_side_left, m=m, n=n, A=a_entries(1), &
            lda=m, x=x_entries(1), incx=1, C=c_entries(1), ldc=m, batch_count=batch))
      case (4)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=a_entries(1), &
            lda=m, x=x_entries(1), incx=1, C=c_entries(1), ldc=m, batch_count=batch))
      case (5)
        call rocblasCheck(rocblas_zdgmm_batched_rank_0(handle=blas, side=rocblas_side_left, m=m, n=n, A=da(1), &
            lda=m, x=dx(1), incx=1, C=dc(1), ldc=m, batch_count=batch))
      case (6)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=da(1), lda=m, &
            x=dx(1), incx=1, C=dc(1), ldc=m, batch_count=batch))
      case (7)
        call rocblasCheck(rocblas_zdgmm_batched_rank_1(handle=blas, side=rocblas_side_left, m=m, n=n, A=da, lda=m, &
            x=dx, incx=1, C=dc, ldc=m, batch_count=batch))
      case (8)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=da, lda=m, x=dx, &
            incx=1, C=dc, ldc=m, batch_count=batch))
      case (9)
        call rocblasCheck(rocblas_zdgmm_batched_full_rank(handle=blas, side=rocblas_side_left, m=m, n=n, A=da3, &
            lda=m, x=dx2, incx=1, C=dc3, ldc=m, batch_count=batch))
      case (10)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=da3, lda=m, &
            x=dx2, incx=1, C=dc3, ldc=m, batch_count=batch))
      case (11)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=da3(:, :, ::2), &
            lda=m, x=dx2(:, ::2), incx=1, C=dc3(:, :, ::2), ldc=m, batch_count=batch / 2))
      case (12)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=c_loc(on_host(1, &
            1)), lda=m, x=c_loc(on_host(1, 2)), incx=1, C=c_loc(on_host(1, 3)), ldc=m, batch_count=batch))
      case (13)
        call rocblasCheck(rocblas_zdgmm_batched(handle=blas, side=rocblas_side_left, m=m, n=n, A=on_host(1, 1), &
            lda=m, x=on_host(1, 2), incx=1, C=on_host(1, 3), ldc=m, batch_count=batch))
      end select
      call hipCheck(hipMemcpy(got, dc3, hipMemcpyDeviceToHost))
      call expect(all(got == want), "rocblas_zdgmm_batched", form)
    end do
    call free_all([c_loc(da), c_loc(dx), c_loc(dc), as, xs, cs])
  end subroutine

  ! C = alpha A A + beta A for A = [1 0 i; 0 2 0; 0 3 0], with base 1.
  subroutine test_csrgemm2()
    complex(dp) :: alpha = (2, 0), beta = (0, 1), values(6)
    complex(dp), pointer :: val(:), c_val(:)
    integer(c_int), pointer :: ptr(:), col(:), c_ptrs(:), c_col(:)
    type(c_ptr) :: sparse, descr, info, buffer
    integer(c_size_t) :: bytes
    integer(c_int) :: nnz, columns(6), form

    call hipsparseCheck(hipsparseCreate(sparse))
    call hipsparseCheck(hipsparseCreateMatDescr(descr))
    call hipsparseCheck(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE))
    call hipsparseCheck(hipsparseCreateCsrgemm2Info(info))
    call hipCheck(hipMalloc(ptr, source=[1, 3, 4, 5]))
    call hipCheck(hipMalloc(col, source=[1, 3, 2, 2]))
    call hipCheck(hipMalloc(val, source=[complex(dp) :: 1, (0, 1), 2, 3]))
    call hipCheck(hipMalloc(c_ptrs, 4))
    call hipsparseCheck(hipsparseZcsrgemm2_bufferSizeExt(sparse, 3, 3, 3, alpha, descr, 4, ptr, col, descr, 4, ptr, &
        col, beta, descr, 4, ptr, col, info, bytes))
    call hipCheck(hipMalloc(buffer, bytes))
    call hipsparseCheck(hipsparseXcsrgemm2Nnz(sparse, 3, 3, 3, descr, 4, ptr, col, descr, 4, ptr, col, descr, 4, ptr, &
        col, descr, c_ptrs, nnz, info, buffer))
    call expect(nnz == 5, "hipsparseXcsrgemm2Nnz", 1)

    do form = 1, 6
      call hipCheck(hipMalloc(c_col, source=[0, 0, 0, 0, 0, 0]))
      call hipCheck(hipMalloc(c_val, source=spread((0.0_dp, 0.0_dp), 1, 6)))
      select case (form)
      case (1)
        call hipsparseCheck(hipsparseZcsrgemm2_(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, nnza=4, &
            csrvala=c_loc(val), csrrowptra=c_loc(ptr), csrcolinda=c_loc(col), descrb=descr, nnzb=4, &
            csrvalb=c_loc(val), csrrowptrb=c_loc(ptr), csrcolindb=c_loc(col), beta=beta, descrd=descr, nnzd=4, &
            csrvald=c_loc(val), csrrowptrd=c_loc(ptr), csrcolindd=c_loc(col), descrc=descr, csrvalc=c_loc(c_val), &
            csrrowptrc=c_loc(c_ptrs), csrcolindc=c_loc(c_col), myinfo=info, pbuffer=buffer))
      case (2)
        call hipsparseCheck(hipsparseZcsrgemm2(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, nnza=4, &
            csrvala=c_loc(val), csrrowptra=c_loc(ptr), csrcolinda=c_loc(col), descrb=descr, nnzb=4, &
            csrvalb=c_loc(val), csrrowptrb=c_loc(ptr), csrcolindb=c_loc(col), beta=beta, descrd=descr, nnzd=4, &
            csrvald=c_loc(val), csrrowptrd=c_loc(ptr), csrcolindd=c_loc(col), descrc=descr, csrvalc=c_loc(c_val), &
            csrrowptrc=c_loc(c_ptrs), csrcolindc=c_loc(c_col), myinfo=info, pbuffer=buffer))
      case (3)
        call hipsparseCheck(hipsparseZcsrgemm2_rank_0(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, &
            nnza=4, csrvala=val(1), csrrowptra=ptr(1), csrcolinda=col(1), descrb=descr, nnzb=4, csrvalb=val(1), &
            csrrowptrb=ptr(1), csrcolindb=col(1), beta=beta, descrd=descr, nnzd=4, csrvald=val(1), csrrowptrd=ptr(1), &
            csrcolindd=col(1), descrc=descr, csrvalc=c_val(1), csrrowptrc=c_ptrs(1), csrcolindc=c_col(1), myinfo=info, &
            pbuffer=buffer))
      case (4)
        call hipsparseCheck(hipsparseZcsrgemm2(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, nnza=4, &
            csrvala=val(1), csrrowptra=ptr(1), csrcolinda=col(1), descrb=descr, nnzb=4, csrvalb=val(1), &
            csrrowptrb=ptr(1), csrcolindb=col(1), beta=beta, descrd=descr, nnzd=4, csrvald=val(1), csrrowptrd=ptr(1), &
            csrcolindd=col(1), descrc=descr, csrvalc=c_val(1), csrrowptrc=c_ptrs(1), csrcolindc=c_col(1), myinfo=info, &
            pbuffer=buffer))
      case (5)
        call hipsparseCheck(hipsparseZcsrgemm2_rank_1(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, &
            nnza=4, csrvala=val, csrrowptra=ptr, csrcolinda=col, descrb=descr, nnzb=4, csrvalb=val, csrrowptrb=ptr, &
            csrcolindb=col, beta=beta, descrd=descr, nnzd=4, csrvald=val, csrrowptrd=ptr, csrcolindd=col, &
            descrc=descr, csrvalc=c_val, csrrowptrc=c_ptrs, csrcolindc=c_col, myinfo=info, pbuffer=buffer))
      case (6)
        call hipsparseCheck(hipsparseZcsrgemm2(handle=sparse, m=3, n=3, k=3, alpha=alpha, descra=descr, nnza=4, &
            csrvala=val, csrrowptra=ptr, csrcolinda=col, descrb=descr, nnzb=4, csrvalb=val, csrrowptrb=ptr, &
            csrcolindb=col, beta=beta, descrd=descr, nnzd=4, csrvald=val, csrrowptrd=ptr, csrcolindd=col, &
            descrc=descr, csrvalc=c_val, csrrowptrc=c_ptrs, csrcolindc=c_col, myinfo=info, pbuffer=buffer))
      end select
      call hipCheck(hipMemcpy(columns, c_col, hipMemcpyDeviceToHost))
      call hipCheck(hipMemcpy(values, c_val, hipMemcpyDeviceToHost))
      call expect(all(columns == [1, 2, 3, 2, 2, 0]) .and. &
          all(values == [complex(dp) :: (2, 1), (0, 6), (-1, 2), (8, 2), (12, 3), 0]), "hipsparseZcsrgemm2", form)
      call free_all([c_loc(c_col), c_loc(c_val)])
    end do
    call free_all([c_loc(ptr), c_loc(col), c_loc(val), c_loc(c_ptrs), buffer])
    call hipsparseCheck(hipsparseDestroyCsrgemm2Info(info))
    call hipsparseCheck(hipsparseDestroyMatDescr(descr))
    call hipsparseCheck(hipsparseDestroy(sparse))
  end subroutine
end program
