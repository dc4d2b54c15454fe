! What the typed forms of hipMalloc and hipMemcpy share, for every type and rank.
module outcrop_memory
  use, intrinsic :: iso_c_binding
  use hipfort_enums
  use hipfort_auxiliary
  implicit none
  private
  public :: OUTCROP_DEVICE, OUTCROP_PINNED, OUTCROP_MANAGED, outcrop_allocate, outcrop_whole_arrays

  integer, parameter :: OUTCROP_DEVICE = 1, OUTCROP_PINNED = 2, OUTCROP_MANAGED = 3

contains

  ! A copy takes one run of bytes. Packing a section first would touch device memory from the host.
  integer(c_int) function outcrop_whole_arrays(are_contiguous) result(outcome)
    logical, intent(in) :: are_contiguous
    outcome = merge(hipSuccess, hipErrorInvalidValue, are_contiguous)
  end function

  ! Allocates an array of the rank of `lower`, returns its bounds, and copies a source into it.
  integer(c_int) function outcrop_allocate(memory, lower, upper, kind, element_bits, dims, dims8, lbounds, lbounds8, &
      dsource, source, mold, flags) result(outcome)
    type(c_ptr), intent(out) :: memory
    integer(c_int64_t), intent(out) :: lower(:), upper(:)
    integer, intent(in) :: kind, element_bits
    integer(c_int), optional, intent(in) :: dims(size(lower)), lbounds(size(lower)), flags
    integer(c_int64_t), optional, intent(in) :: dims8(size(lower)), lbounds8(size(lower))
    type(*), optional, target, intent(in) :: dsource(..), source(..), mold(..)
    integer(c_int64_t) :: extents(size(lower))
    integer(c_size_t) :: bytes
    integer :: given

    given = count([present(dims), present(dims8), present(dsource), present(source), present(mold)])
    if (given > 1 .or. (given == 0 .and. size(lower) > 0)) &
        error stop "hipMalloc: give exactly one of dims, dims8, dsource, source and mold"
    if (present(dims)) extents = dims
    if (present(dims8)) extents = dims8
    if (present(dsource)) extents = shape(dsource, c_int64_t)
    if (present(source)) extents = shape(source, c_int64_t)
    if (present(mold)) extents = shape(mold, c_int64_t)
    extents = max(extents, 0_c_int64_t)
    lower = 1
    if (present(lbounds)) lower = lbounds
    if (present(lbounds8)) lower = lbounds8
    upper = lower + extents - 1

    memory = c_null_ptr
    outcome = hipSuccess
    if (present(dsource)) outcome = outcrop_whole_arrays(is_contiguous(dsource))
    if (product(real(extents, c_double)) * element_bits > real(huge(bytes), c_double)) outcome = hipErrorOutOfMemory
    if (outcome /= hipSuccess) return
    bytes = product(extents) * (element_bits / 8)

    ! An empty array gets a byte, since a pointer array at NULL would not be associated.
    outcome = allocate_bytes(memory, max(bytes, 1_c_size_t), kind, flags)
    if (outcome /= hipSuccess .or. bytes == 0) return
    if (present(dsource)) outcome = hipMemcpy_(memory, c_loc(dsource), bytes, hipMemcpyDefault)
    if (present(source)) outcome = hipMemcpy_(memory, c_loc(source), bytes, hipMemcpyDefault)
    if (outcome /= hipSuccess) given = hipFree_(memory)
  end function

  integer(c_int) function allocate_bytes(memory, bytes, kind, flags) result(outcome)
    type(c_ptr), intent(inout) :: memory
    integer(c_size_t), intent(in) :: bytes
    integer, intent(in) :: kind
    integer(c_int), optional, intent(in) :: flags
    integer(c_int) :: chosen

    chosen = merge(hipMemAttachGlobal, hipHostMallocDefault, kind == OUTCROP_MANAGED)
    if (present(flags)) chosen = flags
    select case (kind)
    case (OUTCROP_PINNED)
      outcome = hipHostMalloc_(memory, bytes, chosen)
    case (OUTCROP_MANAGED)
      outcome = hipMallocManaged_(memory, bytes, chosen)
    case default
      outcome = hipMalloc_(memory, bytes)
    end select
  end function
end module
