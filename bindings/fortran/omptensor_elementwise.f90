! Made by tools/make_fortran_elementwise.py from the table of ops; run `make generated`.
module omptensor_elementwise
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private

  public :: operator(+)
  interface operator(+)
    module procedure positive_x
    module procedure add_xx
    module procedure add_xi
    module procedure add_xf
    module procedure add_xd
    module procedure add_ix
    module procedure add_fx
    module procedure add_dx
  end interface

  public :: ot_square
  interface ot_square
    module procedure square_x
  end interface

  public :: ot_cube
  interface ot_cube
    module procedure cube_x
  end interface

  public :: ot_real
  interface ot_real
    module procedure real_x
  end interface

  public :: ot_reciprocal
  interface ot_reciprocal
    module procedure reciprocal_x
  end interface

  public :: operator(>)
  interface operator(>)
    module procedure greater_xx
    module procedure greater_xi
    module procedure greater_xf
    module procedure greater_xd
    module procedure greater_ix
    module procedure greater_fx
    module procedure greater_dx
  end interface

  public :: operator(>=)
  interface operator(>=)
    module procedure greater_equal_xx
    module procedure greater_equal_xi
    module procedure greater_equal_xf
    module procedure greater_equal_xd
    module procedure greater_equal_ix
    module procedure greater_equal_fx
    module procedure greater_equal_dx
  end interface

  public :: operator(.and.)
  interface operator(.and.)
    module procedure logical_and_xx
  end interface

  public :: operator(.or.)
  interface operator(.or.)
    module procedure logical_or_xx
  end interface

  public :: operator(.neqv.)
  interface operator(.neqv.)
    module procedure logical_xor_xx
  end interface

  public :: operator(.not.)
  interface operator(.not.)
    module procedure logical_not_x
  end interface

  public :: operator(-)
  interface operator(-)
    module procedure subtract_xx
    module procedure subtract_xi
    module procedure subtract_xf
    module procedure subtract_xd
    module procedure subtract_ix
    module procedure subtract_fx
    module procedure subtract_dx
    module procedure negative_x
  end interface

  public :: operator(*)
  interface operator(*)
    module procedure multiply_xx
    module procedure multiply_xi
    module procedure multiply_xf
    module procedure multiply_xd
    module procedure multiply_ix
    module procedure multiply_fx
    module procedure multiply_dx
  end interface

  public :: operator(/)
  interface operator(/)
    module procedure divide_xx
    module procedure divide_xi
    module procedure divide_xf
    module procedure divide_xd
    module procedure divide_ix
    module procedure divide_fx
    module procedure divide_dx
  end interface

  public :: abs
  interface abs
    module procedure abs_x
  end interface

  public :: ot_sign
  interface ot_sign
    module procedure sign_x
  end interface

  public :: ot_fma
  interface ot_fma
    module procedure fma_xxx
  end interface

  public :: max
  interface max
    module procedure maximum_xx
    module procedure maximum_xi
    module procedure maximum_xf
    module procedure maximum_xd
    module procedure maximum_ix
    module procedure maximum_fx
    module procedure maximum_dx
  end interface

  public :: min
  interface min
    module procedure minimum_xx
    module procedure minimum_xi
    module procedure minimum_xf
    module procedure minimum_xd
    module procedure minimum_ix
    module procedure minimum_fx
    module procedure minimum_dx
  end interface

  public :: operator(==)
  interface operator(==)
    module procedure equal_xx
    module procedure equal_xi
    module procedure equal_xf
    module procedure equal_xd
    module procedure equal_ix
    module procedure equal_fx
    module procedure equal_dx
  end interface

  public :: operator(/=)
  interface operator(/=)
    module procedure not_equal_xx
    module procedure not_equal_xi
    module procedure not_equal_xf
    module procedure not_equal_xd
    module procedure not_equal_ix
    module procedure not_equal_fx
    module procedure not_equal_dx
  end interface

  public :: operator(<)
  interface operator(<)
    module procedure less_xx
    module procedure less_xi
    module procedure less_xf
    module procedure less_xd
    module procedure less_ix
    module procedure less_fx
    module procedure less_dx
  end interface

  public :: operator(<=)
  interface operator(<=)
    module procedure less_equal_xx
    module procedure less_equal_xi
    module procedure less_equal_xf
    module procedure less_equal_xd
    module procedure less_equal_ix
    module procedure less_equal_fx
    module procedure less_equal_dx
  end interface

  public :: iand
  interface iand
    module procedure bitwise_and_xx
    module procedure bitwise_and_xi
    module procedure bitwise_and_xf
    module procedure bitwise_and_xd
    module procedure bitwise_and_ix
    module procedure bitwise_and_fx
    module procedure bitwise_and_dx
  end interface

  public :: ior
  interface ior
    module procedure bitwise_or_xx
    module procedure bitwise_or_xi
    module procedure bitwise_or_xf
    module procedure bitwise_or_xd
    module procedure bitwise_or_ix
    module procedure bitwise_or_fx
    module procedure bitwise_or_dx
  end interface

  public :: ieor
  interface ieor
    module procedure bitwise_xor_xx
    module procedure bitwise_xor_xi
    module procedure bitwise_xor_xf
    module procedure bitwise_xor_xd
    module procedure bitwise_xor_ix
    module procedure bitwise_xor_fx
    module procedure bitwise_xor_dx
  end interface

  public :: not
  interface not
    module procedure bitwise_invert_x
  end interface

  public :: ot_bitwise_left_shift
  interface ot_bitwise_left_shift
    module procedure bitwise_left_shift_xx
  end interface

  public :: ot_bitwise_right_shift
  interface ot_bitwise_right_shift
    module procedure bitwise_right_shift_xx
  end interface

  public :: ot_floor
  interface ot_floor
    module procedure floor_x
  end interface

  public :: ot_ceil
  interface ot_ceil
    module procedure ceil_x
  end interface

  public :: aint
  interface aint
    module procedure trunc_x
  end interface

  public :: ot_round
  interface ot_round
    module procedure round_x
  end interface

  public :: ot_isnan
  interface ot_isnan
    module procedure isnan_x
  end interface

  public :: ot_isinf
  interface ot_isinf
    module procedure isinf_x
  end interface

  public :: ot_isfinite
  interface ot_isfinite
    module procedure isfinite_x
  end interface

  public :: ot_signbit
  interface ot_signbit
    module procedure signbit_x
  end interface

  public :: sign
  interface sign
    module procedure copysign_xx
    module procedure copysign_xi
    module procedure copysign_xf
    module procedure copysign_xd
    module procedure copysign_ix
    module procedure copysign_fx
    module procedure copysign_dx
  end interface

  public :: ot_nextafter
  interface ot_nextafter
    module procedure nextafter_xx
  end interface

  public :: conjg
  interface conjg
    module procedure conj_x
  end interface

  public :: aimag
  interface aimag
    module procedure imag_x
  end interface

  public :: ot_floor_divide
  interface ot_floor_divide
    module procedure floor_divide_xx
  end interface

  public :: modulo
  interface modulo
    module procedure remainder_xx
    module procedure remainder_xi
    module procedure remainder_xf
    module procedure remainder_xd
    module procedure remainder_ix
    module procedure remainder_fx
    module procedure remainder_dx
  end interface

  public :: ot_truncate_divide
  interface ot_truncate_divide
    module procedure truncate_divide_xx
  end interface

  public :: mod
  interface mod
    module procedure fmod_xx
    module procedure fmod_xi
    module procedure fmod_xf
    module procedure fmod_xd
    module procedure fmod_ix
    module procedure fmod_fx
    module procedure fmod_dx
  end interface

  public :: sqrt
  interface sqrt
    module procedure sqrt_x
  end interface

  public :: operator(**)
  interface operator(**)
    module procedure pow_xx
    module procedure pow_xi
    module procedure pow_xf
    module procedure pow_xd
    module procedure pow_ix
    module procedure pow_fx
    module procedure pow_dx
  end interface

  public :: ot_rsqrt
  interface ot_rsqrt
    module procedure rsqrt_x
  end interface

  public :: exp
  interface exp
    module procedure exp_x
  end interface

  public :: ot_expm1
  interface ot_expm1
    module procedure expm1_x
  end interface

  public :: log
  interface log
    module procedure log_x
  end interface

  public :: ot_log1p
  interface ot_log1p
    module procedure log1p_x
  end interface

  public :: ot_log2
  interface ot_log2
    module procedure log2_x
  end interface

  public :: log10
  interface log10
    module procedure log10_x
  end interface

  public :: ot_logaddexp
  interface ot_logaddexp
    module procedure logaddexp_xx
  end interface

  public :: ot_sigmoid
  interface ot_sigmoid
    module procedure sigmoid_x
  end interface

  public :: hypot
  interface hypot
    module procedure hypot_xx
    module procedure hypot_xi
    module procedure hypot_xf
    module procedure hypot_xd
    module procedure hypot_ix
    module procedure hypot_fx
    module procedure hypot_dx
  end interface

  public :: atan2
  interface atan2
    module procedure atan2_xx
    module procedure atan2_xi
    module procedure atan2_xf
    module procedure atan2_xd
    module procedure atan2_ix
    module procedure atan2_fx
    module procedure atan2_dx
  end interface

  public :: tanh
  interface tanh
    module procedure tanh_x
  end interface

  public :: sin
  interface sin
    module procedure sin_x
  end interface

  public :: cos
  interface cos
    module procedure cos_x
  end interface

  public :: tan
  interface tan
    module procedure tan_x
  end interface

  public :: sinh
  interface sinh
    module procedure sinh_x
  end interface

  public :: cosh
  interface cosh
    module procedure cosh_x
  end interface

  public :: asin
  interface asin
    module procedure asin_x
  end interface

  public :: acos
  interface acos
    module procedure acos_x
  end interface

  public :: atan
  interface atan
    module procedure atan_x
  end interface

  public :: asinh
  interface asinh
    module procedure asinh_x
  end interface

  public :: acosh
  interface acosh
    module procedure acosh_x
  end interface

  public :: atanh
  interface atanh
    module procedure atanh_x
  end interface

  public :: log_gamma
  interface log_gamma
    module procedure lgamma_x
  end interface

  public :: erf
  interface erf
    module procedure erf_x
  end interface

  public :: ot_digamma
  interface ot_digamma
    module procedure digamma_x
  end interface

  public :: erfc
  interface erfc
    module procedure erfc_x
  end interface

  public :: ot_erfinv
  interface ot_erfinv
    module procedure erfinv_x
  end interface

  public :: ot_ndtri
  interface ot_ndtri
    module procedure ndtri_x
  end interface

  public :: ot_bessel_i0
  interface ot_bessel_i0
    module procedure bessel_i0_x
  end interface

  public :: ot_bessel_i0e
  interface ot_bessel_i0e
    module procedure bessel_i0e_x
  end interface

  public :: ot_bessel_i1
  interface ot_bessel_i1
    module procedure bessel_i1_x
  end interface

  public :: ot_bessel_i1e
  interface ot_bessel_i1e
    module procedure bessel_i1e_x
  end interface

  public :: bessel_j0
  interface bessel_j0
    module procedure bessel_j0_x
  end interface

  public :: bessel_j1
  interface bessel_j1
    module procedure bessel_j1_x
  end interface

  public :: ot_bessel_k0
  interface ot_bessel_k0
    module procedure bessel_k0_x
  end interface

  public :: ot_bessel_k0e
  interface ot_bessel_k0e
    module procedure bessel_k0e_x
  end interface

  public :: ot_bessel_k1
  interface ot_bessel_k1
    module procedure bessel_k1_x
  end interface

  public :: ot_bessel_k1e
  interface ot_bessel_k1e
    module procedure bessel_k1e_x
  end interface

  public :: bessel_y0
  interface bessel_y0
    module procedure bessel_y0_x
  end interface

  public :: bessel_y1
  interface bessel_y1
    module procedure bessel_y1_x
  end interface

  public :: ot_polygamma
  interface ot_polygamma
    module procedure polygamma_xx
  end interface

  public :: ot_zeta
  interface ot_zeta
    module procedure zeta_xx
  end interface

  public :: ot_igamma
  interface ot_igamma
    module procedure igamma_xx
  end interface

  public :: ot_igammac
  interface ot_igammac
    module procedure igammac_xx
  end interface

  public :: ot_igamma_der_a
  interface ot_igamma_der_a
    module procedure igamma_der_a_xx
  end interface

  public :: ot_gamma_sample_der_alpha
  interface ot_gamma_sample_der_alpha
    module procedure gamma_sample_der_alpha_xx
  end interface

  public :: ot_betainc
  interface ot_betainc
    module procedure betainc_xxx
  end interface

  public :: merge
  interface merge
    module procedure where_xxx
    module procedure where_xix
    module procedure where_xfx
    module procedure where_xdx
    module procedure where_ixx
    module procedure where_iix
    module procedure where_ifx
    module procedure where_idx
    module procedure where_fxx
    module procedure where_fix
    module procedure where_ffx
    module procedure where_fdx
    module procedure where_dxx
    module procedure where_dix
    module procedure where_dfx
    module procedure where_ddx
  end interface

  public :: ot_wrap_array
  interface ot_wrap_array
    module procedure wrap_bool
    module procedure wrap_i8
    module procedure wrap_i16
    module procedure wrap_i32
    module procedure wrap_i64
    module procedure wrap_f32
    module procedure wrap_f64
    module procedure wrap_c64
    module procedure wrap_c128
  end interface

  public :: ot_get
  interface ot_get
    module procedure get_bool
    module procedure get_i8
    module procedure get_i16
    module procedure get_i32
    module procedure get_i64
    module procedure get_f32
    module procedure get_f64
    module procedure get_c64
    module procedure get_c128
  end interface

  public :: assignment(=)
  interface assignment(=)
    module procedure assign_bool
    module procedure assign_i8
    module procedure assign_i16
    module procedure assign_i32
    module procedure assign_i64
    module procedure assign_f32
    module procedure assign_f64
    module procedure assign_c64
    module procedure assign_c128
  end interface

contains

  function positive_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_positive(o%s, o%x(1)), r)
  end function

  function square_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_square(o%s, o%x(1)), r)
  end function

  function cube_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_cube(o%s, o%x(1)), r)
  end function

  function real_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_real(o%s, o%x(1)), r)
  end function

  function reciprocal_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_reciprocal(o%s, o%x(1)), r)
  end function

  function greater_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function greater_equal_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_greater_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function logical_and_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_logical_and(o%s, o%x(1), o%x(2)), r)
  end function

  function logical_or_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_logical_or(o%s, o%x(1), o%x(2)), r)
  end function

  function logical_xor_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_logical_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function logical_not_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_logical_not(o%s, o%x(1)), r)
  end function

  function add_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function add_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_add(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function subtract_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_subtract(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function multiply_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_multiply(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function divide_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, divide_as_fortran(o%s, o%x(1), o%x(2)), r)
  end function

  function negative_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_negative(o%s, o%x(1)), r)
  end function

  function abs_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_abs(o%s, o%x(1)), r)
  end function

  function sign_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_sign(o%s, o%x(1)), r)
  end function

  function fma_xxx(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b), operand(c)])
    call finish(o, ot_fma(o%s, o%x(1), o%x(2), o%x(3)), r)
  end function

  function maximum_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function maximum_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_maximum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function minimum_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_minimum(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function equal_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function not_equal_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_not_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function less_equal_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_less_equal(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_and_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_and(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_or_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_or(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_xor_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_xor(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_invert_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bitwise_invert(o%s, o%x(1)), r)
  end function

  function bitwise_left_shift_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_left_shift(o%s, o%x(1), o%x(2)), r)
  end function

  function bitwise_right_shift_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_bitwise_right_shift(o%s, o%x(1), o%x(2)), r)
  end function

  function floor_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_floor(o%s, o%x(1)), r)
  end function

  function ceil_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_ceil(o%s, o%x(1)), r)
  end function

  function trunc_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_trunc(o%s, o%x(1)), r)
  end function

  function round_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_round(o%s, o%x(1)), r)
  end function

  function isnan_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_isnan(o%s, o%x(1)), r)
  end function

  function isinf_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_isinf(o%s, o%x(1)), r)
  end function

  function isfinite_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_isfinite(o%s, o%x(1)), r)
  end function

  function signbit_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_signbit(o%s, o%x(1)), r)
  end function

  function copysign_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function copysign_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_copysign(o%s, o%x(1), o%x(2)), r)
  end function

  function nextafter_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_nextafter(o%s, o%x(1), o%x(2)), r)
  end function

  function conj_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_conj(o%s, o%x(1)), r)
  end function

  function imag_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_imag(o%s, o%x(1)), r)
  end function

  function floor_divide_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_floor_divide(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function remainder_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_remainder(o%s, o%x(1), o%x(2)), r)
  end function

  function truncate_divide_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_truncate_divide(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function fmod_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_fmod(o%s, o%x(1), o%x(2)), r)
  end function

  function sqrt_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_sqrt(o%s, o%x(1)), r)
  end function

  function pow_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function pow_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_pow(o%s, o%x(1), o%x(2)), r)
  end function

  function rsqrt_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_rsqrt(o%s, o%x(1)), r)
  end function

  function exp_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_exp(o%s, o%x(1)), r)
  end function

  function expm1_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_expm1(o%s, o%x(1)), r)
  end function

  function log_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_log(o%s, o%x(1)), r)
  end function

  function log1p_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_log1p(o%s, o%x(1)), r)
  end function

  function log2_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_log2(o%s, o%x(1)), r)
  end function

  function log10_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_log10(o%s, o%x(1)), r)
  end function

  function logaddexp_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_logaddexp(o%s, o%x(1), o%x(2)), r)
  end function

  function sigmoid_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_sigmoid(o%s, o%x(1)), r)
  end function

  function hypot_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function hypot_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_hypot(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_xi(a, b) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_xf(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_xd(a, b) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_ix(a, b) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_fx(a, b) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function atan2_dx(a, b) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_atan2(o%s, o%x(1), o%x(2)), r)
  end function

  function tanh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_tanh(o%s, o%x(1)), r)
  end function

  function sin_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_sin(o%s, o%x(1)), r)
  end function

  function cos_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_cos(o%s, o%x(1)), r)
  end function

  function tan_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_tan(o%s, o%x(1)), r)
  end function

  function sinh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_sinh(o%s, o%x(1)), r)
  end function

  function cosh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_cosh(o%s, o%x(1)), r)
  end function

  function asin_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_asin(o%s, o%x(1)), r)
  end function

  function acos_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_acos(o%s, o%x(1)), r)
  end function

  function atan_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_atan(o%s, o%x(1)), r)
  end function

  function asinh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_asinh(o%s, o%x(1)), r)
  end function

  function acosh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_acosh(o%s, o%x(1)), r)
  end function

  function atanh_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_atanh(o%s, o%x(1)), r)
  end function

  function lgamma_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_lgamma(o%s, o%x(1)), r)
  end function

  function erf_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_erf(o%s, o%x(1)), r)
  end function

  function digamma_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_digamma(o%s, o%x(1)), r)
  end function

  function erfc_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_erfc(o%s, o%x(1)), r)
  end function

  function erfinv_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_erfinv(o%s, o%x(1)), r)
  end function

  function ndtri_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_ndtri(o%s, o%x(1)), r)
  end function

  function bessel_i0_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_i0(o%s, o%x(1)), r)
  end function

  function bessel_i0e_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_i0e(o%s, o%x(1)), r)
  end function

  function bessel_i1_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_i1(o%s, o%x(1)), r)
  end function

  function bessel_i1e_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_i1e(o%s, o%x(1)), r)
  end function

  function bessel_j0_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_j0(o%s, o%x(1)), r)
  end function

  function bessel_j1_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_j1(o%s, o%x(1)), r)
  end function

  function bessel_k0_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_k0(o%s, o%x(1)), r)
  end function

  function bessel_k0e_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_k0e(o%s, o%x(1)), r)
  end function

  function bessel_k1_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_k1(o%s, o%x(1)), r)
  end function

  function bessel_k1e_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_k1e(o%s, o%x(1)), r)
  end function

  function bessel_y0_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_y0(o%s, o%x(1)), r)
  end function

  function bessel_y1_x(a) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a)])
    call finish(o, ot_bessel_y1(o%s, o%x(1)), r)
  end function

  function polygamma_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_polygamma(o%s, o%x(1), o%x(2)), r)
  end function

  function zeta_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_zeta(o%s, o%x(1), o%x(2)), r)
  end function

  function igamma_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_igamma(o%s, o%x(1), o%x(2)), r)
  end function

  function igammac_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_igammac(o%s, o%x(1), o%x(2)), r)
  end function

  function igamma_der_a_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_igamma_der_a(o%s, o%x(1), o%x(2)), r)
  end function

  function gamma_sample_der_alpha_xx(a, b) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)])
    call finish(o, ot_gamma_sample_der_alpha(o%s, o%x(1), o%x(2)), r)
  end function

  function betainc_xxx(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b), operand(c)])
    call finish(o, ot_betainc(o%s, o%x(1), o%x(2), o%x(3)), r)
  end function

  function where_xxx(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_xix(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_xfx(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_xdx(a, b, c) result(r)
    type(ot_array), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_ixx(a, b, c) result(r)
    integer, intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_iix(a, b, c) result(r)
    integer, intent(in) :: a
    integer, intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_ifx(a, b, c) result(r)
    integer, intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_idx(a, b, c) result(r)
    integer, intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_fxx(a, b, c) result(r)
    real(c_float), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_fix(a, b, c) result(r)
    real(c_float), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_ffx(a, b, c) result(r)
    real(c_float), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_fdx(a, b, c) result(r)
    real(c_float), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_dxx(a, b, c) result(r)
    real(c_double), intent(in) :: a
    type(ot_array), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_dix(a, b, c) result(r)
    real(c_double), intent(in) :: a
    integer, intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_dfx(a, b, c) result(r)
    real(c_double), intent(in) :: a
    real(c_float), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function where_ddx(a, b, c) result(r)
    real(c_double), intent(in) :: a
    real(c_double), intent(in) :: b
    type(ot_array), intent(in) :: c
    type(ot_array) :: r
    type(operation) :: o
    call begin_elementwise(o, [operand(a), operand(b)], mask=c)
    call finish(o, ot_where(o%s, o%x(3), o%x(1), o%x(2)), r)
  end function

  function wrap_bool(q, array) result(r)
    type(ot_queue), intent(in) :: q
    logical(c_bool), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_bool(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    logical(c_bool), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_BOOL)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_bool(array, x)
    logical(c_bool), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_bool(x, array)
  end subroutine

  function wrap_i8(q, array) result(r)
    type(ot_queue), intent(in) :: q
    integer(c_int8_t), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_i8(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer(c_int8_t), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_I8)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_i8(array, x)
    integer(c_int8_t), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_i8(x, array)
  end subroutine

  function wrap_i16(q, array) result(r)
    type(ot_queue), intent(in) :: q
    integer(c_int16_t), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_i16(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer(c_int16_t), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_I16)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_i16(array, x)
    integer(c_int16_t), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_i16(x, array)
  end subroutine

  function wrap_i32(q, array) result(r)
    type(ot_queue), intent(in) :: q
    integer(c_int32_t), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_i32(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer(c_int32_t), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_I32)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_i32(array, x)
    integer(c_int32_t), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_i32(x, array)
  end subroutine

  function wrap_i64(q, array) result(r)
    type(ot_queue), intent(in) :: q
    integer(c_int64_t), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_i64(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    integer(c_int64_t), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_I64)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_i64(array, x)
    integer(c_int64_t), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_i64(x, array)
  end subroutine

  function wrap_f32(q, array) result(r)
    type(ot_queue), intent(in) :: q
    real(c_float), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_f32(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    real(c_float), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_F32)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_f32(array, x)
    real(c_float), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_f32(x, array)
  end subroutine

  function wrap_f64(q, array) result(r)
    type(ot_queue), intent(in) :: q
    real(c_double), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_f64(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    real(c_double), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_F64)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_f64(array, x)
    real(c_double), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_f64(x, array)
  end subroutine

  function wrap_c64(q, array) result(r)
    type(ot_queue), intent(in) :: q
    complex(c_float_complex), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_c64(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    complex(c_float_complex), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_C64)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_c64(array, x)
    complex(c_float_complex), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_c64(x, array)
  end subroutine

  function wrap_c128(q, array) result(r)
    type(ot_queue), intent(in) :: q
    complex(c_double_complex), intent(in), contiguous, target :: array(..)
    type(ot_array) :: r
    type(operation) :: o
    call begin_on_queue(o, q)
    call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
  end function

  subroutine get_c128(x, array, stat, errmsg)
    type(ot_array), intent(in) :: x
    complex(c_double_complex), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(operation) :: o
    call begin(o, x)
    o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_C128)), array)
    call report(o, stat, errmsg)
  end subroutine

  subroutine assign_c128(array, x)
    complex(c_double_complex), intent(inout), contiguous, target :: array(..)
    type(ot_array), intent(in) :: x
    call get_c128(x, array)
  end subroutine
end module
