"""Sharing memory with other libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core, _devices
from ._arguments import integer
from ._creation import asarray

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["from_dlpack"]

_CPU, _CUDA, _ROCM, _MANAGED = 1, 2, 10, 13
# The small numbers that the standard allows as streams. -1 asks for no order.
_SPECIAL_STREAMS = {_CPU: (-1,), _CUDA: (-1, 1, 2), _ROCM: (-1, 0)}


def _device_with(kind: int, number: int) -> _core.Device:
    if kind not in (_CUDA, _ROCM, _MANAGED):
        return _devices.device("cpu")
    index = _core.dlpack_gpu(kind, number)
    if index < 0:
        raise BufferError(f"no usable GPU is DLPack's device ({kind}, {number})")
    return _devices.device(f"gpu:{index}")


def from_dlpack(x: Any, /, *, device: _devices.Place = None, copy: bool | None = None) -> Array:
    """Shares the memory of another library's array, unless a copy or another device is asked for.

    An op reads it before that library's next write: at once on the CPU, and in the default
    stream's order on a GPU.
    """
    source = _device_with(*x.__dlpack_device__())
    if copy is False and device is not None and _devices.device(device) is not source:
        raise BufferError(f"the array is on {source}, and copy is False")
    stream = {"stream": source._stream} if source._stream else {}
    try:
        capsule = x.__dlpack__(max_version=(1, 0), **stream)
    except TypeError:
        # The standard's way to find a producer from before versions.
        capsule = x.__dlpack__(**stream)
    shared = _core.import_capsule(source, capsule)
    result = asarray(shared, device=device, copy=copy)
    if result is not shared:
        # The owner may go on to write on any stream.
        source.wait()
    return result


def to_capsule(
    x: Array,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    moves = dl_device is not None and tuple(dl_device) != x.device._dlpack
    if dl_device is not None and moves:
        if copy is False or dl_device[0] not in _SPECIAL_STREAMS:
            raise BufferError(f"the array is on {x.device}, not on DLPack's device {dl_device}")
        x = x.to_device(_device_with(*dl_device))
    elif copy:
        x = _core.copy(x)
    if stream is not None:
        kind, stream = x.device._dlpack[0], integer(stream)
        if stream not in _SPECIAL_STREAMS[kind] and (kind == _CPU or stream <= 2):
            raise ValueError(f"{stream} is no stream of {x.device}")
    is_versioned = max_version is not None and max_version[0] >= 1
    return _core.export_capsule(x, stream, is_versioned, moves or copy)
