"""Reductions, scans and softmax."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from measure import Handles, Row, Tensors, name_of, random
from omptensor_ctypes import CONSTANTS, Scope, counted

Along = Callable[[torch.Tensor, list[int]], torch.Tensor]

# Each takes a list of axes, of which those in ONE_AXIS use the first.
PYTORCH: dict[str, Along] = {
    "sum": torch.sum,
    "mean": torch.mean,
    "max": torch.amax,
    "min": torch.amin,
    "all": torch.all,
    "any": torch.any,
    "count_nonzero": torch.count_nonzero,
    "logsumexp": torch.logsumexp,
    "var": torch.var,
    "std": torch.std,
    "vector_norm": lambda x, axes: torch.linalg.vector_norm(x, 2, axes),
    "prod": lambda x, axes: torch.prod(x, axes[0]),
    "argmax": lambda x, axes: torch.argmax(x, None if axes[1:] else axes[0]),
    "argmin": lambda x, axes: torch.argmin(x, None if axes[1:] else axes[0]),
    "cumulative_sum": lambda x, axes: torch.cumsum(x, axes[0]),
    "cumulative_prod": lambda x, axes: torch.cumprod(x, axes[0]),
    "softmax": lambda x, axes: torch.softmax(x, axes[0]),
    "log_softmax": lambda x, axes: torch.log_softmax(x, axes[0]),
}
SCANS = ["cumulative_sum", "cumulative_prod", "softmax", "log_softmax"]
ONE_AXIS = ["prod", "argmax", "argmin", *SCANS]
PARAMETERS = {"var": [1], "std": [1], "vector_norm": [2]}


def call(name: str, axes: list[int]) -> Callable[[Scope, Handles], Handles]:
    arguments: list[object] = [*counted(axes), *PARAMETERS.get(name, []), 0]
    if "softmax" in name:
        arguments = [axes[0]]
    elif name in ONE_AXIS and name != "prod":
        arguments = [axes[0], CONSTANTS["FLAT"] if axes[1:] else 0]
    return lambda s, x: counted([getattr(s, name)(x[0][0], *arguments)])


def reference(name: str, axes: list[int], inputs: Tensors) -> Tensors:
    """In f64, and with a scanned axis last, where PyTorch is quick."""
    x = inputs[0]
    corner = x[(slice(2),) * x.dim()]
    dtype = torch.bool if name in ("all", "any") else PYTORCH[name](corner, axes).dtype
    if x.is_floating_point() or x.is_complex():
        x = x.to(torch.promote_types(x.dtype, torch.float64))
    if name in SCANS:
        return [
            PYTORCH[name](x.movedim(axes[0], -1).contiguous(), [-1]).movedim(-1, axes[0]).to(dtype)
        ]
    return [PYTORCH[name](x, axes).to(dtype)]


def near(ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    if not (ours.is_floating_point() or ours.is_complex()):
        return bool(torch.equal(ours, theirs))
    tolerance = max(2 * torch.finfo(ours.dtype).eps, 1e-4)
    scale = theirs.abs().nan_to_num(0, 0, 0).max().item()
    return bool(torch.allclose(ours, theirs, tolerance, tolerance * scale + 1e-7))


def along(
    name: str, axes: list[int], inputs: Callable[[], Tensors], work: str, target: float
) -> Row:
    return Row(
        "scan" if name.startswith("cumulative") else "reduce",
        f"{name} {work}",
        inputs,
        call(name, axes),
        lambda x: [PYTORCH[name](x[0], axes)],
        target,
        agrees=near,
        reference=partial(reference, name, axes),
    )


def plain(
    name: str,
    shape: Sequence[int],
    axes: list[int],
    target: float,
    dtype: torch.dtype = torch.float32,
) -> Row:
    where = "all" if len(axes) == len(shape) else f"axis {axes[0]}"
    work = f"{where} of {tuple(shape)} {name_of(dtype)}".replace(",)", ")")
    return along(name, axes, lambda: [random(shape, dtype)], work, target)


def fused(
    name: str,
    target: float,
    ours: Callable[[Scope, int, int], int],
    pytorch: Callable[..., torch.Tensor],
    dtype: torch.dtype = torch.float32,
) -> Row:
    return Row(
        "reduce",
        name,
        lambda: [random([8192, 16384], dtype), random([8192, 16384], dtype)],
        lambda s, x: counted([ours(s, *x[0])]),
        lambda x: [pytorch(*x)],
        target,
        agrees=near,
    )


def rows() -> Iterator[Row]:
    matrix, cube, tall = (8192, 16384), (512, 512, 512), (1 << 24, 8)
    for name in "sum", "argmax":
        yield plain(name, [1 << 27], [0], 90)
        for shape, axis in (matrix, 0), (matrix, 1), (cube, 1), (tall, 0):
            yield plain(name, shape, [axis], 90)
        yield plain(name, tall, [1], 85)
        for axis in 0, 1:
            yield plain(name, (8191, 16383), [axis], 0, torch.float16)
    for name in "mean", "var", "vector_norm", "prod":
        for axis in 0, 1:
            yield plain(name, matrix, [axis], 0)
    yield fused(
        "sum((a - b)^2)",
        90,
        lambda s, a, b: s.sum(s.square(s.subtract(a, b)), None, -1, 0),
        lambda a, b: (a - b).square().sum(),
    )
    yield fused(
        "max(abs(a - b)) on axis 0, f16",
        0,
        lambda s, a, b: s.max(s.abs(s.subtract(a, b)), *counted([0]), 0),
        lambda a, b: (a - b).abs().amax(0),
        torch.float16,
    )
    yield fused(
        "count_nonzero(a < b)",
        0,
        lambda s, a, b: s.count_nonzero(s.less(a, b), None, -1, 0),
        lambda a, b: (a < b).count_nonzero(),
    )
    yield plain("softmax", (32768, 4096), [1], 85, torch.float16)
    yield plain("softmax", (32768, 4095), [1], 0)
    yield plain("softmax", (2048, 50257), [1], 0)
    yield plain("cumulative_sum", [1 << 27], [0], 75)
    for shape, axis in (matrix, 0), (matrix, 1), (cube, 1):
        yield plain("cumulative_sum", shape, [axis], 75)
    for axis in 0, 1:
        yield plain("cumulative_sum", tall, [axis], 65)
        yield plain("cumulative_sum", (8191, 16383), [axis], 0, torch.float16)
