! Queues, arrays and their lifetimes, and the frame that every op on arrays runs in.
!
! An array's tensor has its axes reversed, so it is row-major where Fortran is column-major. Each op
! has a scope of its own, and retains its result. An op that fails gives an array that carries the
! error, until a statement can report it.
module omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: ot_queue, ot_array, ot_open, ot_close, ot_wait, ot_handle_of, ot_tensor_of, ot_array_of
  public :: operation, operand, begin, begin_on_queue, begin_elementwise, take_in, finish, report
  public :: refuse, replace, axis_of, converted, divide_as_fortran, text_of
  public :: begin_reduction, deliver, flag_if, stretched

  integer, parameter :: MESSAGE_LENGTH = 512

  type :: queue_state
    type(c_ptr) :: handle = c_null_ptr
    type(cell), pointer :: unused => null()
  end type

  ! Cells are reused and never freed, so that a stray copy of an array can be recognised.
  type :: cell
    type(queue_state), pointer :: queue => null()
    type(cell), pointer :: next => null()
    integer(c_int64_t) :: generation = 0
    type(c_ptr) :: tensor = c_null_ptr
    logical :: is_unclaimed = .false. ! a new result, whose memory a variable may take over
    integer(c_int32_t) :: status = OT_OK
    character(MESSAGE_LENGTH) :: message
  end type

  ! A compiler may copy it bit by bit. Only the one that is still at home owns the cell.
  type :: owner
    type(c_ptr) :: home = c_null_ptr
    type(cell), pointer :: held => null()
    integer(c_int64_t) :: generation = 0
  contains
    final :: release
  end type

  type :: ot_queue
    private
    type(queue_state), pointer :: state => null()
  end type

  ! gfortran 12 finalises no function's result, but does finalise the arrays that one allocates.
  type :: ot_array
    private
    type(owner), allocatable :: own(:)
  contains
    procedure, private :: assign_array, fill_with_integer, fill_with_float, fill_with_double
    generic :: assignment(=) => assign_array, fill_with_integer, fill_with_float, fill_with_double
  end type

  type :: operation
    type(queue_state), pointer :: queue => null()
    type(c_ptr) :: s = c_null_ptr, x(3) = c_null_ptr
    integer(c_int32_t) :: status = OT_OK
  end type

  ! An array, or else a number of that dtype.
  type :: any_operand
    type(cell), pointer :: held => null()
    integer(c_int32_t) :: dtype = 0
    real(c_double) :: value = 0
  end type

  interface operand
    module procedure array_operand, integer_operand, float_operand, double_operand
  end interface

contains

  ! `device` is as for ot_queue_open.
  subroutine ot_open(q, device, stat, errmsg)
    type(ot_queue), intent(out) :: q
    character(*), intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    allocate (q%state)
    if (present(device)) then
      q%state%handle = ot_queue_open(ot_c_string(device))
    else
      q%state%handle = ot_queue_open()
    end if
    call begin_on_queue(o, q)
    call report(o, stat, errmsg)
  end subroutine

  ! Its arrays can then only be let go of.
  subroutine ot_close(q)
    type(ot_queue), intent(inout) :: q
    if (.not. associated(q%state)) return
    call ot_queue_close(q%state%handle)
    q%state%handle = c_null_ptr
  end subroutine

  subroutine ot_wait(q, stat, errmsg)
    type(ot_queue), intent(in) :: q
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin_on_queue(o, q)
    o%status = ot_queue_wait(q%state%handle)
    if (o%status /= OT_OK) o%status = ot_scope_fail(o%s, o%status, &
      ot_string(ot_queue_message(q%state%handle)) // c_null_char)
    call report(o, stat, errmsg)
  end subroutine

  type(c_ptr) function ot_handle_of(q)
    type(ot_queue), intent(in) :: q
    ot_handle_of = c_null_ptr
    if (associated(q%state)) ot_handle_of = q%state%handle
  end function

  ! It lives as long as x keeps its value, and has the axes reversed.
  type(c_ptr) function ot_tensor_of(x)
    type(ot_array), intent(in) :: x
    type(operation) :: o
    call begin(o, x)
    ot_tensor_of = o%x(1)
    call report(o)
  end function

  ! The array of a tensor that the C functions have made in `s`, or of that scope's error.
  function ot_array_of(q, s, tensor) result(r)
    type(ot_queue), intent(in) :: q
    type(c_ptr), intent(in) :: s, tensor
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    if (ot_scope_status(s) /= OT_OK) o%status = ot_scope_fail(o%s, ot_scope_status(s), &
      ot_string(ot_scope_message(s)) // c_null_char)
    call finish(o, ot_copy(o%s, tensor), r)
  end function

  impure elemental subroutine release(it)
    type(owner), intent(inout), target :: it
    type(c_ptr) :: here
    here = c_loc(it)
    if (.not. c_associated(it%home, here)) return
    it%home = c_null_ptr
    if (it%generation /= it%held%generation) return
    call ot_release(it%held%tensor)
    it%held%generation = it%held%generation + 1
    it%held%next => it%held%queue%unused
    it%held%queue%unused => it%held
  end subroutine

  subroutine take_cell(it, queue)
    type(owner), intent(inout), target :: it
    type(queue_state), intent(in), pointer :: queue
    if (.not. associated(queue%unused)) allocate (queue%unused)
    it%held => queue%unused
    queue%unused => it%held%next
    it%held%queue => queue
    it%generation = it%held%generation
    it%home = c_loc(it)
  end subroutine

  function cell_of(x) result(held)
    type(ot_array), intent(in) :: x
    type(cell), pointer :: held
    if (.not. allocated(x%own)) error stop 'omptensor: an ot_array is used before it has a value'
    held => x%own(1)%held
    if (held%generation /= x%own(1)%generation) error stop &
      'omptensor: an ot_array was copied other than by its own assignment, and the original has gone'
  end function

  subroutine open_scope(o, queue)
    type(operation), intent(out) :: o
    type(queue_state), intent(in), pointer :: queue
    if (.not. associated(queue)) error stop 'omptensor: an ot_queue is used before ot_open'
    if (.not. c_associated(queue%handle)) error stop 'omptensor: an ot_queue is used after ot_close'
    o%queue => queue
    o%s = ot_scope_open(queue%handle)
  end subroutine

  subroutine begin_on_queue(o, q)
    type(operation), intent(out) :: o
    type(ot_queue), intent(in) :: q
    call open_scope(o, q%state)
  end subroutine

  type(c_ptr) function tensor_in(o, held)
    type(operation), intent(in) :: o
    type(cell), intent(in) :: held
    tensor_in = held%tensor
    if (held%status == OT_OK) return
    if (ot_scope_fail(o%s, held%status, ot_c_string(held%message)) /= OT_OK) tensor_in = c_null_ptr
  end function

  ! The tensor of a further operand, whose error becomes the op's.
  type(c_ptr) function take_in(o, x)
    type(operation), intent(in) :: o
    type(ot_array), intent(in) :: x
    take_in = tensor_in(o, cell_of(x))
  end function

  subroutine begin(o, x)
    type(operation), intent(out) :: o
    type(ot_array), intent(in) :: x
    type(cell), pointer :: held
    held => cell_of(x)
    call open_scope(o, held%queue)
    o%x(1) = tensor_in(o, held)
  end subroutine

  type(any_operand) function array_operand(x) result(r)
    type(ot_array), intent(in) :: x
    r%held => cell_of(x)
    r%dtype = ot_dtype_of(r%held%tensor)
  end function

  type(any_operand) function integer_operand(x) result(r)
    integer, intent(in) :: x
    r%dtype = OT_I32
    r%value = real(x, c_double)
  end function

  type(any_operand) function float_operand(x) result(r)
    real(c_float), intent(in) :: x
    r%dtype = OT_F32
    r%value = real(x, c_double)
  end function

  type(any_operand) function double_operand(x) result(r)
    real(c_double), intent(in) :: x
    r%dtype = OT_F64
    r%value = x
  end function

  ! Fortran's rule, except that a number widens no array of its own type.
  integer(c_int32_t) function common_dtype(given) result(dtype)
    type(any_operand), intent(in) :: given(:)
    logical :: counts(size(given))
    integer :: i
    counts = [(associated(given(i)%held), i = 1, size(given))]
    if (maxval(given%dtype, mask=counts) < OT_F16) counts = counts .or. given%dtype >= OT_F16
    if (.not. any(counts)) counts = .true.
    dtype = maxval(given%dtype, mask=counts)
    if (dtype == OT_C64 .and. any(counts .and. given%dtype == OT_F64)) dtype = OT_C128
  end function

  ! The tensors of the operands have one dtype. A mask's comes third.
  subroutine begin_elementwise(o, given, mask)
    type(operation), intent(out) :: o
    type(any_operand), intent(in) :: given(:)
    type(ot_array), intent(in), optional :: mask
    integer(c_int32_t) :: dtype
    integer :: i
    if (present(mask)) then
      call begin(o, mask)
      o%x(3) = o%x(1)
    else
      call open_scope(o, given(merge(1, 2, associated(given(1)%held)))%held%queue)
    end if
    dtype = common_dtype(given)
    ! The arrays go first, since one may carry an error.
    do i = 1, size(given)
      if (associated(given(i)%held)) o%x(i) = tensor_in(o, given(i)%held)
    end do
    do i = 1, size(given)
      if (associated(given(i)%held)) then
        o%x(i) = converted(o%s, o%x(i), dtype)
      else if (dtype < OT_F16) then
        o%x(i) = ot_full_int(o%s, int(given(i)%value, ot_int), dtype, rank=0_ot_int)
      else
        o%x(i) = ot_full(o%s, given(i)%value, dtype, rank=0_ot_int)
      end if
    end do
  end subroutine

  subroutine hold(o, tensor, r, is_view)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: tensor
    type(ot_array), intent(inout) :: r
    logical, intent(in), optional :: is_view
    type(c_ptr) :: kept
    kept = ot_retain(tensor)
    if (allocated(r%own)) deallocate (r%own)
    allocate (r%own(1))
    call take_cell(r%own(1), o%queue)
    associate (held => r%own(1)%held)
      held%tensor = kept
      held%is_unclaimed = .true.
      if (present(is_view)) held%is_unclaimed = .not. is_view
      held%status = ot_scope_status(o%s)
      if (held%status /= OT_OK) held%message = ot_string(ot_scope_message(o%s))
    end associate
  end subroutine

  ! Ends an op. A view shares the memory of an operand.
  subroutine finish(o, tensor, r, is_view)
    type(operation), intent(inout) :: o
    type(c_ptr), intent(in) :: tensor
    type(ot_array), intent(inout) :: r
    logical, intent(in), optional :: is_view
    call hold(o, tensor, r, is_view)
    o%status = ot_scope_close(o%s)
  end subroutine

  ! Gives a variable one of a subroutine's results. An error leaves it as it was.
  subroutine deliver(o, tensor, r)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: tensor
    type(ot_array), intent(inout), optional :: r
    if (.not. present(r)) return
    if (ot_scope_status(o%s) == OT_OK) call hold(o, tensor, r, is_view=.true.)
  end subroutine

  ! Ends a statement. Without `stat`, an error stops the program.
  subroutine report(o, stat, errmsg)
    type(operation), intent(inout) :: o
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message
    if (ot_scope_status(o%s) /= OT_OK) then
      message = ot_string(ot_scope_message(o%s))
      if (present(errmsg)) errmsg = message
      message = 'omptensor: ' // message
      if (.not. present(stat)) error stop message
    end if
    o%status = ot_scope_close(o%s)
    if (present(stat)) stat = o%status
  end subroutine

  subroutine refuse(o, message)
    type(operation), intent(inout) :: o
    character(*), intent(in) :: message
    o%status = ot_scope_fail(o%s, OT_BAD_ARGUMENT, message // c_null_char)
  end subroutine

  ! Gives x a new value, which shares memory with no other variable. An error leaves x as it was.
  subroutine replace(x, value, stat, errmsg)
    type(ot_array), intent(inout) :: x
    type(ot_array), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(cell), pointer :: held
    type(c_ptr) :: tensor
    call begin(o, value)
    held => cell_of(value)
    tensor = o%x(1)
    if (.not. held%is_unclaimed) tensor = ot_copy(o%s, tensor)
    held%is_unclaimed = .false.
    if (ot_scope_status(o%s) /= OT_OK) then
      call report(o, stat, errmsg)
    else
      call finish(o, tensor, x, is_view=.true.)
      if (present(stat)) stat = OT_OK
    end if
  end subroutine

  ! Assigning a derived type comes here for each of its arrays, and some may have no value yet.
  impure elemental subroutine assign_array(x, value)
    class(ot_array), intent(inout) :: x
    type(ot_array), intent(in) :: value
    if (allocated(value%own)) then
      call replace(x, value)
    else if (allocated(x%own)) then
      deallocate (x%own)
    end if
  end subroutine

  subroutine fill_with_double(x, value)
    class(ot_array), intent(inout) :: x
    real(c_double), intent(in) :: value
    type(operation) :: o
    integer(ot_int) :: axis, count
    call begin(o, x)
    count = ot_rank(o%x(1))
    call finish(o, ot_full(o%s, value, ot_dtype_of(o%x(1)), &
      [(ot_dim(o%x(1), axis), axis = 0, count - 1)], count), x, is_view=.true.)
  end subroutine

  subroutine fill_with_float(x, value)
    class(ot_array), intent(inout) :: x
    real(c_float), intent(in) :: value
    call fill_with_double(x, real(value, c_double))
  end subroutine

  subroutine fill_with_integer(x, value)
    class(ot_array), intent(inout) :: x
    integer, intent(in) :: value
    call fill_with_double(x, real(value, c_double))
  end subroutine

  function text_of(number) result(text)
    integer(ot_int), intent(in) :: number
    character(:), allocatable :: text
    integer(ot_int) :: rest
    rest = abs(number)
    text = ''
    do while (rest > 0 .or. len(text) == 0)
      text = achar(iachar('0') + mod(rest, 10_ot_int)) // text
      rest = rest / 10
    end do
    if (number < 0) text = '-' // text
  end function

  ! The axis of the first operand for a `dim`, which is 1 by default. A result may have `more` axes.
  integer(ot_int) function axis_of(o, dim, more)
    type(operation), intent(inout) :: o
    integer, intent(in), optional :: dim, more
    integer(ot_int) :: count, chosen
    count = ot_rank(o%x(1))
    chosen = 1
    if (present(more)) count = count + more
    if (present(dim)) chosen = dim
    if (chosen < 1 .or. chosen > count) &
      call refuse(o, 'dim is ' // text_of(chosen) // ', and must be from 1 to ' // text_of(count))
    axis_of = count - chosen
  end function

  ! Gives the arguments that choose the axes.
  subroutine begin_reduction(o, x, dim, axes, listed)
    type(operation), intent(out) :: o
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dim
    integer(ot_int), intent(out) :: axes(16), listed
    integer :: i
    call begin(o, x)
    axes = [(i, i = 0, size(axes) - 1)]
    listed = max(ot_rank(o%x(1)), 0_ot_int)
    if (.not. present(dim)) return
    axes(1) = axis_of(o, dim)
    listed = 1
  end subroutine

  integer(c_int32_t) function flag_if(condition, flag)
    logical, intent(in), optional :: condition
    integer(c_int32_t), intent(in) :: flag
    flag_if = 0
    if (present(condition)) flag_if = merge(flag, 0, condition)
  end function

  ! x with the shape of another tensor.
  type(c_ptr) function stretched(o, x, other)
    type(operation), intent(in) :: o
    type(c_ptr), intent(in) :: x, other
    integer(ot_int) :: axis, count
    count = ot_rank(other)
    stretched = ot_broadcast_to(o%s, x, [(ot_dim(other, axis), axis = 0, count - 1)], count)
  end function

  type(c_ptr) function converted(s, x, dtype)
    type(c_ptr), intent(in) :: s, x
    integer(c_int32_t), intent(in) :: dtype
    converted = x
    if (ot_dtype_of(x) /= dtype) converted = ot_cast(s, x, dtype)
  end function

  type(c_ptr) function divide_as_fortran(s, a, b) result(r)
    type(c_ptr), intent(in) :: s, a, b
    if (ot_dtype_of(a) < OT_F16) then
      r = ot_truncate_divide(s, a, b)
    else
      r = ot_divide(s, a, b)
    end if
  end function
end module
