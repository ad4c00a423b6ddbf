! Copies between Fortran's arrays and the tensors of the C interface. Such a tensor has the shape of
! its array, so a(i, j) is element [i - 1, j - 1]. Axes count from 0.
module omptensor_transfer
  use omptensor_c
  implicit none

  ! The kind of every size, axis and count.
  integer, parameter :: ot_int = c_int64_t

  ! ot_from_array(s, array) copies an array of any rank, or a section, to the device.
  interface ot_from_array
    module procedure from_bool, from_i8, from_i16, from_i32, from_i64
    module procedure from_f32, from_f64, from_c64, from_c128
  end interface

  ! ot_to_array(s, x, array) fills an array of the tensor's dtype and shape, and gives the status.
  interface ot_to_array
    module procedure to_bool, to_i8, to_i16, to_i32, to_i64, to_f32, to_f64, to_c64, to_c128
  end interface

  private :: from_bool, from_i8, from_i16, from_i32, from_i64, from_f32, from_f64, from_c64, from_c128
  private :: to_bool, to_i8, to_i16, to_i32, to_i64, to_f32, to_f64, to_c64, to_c128
  private :: upload, download

contains

  ! The text that a C function returned, such as ot_string(ot_scope_message(s)).
  function ot_string(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(start) bind(c)
        import
        type(c_ptr), value :: start
      end function
    end interface
    text = ''
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, letters, [strlen(pointer)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function

  type(c_ptr) function reversed(s, x)
    type(c_ptr), intent(in) :: s, x
    integer(ot_int) :: axis, count
    count = max(ot_rank(x), 0_ot_int)
    reversed = ot_permute_dims(s, x, [(count - axis, axis = 1, count)], count)
  end function

  type(c_ptr) function upload(s, array, dtype, dims)
    type(c_ptr), intent(in) :: s, array
    integer(c_int32_t), intent(in) :: dtype
    integer(ot_int), intent(in) :: dims(:)
    character(kind=c_char), pointer :: bytes(:)
    call c_f_pointer(array, bytes, [product(dims) * ot_dtype_size(dtype)])
    upload = reversed(s, ot_from_host(s, bytes, dtype, dims(size(dims):1:-1), size(dims, 1, ot_int)))
  end function

  integer(c_int32_t) function download(s, x, array, dtype, dims)
    type(c_ptr), intent(in) :: s, x, array
    integer(c_int32_t), intent(in) :: dtype
    integer(ot_int), intent(in) :: dims(:)
    character(kind=c_char), pointer :: bytes(:)
    integer(ot_int) :: axis, found(size(dims))
    found = [(ot_dim(x, axis - 1), axis = 1, size(dims))]
    if (c_associated(x)) then
      if (ot_dtype_of(x) /= dtype) download = ot_scope_fail(s, OT_BAD_ARGUMENT, &
        'ot_to_array: x is ' // ot_string(ot_dtype_name(ot_dtype_of(x))) // ', but the array is ' &
        // ot_string(ot_dtype_name(dtype)) // c_null_char)
      if (ot_rank(x) /= size(dims) .or. any(found /= dims)) download = ot_scope_fail(s, &
        OT_BAD_ARGUMENT, 'ot_to_array: x and the array differ in shape' // c_null_char)
    end if
    call c_f_pointer(array, bytes, [product(dims) * ot_dtype_size(dtype)])
    download = ot_to_host(s, reversed(s, x), bytes, size(bytes, 1, c_size_t))
  end function

  ! gfortran 12 passes the section of an associate construct with no copy, even to a contiguous dummy.
  ! A bind(c) procedure checks the strides itself, and makes the copy.
  type(c_ptr) function from_bool(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    logical(c_bool), intent(in), contiguous, target :: array(..)
    from_bool = upload(s, c_loc(array), OT_BOOL, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_bool(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    logical(c_bool), intent(inout), contiguous, target :: array(..)
    to_bool = download(s, x, c_loc(array), OT_BOOL, shape(array, ot_int))
  end function

  type(c_ptr) function from_i8(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    integer(c_int8_t), intent(in), contiguous, target :: array(..)
    from_i8 = upload(s, c_loc(array), OT_I8, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_i8(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    integer(c_int8_t), intent(inout), contiguous, target :: array(..)
    to_i8 = download(s, x, c_loc(array), OT_I8, shape(array, ot_int))
  end function

  type(c_ptr) function from_i16(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    integer(c_int16_t), intent(in), contiguous, target :: array(..)
    from_i16 = upload(s, c_loc(array), OT_I16, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_i16(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    integer(c_int16_t), intent(inout), contiguous, target :: array(..)
    to_i16 = download(s, x, c_loc(array), OT_I16, shape(array, ot_int))
  end function

  type(c_ptr) function from_i32(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    integer(c_int32_t), intent(in), contiguous, target :: array(..)
    from_i32 = upload(s, c_loc(array), OT_I32, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_i32(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    integer(c_int32_t), intent(inout), contiguous, target :: array(..)
    to_i32 = download(s, x, c_loc(array), OT_I32, shape(array, ot_int))
  end function

  type(c_ptr) function from_i64(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    integer(c_int64_t), intent(in), contiguous, target :: array(..)
    from_i64 = upload(s, c_loc(array), OT_I64, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_i64(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    integer(c_int64_t), intent(inout), contiguous, target :: array(..)
    to_i64 = download(s, x, c_loc(array), OT_I64, shape(array, ot_int))
  end function

  type(c_ptr) function from_f32(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    real(c_float), intent(in), contiguous, target :: array(..)
    from_f32 = upload(s, c_loc(array), OT_F32, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_f32(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    real(c_float), intent(inout), contiguous, target :: array(..)
    to_f32 = download(s, x, c_loc(array), OT_F32, shape(array, ot_int))
  end function

  type(c_ptr) function from_f64(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    real(c_double), intent(in), contiguous, target :: array(..)
    from_f64 = upload(s, c_loc(array), OT_F64, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_f64(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    real(c_double), intent(inout), contiguous, target :: array(..)
    to_f64 = download(s, x, c_loc(array), OT_F64, shape(array, ot_int))
  end function

  type(c_ptr) function from_c64(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    complex(c_float_complex), intent(in), contiguous, target :: array(..)
    from_c64 = upload(s, c_loc(array), OT_C64, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_c64(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    complex(c_float_complex), intent(inout), contiguous, target :: array(..)
    to_c64 = download(s, x, c_loc(array), OT_C64, shape(array, ot_int))
  end function

  type(c_ptr) function from_c128(s, array) bind(c, name='')
    type(c_ptr), intent(in) :: s
    complex(c_double_complex), intent(in), contiguous, target :: array(..)
    from_c128 = upload(s, c_loc(array), OT_C128, shape(array, ot_int))
  end function

  integer(c_int32_t) function to_c128(s, x, array) bind(c, name='')
    type(c_ptr), intent(in) :: s, x
    complex(c_double_complex), intent(inout), contiguous, target :: array(..)
    to_c128 = download(s, x, c_loc(array), OT_C128, shape(array, ot_int))
  end function
end module
