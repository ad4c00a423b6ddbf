"""Sorting, searching and sets. Sorts are stable, and NaN is the largest value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, SupportsIndex

import numpy as np

from . import _core
from ._arguments import Axes, Number, array, floating, option
from ._creation import asarray
from ._shapes import reshape, unstack

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = [
    "argsort",
    "median",
    "nonzero",
    "quantile",
    "searchsorted",
    "sort",
    "top_k",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class TopKResult(NamedTuple):
    values: Array
    indices: Array


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def sort(
    x: Array, /, *, axis: SupportsIndex | None = -1, descending: bool = False, stable: bool = True
) -> Array:
    """The elements in order along the axis, or with None all of them in one."""
    return _core.sort(reshape(x, -1) if axis is None else x, axis or 0, descending)


def argsort(
    x: Array, /, *, axis: SupportsIndex | None = -1, descending: bool = False, stable: bool = True
) -> Array:
    """The indices that would sort the axis, or with None the flattened array."""
    return _core.argsort(reshape(x, -1) if axis is None else x, axis or 0, descending)


def top_k(
    x: Array, k: SupportsIndex, /, axis: SupportsIndex = -1, *, largest: bool = True
) -> TopKResult:
    """The `k` largest elements along the axis, or the smallest, in order and with their indices."""
    return TopKResult(*_core.top_k(2, x, k, axis, not largest))


def searchsorted(
    x1: Array,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each of `x2` would go in `x1`, which ascends, or does once `sorter` has ordered it."""
    option("side", side, ("left", "right"))
    ordered = array(x1) if sorter is None else _core.take(x1, sorter, 0)
    dtype = _core.result_type(x1, x2) if isinstance(x2, float | complex) else None
    return _core.searchsorted(
        (ordered, asarray(x2, dtype=dtype, device=x1.device)), side == "right"
    )


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not 0. It waits for `x`."""
    if not array(x).ndim:
        raise ValueError("an array of rank 0 has no indices")
    return unstack(_core.nonzero(1, x)[0], axis=1)


def unique_all(x: Array, /) -> UniqueAllResult:
    """The different elements in order, the first place of each, each one's rank, and the counts."""
    return UniqueAllResult(*_core.unique_all(4, x))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """The different elements in order, and how often each occurs."""
    return UniqueCountsResult(*_core.unique_counts(2, x))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """The different elements in order, and the place among them of each element."""
    return UniqueInverseResult(*_core.unique_inverse(2, x))


def unique_values(x: Array, /) -> Array:
    """The different elements in order. Each NaN is different."""
    return _core.unique_values(1, x)[0]


def median(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The median over the axes."""
    return _core.median(floating(x), axis, keepdims)


def quantile(
    x: Array, q: Number | Sequence[float], /, *, axis: Axes = None, keepdims: bool = False
) -> Array:
    """Interpolates linearly between sorted elements. The axes of `q` come first in the result."""
    fractions = np.asarray(q, np.float64)
    found = _core.quantile(floating(x), fractions.tobytes(), axis, keepdims)
    return reshape(found, (*fractions.shape, *found.shape[1:]))
