! Reductions and products of arrays. Without `dim` a reduction gives an array of rank 0.
module omptensor_reductions
  use omptensor_handles
  use omptensor_indices
  use omptensor_transfer
  implicit none
  private
  public :: sum, product, maxval, minval, all, any, count, norm2, maxloc, minloc, matmul, dot_product
  public :: ot_mean, ot_median, ot_cumulative_sum

  interface sum
    module procedure sum_of
  end interface
  interface product
    module procedure product_of
  end interface
  interface maxval
    module procedure maxval_of
  end interface
  interface minval
    module procedure minval_of
  end interface
  interface all
    module procedure all_of
  end interface
  interface any
    module procedure any_of
  end interface
  interface count
    module procedure count_of
  end interface
  interface ot_mean
    module procedure mean_of
  end interface
  interface ot_median
    module procedure median_of
  end interface
  interface norm2
    module procedure norm2_of
  end interface
  interface maxloc
    module procedure maxloc_of
  end interface
  interface minloc
    module procedure minloc_of
  end interface
  interface matmul
    module procedure matmul_of
  end interface
  interface dot_product
    module procedure dot_product_of
  end interface
  interface ot_cumulative_sum
    module procedure cumulative_sum_of
  end interface

contains

  ! Where the mask is false, the operand becomes `neutral`, or as near as its dtype comes.
  subroutine leave_out(o, neutral, mask)
    type(operation), intent(inout) :: o
    real(c_double), intent(in) :: neutral
    type(ot_array), intent(in), optional :: mask
    if (.not. present(mask)) return
    o%x(2) = ot_cast(o%s, ot_scalar(o%s, neutral), ot_dtype_of(o%x(1)))
    o%x(1) = ot_where(o%s, take_in(o, mask), o%x(1), o%x(2))
  end subroutine

  function sum_of(array, dim, mask) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array), intent(in), optional :: mask
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call leave_out(o, 0d0, mask)
    call finish(o, ot_sum(o%s, o%x(1), axes, listed, 0), r)
  end function

  function product_of(array, dim, mask) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array), intent(in), optional :: mask
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call leave_out(o, 1d0, mask)
    call finish(o, ot_prod(o%s, o%x(1), axes, listed, 0), r)
  end function

  function maxval_of(array, dim, mask) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array), intent(in), optional :: mask
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call leave_out(o, -huge(0d0), mask)
    call finish(o, ot_max(o%s, o%x(1), axes, listed, 0), r)
  end function

  function minval_of(array, dim, mask) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array), intent(in), optional :: mask
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call leave_out(o, huge(0d0), mask)
    call finish(o, ot_min(o%s, o%x(1), axes, listed, 0), r)
  end function

  function median_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_median(o%s, o%x(1), axes, listed, 0), r)
  end function

  function all_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_all(o%s, o%x(1), axes, listed, 0), r)
  end function

  function any_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_any(o%s, o%x(1), axes, listed, 0), r)
  end function

  function count_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_count_nonzero(o%s, o%x(1), axes, listed, 0), r)
  end function

  function mean_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_mean(o%s, o%x(1), axes, listed, 0), r)
  end function

  function norm2_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in), optional :: dim
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axes(16), listed
    call begin_reduction(o, array, dim, axes, listed)
    call finish(o, ot_vector_norm(o%s, o%x(1), axes, listed, 2d0, 0), r)
  end function

  function maxloc_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in) :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, array)
    call finish(o, from_one(o, ot_argmax(o%s, o%x(1), axis_of(o, dim), 0)), r)
  end function

  function minloc_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in) :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, array)
    call finish(o, from_one(o, ot_argmin(o%s, o%x(1), axis_of(o, dim), 0)), r)
  end function

  function cumulative_sum_of(array, dim) result(r)
    type(ot_array), intent(in) :: array
    integer, intent(in) :: dim
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, array)
    call finish(o, ot_cumulative_sum(o%s, o%x(1), axis_of(o, dim), 0), r)
  end function

  ! Reversing the axes transposes both matrices and their product, so the operands swap.
  function matmul_of(matrix_a, matrix_b) result(r)
    type(ot_array), intent(in) :: matrix_a, matrix_b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(matrix_a), operand(matrix_b)])
    call finish(o, ot_matmul(o%s, o%x(2), o%x(1)), r)
  end function

  function dot_product_of(vector_a, vector_b) result(r)
    type(ot_array), intent(in) :: vector_a, vector_b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(vector_a), operand(vector_b)])
    if (ot_rank(o%x(1)) /= 1 .or. ot_rank(o%x(2)) /= 1) call refuse(o, 'dot_product takes vectors')
    if (ot_dtype_of(o%x(1)) >= OT_C64) o%x(1) = ot_conj(o%s, o%x(1))
    call finish(o, ot_matmul(o%s, o%x(1), o%x(2)), r)
  end function
end module
