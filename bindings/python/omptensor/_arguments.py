"""Arguments that Python code looks at before the extension does. Each is right, or an error."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np

from . import _core
from ._dtypes import DType
from ._errors import BoundsError

if TYPE_CHECKING:
    from ._array import Array

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axes: TypeAlias = Shape | None
Number: TypeAlias = "complex | np.generic | Array"


def array(x: Array) -> Array:
    if not isinstance(x, _core.ArrayBase):
        raise TypeError(f"an omptensor.Array is needed, not {type(x).__name__}; use asarray")
    return x


def matrices(x: Array, *, square: bool = False) -> Array:
    if array(x).ndim < 2 or (square and x.shape[-1] != x.shape[-2]):
        raise ValueError(f"shape {x.shape} has no {'square ' * square}matrices")
    return x


def floating(x: Array) -> Array:
    """Integers and bools become float64, as in NumPy's mean."""
    return x if array(x).dtype.kind in "fc" else _core.cast(x, DType.float64)


def number(value: object) -> Any:
    """A Python number, from one, from NumPy's or from an array of rank 0."""
    if isinstance(value, _core.ArrayBase | np.ndarray | np.generic) and not value.ndim:
        value = value.item()
    if not isinstance(value, int | float | complex):
        raise TypeError(f"a number is needed, not {type(value).__name__}")
    return value


def real_number(value: object) -> float:
    return float(number(value))


def integer(value: SupportsIndex) -> int:
    if isinstance(value, bool):
        raise TypeError("an integer is needed, not bool")
    return operator.index(value)


def is_list(value: Any) -> bool:
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0


def integers(values: Any) -> list[int]:
    return [integer(each) for each in values] if is_list(values) else [integer(values)]


def count(value: SupportsIndex, name: str) -> int:
    if (found := integer(value)) < 0:
        raise ValueError(f"{name} is {found}, but cannot be negative")
    return found


def axis_of(axis: SupportsIndex, rank: int) -> int:
    """From 0."""
    if not -rank <= (found := integer(axis)) < rank:
        raise BoundsError(f"axis {found} is outside rank {rank}")
    return found % rank


def option(name: str, value: object, choices: Sequence[str]) -> int:
    """The number of a choice, from 1, as the library's constants count."""
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; use one of {', '.join(map(repr, choices))}")
    return choices.index(value) + 1
