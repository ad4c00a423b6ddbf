"""Times one elementwise op in one dtype beside a peer's, and checks it."""

import functools
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from census_ops import CASTABLE, Domain, Op, peer_function
from harness import Figures
from peers import Array, Peer, is_float, share_wrong, size_of
from subject import Build, Queue, Scope, counted, dtype_code, scope
from timing import brief_medians

# These catch a wrong result; the suites test accuracy. The peers' special functions are rough.
TOLERANCES = {"f16": 4e-3, "bf16": 3e-2, "f32": 1e-5, "c64": 1e-5, "f64": 1e-12, "c128": 1e-12}
SPECIAL_TOLERANCES = TOLERANCES | {"f32": 2e-4, "f64": 2e-6}
# The peers round a quotient before they take its whole part, so a few come out one off.
QUOTIENTS, QUOTIENTS_OFF = ("floor_divide", "truncate_divide"), 0.02
# On the CPU, a library that would take longer than this for a call is timed on fewer elements.
CPU_CALL_SECONDS, PROBE_COUNT = 0.04, 1 << 16

warnings.filterwarnings("ignore", "Casting complex values to real")


@dataclass(frozen=True)
class Pair:
    op: Op
    dtype: str
    # Of a cast.
    target: str | None = None

    @property
    def name(self) -> str:
        return f"{self.op.name} {self.dtype}" + (f" to {self.target}" if self.target else "")

    def count(self, size: int) -> int:
        """The elements of an operand, or of a cast's wider side, of `size` bytes."""
        return size // max(size_of(self.dtype), size_of(self.target or self.dtype))


def cast_pair(dtype: str, target: str) -> Pair:
    return Pair(Op("cast", (dtype,), (CASTABLE,)), dtype, target)


def columns(peer: str | None) -> dict[str, str]:
    ours = {"Work": "{work}", "ms": "{ms:.3f}", "% of copy": "{share:.0%}"}
    return ours | ({f"{peer}, ms": "{peer_ms:.3f}", "Ratio": "{ratio:.2f}"} if peer else {})


class PairBench:
    """Operands are `size` bytes. Take the pairs a dtype at a time, so that they are reused."""

    def __init__(self, peer: Peer, size: int, with_peer: bool) -> None:
        self.peer, self.size, self.with_peer = peer, size, with_peer
        self.queue = Queue(peer.device)
        self.operand = functools.lru_cache(16)(self.new_operand)

    @functools.cached_property
    def bandwidth(self) -> float:
        return self.peer.copy_bandwidth(self.size)

    def setting(self) -> str:
        return (
            f"{self.queue.name}; {self.peer.name} {self.peer.version}; "
            f"operands of {self.size / 2**20:g} MiB; copy {self.bandwidth / 1e9:,.0f} GB/s"
        )

    def new_operand(self, dtype: str, domain: Domain, place: int) -> Array:
        low, high = domain.floats if is_float(dtype) else domain.integers
        x = self.peer.uniform(
            self.size // size_of(dtype), dtype, max(low, 0) if dtype == "u8" else low, high
        )
        if domain.whole:
            x = self.peer.module.floor(x)
            self.peer.wait()
        return x

    def operands(self, pair: Pair, count: int) -> list[Array]:
        return [
            x if isinstance(x, int) else self.operand(x.dtype or pair.dtype, x, place)[:count]
            for place, x in enumerate(pair.op.operands)
        ]

    def ours(self, outer: Scope, pair: Pair, count: int) -> Build:
        arguments = [
            outer.scalar(x)
            if isinstance(domain, int)
            else outer.wrap(
                self.peer.address(x),
                dtype_code(domain.dtype or pair.dtype),
                *counted([count]),
                None,
            )
            for domain, x in zip(pair.op.operands, self.operands(pair, count), strict=True)
        ]
        arguments += [dtype_code(pair.target)] if pair.target else []
        return lambda s: int(getattr(s, pair.op.name)(*arguments))

    def theirs(self, pair: Pair, count: int) -> Callable[[], Array]:
        operands = self.operands(pair, count)
        if pair.target:
            return functools.partial(self.peer.cast, operands[0], pair.target)
        return functools.partial(peer_function(self.peer, pair.op.name), *operands)

    def compile(self, pair: Pair) -> None:
        """Runs both sides once."""
        count = pair.count(self.size)
        if self.with_peer and self.expected(pair, count) is None:
            return
        with scope(self.queue.handle) as outer:
            self.queue.start(self.ours(outer, pair, count))
            self.queue.wait()

    def expected(self, pair: Pair, count: int) -> Array | None:
        """A sample of the peer's result, or None if it lacks the pair."""
        try:
            return self.peer.sample(self.theirs(pair, count)())
        except RuntimeError as error:
            if isinstance(error, NotImplementedError) or "not implemented for" in str(error):
                return None
            raise

    def timed_count(self, count: int, prepare: Callable[[int], Callable[[], object]]) -> int:
        """Work that memory bounds is always timed on all the elements."""
        if self.peer.device != "cpu" or count <= PROBE_COUNT:
            return count
        work, seconds = prepare(PROBE_COUNT), []
        for _ in range(3):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
        fitting = int(CPU_CALL_SECONDS / min(seconds)) * PROBE_COUNT
        return count if fitting >= count else max(PROBE_COUNT, fitting // 8)

    def measure(self, pair: Pair, row: Figures) -> None:
        count, queue = pair.count(self.size), self.queue
        with scope(queue.handle) as outer:

            def ours(count: int) -> Callable[[], object]:
                return functools.partial(queue.start, self.ours(outer, pair, count))

            counts = {}
            if self.with_peer:
                counts["peer_ms"] = self.timed_count(count, functools.partial(self.theirs, pair))
                expected = self.expected(pair, counts["peer_ms"])
                if expected is None:
                    row["left_out"] = "the peer lacks it"
                    return
            counts["ms"] = self.timed_count(count, ours)
            works = {"ms": (ours(counts["ms"]), queue.wait)}
            if self.with_peer:
                found = queue.sample(self.ours(outer, pair, counts["peer_ms"]))
                self.check(pair, found, expected, row)
                works["peer_ms"] = self.theirs(pair, counts["peer_ms"]), self.peer.wait
            before = queue.launches()
            works["ms"][0]()
            if queue.launches() == before:
                row["left_out"] = "it needs no launch"
                return
            for key, seconds in brief_medians(works).items():
                row[key] = 1e3 * seconds * count / counts[key]
            moved = queue.result_size(self.ours(outer, pair, count))
        moved += sum(x.nbytes for x in self.operands(pair, count) if not isinstance(x, int))
        row["share"] = 1e3 * moved / self.bandwidth / row["ms"]
        if self.with_peer:
            row["ratio"] = row["peer_ms"] / row["ms"]

    def check(self, pair: Pair, found: Array, expected: Array, row: Figures) -> None:
        tolerances = SPECIAL_TOLERANCES if pair.op.is_special else TOLERANCES
        wrong = share_wrong(found, expected, tolerances.get(pair.target or pair.dtype, 0))
        is_quotient = pair.op.name in QUOTIENTS and is_float(pair.dtype)
        if wrong > (QUOTIENTS_OFF if is_quotient else 0):
            row["failed"] = f"{wrong:.3%} of the elements are not the peer's"
