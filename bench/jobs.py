"""Measures twenty whole jobs beside eager PyTorch and torch.compile. Two are in C.

"Host" is the time that Python takes to build a call's graph and queue it. "Peak" is the memory that
a call takes beyond its inputs. Exits with 1 if a job fails or a target is missed.
"""

import argparse
import contextlib
import functools
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import c_jobs
import field_jobs
import grid_jobs
import harness
import job_cold
import learning_jobs
import particle_jobs
import quantum_jobs
import spaces
import statistics_jobs
from harness import Figures, Options, Table
from job import Array, Job, Made, Results
from peers import PyTorch
from timing import Timer, host_seconds, medians

# Memory bounds these.
FIRST_EIGHT = [
    learning_jobs.gpt_prefill,
    grid_jobs.euler3d,
    grid_jobs.cg_stencil,
    particle_jobs.md_forces,
    particle_jobs.pic_push,
    statistics_jobs.black_scholes,
    statistics_jobs.monte_carlo,
    learning_jobs.mlp_adam,
]
PRODUCT_BOUND = [quantum_jobs.ccsd, quantum_jobs.dmrg_matvec, learning_jobs.conv2d]
HOST_BOUND = [learning_jobs.gpt_decode, grid_jobs.cg_tiny]
SCATTERS_AND_TRANSFORMS = [grid_jobs.cg_csr, grid_jobs.spectral, statistics_jobs.histogram]
SIXTEEN = [*FIRST_EIGHT, *PRODUCT_BOUND, *HOST_BOUND, *SCATTERS_AND_TRANSFORMS]
OTHER_FIELDS = [
    field_jobs.lattice_boltzmann,
    field_jobs.mixture_em,
    field_jobs.maxwell,
    field_jobs.neurons,
]
JOBS = [*SIXTEEN, *OTHER_FIELDS]
BUILD = Path(os.environ.get("OMPTENSOR_BUILD", Path(__file__).resolve().parent.parent / "build"))
# For each process: a job has up to some dozens of kernels.
COMPILE_THREADS = 4
PEERS = {"eager": "eager_ratio", "torch.compile": "compile_ratio"}
COLUMNS = {
    "Job": "{work}",
    "ms": "{ms:.3f}",
    "Eager, ms": "{eager_ms:.3f}",
    "torch.compile, ms": "{compile_ms:.3f}",
    "Times eager": "{eager_ratio:.3g}",
    "Times torch.compile": "{compile_ratio:.3g}",
    "Launches": "{launches}",
    "Host, ms": "{host_ms:.2f}",
    "Peak, MB": "{peak_mb:.0f}",
    "Eager's peak, MB": "{eager_peak_mb:.0f}",
}


def parse() -> Options:
    parser = harness.new_parser(__doc__, deadline=240)
    harness.add_warm_up_options(parser)
    add = parser.add_argument
    add("--no-compile", action="store_true", help="leave torch.compile out")
    add("--cpu", action="store_true", help="on the CPU, with NumPy as the eager peer")
    add("--f32", action="store_true", help="use f32 for bf16, as NumPy has to")
    add("--traces", type=Path, metavar="FILE", help="write each job's launches there")
    add("--cold", action="store_true", help="time each job's start, in a process of its own")
    add("--cold-child", help=argparse.SUPPRESS)
    return parser.parse_args()


class Bench:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.torch = None if options.no_peers or options.cpu else PyTorch()
        self.theirs = spaces.torch_space(self.torch.place) if self.torch else None
        if options.cpu and not options.no_peers:
            self.theirs = spaces.numpy_space()
        self.ours = spaces.omptensor_space(options.f32)

    def watch_ours(self, job: Job, call: Callable[[], Results], row: Figures) -> list[Array]:
        import omptensor

        device, lines = omptensor.device(), list[str]()
        device.wait()
        device.trim()
        before = device.bytes_in_use
        device.trace(lines.append)
        try:
            results = call()
            self.ours.start(results)
            self.ours.wait()
        finally:
            device.trace(None)
        row["launches"] = len(lines)
        row["peak_mb"] = (device.peak_bytes_in_use - before) / 1e6
        if self.options.traces:
            with self.options.traces.open("a") as file:
                print(f"## {job.name}", *lines, "", sep="\n", file=file)
        return spaces.sample(self.ours, results) if self.theirs else []

    def watch_c(self, runner: c_jobs.Runner, row: Figures) -> list[Array]:
        before = runner.counter("BYTES_IN_USE")
        runner.call()
        row["launches"] = runner.counter("LAUNCHES")
        row["peak_mb"] = (runner.counter("PEAK_BYTES_IN_USE") - before) / 1e6
        return spaces.sample(spaces.numpy_space(), runner.fetch()) if self.theirs else []

    def watch_eager(self, call: Callable[[], Results], row: Figures) -> list[Array]:
        expected = spaces.sample(self.theirs, call())
        if self.torch and self.torch.place == "cuda":
            # A second call, since cuDNN's autotuner takes memory in the first.
            cuda = self.torch.module.cuda
            cuda.empty_cache()
            cuda.reset_peak_memory_stats()
            before = cuda.memory_allocated()
            call()
            row["eager_peak_mb"] = (cuda.max_memory_allocated() - before) / 1e6
        return expected

    def measure(self, job: Job, made: Made, row: Figures) -> None:
        step, host_inputs = made
        if job.in_c:
            with contextlib.closing(c_jobs.Runner(job.name, host_inputs)) as runner:
                self.compare(job, made, self.watch_c(runner, row), (runner.call, runner.wait), row)
            return
        ours = self.ours
        call = functools.partial(step, ours, *spaces.place(ours, host_inputs))
        found = self.watch_ours(job, call, row)
        self.compare(job, made, found, (lambda: ours.start(call()), ours.wait), row)

    def compare(self, job: Job, made: Made, found: list[Array], work: Any, row: Figures) -> None:
        """`work` is our call and our wait."""
        (step, host_inputs), theirs = made, self.theirs
        works: dict[str, Any] = {"ms": work}
        if theirs:
            inputs = spaces.place(theirs, host_inputs)
            eager = functools.partial(step, theirs, *inputs)
            works["eager_ms"] = eager, theirs.wait
            expected = self.watch_eager(eager, row)
            row["error"] = spaces.distance(found, expected)
            if not row["error"] <= job.tolerance:
                row["failed"] = f"its results are {row['error']:.1e} from the eager peer's"
        if self.torch and not self.options.no_compile:
            try:
                compiled = functools.partial(
                    self.torch.compile(step, COMPILE_THREADS), theirs, *inputs
                )
                row["compile_error"] = spaces.distance(spaces.sample(theirs, compiled()), expected)
                works["compile_ms"] = compiled, self.torch.wait
            except Exception as error:
                row.setdefault("failed", f"torch.compile: {harness.describe(error)}")
        seconds = medians(*(Timer(*work) for work in works.values()), samples=5)
        row.update({key: 1e3 * taken for key, taken in zip(works, seconds, strict=True)})
        row["host_ms"] = 1e3 * host_seconds(*works["ms"])
        for peer in "eager", "compile":
            if f"{peer}_ms" in row:
                row[f"{peer}_ratio"] = row[f"{peer}_ms"] / row["ms"]


def summarise(table: Table, on_cpu: bool) -> None:
    """Each target is a geometric mean and a lowest ratio."""
    eager, compiled = ((2, 1), (0, 0)) if on_cpu else ((2, 0), (1, 0.7))
    for what, jobs, targets in (
        ("the first eight", FIRST_EIGHT, (eager, compiled)),
        ("the sixteen", SIXTEEN, ((0, 0), (0, 0))),
        ("the other fields", OTHER_FIELDS, ((0, 0), (0, 0))),
    ):
        rows = [row for row in table.rows if row["work"] in {job.name for job in jobs}]
        for (peer, key), target in zip(PEERS.items(), targets, strict=True):
            table.judge_ratios(
                f"{what}, times {peer}", [row[key] for row in rows if key in row], *target
            )
        peaks = [row["peak_mb"] / row["eager_peak_mb"] for row in rows if row.get("eager_peak_mb")]
        if peaks and jobs is FIRST_EIGHT:
            table.judge(f"{what}, the most memory, times eager's", max(peaks), 1.25, at_most=True)


def main() -> int:
    options = parse()
    sys.path.insert(0, str(BUILD / "tests/bindings/site"))
    if options.cpu:
        os.environ["OMPTENSOR_DEVICE"] = "cpu"
        harness.use_one_core()
    jobs = harness.select(JOBS, options)
    if options.cold_child:
        (job,) = (job for job in jobs if job.name == options.cold_child)
        return job_cold.run_child(job, options.small)
    if options.cold:
        return job_cold.run([job for job in jobs if not job.in_c], options)
    harness.set_environment()

    def compile_peer(job: Job) -> None:
        peer, (step, inputs) = PyTorch(), job.make(options.small)
        xp = spaces.torch_space(peer.place)
        peer.compile(step, COMPILE_THREADS)(xp, *spaces.place(xp, inputs))

    if options.warm or not (options.no_peers or options.no_compile or options.cpu):
        harness.warm_up(jobs, options, compile_peer)
    with ThreadPoolExecutor() as threads:
        made = {job.name: threads.submit(job.make, options.small) for job in jobs}
        bench = Bench(options)
    if options.traces:
        options.traces.write_text("")
    import omptensor

    peer = (
        f"PyTorch {bench.torch.version}" if bench.torch else "NumPy" if bench.theirs else "no peer"
    )
    table = Table(options, f"{omptensor.device()}; {peer}", COLUMNS)
    table.fill(jobs, lambda job, row: bench.measure(job, made.pop(job.name).result(), row))
    summarise(table, options.cpu)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
