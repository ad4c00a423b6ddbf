"""Views, joins, splits and gathers."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._array import Array, Operand, call, handle_as, need_arrays, promoted, shared_device, to_c
from ._creation import Shape, create, dims
from ._library import counted, lib

Axes = int | Sequence[int] | None


def axes(axis: Axes) -> tuple[Any, int]:
    return (None, -1) if axis is None else dims(axis)


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """A view where the strides allow, and else a read-only copy, unless `copy` is True."""
    if copy is False:
        raise ValueError("copy=False is not supported")
    return call("reshape", call("copy", x) if copy else x, *dims(shape))


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    return call("permute_dims", x, *counted(axes))


def matrix_transpose(x: Array, /) -> Array:
    return x.mT


def moveaxis(x: Array, source: Shape, destination: Shape, /) -> Array:
    marked = np.lib.stride_tricks.as_strided(np.empty(0, np.uint8), [0] * x.ndim, range(x.ndim))
    return permute_dims(x, np.moveaxis(marked, source, destination).strides)


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    return call("flip", x, *axes(axis))


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    return call("broadcast_to", x, *dims(shape))


def broadcast_arrays(*arrays: Array) -> list[Array]:
    shape = np.broadcast_shapes(*(x.shape for x in arrays))
    return [broadcast_to(x, shape) for x in arrays]


def squeeze(x: Array, /, axis: Shape) -> Array:
    return call("squeeze", x, *dims(axis))


def expand_dims(x: Array, /, axis: int = 0) -> Array:
    return call("expand_dims", x, axis)


def _join(name: str, arrays: Sequence[Array], axis: int) -> Array:
    same = promoted(*arrays)
    return create(name, same[0].device, *counted([x.handle for x in same]), axis)


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    return _join("concat", [reshape(x, -1) for x in arrays] if axis is None else arrays, axis or 0)


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    return _join("pack", arrays, axis)


def _cut(name: str, x: Array, count: int, *arguments: object) -> tuple[Array, ...]:
    need_arrays(x)
    parts = (ctypes.c_void_p * max(count, 0))()
    with x.device.scope() as s:
        getattr(lib, f"ot_{name}")(s, x.handle, *map(to_c, arguments), count, 0, parts)
        return tuple(Array(x.device, part or 0) for part in parts)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    need_arrays(x)
    return _cut("unpack", x, lib.ot_dim(x.handle, axis), axis)


def split(x: Array, sizes: int | Sequence[int], /, *, axis: int = 0) -> tuple[Array, ...]:
    """As TensorFlow's: a count of equal parts, or the size of each, one of which may be -1."""
    listed, count = (None, sizes) if isinstance(sizes, int) else counted(sizes)
    return _cut("split", x, count, axis, listed)


def tile(x: Array, repetitions: Sequence[int], /) -> Array:
    return call("tile", x, *counted(repetitions))


def roll(x: Array, /, shift: Shape, *, axis: Axes = None) -> Array:
    return call("roll", x, *dims(shift), *axes(axis))


def pad(x: Array, widths: Sequence[tuple[int, int]], /, value: Operand = 0) -> Array:
    """`widths` has a pair (before, after) for each axis."""
    need_arrays(x)
    flat = counted([width for before, after in widths for width in (before, after)])
    with shared_device(x, value).scope() as s:
        return Array(x.device, lib.ot_pad(s, x.handle, *flat, handle_as(s, value, x.dtype)))


def inflate(x: Array, strides: Sequence[int], /) -> Array:
    """Puts strides[i] - 1 zeros between neighbours on axis i."""
    return call("inflate", x, *counted(strides))


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    need_arrays(indices)
    return call("take", reshape(x, -1) if axis is None else x, indices, axis or 0)


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    need_arrays(indices)
    return call("take_along_axis", x, indices, axis)
