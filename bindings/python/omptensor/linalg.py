"""Linear algebra on the last two axes; the others are a batch.

Integers are taken as float64. A factorisation gives NaN for a matrix that it cannot factor.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal, NamedTuple, SupportsIndex

from . import _core
from ._arguments import Axes, Number, array, floating, integer, matrices, option, real_number
from ._creation import asarray, eye
from ._dtypes import DTypeLike, finfo
from ._operations import abs, conj
from ._products import matmul, tensordot, vecdot
from ._reductions import sum
from ._shapes import matrix_transpose, moveaxis, unstack

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = [
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def eigh(x: Array, /) -> EighResult:
    """Of symmetric or Hermitian matrices, given by their lower triangles. The values ascend."""
    return EighResult(*_core.eigh(2, floating(x)))


def eigvalsh(x: Array, /) -> Array:
    """The eigenvalues of eigh alone."""
    return _core.eigvalsh(floating(x))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """x = U diag(S) Vh, with descending S."""
    return SVDResult(*_core.svd(3, floating(x), not full_matrices))


def svdvals(x: Array, /) -> Array:
    """The singular values of svd alone."""
    return _core.svdvals(floating(x))


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """x = Q R, with orthonormal columns in Q and an upper triangular R."""
    option("mode", mode, ("reduced", "complete"))
    return QRResult(*_core.qr(2, floating(x), mode == "reduced"))


def det(x: Array, /) -> Array:
    """The determinant."""
    return _core.det(floating(x))


def slogdet(x: Array, /) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_core.slogdet(2, floating(x)))


def inv(x: Array, /) -> Array:
    """The inverse."""
    return _core.inv(floating(x))


def solve(x1: Array, x2: Array, /) -> Array:
    """The x with x1 @ x = x2. An `x2` of rank 1 is one vector."""
    return _core.solve((floating(x1), floating(x2)))


def solve_triangular(
    a: Array, b: Array, /, *, upper: bool = False, unit_diagonal: bool = False
) -> Array:
    """As solve, from one triangle of `a` alone."""
    return _core.solve_triangular((floating(a), floating(b)), upper, unit_diagonal)


def _check_rtol(rtol: Operand | None) -> None:
    if isinstance(rtol, int | float) and not rtol >= 0:
        raise ValueError(f"rtol is {rtol}, but must be at least 0")


def lstsq(a: Array, b: Array, /, *, rtol: float | None = None) -> Array:
    """The shortest x for which a @ x is nearest to b. `rtol` is as for matrix_rank."""
    _check_rtol(rtol)
    return _core.lstsq((floating(a), floating(b)), -1 if rtol is None else rtol)


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The lower triangular L with L L' = x, or with `upper` L'. The prime conjugates too."""
    return _core.cholesky(floating(x), upper)


def _counts(values: Array, side: int, rtol: Operand | None) -> Array:
    """Which singular values are not taken for zeros."""
    _check_rtol(rtol)
    tolerance = side * finfo(values).eps if rtol is None else rtol
    relative = asarray(tolerance, dtype=values.dtype, device=values.device)[..., None]
    return ~(values <= relative * values[..., :1])


def matrix_rank(x: Array, /, *, rtol: Operand | None = None) -> Array:
    """How many singular values exceed `rtol` times the largest; by default max(M, N) * eps."""
    return _core.count_nonzero(_counts(svdvals(x), max(x.shape[-2:]), rtol), -1, False)


def pinv(x: Array, /, *, rtol: Operand | None = None) -> Array:
    """The pseudo-inverse, from the singular values that matrix_rank counts."""
    if rtol is None:
        return _core.pinv(floating(x), -1)
    u, s, vh = svd(x, full_matrices=False)
    inverses = _core.where(_counts(s, max(x.shape[-2:]), rtol), 1 / s, 0)
    return conj(vh.mT) @ (inverses[..., None] * conj(u.mT))


def matrix_power(x: Array, n: SupportsIndex, /) -> Array:
    """x @ x @ ..., `n` times. A negative `n` takes the inverse."""
    side, left = matrices(x, square=True).shape[-1], integer(n)
    if left < 0:
        x, left = inv(x), -left
    if not left:
        return _core.copy(_core.broadcast_to(eye(side, dtype=x.dtype, device=x.device), x.shape))
    result = x
    for bit in f"{left:b}"[1:]:
        result = result @ result @ x if bit == "1" else result @ result
    return _core.copy(x) if result is x else result


def diagonal(x: Array, /, *, offset: SupportsIndex = 0) -> Array:
    """A view of x[..., i, i + offset]."""
    return _core.diagonal(x, offset)


def trace(x: Array, /, *, offset: SupportsIndex = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal."""
    return sum(_core.diagonal(x, offset), axis=-1, dtype=dtype)


def outer(x1: Array, x2: Array, /) -> Array:
    """The matrix of x1[i] * x2[j]."""
    if array(x1).ndim != 1 or array(x2).ndim != 1:
        raise ValueError(f"shapes {x1.shape} and {x2.shape} must be those of vectors")
    return x1[:, None] * x2


def cross(x1: Array, x2: Array, /, *, axis: SupportsIndex = -1) -> Array:
    """The cross product of the vectors along the axis, which has size 3."""
    vectors = [moveaxis(x, axis, -1) for x in (x1, x2)]
    if any(each.shape[-1] != 3 for each in vectors):
        raise ValueError(f"shapes {x1.shape} and {x2.shape} must have size 3 on axis {axis}")
    a, b = (unstack(each, axis=-1) for each in vectors)
    return _core.stack([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)], axis)


def vector_norm(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: Number = 2
) -> Array:
    """The norm over the axes. `ord` is any power, an infinity, or 0 to count what is nonzero."""
    return _core.vector_norm(floating(x), axis, keepdims, real_number(ord))


def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro"
) -> Array:
    """`ord` is "fro", "nuc", or 1, 2 or inf with either sign."""
    x = floating(matrices(x))
    if ord == "fro":
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
    if ord in ("nuc", 2, -2):
        sizes = svdvals(x)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = sum(abs(x), axis=-2 if ord in (1, -1) else -1)
    else:
        raise ValueError(f"ord is {ord!r}; use 'fro', 'nuc', or 1, 2 or inf with either sign")
    if isinstance(ord, str) or (ord > 0 and not sizes.shape[-1]):
        norm = sum(sizes, axis=-1)
    else:
        norm = (_core.max if ord > 0 else _core.min)(sizes, -1, False)
    return norm[..., None, None] if keepdims else norm
