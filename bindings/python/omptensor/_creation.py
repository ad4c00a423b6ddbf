"""New arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core, _devices
from ._arguments import Number, Shape, array, count, integer, matrices, number, option, real_number
from ._devices import Place
from ._dtypes import DType, DTypeLike, as_dtype, dtype_or, result_type

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = [
    "arange",
    "asarray",
    "astype",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]


def to_host(x: Array) -> NDArray[Any]:
    host = np.empty(x.shape, x.dtype.numpy)
    _core.download(_core.cast(x, DType.float32) if x.dtype is DType.bfloat16 else x, host)
    return host


def _from_host(values: object, dtype: DType | None, place: Place) -> Array:
    host = np.asarray(values, None if dtype in (None, DType.bfloat16) else dtype and dtype.numpy)
    given = as_dtype(host.dtype)
    dense = np.asarray(host, host.dtype.newbyteorder("="), order="C")
    if given is DType.bfloat16:
        dense = dense.view(np.uint16)
    elif given is DType.bool:
        dense = dense.view(np.uint8) != 0
    x = _core.upload(_devices.device(place), host.shape, given, dense)
    return x if dtype in (None, given) else _core.cast(x, dtype)


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: Place = None) -> Array:
    """`x` in another dtype. Floats become integers by truncation, and saturate."""
    if device is not None and _devices.device(device) is not array(x).device:
        return _from_host(_core.cast(x, dtype), as_dtype(dtype), device)
    return x if not copy and array(x).dtype is as_dtype(dtype) else _core.cast(x, dtype)


def asarray(
    obj: object,
    /,
    *,
    dtype: DTypeLike | None = None,
    device: Place = None,
    copy: bool | None = None,
) -> Array:
    """Takes an Array, or copies whatever numpy.asarray takes. from_dlpack shares memory instead."""
    if isinstance(obj, _core.ArrayBase):
        x: Any = obj
        result = astype(x, dtype_or(dtype, x.dtype), copy=bool(copy), device=device)
        if copy is not False or result is obj:
            return result
    if copy is False:
        raise ValueError("this needs a copy, and copy is False; from_dlpack shares memory")
    return _from_host(obj, None if dtype is None else as_dtype(dtype), device)


def restore(values: object, dtype: str) -> Array:
    """What pickles call. They load on the default device."""
    return asarray(values, dtype=DType[dtype])


def empty(shape: Shape, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """An array whose values are unspecified until written."""
    return _core.empty(_devices.device(device), shape, dtype_or(dtype, DType.float64))


def full(
    shape: Shape, fill_value: Number, *, dtype: DTypeLike | None = None, device: Place = None
) -> Array:
    """An array of one value, or of an array that is broadcast."""
    if type(fill_value) in (bool, int, float, complex) or isinstance(fill_value, np.generic):
        dtype = result_type(fill_value if dtype is None else dtype)  # type: ignore[arg-type]
        return _core.full(_devices.device(device), shape, dtype, number(fill_value))
    if fill_value is None or isinstance(fill_value, str | bytes):
        number(fill_value)
    return _core.copy(_core.broadcast_to(asarray(fill_value, dtype=dtype, device=device), shape))


def zeros(shape: Shape, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """An array of zeros, of float64 by default."""
    return _core.full(_devices.device(device), shape, dtype_or(dtype, DType.float64), 0)


def ones(shape: Shape, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """An array of ones, of float64 by default."""
    return _core.full(_devices.device(device), shape, dtype_or(dtype, DType.float64), 1)


def _like(x: Array, dtype: DTypeLike | None, device: Place) -> dict[str, Any]:
    place = array(x).device if device is None else device
    return {"shape": array(x).shape, "dtype": dtype_or(dtype, x.dtype), "device": place}


def empty_like(x: Array, /, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """As empty, with the shape of `x`, and by default its dtype and device."""
    return empty(**_like(x, dtype, device))


def zeros_like(x: Array, /, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """As zeros, with the shape of `x`, and by default its dtype and device."""
    return zeros(**_like(x, dtype, device))


def ones_like(x: Array, /, *, dtype: DTypeLike | None = None, device: Place = None) -> Array:
    """As ones, with the shape of `x`, and by default its dtype and device."""
    return ones(**_like(x, dtype, device))


def full_like(
    x: Array, /, fill_value: Number, *, dtype: DTypeLike | None = None, device: Place = None
) -> Array:
    """As full, with the shape of `x`, and by default its dtype and device."""
    return full(fill_value=fill_value, **_like(x, dtype, device))


def _arange_past_int64(values: range, dtype: DType, place: _core.Device) -> Array:
    steps = _core.arange_int(place, 0, len(values), 1, DType.int64)
    if dtype.kind in "fc":
        return _core.cast(steps * float(values.step) + float(values.start), dtype)
    for end in (*values[:1], *values[-1:]):
        _core.full(place, (), dtype, end)
    wrapped = _core.cast(steps, DType.uint64) * (values.step % 2**64) + values.start % 2**64
    return _core.cast(wrapped, dtype)


def arange(
    start: Number,
    /,
    stop: Number | None = None,
    step: Number = 1,
    *,
    dtype: DTypeLike | None = None,
    device: Place = None,
) -> Array:
    """start, start + step, ... short of `stop`. With no `stop`, from 0 up to `start`."""
    bounds = [number(each) for each in ((0, start, step) if stop is None else (start, stop, step))]
    place = _devices.device(device)
    if not all(isinstance(bound, int) for bound in bounds):
        return _core.arange(place, *map(float, bounds), dtype_or(dtype, DType.float64))
    if all(-(2**63) <= bound < 2**63 for bound in bounds):
        return _core.arange_int(place, *map(int, bounds), dtype_or(dtype, DType.int64))
    return _arange_past_int64(range(*bounds), dtype_or(dtype, DType.int64), place)


def linspace(
    start: Number,
    stop: Number,
    /,
    num: SupportsIndex,
    *,
    dtype: DTypeLike | None = None,
    device: Place = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced values that end on `stop` or, with no endpoint, one step before it."""
    place, first, last = _devices.device(device), number(start), number(stop)

    def spaced(a: float, b: float, dtype: DType) -> Array:
        return _core.linspace(place, real_number(a), real_number(b), num, not endpoint, dtype)

    if isinstance(first, complex) or isinstance(last, complex):
        real = spaced(first.real, last.real, DType.float64)
        imaginary = spaced(first.imag, last.imag, DType.float64)
        return _core.cast(real + 1j * imaginary, dtype_or(dtype, DType.complex128))
    if (dtype := dtype_or(dtype, DType.float64)).kind in "iu":
        return _core.cast(spaced(first, last, DType.float64) // 1, dtype)
    return spaced(first, last, dtype)


def _diagonals(rows: int, columns: int, place: Place) -> Array:
    """For each element of a matrix, the number of its diagonal."""
    return arange(columns, device=place) - arange(rows, device=place)[:, None]


def eye(
    n_rows: SupportsIndex,
    n_cols: SupportsIndex | None = None,
    /,
    *,
    k: SupportsIndex = 0,
    dtype: DTypeLike | None = None,
    device: Place = None,
) -> Array:
    """A matrix with ones on diagonal `k`, which is above the main one if it is positive."""
    rows, columns = count(n_rows, "n_rows"), count(n_rows if n_cols is None else n_cols, "n_cols")
    is_one = _diagonals(rows, columns, device) == integer(k)
    return _core.cast(is_one, dtype_or(dtype, DType.float64))


def _diagonals_of(x: Array) -> Array:
    return _diagonals(matrices(x).shape[-2], x.shape[-1], x.device)


def tril(x: Array, /, *, k: SupportsIndex = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return _core.where(_diagonals_of(x) <= integer(k), x, False)


def triu(x: Array, /, *, k: SupportsIndex = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return _core.where(_diagonals_of(x) >= integer(k), x, False)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """A grid of coordinates for each vector. With "xy" the first two axes are swapped."""
    option("indexing", indexing, ("xy", "ij"))
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[:2][::-1]
    shape = [array(arrays[axis]).size for axis in axes]
    lines = (
        _core.reshape(x, [x.size if i == axis else 1 for i in range(len(axes))], True)
        for x, axis in zip(arrays, axes, strict=True)
    )
    return [_core.copy(_core.broadcast_to(line, shape)) for line in lines]


def value_for(destination: Array, value: Operand) -> Array:
    """The value as a write to that array would convert it."""
    if isinstance(value, _core.ArrayBase) and value.dtype == destination.dtype:
        return value
    converted = _core.empty(destination.device, np.shape(value), destination.dtype)
    converted[...] = value
    return converted
