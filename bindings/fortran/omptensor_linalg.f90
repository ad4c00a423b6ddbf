! Linear algebra on the first two dims. The others are a batch. The library sees each matrix
! transposed, which is turned back unless the result would only have to be turned again.
module omptensor_linalg
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: ot_eigvalsh, ot_svdvals, ot_det, ot_inv, ot_cholesky, ot_pinv, ot_solve
  public :: ot_solve_triangular, ot_lstsq, ot_get_eigh, ot_get_svd, ot_get_qr, ot_get_slogdet

  interface ot_eigvalsh
    module procedure eigvalsh_of
  end interface
  interface ot_svdvals
    module procedure svdvals_of
  end interface
  interface ot_det
    module procedure det_of
  end interface
  interface ot_inv
    module procedure inv_of
  end interface
  interface ot_cholesky
    module procedure cholesky_of
  end interface
  interface ot_pinv
    module procedure pinv_of
  end interface
  interface ot_solve
    module procedure solve_of
  end interface
  interface ot_solve_triangular
    module procedure solve_triangular_of
  end interface
  interface ot_lstsq
    module procedure lstsq_of
  end interface

contains

  ! A view with the last two axes swapped, if there are two.
  type(c_ptr) function turned(o, x)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: x
    integer(ot_int) :: i, n
    n = ot_rank(x)
    turned = x
    if (n >= 2) turned = ot_permute_dims(o%s, x, [(i, i = 0, n - 3), n - 1, n - 2], n)
  end function

  type(c_ptr) function turned_as_b(o, x)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: x
    turned_as_b = x
    if (ot_rank(o%x(2)) >= 2) turned_as_b = turned(o, x)
  end function

  real(c_double) function or_default(rtol)
    real(c_double), intent(in), optional :: rtol
    or_default = -1
    if (present(rtol)) or_default = rtol
  end function

  function eigvalsh_of(x) result(r)
    type(ot_array), intent(in) :: x
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_eigvalsh(o%s, turned(o, o%x(1))), r)
  end function

  function svdvals_of(x) result(r)
    type(ot_array), intent(in) :: x
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_svdvals(o%s, turned(o, o%x(1))), r)
  end function

  function det_of(x) result(r)
    type(ot_array), intent(in) :: x
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_det(o%s, turned(o, o%x(1))), r)
  end function

  function inv_of(x) result(r)
    type(ot_array), intent(in) :: x
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_inv(o%s, o%x(1)), r)
  end function

  function cholesky_of(x, upper) result(r)
    type(ot_array), intent(in) :: x
    logical, intent(in), optional :: upper
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_cholesky(o%s, o%x(1), ieor(OT_UPPER, flag_if(upper, OT_UPPER))), r)
  end function

  function pinv_of(x, rtol) result(r)
    type(ot_array), intent(in) :: x
    real(c_double), intent(in), optional :: rtol
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, ot_pinv(o%s, o%x(1), or_default(rtol)), r)
  end function

  function solve_of(a, b) result(r)
    type(ot_array), intent(in) :: a, b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, turned_as_b(o, ot_solve(o%s, turned(o, o%x(1)), turned(o, o%x(2)))), r)
  end function

  function solve_triangular_of(a, b, upper, unit_diagonal) result(r)
    type(ot_array), intent(in) :: a, b
    logical, intent(in), optional :: upper, unit_diagonal
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, turned_as_b(o, ot_solve_triangular(o%s, turned(o, o%x(1)), turned(o, o%x(2)), &
      flag_if(upper, OT_UPPER) + flag_if(unit_diagonal, OT_UNIT_DIAGONAL))), r)
  end function

  function lstsq_of(a, b, rtol) result(r)
    type(ot_array), intent(in) :: a, b
    real(c_double), intent(in), optional :: rtol
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, turned_as_b(o, ot_lstsq(o%s, turned(o, o%x(1)), turned(o, o%x(2)), or_default(rtol))), r)
  end function

  subroutine ot_get_eigh(x, values, vectors, stat, errmsg)
    type(ot_array), intent(in) :: x
    type(ot_array), intent(inout), optional :: values, vectors
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(2)
    call begin(o, x)
    o%status = ot_eigh(o%s, turned(o, o%x(1)), found(1), found(2))
    call deliver(o, found(1), values)
    call deliver(o, turned(o, found(2)), vectors)
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_get_svd(x, u, values, vh, thin, stat, errmsg)
    type(ot_array), intent(in) :: x
    type(ot_array), intent(inout), optional :: u, values, vh
    logical, intent(in), optional :: thin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(3)
    call begin(o, x)
    o%status = ot_svd(o%s, turned(o, o%x(1)), flag_if(thin, OT_THIN), found(1), found(2), found(3))
    call deliver(o, turned(o, found(1)), u)
    call deliver(o, found(2), values)
    call deliver(o, turned(o, found(3)), vh)
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_get_qr(x, q, r, thin, stat, errmsg)
    type(ot_array), intent(in) :: x
    type(ot_array), intent(inout), optional :: q, r
    logical, intent(in), optional :: thin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(2)
    call begin(o, x)
    o%status = ot_qr(o%s, turned(o, o%x(1)), flag_if(thin, OT_THIN), found(1), found(2))
    call deliver(o, turned(o, found(1)), q)
    call deliver(o, turned(o, found(2)), r)
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_get_slogdet(x, sign, logarithm, stat, errmsg)
    type(ot_array), intent(in) :: x
    type(ot_array), intent(inout), optional :: sign, logarithm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found(2)
    call begin(o, x)
    o%status = ot_slogdet(o%s, turned(o, o%x(1)), found(1), found(2))
    call deliver(o, found(1), sign)
    call deliver(o, found(2), logarithm)
    call report(o, stat, errmsg)
  end subroutine
end module
