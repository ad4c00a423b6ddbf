"""Moves, reductions and scans on seeded random shapes, axes and dtypes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

import line_rows
import torch
from measure import Handles, Row, Tensors, name_of, new_parts, random
from omptensor_ctypes import CONSTANTS, Scope, counted

MIN_BYTES, MAX_BYTES = 64 << 20, 512 << 20
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
REALS = [*FLOATS, torch.uint8, torch.int16, torch.int32, torch.int64]
EVERY = [*REALS, torch.bool, torch.complex64]
DTYPES_OF = {
    **dict.fromkeys(["mean", "var", "std", "logsumexp", "softmax", "log_softmax"], FLOATS),
    **dict.fromkeys(["max", "min", "argmax", "argmin"], REALS),
    "vector_norm": [*FLOATS, torch.complex64],
}


@dataclass
class Case:
    rng: Random
    shape: list[int]
    dtype: torch.dtype

    def axis(self) -> int:
        return self.rng.randrange(len(self.shape))

    def axes(self) -> list[int]:
        rank = len(self.shape)
        return sorted(self.rng.sample(range(rank), self.rng.randint(1, rank)))

    def order(self) -> list[int]:
        """Any order of the axes but their own."""
        axes = list(range(len(self.shape)))
        while axes[1:] and axes == sorted(axes):
            self.rng.shuffle(axes)
        return axes

    def cuts(self, axis: int) -> list[int]:
        dim = self.shape[axis]
        ends = sorted(self.rng.sample(range(1, dim), min(dim - 1, self.rng.randint(1, 7))))
        return [end - start for start, end in zip([0, *ends], [*ends, dim], strict=True)]

    def tensor(self) -> Tensors:
        return [random(self.shape, self.dtype)]

    def __str__(self) -> str:
        return f"{tuple(self.shape)} {name_of(self.dtype)}".replace(",)", ")")

    def move(
        self,
        work: str,
        ours: Callable[[Scope, int], int],
        pytorch: Callable[[torch.Tensor], torch.Tensor],
    ) -> Row:
        return Row(
            "move",
            f"{work} of {self}",
            self.tensor,
            lambda s, x: counted([ours(s, x[0][0])]),
            lambda x: [pytorch(x[0])],
        )


def random_case(rng: Random, dtypes: list[torch.dtype], min_rank: int = 1) -> Case:
    """The logarithm of the size is shared out at random, so that short axes are common."""
    dtype = rng.choice(dtypes)
    count = math.exp(rng.uniform(math.log(MIN_BYTES), math.log(MAX_BYTES))) / dtype.itemsize
    weights = sorted(rng.expovariate(1) for _ in range(rng.randint(min_rank, 5)))
    shape = [max(2, round(count ** (weight / sum(weights)))) for weight in weights[:-1]]
    shape = [1 << dim.bit_length() - 1 if rng.random() < 0.3 else dim for dim in shape]
    shape.append(max(2, math.ceil(count / math.prod(shape))))
    rng.shuffle(shape)
    return Case(rng, shape, dtype)


def permute(c: Case) -> Row:
    order = c.order()
    axes = counted(order)
    return c.move(
        f"permute to {order}",
        lambda s, x: s.copy(s.permute_dims(x, *axes)),
        lambda x: x.permute(order).contiguous(),
    )


def flip(c: Case) -> Row:
    chosen = c.axes()
    axes = counted(chosen)
    return c.move(f"flip {chosen}", lambda s, x: s.copy(s.flip(x, *axes)), lambda x: x.flip(chosen))


def roll(c: Case) -> Row:
    axis = c.axis()
    shift = c.rng.randrange(1, c.shape[axis])
    arguments = *counted([shift]), *counted([axis])
    return c.move(
        f"roll [{axis}] by {shift}",
        lambda s, x: s.roll(x, *arguments),
        lambda x: x.roll(shift, axis),
    )


def pad(c: Case) -> Row:
    axis, widths = c.axis(), [c.rng.randint(0, 2), c.rng.randint(1, 2)]
    later = [0, 0] * (len(c.shape) - 1 - axis)
    pairs = counted([0, 0] * axis + widths + later)
    return c.move(
        f"pad [{axis}] by {widths}",
        lambda s, x: s.pad(x, *pairs, s.scalar_int(0)),
        lambda x: torch.nn.functional.pad(x, later + widths),
    )


def tile(c: Case) -> Row:
    axis = c.axis()
    times = [c.rng.randint(2, 3) if i == axis else 1 for i in range(len(c.shape))]
    repetitions = counted(times)
    return c.move(f"tile {times}", lambda s, x: s.tile(x, *repetitions), lambda x: x.tile(times))


def concat(c: Case) -> Row:
    axis = c.axis()
    shapes = [[*c.shape[:axis], size, *c.shape[axis + 1 :]] for size in c.cuts(axis)]
    return Row(
        "move",
        f"concat {len(shapes)} on [{axis}] to {c}",
        lambda: [random(shape, c.dtype) for shape in shapes],
        lambda s, x: counted([s.concat(*x, axis)]),
        lambda x: [torch.cat(list(x), axis)],
    )


def split(c: Case) -> Row:
    axis = c.axis()
    sizes = c.cuts(axis)
    arguments, parts = counted(sizes), new_parts(len(sizes))

    def ours(s: Scope, x: Handles) -> Handles:
        s.split(x[0][0], axis, *arguments, CONSTANTS["COPY"], parts)
        return parts, len(sizes)

    return Row(
        "move",
        f"split in {len(sizes)} on [{axis}] of {c}",
        c.tensor,
        ours,
        lambda x: torch.split_with_sizes_copy(x[0], sizes, axis),
    )


def with_short_axis(c: Case) -> tuple[int, int]:
    """Takes a few elements from the longest axis for a new one, and gives its place and size."""
    axis, count = c.rng.randint(0, len(c.shape)), c.rng.randint(2, 12)
    longest = c.shape.index(max(c.shape))
    c.shape[longest] = math.ceil(c.shape[longest] / count)
    c.shape.insert(axis, count)
    return axis, count


def pack(c: Case) -> Row:
    axis, count = with_short_axis(c)
    shape = c.shape[:axis] + c.shape[axis + 1 :]
    return Row(
        "move",
        f"pack on [{axis}] to {c}",
        lambda: [random(shape, c.dtype) for _ in range(count)],
        lambda s, x: counted([s.pack(*x, axis)]),
        lambda x: [torch.stack(list(x), axis)],
    )


def unpack(c: Case) -> Row:
    axis, count = with_short_axis(c)
    parts = new_parts(count)

    def ours(s: Scope, x: Handles) -> Handles:
        s.unpack(x[0][0], axis, count, CONSTANTS["COPY"], parts)
        return parts, count

    return Row(
        "move", f"unpack [{axis}] of {c}", c.tensor, ours, lambda x: torch.unbind_copy(x[0], axis)
    )


def along(rng: Random, name: str) -> Row:
    """One in four reads a permuted view."""
    c = random_case(rng, DTYPES_OF.get(name, EVERY))
    axes = [c.axis()] if name in line_rows.ONE_AXIS else c.axes()
    order = c.order() if rng.random() < 0.25 else list(range(len(c.shape)))

    def inputs() -> Tensors:
        (x,) = c.tensor()
        # Factors whose product is exact, however many there are.
        if "prod" in name and x.is_complex():
            x = torch.where(x.real > 0, 1j, -1).to(x.dtype)
        elif "prod" in name and x.is_floating_point():
            x = torch.ones_like(x).copysign_(x)
        return [x.permute(order)]

    view = "" if order == sorted(order) else f" seen as {order}"
    return line_rows.along(name, axes, inputs, f"{axes} of {c}{view}", 0)


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    moves = [permute, permute, concat, split, pack, unpack, flip, roll, pad, tile]
    for move in moves * 8:
        yield move(random_case(rng, EVERY, 2))
    reductions = [name for name in line_rows.PYTORCH if name not in line_rows.SCANS]
    for name in ["sum", *reductions] * 6 + ["cumulative_sum", *line_rows.SCANS] * 10:
        yield along(rng, name)
