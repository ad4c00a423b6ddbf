"""Element i depends on `seed` and `offset + i` alone, so advance the offset by each size.

An offset may be a uint64 array of rank 0, which is not read to the host. A recorded step
advances one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

from . import _core, _devices
from ._arguments import Shape
from ._dtypes import DType, DTypeLike

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["integers", "normal", "uniform"]


def _draw(
    name: str, place: _devices.Place, seed: SupportsIndex, offset: SupportsIndex, *rest: object
) -> Array:
    if isinstance(offset, _core.ArrayBase) and offset.dtype is DType.uint64:
        name, place = f"{name}_at", offset.device if place is None else place
    result: Array = getattr(_core, f"random_{name}")(_devices.device(place), seed, offset, *rest)
    return result


def uniform(
    shape: Shape,
    *,
    seed: SupportsIndex,
    offset: SupportsIndex = 0,
    dtype: DTypeLike = DType.float64,
    device: _devices.Place = None,
) -> Array:
    """In [0, 1), with the same bits on every device."""
    return _draw("uniform", device, seed, offset, dtype, shape)


def normal(
    shape: Shape,
    *,
    seed: SupportsIndex,
    offset: SupportsIndex = 0,
    dtype: DTypeLike = DType.float64,
    device: _devices.Place = None,
) -> Array:
    """With mean 0 and variance 1."""
    return _draw("normal", device, seed, offset, dtype, shape)


def integers(
    low: SupportsIndex,
    high: SupportsIndex,
    shape: Shape,
    *,
    seed: SupportsIndex,
    offset: SupportsIndex = 0,
    dtype: DTypeLike = DType.int64,
    device: _devices.Place = None,
) -> Array:
    """In [low, high), with the same values on every device."""
    return _draw("integers", device, seed, offset, dtype, shape, low, high)
