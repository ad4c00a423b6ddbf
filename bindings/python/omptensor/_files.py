"""Files: .npy for one array, and .npz or safetensors for many."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _core, _devices

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ._array import Array

__all__ = ["load", "load_all", "save", "save_all"]


def load(path: str | os.PathLike[str], /, *, device: _devices.Place = None) -> Array:
    """Reads a .npy file."""
    return _core.load(_devices.device(device), os.fsencode(path))


def save(path: str | os.PathLike[str], x: Array, /) -> None:
    """Writes a .npy file, atomically."""
    _core.save(x, os.fsencode(path))


def load_all(path: str | os.PathLike[str], /, *, device: _devices.Place = None) -> dict[str, Array]:
    """Reads every array of an .npz or a safetensors file."""
    return dict(zip(*_core.load_all(_devices.device(device), os.fsencode(path)), strict=True))


def save_all(path: str | os.PathLike[str], arrays: Mapping[str, Array], /) -> None:
    """Writes an .npz or a .safetensors file, by the path's ending, atomically."""
    if not arrays or not all(isinstance(name, str) and "\0" not in name for name in arrays):
        raise ValueError(
            "save_all needs arrays, with names that are strings with no zero character"
        )
    names = "".join(f"{name}\0" for name in arrays).encode()
    _core.save_all(tuple(arrays.values()), os.fsencode(path), names)
