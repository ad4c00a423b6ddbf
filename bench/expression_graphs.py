"""Seeded random expressions. Each value's range is followed, so that all stay finite."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from subject import CONSTANTS, Scope, counted

# Of the expressions, in proportion.
DTYPES = ["f32"] * 7 + ["f64"] * 4 + ["f16"] * 3 + ["bf16"] * 4 + ["i32", "i64"]
COLUMNS = [8192, 8192, 4099, 1000, 64]
LAYOUTS = ["dense"] * 4 + ["offset", "strided", "transposed", "row", "column"]
BROADCAST = ("row", "column")
MIN_OPS, MAX_OPS, MAX_OPERANDS = 3, 40, 5
FLOAT_RANGE, INTEGER_RANGE = (0.5, 2.0), (-100, 100)
# A float value stays within the first, and spans more than the second.
LARGEST, NARROWEST = 32, 0.25

# PyTorch's text for each of omptensor's ops.
UNARY = {
    name: f"torch.{name}({{}})"
    for name in "negative abs square sqrt rsqrt reciprocal exp log log1p tanh sigmoid sin cos erf "
    "atan".split()
}
BINARY = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "maximum": "torch.clamp_min({}, {})",
    "minimum": "torch.clamp_max({}, {})",
    "bitwise_and": "{} & {}",
    "bitwise_or": "{} | {}",
    "bitwise_xor": "{} ^ {}",
}
WITH_SCALAR = {
    "pow": "{} ** {}",
    "remainder": "{} % {}",
    "floor_divide": "{} // {}",
    "bitwise_right_shift": "{} >> {}",
}
# It counts as two ops.
SELECT = {"where": "torch.where({} < {}, {}, {})"}
TEXTS = UNARY | BINARY | WITH_SCALAR | SELECT | {"bitwise_invert": "~{}"}
ARITHMETIC = ["add", "subtract", "multiply"] * 5 + ["maximum", "minimum", "where", "where"]
FLOAT_OPS = [*ARITHMETIC, "divide", "divide", "pow", *UNARY]
INTEGER_OPS = [
    *ARITHMETIC,
    *"negative abs remainder floor_divide bitwise_right_shift".split(),
    *"bitwise_invert bitwise_and bitwise_or bitwise_xor".split(),
]
# These need their last array operand away from 0.
STEEP_AT_ZERO = ("sqrt", "rsqrt", "reciprocal", "log", "log1p", "divide")
REDUCTIONS = {
    "sum": "torch.sum({}, {})",
    "mean": "torch.mean({}, {})",
    "max": "torch.amax({}, {})",
    "min": "torch.amin({}, {})",
    "var": "torch.var({}, {}, correction=0)",
    "logsumexp": "torch.logsumexp({}, {})",
    "argmax": "torch.argmax({}, {})",
}


@dataclass(eq=False)
class Value:
    """An operand, or an op on earlier values and on numbers."""

    name: str
    bounds: tuple[float, float]
    op: str = ""
    arguments: Sequence["Value | float"] = ()
    # The values that it needs, in order, and itself.
    needs: list["Value"] = field(default_factory=list)

    @property
    def op_count(self) -> int:
        return sum(2 if value.op == "where" else 1 for value in self.needs if value.op)

    @property
    def text(self) -> str:
        names = (x.name if isinstance(x, Value) else repr(x) for x in self.arguments)
        return TEXTS[self.op].format(*names)


@dataclass
class Expression:
    number: int
    dtype: str
    columns: int
    result: Value
    # By the operand's name.
    layouts: dict[str, str]
    reduction: str | None
    # None is all axes.
    axis: int | None

    @property
    def op_count(self) -> int:
        return self.result.op_count + bool(self.reduction)

    @property
    def name(self) -> str:
        where = "all" if self.axis is None else f"axis {self.axis}"
        kind = f"{self.reduction} of {where}" if self.reduction else "map"
        return (
            f"#{self.number:02} {self.dtype} {kind}, {self.op_count} ops on rows of "
            f"{self.columns}: {' '.join(self.layouts.values())}"
        )

    def source(self, reduced: bool = True) -> str:
        last = self.result.name
        if self.reduction and reduced:
            everything = None if self.reduction == "argmax" else (0, 1)
            axis = everything if self.axis is None else self.axis
            last = REDUCTIONS[self.reduction].format(last, axis)
        lines = [f"{value.name} = {value.text}" for value in self.result.needs if value.op]
        return "\n    ".join([f"def f({', '.join(self.layouts)}):", *lines, f"return {last}"])

    def pytorch(self, reduced: bool = True) -> Callable[..., Any]:
        """Plain source, as a user would give to torch.compile."""
        names: dict[str, Any] = {"torch": torch, "__name__": __name__}
        exec(self.source(reduced), names)
        function: Callable[..., Any] = names["f"]
        return function

    def build(self, s: Scope, operands: Sequence[int]) -> int:
        handles = dict(zip(self.layouts, operands, strict=True))
        for value in self.result.needs:
            if value.op:
                xs = [
                    handles[x.name]
                    if isinstance(x, Value)
                    else (s.scalar_int if isinstance(x, int) else s.scalar)(x)
                    for x in value.arguments
                ]
                xs = [s.less(*xs[:2]), *xs[2:]] if value.op == "where" else xs
                handles[value.name] = getattr(s, value.op)(*xs)
        x = handles[self.result.name]
        if self.reduction == "argmax":
            return int(s.argmax(x, self.axis or 0, CONSTANTS["FLAT"] if self.axis is None else 0))
        if self.reduction:
            axes = counted([0, 1] if self.axis is None else [self.axis])
            correction = [0] if self.reduction == "var" else []
            return int(getattr(s, self.reduction)(x, *axes, *correction, 0))
        return x


def bounds_of(value: Value) -> tuple[float, float]:
    """From a grid over its arguments' ranges. It is NaN near a pole or outside the op's domain."""
    arrays = [x for x in value.arguments if isinstance(x, Value)]
    if value.op == "where":
        lows, highs = zip(*(x.bounds for x in arrays[-2:]), strict=True)
        return min(lows), max(highs)
    steep = value.op in STEEP_AT_ZERO or (value.op == "pow" and value.arguments[1] not in (2, 3))
    if steep and arrays[-1].bounds[0] < NARROWEST:
        return math.nan, math.nan
    grids = {
        x.name: torch.linspace(*x.bounds, 65, dtype=torch.float64).reshape(-1, *[1] * axis)
        for axis, x in enumerate(arrays)
    }
    results = eval(value.text, {"torch": torch}, grids)
    return float(results.min()), float(results.max())


def draw_step(rng: random.Random, values: list[Value], is_float: bool) -> Value | None:
    op = rng.choice(FLOAT_OPS if is_float else INTEGER_OPS)
    first = max(values, key=lambda x: x.op_count) if rng.random() < 0.6 else rng.choice(values)
    others = [x for x in values if x is not first]
    operands = [x for x in others if not x.op]
    other = rng.choice(operands if operands and rng.random() < 0.5 else others)
    # Every dtype holds these exactly.
    scalar = rng.choice([0.25, 0.375, 0.5, 0.75, 1.25, 1.5]) if is_float else rng.randint(2, 7)
    arguments: list[Value | float] = [first]
    if op == "where":
        middle = round(8 * sum(other.bounds)) / 16 if is_float else scalar
        arguments = [other, middle, first, rng.choice(others)]
    elif op == "pow":
        arguments.append(rng.choice([2.0, 3.0, 0.5, 1.5, 1.375]))
    elif op in WITH_SCALAR or op in BINARY:
        arguments.append(scalar if op in WITH_SCALAR or rng.random() < 0.3 else other)
    step = Value(f"v{len(values)}", first.bounds, op, arguments)
    needed = {y for x in arguments if isinstance(x, Value) for y in x.needs}
    step.needs = [x for x in values if x in needed] + [step]
    if not is_float:
        return step
    low, high = step.bounds = bounds_of(step)
    return step if -LARGEST < low and high < LARGEST and high - low > NARROWEST else None


def draw(number: int, seed: int) -> Expression:
    rng = random.Random(f"{seed} {number}")
    dtype = DTYPES[number % len(DTYPES)]
    is_float = not dtype.startswith("i")
    reduction = None
    if number % 3 == 2:
        # An f16 sum would overflow, and the halves have too many ties for an argmax.
        unfit = {"f16": "sum logsumexp argmax", "bf16": "argmax"}.get(dtype, "")
        unfit = unfit if is_float else "mean var logsumexp"
        reduction = rng.choice([kind for kind in ["sum", *REDUCTIONS] if kind not in unfit.split()])
    op_count = rng.randint(MIN_OPS, MAX_OPS) - bool(reduction)
    layouts = {f"x{i}": rng.choice(LAYOUTS) for i in range(rng.randint(2, MAX_OPERANDS))}
    layouts["x0"] = rng.choice([layout for layout in LAYOUTS if layout not in BROADCAST])
    values = [Value(name, FLOAT_RANGE if is_float else INTEGER_RANGE) for name in layouts]
    for operand in values:
        operand.needs = [operand]
    while not (values[-1].op_count == op_count and values[0] in values[-1].needs):
        step = draw_step(rng, values, is_float)
        if step and step.op_count <= op_count - (values[0] not in step.needs):
            values.append(step)
    used = {x.name: layouts[x.name] for x in values[-1].needs if not x.op}
    axis = rng.choice([None, 0, 1, 1])
    return Expression(number, dtype, rng.choice(COLUMNS), values[-1], used, reduction, axis)
