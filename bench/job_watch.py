"""What omptensor's queue says of a job: its counters and its trace."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

import omptensor
from omptensor._library import lib

# Values of ot_counter.
BYTES_IN_USE, PEAK_BYTES_IN_USE, INTERPRETED_LAUNCHES = 2, 4, 6


def counter(which: int) -> int:
    return int(lib.ot_queue_counter(omptensor.device().queue, which))


def trim() -> None:
    """Gives the idle memory back, and starts the peak again."""
    omptensor.device().wait()
    lib.ot_queue_trim(omptensor.device().queue)


@contextmanager
def trace() -> Iterator[list[str]]:
    """Gathers a line for each launch."""
    lines: list[str] = []
    function = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p)
    callback = function(lambda _, line: lines.append(line.decode()))
    lib.ot_queue_trace(omptensor.device().queue, ctypes.cast(callback, ctypes.c_void_p), None)
    try:
        yield lines
    finally:
        lib.ot_queue_trace(omptensor.device().queue, None, None)
