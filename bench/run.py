"""Measures omptensor, a device copy and PyTorch on one GPU, and prints Markdown tables.

A row's name is its family and its work; "launch" names the table of tiny ops.
Exits with 1 if a row fails, misses its target, or is under 0.95 times as fast as PyTorch.
"""

import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

import custom_library  # noqa: F401

# isort: split
import contract_rows
import custom_rows
import fft_rows
import harness
import linalg_rows
import line_rows
import map_rows
import move_rows
import sort_rows
import torch
import window_rows
from measure import Row, measure, open_gpu, random
from omptensor_ctypes import BUILD
from timing import median_seconds

LAUNCH_TARGET = 1.2
REPLAY_TARGET_US = 2
EINSUM_TARGET = 1.0


def report_table(
    queue: int,
    bandwidth: float,
    heading: str,
    rows: list[Row],
    options: harness.Options,
    figures: list[harness.Figures],
) -> bool:
    if rows:
        print(f"\n| Work | {heading} |\n|---|---|---|---|---|")
    all_met = True
    einsum_ratios = defaultdict(list)
    for row in rows:
        try:
            if harness.seconds_left(options) < 0:
                raise TimeoutError("past the deadline")
            speed = measure(queue, row, bandwidth, not options.no_peers)
        except Exception as error:
            figures.append({"work": row.work, "failed": harness.describe(error)})
            print(f"| {row.work} | | | | | FAILED {figures[-1]['failed']}", flush=True)
            all_met = False
            continue
        else:
            peer = None if math.isnan(speed.pytorch) else speed.pytorch
            figures.append({"work": row.work, "speed": speed.ours, "peer_speed": peer})
        finally:
            harness.save(options, {"rows": figures})
        target = row.times_pytorch if row.operations else row.percent_of_copy
        met = (row.operations > 0 or speed.ours >= target) and not speed.ratio < row.times_pytorch
        print(f"{speed} {target or ''}{'' if met else ' missed'} |", flush=True)
        all_met &= met
        if row.family.startswith("einsum") and not options.no_peers:
            einsum_ratios[row.family].append(speed.ratio)
    for family, ratios in einsum_ratios.items():
        mean = statistics.geometric_mean(ratios)
        missed = "" if mean >= EINSUM_TARGET else " missed"
        print(f"| {family}, geometric mean | | | {mean:.2f} | {EINSUM_TARGET}{missed} |")
        all_met &= not missed
    return all_met


def report_launches() -> bool:
    x = random([32])
    theirs = 1e6 * median_seconds(lambda: torch.neg(x), torch.cuda.synchronize)
    print("\n| A tiny op | us | PyTorch, us | Ratio |\n|---|---|---|---|")
    found = {}
    default = os.environ | {"OMPTENSOR_COMPILE": "auto"}
    times = subprocess.check_output([BUILD / "bench/tiny-ops"], text=True, env=default)
    for line in times.splitlines():
        microseconds, name = line.split(maxsplit=1)
        found[name] = float(microseconds)
        print(f"| {name} | {microseconds} | {theirs:.1f} | {theirs / found[name]:.2f} |")
    return theirs / found["repeated"] >= LAUNCH_TARGET and found["replayed"] <= REPLAY_TARGET_US


def main() -> int:
    options = harness.new_parser(__doc__, deadline=math.inf, has_small=False).parse_args()
    queue, bandwidth = open_gpu()
    tables = {
        "% of copy | PyTorch, % | Ratio | Target, %": [
            move_rows,
            map_rows,
            line_rows,
            window_rows,
            sort_rows,
            fft_rows,
            linalg_rows,
            custom_rows,
        ],
        "TFLOP/s | PyTorch, TFLOP/s | Ratio | Target ratio": [contract_rows],
    }
    met: list[bool] = []
    figures: list[harness.Figures] = []
    for heading, modules in tables.items():
        rows = [row for module in modules for row in module.rows() if row.matches(options.only)]
        met.append(report_table(queue, bandwidth, heading, rows, options, figures))
    if options.only.search("launch"):
        met.append(report_launches())
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
