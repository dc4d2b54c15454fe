! The typed forms of hipMalloc, hipMemcpy and hipFree.
program test_memory
  use, intrinsic :: iso_c_binding
  use hipfort
  use hipfort_check
  implicit none

  real(c_double), pointer :: matrix(:, :), copy(:, :)
  integer(c_int), pointer :: pinned(:), managed(:), scalar
  real(c_float), pointer :: huge_array(:, :)
  real(c_double) :: host(2, 3), back(2, 3)
  integer(c_size_t) :: bytes
  type(c_ptr) :: base
  integer :: i, outcome

  host = reshape([(i, i = 1, 6)], shape(host))
  call hipCheck(hipMalloc(matrix, dims=[2, 3], lbounds=[-1, 5]))
  call expect(all(lbound(matrix) == [-1, 5]) .and. all(shape(matrix) == [2, 3]), "dims and lbounds give the bounds")
  call hipCheck(hipMemcpy(matrix, host, hipMemcpyHostToDevice))
  call hipCheck(hipMalloc(copy, dsource=matrix))
  back = 0
  call hipCheck(hipMemcpy(back, copy, 4, hipMemcpyDeviceToHost))
  call expect(all(back(:, :2) == host(:, :2)) .and. all(back(:, 3) == 0), "a count is in elements")
  call expect(hipMemcpy(back(1, :), copy(1, :), hipMemcpyDeviceToHost) == hipErrorInvalidValue, "a section is refused")
  call hipCheck(hipFree(matrix))
  call hipCheck(hipFree(copy))
  call expect(.not. associated(matrix), "hipFree nullifies")
  call hipCheck(hipFree(matrix, only_if_allocated=.true.))

  call hipCheck(hipMalloc(matrix, source=host(:, ::2)))
  call hipCheck(hipMemcpy(back(:, :2), matrix, hipMemcpyDeviceToHost))
  call expect(all(back(:, :2) == host(:, ::2)), "a source may be a section")
  call hipCheck(hipFree(matrix))
  call hipCheck(hipMalloc(matrix, 0, 3))
  call expect(associated(matrix) .and. size(matrix) == 0, "an array may be empty")
  call hipCheck(hipFree(matrix))

  call hipCheck(hipHostMalloc(pinned, source=[1, 2, 3]))
  call hipCheck(hipMallocManaged(managed, mold=pinned))
  call hipCheck(hipMalloc(scalar, source=7))
  call hipCheck(hipMemcpy(managed, pinned, hipMemcpyDefault))
  call hipCheck(hipMemcpy(managed(2), scalar, hipMemcpyDefault))
  call expect(all(managed == [1, 7, 3]), "the host reads managed memory")
  call hipCheck(hipHostFree(pinned))
  call hipCheck(hipFree(managed))
  call hipCheck(hipFree(scalar))

  outcome = hipMalloc(huge_array, 50000, 50000)
  if (outcome == hipSuccess) call hipCheck(hipMemGetAddressRange(base, bytes, c_loc(huge_array)))
  call expect(outcome == hipErrorOutOfMemory .or. bytes == 10000000000_c_size_t, "sizes are multiplied in 64 bits")
  call hipCheck(hipFree(huge_array, only_if_allocated=.true.))
  outcome = hipMalloc(huge_array, dims8=[2_c_int64_t**32, 2_c_int64_t**32])
  call expect(outcome == hipErrorOutOfMemory .and. .not. associated(huge_array), "a size that overflows is refused")
  print '(a)', "The typed memory calls passed"

contains

  subroutine expect(holds, rule)
    logical, intent(in) :: holds
    character(*), intent(in) :: rule
    if (.not. holds) error stop "broken: " // rule
  end subroutine
end program
