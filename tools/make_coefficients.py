"""Prints include/omptensor/device/coefficients.h, before clang-format. It needs mpmath.

Each table is the shortest Chebyshev interpolant that meets the tolerance, as powers of a variable
that runs over [-1, 1].
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import mpmath as mp

mp.mp.dps = 60
Real = Any
Function = Callable[[Real], Real]

NODES = 56
TOLERANCE = {"double": mp.mpf(2) ** -56, "float": mp.mpf(2) ** -25}


def interpolate(f: Function, low: Real, high: Real, tolerance: Real, scale: Real) -> list[Real]:
    angles = [mp.pi * (k + mp.mpf(0.5)) / NODES for k in range(NODES)]
    values = [f((low + high) / 2 + (high - low) / 2 * mp.cos(angle)) for angle in angles]
    series = [
        mp.fsum(v * mp.cos(n * a) for v, a in zip(values, angles, strict=True))
        * min(n + 1, 2)
        / NODES
        for n in range(NODES)
    ]
    budget = tolerance * (scale or min(map(abs, values)))
    while abs(series[-1]) < budget:
        budget -= abs(series.pop())
    assert len(series) < NODES - 8, "the interval is too wide"
    powers = [mp.mpf(0)] * len(series)
    current, previous = [1], [0, 1]
    for coefficient in series:
        for n, weight in enumerate(current):
            powers[n] += coefficient * weight
        padded = [*previous, 0, 0]
        current, previous = [2 * c - padded[n] for n, c in enumerate([0, *current])], current
    return powers


def literals(values: Sequence[Real], kind: str = "double") -> str:
    return ", ".join(f"{float(v):.9e}F" if kind == "float" else repr(float(v)) for v in values)


def fit(name: str, note: str, f: Function, low: Real, high: Real, scale: Real = 0) -> str:
    kind = "float" if name.endswith("_f32") else "double"
    low, high = mp.mpf(low), mp.mpf(high)
    powers = interpolate(f, low, high, TOLERANCE[kind], scale)
    header = [2 / (high - low), -(low + high) / (high - low)]
    interval = f"[{mp.nstr(low, 6)}, {mp.nstr(high, 6)}]"
    return (
        f"/* {note}, on {interval} */\n"
        f"static const {kind} ot_fit_{name}[] = {{{literals([*header, *powers], kind)}}};"
    )


def table(name: str, note: str, values: Sequence[Real]) -> str:
    return f"/* {note} */\nstatic const double ot_{name}[] = {{{literals(values)}}};"


def lgamma_quotient(x: Real) -> Real:
    return mp.loggamma(x) / ((x - 1) * (x - 2))


def gamma_tables() -> Iterator[str]:
    note = "lgamma(x) / ((x - 1) (x - 2))"
    yield fit("lgamma", note, lgamma_quotient, 1, 3)
    yield fit("lgamma_f32", note, lgamma_quotient, 1, 4)
    root = mp.findroot(mp.digamma, 1.46)
    yield table("digamma_root", "The positive root, in two parts", [root, root - float(root)])
    yield fit("digamma", "digamma(x) / (x - root)", lambda x: mp.digamma(x) / (x - root), 1, 2)
    yield table("bernoulli", "B2, B4, ...", [mp.bernoulli(2 * k) for k in range(1, 13)])
    yield fit(
        "log_f32", "(log1p(x) - x) / x^2", lambda x: (mp.log1p(x) - x) / x**2, -1 / 3, 1 / 3, 3
    )
    yield fit(
        "sin_pi_f32", "sin(pi x) / x in x^2", lambda u: mp.sinpi(mp.sqrt(u)) / mp.sqrt(u), 0, 0.25
    )


def temme_tables() -> Iterator[str]:
    """The power series of the c_k(eta) in Temme's expansion, by DLMF 8.12.7 and 8.12.8."""
    length = 32
    # u = lambda - 1 solves u u' = eta (1 + u).
    u = [mp.mpf(0), mp.mpf(1)]
    for n in range(2, length + 1):
        cross = mp.fsum(u[k] * (n + 1 - k) * u[n + 1 - k] for k in range(2, n))
        u.append((u[n - 1] - cross) / (n + 1))
    eta_over_u = [mp.mpf(1)]
    for n in range(1, length):
        eta_over_u.append(-mp.fsum(u[k + 1] * eta_over_u[n - k] for k in range(1, n + 1)))
    c, rows = eta_over_u[1:], []
    for _ in range(6):
        rows.append(f"{{{literals(c[:17])}}}")
        slope = [n * value for n, value in enumerate(c)][1:]
        c = [slope[n] - slope[0] * eta_over_u[n] for n in range(1, len(slope))]
    yield (
        "/* Temme's c_k(eta), as power series */\n"
        f"static const double ot_temme[][17] = {{{', '.join(rows)}}};"
    )


def erfinv_quotient(w: Real) -> Real:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    if w < 20:
        return mp.erfinv(x) / x
    log_complement = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, mp.sqrt(w)) / x


def erf_tables() -> Iterator[str]:
    def quotient(u: Real) -> Real:
        return mp.erf(mp.sqrt(u)) / mp.sqrt(u)

    def scaled(x: Real) -> Real:
        return mp.erfc(x) * mp.exp(x * x)

    yield fit("erf", "erf(x) / x in x^2", quotient, 0, 1)
    yield fit("erf_f32", "erf(x) / x in x^2", quotient, 0, 1)
    yield fit("log_erfc_f32", "log2(erfc(x))", lambda x: mp.log(mp.erfc(x), 2), 1, 4, 4)
    yield fit("erfc_near", "erfc(x) exp(x^2)", scaled, 0.5, 2.5)
    yield fit("erfc_far", "x erfc(x) exp(x^2) in 1/x", lambda v: scaled(1 / v) / v, 1 / 28, 0.4)
    note = "erfinv(x) / x in w = -log(1 - x^2)"
    yield fit("erfinv", note, erfinv_quotient, 0, 4)
    yield fit("erfinv_f32", note, erfinv_quotient, 0, 6.25, 2)
    note = "erfinv(x) / x in sqrt(w)"
    yield fit("erfinv_tail_f32", note, lambda r: erfinv_quotient(r * r), 2.5, 4.75)
    for name, low, high in [("near", 2, 4), ("middle", 4, 10), ("far", 10, 28)]:
        yield fit(f"erfinv_{name}", note, lambda r: erfinv_quotient(r * r), low, high)


def bessel_tables(n: int) -> Iterator[str]:
    def in_square(f: Function) -> Function:
        return lambda u: f(mp.sqrt(u))

    def in_inverse(f: Function) -> Function:
        return lambda v: f(1 / v)

    def hankel(x: Real) -> Real:
        wave = mp.mpc(mp.besselj(n, x), mp.bessely(n, x))
        return wave * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * n + 1) * mp.pi / 4 - x)

    def scaled_k(x: Real) -> Real:
        return mp.besselk(n, x) * mp.exp(x) * mp.sqrt(x)

    def regular_k(x: Real) -> Real:
        return (mp.besselk(n, x) + (-1) ** n * mp.log(x) * mp.besseli(n, x)) * x**n

    def regular_y(x: Real) -> Real:
        return (mp.bessely(n, x) - 2 / mp.pi * mp.log(x) * mp.besselj(n, x)) * x**n

    over, times = " / x" * n, "x " * n
    yield table(
        f"i{n}_series",
        f"I{n}(x){over}, as a power series in x^2",
        [1 / (2 ** (2 * k + n) * mp.factorial(k) * mp.factorial(k + n)) for k in range(22)],
    )
    scaled_i = in_inverse(lambda x: mp.besseli(n, x) * mp.exp(-x) * mp.sqrt(x))
    yield fit(f"i{n}_far", f"sqrt(x) I{n}(x) exp(-x) in 1/x", scaled_i, 0, 0.125)
    note = f"{times}K{n}(x), less its logarithmic term, in x^2"
    yield fit(f"k{n}", note, in_square(regular_k), 0, 1)
    for name, low, high in [("near", 0.375, 1), ("far", 0, 0.375)]:
        note = f"sqrt(x) K{n}(x) exp(x) in 1/x"
        yield fit(f"k{n}_{name}", note, in_inverse(scaled_k), low, high)
    small_j = in_square(lambda x: mp.besselj(n, x) / x**n)
    yield fit(f"j{n}", f"J{n}(x){over} in x^2", small_j, 0, 9, 0.1)
    note = f"{times}Y{n}(x), less its logarithmic term, in x^2"
    yield fit(f"y{n}", note, in_square(regular_y), 0, 9, 0.1)
    yield fit(f"p{n}", f"Hankel's P{n} in 1/x", in_inverse(lambda x: hankel(x).real), 0, 1 / 3)
    yield fit(f"q{n}", f"Hankel's Q{n} in 1/x", in_inverse(lambda x: hankel(x).imag), 0, 1 / 3, 1)


def main() -> None:
    print("/* Written by tools/make_coefficients.py. For the layout of a fit, see polynomial.h. */")
    print("#ifndef OMPTENSOR_DEVICE_COEFFICIENTS_H\n#define OMPTENSOR_DEVICE_COEFFICIENTS_H\n")
    print("#pragma omp begin declare target\n")
    for tables in gamma_tables(), temme_tables(), erf_tables(), bessel_tables(0), bessel_tables(1):
        print("\n".join(tables), end="\n\n")
    print("#pragma omp end declare target\n\n#endif")


if __name__ == "__main__":
    main()
