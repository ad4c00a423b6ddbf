"""NumPy's advanced indexing. The extension takes integers, slices, None and `...` by itself."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._creation import arange, asarray, value_for
from ._errors import BoundsError
from ._shapes import moveaxis, reshape
from ._sorting import nonzero

if TYPE_CHECKING:
    from ._array import Array, Operand

_SET = 1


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
            return list(nonzero(part))  # type: ignore[arg-type]
        return [asarray(each, device=x.device) for each in np.nonzero(part)]
    host, dim = np.arange(int(part)) if _is_mask(part) else np.asarray(part), x.shape[axis]
    for extreme in (int(host.min()), int(host.max())) if host.size else ():
        if not -dim <= extreme < dim:
            raise BoundsError(f"index {extreme} is outside axis {axis} of size {dim}")
    return [asarray(host, device=x.device)]


@dataclass
class _Selection:
    """A view that keeps each axis that an array indexes, and has a new one for each truth value."""

    view: Array
    indices: dict[int, Array]
    are_adjacent: bool

    @property
    def first(self) -> int:
        return min(self.indices)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the indices."""
        try:
            return np.broadcast_shapes(*(each.shape for each in self.indices.values()))
        except ValueError:
            shapes = " and ".join(str(each.shape) for each in self.indices.values())
            raise IndexError(f"indices of shapes {shapes} do not broadcast") from None

    def together(self) -> Array:
        """The view, with the indexed axes side by side."""
        return moveaxis(
            self.view, list(self.indices), range(self.first, self.first + len(self.indices))
        )

    def merged_shape(self) -> tuple[int, ...]:
        dims, stop = self.together().shape, self.first + len(self.indices)
        return (*dims[: self.first], math.prod(dims[self.first : stop]), *dims[stop:])

    def merged_indices(self, marks_bad: bool) -> Array:
        """With `marks_bad`, a bad index on any axis makes one that is out of range."""
        if len(self.indices) == 1:
            return self.indices[self.first]
        flat: Any = 0
        is_good: Any = True
        for axis, each in self.indices.items():
            # Taking from the axis's own positions checks an index, and counts it from the start.
            dim = self.view.shape[axis]
            positions = arange(dim, device=self.view.device)[(None,) * axis]
            flat = flat * dim + _core.take(positions, each, axis)[(0,) * axis + (...,)]
            is_good = is_good & (each >= -dim) & (each < dim) if marks_bad else True
        return _core.where(is_good, flat, self.view.size) if marks_bad else flat

    def index_axes(self) -> tuple[range, range]:
        """Where a take puts the indices' axes, and where NumPy does."""
        taken = range(self.first, self.first + len(self.shape))
        return taken, taken if self.are_adjacent else range(len(taken))


def _select(x: Array, parts: tuple[Any, ...]) -> _Selection:
    skipped = x.ndim - sum(map(_axes_taken, parts))
    if skipped < 0:
        raise IndexError(f"too many indices for rank {x.ndim}")
    places = [i for i, part in enumerate(parts) if _is_indices(part) or isinstance(part, int)]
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
    return _Selection(view, indices, places[-1] - places[0] < len(places))


def _under_mask(x: Array, parts: tuple[Any, ...]) -> tuple[Array, Array] | None:
    """A view and its mask, if the only array in the index is a mask of the first axes."""
    mask, rest = parts[0], parts[1:]
    if not _is_mask(mask) or any(map(_is_indices, rest)):
        return None
    # As in NumPy, an axis of size 0 in a mask matches any.
    masked = tuple(slice(None if dim else 0) for dim in mask.shape)
    view = x[masked + rest + (() if ... in rest else (...,))]
    _check_mask(mask, view.shape[: mask.ndim])
    return view, asarray(mask, device=x.device)


def gather(x: Array, key: object) -> Array:
    parts = _read(key)
    if not any(map(_is_indices, parts)):
        return x[parts]
    if isinstance(parts[0], _core.ArrayBase) and (masked := _under_mask(x, parts)):
        return _core.compress(1, *masked)[0]
    if len(parts) == 1 and isinstance(parts[0], _core.ArrayBase) and x.ndim:
        return _core.take(x, parts[0], 0)
    chosen = _select(x, parts)
    axes, lines = chosen.index_axes(), reshape(chosen.together(), chosen.merged_shape())
    return moveaxis(_core.take(lines, chosen.merged_indices(False), chosen.first), *axes)


def _without_leading_ones(value: Array, rank: int) -> Array:
    while value.ndim > rank and value.shape[0] == 1:
        value = value[0, ...]
    return value


def scatter(x: Array, key: object, value: Operand) -> None:
    parts = _read(key)
    if not any(map(_is_indices, parts)):
        x[parts] = value
        return
    if masked := _under_mask(x, parts):
        view, mask = masked
        _core.assign_masked(
            0, view, mask, _without_leading_ones(value_for(x, value), view.ndim - mask.ndim + 1)
        )
        return
    chosen = _select(x, parts)
    taken, shown = chosen.index_axes()
    rank = chosen.view.ndim - len(chosen.indices) + len(taken)
    updates = _without_leading_ones(value_for(x, value), rank)
    updates = moveaxis(updates[(None,) * (rank - updates.ndim) + (...,)], shown, taken)
    together = chosen.together()
    try:
        lines, is_copy = reshape(together, chosen.merged_shape(), copy=False), False
    except ValueError:
        lines, is_copy = reshape(together, chosen.merged_shape()), True
    _core.scatter(0, lines, chosen.merged_indices(True), updates, chosen.first, _SET, False)
    if is_copy:
        together[...] = reshape(lines, together.shape)
