! How the batched forms find out what their caller means. batches.c has the functions; docs/fortran.md the rules.
module outcrop_batches
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: outcrop_pointer_table, outcrop_member_stride

  interface
    type(c_ptr) function outcrop_pointer_table(argument) bind(c)
      import
      type(c_ptr), target, intent(in) :: argument
    end function

    integer(c_int64_t) function outcrop_member_stride(array, batch_rank, packed) bind(c)
      import
      type(*), target, intent(in) :: array(..)
      integer(c_int), value :: batch_rank
      integer(c_int64_t), value :: packed
    end function
  end interface
end module
