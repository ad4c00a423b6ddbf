"""Runs a job of field_jobs.c, on a queue of the shared library."""

import ctypes
import sys
from pathlib import Path
from typing import Any

import numpy as np
from job import Array, Inputs

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

MAX_RESULTS = 8
DTYPES = {"float32": "F32", "int64": "I64"}


class Runner:
    """Each call has a scope of its own, which lasts until the next call."""

    def __init__(self, name: str, inputs: list[Inputs]) -> None:
        from omptensor_ctypes import BUILD, CONSTANTS, counted, lib

        self.lib, self.constants = lib, CONSTANTS
        self.step = getattr(ctypes.CDLL(str(BUILD / "bench/libfield-jobs.so")), name)
        self.step.argtypes, self.step.restype = [ctypes.c_void_p] * 3, ctypes.c_int64
        self.queue = lib.ot_queue_open(None)
        self.outer, self.scope = lib.ot_scope_open(self.queue), None
        placed = [
            lib.ot_from_host(
                self.outer, x.ctypes.data, CONSTANTS[DTYPES[x.dtype.name]], *counted(x.shape)
            )
            for x in inputs
        ]
        self.inputs, _ = counted(placed)
        self.results: Any = (ctypes.c_int64 * MAX_RESULTS)()
        self.count = 0

    def counter(self, name: str) -> int:
        return int(self.lib.ot_queue_counter(self.queue, self.constants[name]))

    def call(self) -> None:
        self.lib.ot_scope_close(self.scope)
        self.scope = self.lib.ot_scope_open(self.queue)
        self.count = self.step(self.scope, self.inputs, self.results)
        if self.lib.ot_eval(self.scope, self.results, self.count):
            raise RuntimeError(self.lib.ot_scope_message(self.scope).decode())

    def wait(self) -> None:
        self.lib.ot_queue_wait(self.queue)

    def fetch(self) -> tuple[Array, ...]:
        """The last call's results, which are f32, flattened."""
        found = [np.empty(self.lib.ot_size(x), np.float32) for x in self.results[: self.count]]
        for x, host in zip(self.results, found, strict=False):
            self.lib.ot_to_host(self.scope, x, host.ctypes.data, host.nbytes)
        return tuple(found)

    def close(self) -> None:
        self.lib.ot_scope_close(self.scope)
        self.lib.ot_scope_close(self.outer)
        self.lib.ot_queue_close(self.queue)
