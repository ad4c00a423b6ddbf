"""Dtypes, and their promotion."""

import builtins
import enum
from functools import reduce
from typing import Any

import numpy as np

from ._library import CONSTANTS


class DType(enum.Enum):
    bool = CONSTANTS["BOOL"]
    int8 = CONSTANTS["I8"]
    int16 = CONSTANTS["I16"]
    int32 = CONSTANTS["I32"]
    int64 = CONSTANTS["I64"]
    uint8 = CONSTANTS["U8"]
    uint16 = CONSTANTS["U16"]
    uint32 = CONSTANTS["U32"]
    uint64 = CONSTANTS["U64"]
    float16 = CONSTANTS["F16"]
    bfloat16 = CONSTANTS["BF16"]
    float32 = CONSTANTS["F32"]
    float64 = CONSTANTS["F64"]
    complex64 = CONSTANTS["C64"]
    complex128 = CONSTANTS["C128"]

    def __repr__(self) -> str:
        return f"omptensor.{self.name}"

    @property
    def numpy(self) -> np.dtype[Any]:
        """NumPy has no bfloat16, which goes to it as float32."""
        return np.dtype("float32" if self is DType.bfloat16 else self.name)

    @property
    def is_floating(self) -> builtins.bool:
        return self.numpy.kind in "fc"


def from_numpy(dtype: np.dtype[Any]) -> DType:
    if dtype.name not in DType.__members__:
        raise TypeError(f"omptensor has no dtype like {dtype}")
    return DType[dtype.name]


def _promote(a: DType, b: DType) -> DType:
    if a is b:
        return a
    both = from_numpy(np.promote_types(a.numpy, b.numpy))
    if DType.bool in (a, b) or not a.is_floating == b.is_floating == both.is_floating:
        raise TypeError(f"{a.name} and {b.name} have no common dtype; use astype")
    return both


def promote(*dtypes: DType) -> DType:
    """By the array API's rules, which never mix bools, integers and floats."""
    return reduce(_promote, dtypes)
