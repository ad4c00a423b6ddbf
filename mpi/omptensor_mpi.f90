! The calls of omptensor/mpi.h on arrays. A communicator is an integer: with mpi_f08, pass comm%MPI_VAL.
! The functions are collective, so call one only where it is sure to be evaluated.
module omptensor_mpi
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: ot_mpi_open, ot_mpi_check, ot_mpi_all_reduce, ot_mpi_concat, ot_mpi_all_to_all, ot_mpi_broadcast
  public :: ot_mpi_split, ot_mpi_send, ot_mpi_receive
  public :: ot_mpi_halo_open, ot_mpi_halo_close, ot_mpi_halo_start, ot_mpi_halo_finish

  integer, parameter, public :: OT_MPI_SUM = 1, OT_MPI_PROD = 2, OT_MPI_MAX = 3, OT_MPI_MIN = 4

  type, public :: ot_halo
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface
    subroutine c_device(name, comm) bind(c, name='omptensor_mpi_device')
      import
      character(kind=c_char) :: name(*)
      integer(c_int), value :: comm
    end subroutine
    function c_check(s, comm) bind(c, name='omptensor_mpi_check')
      import
      type(c_ptr), value :: s
      integer(c_int), value :: comm
      integer(c_int32_t) :: c_check
    end function
    function c_broadcast(s, x, root, comm) bind(c, name='omptensor_mpi_broadcast')
      import
      type(c_ptr), value :: s, x
      integer(c_int), value :: root, comm
      type(c_ptr) :: c_broadcast
    end function
    function c_concat(s, x, axis, comm) bind(c, name='omptensor_mpi_concat')
      import
      type(c_ptr), value :: s, x
      integer(ot_int), value :: axis
      integer(c_int), value :: comm
      type(c_ptr) :: c_concat
    end function
    function c_split(s, x, axis, sizes, count, root, comm) bind(c, name='omptensor_mpi_split')
      import
      type(c_ptr), value :: s, x
      integer(ot_int), value :: axis
      integer(ot_int), intent(in) :: sizes(*)
      integer(ot_int), value :: count
      integer(c_int), value :: root, comm
      type(c_ptr) :: c_split
    end function
    function c_all_to_all(s, x, from, to, sizes, count, comm) bind(c, name='omptensor_mpi_all_to_all')
      import
      type(c_ptr), value :: s, x
      integer(ot_int), value :: from, to
      integer(ot_int), intent(in) :: sizes(*)
      integer(ot_int), value :: count
      integer(c_int), value :: comm
      type(c_ptr) :: c_all_to_all
    end function
    function c_all_reduce(s, x, reduction, comm) bind(c, name='omptensor_mpi_all_reduce')
      import
      type(c_ptr), value :: s, x
      integer(c_int), value :: reduction, comm
      type(c_ptr) :: c_all_reduce
    end function
    function c_send(s, x, to, tag, comm) bind(c, name='omptensor_mpi_send')
      import
      type(c_ptr), value :: s, x
      integer(c_int), value :: to, tag, comm
      integer(c_int32_t) :: c_send
    end function
    function c_receive(s, from, tag, comm) bind(c, name='omptensor_mpi_receive')
      import
      type(c_ptr), value :: s
      integer(c_int), value :: from, tag, comm
      type(c_ptr) :: c_receive
    end function
    function c_halo_open(s, like, axes, widths, count, comm) bind(c, name='omptensor_mpi_halo_open')
      import
      type(c_ptr), value :: s, like
      integer(ot_int), intent(in) :: axes(*), widths(*)
      integer(ot_int), value :: count
      integer(c_int), value :: comm
      type(c_ptr) :: c_halo_open
    end function
    subroutine c_halo_close(halo) bind(c, name='ot_mpi_halo_close')
      import
      type(c_ptr), value :: halo
    end subroutine
    function c_halo_start(s, halo, x) bind(c, name='ot_mpi_halo_start')
      import
      type(c_ptr), value :: s, halo, x
      integer(c_int32_t) :: c_halo_start
    end function
    function c_halo_finish(s, halo, x) bind(c, name='ot_mpi_halo_finish')
      import
      type(c_ptr), value :: s, halo, x
      integer(c_int32_t) :: c_halo_finish
    end function
    function c_rank(comm) bind(c, name='omptensor_mpi_rank')
      import
      integer(c_int), value :: comm
      integer(c_int) :: c_rank
    end function
  end interface

contains

  ! This rank's GPU.
  subroutine ot_mpi_open(q, comm, stat, errmsg)
    type(ot_queue), intent(out) :: q
    integer, intent(in) :: comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), target :: name(32)
    call c_device(name, comm)
    if (name(1) == c_null_char) call ot_open(q, stat=stat, errmsg=errmsg)
    if (name(1) /= c_null_char) call ot_open(q, ot_string(c_loc(name)), stat, errmsg)
  end subroutine

  ! Fails on every rank if any gives a problem.
  subroutine ot_mpi_check(q, comm, problem, stat, errmsg)
    type(ot_queue), intent(in) :: q
    integer, intent(in) :: comm
    character(*), intent(in), optional :: problem
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin_on_queue(o, q)
    if (present(problem)) call refuse(o, problem)
    o%status = c_check(o%s, comm)
    call report(o, stat, errmsg)
  end subroutine

  function ot_mpi_all_reduce(x, reduction, comm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: reduction, comm
    type(ot_array) :: r
    type(operation) :: o
    call begin(o, x)
    call finish(o, c_all_reduce(o%s, o%x(1), reduction, comm), r)
  end function

  function ot_mpi_concat(x, dim, comm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: dim, comm
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int) :: axis
    call begin(o, x)
    axis = axis_of(o, dim)
    call finish(o, c_concat(o%s, o%x(1), axis, comm), r)
  end function

  function ot_mpi_all_to_all(x, from_dim, to_dim, comm, sizes) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: from_dim, to_dim, comm
    integer, intent(in), optional :: sizes(:)
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int), allocatable :: listed(:)
    integer(ot_int) :: from, to
    call begin(o, x)
    listed = or_none(sizes)
    from = axis_of(o, from_dim)
    to = axis_of(o, to_dim)
    call finish(o, c_all_to_all(o%s, o%x(1), from, to, listed, size(listed, kind=ot_int), comm), r)
  end function

  ! Here and in a split, only the root needs a value in x.
  function ot_mpi_broadcast(q, x, root, comm) result(r)
    type(ot_queue), intent(in) :: q
    type(ot_array), intent(in) :: x
    integer, intent(in) :: root, comm
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_root(o, q, x, root, comm)
    call finish(o, c_broadcast(o%s, o%x(1), root, comm), r)
  end function

  function ot_mpi_split(q, x, dim, root, comm, sizes) result(r)
    type(ot_queue), intent(in) :: q
    type(ot_array), intent(in) :: x
    integer, intent(in) :: dim, root, comm
    integer, intent(in), optional :: sizes(:)
    type(ot_array) :: r
    type(operation) :: o
    integer(ot_int), allocatable :: listed(:)
    integer(ot_int) :: axis
    call begin_on_root(o, q, x, root, comm)
    listed = or_none(sizes)
    axis = 0
    if (c_associated(o%x(1))) axis = axis_of(o, dim)
    call finish(o, c_split(o%s, o%x(1), axis, listed, size(listed, kind=ot_int), root, comm), r)
  end function

  subroutine ot_mpi_send(x, to, tag, comm, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer, intent(in) :: to, tag, comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = c_send(o%s, o%x(1), to, tag, comm)
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_mpi_receive(q, x, from, tag, comm, stat, errmsg)
    type(ot_queue), intent(in) :: q
    type(ot_array), intent(inout) :: x
    integer, intent(in) :: from, tag, comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    type(c_ptr) :: found
    call begin_on_queue(o, q)
    found = c_receive(o%s, from, tag, comm)
    if (c_associated(found)) call deliver(o, found, x)
    call report(o, stat, errmsg)
  end subroutine

  ! Dimension i of the communicator cuts dims(i), or dim i. It has widths(i) ghost cells at each end, or after(i) at the last.
  subroutine ot_mpi_halo_open(halo, like, widths, comm, after, dims, stat, errmsg)
    type(ot_halo), intent(out) :: halo
    type(ot_array), intent(in) :: like
    integer, intent(in) :: widths(:), comm
    integer, intent(in), optional :: after(:), dims(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    integer(ot_int) :: axes(size(widths)), pairs(2, size(widths))
    integer :: i
    call begin(o, like)
    pairs = spread(widths, 1, 2)
    do i = 1, size(widths)
      pairs(2, i) = item_of(o, after, i, widths(i))
      axes(i) = axis_of(o, item_of(o, dims, i, i))
    end do
    halo%handle = c_halo_open(o%s, o%x(1), axes, pairs, size(pairs, kind=ot_int), comm)
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_mpi_halo_close(halo)
    type(ot_halo), intent(inout) :: halo
    call c_halo_close(halo%handle)
    halo%handle = c_null_ptr
  end subroutine

  subroutine ot_mpi_halo_start(halo, x, stat, errmsg)
    type(ot_halo), intent(in) :: halo
    type(ot_array), intent(in) :: x
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = c_halo_start(o%s, halo%handle, o%x(1))
    call report(o, stat, errmsg)
  end subroutine

  subroutine ot_mpi_halo_finish(halo, x, stat, errmsg)
    type(ot_halo), intent(in) :: halo
    type(ot_array), intent(inout) :: x
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = c_halo_finish(o%s, halo%handle, o%x(1))
    call report(o, stat, errmsg)
  end subroutine

  subroutine begin_on_root(o, q, x, root, comm)
    type(operation), intent(out) :: o
    type(ot_queue), intent(in) :: q
    type(ot_array), intent(in) :: x
    integer, intent(in) :: root, comm
    call begin_on_queue(o, q)
    if (c_rank(comm) == root) o%x(1) = take_in(o, x)
  end subroutine

  function or_none(sizes)
    integer, intent(in), optional :: sizes(:)
    integer(ot_int), allocatable :: or_none(:)
    allocate (or_none(0))
    if (present(sizes)) or_none = sizes
  end function

  integer function item_of(o, list, i, default)
    type(operation), intent(inout) :: o
    integer, intent(in), optional :: list(:)
    integer, intent(in) :: i, default
    item_of = default
    if (.not. present(list)) return
    if (i <= size(list)) item_of = list(i)
    if (i > size(list)) call refuse(o, 'a list is shorter than the widths')
  end function
end module
