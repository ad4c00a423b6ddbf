"""The extra memory of sorts, scatters and FFTs beside PyTorch's, and how their times grow.

Exits with 1 if a row takes more memory than PyTorch and a few tables, or grows faster than n log n.
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import fft_rows
import sort_rows
import torch
from measure import Row, open_gpu, size_in_bytes, wrap
from omptensor_ctypes import CONSTANTS, counted, lib, scope
from timing import median_seconds

TABLE_BYTES = 1 << 20
SMALL = 1 << 24
GROWING: list[Callable[[int], Row]] = [
    lambda n: sort_rows.sort_row([n], 0, torch.float32, 0),
    lambda n: sort_rows.sort_row([n], 0, torch.int64, 0),
    lambda n: sort_rows.top_row([n], 100, 0, torch.float32, 0),
    lambda n: sort_rows.scatter_row(1 << 20, False, 0, count=n),
    lambda n: sort_rows.scatter_row(1 << 20, True, 0, count=n),
    lambda n: fft_rows.fft_row([n], [0], torch.complex64, 0),
    lambda n: fft_rows.fft_row([n + 1], [0], torch.complex64, 0),
]


def extra_bytes(queue: int, row: Row) -> tuple[int, int]:
    """Our peak and PyTorch's, beyond the inputs and the results."""
    inputs = row.inputs()
    torch.cuda.synchronize()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    results = size_in_bytes(row.pytorch(inputs))
    theirs = torch.cuda.max_memory_allocated() - before
    lib.ot_queue_trim(queue)
    with scope(queue) as s:
        s.eval(*row.ours(s, counted([wrap(s, x) for x in inputs])))
    lib.ot_queue_wait(queue)
    return lib.ot_queue_counter(queue, CONSTANTS["PEAK_BYTES_IN_USE"]) - results, theirs - results


def seconds(queue: int, row: Row) -> float:
    inputs = row.inputs()
    torch.cuda.synchronize()
    with scope(queue) as outer:
        handles = counted([wrap(outer, x) for x in inputs])

        def call() -> None:
            with scope(queue) as s:
                s.eval(*row.ours(s, handles))

        return median_seconds(call, lambda: lib.ot_queue_wait(queue))


def main() -> int:
    queue, _ = open_gpu()
    met = True
    print("| Work | Extra MB | PyTorch's |\n|---|---|---|")
    for row in *sort_rows.rows(), *fft_rows.rows():
        ours, theirs = extra_bytes(queue, row)
        fits = ours <= theirs + TABLE_BYTES
        print(f"| {row.work} | {ours / 1e6:.0f} | {theirs / 1e6:.0f} |{'' if fits else ' missed'}")
        met &= fits
    allowed = 10 * math.log(10 * SMALL) / math.log(SMALL)
    print(f"\n| Work | ms | At ten times the size | Growth; n log n is {allowed:.1f} |")
    print("|---|---|---|---|")
    for make in GROWING:
        small, large = (1e3 * seconds(queue, make(n)) for n in (SMALL, 10 * SMALL))
        print(f"| {make(SMALL).work} | {small:.2f} | {large:.2f} | {large / small:.1f} |")
        met &= large / small <= allowed
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
