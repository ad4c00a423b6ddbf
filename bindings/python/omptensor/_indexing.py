"""Python's indices, as views."""

import operator
from typing import Any

from ._library import lib


def _slice(s: int, x: int, axis: int, part: slice) -> int:
    positions = range(lib.ot_dim(x, axis))[part]
    start, step = positions.start, positions.step if len(positions) > 1 else 1
    stop = start + len(positions) * step
    bounds = (start, stop if stop >= 0 else -(1 << 63), step) if positions else (0, 0, 1)
    view: int = lib.ot_slice(s, x, axis, *bounds)
    return view


def _chip(s: int, x: int, axis: int, part: Any) -> int:
    if isinstance(part, bool) or not hasattr(part, "__index__") or getattr(part, "ndim", 0) > 0:
        raise IndexError(f"{type(part).__name__} cannot index here; use take or where")
    index, dim = operator.index(part), lib.ot_dim(x, axis)
    if not -dim <= index < dim:
        raise IndexError(f"index {index} is outside an axis of size {dim}")
    view: int = lib.ot_chip(s, x, axis, index)
    return view


def select(s: int, x: int, key: object) -> int:
    parts = key if isinstance(key, tuple) else (key,)
    skipped = lib.ot_rank(x) - sum(part is not None and part is not ... for part in parts)
    if skipped < 0 or sum(part is ... for part in parts) > 1:
        raise IndexError(f"too many indices for rank {lib.ot_rank(x)}")
    axis = 0
    for part in parts:
        if not x:
            break
        if part is ...:
            axis += skipped
        elif part is None or isinstance(part, slice):
            x = lib.ot_expand_dims(s, x, axis) if part is None else _slice(s, x, axis, part)
            axis += 1
        else:
            x = _chip(s, x, axis, part)
    return x
