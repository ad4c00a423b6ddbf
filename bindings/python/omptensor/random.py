"""Element i depends on `seed` and `offset + i` alone, so advance the offset by each size."""

import ctypes

from ._array import Array
from ._creation import Place, Shape, create, dims
from ._dtypes import DType


def _stream(seed: int, offset: int) -> list[ctypes.c_uint64]:
    if not (0 <= seed < 1 << 64 and 0 <= offset < 1 << 64):
        raise OverflowError("the seed and the offset must be in [0, 2^64)")
    return [ctypes.c_uint64(seed), ctypes.c_uint64(offset)]


def uniform(
    shape: Shape, *, seed: int, offset: int = 0, dtype: DType = DType.float64, device: Place = None
) -> Array:
    return create("random_uniform", device, *_stream(seed, offset), dtype.value, *dims(shape))


def normal(
    shape: Shape, *, seed: int, offset: int = 0, dtype: DType = DType.float64, device: Place = None
) -> Array:
    return create("random_normal", device, *_stream(seed, offset), dtype.value, *dims(shape))


def integers(
    low: int,
    high: int,
    shape: Shape,
    *,
    seed: int,
    offset: int = 0,
    dtype: DType = DType.int64,
    device: Place = None,
) -> Array:
    stream = _stream(seed, offset)
    return create("random_integers", device, *stream, low, high, dtype.value, *dims(shape))
