"""Made by tools/make_operations.py from the table of ops; run `make generated`."""

from ._elementwise import binary, ternary, unary

__all__ = [  # noqa: RUF022
    "add",
    "subtract",
    "multiply",
    "divide",
    "negative",
    "abs",
    "sign",
    "fma",
    "maximum",
    "minimum",
    "equal",
    "not_equal",
    "less",
    "less_equal",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_right_shift",
    "floor",
    "ceil",
    "trunc",
    "round",
    "isnan",
    "isinf",
    "isfinite",
    "signbit",
    "copysign",
    "nextafter",
    "conj",
    "imag",
    "floor_divide",
    "remainder",
    "truncate_divide",
    "fmod",
    "sqrt",
    "pow",
    "rsqrt",
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "sigmoid",
    "hypot",
    "atan2",
    "tanh",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "acosh",
    "atanh",
    "lgamma",
    "erf",
    "digamma",
    "erfc",
    "erfinv",
    "ndtri",
    "bessel_i0",
    "bessel_i0e",
    "bessel_i1",
    "bessel_i1e",
    "bessel_j0",
    "bessel_j1",
    "bessel_k0",
    "bessel_k0e",
    "bessel_k1",
    "bessel_k1e",
    "bessel_y0",
    "bessel_y1",
    "polygamma",
    "zeta",
    "igamma",
    "igammac",
    "igamma_der_a",
    "gamma_sample_der_alpha",
    "betainc",
]

add = binary("add")
subtract = binary("subtract")
multiply = binary("multiply")
divide = binary("divide")
negative = unary("negative")
abs = unary("abs")
sign = unary("sign")
fma = ternary("fma")
maximum = binary("maximum")
minimum = binary("minimum")
equal = binary("equal")
not_equal = binary("not_equal")
less = binary("less")
less_equal = binary("less_equal")
bitwise_and = binary("bitwise_and")
bitwise_or = binary("bitwise_or")
bitwise_xor = binary("bitwise_xor")
bitwise_invert = unary("bitwise_invert")
bitwise_left_shift = binary("bitwise_left_shift")
bitwise_right_shift = binary("bitwise_right_shift")
floor = unary("floor")
ceil = unary("ceil")
trunc = unary("trunc")
round = unary("round")
isnan = unary("isnan")
isinf = unary("isinf")
isfinite = unary("isfinite")
signbit = unary("signbit")
copysign = binary("copysign")
nextafter = binary("nextafter")
conj = unary("conj")
imag = unary("imag")
floor_divide = binary("floor_divide")
remainder = binary("remainder")
truncate_divide = binary("truncate_divide")
fmod = binary("fmod")
sqrt = unary("sqrt")
pow = binary("pow")
rsqrt = unary("rsqrt")
exp = unary("exp")
expm1 = unary("expm1")
log = unary("log")
log1p = unary("log1p")
log2 = unary("log2")
log10 = unary("log10")
logaddexp = binary("logaddexp")
sigmoid = unary("sigmoid")
hypot = binary("hypot")
atan2 = binary("atan2")
tanh = unary("tanh")
sin = unary("sin")
cos = unary("cos")
tan = unary("tan")
sinh = unary("sinh")
cosh = unary("cosh")
asin = unary("asin")
acos = unary("acos")
atan = unary("atan")
asinh = unary("asinh")
acosh = unary("acosh")
atanh = unary("atanh")
lgamma = unary("lgamma")
erf = unary("erf")
digamma = unary("digamma")
erfc = unary("erfc")
erfinv = unary("erfinv")
ndtri = unary("ndtri")
bessel_i0 = unary("bessel_i0")
bessel_i0e = unary("bessel_i0e")
bessel_i1 = unary("bessel_i1")
bessel_i1e = unary("bessel_i1e")
bessel_j0 = unary("bessel_j0")
bessel_j1 = unary("bessel_j1")
bessel_k0 = unary("bessel_k0")
bessel_k0e = unary("bessel_k0e")
bessel_k1 = unary("bessel_k1")
bessel_k1e = unary("bessel_k1e")
bessel_y0 = unary("bessel_y0")
bessel_y1 = unary("bessel_y1")
polygamma = binary("polygamma")
zeta = binary("zeta")
igamma = binary("igamma")
igammac = binary("igammac")
igamma_der_a = binary("igamma_der_a")
gamma_sample_der_alpha = binary("gamma_sample_der_alpha")
betainc = ternary("betainc")
