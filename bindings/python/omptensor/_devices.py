"""The devices of this process: one for each GPU that it opens, and one for the CPU."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from . import _core
from ._arguments import array
from ._core import Device

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["Device", "device", "evaluate"]

Place: TypeAlias = str | Device | None

_by_name: dict[Place, Device] = {}
_by_hardware: dict[tuple[int, int], Device] = {}


def device(name: Place = None) -> Device:
    """`name` is "cpu", "gpu" or "gpu:N". None reads OMPTENSOR_DEVICE, or prefers a GPU."""
    if isinstance(name, Device):
        return name
    if name not in _by_name:
        opened = Device._open(name)
        _by_name[name] = _by_hardware.setdefault(opened._dlpack, opened)
    return _by_name[name]


def evaluate(*arrays: Array) -> None:
    """Starts the work that the arrays need, and does not wait for a GPU to finish it."""
    if len(arrays) == 1:
        return _core.launch(arrays)
    for place in dict.fromkeys(array(x).device for x in arrays):
        _core.launch([x for x in arrays if x.device is place])
    return None


def _before_fork() -> None:
    """The child must not find another thread's call half done."""
    for each in list(_by_hardware.values()):
        each._before_fork()


def _after_fork(is_child: bool) -> None:
    for each in list(_by_hardware.values()):
        each._after_fork(is_child)


os.register_at_fork(
    before=_before_fork,
    after_in_parent=partial(_after_fork, False),
    after_in_child=partial(_after_fork, True),
)
