"""Convolutions, and take."""

from collections.abc import Iterator, Sequence

import torch
from measure import Row, Tensors, close_in_norm, name_of, random
from omptensor_ctypes import counted

CONVOLUTIONS = {1: torch.conv1d, 2: torch.conv2d, 3: torch.conv3d}


def shifted_sum(x: torch.Tensor, kernel: torch.Tensor, axes: Sequence[int]) -> torch.Tensor:
    if not axes:
        return x * kernel
    length = x.shape[axes[0]] - len(kernel) + 1
    total = shifted_sum(x.narrow(axes[0], 0, length), kernel[0], axes[1:])
    for tap in range(1, len(kernel)):
        total += shifted_sum(x.narrow(axes[0], tap, length), kernel[tap], axes[1:])
    return total


def convolve_row(
    shape: tuple[int, ...],
    taps: tuple[int, ...],
    axes: Sequence[int],
    target: float,
    dtype: torch.dtype = torch.float32,
) -> Row:
    sizes = [dict(zip(axes, taps, strict=True)).get(axis, 1) for axis in range(len(shape))]

    def pytorch(x: Tensors) -> Tensors:
        return [CONVOLUTIONS[len(shape)](x[0][None, None], x[1].view(1, 1, *sizes))]

    where = "" if len(axes) == len(shape) else f" on axis {' and '.join(map(str, axes))}"
    return Row(
        "convolve",
        f"{' x '.join(map(str, taps))} taps{where} of {shape} {name_of(dtype)}",
        lambda: [random(shape, dtype), random(taps, dtype)],
        lambda s, x: counted([s.convolve(x[0][0], x[0][1], *counted(axes), None)]),
        pytorch,
        target,
        agrees=close_in_norm,
        reference=lambda x: [shifted_sum(x[0].double(), x[1].double(), axes).to(dtype)],
    )


def shuffle_row(rows: int, columns: int) -> Row:
    return Row(
        "take",
        f"take the rows of ({rows}, {columns}) f32 in a random order",
        lambda: [random([rows, columns]), torch.randperm(rows, device="cuda")],
        lambda s, x: counted([s.take(x[0][0], x[0][1], 0)]),
        lambda x: [x[0].index_select(0, x[1])],
    )


def rows() -> Iterator[Row]:
    plane, cube = (8192, 16384), (512, 512, 512)
    yield convolve_row(plane, (5, 5), [0, 1], 75)
    yield convolve_row(cube, (3, 3, 3), [0, 1, 2], 65)
    for shape in plane, cube:
        for axis in range(len(shape)):
            yield convolve_row(shape, (7,), [axis], 80)
    yield convolve_row((8191, 16383), (5, 5), [0, 1], 0)
    yield convolve_row((511, 511, 511), (3, 3, 3), [0, 1, 2], 0)
    yield convolve_row(plane, (5, 5), [0, 1], 0, torch.float16)
    yield convolve_row((8192, 8192), (5, 5), [0, 1], 0, torch.float64)
    yield convolve_row((4096, 8192, 3), (3, 3), [0, 1], 0)
    yield convolve_row(plane, (11, 11), [0, 1], 0)
    yield convolve_row((1 << 27,), (7,), [0], 0)
    yield shuffle_row(1 << 19, 256)
    yield shuffle_row(1 << 24, 7)
