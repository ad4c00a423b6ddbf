"""Measures the special functions and the halves of Eigen's GPU tests, beside its Tensor module.

Needs `make eigen-gpu`, and PyTorch for the inputs. Exits with 1 if a row fails or misses a target.
"""

import ctypes
import sys
from collections.abc import Callable

import harness
from census_ops import ANY, OPS, POSITIVE, PROBABILITY, Domain, Op
from pairs import Pair, PairBench, cast_pair, columns
from peers import Array, PyTorch, size_of
from subject import BUILD

SIZE, SMALL_SIZE = 256 << 20, 1 << 16
SPECIAL = (
    "lgamma digamma zeta polygamma igamma igammac igamma_der_a gamma_sample_der_alpha "
    "erf erfc ndtri betainc bessel_i0e bessel_i1e"
).split()
HALF = "add subtract multiply divide negative abs sqrt rsqrt exp expm1 log log1p tanh isnan".split()
ORDER = Domain((1, 6), whole=True)
# The ops that PyTorch lacks, and those that Eigen's tests call on other operands.
OWN_OPERANDS = {
    "polygamma": (ORDER, POSITIVE),
    "igamma_der_a": (POSITIVE, POSITIVE),
    "gamma_sample_der_alpha": (POSITIVE, POSITIVE),
    "betainc": (POSITIVE, POSITIVE, PROBABILITY),
    "bessel_i0e": (ANY,),
    "bessel_i1e": (ANY,),
}


class EigenBench(PairBench):
    """Eigen writes to memory from PyTorch's pool."""

    def __init__(self, size: int, with_peer: bool) -> None:
        super().__init__(PyTorch(), size, with_peer)
        self.run = ctypes.CDLL(str(BUILD / "bench/libeigen-gpu.so")).eigen_gpu_run
        self.run.restype = ctypes.c_bool

    def theirs(self, pair: Pair, count: int) -> Callable[[], Array]:
        operands = self.operands(pair, count)
        addresses = (ctypes.c_void_p * 3)(*map(self.peer.address, operands))
        name = (f"cast to {pair.target}" if pair.target else pair.op.name).encode()
        dtype = "bool" if pair.op.name == "isnan" else pair.target or pair.dtype
        like = self.peer.cast(operands[0][:0], dtype)

        def run() -> Array:
            result = like.new_empty(count)
            out = ctypes.c_void_p(self.peer.address(result))
            if not self.run(name, size_of(pair.dtype), addresses, out, count):
                raise RuntimeError("Eigen could not launch it")
            return result

        return run


def all_pairs() -> list[Pair]:
    ops = {op.name: op for op in OPS}
    ops |= {
        name: Op(name, (), operands, is_special=True) for name, operands in OWN_OPERANDS.items()
    }
    return [
        *(Pair(ops[name], dtype) for dtype in ("f32", "f64") for name in SPECIAL),
        *(Pair(ops[name], "f16") for name in HALF),
        cast_pair("f16", "f32"),
        cast_pair("f32", "f16"),
    ]


def main() -> int:
    options = harness.new_parser(__doc__, deadline=60).parse_args()
    harness.set_environment()
    pairs = harness.select(all_pairs(), options)
    bench = EigenBench(SMALL_SIZE if options.small else SIZE, not options.no_peers)
    table = harness.Table(options, bench.setting(), columns(None if options.no_peers else "Eigen"))
    table.fill(pairs, bench.measure)
    table.list_under("ratio", 0.95)
    table.judge_ratios("times Eigen", table.values("ratio"), 1, 0.5)
    return table.finish()


if __name__ == "__main__":
    sys.exit(main())
