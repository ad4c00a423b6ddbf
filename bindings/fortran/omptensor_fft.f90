! Fourier transforms over the listed dims, or all. A real transform halves the first that is listed.
module omptensor_fft
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: ot_fft, ot_ifft, ot_rfft, ot_irfft, ot_fftshift, ot_ifftshift, ot_fftfreq, ot_rfftfreq

  type :: choice
    integer(ot_int) :: axes(16), lengths(16) = 0, count
    type(ot_fft_options) :: options
  end type

  interface ot_fft
    module procedure fft_of
  end interface
  interface ot_ifft
    module procedure ifft_of
  end interface
  interface ot_rfft
    module procedure rfft_of
  end interface
  interface ot_irfft
    module procedure irfft_of
  end interface
  interface ot_fftshift
    module procedure fftshift_of
  end interface
  interface ot_ifftshift
    module procedure ifftshift_of
  end interface
  interface ot_fftfreq
    module procedure fftfreq_of
  end interface
  interface ot_rfftfreq
    module procedure rfftfreq_of
  end interface

contains

  subroutine begin_transform(o, x, dims, c, lengths, norm)
    type(operation), intent(out) :: o
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:), lengths(:), norm
    type(choice), intent(out), target :: c
    integer :: i
    call begin_reduction(o, x, axes=c%axes, listed=c%count)
    if (present(dims)) then
      if (size(dims) > c%count) call refuse(o, 'there are more dims than the rank')
      c%count = min(size(dims), size(c%axes))
      do i = 1, int(c%count)
        c%axes(c%count + 1 - i) = axis_of(o, dims(i))
      end do
    end if
    if (present(norm)) c%options%norm = norm
    c%options%lengths = c_loc(c%lengths)
    if (.not. present(lengths)) return
    if (size(lengths) == c%count) then
      c%lengths(c%count:1:-1) = lengths
    else
      call refuse(o, 'there must be a length for each dim')
    end if
  end subroutine

  function fft_of(x, dims, lengths, norm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:), lengths(:), norm
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c, lengths, norm)
    call finish(o, ot_fft(o%s, o%x(1), c%axes, c%count, c%options), r)
  end function

  function ifft_of(x, dims, lengths, norm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:), lengths(:), norm
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c, lengths, norm)
    call finish(o, ot_ifft(o%s, o%x(1), c%axes, c%count, c%options), r)
  end function

  function rfft_of(x, dims, lengths, norm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:), lengths(:), norm
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c, lengths, norm)
    call finish(o, ot_rfft(o%s, o%x(1), c%axes, c%count, c%options), r)
  end function

  function irfft_of(x, dims, lengths, norm) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:), lengths(:), norm
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c, lengths, norm)
    call finish(o, ot_irfft(o%s, o%x(1), c%axes, c%count, c%options), r)
  end function

  function fftshift_of(x, dims) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:)
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c)
    call finish(o, ot_fftshift(o%s, o%x(1), c%axes, c%count), r)
  end function

  function ifftshift_of(x, dims) result(r)
    type(ot_array), intent(in) :: x
    integer, intent(in), optional :: dims(:)
    type(choice), target :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_transform(o, x, dims, c)
    call finish(o, ot_ifftshift(o%s, o%x(1), c%axes, c%count), r)
  end function

  function fftfreq_of(q, n, spacing) result(r)
    type(ot_queue), intent(in) :: q
    integer, intent(in) :: n
    real(c_double), intent(in) :: spacing
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_fftfreq(o%s, int(n, ot_int), spacing, OT_F64), r)
  end function

  function rfftfreq_of(q, n, spacing) result(r)
    type(ot_queue), intent(in) :: q
    integer, intent(in) :: n
    real(c_double), intent(in) :: spacing
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, ot_rfftfreq(o%s, int(n, ot_int), spacing, OT_F64), r)
  end function
end module
