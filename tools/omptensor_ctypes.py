"""Calls libomptensor.so from the tests and the benchmark, with signatures read from its headers.

OMPTENSOR_BUILD names the folder that holds the library.
"""

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from read_headers import CONSTANTS, ROOT, SIGNATURES

__all__ = ["BUILD", "CONSTANTS", "ROOT", "SIGNATURES", "Error", "Scope", "counted", "lib", "scope"]

BUILD = Path(os.environ.get("OMPTENSOR_BUILD", ROOT / "build"))
_SCALARS = {
    "void": None,
    "double": ctypes.c_double,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "uint32_t": ctypes.c_uint32,
}


def _ctype(declaration: str) -> Any:
    if "*" in declaration:
        return ctypes.c_char_p if "char" in declaration else ctypes.c_void_p
    return _SCALARS.get(declaration.split()[0], ctypes.c_int32)


lib = ctypes.CDLL(str(BUILD / "libomptensor.so"))
for _name, (_result, _parameters) in SIGNATURES.items():
    getattr(lib, _name).restype = _ctype(_result)
    getattr(lib, _name).argtypes = [_ctype(parameter) for parameter in _parameters]


def counted(items: Sequence[int]) -> tuple[Any, int]:
    """The pointer and the count for a list of integers or of tensors."""
    return (ctypes.c_int64 * len(items))(*items), len(items)


class Scope:
    """`scope.name(...)` calls `ot_name(scope, ...)`."""

    def __init__(self, queue: int) -> None:
        self.handle = lib.ot_scope_open(queue)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = getattr(lib, f"ot_{name}")
        return lambda *arguments: function(self.handle, *arguments)


class Error(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def scope(queue: int) -> Iterator[Scope]:
    """Raises the scope's error when it closes."""
    opened = Scope(queue)
    try:
        yield opened
    finally:
        message = opened.scope_message().decode(errors="replace")
        if status := opened.scope_close():
            raise Error(status, message)
