"""New arrays, and arrays from elsewhere."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _capsule, _library
from ._array import Array, call, need_arrays, to_c
from ._dtypes import DType, from_numpy, promote
from ._library import CONSTANTS, Device, counted, lib

Shape = int | Sequence[int]
Place = str | Device | None
_CUDA, _ROCM, _MANAGED = 2, 10, 13


def dims(shape: Shape) -> tuple[Any, int]:
    return counted([int(shape)] if isinstance(shape, int | np.integer) else shape)


def create(name: str, place: Place, *arguments: object) -> Array:
    device = _library.device(place)
    with device.scope() as s:
        return Array(device, getattr(lib, f"ot_{name}")(s, *map(to_c, arguments)))


def astype(x: Array, dtype: DType, /, *, copy: bool = True) -> Array:
    return x if x.dtype is dtype and not copy else call("cast", x, dtype.value)


def result_type(*arrays_and_dtypes: Array | DType) -> DType:
    return promote(*(x if isinstance(x, DType) else x.dtype for x in arrays_and_dtypes))


def asarray(
    obj: object, /, *, dtype: DType | None = None, device: Place = None, copy: bool | None = None
) -> Array:
    """Takes an Array, or copies whatever numpy.asarray takes. from_dlpack shares memory instead."""
    if isinstance(obj, Array):
        dtype = dtype or obj.dtype
        if device is None or _library.device(device) is obj.device:
            if dtype is obj.dtype or copy is not False:
                return astype(obj, dtype, copy=bool(copy))
    if copy is False:
        raise ValueError("this needs a copy; from_dlpack shares memory")
    host = np.asarray(obj, dtype.numpy if dtype and dtype is not DType.bfloat16 else None)
    given = from_numpy(host.dtype)
    host = np.asarray(host, given.numpy, order="C")
    x = create("from_host", device, host.ctypes.data, given.value, *dims(host.shape))
    return astype(x, dtype or given, copy=False)


def restore(values: object, dtype: str) -> Array:
    """What pickles call. They load on the default device."""
    return asarray(values, dtype=DType[dtype])


def _device_with(kind: int, number: int) -> Device:
    if kind not in (_CUDA, _ROCM, _MANAGED):
        return _library.device("cpu")
    index = lib.ot_dlpack_gpu(kind, number)
    if index < 0:
        raise BufferError(f"no usable GPU is DLPack's device ({kind}, {number})")
    return _library.device(f"gpu:{index}")


def from_dlpack(x: Any, /, *, device: Place = None, copy: bool | None = None) -> Array:
    """Shares the memory. Results are lazy, so call `device.wait()` before its owner changes it."""
    source = _device_with(*x.__dlpack_device__())
    stream = lib.ot_queue_stream(source.queue)
    capsule = x.__dlpack__(max_version=(1, 0), **({"stream": stream} if stream else {}))
    with source.scope() as s:
        shared = Array(source, lib.ot_from_dlpack(s, _capsule.consume(capsule)))
    result = asarray(shared, device=device, copy=copy)
    if result is not shared:
        evaluate(result)
        source.wait()
    return result


def evaluate(*arrays: Array) -> None:
    """Starts the work that the arrays need, and does not wait for it."""
    need_arrays(*arrays)
    for device in {x.device for x in arrays}:
        with device.scope() as s:
            lib.ot_eval(s, *counted([x.handle for x in arrays if x.device is device]))


def empty(shape: Shape, *, dtype: DType | None = None, device: Place = None) -> Array:
    return create("empty", device, (dtype or DType.float64).value, *dims(shape))


def full(
    shape: Shape, fill_value: complex, *, dtype: DType | None = None, device: Place = None
) -> Array:
    value = asarray(fill_value, dtype=dtype, device=device)
    return call("copy", call("broadcast_to", value, *dims(shape)))


def zeros(shape: Shape, *, dtype: DType | None = None, device: Place = None) -> Array:
    return create("full", device, 0.0, (dtype or DType.float64).value, *dims(shape))


def ones(shape: Shape, *, dtype: DType | None = None, device: Place = None) -> Array:
    return create("full", device, 1.0, (dtype or DType.float64).value, *dims(shape))


def empty_like(x: Array, /, *, dtype: DType | None = None, device: Place = None) -> Array:
    return empty(x.shape, dtype=dtype or x.dtype, device=device or x.device)


def zeros_like(x: Array, /, *, dtype: DType | None = None, device: Place = None) -> Array:
    return zeros(x.shape, dtype=dtype or x.dtype, device=device or x.device)


def ones_like(x: Array, /, *, dtype: DType | None = None, device: Place = None) -> Array:
    return ones(x.shape, dtype=dtype or x.dtype, device=device or x.device)


def full_like(
    x: Array, /, fill_value: complex, *, dtype: DType | None = None, device: Place = None
) -> Array:
    return full(x.shape, fill_value, dtype=dtype or x.dtype, device=device or x.device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: Place = None,
) -> Array:
    bounds = (0, start, step) if stop is None else (start, stop, step)
    if all(isinstance(bound, int | np.integer) for bound in bounds):
        return create("arange_int", device, *map(int, bounds), (dtype or DType.int64).value)
    return create("arange", device, *map(float, bounds), (dtype or DType.float64).value)


def linspace(
    start: float,
    stop: float,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: Place = None,
    endpoint: bool = True,
) -> Array:
    flags = 0 if endpoint else CONSTANTS["EXCLUSIVE"]
    return create("linspace", device, start, stop, num, flags, (dtype or DType.float64).value)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DType | None = None,
    device: Place = None,
) -> Array:
    columns = arange(n_rows if n_cols is None else n_cols, device=device)
    return astype(arange(n_rows, device=device)[:, None] + k == columns, dtype or DType.float64)


def load(path: str | os.PathLike[str], /, *, device: Place = None) -> Array:
    """Reads a .npy file."""
    return create("load_npy", device, _c_path(path))


def save(path: str | os.PathLike[str], x: Array, /) -> None:
    """Writes a .npy file, atomically."""
    need_arrays(x)
    with x.device.scope() as s:
        lib.ot_save_npy(s, x.handle, _c_path(path))


def _c_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("the path has a null byte")
    return encoded
