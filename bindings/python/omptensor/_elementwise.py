"""The elementwise function that is not in the extension."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._arguments import array
from ._dtypes import iinfo
from ._operations import maximum, minimum

if TYPE_CHECKING:
    from ._array import Array, Operand

__all__ = ["clip"]

_KIND_ORDER = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


def clip(x: Array, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    """min(max(x, min), max), in the dtype of `x` unless a bound is of a higher kind."""
    if array(x).dtype.kind in "iu":
        limits = iinfo(x)
        min = None if isinstance(min, int) and min < limits.min else min
        max = None if isinstance(max, int) and max > limits.max else max
    result = x if min is None else maximum(x, min)
    result = result if max is None else minimum(result, max)
    is_higher = _KIND_ORDER[result.dtype.kind] > _KIND_ORDER[x.dtype.kind]
    is_ready = is_higher or (result.dtype is x.dtype and result is not x)
    return result if is_ready else _core.cast(result, x.dtype)
