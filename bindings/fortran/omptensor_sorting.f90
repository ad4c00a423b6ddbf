! Sorting, selecting and scattering. Indices and dims count from 1.
module omptensor_sorting
  use omptensor_handles
  use omptensor_indices
  use omptensor_transfer
  implicit none
  private
  public :: ot_sort, ot_argsort, ot_get_top_k, ot_searchsorted, ot_get_unique, ot_quantile, ot_nonzero
  public :: pack, unpack, ot_repeat, ot_pad_with, ot_update, ot_update_along, ot_bincount, ot_histogram
  public :: ot_segment_reduce

  interface ot_sort
    module procedure sort_of
  end interface
  interface ot_argsort
    module procedure argsort_of
  end interface
  interface ot_searchsorted
    module procedure searchsorted_of
  end interface
  interface ot_quantile
    module procedure quantile_of
  end interface
  interface ot_nonzero
    module procedure nonzero_of
  end interface
  interface pack
    module procedure pack_of
  end interface
  interface unpack
    module procedure unpack_of
  end interface
  interface ot_repeat
    module procedure repeat_of, repeat_evenly
  end interface
  interface ot_pad_with
    module procedure pad_of
  end interface
  interface ot_bincount
    module procedure bincount_of
  end interface
  interface ot_histogram
    module procedure histogram_of
  end interface
  interface ot_segment_reduce
    module procedure segment_reduce_of
  end interface

contains

  function sort_of(x, dim, descending) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dim
    logical, intent(in), optional :: descending
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_sort(o%s, o%x(1), axis_of(o, dim), flag_if(descending, OT_REVERSE)), r)
  end function

  function argsort_of(x, dim, descending) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dim
    logical, intent(in), optional :: descending
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, from_one(o, ot_argsort(o%s, o%x(1), axis_of(o, dim), flag_if(descending, OT_REVERSE))), r)
  end function

  subroutine ot_get_top_k(x, k, values, indices, dim, smallest, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: k
    type(ot_array), intent(inout), optional :: values, indices
    integer, intent(in), optional :: dim
    logical, intent(in), optional :: smallest
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(2)
    call begin(o, x)
    o%status = ot_top_k(o%s, o%x(1), int(k, ot_int), axis_of(o, dim), flag_if(smallest, OT_REVERSE), &
      found(1), found(2))
    call deliver(o, from_one(o, found(2)), indices)
    call deliver(o, found(1), values)
    call report(o, stat, errmsg)
  end subroutine

  ! The place that each value would take.
  function searchsorted_of(sorted, values, right) result(r)
    type(ot_array), intent(in) :: sorted, values
    logical, intent(in), optional :: right
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(sorted), operand(values)])
    call finish(o, from_one(o, ot_searchsorted(o%s, o%x(1), o%x(2), flag_if(right, OT_RIGHT))), r)
  end function

  subroutine ot_get_unique(x, values, first, inverse, counts, stat, errmsg)
    type(ot_array), intent(in) :: x
    type(ot_array), intent(inout), optional :: values, first, inverse, counts
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(4)
    call begin(o, x)
    found = c_null_ptr
    if (present(first) .or. present(inverse)) then
      o%status = ot_unique(o%s, o%x(1), found(1), found(2), found(3), found(4))
      call deliver(o, from_one(o, found(2)), first)
      call deliver(o, from_one(o, found(3)), inverse)
    else
      o%status = ot_unique(o%s, o%x(1), found(1), counts=found(4))
    end if
    call deliver(o, found(1), values)
    call deliver(o, found(4), counts)
    call report(o, stat, errmsg)
  end subroutine

  ! The fractions are the last dim of the result.
  function quantile_of(x, fractions, dim) result(r)
    type(ot_array), intent(in) :: x
    real(c_double), intent(in) :: fractions(:)
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, x, dim, axes, listed)
    call finish(o, ot_quantile(o%s, o%x(1), fractions, size(fractions, kind=ot_int), axes, listed, 0), r)
  end function

  ! A column of subscripts for each element that is not 0.
  function nonzero_of(x) result(r)
    type(ot_array), intent(in) :: x
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, from_one(o, ot_flip(o%s, ot_nonzero(o%s, o%x(1)), [1_ot_int], 1_ot_int)), r)
  end function

  function pack_of(array, mask) result(r)
    type(ot_array), intent(in) :: array, mask
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, array)
    call finish(o, ot_compress(o%s, o%x(1), stretched(o, take_in(o, mask), o%x(1))), r)
  end function

  function unpack_of(vector, mask, field) result(r)
    type(ot_array), intent(in) :: vector, mask, field
    type(ot_array) :: r
    type(operation) :: o
    type(c_ptr) :: filled
    call begin_elementwise(o, [operand(vector), operand(field)], mask)
    filled = ot_copy(o%s, stretched(o, o%x(2), o%x(3)))
    o%status = ot_assign_masked(o%s, filled, o%x(3), ot_section(o%s, o%x(1), [0_ot_int], &
      [ot_item_int(o%s, ot_count_nonzero(o%s, o%x(3), count=-1_ot_int, flags=0))], 1_ot_int))
    call finish(o, filled, r)
  end function

  function repeat_of(x, repeats, dim) result(r)
    type(ot_array), intent(in) :: x, repeats
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_repeat(o%s, o%x(1), take_in(o, repeats), axis_of(o, dim)), r)
  end function

  function repeat_evenly(x, repeats, dim) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: repeats
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_repeat(o%s, o%x(1), ot_scalar_int(o%s, int(repeats, ot_int)), axis_of(o, dim)), r)
  end function

  ! Each dim gets so many more elements on both sides.
  function pad_of(x, widths, mode) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: widths(:), mode
    type(ot_array) :: r
    type(operation) :: o
    integer :: i
    call begin(o, x)
    call finish(o, ot_pad_with(o%s, o%x(1), [integer(ot_int) :: (widths(i), widths(i), i = size(widths), 1, -1)], &
      2 * size(widths, kind=ot_int), mode), r)
  end function

  ! Combines the updates into the elements that ot_take would read.
  subroutine ot_update(x, indices, updates, combine, dim, any_order, stat, errmsg)
    type(ot_array), intent(inout) :: x
    type(ot_array), intent(in) :: indices, updates
    integer, intent(in) :: combine
    integer, intent(in), optional :: dim
    logical, intent(in), optional :: any_order
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    integer(ot_int) :: axis
    call begin_update(o, x, indices, updates, dim, axis)
    o%status = ot_scatter(o%s, o%x(1), o%x(2), o%x(3), axis, combine, flag_if(any_order, OT_ANY_ORDER))
    call report(o, stat, errmsg)
  end subroutine

  ! The same for indices of the rank of x, each line of which names places in that line of x.
  subroutine ot_update_along(x, indices, updates, combine, dim, any_order, stat, errmsg)
    type(ot_array), intent(inout) :: x
    type(ot_array), intent(in) :: indices, updates
    integer, intent(in) :: combine
    integer, intent(in), optional :: dim
    logical, intent(in), optional :: any_order
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    integer(ot_int) :: axis
    call begin_update(o, x, indices, updates, dim, axis)
    o%status = ot_scatter_along_axis(o%s, o%x(1), o%x(2), o%x(3), axis, combine, flag_if(any_order, OT_ANY_ORDER))
    call report(o, stat, errmsg)
  end subroutine

  subroutine begin_update(o, x, indices, updates, dim, axis)
    type(operation), intent(out) :: o
    type(ot_array), intent(in) :: x, indices, updates
    integer, intent(in), optional :: dim
    integer(ot_int), intent(out) :: axis
    call begin(o, x)
    axis = axis_of(o, dim)
    o%x(2) = from_zero(o, indices, ot_dim(o%x(1), axis))
    o%x(3) = converted(o%s, take_in(o, updates), ot_dtype_of(o%x(1)))
  end subroutine

  function bincount_of(indices, bins, weights, any_order) result(r)
    type(ot_array), intent(in) :: indices
    integer, intent(in) :: bins
    type(ot_array), intent(in), optional :: weights
    logical, intent(in), optional :: any_order
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, indices)
    if (present(weights)) o%x(2) = take_in(o, weights)
    call finish(o, ot_bincount(o%s, from_zero(o, indices, int(bins, ot_int)), o%x(2), int(bins, ot_int), &
      flag_if(any_order, OT_ANY_ORDER)), r)
  end function

  function histogram_of(x, low, high, bins, weights, any_order) result(r)
    type(ot_array), intent(in) :: x
    real(c_double), intent(in) :: low, high
    integer, intent(in) :: bins
    type(ot_array), intent(in), optional :: weights
    logical, intent(in), optional :: any_order
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    if (present(weights)) o%x(2) = take_in(o, weights)
    call finish(o, ot_histogram(o%s, o%x(1), o%x(2), low, high, int(bins, ot_int), flag_if(any_order, OT_ANY_ORDER)), r)
  end function

  ! Segment i is starts(i) to starts(i + 1) - 1 of the last dim, as in a compressed sparse row.
  function segment_reduce_of(x, starts, combine) result(r)
    type(ot_array), intent(in) :: x, starts
    integer, intent(in) :: combine
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    o%x(2) = less_one(o, take_in(o, starts))
    call finish(o, ot_segment_reduce(o%s, o%x(1), o%x(2), combine), r)
  end function
end module
