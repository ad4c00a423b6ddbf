"""NumPy's advanced indexing. The extension takes integers, slices, None and `...` by itself."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._creation import arange, asarray
from ._errors import BoundsError
from ._shapes import moveaxis, reshape

if TYPE_CHECKING:
    from ._array import Array, Operand


def _is_mask(part: object) -> bool:
    return isinstance(part, _core.ArrayBase | np.ndarray) and part.dtype.kind == "b"


def _is_indices(part: object) -> bool:
    return isinstance(part, _core.ArrayBase | np.ndarray)


def _read_part(part: Any) -> Any:
    """Gives a basic index, or an array of NumPy's or ours."""
    if isinstance(part, bool | np.bool_ | list | tuple | range):
        part = np.asarray(part)
        part = part if part.size else part.astype(np.int64)
    if _is_indices(part):
        if part.dtype.kind not in "biu":
            raise IndexError(f"an array of {part.dtype} cannot index; use integers")
        return part
    if part is None or part is ... or isinstance(part, slice):
        return part
    if not hasattr(part, "__index__"):
        raise IndexError(f"{type(part).__name__} cannot index an array")
    return operator.index(part)


def _read(key: object) -> tuple[Any, ...]:
    return tuple(map(_read_part, key if isinstance(key, tuple) else (key,)))


def _axes_taken(part: Any) -> int:
    return int(part.ndim) if _is_mask(part) else int(part is not None and part is not ...)


def _check_mask(mask: Any, dims: tuple[int, ...]) -> None:
    if mask.shape != dims:
        raise IndexError(f"a mask of shape {mask.shape} does not match axes of shape {dims}")


def _indices_of(part: Any, x: Array, axis: int) -> list[Array]:
    """For the axes of `x` from `axis`. What is on the host is checked at once."""
    if isinstance(part, _core.ArrayBase) and not _is_mask(part):
        return [part]  # type: ignore[list-item]
    if _is_mask(part) and part.ndim:
        _check_mask(part, x.shape[axis : axis + part.ndim])
        if isinstance(part, _core.ArrayBase):
            raise IndexError("a mask on the device cannot select elements; use where")
        return [asarray(each, device=x.device) for each in np.nonzero(part)]
    host, dim = np.arange(int(part)) if _is_mask(part) else np.asarray(part), x.shape[axis]
    for extreme in (int(host.min()), int(host.max())) if host.size else ():
        if not -dim <= extreme < dim:
            raise BoundsError(f"index {extreme} is outside axis {axis} of size {dim}")
    return [asarray(host, device=x.device)]


def _take_together(x: Array, indices: dict[int, Array]) -> Array:
    """The indices' axes take the place of the first of those that they index."""
    first = min(indices)
    if len(indices) == 1:
        return _core.take(x, indices[first], first)
    try:
        np.broadcast_shapes(*(each.shape for each in indices.values()))
    except ValueError:
        shapes = " and ".join(str(each.shape) for each in indices.values())
        raise IndexError(f"indices of shapes {shapes} do not broadcast") from None
    flat: Any = 0
    for axis, each in indices.items():
        # Taking from the axis's own positions checks an index, and counts it from the start.
        positions = arange(x.shape[axis], device=x.device)[(None,) * axis]
        flat = flat * x.shape[axis] + _core.take(positions, each, axis)[(0,) * axis + (...,)]
    stop = first + len(indices)
    x = moveaxis(x, list(indices), range(first, stop))
    merged = (*x.shape[:first], math.prod(x.shape[first:stop]), *x.shape[stop:])
    return _core.take(reshape(x, merged), flat, first)


def gather(x: Array, key: object) -> Array:
    parts = _read(key)
    if not any(map(_is_indices, parts)):
        return x[parts]
    skipped = x.ndim - sum(map(_axes_taken, parts))
    if skipped < 0:
        raise IndexError(f"too many indices for rank {x.ndim}")
    places = [i for i, part in enumerate(parts) if _is_indices(part) or isinstance(part, int)]
    are_adjacent = places[-1] - places[0] < len(places)

    # The view keeps each axis that an array indexes, and has a new one for each truth value.
    basic: list[object] = []
    starts: dict[int, Any] = {}
    axis = 0
    for part in parts:
        if _is_indices(part):
            starts[axis] = part
            added: list[object] = [slice(None)] * _axes_taken(part) or [None]
        else:
            added = [part]
        basic += added
        axis += skipped if part is ... else 0 if isinstance(part, int) else len(added)
    view = x[tuple(basic)]

    indices = {
        start + i: each
        for start, part in starts.items()
        for i, each in enumerate(_indices_of(part, view, start))
    }
    result = _take_together(view, indices)
    if are_adjacent or not min(indices):
        return result
    rank = max(each.ndim for each in indices.values())
    return moveaxis(result, range(min(indices), min(indices) + rank), range(rank))


def scatter(x: Array, key: object, value: Operand) -> None:
    parts: tuple[Any, ...] = tuple(
        int(part) if _is_indices(part) and not part.ndim and not _is_mask(part) else part
        for part in _read(key)
    )
    arrays = [i for i, part in enumerate(parts) if _is_indices(part)]
    if not arrays:
        x[parts] = value
        return
    mask, rest = parts[0], parts[1:]
    if arrays != [0] or not _is_mask(mask):
        raise IndexError("an array can index a write only as a mask of the first axes; use where")
    _check_mask(mask, x.shape[: mask.ndim])
    view = x[(slice(None),) * mask.ndim + rest + (() if ... in rest else (...,))]
    each = _core.empty(x.device, view.shape[mask.ndim :], x.dtype)
    if (
        len(shape := np.shape(value)) > each.ndim
        and math.prod(shape[: len(shape) - each.ndim]) != 1
    ):
        raise IndexError("a write under a mask takes one value for all its places; use where")
    each[...] = value
    chosen = asarray(mask, device=x.device)[(..., *[None] * each.ndim)]
    view[...] = _core.where(chosen, each, view)
