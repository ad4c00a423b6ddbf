"""concat, split, pack, unpack, transposition and cast. A row with no target is a neighbour of one
that has: it shows whether the speed holds on odd sizes, other dtypes and offset views."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from measure import DTYPES, Handles, Row, dtype_of, name_of, new_parts, random
from omptensor_ctypes import CONSTANTS, Scope, counted

COPY = CONSTANTS["COPY"]


def concat_and_split(
    name: str, rows: int, widths: list[int], dtype: torch.dtype, target: float
) -> Iterator[Row]:
    sizes, parts = counted(widths), new_parts(len(widths))

    def split(s: Scope, x: Handles) -> Handles:
        s.split(x[0][0], -1, *sizes, COPY, parts)
        return parts, len(widths)

    yield Row(
        "move",
        f"concat {name}",
        lambda: [random([rows, width], dtype) for width in widths],
        lambda s, x: counted([s.concat(*x, -1)]),
        lambda x: [torch.cat(list(x), -1)],
        target,
    )
    yield Row(
        "move",
        f"split {name}",
        lambda: [random([rows, sum(widths)], dtype)],
        split,
        lambda x: torch.split_with_sizes_copy(x[0], widths, 1),
        target,
    )


def pack_and_unpack(
    name: str, count: int, shape: list[int], dtype: torch.dtype, target: float
) -> Iterator[Row]:
    parts = new_parts(count)

    def unpack(s: Scope, x: Handles) -> Handles:
        s.unpack(x[0][0], -1, count, COPY, parts)
        return parts, count

    yield Row(
        "move",
        f"pack {name}",
        lambda: [random(shape, dtype) for _ in range(count)],
        lambda s, x: counted([s.pack(*x, -1)]),
        lambda x: [torch.stack(list(x), -1)],
        target,
    )
    yield Row(
        "move",
        f"unpack {name}",
        lambda: [random([*shape, count], dtype)],
        unpack,
        lambda x: torch.unbind_copy(x[0], -1),
        target,
    )


def permute(shape: Sequence[int], axes: Sequence[int], dtype: torch.dtype, target: float) -> Row:
    return Row(
        "move",
        f"permute {tuple(shape)} {name_of(dtype)} to {tuple(axes)}",
        lambda: [random(shape, dtype)],
        lambda s, x: counted([s.copy(s.permute_dims(x[0][0], *counted(axes)))]),
        lambda x: [x[0].permute(*axes).contiguous()],
        target,
    )


def cast(source: torch.dtype, result: torch.dtype, offset: int, target: float) -> Row:
    return Row(
        "move",
        f"cast {DTYPES[source]} to {DTYPES[result]}".lower() + ", offset by 1" * offset,
        lambda: [random([(1 << 27) + offset], source)[offset:]],
        lambda s, x: counted([s.cast(x[0][0], dtype_of(result))]),
        lambda x: [x[0].to(result)],
        target,
    )


def rows() -> Iterator[Row]:
    for count, height, width, dtype, concat_target, pack_target in [
        (2, 8192, 8192, torch.float32, 95, 70),
        (2, 8192, 8191, torch.float16, 85, 70),
        (100, 65536, 16, torch.float32, 85, 70),
        (26, 65536, 64, torch.float16, 85, 70),
        (1000, 16384, 7, torch.float16, 60, 60),
        (3, 1 << 24, 1, torch.uint8, 75, 70),
        (5, 100003, 301, torch.uint8, 0, 0),
        (37, 100003, 9, torch.float64, 0, 0),
    ]:
        name = f"{count} x ({height}, {width}) {name_of(dtype)}"
        yield from concat_and_split(name, height, [width] * count, dtype, concat_target)
        yield from pack_and_unpack(name, count, [height, width], dtype, pack_target)
    ragged = Random(0).choices(range(1, 14), k=1000)
    yield from concat_and_split("1000 x (16384, 1 to 13) f16", 16384, ragged, torch.float16, 60)
    yield permute([8192, 16384], [1, 0], torch.float32, 85)
    yield permute([128, 64, 64, 256], [0, 3, 1, 2], torch.float16, 85)
    yield permute([8191, 16383], [1, 0], torch.float16, 0)
    yield permute([256, 512, 512, 3], [0, 3, 1, 2], torch.uint8, 0)
    yield cast(torch.float32, torch.float16, 0, 95)
    yield cast(torch.float32, torch.float16, 1, 0)
    yield cast(torch.uint8, torch.float32, 0, 0)
