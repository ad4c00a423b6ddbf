"""Sorts, selections and scatters."""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence

import torch
from measure import Handles, Row, Tensors, name_of, new_parts, random
from omptensor_ctypes import CONSTANTS, Scope, counted

N = 1 << 26
F32, F64, I64 = torch.float32, torch.float64, torch.int64
Keys = Callable[[Sequence[int], torch.dtype], torch.Tensor]


def spread(shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    """Over all of an integer dtype's range."""
    if dtype.is_floating_point:
        return random(shape, dtype)
    limits = torch.iinfo(dtype)
    return torch.randint(limits.min, limits.max, shape, dtype=dtype, device="cuda")


def below(bins: int, count: int = N) -> torch.Tensor:
    return torch.randint(bins, [count], device="cuda")


def skewed(bins: int, count: int = N) -> torch.Tensor:
    """Bin i has a share of about 1 / i."""
    return (bins ** torch.rand(count, device="cuda")).long().clamp(1, bins) - 1


def top_row(
    shape: Sequence[int], k: int, axis: int, dtype: torch.dtype, target: float, keys: Keys = spread
) -> Row:
    """With the whole axis for k, it is an ascending sort with indices."""
    is_sort = k == shape[axis]

    def ours(s: Scope, x: Handles) -> Handles:
        parts = new_parts(2)
        s.top_k(x[0][0], k, axis, CONSTANTS["REVERSE"] * is_sort, parts, ctypes.byref(parts, 8))
        return parts, 2

    def stable(x: Tensors) -> Tensors:
        return [
            each.narrow(axis, 0, k)
            for each in x[0].sort(dim=axis, stable=True, descending=not is_sort)
        ]

    work = f"sort axis {axis} of" if is_sort else f"top {k} of"
    return Row(
        "sort",
        f"{work} {tuple(shape)} {name_of(dtype)}" + f", {keys.__name__}" * (keys is not spread),
        lambda: [keys(shape, dtype)],
        ours,
        lambda x: x[0].sort(axis) if is_sort else x[0].topk(k, axis),
        times_pytorch=target,
        reference=stable,
    )


def sort_row(
    shape: Sequence[int], axis: int, dtype: torch.dtype, target: float, keys: Keys = spread
) -> Row:
    return top_row(shape, shape[axis], axis, dtype, target, keys)


def bincount_row(bins: int, target: float, draw: Callable[[int], torch.Tensor] = below) -> Row:
    return Row(
        "scatter",
        f"bincount of 2^26 into {bins}" + f", {draw.__name__}" * (draw is not below),
        lambda: [draw(bins)],
        lambda s, x: counted([s.bincount(x[0][0], None, bins, 0)]),
        lambda x: [torch.bincount(x[0], minlength=bins)],
        times_pytorch=target,
    )


def scatter_row(
    bins: int,
    any_order: bool,
    target: float,
    draw: Callable[..., torch.Tensor] = below,
    width: int = 1,
    count: int = N,
) -> Row:
    shape = [bins, width][: 1 + (width > 1)]

    def ours(s: Scope, x: Handles) -> Handles:
        sums = s.full(0, CONSTANTS["F32"], *counted(shape))
        s.scatter(sums, *x[0], 0, CONSTANTS["COMBINE_ADD"], CONSTANTS["ANY_ORDER"] * any_order)
        return counted([sums])

    def theirs(x: Tensors, dtype: torch.dtype = F32) -> Tensors:
        torch.use_deterministic_algorithms(not any_order)
        sums = torch.zeros(shape, dtype=dtype, device="cuda").index_add_(0, x[0], x[1].to(dtype))
        torch.use_deterministic_algorithms(False)
        return [sums.float()]

    return Row(
        "scatter",
        f"scatter-add 2^{math.log2(count):.3g} f32 into {' x '.join(map(str, shape))}, "
        + ("any order" if any_order else "repeatable")
        + f", {draw.__name__}" * (draw is not below),
        lambda: [draw(bins, count // width), random([count // width, *shape[1:]])],
        ours,
        theirs,
        times_pytorch=target,
        agrees=lambda a, b: bool((a - b).norm() <= 1e-3 * b.norm()),
        reference=lambda x: [
            torch.zeros(shape, dtype=F64, device="cuda").index_add_(0, x[0], x[1].double()).float()
        ],
    )


def segment_row(
    name: str, offsets: Callable[[], torch.Tensor], target: float, width: int = 1
) -> Row:
    def by_prefixes(x: Tensors) -> Tensors:
        return [
            torch.cat([x[0][:1] * 0, x[0].T.cumsum(-1).T if width > 1 else x[0].cumsum(0)])[
                x[1]
            ].diff(dim=0)
        ]

    return Row(
        "scatter",
        f"segment sum of 2^26 f64, {name}",
        lambda: [random([N // width, width][: 1 + (width > 1)], F64), offsets()],
        lambda s, x: counted([s.segment_reduce(*x[0], CONSTANTS["COMBINE_ADD"])]),
        lambda x: [torch.segment_reduce(x[0], "sum", offsets=x[1], unsafe=True)],
        target,
        agrees=lambda a, b: bool((a - b).norm() <= 1e-9 * b.norm()),
        reference=by_prefixes,
    )


def mixed_offsets() -> torch.Tensor:
    """One segment has half of the elements, and the others from 0 to thousands."""
    lengths = (torch.rand(1 << 20, device="cuda") ** -0.9).clamp(max=1 << 20).long() - 1
    lengths[1 << 19] = N // 2
    return torch.cat([lengths[:1] * 0, lengths.cumsum(0), lengths[:1] * 0 + N]).clamp(max=N)


def unique(s: Scope, x: Handles) -> Handles:
    parts = new_parts(1)
    s.unique(x[0][0], parts, None, None, None)
    return parts, 1


def selection_rows() -> Iterator[Row]:
    def row(work: str, *rest: object) -> Row:
        return Row("select", work, *rest, times_pytorch=1)  # type: ignore[arg-type, misc]

    yield row(
        "x[mask] of 2^26 f32",
        lambda: [random([N]), random([N]) > 0],
        lambda s, x: counted([s.compress(*x[0])]),
        lambda x: [x[0][x[1]]],
    )
    yield row(
        "nonzero of 2^26 bools",
        lambda: [random([N]) > 0],
        lambda s, x: counted([s.nonzero(*x[0])]),
        lambda x: [x[0].nonzero()],
    )
    yield row("unique of 2^26 f32", lambda: [random([N])], unique, lambda x: [x[0].unique()])
    yield row(
        "searchsorted of 2^26 f32 in 2^20",
        lambda: [random([1 << 20]).sort()[0], random([N])],
        lambda s, x: counted([s.searchsorted(*x[0], 0)]),
        lambda x: [torch.searchsorted(*x)],
    )


def rows() -> Iterator[Row]:
    torch.use_deterministic_algorithms(False)  # Its first call imports for seconds.
    yield sort_row([N], 0, F32, 0.8)
    yield sort_row([N], 0, I64, 0.8)
    yield sort_row([1 << 21, 32], 1, F32, 3)
    yield sort_row([65536, 1000], 1, F32, 1.2)
    yield sort_row([1024, 50257], 1, F32, 1)
    yield sort_row([8192, 8192], 0, F32, 1.2)
    yield top_row([1024, 50257], 50, 1, F32, 2)
    yield top_row([N], 100, 0, F32, 2)
    yield from selection_rows()
    yield bincount_row(256, 2)
    yield bincount_row(1 << 20, 1)
    yield scatter_row(256, True, 10)
    yield scatter_row(1 << 20, True, 0.95)
    yield scatter_row(256, False, 10)
    yield scatter_row(1 << 20, False, 4)
    yield segment_row("in sevens", lambda: torch.arange(0, N, 7, device="cuda"), 70)
    yield segment_row("of mixed lengths", mixed_offsets, 50)
