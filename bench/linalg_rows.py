"""Batches of matrices. Decompositions are checked by what they multiply back to."""

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import torch
from measure import Handles, Row, Tensors, close_in_norm, name_of, new_parts, random
from omptensor_ctypes import Scope, counted

# cuSOLVER refuses much longer batches of eigenproblems.
PYTORCH_BATCH = 1 << 14
F32, F64 = torch.float32, torch.float64
# Their _ex forms do not check for failures, and so do not wait for the device.
UNCHECKED = ("inv", "solve", "cholesky")


def positive_definite(count: int, side: int, dtype: torch.dtype) -> torch.Tensor:
    x = random([count, side, side], dtype)
    return (x @ x.mT + side * torch.eye(side, device="cuda")).contiguous()


def decompose(name: str, count: int, *flags: int) -> Callable[[Scope, Handles], Handles]:
    def ours(s: Scope, x: Handles) -> Handles:
        parts = new_parts(count)
        places = [ctypes.byref(parts, 8 * i) for i in range(count)]
        getattr(s, name)(x[0][0], *flags, *places)
        return parts, count

    return ours


def tolerance_for(x: torch.Tensor) -> float:
    return 100 * max(1, math.pow(x.shape[-1] / 32, 1.5)) * float(torch.finfo(x.dtype).eps)


def eigh_fits(x: Tensors, found: Tensors) -> bool:
    values, vectors = found
    return close_in_norm(vectors * values[:, None] @ vectors.mT, x[0], tolerance_for(x[0]))


def svd_fits(x: Tensors, found: Tensors) -> bool:
    u, values, vh = found
    return close_in_norm(u * values[:, None] @ vh, x[0], tolerance_for(x[0]))


def qr_fits(x: Tensors, found: Tensors) -> bool:
    return close_in_norm(found[0] @ found[1], x[0])


def in_pieces(function: Callable[[torch.Tensor], Tensors], x: torch.Tensor) -> Tensors:
    pieces = [function(piece) for piece in x.split(PYTORCH_BATCH)]
    return [torch.cat(parts) for parts in zip(*pieces, strict=True)]


def matrix_row(op: str, count: int, side: int, dtype: torch.dtype, target: float = 0) -> Row:
    def inputs() -> Tensors:
        sides = [random([count, side, 1], dtype)] if op == "solve" else []
        if op in ("eigh", "svd", "qr"):
            x = random([count, side, side], dtype)
            return [x + x.mT if op == "eigh" else x]
        return [positive_definite(count, side, dtype) / side, *sides]

    flags = [0] if op == "cholesky" else []
    theirs = getattr(torch.linalg, op)
    row = Row(
        "small" if side <= 32 else "factor",
        f"{op} of {count} x ({side}, {side}) {name_of(dtype)}",
        inputs,
        lambda s, x: counted([getattr(s, op)(*x[0], *flags)]),
        lambda x: [theirs(*x)],
        target,
        agrees=close_in_norm,
    )
    if op in UNCHECKED:
        unchecked = getattr(torch.linalg, f"{op}_ex")
        row.pytorch = lambda x: unchecked(*x)[:1]
    if op == "eigh":
        row.ours, row.fits = decompose(op, 2), eigh_fits
        row.pytorch = lambda x: in_pieces(theirs, x[0])
    if op == "svd":
        row.ours, row.fits = decompose(op, 3, 0), svd_fits
        row.pytorch = lambda x: theirs(x[0])
    if op == "qr":
        row.ours, row.fits = decompose(op, 2, 0), qr_fits
        row.pytorch = lambda x: theirs(x[0])
    return row


def rows() -> Iterator[Row]:
    yield matrix_row("eigh", 1 << 20, 3, F32, 25)
    yield matrix_row("eigh", 1 << 20, 3, F64)
    for op in "svd", "inv", "det", "solve", "cholesky":
        yield matrix_row(op, 1 << 20, 3, F32)
    for side, count in (8, 1 << 16), (32, 1 << 13):
        for op in "eigh", "svd", "inv", "det", "solve", "cholesky":
            yield matrix_row(op, count, side, F32)
    for op, side in (
        ("cholesky", 4096),
        ("solve", 4096),
        ("qr", 4096),
        ("eigh", 1024),
        ("svd", 1024),
    ):
        yield replace(matrix_row(op, 1, side, F64), times_pytorch=0.9)
