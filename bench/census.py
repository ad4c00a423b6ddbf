"""Measures every elementwise op that PyTorch also has, in nine dtypes, and each cast between those.

Rows are named as "tanh f32" and "cast f32 to u8". Exits with 1 if one fails or a target is missed.
"""

import functools
import sys

import harness
from harness import Table

BASIC_OPS = (
    "add subtract multiply divide negative abs maximum minimum where "
    "equal not_equal less less_equal greater greater_equal cast"
).split()
BASIC_DTYPES = {"f16", "bf16", "f32", "f64", "i32", "i64"}
GPU_SIZE, CPU_SIZE, SMALL_SIZE = 512 << 20, 32 << 20, 1 << 16
# Pairs for a worker, below which starting it takes longer than their compiles.
WORKER_PAIRS = 24


def parse() -> harness.Options:
    parser = harness.new_parser(__doc__, deadline=240)
    harness.add_warm_up_options(parser)
    parser.add_argument("--cpu", action="store_true", help="on one thread, beside NumPy and SciPy")
    parser.add_argument(
        "--basic",
        action="store_true",
        help="arithmetic, comparisons, where and casts in six dtypes, judged against the copy; "
        "OMPTENSOR_COMPILE is never unless it is set",
    )
    return parser.parse_args()


def summarise(table: Table, options: harness.Options) -> None:
    shares, ratios = table.values("share"), table.values("ratio")
    if options.basic or options.no_peers:
        table.list_under("share", 0.85)
        table.judge_ratios("share of the copy", shares, 0, 0.85 if options.basic else 0)
    elif ratios:
        table.list_under("ratio", 0.95)
        if options.cpu:
            table.judge_ratios("times NumPy", ratios, 1, 0)
        else:
            level = sum(ratio >= 0.95 for ratio in ratios) / len(ratios)
            table.judge("share of pairs at 0.95 times PyTorch", level, 0.9)
            table.judge_ratios("times PyTorch", ratios, 0, 0.6)


def main() -> int:
    options = parse()
    harness.set_environment("never" if options.basic else "always")
    if options.cpu:
        harness.use_one_core()
    # The libraries read the environment as they load.
    from census_ops import NUMBERS, OPS
    from pairs import Pair, PairBench, cast_pair, columns
    from peers import NumPy, PyTorch

    dtypes = [
        dtype
        for dtype in NUMBERS
        if not (options.cpu and dtype == "bf16") and (dtype in BASIC_DTYPES or not options.basic)
    ]
    pairs = []
    for dtype in dtypes:
        pairs += [Pair(op, dtype) for op in OPS if dtype in op.dtypes]
        pairs += [cast_pair(dtype, target) for target in dtypes if target != dtype]
    pairs = harness.select(
        [p for p in pairs if p.op.name in BASIC_OPS or not options.basic], options
    )

    def new_bench(size: int) -> PairBench:
        peer = NumPy() if options.cpu else PyTorch()
        return PairBench(peer, SMALL_SIZE if options.small else size, not options.no_peers)

    if options.warm or not (options.cpu or options.basic):
        # Neither side's kernels depend on the size.
        warm_bench = functools.cache(lambda: new_bench(GPU_SIZE // 16))
        harness.warm_up(pairs, options, lambda pair: warm_bench().compile(pair), WORKER_PAIRS)
    bench = new_bench(CPU_SIZE if options.cpu else GPU_SIZE)
    table = Table(options, bench.setting(), columns(None if options.no_peers else bench.peer.name))
    table.fill(pairs, bench.measure)
    summarise(table, options)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
