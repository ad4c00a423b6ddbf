! vortices [STEPS]: two shear layers roll up in a periodic square, by a pseudo-spectral method.
! It prints the enstrophy, and draws the vorticity in vortices.pgm.
program vortices
  use omptensor
  implicit none
  integer, parameter :: n = 256
  real(8), parameter :: pi = acos(-1d0), viscosity = 1d-3, dt = 5d-3
  type(ot_queue) :: q
  type(ot_array) :: x, y, kx, ky, k2, ddx, ddy, kept, decay, w, first
  real(8) :: enstrophy
  integer :: grey(n, n), i, steps, stat, unit
  character(32) :: text

  call get_command_argument(1, text)
  if (text == '') text = '1600'
  read (text, *, iostat=stat) steps
  if (stat /= 0) error stop 'usage: vortices [STEPS]'

  call ot_open(q)
  x = ot_linspace(q, 0d0, 2 * pi * (n - 1) / n, n)
  y = spread(x, 1, 1)
  kx = ot_rfftfreq(q, n, 1d0 / n)
  ky = spread(ot_fftfreq(q, n, 1d0 / n), 1, 1)
  k2 = kx**2 + ky**2
  ddx = kx * ot_wrap_array(q, [(0d0, 1d0)])
  ddy = ky * ot_wrap_array(q, [(0d0, 1d0)])
  kept = dble(9 * k2 < n**2) ! the two-thirds rule against aliasing
  decay = exp(-viscosity * dt * k2)
  w = ot_rfft(cos(x) / 20 + 5 / cosh(5 * (y - 1.5d0 * pi))**2 - 5 / cosh(5 * (y - pi / 2))**2)

  ! Heun's method, with the viscous part solved exactly.
  do i = 1, steps
    first = advection(w)
    w = decay * (w + dt / 2 * first) + dt / 2 * advection(decay * (w + dt * first))
  end do

  w = ot_irfft(w)
  enstrophy = ot_mean(w**2) / 2
  print '(a, es24.16)', 'enstrophy', enstrophy
  grey = 255 * (w - minval(w)) / (maxval(w) - minval(w))
  open (newunit=unit, file='vortices.pgm', status='replace')
  write (unit, '(a, 2(1x, i0), a)') 'P2', n, n, ' 255'
  write (unit, '(16(i0, 1x))') grey
  close (unit)
  call ot_close(q)

contains

  ! The spectrum of -u . grad w, from that of the vorticity.
  function advection(w) result(change)
    type(ot_array), intent(in) :: w
    type(ot_array) :: change, stream
    stream = w / max(k2, 1d0)
    change = kept * ot_rfft(ot_irfft(ddx * stream) * ot_irfft(ddy * w) - ot_irfft(ddy * stream) * ot_irfft(ddx * w))
  end function
end program
