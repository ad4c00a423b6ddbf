"""Measures omptensor, NumPy and Eigen Tensor on the CPU, and the library's memory and host time.

Usage: cpu.py [PATTERN]    only the rows whose work matches the regular expression
       cpu.py --maps       only a + b and the chain with tanh, on one thread
Exits with 1 if a row is under 0.8 times as fast as the faster of the other two, or 0.9 with --maps.
"""

import ctypes
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# An idle OpenMP thread would spin on a core that Eigen needs.
os.environ["KMP_BLOCKTIME"] = "0"
os.environ.setdefault("OMPTENSOR_COMPILE", "always")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from omptensor_ctypes import BUILD, CONSTANTS, Scope, counted, lib, scope
from timing import Timer, medians

MAPS_ONLY = sys.argv[1:] == ["--maps"]
TARGET = 0.9 if MAPS_ONLY else 0.8
SHAPE = (4096, 8192)
F32, F16 = CONSTANTS["F32"], CONSTANTS["F16"]
Ours = Callable[[Scope, int, int], int]
Theirs = Callable[[Any, Any], Any]


def chain(s: Scope, a: int, b: int) -> int:
    inner = s.subtract(s.multiply(s.add(s.multiply(a, b), s.scalar(0.5)), a), b)
    return int(s.add(s.multiply(s.tanh(inner), a), s.scalar(0.5)))


def convolve(s: Scope, a: int, b: int, *taps: int) -> int:
    first = s.slice(s.chip(b, 0, 0), 0, 0, int(np.prod(taps)), 1)
    return int(
        s.convolve(a, s.reshape(first, *counted(taps)), *counted(range(-len(taps), 0)), None)
    )


def shifted_sum(a: Any, b: Any, taps: tuple[int, int]) -> Any:
    windows = sliding_window_view(a, taps)
    total = windows[..., 0, 0] * b[0, 0]
    for i in range(1, taps[0] * taps[1]):
        total += windows[..., i // taps[1], i % taps[1]] * b[0, i]
    return total


def along(axis: int) -> dict[str, tuple[str, Ours, Theirs]]:
    return {
        f"sum on axis {axis}": (
            f"sum{axis}",
            lambda s, a, b: s.sum(a, *counted([axis]), 0),
            lambda a, b: a.sum(axis),
        ),
        f"argmax on axis {axis}": (
            f"argmax{axis}",
            lambda s, a, b: s.argmax(a, axis, 0),
            lambda a, b: a.argmax(axis),
        ),
        f"cumulative sum on axis {axis}": (
            f"scan{axis}",
            lambda s, a, b: s.cumulative_sum(a, axis, 0),
            lambda a, b: a.cumsum(axis),
        ),
    }


# For each work: its name in eigen_ops.cpp, ours, and NumPy's.
ROWS: dict[str, tuple[str, Ours, Theirs]] = {
    "concat on axis 1": (
        "concat",
        lambda s, a, b: s.concat(*counted([a, b]), 1),
        lambda a, b: np.concat([a, b], axis=1),
    ),
    "transpose": (
        "transpose",
        lambda s, a, b: s.copy(s.permute_dims(a, *counted([1, 0]))),
        lambda a, b: a.T.copy(),
    ),
    "cast to f16": ("cast", lambda s, a, b: s.cast(a, F16), lambda a, b: a.astype(np.float16)),
    "a + b": ("add", lambda s, a, b: s.add(a, b), lambda a, b: a + b),
    "the chain with tanh": ("chain", chain, lambda a, b: np.tanh((a * b + 0.5) * a - b) * a + 0.5),
    "sum of all": ("sum", lambda s, a, b: s.sum(a, None, -1, 0), lambda a, b: a.sum()),
    **along(0),
    **along(1),
    "7 taps on axis 1": (
        "taps1",
        lambda s, a, b: convolve(s, a, b, 7),
        lambda a, b: shifted_sum(a, b, (1, 7)),
    ),
    "5 x 5 taps": (
        "taps",
        lambda s, a, b: convolve(s, a, b, 5, 5),
        lambda a, b: shifted_sum(a, b, (5, 5)),
    ),
}


def expect_close(work: str, found: Any, expected: Any) -> None:
    """Loosely, since the others keep running sums in f32."""
    if np.abs(found - expected).max() > 1e-3 * np.abs(expected).max():
        raise SystemExit(f"wrong result: {work}")


def measure(queue: int, eigen: ctypes.CDLL, work: str, a: Any, b: Any) -> bool:
    name, build, numpy = ROWS[work]
    expected = np.asarray(numpy(a, b))
    found = np.zeros_like(expected)
    addresses = [ctypes.c_void_p(x.ctypes.data) for x in (a, b, found)]
    arguments = [
        name.encode(),
        len(os.sched_getaffinity(0)),
        *addresses,
        *map(ctypes.c_int64, SHAPE),
    ]
    eigen.eigen_run(*arguments)
    expect_close(f"{work}, in Eigen", found, expected)
    with scope(queue) as outer:
        handles = [outer.wrap(x.ctypes.data, F32, *counted(SHAPE), None) for x in (a, b)]
        lib.ot_queue_trim(queue)
        with scope(queue) as s:
            s.to_host(build(s, *handles), found.ctypes.data, found.nbytes)
        extra = lib.ot_queue_counter(queue, CONSTANTS["PEAK_BYTES_IN_USE"]) - found.nbytes
        expect_close(work, found, expected)

        def ours() -> None:
            with scope(queue) as s:
                s.eval(*counted([build(s, *handles)]))

        works = ours, lambda: numpy(a, b), lambda: eigen.eigen_run(*arguments)
        seconds = medians(*(Timer(each, lambda: None) for each in works))
    ratio = min(seconds[1:]) / seconds[0]
    times = " | ".join(f"{1e3 * taken:.1f}" for taken in seconds)
    print(
        f"| {work} | {times} | {ratio:.2f}{' missed' * (ratio < TARGET)} | {extra / 1e6:.2f} |",
        flush=True,
    )
    return ratio >= TARGET


def pack_pieces(s: Scope, count: int) -> None:
    parts = (ctypes.c_int64 * count)()
    s.unpack(s.arange_int(0, count, 1, F32), 0, count, 0, parts)
    s.eval(*counted([s.pack(parts, count, 0)]))


def chain_nodes(s: Scope, count: int) -> None:
    x, negative = s.arange_int(0, 4, 1, F32), s.negative
    for _ in range(count):
        x = negative(x)
    s.eval(*counted([x]))


def report_host_time(queue: int) -> None:
    print("\n| Host time, us for each | 10^4 | 10^5 | 10^6 |\n|---|---|---|---|")
    for name, work in ("piece, unpacked and packed", pack_pieces), ("node of a chain", chain_nodes):
        each = []
        for count in 10**4, 10**5, 10**6:
            start = time.perf_counter()
            with scope(queue) as s:
                work(s, count)
            each.append(f"{1e6 * (time.perf_counter() - start) / count:.2f}")
        print(f"| {name} | {' | '.join(each)} |")


def main(pattern: str = "") -> int:
    if MAPS_ONLY:
        # Both pools of threads are sized by the cores that the process may use.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        pattern = r"a \+ b|tanh"
    eigen, queue = ctypes.CDLL(str(BUILD / "bench/libeigen-ops.so")), lib.ot_queue_open(b"cpu")
    a, b = np.random.default_rng(0).random((2, *SHAPE), np.float32)
    print("| Work | ms | NumPy, ms | Eigen, ms | Ratio | Extra MB |\n|---|---|---|---|---|---|")
    met = [measure(queue, eigen, work, a, b) for work in ROWS if re.search(pattern, work)]
    if re.search(pattern, "host time"):
        report_host_time(queue)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
