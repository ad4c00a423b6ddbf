"""Products and windows."""

import ctypes
from collections.abc import Sequence
from typing import Any, Literal

from ._array import Array, call, promoted
from ._creation import create
from ._dtypes import DType
from ._library import CONSTANTS, counted

Padding = Literal["valid", "same"] | Sequence[tuple[int, int]]
Steps = Sequence[int] | None


class ContractOptions(ctypes.Structure):
    _fields_ = (("size", ctypes.c_int64), ("dtype", ctypes.c_int32), ("allow_tf32", ctypes.c_int32))


class ConvolveOptions(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_int64),
        ("padding", ctypes.c_int32),
        ("flip", ctypes.c_int32),
        ("widths", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("dilations", ctypes.POINTER(ctypes.c_int64)),
    )


def _contraction(dtype: DType | None, allow_tf32: bool) -> Any:
    size = ctypes.sizeof(ContractOptions)
    return ctypes.byref(ContractOptions(size, dtype.value if dtype else 0, allow_tf32))


def matmul(
    x1: Array, x2: Array, /, *, dtype: DType | None = None, allow_tf32: bool = False
) -> Array:
    a, b = promoted(x1, x2)
    return call("matmul", a, b, _contraction(dtype, allow_tf32))


def tensordot(
    x1: Array, x2: Array, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Array:
    left, right = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    if len(left) != len(right) or (isinstance(axes, int) and axes < 0):
        raise ValueError(f"the axes {axes} do not pair up")
    a, b = promoted(x1, x2)
    return call("tensordot", a, b, counted(left)[0], *counted(right), None)


def einsum(
    spec: str, /, *operands: Array, dtype: DType | None = None, allow_tf32: bool = False
) -> Array:
    same = promoted(*operands)
    handles = counted([x.handle for x in same])
    text = spec.replace("\0", "?").encode()
    return create("einsum", same[0].device, text, *handles, _contraction(dtype, allow_tf32))


def _window(
    rank: int, padding: Padding, strides: Steps, dilations: Steps, flip: bool = False
) -> Any:
    if isinstance(padding, str) and padding not in ("valid", "same"):
        raise ValueError(f"padding is {padding!r}; use 'valid', 'same' or pairs of widths")
    kind = padding.upper() if isinstance(padding, str) else "EXPLICIT"
    widths = None if isinstance(padding, str) else [n for a, b in padding for n in (a, b)]
    lists = [(widths, 2 * rank), (strides, rank), (dilations, rank)]
    if any(items is not None and len(items) != length for items, length in lists):
        raise ValueError(f"padding, strides and dilations need an entry for each of {rank} axes")
    pointers = [None if items is None else counted(items)[0] for items, _ in lists]
    size = ctypes.sizeof(ConvolveOptions)
    return ctypes.byref(ConvolveOptions(size, CONSTANTS[f"PADDING_{kind}"], flip, *pointers))


def convolve(
    x: Array,
    kernel: Array,
    /,
    *,
    axes: Sequence[int] | None = None,
    padding: Padding = "valid",
    strides: Steps = None,
    dilations: Steps = None,
    flip: bool = False,
) -> Array:
    """Slides the kernel along `axes`, by default the last. It is not flipped unless you ask."""
    x, kernel = promoted(x, kernel)
    along = range(-kernel.ndim, 0) if axes is None else axes
    options = _window(len(along), padding, strides, dilations, flip)
    return call("convolve", x, kernel, *counted(along), options)


def sliding_window_view(
    x: Array,
    sizes: Sequence[int],
    /,
    *,
    axes: Sequence[int] | None = None,
    padding: Padding = "valid",
    strides: Steps = None,
    dilations: Steps = None,
) -> Array:
    along = range(-len(sizes), 0) if axes is None else axes
    if len(along) != len(sizes):
        raise ValueError(f"there are {len(sizes)} sizes for {len(along)} axes")
    options = _window(len(sizes), padding, strides, dilations)
    return call("sliding_window_view", x, counted(along)[0], *counted(sizes), options)
