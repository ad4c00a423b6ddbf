"""Products and windows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

from . import _core
from ._arguments import Shape, array, count, integers, is_list
from ._dtypes import DType, DTypeLike
from ._operations import conj
from ._shapes import moveaxis

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["convolve", "einsum", "matmul", "sliding_window_view", "tensordot", "vecdot"]

Padding: TypeAlias = Literal["valid", "same"] | Sequence[tuple[int, int]]
Steps: TypeAlias = Sequence[SupportsIndex] | None


def _multiply(op: Callable[..., Array], operands: Sequence[Array], *rest: object) -> Array:
    """Bools are counted, and then tested."""
    if operands and all(array(x).dtype is DType.bool for x in operands):
        return op([_core.cast(x, DType.int64) for x in operands], *rest) != 0
    return op(operands, *rest)


def matmul(
    x1: Array, x2: Array, /, *, dtype: DTypeLike | None = None, allow_tf32: bool = False
) -> Array:
    """The product of the matrices on the last two axes; an array of rank 1 is a vector.

    `dtype` is that of the result. `allow_tf32` lets a GPU round float32 to 10 bits of fraction.
    """
    return _multiply(_core.matmul, (x1, x2), dtype, allow_tf32)


def tensordot(x1: Array, x2: Array, /, *, axes: SupportsIndex | tuple[Shape, Shape] = 2) -> Array:
    """Sums products over pairs of axes: two lists, or the last n of `x1` and the first of `x2`."""
    given: Any = axes
    if not is_list(given):
        given = range(-count(given, "axes"), 0), range(given)
    left, right = map(integers, given)
    if len(left) != len(right):
        raise ValueError(f"the axes {axes} do not pair up")
    return _multiply(_core.tensordot, (x1, x2), left, right)


def vecdot(x1: Array, x2: Array, /, *, axis: SupportsIndex = -1) -> Array:
    """The sum of conj(x1) * x2 along the axis. The other axes broadcast."""
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"shapes {x1.shape} and {x2.shape} differ on axis {axis}")
    return einsum("...i,...i->...", conj(a) if a.dtype.kind == "c" else a, b)


def einsum(
    spec: str, /, *operands: Array, dtype: DTypeLike | None = None, allow_tf32: bool = False
) -> Array:
    """As numpy.einsum, such as "bij,bjk->bik". The options are those of matmul."""
    return _multiply(_core.einsum, operands, str.encode(spec), dtype, allow_tf32)


def _window(rank: int, padding: Padding, strides: Steps, dilations: Steps) -> list[object]:
    if isinstance(padding, str) and padding not in ("valid", "same"):
        raise ValueError(f"padding is {padding!r}; use 'valid', 'same' or pairs of widths")
    widths = None if isinstance(padding, str) else [n for a, b in padding for n in (a, b)]
    lists = [None if each is None else integers(each) for each in (widths, strides, dilations)]
    for items, length in zip(lists, (2 * rank, rank, rank), strict=True):
        if items is not None and len(items) != length:
            raise ValueError(
                f"padding, strides and dilations need an entry for each of {rank} axes"
            )
    return [widths is None and padding == "same", *lists]


def convolve(
    x: Array,
    kernel: Array,
    /,
    *,
    axes: Steps = None,
    padding: Padding = "valid",
    strides: Steps = None,
    dilations: Steps = None,
    flip: bool = False,
) -> Array:
    """Slides the kernel along `axes`, by default the last. It is not flipped unless you ask."""
    along = integers(range(-array(kernel).ndim, 0) if axes is None else axes)
    options = _window(len(along), padding, strides, dilations)
    return _core.convolve((x, kernel), along, flip, *options)


def sliding_window_view(
    x: Array,
    sizes: Shape,
    /,
    *,
    axes: Steps = None,
    padding: Padding = "valid",
    strides: Steps = None,
    dilations: Steps = None,
) -> Array:
    """A view in which `axes` count the positions of a window, whose own axes come last."""
    listed = integers(sizes)
    along = integers(range(-len(listed), 0) if axes is None else axes)
    if len(along) != len(listed):
        raise ValueError(f"there are {len(listed)} sizes for {len(along)} axes")
    options = _window(len(listed), padding, strides, dilations)
    return _core.sliding_window_view(x, along, listed, *options)
