"""The elementwise ops: their dtypes, their usual domains, and what the peers call them."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from peers import Array, Peer

FLOATS = ("f16", "bf16", "f32", "f64")
COMPLEX = ("c64", "c128")
INTEGERS = ("i32", "i64", "u8")
REALS, INEXACT, NUMBERS = FLOATS + INTEGERS, FLOATS + COMPLEX, FLOATS + COMPLEX + INTEGERS


@dataclass(frozen=True)
class Domain:
    """The ranges of an operand, as a float and as an integer."""

    floats: tuple[float, float]
    integers: tuple[int, int] = (1, 100)
    # If it is not the op's own.
    dtype: str | None = None
    whole: bool = False


ANY = Domain((-4, 4), (-100, 100))
POSITIVE = Domain((0.1, 10))
ABOVE_ONE = Domain((1.1, 10))
UNIT = Domain((-0.99, 0.99))
PROBABILITY = Domain((0.01, 0.99))
SMALL = Domain((-2, 2), (0, 7))
CONDITION = Domain((0, 2), (0, 2), "bool")
# Every dtype holds these, so that all libraries cast them alike.
CASTABLE = Domain((0, 100), (0, 100))


@dataclass(frozen=True)
class Op:
    name: str
    dtypes: tuple[str, ...]
    # A number stands for itself.
    operands: tuple[Domain | int, ...]
    is_special: bool = False


def ops(
    names: str, dtypes: tuple[str, ...], *operands: Domain | int, is_special: bool = False
) -> list[Op]:
    return [Op(name, dtypes, operands, is_special) for name in names.split()]


OPS = [
    *ops("add subtract multiply equal not_equal", NUMBERS, ANY, ANY),
    *ops("negative abs sign square cube round isnan isinf isfinite", NUMBERS, ANY),
    *ops("divide", INEXACT, ANY, POSITIVE),
    *ops("floor_divide remainder truncate_divide fmod", REALS, ANY, POSITIVE),
    *ops("pow", NUMBERS, POSITIVE, SMALL),
    *ops("fma clip", REALS, ANY, ANY, POSITIVE),
    *ops("maximum minimum less less_equal greater greater_equal", REALS, ANY, ANY),
    *ops("floor ceil trunc", REALS, ANY),
    *ops("where", NUMBERS, CONDITION, ANY, ANY),
    *ops("bitwise_and bitwise_or bitwise_xor", INTEGERS, ANY, ANY),
    *ops("bitwise_invert", INTEGERS, ANY),
    *ops("bitwise_left_shift bitwise_right_shift", INTEGERS, ANY, SMALL),
    *ops("real imag conj", COMPLEX, ANY),
    *ops("reciprocal sqrt rsqrt log log1p log2 log10", INEXACT, POSITIVE),
    *ops("exp expm1 sin cos tan sinh cosh tanh atan asinh", INEXACT, ANY),
    *ops("asin acos atanh", INEXACT, UNIT),
    *ops("acosh", INEXACT, ABOVE_ONE),
    *ops("sigmoid signbit erf erfc", FLOATS, ANY),
    *ops("atan2 hypot logaddexp copysign nextafter", FLOATS, ANY, ANY),
    *ops("lgamma digamma", FLOATS, POSITIVE, is_special=True),
    *ops("polygamma", FLOATS, 2, POSITIVE, is_special=True),
    *ops("zeta", FLOATS, ABOVE_ONE, ABOVE_ONE, is_special=True),
    *ops("erfinv", FLOATS, UNIT, is_special=True),
    *ops("ndtri", FLOATS, PROBABILITY, is_special=True),
    *ops("igamma igammac", FLOATS, POSITIVE, POSITIVE, is_special=True),
    *(
        Op(f"bessel_{kind}", FLOATS, (POSITIVE,), is_special=True)
        for kind in "i0 i0e i1 i1e j0 j1 k0 k0e k1 k1e y0 y1".split()
    ),
]

# Where a peer has another name for an op: the name, or a function of its module and the operands.
Spelling = str | Callable[..., Array]
PYTORCH: dict[str, Spelling] = {
    "equal": "eq",
    "sign": lambda torch, x: torch.sgn(x),
    "cube": lambda _, x: x**3,
    "truncate_divide": lambda torch, a, b: torch.div(a, b, rounding_mode="trunc"),
    "fma": lambda torch, a, b, c: torch.addcmul(c, a, b),
    "bitwise_invert": "bitwise_not",
    "real": lambda _, x: x.real.contiguous(),
    "imag": lambda _, x: x.imag.contiguous(),
    "conj": "conj_physical",
    **{name: f"special.{name}" for name in "zeta ndtri".split()},
    **{f"bessel_{kind}": f"special.{kind}" for kind in "i0 i0e i1 i1e".split()},
    **{f"bessel_{kind}": f"special.bessel_{kind}" for kind in "j0 j1 y0 y1".split()},
    **{f"bessel_k{n}": f"special.modified_bessel_k{n}" for n in "01"},
    **{f"bessel_k{n}e": f"special.scaled_modified_bessel_k{n}" for n in "01"},
}
NUMPY: dict[str, Spelling] = {
    "cube": lambda _, x: x * x * x,
    "rsqrt": lambda np, x: 1 / np.sqrt(x),
    "truncate_divide": lambda np, a, b: (
        np.trunc(a / b) if a.dtype.kind == "f" else (a / b).astype(a.dtype)
    ),
    "fma": lambda _, a, b, c: a * b + c,
    "real": lambda _, x: x.real.copy(),
    "imag": lambda _, x: x.imag.copy(),
}
SCIPY = {
    "sigmoid": "expit",
    "lgamma": "gammaln",
    "igamma": "gammainc",
    "igammac": "gammaincc",
    **{name: name for name in "erf erfc erfinv ndtri digamma polygamma zeta".split()},
    **{op.name: op.name.removeprefix("bessel_") for op in OPS if op.name.startswith("bessel_")},
}


def peer_function(peer: Peer, name: str) -> Callable[..., Array]:
    module: Any = peer.module
    spelling = (NUMPY if peer.name == "NumPy" else PYTORCH).get(name, name)
    if peer.name == "NumPy" and name in SCIPY:
        import scipy.special

        module, spelling = scipy.special, SCIPY[name]
    if isinstance(spelling, str):
        function: Callable[..., Array] = attrgetter(spelling)(module)
        return function
    return lambda *operands: spelling(module, *operands)
