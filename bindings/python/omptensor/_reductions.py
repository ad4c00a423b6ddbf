"""Reductions, scans, differences and softmax. An axis of None means all of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, SupportsIndex

from . import _core
from ._arguments import Axes, Number, array, axis_of, count, floating, real_number
from ._creation import asarray, astype
from ._dtypes import DTypeLike
from ._shapes import pad

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "log_softmax",
    "logsumexp",
    "max",
    "mean",
    "min",
    "prod",
    "softmax",
    "std",
    "sum",
    "var",
]


def in_dtype(op: Callable[..., Array], x: Array, dtype: DTypeLike | None, *rest: object) -> Array:
    if dtype is None:
        return op(x, *rest)
    return astype(op(astype(x, dtype, copy=False), *rest), dtype, copy=False)


def sum(
    x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Array:
    """The sum over the axes. That of bools or integers has 64 bits by default."""
    return in_dtype(_core.sum, x, dtype, axis, keepdims)


def prod(
    x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Array:
    """The product over the axes. That of bools or integers has 64 bits by default."""
    return in_dtype(_core.prod, x, dtype, axis, keepdims)


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The mean over the axes, which is NaN if they are empty."""
    return _core.mean(floating(x), axis, keepdims)


def var(
    x: Array, /, *, axis: Axes = None, correction: Number = 0.0, keepdims: bool = False
) -> Array:
    """The variance over the axes. Pass a correction of 1 for a sample's."""
    return _core.var(floating(x), axis, keepdims, real_number(correction))


def std(
    x: Array, /, *, axis: Axes = None, correction: Number = 0.0, keepdims: bool = False
) -> Array:
    """The standard deviation over the axes. Pass a correction of 1 for a sample's."""
    return _core.std(floating(x), axis, keepdims, real_number(correction))


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The largest element over the axes. NaN wins."""
    return _core.max(x, axis, keepdims)


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The smallest element over the axes. NaN wins."""
    return _core.min(x, axis, keepdims)


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether every element over the axes is nonzero."""
    return _core.all(x, axis, keepdims)


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether some element over the axes is nonzero."""
    return _core.any(x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """How many elements over the axes are nonzero."""
    return _core.count_nonzero(x, axis, keepdims)


def logsumexp(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """log(sum(exp(x))) over the axes, with no overflow on the way."""
    return _core.logsumexp(floating(x), axis, keepdims)


def argmax(x: Array, /, *, axis: SupportsIndex | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first largest element. With no axis, a flat one."""
    return _core.argmax(x, 0 if axis is None else axis, keepdims, axis is None)


def argmin(x: Array, /, *, axis: SupportsIndex | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first smallest element. With no axis, a flat one."""
    return _core.argmin(x, 0 if axis is None else axis, keepdims, axis is None)


def _scan(
    op: Callable[..., Array],
    x: Array,
    axis: SupportsIndex | None,
    dtype: DTypeLike | None,
    initial: int | None,
) -> Array:
    if not array(x).ndim:
        x = x[None]
    if axis is None and x.ndim > 1:
        raise ValueError(f"an array of shape {x.shape} needs an axis")
    along = 0 if axis is None else axis_of(axis, x.ndim)
    result = in_dtype(op, x, dtype, along)
    if initial is None:
        return result
    return pad(result, [(int(i == along), 0) for i in range(x.ndim)], initial)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sum along the axis. `include_initial` puts a 0 first."""
    return _scan(_core.cumulative_sum, x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Array:
    """The running product along the axis. `include_initial` puts a 1 first."""
    return _scan(_core.cumulative_prod, x, axis, dtype, 1 if include_initial else None)


def diff(
    x: Array,
    /,
    *,
    axis: SupportsIndex = -1,
    n: SupportsIndex = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences between neighbours along the axis, taken `n` times."""
    along = axis_of(axis, array(x).ndim)
    if not count(n, "n"):
        return _core.copy(x)
    parts = [asarray(part, device=x.device) for part in (prepend, x, append) if part is not None]
    if len(parts) > 1:
        edge = (*x.shape[:along], 1, *x.shape[along + 1 :])
        x = _core.concat([p if p.ndim else _core.broadcast_to(p, edge) for p in parts], along)
    before = (slice(None),) * along
    for _ in range(n):
        later, earlier = x[(*before, slice(1, None))], x[(*before, slice(-1))]
        x = later != earlier if x.dtype.kind == "b" else later - earlier
    return x


def softmax(x: Array, /, *, axis: SupportsIndex = -1) -> Array:
    """exp(x) over its sum along the axis, with no overflow on the way."""
    return _core.softmax(floating(x), axis)


def log_softmax(x: Array, /, *, axis: SupportsIndex = -1) -> Array:
    """The logarithm of softmax, with no underflow on the way."""
    return _core.log_softmax(floating(x), axis)
