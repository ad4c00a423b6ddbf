"""Measures 100 seeded random expressions beside torch.compile and eager PyTorch.

"Ready" is the time that a new kernel takes: the first call less a steady one, with the driver's
cache off. --out keeps each expression's source. Exits with 1 if a row fails or a target is missed.
"""

import functools
import os
import statistics
import sys
import time

# The driver reads it as it starts, which loading a library may bring about.
os.environ["CUDA_CACHE_DISABLE"] = "1"

import expression_graphs
import harness
import numpy as np
from expression_graphs import FLOAT_RANGE, INTEGER_RANGE, Expression
from harness import Figures, Table
from peers import Array, PyTorch, Sample, is_float, sample_stride, share_wrong, size_of
from subject import Queue, counted, dtype_code, scope
from timing import brief_medians, host_seconds

COUNT = 100
SIZE, SMALL_SIZE = 512 << 20, 1 << 18
# A chain of 40 ops may magnify a rounding, or take another branch for it, in a few elements.
TOLERANCES, MAY_DIFFER = {"f16": 8e-3, "bf16": 6e-2, "f32": 1e-4, "f64": 1e-11}, 0.02
ABOUT_30_OPS = range(25, 36)
# Expressions for a worker, below which starting it takes longer than their compiles.
WORKER_EXPRESSIONS = 2
OUR_COLUMNS = {
    "Work": "{work}",
    "Ready, s": "{ready_s:.2f}",
    "Launches": "{launches}",
    "Host, ms": "{host_ms:.2f}",
    "ms": "{ms:.3f}",
    "% of copy": "{share:.0%}",
}
PEER_COLUMNS = {
    "Eager, ms": "{eager_ms:.3f}",
    "torch.compile, ms": "{compile_ms:.3f}",
    "Ratio": "{ratio:.2f}",
}


class Inputs:
    """Views of buffers that are made once for a dtype. A full operand is `size` bytes."""

    def __init__(self, peer: PyTorch, size: int, buffer_count: int) -> None:
        self.peer, self.size, self.buffer_count = peer, size, buffer_count
        self.buffer = functools.lru_cache(buffer_count)(self.new_buffer)

    def new_buffer(self, dtype: str, _place: int) -> Array:
        bounds = FLOAT_RANGE if is_float(dtype) else INTEGER_RANGE
        return self.peer.uniform(2 * self.size // size_of(dtype), dtype, *bounds)

    def of(self, expression: Expression) -> list[Array]:
        n = expression.columns
        m = self.size // size_of(expression.dtype) // n
        # Shape, strides and offset.
        views = {
            "dense": ((m, n), (n, 1), 0),
            "offset": ((m, n), (n + 2, 1), n + 3),
            "strided": ((m, n), (2 * n, 2), 0),
            "transposed": ((m, n), (1, m), 0),
            "row": ((n,), (1,), 0),
            "column": ((m, 1), (1, 1), 0),
        }
        return [
            self.buffer(expression.dtype, place % self.buffer_count).as_strided(*views[layout])
            for place, layout in enumerate(expression.layouts.values())
        ]


class Bench:
    def __init__(self, size: int, with_peers: bool) -> None:
        self.peer, self.with_peers = PyTorch(), with_peers
        self.inputs = Inputs(self.peer, size, expression_graphs.MAX_OPERANDS)
        self.queue = Queue(self.peer.device)
        self.bandwidth = self.peer.copy_bandwidth(size)
        self.start_seconds = self.start_compiler(size)

    def start_compiler(self, size: int) -> float:
        """The first kernel also starts the compiler and fills the pool, so it is no row's."""
        x = self.peer.uniform(size // 4, "f32", 0, 1)
        with scope(self.queue.handle) as outer:
            handle = outer.wrap(x.data_ptr(), dtype_code("f32"), *counted(x.shape), None)
            start = time.perf_counter()
            self.queue.start(lambda s: s.floor(s.cosh(handle)))
            self.queue.wait()
            return time.perf_counter() - start

    def measure(self, expression: Expression, row: Figures) -> None:
        queue, operands = self.queue, self.inputs.of(expression)
        row.update(ops=expression.op_count, reduces=bool(expression.reduction))
        row["source"] = expression.source()
        with scope(queue.handle) as outer:
            code = dtype_code(expression.dtype)
            handles = [
                outer.wrap(x.data_ptr(), code, *counted(x.shape), counted(x.stride())[0])
                for x in operands
            ]
            build = functools.partial(expression.build, operands=handles)
            launches, start = queue.launches(), time.perf_counter()
            queue.start(build)
            queue.wait()
            first_seconds = time.perf_counter() - start
            row["launches"] = queue.launches() - launches
            works = {"ms": (functools.partial(queue.start, build), queue.wait)}
            if self.with_peers:
                eager = functools.partial(expression.pytorch(), *operands)
                works["eager_ms"] = eager, self.peer.wait
                self.check(expression, operands, queue.sample(build), row)
                try:
                    compiled = functools.partial(self.peer.compile(expression.pytorch()), *operands)
                    compiled()
                    works["compile_ms"] = compiled, self.peer.wait
                except Exception as error:
                    row.setdefault("failed", f"torch.compile: {harness.describe(error)}")
            row.update({key: 1e3 * seconds for key, seconds in brief_medians(works).items()})
            row["host_ms"] = 1e3 * host_seconds(*works["ms"])
            moved = queue.result_size(build) + sum(x.nbytes for x in operands)
        row["ready_s"] = first_seconds - row["ms"] / 1e3
        row["share"] = 1e3 * moved / self.bandwidth / row["ms"]
        for key, peer in ("ratio", "compile_ms"), ("eager_ratio", "eager_ms"):
            if peer in row:
                row[key] = row[peer] / row["ms"]

    def check(
        self, expression: Expression, operands: list[Array], found: Sample, row: Figures
    ) -> None:
        """Against eager PyTorch, which rounds after each op too."""
        if expression.reduction == "argmax":
            # Near ties may fall either way, so the elements that the indices name are compared.
            values = expression.pytorch(reduced=False)(*operands)
            lines = {None: values.reshape(1, -1), 0: values.T, 1: values}[expression.axis]
            lines = lines[:: sample_stride(len(lines))]
            if found.min() < 0 or found.max() >= lines.shape[1]:
                raise ValueError("an index is out of range")
            indices = self.peer.module.as_tensor(found, device=lines.device)
            found = self.peer.sample(lines.gather(1, indices[:, None]))
            expected = self.peer.sample(lines.amax(1))
        else:
            expected = self.peer.sample(expression.pytorch()(*operands))
        tolerance = TOLERANCES.get(expression.dtype, 0)
        scale = max(1, float(np.abs(expected).mean()))
        row["wrong"] = share_wrong(found, expected, tolerance, scale)
        if not np.isfinite(expected).all():
            row["failed"] = "the peer's result is not finite"
        elif row["wrong"] > (MAY_DIFFER if tolerance else 0):
            row["failed"] = f"{row['wrong']:.2%} of the elements are not the peer's"


def summarise(table: Table, start_seconds: float) -> None:
    slow = sorted((row for row in table.rows if "share" in row), key=lambda r: r.get("ratio", 9))
    if table.values("ratio"):
        table.print_heading()
        for row in slow[:10]:
            table.print_row(row)
        print()
    table.judge_ratios("times torch.compile", table.values("ratio"), 0.95, 0.6)
    table.judge_ratios("times eager", table.values("eager_ratio"), 0, 0)
    table.judge_ratios("share of the copy", table.values("share"), 0, 0)
    print(f"- the process's first kernel, ready: {start_seconds:.2f} s")
    for kind, reduces, target in ("maps", False, 0.25), ("reductions", True, 0.5):
        times = [r["ready_s"] for r in slow if r["reduces"] == reduces and r["ops"] in ABOUT_30_OPS]
        if times:
            what = (
                f"{len(times)} {kind} of 25 to 35 ops, ready in at most {max(times):.2f} s; median"
            )
            table.judge(what, statistics.median(times), target, at_most=True)


def main() -> int:
    parser = harness.new_parser(__doc__, deadline=240)
    harness.add_warm_up_options(parser)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    harness.set_environment()
    drawn = [expression_graphs.draw(number, options.seed) for number in range(COUNT)]
    expressions = harness.select(sorted(drawn, key=lambda x: x.dtype), options)
    size = SMALL_SIZE if options.small else SIZE
    if options.warm or not options.no_peers:
        # torch.compile's kernels depend on the shapes, so only the buffers can be fewer.
        inputs = functools.cache(lambda: Inputs(PyTorch(), size, 1))

        def compile_peer(expression: Expression) -> None:
            inputs().peer.compile(expression.pytorch())(*inputs().of(expression))

        harness.warm_up(expressions, options, compile_peer, WORKER_EXPRESSIONS)
    bench = Bench(size, not options.no_peers)
    setting = (
        f"{bench.queue.name}; PyTorch {bench.peer.version}; operands of {size / 2**20:g} MiB; "
        f"copy {bench.bandwidth / 1e9:,.0f} GB/s; seed {options.seed}"
    )
    table = Table(options, setting, OUR_COLUMNS | ({} if options.no_peers else PEER_COLUMNS))
    table.fill(expressions, bench.measure)
    summarise(table, bench.start_seconds)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
