"""Random sorts and scatters, of other shapes and keys than sort_rows.py has."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import torch
from measure import Row
from sort_rows import N, below, bincount_row, scatter_row, segment_row, skewed, spread, top_row

DTYPES = [
    torch.uint8,
    torch.int16,
    torch.int32,
    torch.int64,
    torch.bfloat16,
    torch.float32,
    torch.float64,
]


def few(shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    return torch.randint(5, shape, device="cuda").to(dtype)


def ordered(shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    return spread(shape, dtype).sort(-1)[0]


def equal(bins: int, count: int = N) -> torch.Tensor:
    return torch.full([count], bins // 2, device="cuda")


def ascending(bins: int, count: int = N) -> torch.Tensor:
    return below(bins, count).sort()[0]


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    for i in range(36):
        count, length = int(2 ** rng.uniform(22, 26)), int(2 ** rng.uniform(1.5, 24))
        shape, axis = [max(count // length, 1), length], 1
        if rng.random() < 0.25:
            shape, axis = shape[::-1], 0
        k = length if i % 3 else min(int(2 ** rng.uniform(0, 10)), length // 2)
        yield top_row(
            shape, k, axis, rng.choice(DTYPES), 0, rng.choice([spread, spread, few, ordered])
        )
    for draw in below, skewed, equal, ascending:
        yield bincount_row(int(2 ** rng.uniform(1, 24)), 0, draw)
        yield scatter_row(int(2 ** rng.uniform(1, 24)), True, 0, draw)
        yield scatter_row(
            int(2 ** rng.uniform(1, 18)), rng.random() < 0.5, 0, draw, rng.choice([4, 64, 256])
        )
    for width in 1, 1, 4, 128:
        step = int(2 ** rng.uniform(0, 16))
        yield segment_row(
            f"by {step} x {width}",
            partial(torch.arange, 0, N // width, step, device="cuda"),
            0,
            width,
        )
