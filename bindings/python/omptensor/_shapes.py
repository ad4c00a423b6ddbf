"""Views, joins, splits and gathers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, SupportsIndex

import numpy as np

from . import _core
from ._arguments import (
    Axes,
    Number,
    Shape,
    array,
    axis_of,
    count,
    integer,
    integers,
    is_list,
    matrices,
    option,
)
from ._creation import asarray, full

if TYPE_CHECKING:
    from ._array import Array

__all__ = [
    "broadcast_arrays",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "inflate",
    "matrix_transpose",
    "moveaxis",
    "pad",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "split",
    "squeeze",
    "stack",
    "take",
    "take_along_axis",
    "tile",
    "unstack",
]


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """A view where the strides allow, and else a copy. One dim may be -1."""
    return _core.reshape(_core.copy(x) if copy else x, shape, copy is not False)


def permute_dims(x: Array, /, axes: Sequence[SupportsIndex]) -> Array:
    """A view whose axis i is axis axes[i] of `x`."""
    return _core.permute_dims(x, axes)


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    last = matrices(x).ndim - 1
    return _core.permute_dims(x, (*range(last - 1), last, last - 1))


def moveaxis(x: Array, source: Shape, destination: Shape, /) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    rank = array(x).ndim
    old, new = ([axis_of(axis, rank) for axis in integers(each)] for each in (source, destination))
    if not len(old) == len(new) == len(set(old)) == len(set(new)):
        raise ValueError(f"the axes {source} and {destination} do not pair up")
    order = [axis for axis in range(rank) if axis not in old]
    for place, axis in sorted(zip(new, old, strict=True)):
        order.insert(place, axis)
    return _core.permute_dims(x, order)


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    """A view that runs backward on the axes, by default on all."""
    return _core.flip(x, axis)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A view of that shape. It is read-only if it repeats elements."""
    return _core.broadcast_to(x, shape)


def broadcast_arrays(*arrays: Array) -> list[Array]:
    """Views of the arrays, all of the shape that they broadcast to."""
    shape = np.broadcast_shapes(*(array(x).shape for x in arrays))
    return [_core.broadcast_to(x, shape) for x in arrays]


def squeeze(x: Array, /, axis: Axes) -> Array:
    """A view without those axes, which must have size 1. None drops every such axis."""
    return _core.squeeze(x, axis)


def expand_dims(x: Array, /, axis: SupportsIndex = 0) -> Array:
    """A view with a new axis of size 1; `axis` is its place in the result."""
    return _core.expand_dims(x, axis)


def concat(arrays: Sequence[Array], /, *, axis: SupportsIndex | None = 0) -> Array:
    """Joins along an existing axis, or with None flattens each first."""
    if axis is None:
        return _core.concat([reshape(x, -1) for x in arrays], 0)
    return _core.concat(arrays, axis)


def stack(arrays: Sequence[Array], /, *, axis: SupportsIndex = 0) -> Array:
    """Joins arrays of one shape along a new axis."""
    return _core.stack(arrays, axis)


def unstack(x: Array, /, *, axis: SupportsIndex = 0) -> tuple[Array, ...]:
    """A view for each index of the axis, which is dropped."""
    return _core.unstack(array(x).shape[axis_of(axis, x.ndim)], x, axis)


def split(x: Array, sizes: Shape, /, *, axis: SupportsIndex = 0) -> tuple[Array, ...]:
    """As TensorFlow's: a count of equal parts, or the size of each, one of which may be -1."""
    if is_list(sizes):
        listed = integers(sizes)
        return _core.split(len(listed), x, axis, listed)
    (parts,), dim = integers(sizes), array(x).shape[axis_of(axis, x.ndim)]
    if parts <= 0 or dim % parts:
        raise ValueError(f"an axis of size {dim} does not divide into {parts} equal parts")
    return _core.split(parts, x, axis, None)


def tile(x: Array, repetitions: Shape, /) -> Array:
    """The whole of `x`, repeated along each axis."""
    return _core.tile(x, repetitions)


def repeat(x: Array, repeats: Array | Shape, /, *, axis: SupportsIndex | None = None) -> Array:
    """Each element of the axis, so many times. It waits for an array of counts."""
    if axis is None:
        x, axis = reshape(x, -1), 0
    if not is_list(repeats):
        return _core.repeat(x, count(integers(repeats)[0], "repeats"), axis)
    counts = asarray(repeats if len(repeats) else 0, device=array(x).device)  # type: ignore[arg-type]
    if counts.dtype.kind not in "iu":
        raise TypeError(f"the counts are {counts.dtype}, but must be integers")
    return _core.repeat_each(1, x, counts, axis)[0]


def roll(x: Array, /, shift: Shape, *, axis: Axes = None) -> Array:
    """Shifts along the axes, and wraps around. With no axis it rolls the flattened array."""
    return _core.roll(x, shift, axis)


def pad(
    x: Array,
    widths: Sequence[tuple[int, int]],
    /,
    value: Number = 0,
    *,
    mode: Literal["constant", "edge", "reflect", "wrap"] = "constant",
) -> Array:
    """Surrounds `x` with `value`, or as in NumPy's modes with its own elements. `widths` has a pair
    (before, after) for each axis."""
    flat = [integer(width) for before, after in widths for width in (before, after)]
    if pad_mode := option("mode", mode, ("constant", "edge", "reflect", "wrap")) - 1:
        return _core.pad_with(x, flat, pad_mode)
    return _core.pad(x, flat, full((), value, dtype=array(x).dtype, device=x.device))


def inflate(x: Array, strides: Sequence[SupportsIndex], /) -> Array:
    """Puts strides[i] - 1 zeros between neighbours on axis i."""
    return _core.inflate(x, strides)


def take(x: Array, indices: Array, /, *, axis: SupportsIndex | None = None) -> Array:
    """The elements at `indices` of the axis, or of the flattened array."""
    if axis is None:
        x, axis = reshape(x, -1), 0
    return _core.take(x, indices, axis)


def take_along_axis(x: Array, indices: Array, /, *, axis: SupportsIndex = -1) -> Array:
    """From each line along the axis, the elements that the same line of `indices` names."""
    return _core.take_along_axis(x, indices, axis)
