"""omptensor, called through its C API on a peer's memory."""

import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import numpy as np
from omptensor_ctypes import BUILD, CONSTANTS, Scope, counted, lib, scope
from peers import DTYPES, Sample, sample_stride

__all__ = ["BUILD", "CONSTANTS", "Build", "Queue", "Scope", "counted", "dtype_code", "scope"]

# Makes the result's graph in a scope.
Build = Callable[[Scope], int]


def dtype_code(dtype: str) -> int:
    return CONSTANTS[dtype.upper()]


class Queue:
    def __init__(self, device: str) -> None:
        self.handle: int = lib.ot_queue_open(device.encode())
        self.wait()
        self.name: str = lib.ot_queue_device_name(self.handle).decode()

    def wait(self) -> None:
        if lib.ot_queue_wait(self.handle):
            raise RuntimeError(lib.ot_queue_message(self.handle).decode())

    def launches(self) -> int:
        return int(lib.ot_queue_counter(self.handle, CONSTANTS["LAUNCHES"]))

    def start(self, build: Build) -> None:
        with scope(self.handle) as s:
            s.eval(*counted([build(s)]))

    def result_size(self, build: Build) -> int:
        """In bytes. Nothing is computed."""
        with scope(self.handle) as s:
            result = build(s)
            return int(lib.ot_size(result)) * _host_dtype(result).itemsize

    def sample(self, build: Build) -> Sample:
        """Computes the whole result, and gives the elements that a peer's `sample` does."""
        with scope(self.handle) as s:
            result = build(s)
            s.eval(*counted([result]))
            count = lib.ot_size(result)
            picked = s.slice(
                s.reshape(result, *counted([count])), 0, 0, count, sample_stride(count)
            )
            found = np.empty(lib.ot_size(picked), _host_dtype(result))
            s.to_host(picked, found.ctypes.data, found.nbytes)
        return (found.astype("u4") << 16).view("f4") if found.dtype == np.uint16 else found


def _host_dtype(tensor: int) -> np.dtype[np.generic]:
    """bf16 is held as its bits."""
    names = {dtype_code(short): name for short, name in (DTYPES | {"bf16": "uint16"}).items()}
    return np.dtype(names[lib.ot_dtype_of(tensor)])
