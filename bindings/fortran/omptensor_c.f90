! The C interface, as tools/make_fortran.py writes it from the headers. Use the module omptensor.
! A pointer that C may leave NULL is an optional argument.
module omptensor_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: ot_contract_options
    integer(c_int64_t) :: size = 16
    integer(c_int32_t) :: dtype = 0, allow_tf32 = 0
  end type

  type, bind(c) :: ot_convolve_options
    integer(c_int64_t) :: size = 40
    integer(c_int32_t) :: padding = 0, flip = 0
    type(c_ptr) :: widths = c_null_ptr, strides = c_null_ptr, dilations = c_null_ptr
  end type

  integer(c_int64_t), parameter :: OT_END = huge(0_c_int64_t)
  integer(c_int64_t), parameter :: OT_BEFORE_START = ibset(0_c_int64_t, 63)
  integer(c_int32_t), parameter :: OT_LAUNCHES = 1
  integer(c_int32_t), parameter :: OT_BYTES_IN_USE = 2
  integer(c_int32_t), parameter :: OT_BYTES_IDLE = 3
  integer(c_int32_t), parameter :: OT_PEAK_BYTES_IN_USE = 4
  integer(c_int32_t), parameter :: OT_SPECIALISED_LAUNCHES = 5
  integer(c_int32_t), parameter :: OT_INTERPRETED_LAUNCHES = 6
  integer(c_int32_t), parameter :: OT_BYTES_MOVED = 7
  integer(c_int32_t), parameter :: OT_BOOL = 1
  integer(c_int32_t), parameter :: OT_I8 = 2
  integer(c_int32_t), parameter :: OT_I16 = 3
  integer(c_int32_t), parameter :: OT_I32 = 4
  integer(c_int32_t), parameter :: OT_I64 = 5
  integer(c_int32_t), parameter :: OT_U8 = 6
  integer(c_int32_t), parameter :: OT_U16 = 7
  integer(c_int32_t), parameter :: OT_U32 = 8
  integer(c_int32_t), parameter :: OT_U64 = 9
  integer(c_int32_t), parameter :: OT_F16 = 10
  integer(c_int32_t), parameter :: OT_BF16 = 11
  integer(c_int32_t), parameter :: OT_F32 = 12
  integer(c_int32_t), parameter :: OT_F64 = 13
  integer(c_int32_t), parameter :: OT_C64 = 14
  integer(c_int32_t), parameter :: OT_C128 = 15
  integer(c_int32_t), parameter :: OT_OK = 0
  integer(c_int32_t), parameter :: OT_BAD_ARGUMENT = 1
  integer(c_int32_t), parameter :: OT_STALE = 2
  integer(c_int32_t), parameter :: OT_OUT_OF_MEMORY = 3
  integer(c_int32_t), parameter :: OT_IO_ERROR = 4
  integer(c_int32_t), parameter :: OT_NO_DEVICE = 5
  integer(c_int32_t), parameter :: OT_DEVICE_LOST = 6
  integer(c_int32_t), parameter :: OT_INTERRUPTED = 7
  integer(c_int32_t), parameter :: OT_KEEP_DIMS = 256
  integer(c_int32_t), parameter :: OT_COPY_FLAG = 512
  integer(c_int32_t), parameter :: OT_EXCLUSIVE = 1024
  integer(c_int32_t), parameter :: OT_REVERSE = 2048
  integer(c_int32_t), parameter :: OT_FLAT = 4096
  integer(c_int32_t), parameter :: OT_WRITE = 8192
  integer(c_int32_t), parameter :: OT_THIN = 16384
  integer(c_int32_t), parameter :: OT_UPPER = 32768
  integer(c_int32_t), parameter :: OT_NO_WAIT = 65536
  integer(c_int32_t), parameter :: OT_PADDING_VALID = 0
  integer(c_int32_t), parameter :: OT_PADDING_SAME = 1
  integer(c_int32_t), parameter :: OT_PADDING_EXPLICIT = 2

  interface
    function ot_matmul(s, a, b, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(ot_contract_options), intent(in), optional :: options
      type(c_ptr) :: ot_matmul
    end function
    function ot_tensordot(s, a, b, a_axes, b_axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int64_t), intent(in), optional :: a_axes(*)
      integer(c_int64_t), intent(in), optional :: b_axes(*)
      integer(c_int64_t), value :: count
      type(ot_contract_options), intent(in), optional :: options
      type(c_ptr) :: ot_tensordot
    end function
    function ot_einsum(s, spec, tensors, count, options) bind(c)
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: spec(*)
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      type(ot_contract_options), intent(in), optional :: options
      type(c_ptr) :: ot_einsum
    end function
    function ot_from_host(s, data, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(*), intent(in), optional :: data(*)
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_from_host
    end function
    function ot_wrap(s, device_data, dtype, dims, rank, strides) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: device_data
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      integer(c_int64_t), intent(in), optional :: strides(*)
      type(c_ptr) :: ot_wrap
    end function
    function ot_empty(s, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_empty
    end function
    function ot_full(s, value, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: value
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_full
    end function
    function ot_full_int(s, value, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: value
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_full_int
    end function
    function ot_arange(s, start, stop, step, dtype) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: start
      real(c_double), value :: stop
      real(c_double), value :: step
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_arange
    end function
    function ot_arange_int(s, start, stop, step, dtype) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: start
      integer(c_int64_t), value :: stop
      integer(c_int64_t), value :: step
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_arange_int
    end function
    function ot_linspace(s, start, stop, count, flags, dtype) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: start
      real(c_double), value :: stop
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_linspace
    end function
    function ot_scalar(s, value) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: value
      type(c_ptr) :: ot_scalar
    end function
    function ot_scalar_int(s, value) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: value
      type(c_ptr) :: ot_scalar_int
    end function
    function ot_queue_dlpack_device(q, type, id) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t), optional :: type
      integer(c_int32_t), optional :: id
      integer(c_int32_t) :: ot_queue_dlpack_device
    end function
    function ot_dlpack_gpu(type, id) bind(c)
      import
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: id
      integer(c_int64_t) :: ot_dlpack_gpu
    end function
    function ot_queue_stream(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_stream
    end function
    function ot_from_dlpack(s, managed) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: managed
      type(c_ptr) :: ot_from_dlpack
    end function
    function ot_to_dlpack(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_to_dlpack
    end function
    function ot_is_shared(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_is_shared
    end function
    function ot_cast(s, x, dtype) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_cast
    end function
    function ot_add(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_add
    end function
    function ot_subtract(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_subtract
    end function
    function ot_multiply(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_multiply
    end function
    function ot_negative(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_negative
    end function
    function ot_positive(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_positive
    end function
    function ot_abs(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_abs
    end function
    function ot_sign(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sign
    end function
    function ot_square(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_square
    end function
    function ot_cube(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cube
    end function
    function ot_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_divide
    end function
    function ot_reciprocal(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_reciprocal
    end function
    function ot_sqrt(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sqrt
    end function
    function ot_rsqrt(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_rsqrt
    end function
    function ot_floor_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_floor_divide
    end function
    function ot_remainder(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_remainder
    end function
    function ot_truncate_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_truncate_divide
    end function
    function ot_fmod(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_fmod
    end function
    function ot_pow(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_pow
    end function
    function ot_fma(s, a, b, c) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), value :: c
      type(c_ptr) :: ot_fma
    end function
    function ot_maximum(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_maximum
    end function
    function ot_minimum(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_minimum
    end function
    function ot_clip(s, x, low, high) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: low
      type(c_ptr), value :: high
      type(c_ptr) :: ot_clip
    end function
    function ot_floor(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_floor
    end function
    function ot_ceil(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_ceil
    end function
    function ot_trunc(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_trunc
    end function
    function ot_round(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_round
    end function
    function ot_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_equal
    end function
    function ot_not_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_not_equal
    end function
    function ot_less(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_less
    end function
    function ot_less_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_less_equal
    end function
    function ot_greater(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_greater
    end function
    function ot_greater_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_greater_equal
    end function
    function ot_isnan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isnan
    end function
    function ot_isinf(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isinf
    end function
    function ot_isfinite(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isfinite
    end function
    function ot_where(s, condition, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: condition
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_where
    end function
    function ot_logical_and(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_and
    end function
    function ot_logical_or(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_or
    end function
    function ot_logical_xor(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_xor
    end function
    function ot_logical_not(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_logical_not
    end function
    function ot_bitwise_and(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_and
    end function
    function ot_bitwise_or(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_or
    end function
    function ot_bitwise_xor(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_xor
    end function
    function ot_bitwise_invert(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bitwise_invert
    end function
    function ot_bitwise_left_shift(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_left_shift
    end function
    function ot_bitwise_right_shift(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_right_shift
    end function
    function ot_real(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_real
    end function
    function ot_imag(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_imag
    end function
    function ot_conj(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_conj
    end function
    function ot_exp(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_exp
    end function
    function ot_expm1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_expm1
    end function
    function ot_log(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log
    end function
    function ot_log1p(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log1p
    end function
    function ot_log2(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log2
    end function
    function ot_log10(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log10
    end function
    function ot_sin(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sin
    end function
    function ot_cos(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cos
    end function
    function ot_tan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_tan
    end function
    function ot_sinh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sinh
    end function
    function ot_cosh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cosh
    end function
    function ot_tanh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_tanh
    end function
    function ot_asin(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_asin
    end function
    function ot_acos(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_acos
    end function
    function ot_atan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_atan
    end function
    function ot_asinh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_asinh
    end function
    function ot_acosh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_acosh
    end function
    function ot_atanh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_atanh
    end function
    function ot_sigmoid(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sigmoid
    end function
    function ot_signbit(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_signbit
    end function
    function ot_atan2(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_atan2
    end function
    function ot_hypot(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_hypot
    end function
    function ot_logaddexp(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logaddexp
    end function
    function ot_copysign(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_copysign
    end function
    function ot_nextafter(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_nextafter
    end function
    function ot_load_npy(s, path) bind(c)
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr) :: ot_load_npy
    end function
    function ot_save_npy(s, x, path) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      character(kind=c_char), intent(in), optional :: path(*)
      integer(c_int32_t) :: ot_save_npy
    end function
    function ot_print(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_print
    end function
    function ot_format(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_format
    end function
    function ot_eigh(s, x, values, vectors) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), optional :: values
      type(c_ptr), optional :: vectors
      integer(c_int32_t) :: ot_eigh
    end function
    function ot_eigvalsh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_eigvalsh
    end function
    function ot_svd(s, x, flags, u, values, vh) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr), optional :: u
      type(c_ptr), optional :: values
      type(c_ptr), optional :: vh
      integer(c_int32_t) :: ot_svd
    end function
    function ot_svdvals(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_svdvals
    end function
    function ot_det(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_det
    end function
    function ot_inv(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_inv
    end function
    function ot_solve(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_solve
    end function
    function ot_cholesky(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cholesky
    end function
    function ot_concat(s, tensors, count, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_concat
    end function
    function ot_pack(s, tensors, count, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_pack
    end function
    function ot_split(s, x, axis, sizes, count, flags, parts) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr), optional :: parts(*)
      integer(c_int32_t) :: ot_split
    end function
    function ot_unpack(s, x, axis, count, flags, parts) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr), optional :: parts(*)
      integer(c_int32_t) :: ot_unpack
    end function
    function ot_copy(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_copy
    end function
    function ot_tile(s, x, repetitions, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: repetitions(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_tile
    end function
    function ot_pad(s, x, widths, count, value) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: widths(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: value
      type(c_ptr) :: ot_pad
    end function
    function ot_roll(s, x, shifts, shift_count, axes, axis_count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: shifts(*)
      integer(c_int64_t), value :: shift_count
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: axis_count
      type(c_ptr) :: ot_roll
    end function
    function ot_inflate(s, x, strides, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: strides(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_inflate
    end function
    function ot_take(s, x, indices, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: indices
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_take
    end function
    function ot_take_along_axis(s, x, indices, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: indices
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_take_along_axis
    end function
    function ot_queue_open(device) bind(c)
      import
      character(kind=c_char), intent(in), optional :: device(*)
      type(c_ptr) :: ot_queue_open
    end function
    subroutine ot_queue_close(q) bind(c)
      import
      type(c_ptr), value :: q
    end subroutine
    function ot_queue_wait(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_wait
    end function
    function ot_queue_hand_to(q, stream) bind(c)
      import
      type(c_ptr), value :: q
      type(*), optional :: stream(*)
      integer(c_int32_t) :: ot_queue_hand_to
    end function
    function ot_queue_take_from(q, stream) bind(c)
      import
      type(c_ptr), value :: q
      type(*), optional :: stream(*)
      integer(c_int32_t) :: ot_queue_take_from
    end function
    function ot_queue_message(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_message
    end function
    function ot_queue_omp_device(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_omp_device
    end function
    function ot_queue_device_name(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_device_name
    end function
    function ot_queue_limit_memory(q, bytes) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: ot_queue_limit_memory
    end function
    function ot_queue_trim(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_trim
    end function
    function ot_queue_counter(q, counter) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t), value :: counter
      integer(c_int64_t) :: ot_queue_counter
    end function
    function ot_queue_trace(q, trace, context) bind(c)
      import
      type(c_ptr), value :: q
      type(c_funptr), value :: trace
      type(c_ptr), value :: context
      integer(c_int32_t) :: ot_queue_trace
    end function
    function ot_queue_interrupt_when(q, should_stop, context) bind(c)
      import
      type(c_ptr), value :: q
      type(c_funptr), value :: should_stop
      type(c_ptr), value :: context
      integer(c_int32_t) :: ot_queue_interrupt_when
    end function
    function ot_gpu_count() bind(c)
      import
      integer(c_int64_t) :: ot_gpu_count
    end function
    function ot_device_report(text, size) bind(c)
      import
      character(kind=c_char), optional :: text(*)
      integer(c_size_t), value :: size
      integer(c_int64_t) :: ot_device_report
    end function
    function ot_scope_open(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_scope_open
    end function
    function ot_scope_close(s) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t) :: ot_scope_close
    end function
    function ot_scope_status(s) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t) :: ot_scope_status
    end function
    function ot_scope_message(s) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr) :: ot_scope_message
    end function
    function ot_scope_fail(s, status, message) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t), value :: status
      character(kind=c_char), intent(in), optional :: message(*)
      integer(c_int32_t) :: ot_scope_fail
    end function
    function ot_random_uniform(s, seed, offset, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: offset
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_uniform
    end function
    function ot_random_normal(s, seed, offset, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: offset
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_normal
    end function
    function ot_random_integers(s, seed, offset, low, high, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: offset
      integer(c_int64_t), value :: low
      integer(c_int64_t), value :: high
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_integers
    end function
    function ot_random_uniform_at(s, seed, offset, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      type(c_ptr), value :: offset
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_uniform_at
    end function
    function ot_random_normal_at(s, seed, offset, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      type(c_ptr), value :: offset
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_normal_at
    end function
    function ot_random_integers_at(s, seed, offset, low, high, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: seed
      type(c_ptr), value :: offset
      integer(c_int64_t), value :: low
      integer(c_int64_t), value :: high
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_random_integers_at
    end function
    function ot_record(s, step, context) bind(c)
      import
      type(c_ptr), value :: s
      type(c_funptr), value :: step
      type(c_ptr), value :: context
      type(c_ptr) :: ot_record
    end function
    function ot_replay(s, recording, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: recording
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_replay
    end function
    subroutine ot_recording_release(recording) bind(c)
      import
      type(c_ptr), value :: recording
    end subroutine
    function ot_sum(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_sum
    end function
    function ot_prod(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_prod
    end function
    function ot_mean(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_mean
    end function
    function ot_max(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_max
    end function
    function ot_min(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_min
    end function
    function ot_all(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_all
    end function
    function ot_any(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_any
    end function
    function ot_count_nonzero(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_count_nonzero
    end function
    function ot_logsumexp(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_logsumexp
    end function
    function ot_trace(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_trace
    end function
    function ot_var(s, x, axes, count, correction, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      real(c_double), value :: correction
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_var
    end function
    function ot_std(s, x, axes, count, correction, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      real(c_double), value :: correction
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_std
    end function
    function ot_vector_norm(s, x, axes, count, order, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      real(c_double), value :: order
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_vector_norm
    end function
    function ot_argmax(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_argmax
    end function
    function ot_argmin(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_argmin
    end function
    function ot_cumulative_sum(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cumulative_sum
    end function
    function ot_cumulative_prod(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cumulative_prod
    end function
    function ot_softmax(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_softmax
    end function
    function ot_log_softmax(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_log_softmax
    end function
    function ot_lgamma(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_lgamma
    end function
    function ot_digamma(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_digamma
    end function
    function ot_polygamma(s, n, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: n
      type(c_ptr), value :: x
      type(c_ptr) :: ot_polygamma
    end function
    function ot_zeta(s, x, q) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: q
      type(c_ptr) :: ot_zeta
    end function
    function ot_erf(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erf
    end function
    function ot_erfc(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erfc
    end function
    function ot_erfinv(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erfinv
    end function
    function ot_ndtri(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_ndtri
    end function
    function ot_igamma(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igamma
    end function
    function ot_igammac(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igammac
    end function
    function ot_igamma_der_a(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igamma_der_a
    end function
    function ot_gamma_sample_der_alpha(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_gamma_sample_der_alpha
    end function
    function ot_betainc(s, a, b, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), value :: x
      type(c_ptr) :: ot_betainc
    end function
    function ot_bessel_i0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i0
    end function
    function ot_bessel_i0e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i0e
    end function
    function ot_bessel_i1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i1
    end function
    function ot_bessel_i1e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i1e
    end function
    function ot_bessel_j0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_j0
    end function
    function ot_bessel_j1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_j1
    end function
    function ot_bessel_k0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k0
    end function
    function ot_bessel_k0e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k0e
    end function
    function ot_bessel_k1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k1
    end function
    function ot_bessel_k1e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k1e
    end function
    function ot_bessel_y0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_y0
    end function
    function ot_bessel_y1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_y1
    end function
    function ot_retain(x) bind(c)
      import
      type(c_ptr), value :: x
      type(c_ptr) :: ot_retain
    end function
    subroutine ot_release(x) bind(c)
      import
      type(c_ptr), value :: x
    end subroutine
    function ot_rank(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t) :: ot_rank
    end function
    function ot_dim(x, axis) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t) :: ot_dim
    end function
    function ot_size(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t) :: ot_size
    end function
    function ot_dtype_of(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_dtype_of
    end function
    function ot_stride(x, axis) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t) :: ot_stride
    end function
    function ot_same_storage(a, b) bind(c)
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int32_t) :: ot_same_storage
    end function
    function ot_eval(s, tensors, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_eval
    end function
    function ot_to_host(s, x, data, bytes) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(*), optional :: data(*)
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: ot_to_host
    end function
    function ot_data(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_data
    end function
    function ot_assign(s, destination, source) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: destination
      type(c_ptr), value :: source
      integer(c_int32_t) :: ot_assign
    end function
    function ot_assign_all(s, destinations, sources, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: destinations(*)
      type(c_ptr), intent(in), optional :: sources(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_assign_all
    end function
    subroutine ot_f16_from_f32(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_float), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    subroutine ot_f16_from_f64(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_double), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    subroutine ot_f16_to_f32(to, from, count) bind(c)
      import
      real(c_float), optional :: to(*)
      integer(c_int16_t), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    subroutine ot_bf16_from_f32(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_float), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    subroutine ot_bf16_from_f64(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_double), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    subroutine ot_bf16_to_f32(to, from, count) bind(c)
      import
      real(c_float), optional :: to(*)
      integer(c_int16_t), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
    function ot_dtype_size(dtype) bind(c)
      import
      integer(c_int32_t), value :: dtype
      integer(c_int64_t) :: ot_dtype_size
    end function
    function ot_dtype_name(dtype) bind(c)
      import
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_dtype_name
    end function
    function ot_status_name(status) bind(c)
      import
      integer(c_int32_t), value :: status
      type(c_ptr) :: ot_status_name
    end function
    function ot_version() bind(c)
      import
      type(c_ptr) :: ot_version
    end function
    function ot_reshape(s, x, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_reshape
    end function
    function ot_permute_dims(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_permute_dims
    end function
    function ot_flip(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_flip
    end function
    function ot_slice(s, x, axis, start, stop, step) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t), value :: start
      integer(c_int64_t), value :: stop
      integer(c_int64_t), value :: step
      type(c_ptr) :: ot_slice
    end function
    function ot_chip(s, x, axis, index) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t), value :: index
      type(c_ptr) :: ot_chip
    end function
    function ot_broadcast_to(s, x, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_broadcast_to
    end function
    function ot_diagonal(s, x, offset, axis1, axis2) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: offset
      integer(c_int64_t), value :: axis1
      integer(c_int64_t), value :: axis2
      type(c_ptr) :: ot_diagonal
    end function
    function ot_squeeze(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_squeeze
    end function
    function ot_expand_dims(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_expand_dims
    end function
    function ot_convolve(s, x, kernel, axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: kernel
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_convolve
    end function
    function ot_sliding_window_view(s, x, axes, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_sliding_window_view
    end function
    function ot_extract_patches(s, x, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_extract_patches
    end function
    function ot_extract_image_patches(s, x, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_extract_image_patches
    end function
    function ot_extract_volume_patches(s, x, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_extract_volume_patches
    end function
  end interface
end module
