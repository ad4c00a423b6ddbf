"""Linear algebra. Decompositions take batches of f32 or f64 matrices of up to 32 x 32."""

import ctypes
from typing import NamedTuple

from ._array import Array, call, need_arrays, promoted
from ._library import CONSTANTS, counted, lib
from ._reductions import keeping
from ._shapes import Axes, axes


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _decompose(name: str, x: Array, count: int, *flags: int) -> list[Array]:
    need_arrays(x)
    parts = [ctypes.c_void_p() for _ in range(count)]
    with x.device.scope() as s:
        getattr(lib, f"ot_{name}")(s, x.handle, *flags, *map(ctypes.byref, parts))
        return [Array(x.device, part.value or 0) for part in parts]


def eigh(x: Array, /) -> EighResult:
    return EighResult(*_decompose("eigh", x, 2))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    return SVDResult(*_decompose("svd", x, 3, 0 if full_matrices else CONSTANTS["THIN"]))


def eigvalsh(x: Array, /) -> Array:
    return call("eigvalsh", x)


def svdvals(x: Array, /) -> Array:
    return call("svdvals", x)


def det(x: Array, /) -> Array:
    return call("det", x)


def inv(x: Array, /) -> Array:
    return call("inv", x)


def solve(x1: Array, x2: Array, /) -> Array:
    a, b = promoted(x1, x2)
    return call("solve", a, b)


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    return call("cholesky", x, CONSTANTS["UPPER"] if upper else 0)


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    return call("diagonal", x, offset, -2, -1)


def trace(x: Array, /, *, offset: int = 0) -> Array:
    return call("sum", diagonal(x, offset=offset), *counted([-1]), 0)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    return call("vector_norm", x, *axes(axis), ord, keeping(keepdims))
