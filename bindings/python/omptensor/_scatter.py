"""Scatters, counts and segmented reductions. Each gives the same bits on every run, unless
`any_order` lets it use the hardware's atomics."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, SupportsIndex, TypeAlias

from . import _core
from ._arguments import Number, array, count, floating, is_list, option, real_number
from ._creation import asarray, astype, linspace, value_for
from ._dtypes import DType
from ._sorting import searchsorted

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = ["bincount", "histogram", "scatter", "scatter_along_axis", "segment_reduce"]

Combine: TypeAlias = Literal["set", "add", "multiply", "max", "min"]


def _code_of(combine: Combine) -> int:
    return option("combine", combine, ("set", "add", "multiply", "max", "min"))


def _operands(destination: Array, indices: Operand, updates: Operand) -> tuple[Array, ...]:
    places = asarray(indices, device=array(destination).device)
    return destination, places, value_for(destination, updates)


def scatter(
    destination: Array,
    indices: Operand,
    updates: Operand,
    /,
    axis: SupportsIndex = 0,
    combine: Combine = "set",
    *,
    any_order: bool = False,
) -> None:
    """Combines the updates into the elements that `take` would read. With "set" the last wins."""
    _core.scatter(0, *_operands(destination, indices, updates), axis, _code_of(combine), any_order)


def scatter_along_axis(
    destination: Array,
    indices: Operand,
    updates: Operand,
    /,
    axis: SupportsIndex = -1,
    combine: Combine = "set",
    *,
    any_order: bool = False,
) -> None:
    """Combines the updates into the elements that `take_along_axis` would read."""
    _core.scatter_along_axis(
        0, *_operands(destination, indices, updates), axis, _code_of(combine), any_order
    )


def _with_weights(x: Array, weights: Operand | None) -> tuple[Array, ...]:
    return (x,) if weights is None else (x, asarray(weights, device=x.device))


def bincount(
    x: Array,
    /,
    weights: Operand | None = None,
    minlength: SupportsIndex = 0,
    *,
    any_order: bool = False,
) -> Array:
    """How often each integer from 0 occurs, or the sum of its weights. It waits for the largest."""
    if array(x).dtype.kind not in "biu":
        raise TypeError(f"the indices are {x.dtype}, but must be integers")
    x = astype(x, DType.uint8) if x.dtype.kind == "b" else x
    bins = max(int(_core.max(x, None, False)) + 1, 1) if x.size else 0
    return _core.bincount(
        _with_weights(x, weights), max(bins, count(minlength, "minlength")), any_order
    )


def histogram(
    x: Array,
    /,
    bins: SupportsIndex | Operand = 10,
    range: tuple[Number, Number] | None = None,
    *,
    weights: Operand | None = None,
    any_order: bool = False,
) -> tuple[Array, Array]:
    """NumPy's counts and edges. `bins` is a count of equal ones, or their ascending edges. With no
    `range`, it waits for the extremes of `x`."""
    if is_list(bins):
        edges = asarray(bins, device=array(x).device)
        if edges.ndim != 1 or edges.size < 2 or not _core.all(edges[:-1] <= edges[1:], None, False):
            raise ValueError("the edges must be a list of at least two that ascends")
        places = searchsorted(edges, x, side="right") - astype(x == edges[-1], DType.int64)
        counts = _core.bincount(_with_weights(places, weights), edges.size + 1, any_order)
        return counts[1:-1], edges
    if range is None:
        range = (_core.min(x, None, False), _core.max(x, None, False)) if array(x).size else (0, 1)
    low, high = map(real_number, range)
    if low == high:
        low, high = low - 0.5, high + 0.5
    counts = _core.histogram(_with_weights(x, weights), low, high, bins, any_order)
    dtype = _core.result_type(floating(x), DType.float32)
    return counts, linspace(low, high, counts.size + 1, dtype=dtype, device=x.device)


def segment_reduce(x: Array, offsets: Operand, /, combine: Combine = "add") -> Array:
    """Row i of the result combines x[offsets[i] : offsets[i + 1]]."""
    return _core.segment_reduce(x, asarray(offsets, device=array(x).device), _code_of(combine))
