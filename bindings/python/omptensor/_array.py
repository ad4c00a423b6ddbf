"""The array's methods. Its operators, attributes and basic indexing are the extension's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

import omptensor

from . import (
    _core,
    _creation,
    _dlpack,
    _elementwise,
    _indexing,
    _operations,
    _reductions,
    _shapes,
    _sorting,
)
from ._arguments import Axes, Shape, axis_of, floating
from ._devices import Place
from ._dtypes import DTypeLike
from ._inspection import API_VERSIONS
from ._products import matmul, tensordot

Operand: TypeAlias = "Array | complex | np.generic | NDArray[Any] | Sequence[Any]"
Axis: TypeAlias = SupportsIndex | None


def _input(x: Array, out: None, dtype: DTypeLike | None = None) -> Array:
    """NumPy's functions pass `out` to these methods."""
    if out is not None:
        raise TypeError("there is no `out`; assign with out[...] = result, which costs no copy")
    return x if dtype is None else x.astype(dtype, copy=False)


def _listed(arguments: tuple[Any, ...]) -> Any:
    return arguments[0] if len(arguments) == 1 else arguments


class Array(_core.ArrayBase):
    """A tensor on a device. It is computed when something reads it. Its methods are NumPy's."""

    __module__ = "omptensor"
    __slots__ = ()
    __array_ufunc__ = None

    def _operand(self, other: object) -> object:
        if isinstance(other, np.generic) and other.dtype.kind in "biufc":
            return _creation.full((), other, device=self.device)
        if isinstance(other, np.generic | np.ndarray | list | tuple):
            return _creation.asarray(other, device=self.device)
        return float(other) if isinstance(other, float) else NotImplemented

    _gather = _indexing.gather
    _scatter = _indexing.scatter

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f"api_version is {api_version!r}; use one of {API_VERSIONS}")
        return omptensor

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("this always copies; numpy.from_dlpack shares the CPU's memory")
        return np.asarray(_creation.to_host(self), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device._dlpack

    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Makes `stream` wait for the array. With none it waits itself, so that any may go on."""
        return _dlpack.to_capsule(self, stream, max_version, dl_device, copy)

    def __reduce__(self) -> tuple[Any, ...]:
        return _creation.restore, (_creation.to_host(self), self.dtype.name)

    def __copy__(self) -> Array:
        return _core.copy(self)

    def __deepcopy__(self, memo: object) -> Array:
        return _core.copy(self)

    def __str__(self) -> str:
        return _core.show(self)

    def __repr__(self) -> str:
        text = _core.show(self).replace("\n", "\n" + " " * 6)
        return f"Array({text}, dtype={self.dtype.name})"

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec and not self.ndim else super().__format__(spec)

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool(_reductions.any(_operations.equal(self, value)))

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __matmul__(self, other: Operand, /) -> Array:
        x: Any = other if isinstance(other, Array) else self._operand(other)
        return x if x is NotImplemented else matmul(self, x)

    def __rmatmul__(self, other: Operand, /) -> Array:
        x: Any = self._operand(other)
        return x if x is NotImplemented else matmul(x, self)

    def __imatmul__(self, other: Operand, /) -> Array:
        product = self @ other
        if product.shape != self.shape:
            raise ValueError(f"the product's shape {product.shape} is not {self.shape}")
        if not np.can_cast(product.dtype.numpy, self.dtype.numpy, "same_kind"):
            raise TypeError(f"the product is {product.dtype}, which does not fit in {self.dtype}")
        self[...] = product
        return self

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return _core.permute_dims(self, range(self.ndim)[::-1])

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        return _shapes.matrix_transpose(self)

    @property
    def real(self) -> Array:
        """The real part, which is read-only for a complex array."""
        return _operations.real(self)

    @property
    def imag(self) -> Array:
        """The imaginary part, which is read-only for a complex array."""
        return _operations.imag(self)

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all elements."""
        return self.size * self.dtype.itemsize

    def to_device(self, device: Place, /, *, stream: None = None) -> Array:
        """The array itself if it is there, and else a copy through the host."""
        if stream is not None:
            raise ValueError("a device has its own stream, so `stream` must be None")
        return _creation.asarray(self, device=device)

    def tolist(self) -> Any:
        """Nested lists of Python numbers."""
        return _creation.to_host(self).tolist()

    def copy(self) -> Array:
        """A new array with the same values."""
        return _core.copy(self)

    def fill(self, value: Operand) -> None:
        """Writes the value to every element."""
        self[...] = value

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """The array in another dtype."""
        return _creation.astype(self, dtype, copy=copy)

    def reshape(self, *shape: Shape, copy: bool | None = None) -> Array:
        """A view where the strides allow, and else a copy."""
        return _shapes.reshape(self, _listed(shape), copy=copy)

    def ravel(self) -> Array:
        """The elements in one axis, as a view where the strides allow."""
        return _shapes.reshape(self, -1)

    def flatten(self) -> Array:
        """A copy of the elements in one axis."""
        return _shapes.reshape(self, -1, copy=True)

    def transpose(self, *axes: Axes) -> Array:
        """A view with the axes in that order, by default reversed."""
        is_given = axes and axes[0] is not None
        return _core.permute_dims(self, _listed(axes)) if is_given else self.T

    def swapaxes(self, axis1: SupportsIndex, axis2: SupportsIndex, /) -> Array:
        """A view with two axes swapped."""
        a, b = axis_of(axis1, self.ndim), axis_of(axis2, self.ndim)
        return _core.permute_dims(self, [{a: b, b: a}.get(i, i) for i in range(self.ndim)])

    def squeeze(self, axis: Axes = None) -> Array:
        """A view without those axes of size 1, by default all."""
        return _core.squeeze(self, axis)

    def take(self, indices: Operand, axis: Axis = None) -> Array:
        """The elements at `indices` of the axis, or of the flattened array."""
        return _shapes.take(self, _creation.asarray(indices, device=self.device), axis=axis)

    def repeat(self, repeats: Array | Shape, axis: Axis = None) -> Array:
        """Each element of the axis, so many times."""
        return _shapes.repeat(self, repeats, axis=axis)

    def argsort(self, axis: Axis = -1) -> Array:
        """The indices that would sort the axis."""
        return _sorting.argsort(self, axis=axis)

    def sort(self, axis: SupportsIndex = -1) -> None:
        """Sorts the axis in place."""
        self[...] = _sorting.sort(self, axis=axis)

    def nonzero(self) -> tuple[Array, ...]:
        """For each axis, the indices of the elements that are not 0."""
        return _sorting.nonzero(self)

    def conj(self) -> Array:
        """The complex conjugate."""
        return _operations.conj(self)

    def clip(self, min: Operand | None = None, max: Operand | None = None) -> Array:
        """The elements, held between the bounds."""
        return _elementwise.clip(self, min, max)

    def round(self, decimals: int = 0) -> Array:
        """Rounds to so many decimals, with ties to even."""
        if not decimals or (decimals > 0 and self.dtype.kind not in "fc"):
            return _operations.round(self)
        scale, x = 10.0 ** abs(decimals), floating(self)
        if decimals > 0:
            return _operations.round(x * scale) / scale
        return (_operations.round(x / scale) * scale).astype(self.dtype, copy=False)

    def dot(self, other: Operand, /) -> Array:
        """Sums products over the last axis, and the other's last but one."""
        x = _creation.asarray(other, device=self.device)
        if not self.ndim or not x.ndim:
            return self * x
        return tensordot(self, x, axes=(-1, max(x.ndim - 2, 0)))

    def sum(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        keepdims: bool = False,
    ) -> Array:
        """The sum over the axes."""
        return _reductions.sum(_input(self, out), axis=axis, dtype=dtype, keepdims=keepdims)

    def prod(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        keepdims: bool = False,
    ) -> Array:
        """The product over the axes."""
        return _reductions.prod(_input(self, out), axis=axis, dtype=dtype, keepdims=keepdims)

    def mean(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        keepdims: bool = False,
    ) -> Array:
        """The mean over the axes."""
        return _reductions.mean(_input(self, out, dtype), axis=axis, keepdims=keepdims)

    def var(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """The variance over the axes. Pass a `ddof` of 1 for a sample's."""
        return _reductions.var(
            _input(self, out, dtype), axis=axis, correction=ddof, keepdims=keepdims
        )

    def std(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        """The standard deviation over the axes. Pass a `ddof` of 1 for a sample's."""
        return _reductions.std(
            _input(self, out, dtype), axis=axis, correction=ddof, keepdims=keepdims
        )

    def max(self, axis: Axes = None, out: None = None, keepdims: bool = False) -> Array:
        """The largest element over the axes."""
        return _reductions.max(_input(self, out), axis=axis, keepdims=keepdims)

    def min(self, axis: Axes = None, out: None = None, keepdims: bool = False) -> Array:
        """The smallest element over the axes."""
        return _reductions.min(_input(self, out), axis=axis, keepdims=keepdims)

    def all(self, axis: Axes = None, out: None = None, keepdims: bool = False) -> Array:
        """Whether every element over the axes is nonzero."""
        return _reductions.all(_input(self, out), axis=axis, keepdims=keepdims)

    def any(self, axis: Axes = None, out: None = None, keepdims: bool = False) -> Array:
        """Whether some element over the axes is nonzero."""
        return _reductions.any(_input(self, out), axis=axis, keepdims=keepdims)

    def argmax(self, axis: Axis = None, out: None = None, *, keepdims: bool = False) -> Array:
        """The index of the first largest element."""
        return _reductions.argmax(_input(self, out), axis=axis, keepdims=keepdims)

    def argmin(self, axis: Axis = None, out: None = None, *, keepdims: bool = False) -> Array:
        """The index of the first smallest element."""
        return _reductions.argmin(_input(self, out), axis=axis, keepdims=keepdims)

    def cumsum(self, axis: Axis = None, dtype: DTypeLike | None = None) -> Array:
        """The running sum along the axis, or of the flattened array."""
        return _reductions.cumulative_sum(
            self.ravel() if axis is None else self, axis=axis, dtype=dtype
        )

    def cumprod(self, axis: Axis = None, dtype: DTypeLike | None = None) -> Array:
        """The running product along the axis, or of the flattened array."""
        return _reductions.cumulative_prod(
            self.ravel() if axis is None else self, axis=axis, dtype=dtype
        )
