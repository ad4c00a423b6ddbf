! Making, converting, rearranging and writing arrays. Indices and dims count from 1.
module omptensor_shapes
  use omptensor_handles
  use omptensor_indices
  use omptensor_transfer
  implicit none
  private
  public :: ot_full, ot_linspace, ot_random_uniform, ot_section, ot_set, ot_eval, ot_concat, ot_take
  public :: size, shape, reshape, transpose, spread, cshift, eoshift, real, dble, int, floor, ceiling

  interface ot_full
    module procedure full_of_integer, full_of_float, full_of_double
  end interface
  interface ot_linspace
    module procedure linspace_of_floats, linspace_of_doubles
  end interface
  interface ot_random_uniform
    module procedure random_array
  end interface
  interface ot_section
    module procedure section_of
  end interface
  interface ot_set
    module procedure set_whole, set_section, set_to_integer, set_to_float, set_to_double
  end interface
  interface ot_eval
    module procedure evaluate
  end interface
  interface ot_concat
    module procedure concat_of
  end interface
  interface ot_take
    module procedure take_of
  end interface
  interface size
    module procedure size_of
  end interface
  interface shape
    module procedure shape_of
  end interface
  interface reshape
    module procedure reshape_of
  end interface
  interface transpose
    module procedure transpose_of
  end interface
  interface spread
    module procedure spread_of
  end interface
  interface cshift
    module procedure cshift_of
  end interface
  interface eoshift
    module procedure eoshift_of
  end interface
  interface real
    module procedure real_of
  end interface
  interface dble
    module procedure dble_of
  end interface
  interface int
    module procedure int_of
  end interface
  interface floor
    module procedure floor_of
  end interface
  interface ceiling
    module procedure ceiling_of
  end interface

contains

  function dims_of(extents) result(dims)
    integer, intent(in) :: extents(:)
    integer(ot_int) :: dims(size(extents))
    dims = extents(size(extents):1:-1)
  end function

  subroutine make_full(r, q, value, dtype, extents)
    type(ot_array), intent(inout) :: r
    type(ot_queue), intent(in) :: q
    real(c_double), intent(in) :: value
    integer(c_int32_t), intent(in) :: dtype
    integer, intent(in) :: extents(:)
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_full(o%s, value, dtype, dims_of(extents), size(extents, 1, ot_int)), r)
  end subroutine

  function full_of_integer(q, value, shape) result(r)
    type(ot_queue), intent(in) :: q
    integer, intent(in) :: value, shape(:)
    type(ot_array) :: r
    call make_full(r, q, real(value, c_double), OT_I32, shape)
  end function

  function full_of_float(q, value, shape) result(r)
    type(ot_queue), intent(in) :: q
    real(c_float), intent(in) :: value
    integer, intent(in) :: shape(:)
    type(ot_array) :: r
    call make_full(r, q, real(value, c_double), OT_F32, shape)
  end function

  function full_of_double(q, value, shape) result(r)
    type(ot_queue), intent(in) :: q
    real(c_double), intent(in) :: value
    integer, intent(in) :: shape(:)
    type(ot_array) :: r
    call make_full(r, q, value, OT_F64, shape)
  end function

  function linspace_of_floats(q, first, last, count) result(r)
    type(ot_queue), intent(in) :: q
    real(c_float), intent(in) :: first, last
    integer, intent(in) :: count
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_linspace(o%s, dble(first), dble(last), int(count, ot_int), 0, OT_F32), r)
  end function

  function linspace_of_doubles(q, first, last, count) result(r)
    type(ot_queue), intent(in) :: q
    real(c_double), intent(in) :: first, last
    integer, intent(in) :: count
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_linspace(o%s, first, last, int(count, ot_int), 0, OT_F64), r)
  end function

  ! Doubles in [0, 1), in array element order.
  function random_array(q, seed, shape) result(r)
    type(ot_queue), intent(in) :: q
    integer, intent(in) :: seed, shape(:)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_random_uniform(o%s, int(seed, ot_int), 0_ot_int, OT_F64, dims_of(shape), &
      size(shape, 1, ot_int)), r)
  end function

  ! Of the first operand. As in Fortran, an empty range may lie anywhere.
  type(c_ptr) function section_in(o, lower, upper) result(part)
    type(operation), intent(inout) :: o
    integer, intent(in) :: lower(:), upper(:)
    integer(ot_int) :: count, dim, extent, starts(size(lower)), stops(size(lower))
    part = c_null_ptr
    count = ot_rank(o%x(1))
    if (size(lower) /= count .or. size(upper) /= count) then
      call refuse(o, 'a section needs a lower and an upper bound for each of ' // text_of(count) // ' dims')
      return
    end if
    starts = merge(0_ot_int, dims_of(lower) - 1, dims_of(upper) < dims_of(lower))
    stops = merge(0_ot_int, dims_of(upper), dims_of(upper) < dims_of(lower))
    do dim = 1, count
      extent = ot_dim(o%x(1), count - dim)
      if (lower(dim) <= upper(dim) .and. (lower(dim) < 1 .or. upper(dim) > extent)) call refuse(o, &
        'the section ' // text_of(int(lower(dim), ot_int)) // ':' // text_of(int(upper(dim), ot_int)) &
        // ' of dim ' // text_of(dim) // ' is outside 1:' // text_of(extent))
    end do
    part = ot_section(o%s, o%x(1), starts, stops, count)
  end function

  ! x(lower(1):upper(1), lower(2):upper(2), ...)
  function section_of(x, lower, upper) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: lower(:), upper(:)
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, section_in(o, lower, upper), r, is_view=.true.)
  end function

  ! x = value, with an error that the caller may handle.
  subroutine set_whole(x, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    type(ot_array), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call replace(x, value, stat, errmsg)
  end subroutine

  ! x(lower(1):upper(1), ...) = value
  subroutine set_section(x, lower, upper, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    integer, intent(in) :: lower(:), upper(:)
    type(ot_array), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%x(2) = converted(o%s, take_in(o, value), ot_dtype_of(o%x(1)))
    o%status = ot_assign(o%s, section_in(o, lower, upper), o%x(2))
    call report(o, stat, errmsg)
  end subroutine

  subroutine set_to_double(x, lower, upper, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    integer, intent(in) :: lower(:), upper(:)
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%x(2) = ot_full(o%s, value, ot_dtype_of(o%x(1)), rank=0_ot_int)
    o%status = ot_assign(o%s, section_in(o, lower, upper), o%x(2))
    call report(o, stat, errmsg)
  end subroutine

  subroutine set_to_float(x, lower, upper, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    integer, intent(in) :: lower(:), upper(:)
    real(c_float), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_to_double(x, lower, upper, dble(value), stat, errmsg)
  end subroutine

  subroutine set_to_integer(x, lower, upper, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    integer, intent(in) :: lower(:), upper(:), value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_to_double(x, lower, upper, dble(value), stat, errmsg)
  end subroutine

  ! Launches the work that they still need, and gives the status.
  integer function evaluate(arrays) result(stat)
    type(ot_array), intent(in) :: arrays(:)
    type(operation) :: o
    integer :: i
    stat = OT_OK
    if (size(arrays) == 0) return
    call begin(o, arrays(1))
    o%status = ot_eval(o%s, [(take_in(o, arrays(i)), i = 1, size(arrays))], size(arrays, 1, ot_int))
    call report(o, stat)
  end function

  function concat_of(a, b, dim) result(r)
    type(ot_array), intent(in) :: a, b
    integer, intent(in) :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_concat(o%s, o%x, 2_ot_int, axis_of(o, dim)), r)
  end function

  ! A vector subscript.
  function take_of(x, indices, dim) result(r)
    type(ot_array), intent(in) :: x, indices
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axis
    call begin(o, x)
    axis = axis_of(o, dim)
    call finish(o, ot_take(o%s, o%x(1), from_zero(o, indices, ot_dim(o%x(1), axis)), axis), r)
  end function

  integer(ot_int) function size_of(x, dim)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dim
    type(operation) :: o
    call begin(o, x)
    size_of = ot_size(o%x(1))
    if (present(dim)) size_of = ot_dim(o%x(1), axis_of(o, dim))
    call report(o)
  end function

  function shape_of(x) result(extents)
    type(ot_array), intent(in) :: x
    integer, allocatable :: extents(:)
    type(c_ptr) :: tensor
    integer(ot_int) :: axis
    tensor = ot_tensor_of(x)
    extents = [(int(ot_dim(tensor, -axis)), axis = 1, ot_rank(tensor))]
  end function

  function reshape_of(source, shape) result(r)
    type(ot_array), intent(in) :: source
    integer, intent(in) :: shape(:)
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, source)
    call finish(o, ot_reshape(o%s, o%x(1), dims_of(shape), size(shape, 1, ot_int)), r, is_view=.true.)
  end function

  function transpose_of(matrix) result(r)
    type(ot_array), intent(in) :: matrix
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, matrix)
    call finish(o, reversed(o%s, o%x(1)), r, is_view=.true.)
  end function

  function spread_of(source, dim, ncopies) result(r)
    type(ot_array), intent(in) :: source
    integer, intent(in) :: dim, ncopies
    type(ot_array) :: r
    type(operation) :: o
    type(c_ptr) :: longer
    integer(ot_int) :: added, axis, count
    call begin(o, source)
    added = axis_of(o, dim, more=1)
    longer = ot_expand_dims(o%s, o%x(1), added)
    count = max(ot_rank(longer), 0_ot_int)
    call finish(o, ot_broadcast_to(o%s, longer, [(merge(int(max(ncopies, 0), ot_int), &
      ot_dim(longer, axis), axis == added), axis = 0, count - 1)], count), r, is_view=.true.)
  end function

  function cshift_of(array, shift, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in) :: shift
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, array)
    call finish(o, ot_roll(o%s, o%x(1), [-int(shift, ot_int)], 1_ot_int, [axis_of(o, dim)], 1_ot_int), r)
  end function

  ! The boundary is 0.
  function eoshift_of(array, shift, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in) :: shift
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axis, extent, before, after, i, count
    call begin(o, array)
    axis = axis_of(o, dim)
    extent = ot_dim(o%x(1), axis)
    count = 2 * max(ot_rank(o%x(1)), 0_ot_int)
    before = min(max(-int(shift, ot_int), 0_ot_int), extent)
    after = min(max(int(shift, ot_int), 0_ot_int), extent)
    call finish(o, ot_pad(o%s, ot_slice(o%s, o%x(1), axis, after, extent - before, 1_ot_int), &
      [(merge(merge(before, after, mod(i, 2_ot_int) == 0), 0_ot_int, i / 2 == axis), i = 0, count - 1)], &
      count, ot_scalar_int(o%s, 0_ot_int)), r)
  end function

  ! A complex array keeps its kind, as in Fortran.
  function real_of(a, kind) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in), optional :: kind
    type(ot_array) :: r
    type(operation) :: o
    integer :: chosen
    call begin(o, a)
    chosen = merge(c_double, c_float, ot_dtype_of(o%x(1)) == OT_C128)
    if (present(kind)) chosen = kind
    if (chosen /= c_float .and. chosen /= c_double) call refuse(o, 'a real kind must be 4 or 8')
    call finish(o, ot_cast(o%s, o%x(1), merge(OT_F64, OT_F32, chosen == c_double)), r)
  end function

  function dble_of(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, a)
    call finish(o, ot_cast(o%s, o%x(1), OT_F64), r)
  end function

  subroutine finish_as_integers(o, tensor, r, kind)
    type(operation), intent(inout) :: o
    type(c_ptr), intent(in) :: tensor
    type(ot_array), intent(inout) :: r
    integer, intent(in), optional :: kind
    integer :: place
    place = 3
    if (present(kind)) place = findloc([c_int8_t, c_int16_t, c_int32_t, c_int64_t], kind, 1)
    if (place == 0) call refuse(o, 'an integer kind must be 1, 2, 4 or 8')
    call finish(o, ot_cast(o%s, tensor, OT_I8 + place - 1), r)
  end subroutine

  function int_of(a, kind) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in), optional :: kind
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, a)
    call finish_as_integers(o, o%x(1), r, kind)
  end function

  function floor_of(a, kind) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in), optional :: kind
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, a)
    call finish_as_integers(o, ot_floor(o%s, o%x(1)), r, kind)
  end function

  function ceiling_of(a, kind) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in), optional :: kind
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, a)
    call finish_as_integers(o, ot_ceil(o%s, o%x(1)), r, kind)
  end function
end module
