"""Prints include/omptensor/device/coefficients.h, before clang-format. It needs mpmath.

Each fit is the shortest polynomial that meets the tolerance, by weighted least squares on Chebyshev
nodes, which is close to minimax.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import mpmath as mp

mp.mp.dps = 50
Real = Any
Function = Callable[[Real], Real]

NODES = [mp.cospi((k + mp.mpf(0.5)) / 64) for k in range(64)]


@dataclass
class Precision:
    name: str
    c_type: str
    tolerance: float

    def literals(self, values: Sequence[Real]) -> str:
        single = self.c_type == "float"
        return ", ".join(f"{float(v):.9e}F" if single else repr(float(v)) for v in values)


F32, F64 = Precision("f32", "float", 2**-25), Precision("f64", "double", 2**-54)


def least_squares(values: list[Real], allowed: list[Real], slope: Real, shift: Real) -> list[Real]:
    """Powers of u, where slope u + shift runs over NODES. Forsythe's recurrence adds one degree at
    a time, until each error is within what is allowed."""
    residual = [v / a for v, a in zip(values, allowed, strict=True)]
    # An orthogonal polynomial is its weighted values at the nodes, followed by its powers.
    size = len(NODES)
    current = [1 / a for a in allowed] + [1] + [0] * size
    previous, previous_norm = [0] * len(current), 1
    powers = [mp.mpf(0)] * (size + 1)
    for degree in range(size // 2 + 8):
        at_nodes, terms = current[:size], current[size:]
        norm = mp.fdot(at_nodes, at_nodes)
        share = mp.fdot(residual, at_nodes) / norm
        residual = [r - share * p for r, p in zip(residual, at_nodes, strict=True)]
        powers = [c + share * p for c, p in zip(powers, terms, strict=True)]
        if max(map(abs, residual)) < 1:
            return powers[: degree + 1]
        raised = [t * p for t, p in zip(NODES, at_nodes, strict=True)]
        centre = mp.fdot(raised, at_nodes) / norm
        raised += [slope * a + shift * b for a, b in zip([0, *terms[:-1]], terms, strict=True)]
        following = [
            r - centre * p - norm / previous_norm * q
            for r, p, q in zip(raised, current, previous, strict=True)
        ]
        current, previous, previous_norm = following, current, norm
    raise ValueError("the interval is too wide")


def fit(
    name: str,
    note: str,
    f: Function,
    interval: tuple[Real, Real],
    scale: Function | None = None,
    *,
    centred: bool = False,
    precisions: Sequence[Precision] = (F32, F64),
) -> Iterator[str]:
    """The error at x is measured against scale(x), or else against f(x). A centred fit is in powers
    of the distance from the interval's middle."""
    low, high = map(mp.mpf, interval)
    middle, radius = (low + high) / 2, (high - low) / 2
    points = [middle + radius * t for t in NODES]
    values = [f(x) for x in points]
    scales = [abs(s) for s in (map(scale, points) if scale else values)]
    for p in precisions:
        allowed = [p.tolerance * s for s in scales]
        powers = least_squares(values, allowed, 1 / radius, 0 if centred else -middle / radius)
        variable = f"x - {p.literals([middle])}" if centred else "x"
        yield (
            f"/* {note}, on [{mp.nstr(low, 6)}, {mp.nstr(high, 6)}] */\n"
            f"OT_INLINE {p.c_type} ot_fit_{name}_{p.name}({p.c_type} x) {{\n"
            f"static const {p.c_type} powers[] = {{{p.literals(powers)}}};\n"
            f"return ot_horner_{p.name}(powers, {len(powers)}, {variable});\n}}"
        )


def table(name: str, note: str, rows: Sequence[Sequence[Real]]) -> str:
    text = ", ".join(f"{{{F64.literals(row)}}}" for row in rows)
    return (
        f"/* {note} */\nOT_INLINE double ot_{name}(uint64_t row, int column) {{\n"
        f"static const double rows[][{len(rows[0])}] = {{{text}}};\nreturn rows[row][column];\n}}"
    )


def in_square(f: Function) -> Function:
    return lambda u: f(mp.sqrt(u))


def in_inverse(f: Function) -> Function:
    return lambda v: f(1 / v)


def in_inverse_square(f: Function) -> Function:
    return in_square(in_inverse(f))


def in_doubles(value: Real, count: int) -> list[float]:
    parts: list[float] = []
    for _ in range(count):
        parts.append(float(value - mp.fsum(parts)))
    return parts


def odd_fit(name: str, high: Real) -> Iterator[str]:
    f = getattr(mp, name)
    note = f"({name}(x) - x) / x^3 in x^2"
    rest = in_square(lambda x: (f(x) - x) / x**3)
    return fit(name, note, rest, (0, high**2), lambda u: 0.5 / u)


def elementary_fits() -> Iterator[str]:
    note = "(expm1(x) - x) / x^2"
    yield from fit(
        "expm1", note, lambda x: (mp.expm1(x) - x) / x**2, (-0.35, 0.35), lambda x: 0.6 / x
    )
    yield from odd_fit("atanh", 0.172)
    yield from fit(
        "atanh_rest",
        "(atanh(x) - x - x^3 / 3) / x^5 in x^2",
        in_square(lambda x: (mp.atanh(x) - x - x**3 / 3) / x**5),
        (0, 0.172**2),
        lambda u: 2**-12 / u**2,
        precisions=[F64],
    )
    for name, high in ("sinh", 1), ("sin", 0.8), ("asin", 0.5), ("atan", 1):
        yield from odd_fit(name, high)
    cosine = in_square(lambda x: (mp.cos(x) - 1) / x**2)
    yield from fit("cos", "(cos(x) - 1) / x^2 in x^2", cosine, (0, 0.64), lambda u: 0.25 / u)
    sine = in_square(lambda x: mp.sinpi(x) / x)
    yield from fit("sin_pi", "sin(pi x) / x in x^2", sine, (0, 0.25))


def reduction_tables() -> Iterator[str]:
    """2 / pi, without the leading bits that give whole turns for a row's exponents."""
    with mp.workprec(1400):
        narrow = [in_doubles(mp.fmod(2 / mp.pi, mp.ldexp(1, 24 - 16 * n)), 2) for n in range(8)]
        wide = []
        for n in range(32):
            bits = mp.fmod(mp.ldexp(2 / mp.pi, 32 * n), 2**53)
            wide.append([mp.nint(bits), *in_doubles(bits - mp.nint(bits), 3)])
    yield table("two_over_pi_f32", "2 / pi modulo 2^(24 - 16 row), as a sum", narrow)
    note = "2^(32 row) 2 / pi modulo 2^53, as a sum that starts with a whole number"
    yield table("two_over_pi_f64", note, wide)


def gamma_fits() -> Iterator[str]:
    def stirling(x: Real) -> Real:
        return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x

    note = "lgamma(1 + x) / (x (x - 1))"
    yield from fit(
        "lgamma", note, lambda x: mp.loggamma(1 + x) / (x * (x - 1)), (0, 2), centred=True
    )
    note = "x (lgamma(x) - (x - 1/2) log(x) + x - log(2 pi) / 2) in 1/x^2"
    yield from fit("stirling", note, in_inverse_square(stirling), (0, 1 / 16), lambda _: 1)
    root = mp.findroot(mp.digamma, 1.46)
    note = "digamma(x) / (x - its positive root)"
    yield from fit("digamma", note, lambda x: mp.digamma(x) / (x - root), (1, 2), centred=True)
    note = "x^2 (log(x) - digamma(x) - 1 / (2 x)) in 1/x^2"
    far = in_inverse_square(lambda x: (mp.log(x) - mp.digamma(x) - 0.5 / x) * x**2)
    yield from fit("digamma_far", note, far, (0, 1 / 9), lambda u: 0.5 / u)
    note = "x^3 (trigamma(x) - 1 / x - 1 / (2 x^2)) in 1/x^2"
    far = in_inverse_square(lambda x: (mp.psi(1, x) - 1 / x - 0.5 / x**2) * x**3)
    yield from fit("trigamma_far", note, far, (0, 1 / 9), lambda u: 2 / u)
    bernoulli = [mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, 13)]
    yield table("bernoulli", "B2 / 2!, B4 / 4!, ...", [bernoulli])
    note = "(atanh(x) - x) / x^3 in x^2"
    rest = in_square(lambda x: (mp.atanh(x) - x) / x**3)
    yield from fit("atanh_wide", note, rest, (0, 1 / 9), precisions=[F64])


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
        rows.append(c[:17])
        slope = [n * value for n, value in enumerate(c)][1:]
        c = [slope[n] - slope[0] * eta_over_u[n] for n in range(1, len(slope))]
    yield f"enum {{ OT_TEMME_ROWS = {len(rows)}, OT_TEMME_COLUMNS = {len(rows[0])} }};"
    yield table("temme", "Temme's c_k(eta), as power series", rows)


def erfinv_quotient(w: Real) -> Real:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    if w < 20:
        return mp.erfinv(x) / x
    log_complement = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, mp.sqrt(w)) / x


def erf_fits() -> Iterator[str]:
    def logarithm(x: Real) -> Real:
        return -mp.log(mp.erfc(x)) / x - 1

    def scaled(t: Real) -> Real:
        x = 4 * t / (1 - t)
        return mp.erfc(x) * mp.exp(x * x) * (x + 4)

    def tail(u: Real) -> Real:
        return erfinv_quotient(mp.exp(u)) * mp.exp(-u / 2)

    for precision, erf_end, erfc_end, tail_end in (F32, 4, 0.75, 4.75), (F64, 6, 0.875, 6.75):
        only = [precision]
        yield from fit(
            "erf",
            "-log(erfc(x)) / x - 1",
            logarithm,
            (0, erf_end),
            lambda x: mp.erf(x) / mp.erfc(x) / x,
            precisions=only,
        )
        note = "(x + 4) erfc(x) exp(x^2) in x / (x + 4)"
        yield from fit("erfc", note, scaled, (0, erfc_end), centred=True, precisions=only)
        note = "erfinv(x) / (x sqrt(w)) in log(w)"
        yield from fit("erfinv_far", note, tail, (3, tail_end), centred=True, precisions=only)
    note = "erfinv(x) / x in w = -log(1 - x^2)"
    yield from fit("erfinv", note, erfinv_quotient, (0, 6.25), lambda _: 2, centred=True)
    note = "erfinv(x) / x in sqrt(w)"
    yield from fit("erfinv_tail", note, lambda r: erfinv_quotient(r * r), (2.5, 4.75), centred=True)


def bessel_fits(n: int) -> Iterator[str]:
    @cache
    def hankel(x: Real) -> Real:
        wave = mp.mpc(mp.besselj(n, x), mp.bessely(n, x))
        return wave * mp.sqrt(x / 2) * mp.expj((2 * n + 1) * mp.pi / 4 - x)

    def scaled_k(x: Real) -> Real:
        return mp.besselk(n, x) * mp.exp(x) * mp.sqrt(x)

    def regular_k(x: Real) -> Real:
        return (mp.besselk(n, x) + (-1) ** n * mp.log(x) * mp.besseli(n, x)) * x**n

    def regular_y(x: Real) -> Real:
        at_zero = 2 / mp.pi * (-1 / x if n else mp.euler - mp.ln2)
        singular = 2 / mp.pi * mp.log(x) * mp.besselj(n, x)
        return (mp.bessely(n, x) - singular - at_zero) * x ** (n - 2)

    over, times = " / x" * n, "x " * n
    small_i = in_square(lambda x: mp.besseli(n, x) / x**n)
    yield from fit(f"i{n}", f"I{n}(x){over} in x^2", small_i, (0, 64))
    yield from fit(f"i{n}_small", f"I{n}(x){over} in x^2", small_i, (0, 1))
    scaled_i = in_inverse(lambda x: mp.besseli(n, x) * mp.exp(-x) * mp.sqrt(x))
    note = f"sqrt(x) I{n}(x) exp(-x) in 1/x"
    yield from fit(f"i{n}_far", note, scaled_i, (0, 0.125), centred=True)
    note = f"{times}K{n}(x), less its logarithmic term, in x^2"
    yield from fit(f"k{n}", note, in_square(regular_k), (0, 1), lambda _: 0.4)
    note = f"sqrt(x) K{n}(x) exp(x) in 1 / sqrt(x)"
    yield from fit(f"k{n}_far", note, lambda r: scaled_k(r**-2), (0, 1), centred=True)
    small_j = in_square(lambda x: mp.besselj(n, x) / x**n)
    note = f"J{n}(x){over} in x^2"
    yield from fit(f"j{n}", note, small_j, (0, 16), lambda _: 0.25 / 4**n, centred=True)
    note = f"{times}Y{n}(x) / x^2, less its singular terms, in x^2"
    yield from fit(
        f"y{n}", note, in_square(regular_y), (0, 16), lambda _: 0.01 * 5**n, centred=True
    )
    note = f"Hankel's P{n}(x) / sqrt(pi) in 1/x^2"
    yield from fit(f"p{n}", note, in_inverse_square(lambda x: hankel(x).real), (0, 1 / 16))
    note = f"Hankel's x Q{n}(x) / sqrt(pi) in 1/x^2"
    across = in_inverse_square(lambda x: hankel(x).imag * x)
    yield from fit(f"q{n}", note, across, (0, 1 / 16), lambda u: 0.5 / mp.sqrt(u))


def main() -> None:
    print("/* Written by tools/make_coefficients.py. */")
    print("#ifndef OMPTENSOR_DEVICE_COEFFICIENTS_H\n#define OMPTENSOR_DEVICE_COEFFICIENTS_H\n")
    print("#include <omptensor/device/polynomial.h>\n\n#pragma omp begin declare target\n")
    families = elementary_fits(), reduction_tables(), gamma_fits(), temme_tables(), erf_fits()
    for family in *families, bessel_fits(0), bessel_fits(1):
        print("\n\n".join(family), end="\n\n")
    print("#pragma omp end declare target\n\n#endif")


if __name__ == "__main__":
    main()
