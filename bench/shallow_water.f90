! shallow-water SIDE STEPS [syntax]: times the step of examples/shallow_water.f90, and prints its
! milliseconds and a checksum. With `syntax` it times the same text on Fortran's own arrays.
program shallow_water_times
  use omptensor
  implicit none
  real(8), parameter :: g = 9.81d0, ratio = 0.05d0
  real(8), allocatable :: start(:, :)
  character(32) :: text
  integer :: i, j, n, steps

  call get_command_argument(1, text)
  read (text, *) n
  call get_command_argument(2, text)
  read (text, *) steps
  allocate (start(n, n))
  do concurrent (i = 1:n, j = 1:n)
    start(i, j) = 1 + mod(i + 3 * j - 4, 16) / 64d0
  end do
  if (command_argument_count() > 2) then
    call time_array_syntax()
  else
    call time_omptensor()
  end if

contains

  real(8) function seconds()
    integer(8) :: ticks, rate
    call system_clock(ticks, rate)
    seconds = dble(ticks) / rate
  end function

  ! The last of three rounds counts.
  subroutine time_omptensor()
    type(ot_queue) :: q
    type(ot_array) :: h, hu, hv
    real(8) :: began, checksum
    call ot_open(q)
    h = ot_wrap_array(q, start)
    hu = 0 * h
    hv = 0 * h
    do j = 1, 3
      began = seconds()
      do i = 1, steps
        call step(h, hu, hv)
      end do
      checksum = sum(h * h + hu * hu + hv * hv)
    end do
    print '(f0.3, es22.13)', 1d3 * (seconds() - began) / steps, checksum
  end subroutine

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

  function advance(u, fx, fy) result(next)
    type(ot_array), intent(in) :: u, fx, fy
    type(ot_array) :: next
    next = (cshift(u, 1, 1) + cshift(u, -1, 1) + cshift(u, 1, 2) + cshift(u, -1, 2)) / 4 &
      - ratio * (cshift(fx, 1, 1) - cshift(fx, -1, 1) + cshift(fy, 1, 2) - cshift(fy, -1, 2))
  end function

  subroutine time_array_syntax()
    real(8), allocatable :: h(:, :), hu(:, :), hv(:, :)
    real(8) :: began, checksum
    h = start
    hu = 0 * h
    hv = 0 * h
    do j = 1, 3
      began = seconds()
      do i = 1, steps
        call plain_step(h, hu, hv)
      end do
      checksum = sum(h * h + hu * hu + hv * hv)
    end do
    print '(f0.3, es22.13)', 1d3 * (seconds() - began) / steps, checksum
  end subroutine

  subroutine plain_step(h, hu, hv)
    real(8), intent(inout), contiguous :: h(:, :), hu(:, :), hv(:, :)
    real(8), allocatable :: pressure(:, :), cross(:, :), next(:, :)
    pressure = g / 2 * h * h
    cross = hu * hv / h
    next = plain_advance(h, hu, hv)
    hu = plain_advance(hu, hu * hu / h + pressure, cross)
    hv = plain_advance(hv, cross, hv * hv / h + pressure)
    h = next
  end subroutine

  function plain_advance(u, fx, fy) result(next)
    real(8), intent(in), contiguous :: u(:, :), fx(:, :), fy(:, :)
    real(8) :: next(size(u, 1), size(u, 2))
    next = (cshift(u, 1, 1) + cshift(u, -1, 1) + cshift(u, 1, 2) + cshift(u, -1, 2)) / 4 &
      - ratio * (cshift(fx, 1, 1) - cshift(fx, -1, 1) + cshift(fy, 1, 2) - cshift(fy, -1, 2))
  end function
end program
