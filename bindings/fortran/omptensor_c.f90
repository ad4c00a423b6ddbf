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

  type, bind(c) :: ot_fft_options
    type(c_ptr) :: lengths = c_null_ptr
    integer(c_int32_t) :: norm = 0
  end type

  integer(c_int64_t), parameter :: OT_END = huge(0_c_int64_t)
  integer(c_int64_t), parameter :: OT_BEFORE_START = ibset(0_c_int64_t, 63)
  integer(c_int32_t), parameter :: OT_NORM_BACKWARD = 0
  integer(c_int32_t), parameter :: OT_NORM_ORTHO = 1
  integer(c_int32_t), parameter :: OT_NORM_FORWARD = 2
  integer(c_int32_t), parameter :: OT_PAD_EDGE = 1
  integer(c_int32_t), parameter :: OT_PAD_REFLECT = 2
  integer(c_int32_t), parameter :: OT_PAD_WRAP = 3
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
  integer(c_int32_t), parameter :: OT_RIGHT = 131072
  integer(c_int32_t), parameter :: OT_ANY_ORDER = 262144
  integer(c_int32_t), parameter :: OT_UNIT_DIAGONAL = 524288
  integer(c_int32_t), parameter :: OT_COMBINE_SET = 1
  integer(c_int32_t), parameter :: OT_COMBINE_ADD = 2
  integer(c_int32_t), parameter :: OT_COMBINE_MULTIPLY = 3
  integer(c_int32_t), parameter :: OT_COMBINE_MAX = 4
  integer(c_int32_t), parameter :: OT_COMBINE_MIN = 5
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
  end interface
  interface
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
  end interface
  interface
    function ot_einsum(s, spec, tensors, count, options) bind(c)
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: spec(*)
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      type(ot_contract_options), intent(in), optional :: options
      type(c_ptr) :: ot_einsum
    end function
  end interface
  interface
    function ot_from_host(s, data, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(*), intent(in), optional :: data(*)
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_from_host
    end function
  end interface
  interface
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
  end interface
  interface
    function ot_empty(s, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_empty
    end function
  end interface
  interface ot_full
    function ot_full(s, value, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: value
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_full
    end function
  end interface
  interface
    function ot_full_int(s, value, dtype, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: value
      integer(c_int32_t), value :: dtype
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_full_int
    end function
  end interface
  interface
    function ot_arange(s, start, stop, step, dtype) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: start
      real(c_double), value :: stop
      real(c_double), value :: step
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_arange
    end function
  end interface
  interface
    function ot_arange_int(s, start, stop, step, dtype) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: start
      integer(c_int64_t), value :: stop
      integer(c_int64_t), value :: step
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_arange_int
    end function
  end interface
  interface ot_linspace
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
  end interface
  interface
    function ot_scalar(s, value) bind(c)
      import
      type(c_ptr), value :: s
      real(c_double), value :: value
      type(c_ptr) :: ot_scalar
    end function
  end interface
  interface
    function ot_scalar_int(s, value) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: value
      type(c_ptr) :: ot_scalar_int
    end function
  end interface
  interface
    function ot_queue_dlpack_device(q, type, id) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t), optional :: type
      integer(c_int32_t), optional :: id
      integer(c_int32_t) :: ot_queue_dlpack_device
    end function
  end interface
  interface
    function ot_dlpack_gpu(type, id) bind(c)
      import
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: id
      integer(c_int64_t) :: ot_dlpack_gpu
    end function
  end interface
  interface
    function ot_queue_stream(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_stream
    end function
  end interface
  interface
    function ot_from_dlpack(s, managed) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: managed
      type(c_ptr) :: ot_from_dlpack
    end function
  end interface
  interface
    function ot_to_dlpack(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_to_dlpack
    end function
  end interface
  interface
    function ot_is_shared(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_is_shared
    end function
  end interface
  interface
    function ot_cast(s, x, dtype) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_cast
    end function
  end interface
  interface ot_add
    function ot_add(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_add
    end function
  end interface
  interface ot_subtract
    function ot_subtract(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_subtract
    end function
  end interface
  interface ot_multiply
    function ot_multiply(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_multiply
    end function
  end interface
  interface ot_negative
    function ot_negative(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_negative
    end function
  end interface
  interface ot_positive
    function ot_positive(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_positive
    end function
  end interface
  interface ot_abs
    function ot_abs(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_abs
    end function
  end interface
  interface ot_sign
    function ot_sign(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sign
    end function
  end interface
  interface ot_square
    function ot_square(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_square
    end function
  end interface
  interface ot_cube
    function ot_cube(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cube
    end function
  end interface
  interface ot_divide
    function ot_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_divide
    end function
  end interface
  interface ot_reciprocal
    function ot_reciprocal(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_reciprocal
    end function
  end interface
  interface ot_sqrt
    function ot_sqrt(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sqrt
    end function
  end interface
  interface ot_rsqrt
    function ot_rsqrt(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_rsqrt
    end function
  end interface
  interface ot_floor_divide
    function ot_floor_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_floor_divide
    end function
  end interface
  interface ot_remainder
    function ot_remainder(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_remainder
    end function
  end interface
  interface ot_truncate_divide
    function ot_truncate_divide(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_truncate_divide
    end function
  end interface
  interface ot_fmod
    function ot_fmod(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_fmod
    end function
  end interface
  interface ot_pow
    function ot_pow(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_pow
    end function
  end interface
  interface ot_fma
    function ot_fma(s, a, b, c) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), value :: c
      type(c_ptr) :: ot_fma
    end function
  end interface
  interface ot_maximum
    function ot_maximum(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_maximum
    end function
  end interface
  interface ot_minimum
    function ot_minimum(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_minimum
    end function
  end interface
  interface
    function ot_clip(s, x, low, high) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: low
      type(c_ptr), value :: high
      type(c_ptr) :: ot_clip
    end function
  end interface
  interface ot_floor
    function ot_floor(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_floor
    end function
  end interface
  interface ot_ceil
    function ot_ceil(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_ceil
    end function
  end interface
  interface ot_trunc
    function ot_trunc(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_trunc
    end function
  end interface
  interface ot_round
    function ot_round(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_round
    end function
  end interface
  interface ot_equal
    function ot_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_equal
    end function
  end interface
  interface ot_not_equal
    function ot_not_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_not_equal
    end function
  end interface
  interface ot_less
    function ot_less(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_less
    end function
  end interface
  interface ot_less_equal
    function ot_less_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_less_equal
    end function
  end interface
  interface ot_greater
    function ot_greater(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_greater
    end function
  end interface
  interface ot_greater_equal
    function ot_greater_equal(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_greater_equal
    end function
  end interface
  interface ot_isnan
    function ot_isnan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isnan
    end function
  end interface
  interface ot_isinf
    function ot_isinf(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isinf
    end function
  end interface
  interface ot_isfinite
    function ot_isfinite(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_isfinite
    end function
  end interface
  interface
    function ot_where(s, condition, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: condition
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_where
    end function
  end interface
  interface ot_logical_and
    function ot_logical_and(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_and
    end function
  end interface
  interface ot_logical_or
    function ot_logical_or(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_or
    end function
  end interface
  interface ot_logical_xor
    function ot_logical_xor(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logical_xor
    end function
  end interface
  interface ot_logical_not
    function ot_logical_not(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_logical_not
    end function
  end interface
  interface ot_bitwise_and
    function ot_bitwise_and(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_and
    end function
  end interface
  interface ot_bitwise_or
    function ot_bitwise_or(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_or
    end function
  end interface
  interface ot_bitwise_xor
    function ot_bitwise_xor(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_xor
    end function
  end interface
  interface ot_bitwise_invert
    function ot_bitwise_invert(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bitwise_invert
    end function
  end interface
  interface ot_bitwise_left_shift
    function ot_bitwise_left_shift(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_left_shift
    end function
  end interface
  interface ot_bitwise_right_shift
    function ot_bitwise_right_shift(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_bitwise_right_shift
    end function
  end interface
  interface ot_real
    function ot_real(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_real
    end function
  end interface
  interface ot_imag
    function ot_imag(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_imag
    end function
  end interface
  interface ot_conj
    function ot_conj(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_conj
    end function
  end interface
  interface ot_exp
    function ot_exp(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_exp
    end function
  end interface
  interface ot_expm1
    function ot_expm1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_expm1
    end function
  end interface
  interface ot_log
    function ot_log(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log
    end function
  end interface
  interface ot_log1p
    function ot_log1p(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log1p
    end function
  end interface
  interface ot_log2
    function ot_log2(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log2
    end function
  end interface
  interface ot_log10
    function ot_log10(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_log10
    end function
  end interface
  interface ot_sin
    function ot_sin(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sin
    end function
  end interface
  interface ot_cos
    function ot_cos(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cos
    end function
  end interface
  interface ot_tan
    function ot_tan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_tan
    end function
  end interface
  interface ot_sinh
    function ot_sinh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sinh
    end function
  end interface
  interface ot_cosh
    function ot_cosh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_cosh
    end function
  end interface
  interface ot_tanh
    function ot_tanh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_tanh
    end function
  end interface
  interface ot_asin
    function ot_asin(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_asin
    end function
  end interface
  interface ot_acos
    function ot_acos(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_acos
    end function
  end interface
  interface ot_atan
    function ot_atan(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_atan
    end function
  end interface
  interface ot_asinh
    function ot_asinh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_asinh
    end function
  end interface
  interface ot_acosh
    function ot_acosh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_acosh
    end function
  end interface
  interface ot_atanh
    function ot_atanh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_atanh
    end function
  end interface
  interface ot_sigmoid
    function ot_sigmoid(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_sigmoid
    end function
  end interface
  interface ot_signbit
    function ot_signbit(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_signbit
    end function
  end interface
  interface ot_atan2
    function ot_atan2(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_atan2
    end function
  end interface
  interface ot_hypot
    function ot_hypot(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_hypot
    end function
  end interface
  interface ot_logaddexp
    function ot_logaddexp(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_logaddexp
    end function
  end interface
  interface ot_copysign
    function ot_copysign(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_copysign
    end function
  end interface
  interface ot_nextafter
    function ot_nextafter(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_nextafter
    end function
  end interface
  interface ot_fft
    function ot_fft(s, x, axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(ot_fft_options), intent(in), optional :: options
      type(c_ptr) :: ot_fft
    end function
  end interface
  interface ot_ifft
    function ot_ifft(s, x, axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(ot_fft_options), intent(in), optional :: options
      type(c_ptr) :: ot_ifft
    end function
  end interface
  interface ot_rfft
    function ot_rfft(s, x, axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(ot_fft_options), intent(in), optional :: options
      type(c_ptr) :: ot_rfft
    end function
  end interface
  interface ot_irfft
    function ot_irfft(s, x, axes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(ot_fft_options), intent(in), optional :: options
      type(c_ptr) :: ot_irfft
    end function
  end interface
  interface ot_fftshift
    function ot_fftshift(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_fftshift
    end function
  end interface
  interface ot_ifftshift
    function ot_ifftshift(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_ifftshift
    end function
  end interface
  interface ot_fftfreq
    function ot_fftfreq(s, n, spacing, dtype) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: n
      real(c_double), value :: spacing
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_fftfreq
    end function
  end interface
  interface ot_rfftfreq
    function ot_rfftfreq(s, n, spacing, dtype) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int64_t), value :: n
      real(c_double), value :: spacing
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_rfftfreq
    end function
  end interface
  interface
    function c_ot_load_npy(s, path) bind(c, name='ot_load_npy')
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr) :: c_ot_load_npy
    end function
  end interface
  interface
    function c_ot_save_npy(s, x, path) bind(c, name='ot_save_npy')
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      character(kind=c_char), intent(in), optional :: path(*)
      integer(c_int32_t) :: c_ot_save_npy
    end function
  end interface
  interface
    function c_ot_save(s, path, names, tensors, count) bind(c, name='ot_save')
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(in), optional :: names(*)
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: c_ot_save
    end function
  end interface
  interface
    function c_ot_file_open(s, path) bind(c, name='ot_file_open')
      import
      type(c_ptr), value :: s
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr) :: c_ot_file_open
    end function
  end interface
  interface
    function ot_file_count(file) bind(c)
      import
      type(c_ptr), value :: file
      integer(c_int64_t) :: ot_file_count
    end function
  end interface
  interface
    function ot_file_name(file, index) bind(c)
      import
      type(c_ptr), value :: file
      integer(c_int64_t), value :: index
      type(c_ptr) :: ot_file_name
    end function
  end interface
  interface
    function ot_file_tensor(s, file, name) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(c_ptr) :: ot_file_tensor
    end function
  end interface
  interface
    function ot_print(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_print
    end function
  end interface
  interface
    function ot_format(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_format
    end function
  end interface
  interface
    function ot_eigh(s, x, values, vectors) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), optional :: values
      type(c_ptr), optional :: vectors
      integer(c_int32_t) :: ot_eigh
    end function
  end interface
  interface ot_eigvalsh
    function ot_eigvalsh(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_eigvalsh
    end function
  end interface
  interface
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
  end interface
  interface ot_svdvals
    function ot_svdvals(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_svdvals
    end function
  end interface
  interface
    function ot_qr(s, x, flags, q, r) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr), optional :: q
      type(c_ptr), optional :: r
      integer(c_int32_t) :: ot_qr
    end function
  end interface
  interface ot_det
    function ot_det(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_det
    end function
  end interface
  interface
    function ot_slogdet(s, x, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), optional :: sign
      type(c_ptr), optional :: logarithm
      integer(c_int32_t) :: ot_slogdet
    end function
  end interface
  interface ot_inv
    function ot_inv(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_inv
    end function
  end interface
  interface ot_solve
    function ot_solve(s, a, b) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr) :: ot_solve
    end function
  end interface
  interface ot_solve_triangular
    function ot_solve_triangular(s, a, b, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_solve_triangular
    end function
  end interface
  interface ot_pinv
    function ot_pinv(s, x, rtol) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      real(c_double), value :: rtol
      type(c_ptr) :: ot_pinv
    end function
  end interface
  interface ot_lstsq
    function ot_lstsq(s, a, b, rtol) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      real(c_double), value :: rtol
      type(c_ptr) :: ot_lstsq
    end function
  end interface
  interface ot_cholesky
    function ot_cholesky(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cholesky
    end function
  end interface
  interface ot_concat
    function ot_concat(s, tensors, count, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_concat
    end function
  end interface
  interface
    function ot_pack(s, tensors, count, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_pack
    end function
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
    function ot_copy(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_copy
    end function
  end interface
  interface
    function ot_tile(s, x, repetitions, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: repetitions(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_tile
    end function
  end interface
  interface
    function ot_pad(s, x, widths, count, value) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: widths(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: value
      type(c_ptr) :: ot_pad
    end function
  end interface
  interface ot_pad_with
    function ot_pad_with(s, x, widths, count, mode) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: widths(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: mode
      type(c_ptr) :: ot_pad_with
    end function
  end interface
  interface ot_repeat
    function ot_repeat(s, x, repeats, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: repeats
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_repeat
    end function
  end interface
  interface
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
  end interface
  interface
    function ot_inflate(s, x, strides, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: strides(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_inflate
    end function
  end interface
  interface ot_take
    function ot_take(s, x, indices, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: indices
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_take
    end function
  end interface
  interface
    function ot_take_along_axis(s, x, indices, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: indices
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_take_along_axis
    end function
  end interface
  interface
    function ot_queue_open(device) bind(c)
      import
      character(kind=c_char), intent(in), optional :: device(*)
      type(c_ptr) :: ot_queue_open
    end function
  end interface
  interface
    subroutine ot_queue_close(q) bind(c)
      import
      type(c_ptr), value :: q
    end subroutine
  end interface
  interface
    function ot_queue_wait(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_wait
    end function
  end interface
  interface
    function ot_queue_hand_to(q, stream) bind(c)
      import
      type(c_ptr), value :: q
      type(*), optional :: stream(*)
      integer(c_int32_t) :: ot_queue_hand_to
    end function
  end interface
  interface
    function ot_queue_take_from(q, stream) bind(c)
      import
      type(c_ptr), value :: q
      type(*), optional :: stream(*)
      integer(c_int32_t) :: ot_queue_take_from
    end function
  end interface
  interface
    function ot_queue_message(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_message
    end function
  end interface
  interface
    function ot_queue_omp_device(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_omp_device
    end function
  end interface
  interface
    function ot_queue_device_name(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_queue_device_name
    end function
  end interface
  interface
    function ot_queue_limit_memory(q, bytes) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: ot_queue_limit_memory
    end function
  end interface
  interface
    function ot_queue_trim(q) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t) :: ot_queue_trim
    end function
  end interface
  interface
    function ot_pinned_allocate(s, bytes) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_size_t), value :: bytes
      type(c_ptr) :: ot_pinned_allocate
    end function
  end interface
  interface
    subroutine ot_pinned_release(data) bind(c)
      import
      type(*), optional :: data(*)
    end subroutine
  end interface
  interface
    function ot_queue_counter(q, counter) bind(c)
      import
      type(c_ptr), value :: q
      integer(c_int32_t), value :: counter
      integer(c_int64_t) :: ot_queue_counter
    end function
  end interface
  interface
    function ot_queue_trace(q, trace, context) bind(c)
      import
      type(c_ptr), value :: q
      type(c_funptr), value :: trace
      type(c_ptr), value :: context
      integer(c_int32_t) :: ot_queue_trace
    end function
  end interface
  interface
    function ot_queue_interrupt_when(q, should_stop, context) bind(c)
      import
      type(c_ptr), value :: q
      type(c_funptr), value :: should_stop
      type(c_ptr), value :: context
      integer(c_int32_t) :: ot_queue_interrupt_when
    end function
  end interface
  interface
    function ot_gpu_count() bind(c)
      import
      integer(c_int64_t) :: ot_gpu_count
    end function
  end interface
  interface
    function ot_device_report(text, size) bind(c)
      import
      character(kind=c_char), optional :: text(*)
      integer(c_size_t), value :: size
      integer(c_int64_t) :: ot_device_report
    end function
  end interface
  interface
    function ot_scope_open(q) bind(c)
      import
      type(c_ptr), value :: q
      type(c_ptr) :: ot_scope_open
    end function
  end interface
  interface
    function ot_scope_open_in(parent) bind(c)
      import
      type(c_ptr), value :: parent
      type(c_ptr) :: ot_scope_open_in
    end function
  end interface
  interface
    function ot_scope_close(s) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t) :: ot_scope_close
    end function
  end interface
  interface
    function ot_scope_queue(s) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr) :: ot_scope_queue
    end function
  end interface
  interface
    function ot_scope_status(s) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t) :: ot_scope_status
    end function
  end interface
  interface
    function ot_scope_message(s) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr) :: ot_scope_message
    end function
  end interface
  interface
    function ot_scope_fail(s, status, message) bind(c)
      import
      type(c_ptr), value :: s
      integer(c_int32_t), value :: status
      character(kind=c_char), intent(in), optional :: message(*)
      integer(c_int32_t) :: ot_scope_fail
    end function
  end interface
  interface ot_random_uniform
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
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
    function ot_record(s, step, context) bind(c)
      import
      type(c_ptr), value :: s
      type(c_funptr), value :: step
      type(c_ptr), value :: context
      type(c_ptr) :: ot_record
    end function
  end interface
  interface
    function ot_replay(s, recording, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: recording
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_replay
    end function
  end interface
  interface
    subroutine ot_recording_release(recording) bind(c)
      import
      type(c_ptr), value :: recording
    end subroutine
  end interface
  interface
    function ot_sum(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_sum
    end function
  end interface
  interface
    function ot_prod(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_prod
    end function
  end interface
  interface ot_mean
    function ot_mean(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_mean
    end function
  end interface
  interface
    function ot_max(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_max
    end function
  end interface
  interface
    function ot_min(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_min
    end function
  end interface
  interface
    function ot_all(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_all
    end function
  end interface
  interface
    function ot_any(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_any
    end function
  end interface
  interface
    function ot_count_nonzero(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_count_nonzero
    end function
  end interface
  interface
    function ot_logsumexp(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_logsumexp
    end function
  end interface
  interface
    function ot_trace(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_trace
    end function
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
    function ot_argmax(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_argmax
    end function
  end interface
  interface
    function ot_argmin(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_argmin
    end function
  end interface
  interface ot_cumulative_sum
    function ot_cumulative_sum(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cumulative_sum
    end function
  end interface
  interface
    function ot_cumulative_prod(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_cumulative_prod
    end function
  end interface
  interface
    function ot_softmax(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_softmax
    end function
  end interface
  interface
    function ot_log_softmax(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_log_softmax
    end function
  end interface
  interface
    function ot_scatter(s, destination, indices, updates, axis, combine, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: destination
      type(c_ptr), value :: indices
      type(c_ptr), value :: updates
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: combine
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: ot_scatter
    end function
  end interface
  interface
    function ot_scatter_along_axis(s, destination, indices, updates, axis, combine, flags) &
        bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: destination
      type(c_ptr), value :: indices
      type(c_ptr), value :: updates
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: combine
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: ot_scatter_along_axis
    end function
  end interface
  interface ot_bincount
    function ot_bincount(s, indices, weights, bins, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: indices
      type(c_ptr), value :: weights
      integer(c_int64_t), value :: bins
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_bincount
    end function
  end interface
  interface ot_histogram
    function ot_histogram(s, x, weights, low, high, bins, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: weights
      real(c_double), value :: low
      real(c_double), value :: high
      integer(c_int64_t), value :: bins
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_histogram
    end function
  end interface
  interface ot_segment_reduce
    function ot_segment_reduce(s, x, offsets, combine) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: offsets
      integer(c_int32_t), value :: combine
      type(c_ptr) :: ot_segment_reduce
    end function
  end interface
  interface ot_nonzero
    function ot_nonzero(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_nonzero
    end function
  end interface
  interface
    function ot_compress(s, x, mask) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: mask
      type(c_ptr) :: ot_compress
    end function
  end interface
  interface
    function ot_assign_masked(s, destination, mask, source) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: destination
      type(c_ptr), value :: mask
      type(c_ptr), value :: source
      integer(c_int32_t) :: ot_assign_masked
    end function
  end interface
  interface ot_sort
    function ot_sort(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_sort
    end function
  end interface
  interface ot_argsort
    function ot_argsort(s, x, axis, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_argsort
    end function
  end interface
  interface
    function ot_top_k(s, x, k, axis, flags, values, indices) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: k
      integer(c_int64_t), value :: axis
      integer(c_int32_t), value :: flags
      type(c_ptr), optional :: values
      type(c_ptr), optional :: indices
      integer(c_int32_t) :: ot_top_k
    end function
  end interface
  interface ot_searchsorted
    function ot_searchsorted(s, sorted, values, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: sorted
      type(c_ptr), value :: values
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_searchsorted
    end function
  end interface
  interface
    function ot_unique(s, x, values, first, inverse, counts) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), optional :: values
      type(c_ptr), optional :: first
      type(c_ptr), optional :: inverse
      type(c_ptr), optional :: counts
      integer(c_int32_t) :: ot_unique
    end function
  end interface
  interface ot_median
    function ot_median(s, x, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_median
    end function
  end interface
  interface ot_quantile
    function ot_quantile(s, x, fractions, fraction_count, axes, count, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      real(c_double), intent(in), optional :: fractions(*)
      integer(c_int64_t), value :: fraction_count
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_quantile
    end function
  end interface
  interface ot_lgamma
    function ot_lgamma(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_lgamma
    end function
  end interface
  interface ot_digamma
    function ot_digamma(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_digamma
    end function
  end interface
  interface ot_polygamma
    function ot_polygamma(s, n, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: n
      type(c_ptr), value :: x
      type(c_ptr) :: ot_polygamma
    end function
  end interface
  interface ot_zeta
    function ot_zeta(s, x, q) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr), value :: q
      type(c_ptr) :: ot_zeta
    end function
  end interface
  interface ot_erf
    function ot_erf(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erf
    end function
  end interface
  interface ot_erfc
    function ot_erfc(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erfc
    end function
  end interface
  interface ot_erfinv
    function ot_erfinv(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_erfinv
    end function
  end interface
  interface ot_ndtri
    function ot_ndtri(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_ndtri
    end function
  end interface
  interface ot_igamma
    function ot_igamma(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igamma
    end function
  end interface
  interface ot_igammac
    function ot_igammac(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igammac
    end function
  end interface
  interface ot_igamma_der_a
    function ot_igamma_der_a(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_igamma_der_a
    end function
  end interface
  interface ot_gamma_sample_der_alpha
    function ot_gamma_sample_der_alpha(s, a, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: x
      type(c_ptr) :: ot_gamma_sample_der_alpha
    end function
  end interface
  interface ot_betainc
    function ot_betainc(s, a, b, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), value :: x
      type(c_ptr) :: ot_betainc
    end function
  end interface
  interface ot_bessel_i0
    function ot_bessel_i0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i0
    end function
  end interface
  interface ot_bessel_i0e
    function ot_bessel_i0e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i0e
    end function
  end interface
  interface ot_bessel_i1
    function ot_bessel_i1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i1
    end function
  end interface
  interface ot_bessel_i1e
    function ot_bessel_i1e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_i1e
    end function
  end interface
  interface ot_bessel_j0
    function ot_bessel_j0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_j0
    end function
  end interface
  interface ot_bessel_j1
    function ot_bessel_j1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_j1
    end function
  end interface
  interface ot_bessel_k0
    function ot_bessel_k0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k0
    end function
  end interface
  interface ot_bessel_k0e
    function ot_bessel_k0e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k0e
    end function
  end interface
  interface ot_bessel_k1
    function ot_bessel_k1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k1
    end function
  end interface
  interface ot_bessel_k1e
    function ot_bessel_k1e(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_k1e
    end function
  end interface
  interface ot_bessel_y0
    function ot_bessel_y0(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_y0
    end function
  end interface
  interface ot_bessel_y1
    function ot_bessel_y1(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(c_ptr) :: ot_bessel_y1
    end function
  end interface
  interface
    function ot_retain(x) bind(c)
      import
      type(c_ptr), value :: x
      type(c_ptr) :: ot_retain
    end function
  end interface
  interface
    subroutine ot_release(x) bind(c)
      import
      type(c_ptr), value :: x
    end subroutine
  end interface
  interface
    function ot_rank(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t) :: ot_rank
    end function
  end interface
  interface
    function ot_dim(x, axis) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t) :: ot_dim
    end function
  end interface
  interface
    function ot_size(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t) :: ot_size
    end function
  end interface
  interface
    function ot_dtype_of(x) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int32_t) :: ot_dtype_of
    end function
  end interface
  interface
    function ot_stride(x, axis) bind(c)
      import
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t) :: ot_stride
    end function
  end interface
  interface
    function ot_same_storage(a, b) bind(c)
      import
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      integer(c_int32_t) :: ot_same_storage
    end function
  end interface
  interface ot_eval
    function ot_eval(s, tensors, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: tensors(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_eval
    end function
  end interface
  interface
    function ot_to_host(s, x, data, bytes) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      type(*), optional :: data(*)
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: ot_to_host
    end function
  end interface
  interface
    function ot_item(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      real(c_double) :: ot_item
    end function
  end interface
  interface
    function ot_item_int(s, x) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t) :: ot_item_int
    end function
  end interface
  interface
    function ot_data(s, x, flags) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int32_t), value :: flags
      type(c_ptr) :: ot_data
    end function
  end interface
  interface
    function ot_assign(s, destination, source) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: destination
      type(c_ptr), value :: source
      integer(c_int32_t) :: ot_assign
    end function
  end interface
  interface
    function ot_assign_all(s, destinations, sources, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), intent(in), optional :: destinations(*)
      type(c_ptr), intent(in), optional :: sources(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: ot_assign_all
    end function
  end interface
  interface
    subroutine ot_f16_from_f32(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_float), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    subroutine ot_f16_from_f64(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_double), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    subroutine ot_f16_to_f32(to, from, count) bind(c)
      import
      real(c_float), optional :: to(*)
      integer(c_int16_t), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    subroutine ot_bf16_from_f32(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_float), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    subroutine ot_bf16_from_f64(to, from, count) bind(c)
      import
      integer(c_int16_t), optional :: to(*)
      real(c_double), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    subroutine ot_bf16_to_f32(to, from, count) bind(c)
      import
      real(c_float), optional :: to(*)
      integer(c_int16_t), intent(in), optional :: from(*)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  interface
    function ot_dtype_size(dtype) bind(c)
      import
      integer(c_int32_t), value :: dtype
      integer(c_int64_t) :: ot_dtype_size
    end function
  end interface
  interface
    function ot_dtype_name(dtype) bind(c)
      import
      integer(c_int32_t), value :: dtype
      type(c_ptr) :: ot_dtype_name
    end function
  end interface
  interface
    function ot_status_name(status) bind(c)
      import
      integer(c_int32_t), value :: status
      type(c_ptr) :: ot_status_name
    end function
  end interface
  interface
    function ot_version() bind(c)
      import
      type(c_ptr) :: ot_version
    end function
  end interface
  interface
    function ot_reshape(s, x, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_reshape
    end function
  end interface
  interface
    function ot_permute_dims(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_permute_dims
    end function
  end interface
  interface
    function ot_flip(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_flip
    end function
  end interface
  interface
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
  end interface
  interface ot_section
    function ot_section(s, x, starts, stops, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: starts(*)
      integer(c_int64_t), intent(in), optional :: stops(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_section
    end function
  end interface
  interface
    function ot_chip(s, x, axis, index) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      integer(c_int64_t), value :: index
      type(c_ptr) :: ot_chip
    end function
  end interface
  interface
    function ot_broadcast_to(s, x, dims, rank) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: dims(*)
      integer(c_int64_t), value :: rank
      type(c_ptr) :: ot_broadcast_to
    end function
  end interface
  interface
    function ot_diagonal(s, x, offset, axis1, axis2) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: offset
      integer(c_int64_t), value :: axis1
      integer(c_int64_t), value :: axis2
      type(c_ptr) :: ot_diagonal
    end function
  end interface
  interface
    function ot_squeeze(s, x, axes, count) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: axes(*)
      integer(c_int64_t), value :: count
      type(c_ptr) :: ot_squeeze
    end function
  end interface
  interface
    function ot_expand_dims(s, x, axis) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), value :: axis
      type(c_ptr) :: ot_expand_dims
    end function
  end interface
  interface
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
  end interface
  interface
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
  end interface
  interface
    function ot_extract_patches(s, x, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_extract_patches
    end function
  end interface
  interface
    function ot_extract_image_patches(s, x, sizes, count, options) bind(c)
      import
      type(c_ptr), value :: s
      type(c_ptr), value :: x
      integer(c_int64_t), intent(in), optional :: sizes(*)
      integer(c_int64_t), value :: count
      type(ot_convolve_options), intent(in), optional :: options
      type(c_ptr) :: ot_extract_image_patches
    end function
  end interface
  interface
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

contains

  ! The text up to any c_null_char, without its trailing blanks, as C wants it.
  function ot_c_string(text) result(terminated)
    character(*), intent(in) :: text
    character(:), allocatable :: terminated
    terminated = trim(text(:index(text // c_null_char, c_null_char) - 1)) // c_null_char
  end function

  function ot_load_npy(s, path)
    ! The path may be padded with blanks, and need not end in c_null_char.
    type(c_ptr), value :: s
    character(*), intent(in) :: path
    type(c_ptr) :: ot_load_npy
    ot_load_npy = c_ot_load_npy(s, ot_c_string(path))
  end function

  function ot_save_npy(s, x, path)
    ! The path may be padded with blanks, and need not end in c_null_char.
    type(c_ptr), value :: s
    type(c_ptr), value :: x
    character(*), intent(in) :: path
    integer(c_int32_t) :: ot_save_npy
    ot_save_npy = c_ot_save_npy(s, x, ot_c_string(path))
  end function

  function ot_save(s, path, names, tensors, count)
    ! The path may be padded with blanks, and need not end in c_null_char.
    type(c_ptr), value :: s
    character(*), intent(in) :: path
    type(c_ptr), intent(in), optional :: names(*)
    type(c_ptr), intent(in), optional :: tensors(*)
    integer(c_int64_t), value :: count
    integer(c_int32_t) :: ot_save
    ot_save = c_ot_save(s, ot_c_string(path), names, tensors, count)
  end function

  function ot_file_open(s, path)
    ! The path may be padded with blanks, and need not end in c_null_char.
    type(c_ptr), value :: s
    character(*), intent(in) :: path
    type(c_ptr) :: ot_file_open
    ot_file_open = c_ot_file_open(s, ot_c_string(path))
  end function
end module
