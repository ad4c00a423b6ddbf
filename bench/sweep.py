"""Looks for slow shapes: measures random moves, reductions, scans, sorts and scatters.

Usage: sweep.py [SEED [PATTERN]]    only the cases that match the regular expression
Exits with 1 if any is under 0.8 times as fast as PyTorch, or if one that needs only a pass over its
data is under 40% of a copy's bandwidth.
"""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import sort_sweep_rows
import sweep_rows
from measure import Speed, measure, open_gpu

MIN_PERCENT, MIN_RATIO = 40, 0.8
WORST = 10


def print_worst(title: str, speeds: list[Speed], key: Callable[[Speed], float]) -> None:
    print(f"\n| {title} | % of copy | PyTorch, % | Ratio |\n|---|---|---|---|")
    for speed in sorted(speeds, key=key)[:WORST]:
        print(speed)


def main(seed: str = "0", pattern: str = "") -> int:
    queue, bandwidth = open_gpu()
    rows = [
        row
        for family in (sweep_rows, sort_sweep_rows)
        for row in family.rows(int(seed))
        if row.matches(pattern)
    ]
    speeds = [measure(queue, row, bandwidth) for row in rows]
    print("| Family | Cases | Median % of copy | PyTorch's | Median ratio |\n|---|---|---|---|---|")
    for family in *sorted({row.family for row in rows}), "all":
        found = [(s.ours, s.pytorch, s.ratio) for s in speeds if family in (s.row.family, "all")]
        ours, theirs, ratio = map(statistics.median, zip(*found, strict=True))
        print(f"| {family} | {len(found)} | {ours:.0f} | {theirs:.0f} | {ratio:.2f} |")
    passes = [speed for speed in speeds if speed.row.family in ("move", "reduce", "scan")]
    print_worst("Worst against the copy", passes, lambda speed: speed.ours)
    print_worst("Worst against PyTorch", speeds, lambda speed: speed.ratio)
    return int(
        any(s.ours < MIN_PERCENT for s in passes) or any(s.ratio < MIN_RATIO for s in speeds)
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
