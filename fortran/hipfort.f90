! The HIP runtime.
module hipfort
  use hipfort_enums
  use hipfort_types
  use hipfort_auxiliary
  use hipfort_hipmalloc
  use hipfort_hipmemcpy
  implicit none
end module
