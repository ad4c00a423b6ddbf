"""Measures omptensor, a device copy and PyTorch on one GPU, and prints Markdown tables.

Usage: run.py [PATTERN]    only the rows whose family or work matches the regular expression
Exits with 1 if a row misses its target, or is under 0.95 times as fast as PyTorch.
"""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import map_rows
import move_rows
import torch
from measure import Row, copy_bandwidth, measure, median_seconds, random
from omptensor_ctypes import BUILD, lib

LAUNCH_TARGET = 1.2


def report_row(queue: int, row: Row, bandwidth: float) -> bool:
    result = measure(queue, row)
    ours, theirs = (
        100 * result.bytes_moved / seconds / bandwidth
        for seconds in (result.our_seconds, result.pytorch_seconds)
    )
    met = ours >= row.percent_of_copy and ours >= row.times_pytorch * theirs
    target = f"{row.percent_of_copy or ''}{'' if met else ' missed'}"
    print(
        f"| {row.work} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} | {target} |", flush=True
    )
    return met


def report_launches() -> bool:
    x = random([32])
    theirs = 1e6 * median_seconds(lambda: torch.neg(x), torch.cuda.synchronize)
    print("\n| A tiny op | us | PyTorch, us | Ratio |\n|---|---|---|---|")
    ratios = []
    for line in subprocess.check_output([BUILD / "bench/tiny-ops"], text=True).splitlines():
        microseconds, name = line.split(maxsplit=1)
        ratios.append(theirs / float(microseconds))
        print(f"| {name} | {microseconds} | {theirs:.1f} | {ratios[-1]:.2f} |")
    return ratios[0] >= LAUNCH_TARGET


def main(pattern: str = "") -> int:
    torch.manual_seed(0)
    queue = lib.ot_queue_open(b"gpu")
    if lib.ot_queue_wait(queue):
        raise SystemExit(lib.ot_queue_message(queue).decode())
    bandwidth = copy_bandwidth()
    print(f"{lib.ot_queue_device_name(queue).decode()}; PyTorch {torch.__version__}; ", end="")
    print(f"copy {bandwidth / 1e9:,.0f} GB/s\n")
    print("| Work | % of copy | PyTorch, % | Ratio | Target, % |\n|---|---|---|---|---|")
    every_row = [*move_rows.rows(), *map_rows.rows()]
    rows = [row for row in every_row if re.search(pattern, f"{row.family} {row.work}")]
    met = [report_row(queue, row, bandwidth) for row in rows]
    if re.search(pattern, "launch"):
        met.append(report_launches())
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
