"""Discrete Fourier transforms of any length, with NumPy's arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, SupportsIndex, TypeAlias

from . import _core, _devices
from ._arguments import Axes, Shape, array, axis_of, floating, integer, integers, option
from ._dtypes import DType, DTypeLike, dtype_or
from ._operations import conj

if TYPE_CHECKING:
    from ._array import Array
    from ._core import Device

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Length: TypeAlias = SupportsIndex | None
_NORMS = ("backward", "ortho", "forward")


def _transform(
    function: Callable[..., Array], x: Array, s: Shape | None, axes: Axes, norm: Norm
) -> Array:
    lengths = None
    if s is not None:
        lengths = integers(s)
        axes = list(range(-len(lengths), 0)) if axes is None else integers(axes)
        if len(axes) != len(lengths) or any(n == 0 or n < -1 for n in lengths):
            raise ValueError(f"the lengths {lengths} must be positive, and one for each of {axes}")
        whole = [array(x).shape[axis_of(axis, x.ndim)] for axis in axes]
        lengths = [own if n == -1 else n for n, own in zip(lengths, whole, strict=True)]
    return function(floating(x), axes, lengths, option("norm", norm or "backward", _NORMS) - 1)


def _opposite(norm: Norm) -> Norm:
    return "backward" if norm == "forward" else "forward" if norm in (None, "backward") else norm


def fftn(x: Array, /, s: Shape | None = None, axes: Axes = None, norm: Norm = None) -> Array:
    """Over the axes, or all, each cut or padded with zeros to its length in `s`."""
    return _transform(_core.fft, x, s, axes, norm)


def ifftn(x: Array, /, s: Shape | None = None, axes: Axes = None, norm: Norm = None) -> Array:
    """The inverse of fftn."""
    return _transform(_core.ifft, x, s, axes, norm)


def rfftn(x: Array, /, s: Shape | None = None, axes: Axes = None, norm: Norm = None) -> Array:
    """For real input. The last listed axis keeps its first n // 2 + 1 frequencies."""
    return _transform(_core.rfft, x, s, axes, norm)


def irfftn(x: Array, /, s: Shape | None = None, axes: Axes = None, norm: Norm = None) -> Array:
    """The inverse of rfftn."""
    return _transform(_core.irfft, x, s, axes, norm)


def fft2(x: Array, /, s: Shape | None = None, axes: Axes = (-2, -1), norm: Norm = None) -> Array:
    """fftn over two axes."""
    return fftn(x, s, axes, norm)


def ifft2(x: Array, /, s: Shape | None = None, axes: Axes = (-2, -1), norm: Norm = None) -> Array:
    """ifftn over two axes."""
    return ifftn(x, s, axes, norm)


def rfft2(x: Array, /, s: Shape | None = None, axes: Axes = (-2, -1), norm: Norm = None) -> Array:
    """rfftn over two axes."""
    return rfftn(x, s, axes, norm)


def irfft2(x: Array, /, s: Shape | None = None, axes: Axes = (-2, -1), norm: Norm = None) -> Array:
    """irfftn over two axes."""
    return irfftn(x, s, axes, norm)


def fft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """fftn along one axis."""
    return fftn(x, n, integer(axis), norm)


def ifft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """ifftn along one axis."""
    return ifftn(x, n, integer(axis), norm)


def rfft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """rfftn along one axis."""
    return rfftn(x, n, integer(axis), norm)


def irfft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """irfftn along one axis."""
    return irfftn(x, n, integer(axis), norm)


def hfft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """The real spectrum of a Hermitian signal, from its first half."""
    return irfft(conj(floating(x)), n, axis, _opposite(norm))


def ihfft(x: Array, /, n: Length = None, axis: SupportsIndex = -1, norm: Norm = None) -> Array:
    """The inverse of hfft."""
    return conj(rfft(x, n, axis, _opposite(norm)))


def fftshift(x: Array, /, axes: Axes = None) -> Array:
    """Moves frequency 0 to the middle."""
    return _core.fftshift(x, axes)


def ifftshift(x: Array, /, axes: Axes = None) -> Array:
    """The inverse of fftshift."""
    return _core.ifftshift(x, axes)


def fftfreq(
    n: SupportsIndex,
    /,
    d: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """The frequencies of fft, for `n` samples that are `d` apart."""
    return _core.fftfreq(_devices.device(device), n, d, dtype_or(dtype, DType.float64))


def rfftfreq(
    n: SupportsIndex,
    /,
    d: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """Those of rfft."""
    return _core.rfftfreq(_devices.device(device), n, d, dtype_or(dtype, DType.float64))
