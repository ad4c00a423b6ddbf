! Between Fortran's indices and C's. Where a module uses another that calls a generic C function,
! flang 19 cannot call that function again. So few modules use this one.
module omptensor_indices
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: from_one, from_zero, less_one

contains

  type(c_ptr) function from_one(o, indices)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: indices
    from_one = ot_add(o%s, indices, ot_scalar_int(o%s, 1_ot_int))
  end function

  ! An index below 1 goes past the end, since C would count it from there.
  type(c_ptr) function from_zero(o, indices, extent)
    type(operation), intent(inout) :: o
    type(ot_array), intent(in) :: indices
    integer(ot_int), intent(in) :: extent
    type(c_ptr) :: given, one
    given = take_in(o, indices)
    if (ot_dtype_of(given) >= OT_F16) call refuse(o, 'indices must be integers')
    given = converted(o%s, given, OT_I64)
    one = ot_scalar_int(o%s, 1_ot_int)
    from_zero = ot_where(o%s, ot_less(o%s, given, one), ot_scalar_int(o%s, extent), ot_subtract(o%s, given, one))
  end function

  type(c_ptr) function less_one(o, offsets)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: offsets
    less_one = ot_subtract(o%s, offsets, ot_scalar_int(o%s, 1_ot_int))
  end function
end module
