"""Fused elementwise expressions, special functions and random numbers."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from measure import Handles, Row, Tensors, dtype_of, name_of, random
from omptensor_ctypes import Scope, counted

SHAPE = [8192, 16384]
SIZE = 1 << 27


def close(tolerance: float) -> Callable[[torch.Tensor, torch.Tensor], bool]:
    return partial(torch.allclose, rtol=tolerance, atol=tolerance)


def same_moments(ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    return close(1e-3)(*(torch.stack(torch.var_mean(x)) for x in (ours, theirs)))


def positive(high: float) -> torch.Tensor:
    return torch.rand(SIZE, device="cuda") * high + 0.001


def add(name: str, inputs: Callable[[], Tensors], target: float) -> Row:
    return Row(
        "map",
        f"a + b{name}",
        inputs,
        lambda s, x: counted([s.add(*x[0])]),
        lambda x: [x[0] + x[1]],
        target,
    )


def add_into(name: str, destination: Callable[[], torch.Tensor]) -> Row:
    return Row(
        "map",
        f"out = a + b, out {name}",
        lambda: [*pair(torch.float32), destination()],
        lambda s, x: assign(s, x[0][2], s.add(x[0][0], x[0][1])),
        lambda x: [torch.add(x[0], x[1], out=x[2])],
        reference=lambda x: [x[0] + x[1]],
        destinations=1,
    )


def assign(s: Scope, destination: int, source: int) -> Handles:
    s.assign(destination, source)
    return counted([destination])


def chain(dtype: torch.dtype, target: float) -> Row:
    def ours(s: Scope, x: Handles) -> Handles:
        (a, b), half = x[0], s.scalar(0.5)
        inner = s.subtract(s.multiply(s.add(s.multiply(a, b), half), a), b)
        return counted([s.add(s.multiply(s.tanh(inner), a), half)])

    return Row(
        "map",
        f"tanh((a*b + 0.5)*a - b)*a + 0.5, {name_of(dtype)}",
        lambda: [random([SIZE], dtype), random([SIZE], dtype)],
        ours,
        lambda x: [torch.tanh((x[0] * x[1] + 0.5) * x[0] - x[1]) * x[0] + 0.5],
        target,
        agrees=close(16 * torch.finfo(dtype).eps),
    )


def function(name: str, note: str, inputs: Callable[[], Tensors], times_pytorch: float) -> Row:
    return Row(
        "map",
        f"{name}{note}",
        inputs,
        lambda s, x: counted([getattr(s, name)(*x[0])]),
        lambda x: [getattr(torch, name)(*x)],
        times_pytorch=times_pytorch,
        agrees=close(1e-4),
    )


def generator(name: str, pytorch: Callable[..., torch.Tensor], offset: int, target: float) -> Row:
    return Row(
        "map",
        f"{name}, offset {offset}",
        list,
        lambda s, _: counted(
            [getattr(s, f"random_{name}")(1, offset, dtype_of(torch.float32), *counted([SIZE]))]
        ),
        lambda _: [pytorch(SIZE, device="cuda")],
        target,
        agrees=same_moments,
    )


def pair(dtype: torch.dtype) -> Tensors:
    return [random(SHAPE, dtype), random(SHAPE, dtype)]


def rows() -> Iterator[Row]:
    for dtype, target in [(torch.float32, 95), (torch.float16, 95), (torch.uint8, 0)]:
        yield add(f", {name_of(dtype)}", partial(pair, dtype), target)
    yield add(", b a broadcast row", lambda: [random(SHAPE), random(SHAPE[1:])], 90)
    yield add(", b transposed", lambda: [random(SHAPE), random(SHAPE[::-1]).T], 75)
    yield add(", b a row of 8191", lambda: [random([16384, 8191]), random([8191])], 0)
    yield add(", b a column", lambda: [random(SHAPE), random([SHAPE[0], 1])], 0)
    yield add(", b a row of 3", lambda: [random([SIZE // 3, 3]), random([3])], 0)
    yield add(", b offset by 1", lambda: [random([SIZE - 1]), random([SIZE])[1:]], 0)
    yield add(
        ", f16, b offset by 1",
        lambda: [random([SIZE - 1], torch.float16), random([SIZE], torch.float16)[1:]],
        0,
    )
    yield add_into("offset by 1", lambda: random([SIZE + 1])[1:].view(SHAPE))
    yield add_into("every second column", lambda: random([SHAPE[0], 2 * SHAPE[1]])[:, ::2])
    yield add_into("transposed", lambda: random(SHAPE[::-1]).T)
    yield chain(torch.float32, 90)
    yield chain(torch.float16, 90)
    yield chain(torch.bfloat16, 0)
    yield function("lgamma", " on (0, 10)", lambda: [positive(10)], 0.85)
    yield function("igamma", " on (0, 10)^2", lambda: [positive(10), positive(10)], 1)
    yield function("sigmoid", "", lambda: [random([SIZE])], 0.95)
    yield function("divide", "", lambda: [positive(10), positive(10)], 0.95)
    for name in "sin", "floor", "atan":
        yield function(name, "", lambda: [random([SIZE])], 0.95)
    yield generator("uniform", torch.rand, 0, 85)
    yield generator("uniform", torch.rand, 1, 0)
    yield generator("normal", torch.randn, 0, 60)
