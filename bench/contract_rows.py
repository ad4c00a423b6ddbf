"""Products and einsums, beside cuBLAS through PyTorch."""

import ctypes
import math
from collections.abc import Iterator, Sequence

import torch
from measure import Handles, Row, Tensors, close_in_norm, name_of, random
from omptensor_ctypes import Scope, counted

F16, BF16, F32, F64 = torch.float16, torch.bfloat16, torch.float32, torch.float64

# Each needs a permutation of an operand or of the result to become a matrix product.
EINSUMS = {
    "abcd,dbef->acef": {"a": 64, "b": 64, "c": 64, "d": 64, "e": 64, "f": 64},
    "aebf,dfce->abcd": {"a": 48, "b": 48, "c": 48, "d": 48, "e": 48, "f": 48},
    "bihd,bjhd->bhij": {"b": 16, "h": 16, "i": 1024, "j": 1024, "d": 64},
    "bhij,bjhd->bihd": {"b": 16, "h": 16, "i": 1024, "j": 1024, "d": 64},
    "ikl,ljk->ij": {"i": 1024, "j": 1024, "k": 128, "l": 128},
    "akb,ck->abc": {"a": 384, "b": 384, "c": 384, "k": 384},
}


class ContractOptions(ctypes.Structure):
    _fields_ = (("size", ctypes.c_int64), ("dtype", ctypes.c_int32), ("allow_tf32", ctypes.c_int32))


def widened(x: torch.Tensor) -> torch.Tensor:
    return x.to(torch.promote_types(x.dtype, F64))


def matmul_row(sizes: Sequence[int], dtype: torch.dtype, target: float, order: str = "NN") -> Row:
    """`sizes` is any batch, then m, n and k. T in `order` transposes that operand's memory."""
    *batch, m, n, k = sizes

    def operand(rows: int, columns: int, how: str) -> torch.Tensor:
        transposed = random([*batch, columns, rows], dtype).mT
        return transposed if how == "T" else transposed.contiguous()

    return Row(
        "contract",
        f"{' x '.join(map(str, sizes))} {name_of(dtype)} {order}",
        lambda: [operand(m, k, order[0]), operand(k, n, order[1])],
        lambda s, x: counted([s.matmul(x[0][0], x[0][1], None)]),
        lambda x: [x[0] @ x[1]],
        times_pytorch=target,
        agrees=close_in_norm,
        reference=lambda x: [(widened(x[0]) @ widened(x[1])).to(dtype)],
        operations=(8 if dtype.is_complex else 2) * math.prod(sizes),
    )


def tf32_row(side: int) -> Row:
    options = ContractOptions(ctypes.sizeof(ContractOptions), 0, 1)

    def pytorch(x: Tensors) -> Tensors:
        torch.set_float32_matmul_precision("high")
        product = x[0] @ x[1]
        torch.set_float32_matmul_precision("highest")
        return [product]

    row = matmul_row([side] * 3, F32, 0.7)
    row.work += ", TF32 allowed"
    row.ours = lambda s, x: counted([s.matmul(x[0][0], x[0][1], ctypes.byref(options))])
    row.pytorch = pytorch
    row.agrees = lambda ours, theirs: close_in_norm(ours, theirs, 1e-3)
    return row


def scaled_row(side: int, dtype: torch.dtype) -> Row:
    def ours(s: Scope, x: Handles) -> Handles:
        product = s.multiply(s.scalar(0.5), s.matmul(x[0][0], x[0][1], None))
        return counted([s.add(product, s.multiply(s.scalar(2), x[0][2]))])

    return Row(
        "contract",
        f"0.5 A B + 2 C, {side} x {side} x {side} {name_of(dtype)}",
        lambda: [random([side, side], dtype) for _ in range(3)],
        ours,
        lambda x: [torch.addmm(x[2], x[0], x[1], alpha=0.5, beta=2)],
        times_pytorch=0,
        agrees=close_in_norm,
        reference=lambda x: [(widened(x[0]) @ widened(x[1]) / 2 + 2 * widened(x[2])).to(dtype)],
        operations=2 * side**3,
    )


def einsum_row(spec: str, dims: dict[str, int], dtype: torch.dtype) -> Row:
    terms = spec.split("->")[0].split(",")
    return Row(
        f"einsum {name_of(dtype)}",
        f"{spec} {name_of(dtype)}",
        lambda: [random([dims[label] for label in term], dtype) for term in terms],
        lambda s, x: counted([s.einsum(spec.encode(), *x, None)]),
        lambda x: [torch.einsum(spec, *x)],
        times_pytorch=0,
        agrees=close_in_norm,
        reference=lambda x: [torch.einsum(spec, *map(widened, x)).to(dtype)],
        operations=2 * math.prod(dims.values()),
    )


def rows() -> Iterator[Row]:
    for side in 4096, 8192:
        for dtype in F16, BF16:
            for order in "NN", "NT", "TN", "TT":
                yield matmul_row([side] * 3, dtype, 0.9, order)
    for dtype, target in (F32, 0.85), (F64, 0.9):
        for order in "NN", "NT":
            yield matmul_row([4096] * 3, dtype, target, order)
    awkward = [4095] * 3, [64, 8192, 8192], [8192, 64, 8192], [8192, 8192, 64], [64, 64, 1 << 20]
    for sizes in *awkward, [8192, 64, 64, 64]:
        for dtype in F16, F32, F64:
            yield matmul_row(sizes, dtype, 0.7)
    for sizes in [1024] * 3, [2048] * 3, [8192, 1, 8192], [1, 1, 1 << 26], [1 << 20, 4, 4, 4]:
        for dtype in F16, F32:
            yield matmul_row(sizes, dtype, 0)
    yield matmul_row([2048] * 3, torch.complex64, 0.85)
    yield matmul_row([2048] * 3, torch.complex128, 0.85)
    yield tf32_row(4096)
    yield scaled_row(4096, F16)
    for dtype in F16, F32:
        for spec, dims in EINSUMS.items():
            yield einsum_row(spec, dims, dtype)
