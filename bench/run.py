"""Measures omptensor, a device copy and PyTorch on one GPU, and prints Markdown tables.

Usage: run.py [PATTERN]    only the rows whose family or work matches the regular expression
Exits with 1 if a row misses its target, or is under 0.95 times as fast as PyTorch.
"""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import line_rows
import map_rows
import move_rows
import torch
from measure import Row, measure, median_seconds, open_gpu, random
from omptensor_ctypes import BUILD

LAUNCH_TARGET = 1.2


def report_row(queue: int, row: Row, bandwidth: float) -> bool:
    speed = measure(queue, row, bandwidth)
    met = speed.ours >= row.percent_of_copy and speed.ratio >= row.times_pytorch
    print(f"{speed} {row.percent_of_copy or ''}{'' if met else ' missed'} |", flush=True)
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
    queue, bandwidth = open_gpu()
    print("| Work | % of copy | PyTorch, % | Ratio | Target, % |\n|---|---|---|---|---|")
    every_row = [*move_rows.rows(), *map_rows.rows(), *line_rows.rows()]
    rows = [row for row in every_row if row.matches(pattern)]
    met = [report_row(queue, row, bandwidth) for row in rows]
    if re.search(pattern, "launch"):
        met.append(report_launches())
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
