"""Ops that custom_ops.c makes from scalar functions."""

import ctypes
import math
from collections.abc import Iterator

import torch
from custom_library import OPS
from measure import Handles, Row, Tensors, close_in_norm, name_of, random
from omptensor_ctypes import Scope, counted

PLANE = (8192, 16384)


def call(name: str, s: Scope, *arguments: int) -> Handles:
    function = getattr(OPS, f"bench_{name}")
    function.restype = ctypes.c_int64
    return counted([function(*map(ctypes.c_int64, [s.handle, *arguments]))])


def softsign_row(dtype: torch.dtype) -> Row:
    return Row(
        "custom",
        f"custom x / (1 + abs(x)), {name_of(dtype)}",
        lambda: [random(PLANE, dtype)],
        lambda s, x: call("softsign", s, x[0][0], dtype == torch.float16),
        lambda x: [torch.nn.functional.softsign(x[0])],
        90,
        agrees=close_in_norm,
    )


def lerp_row(weights: tuple[int, ...]) -> Row:
    return Row(
        "custom",
        f"custom lerp of {PLANE}, weights {weights}",
        lambda: [random(PLANE), random(PLANE), random(weights)],
        lambda s, x: call("lerp", s, *x[0]),
        lambda x: [torch.lerp(x[0], x[1], x[2])],
        agrees=close_in_norm,
    )


def checkerboard() -> Tensors:
    rows, columns = (torch.arange(dim, device="cuda") % 2 == 1 for dim in PLANE)
    return [(rows[:, None] ^ columns).float()]


def max_abs_row(shape: tuple[int, ...], axis: int) -> Row:
    return Row(
        "custom",
        f"custom max of abs on axis {axis} of {shape}",
        lambda: [random(shape)],
        lambda s, x: call("max_abs", s, x[0][0], axis),
        lambda x: [torch.linalg.vector_norm(x[0], math.inf, axis)],
    )


def rows() -> Iterator[Row]:
    for dtype in torch.float32, torch.float16:
        yield softsign_row(dtype)
    for weights in PLANE, PLANE[1:]:
        yield lerp_row(weights)
    yield Row(
        "custom",
        f"custom generator of a checkerboard {PLANE}",
        list,
        lambda s, _: call("checkerboard", s, *PLANE),
        lambda _: checkerboard(),
    )
    for shape, axis in ((1 << 27,), 0), (PLANE, 0), (PLANE, 1), ((1 << 24, 8), 1):
        yield max_abs_row(shape, axis)
