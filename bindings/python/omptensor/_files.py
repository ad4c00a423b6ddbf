"""NumPy's .npy files."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _core, _devices

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["load", "save"]


def load(path: str | os.PathLike[str], /, *, device: _devices.Place = None) -> Array:
    """Reads a .npy file."""
    return _core.load(_devices.device(device), os.fsencode(path))


def save(path: str | os.PathLike[str], x: Array, /) -> None:
    """Writes a .npy file, atomically."""
    _core.save(x, os.fsencode(path))
