"""Reductions, scans and softmax."""

from typing import Protocol

from ._array import Array, call
from ._creation import astype
from ._dtypes import DType
from ._library import CONSTANTS
from ._shapes import Axes, axes, pad


class _Reduction(Protocol):
    def __call__(self, x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array: ...


def keeping(keepdims: bool) -> int:
    return CONSTANTS["KEEP_DIMS"] if keepdims else 0


def _reduction(name: str) -> _Reduction:
    return lambda x, /, *, axis=None, keepdims=False: call(name, x, *axes(axis), keeping(keepdims))


def _in_dtype(name: str, x: Array, dtype: DType | None, *arguments: object) -> Array:
    result = call(name, astype(x, dtype, copy=False) if dtype else x, *arguments)
    return astype(result, dtype or result.dtype, copy=False)


def sum(
    x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    return _in_dtype("sum", x, dtype, *axes(axis), keeping(keepdims))


def prod(
    x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    return _in_dtype("prod", x, dtype, *axes(axis), keeping(keepdims))


def var(x: Array, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    return call("var", x, *axes(axis), correction, keeping(keepdims))


def std(x: Array, /, *, axis: Axes = None, correction: float = 0, keepdims: bool = False) -> Array:
    return call("std", x, *axes(axis), correction, keeping(keepdims))


def _index_of(name: str, x: Array, axis: int | None, keepdims: bool) -> Array:
    return call(name, x, axis or 0, keeping(keepdims) | (CONSTANTS["FLAT"] if axis is None else 0))


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _index_of("argmax", x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _index_of("argmin", x, axis, keepdims)


def _scan(name: str, x: Array, axis: int | None, dtype: DType | None, initial: int | None) -> Array:
    if axis is None and x.ndim != 1:
        raise ValueError(f"an array of shape {x.shape} needs an axis")
    result = _in_dtype(name, x, dtype, axis or 0, 0)
    if initial is None:
        return result
    widths = [0] * 2 * x.ndim
    widths[2 * (axis or 0)] = 1
    return pad(result, list(zip(widths[::2], widths[1::2], strict=True)), initial)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    return _scan("cumulative_sum", x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    return _scan("cumulative_prod", x, axis, dtype, 1 if include_initial else None)


def softmax(x: Array, /, *, axis: int = -1) -> Array:
    return call("softmax", x, axis)


def log_softmax(x: Array, /, *, axis: int = -1) -> Array:
    return call("log_softmax", x, axis)


all = _reduction("all")
any = _reduction("any")
count_nonzero = _reduction("count_nonzero")
logsumexp = _reduction("logsumexp")
max = _reduction("max")
mean = _reduction("mean")
min = _reduction("min")
