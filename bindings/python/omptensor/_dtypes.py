"""Dtypes, and the functions that ask about them."""

from __future__ import annotations

import builtins
import enum
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core

if TYPE_CHECKING:
    from ._array import Array

__all__ = ["DType", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]


class DType(enum.Enum):
    """The type of an array's elements. It equals NumPy's dtype of the same name."""

    bool = 1
    int8 = 2
    int16 = 3
    int32 = 4
    int64 = 5
    uint8 = 6
    uint16 = 7
    uint32 = 8
    uint64 = 9
    float16 = 10
    bfloat16 = 11
    float32 = 12
    float64 = 13
    complex64 = 14
    complex128 = 15

    def __init__(self, code: int) -> None:
        is_bfloat16 = self._name_ == "bfloat16"
        # NumPy has no bfloat16, which goes to it as float32.
        self.numpy: np.dtype[Any] = np.dtype("float32" if is_bfloat16 else self._name_)
        self.kind: str = self.numpy.kind
        self.itemsize: int = 2 if is_bfloat16 else self.numpy.itemsize

    def __repr__(self) -> str:
        return f"omptensor.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> builtins.bool:
        if isinstance(other, DType):
            return self is other
        if isinstance(other, str):
            return self.name == other
        try:
            return self is as_dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self._name_)

    @property
    def __numpy_dtype__(self) -> np.dtype[Any]:
        return self.numpy


DTypeLike: TypeAlias = DType | np.dtype[Any] | type | str
_OF_NUMPY = {dtype.numpy: dtype for dtype in DType if dtype is not DType.bfloat16}
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def as_dtype(dtype: object) -> DType:
    if isinstance(dtype, DType):
        return dtype
    if not isinstance(dtype, np.dtype | type | str):
        raise TypeError(f"a dtype is needed, not {type(dtype).__name__}")
    if isinstance(dtype, str) and dtype in DType.__members__:
        return DType[dtype]
    theirs = np.dtype(dtype)
    ours = _OF_NUMPY.get(theirs) or DType.__members__.get(theirs.name)
    if ours is None:
        raise TypeError(f"omptensor has no dtype like {theirs}")
    return ours


def dtype_or(dtype: DTypeLike | None, default: DType) -> DType:
    return default if dtype is None else as_dtype(dtype)


def _dtype_of(x: object) -> DType:
    return as_dtype(x.dtype if isinstance(x, _core.ArrayBase | np.ndarray | np.generic) else x)


def result_type(*arrays_and_dtypes: Array | DTypeLike | complex) -> DType:
    """The dtype that they are promoted to. A Python number counts only by its kind."""
    return _core.result_type(
        *(x if type(x) in (bool, int, float, complex) else _dtype_of(x) for x in arrays_and_dtypes)
    )


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether promotion takes the one to the other."""
    return _core.result_type(_dtype_of(from_), as_dtype(to)) is as_dtype(to)


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """`kind` is a dtype, a name such as "real floating" or "integral", or a tuple of either."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    if kind not in _KINDS:
        raise ValueError(f"{kind!r} is no kind; use one of {', '.join(map(repr, _KINDS))}")
    return as_dtype(dtype).kind in _KINDS[kind]


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Array | DTypeLike, /) -> FloatInfo:
    """The limits of a float dtype, or of a complex one's parts."""
    dtype = _dtype_of(type)
    if dtype is DType.bfloat16:
        largest = (2 - 2**-7) * 2.0**127
        return FloatInfo(16, 2**-7, largest, -largest, 2**-126, dtype)
    f = np.finfo(dtype.numpy)
    largest, smallest = float(f.max), float(f.smallest_normal)
    return FloatInfo(f.bits, float(f.eps), largest, -largest, smallest, as_dtype(f.dtype))


def iinfo(type: Array | DTypeLike, /) -> IntegerInfo:
    """The limits of an integer dtype."""
    dtype = _dtype_of(type)
    limits = np.iinfo(dtype.numpy)
    return IntegerInfo(limits.bits, limits.max, limits.min, dtype)
