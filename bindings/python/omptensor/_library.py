"""The C library, its devices and its errors."""

import ctypes
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_INTERFACE = json.loads((_FOLDER / "interface.json").read_text())
CONSTANTS: dict[str, int] = _INTERFACE["constants"]

lib = ctypes.CDLL(str(_FOLDER / "libomptensor.so"))
for _name, _types in _INTERFACE["functions"].items():
    _result, *_parameters = (getattr(ctypes, kind, None) for kind in _types)
    getattr(lib, _name).restype = _result
    getattr(lib, _name).argtypes = _parameters

_ERRORS: dict[int, type[Exception]] = {
    CONSTANTS["BAD_ARGUMENT"]: ValueError,
    CONSTANTS["OUT_OF_MEMORY"]: MemoryError,
    CONSTANTS["IO_ERROR"]: OSError,
}


def raise_for(status: int, message: bytes) -> None:
    if status:
        raise _ERRORS.get(status, RuntimeError)(message.decode(errors="replace"))


def checked(value: int) -> int:
    """ctypes would wrap an integer that is too large, and say nothing."""
    if not -(1 << 63) <= value < 1 << 63:
        raise OverflowError(f"{value} does not fit in 64 bits")
    return value


def counted(items: Sequence[int]) -> tuple[Any, int]:
    """The pointer and the count for a list of integers or of handles."""
    return (ctypes.c_int64 * len(items))(*map(checked, items)), len(items)


class Device:
    """A queue, which threads take in turn. Get one from `device`."""

    def __init__(self, queue: int) -> None:
        self.queue = queue
        self.lock = threading.RLock()
        kind, number = ctypes.c_int32(), ctypes.c_int32()
        lib.ot_queue_dlpack_device(queue, ctypes.byref(kind), ctypes.byref(number))
        self.dlpack = (kind.value, number.value)

    def __repr__(self) -> str:
        return f"<omptensor.Device {lib.ot_queue_device_name(self.queue).decode()}>"

    def wait(self) -> None:
        """Finishes all work. Call it before another library changes memory that it shares."""
        with self.lock:
            raise_for(lib.ot_queue_wait(self.queue), lib.ot_queue_message(self.queue))

    @contextmanager
    def scope(self) -> Iterator[int]:
        """Raises the scope's error when it closes."""
        with self.lock:
            handle = lib.ot_scope_open(self.queue)
            if not handle:
                raise MemoryError
            try:
                yield handle
            finally:
                message = lib.ot_scope_message(handle)
                raise_for(lib.ot_scope_close(handle), message)


_devices: dict[str | None, Device] = {}
_devices_lock = threading.Lock()


def device(name: "str | Device | None" = None) -> Device:
    """`name` is "cpu", "gpu" or "gpu:N". None reads OMPTENSOR_DEVICE, or prefers a GPU."""
    if isinstance(name, Device):
        return name
    with _devices_lock:
        if name not in _devices:
            queue = lib.ot_queue_open(name and name.encode())
            status, message = lib.ot_queue_wait(queue), lib.ot_queue_message(queue)
            opened = Device(queue)
            same = [known for known in _devices.values() if known.dlpack == opened.dlpack]
            if status or same:
                lib.ot_queue_close(queue)
            raise_for(status, message)
            _devices[name] = same[0] if same else opened
        return _devices[name]
