! shallow_water [STEPS [SIDE]]: a drop falls into a periodic pond, by the Lax-Friedrichs scheme.
! It goes on from pond.npz if that is there, saves to it, and draws the surface in pond.pgm.
program shallow_water
  use omptensor
  implicit none
  real(8), parameter :: g = 9.81d0, ratio = 0.05d0 ! of the time step to twice the spacing
  type(ot_queue) :: q
  type(ot_array) :: h, hu, hv, x
  real(8) :: mass
  logical :: restarts
  integer :: i, n

  call ot_open(q)
  inquire (file='pond.npz', exist=restarts)
  if (restarts) then
    call ot_load_array(q, 'pond.npz', 'h', h)
    call ot_load_array(q, 'pond.npz', 'hu', hu)
    call ot_load_array(q, 'pond.npz', 'hv', hv)
  else
    n = argument(2, default=512)
    x = ot_linspace(q, -1d0, 1d0, n)
    h = 1 + exp(-50 * (spread(x - 0.3d0, 2, n)**2 + spread(x, 1, n)**2)) / 2
    hu = 0 * h
    hv = 0 * h
  end if

  do i = 1, argument(1, default=400)
    call step(h, hu, hv)
  end do

  call ot_save_arrays('pond.npz', ['h ', 'hu', 'hv'], [h, hu, hv])
  call draw(h, 'pond.pgm')
  mass = sum(h)
  print '(a, es24.16)', 'mass', mass
  call ot_close(q)

contains

  subroutine step(h, hu, hv)
    type(ot_array), intent(inout) :: h, hu, hv
    type(ot_array) :: pressure, cross, next
    pressure = g / 2 * h * h
    cross = hu * hv / h
    next = advance(h, hu, hv)
    hu = advance(hu, hu * hu / h + pressure, cross)
    hv = advance(hv, cross, hv * hv / h + pressure)
    h = next
  end subroutine

  ! A conserved field after a step, from its fluxes along x and y.
  function advance(u, fx, fy) result(next)
    type(ot_array), intent(in) :: u, fx, fy
    type(ot_array) :: next
    next = (cshift(u, 1, 1) + cshift(u, -1, 1) + cshift(u, 1, 2) + cshift(u, -1, 2)) / 4 &
      - ratio * (cshift(fx, 1, 1) - cshift(fx, -1, 1) + cshift(fy, 1, 2) - cshift(fy, -1, 2))
  end function

  subroutine draw(h, path)
    type(ot_array), intent(in) :: h
    character(*), intent(in) :: path
    integer, allocatable :: grey(:, :)
    integer :: unit
    allocate (grey(size(h, 1), size(h, 2)))
    grey = 255 * (h - minval(h)) / (maxval(h) - minval(h))
    open (newunit=unit, file=path, status='replace')
    write (unit, '(a, 2(1x, i0), a)') 'P2', shape(grey), ' 255'
    write (unit, '(16(i0, 1x))') grey
    close (unit)
  end subroutine

  integer function argument(position, default)
    integer, intent(in) :: position, default
    character(32) :: text
    integer :: stat
    argument = default
    if (position > command_argument_count()) return
    call get_command_argument(position, text)
    read (text, *, iostat=stat) argument
    if (stat /= 0 .or. argument < 0) error stop 'usage: shallow_water [STEPS [SIDE]]'
  end function
end program
