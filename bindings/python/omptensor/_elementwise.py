"""Elementwise functions beyond the table of ops. Operands broadcast, and share one dtype."""

from collections.abc import Callable

from ._array import Array, Operand, elementwise, need_arrays, operand_handles, shared_device
from ._library import lib


def unary(name: str) -> Callable[[Array], Array]:
    return lambda x, /: elementwise(name, x)


def binary(name: str) -> Callable[[Operand, Operand], Array]:
    return lambda x1, x2, /: elementwise(name, x1, x2)


def ternary(name: str) -> Callable[[Operand, Operand, Operand], Array]:
    return lambda x1, x2, x3, /: elementwise(name, x1, x2, x3)


def where(condition: Array, x1: Operand, x2: Operand, /) -> Array:
    need_arrays(condition)
    device = shared_device(condition, x1, x2)
    with device.scope() as s:
        return Array(device, lib.ot_where(s, condition.handle, *operand_handles(s, x1, x2)))


def clip(x: Array, /, min: "Operand | None" = None, max: "Operand | None" = None) -> Array:
    x = positive(x) if min is None else elementwise("maximum", x, min)
    return x if max is None else elementwise("minimum", x, max)


positive = unary("positive")
square = unary("square")
cube = unary("cube")
reciprocal = unary("reciprocal")
greater = binary("greater")
greater_equal = binary("greater_equal")
logical_and = binary("logical_and")
logical_or = binary("logical_or")
logical_xor = binary("logical_xor")
logical_not = unary("logical_not")
real = unary("real")
