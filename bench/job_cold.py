"""Times each job from a process that has compiled nothing."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

import harness
import spaces
from harness import Figures, Options, Table
from job import Job

COLUMNS = {
    "Job": "{work}",
    "Open, s": "{open_s:.2f}",
    "Place inputs, s": "{place_s:.2f}",
    "First call, s": "{first_s:.3f}",
    "Full speed, s": "{full_speed_s:.2f}",
    "Steady call, ms": "{ms:.3f}",
}
FIRST_CALL_TARGET, FULL_SPEED_TARGET = 0.5, 3
# A job is steady after this many calls with no interpreted launch, and is given this long to be.
STEADY_CALLS, PATIENCE_SECONDS = 15, 8


def measure(job: Job, small: bool, row: Figures) -> None:
    """Makes the inputs, says so, and waits for its turn on the device."""
    step, host_inputs = job.make(small)
    import omptensor

    print(flush=True)
    if not sys.stdin.readline():
        sys.exit()
    start = time.perf_counter()
    xp = spaces.omptensor_space()
    row["open_s"] = time.perf_counter() - start
    inputs = spaces.place(xp, host_inputs)
    xp.wait()
    row["place_s"] = time.perf_counter() - start - row["open_s"]
    may_interpret = os.environ.get("OMPTENSOR_COMPILE") == "never"
    # When each call since the last interpreted launch ended, and how long it took.
    steady: list[tuple[float, float]] = []
    first_results, start = None, time.perf_counter()
    while len(steady) < STEADY_CALLS:
        interpreted, begin = omptensor.device().interpreted_launches, time.perf_counter()
        results = step(xp, *inputs)
        xp.start(results)
        xp.wait()
        end = time.perf_counter()
        if first_results is None:
            first_results, row["first_s"] = results, end - start
        steady.append((end - start, end - begin))
        interpreted = omptensor.device().interpreted_launches - interpreted
        if interpreted and not may_interpret:
            steady.clear()
            if end - start > PATIENCE_SECONDS:
                row["ms"] = 1e3 * (end - begin)
                raise TimeoutError(f"{interpreted} launches interpreted after {end - start:.0f} s")
    seconds = statistics.median(taken for _, taken in steady[STEADY_CALLS // 2 :])
    row["ms"] = 1e3 * seconds
    row["full_speed_s"] = next(end for end, taken in steady if taken <= 1.1 * seconds)
    if spaces.distance(spaces.sample(xp, first_results or ()), spaces.sample(xp, results)) != 0:
        raise ValueError("the first call's results are not the last's")


def run_child(job: Job, small: bool) -> int:
    row: Figures = {}
    try:
        measure(job, small, row)
    except Exception as error:
        row["failed"] = harness.describe(error)
    print(json.dumps(row))
    return 0


def run(jobs: Sequence[Job], options: Options) -> int:
    """The processes make their inputs side by side, and then are timed one at a time."""
    if os.environ.get("OMPTENSOR_COMPILE") != "never":
        os.environ.pop("OMPTENSOR_COMPILE", None)
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    children = {
        job.name: subprocess.Popen(
            harness.run_again("--cold-child", job.name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        for job in jobs
    }

    def take_turn(job: Job, row: Figures) -> None:
        child = children[job.name]
        try:
            output, _ = child.communicate(b"\n", 4 * PATIENCE_SECONDS)
        finally:
            child.kill()
        if child.returncode:
            raise RuntimeError(f"its process ended with status {child.returncode}")
        row.update(json.loads(output))

    table = Table(options, "A new process for each job, with the driver's cache off", COLUMNS)
    try:
        for child in children.values():
            if child.stdout:
                child.stdout.readline()
        table.fill(jobs, take_turn)
    finally:
        for child in children.values():
            child.kill()
            child.wait()
    for what, key, target in (
        ("the slowest first call, s", "first_s", FIRST_CALL_TARGET),
        ("the latest full speed, s", "full_speed_s", FULL_SPEED_TARGET),
    ):
        if table.values(key):
            table.judge(what, max(table.values(key)), target, at_most=True)
    return table.finish()
