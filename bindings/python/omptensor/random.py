"""Element i depends on `seed` and `offset + i` alone, so advance the offset by each size."""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

from . import _core, _devices
from ._arguments import Shape
from ._dtypes import DType, DTypeLike

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["integers", "normal", "uniform"]


def uniform(
    shape: Shape,
    *,
    seed: SupportsIndex,
    offset: SupportsIndex = 0,
    dtype: DTypeLike = DType.float64,
    device: _devices.Place = None,
) -> Array:
    """In [0, 1), with the same bits on every device."""
    return _core.random_uniform(_devices.device(device), seed, offset, dtype, shape)


def normal(
    shape: Shape,
    *,
    seed: SupportsIndex,
    offset: SupportsIndex = 0,
    dtype: DTypeLike = DType.float64,
    device: _devices.Place = None,
) -> Array:
    """With mean 0 and variance 1."""
    return _core.random_normal(_devices.device(device), seed, offset, dtype, shape)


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
    return _core.random_integers(_devices.device(device), seed, offset, dtype, shape, low, high)
