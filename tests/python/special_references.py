"""The special functions in mpmath, and where to sample them."""

import itertools
from dataclasses import dataclass, field
from decimal import Decimal, localcontext

import mpmath as mp
import numpy as np
from scipy import special

mp.mp.dps = 40


def spread(rng, count, *ranges):
    """Equal shares from each range; uniform in the logarithm where one excludes zero."""
    share = count // len(ranges) + 1
    parts = [
        np.sign(low) * np.exp(rng.uniform(*sorted(np.log(np.abs([low, high]))), share))
        if np.sign(low) == np.sign(high)
        else rng.uniform(low, high, share)
        for low, high in ranges
    ]
    return rng.permutation(np.concatenate(parts))[:count]


def over(*ranges):
    return lambda rng, count: [spread(rng, count, *ranges)]


def gamma_points(rng, count):
    a = spread(rng, count, (1e-8, 1), (0, 20), (10, 300), (100, 1e7))
    near = np.abs(a + np.sqrt(a) * spread(rng, count, (-3, 3), (-30, 30)))
    far = np.where(a < 300, spread(rng, count, (1e-10, 1), (0, 40), (1, 800)), near)
    return [a, np.where(rng.random(count) < 0.5, near, far)]


def beta_points(rng, count):
    a, b = (spread(rng, count, (1e-8, 1), (0, 20), (10, 1000), (100, 1e6)) for _ in "ab")
    width = np.sqrt(a * b / (a + b + 1)) / (a + b)
    near = a / (a + b) + width * spread(rng, count, (-3, 3), (-20, 20))
    return [a, b, np.where((near > 0) & (near < 1), near, spread(rng, count, (0, 1), (1e-9, 1)))]


def zeta_points(rng, count):
    x, q = 1 + spread(rng, count, (1e-4, 1), (0, 30)), spread(rng, count, (0.1, 30), (1, 1e8))
    negative = rng.random(count) < 0.2
    return [np.where(negative, 2 * np.ceil(x), x), np.where(negative, -(q % 50), q)]


def polygamma_points(rng, count):
    return [np.ceil(spread(rng, count, (0, 5), (1, 60))), spread(rng, count, (0.1, 40), (1, 1e5))]


def zeta(x, q):
    """Term by term, and then by Euler-Maclaurin. The error of mpmath's own is absolute."""
    if x > 1e9:
        return mp.inf if q < 1 else mp.mpf(q == 1)
    total = 0
    while q < 2 * x + 60:
        term = q**-x
        total, q = total + term, q + 1
        if q > 1 and abs(term * (q + x)) < abs(total * (x - 1)) * 1e-35:
            return total
    rest = mp.fsum(
        mp.bernoulli(2 * j) / mp.factorial(2 * j) * mp.fprod((x + k) / q for k in range(2 * j - 1))
        for j in range(1, 14)
    )
    return total + q**-x * (q / (x - 1) + 0.5 + rest)


def with_digits_for(*arguments):
    """Enough that a huge logarithm has a fraction, and that 1 - x leaves some of a tiny number."""
    return mp.workdps(max(mp.mp.dps, 30 + int(sum(abs(mp.log10(x)) for x in arguments))))


def summed(ratio, *arguments):
    """1 + r(0) + r(0) r(1) + ..., for ratios that end up below one. Decimals are the quicker."""
    digits = mp.mp.dps + 5
    with localcontext(prec=digits):
        arguments = [Decimal(mp.nstr(value, digits)) for value in arguments]
        total = term = Decimal(1)
        n = 0
        while total + term != total:
            term *= ratio(n, *arguments)
            total += term
            n += 1
    return mp.mpf(str(total))


def log_gamma(x):
    """To 40 places, however large or small x is. mpmath's own is slow at hundreds of digits."""
    if x > 1e15:
        return (x - 0.5) * mp.log(x) - x + mp.log(2 * mp.pi) / 2 + 1 / (12 * x)
    if x < 1e-30:
        return -mp.log(x) - mp.euler * x
    with mp.workdps(min(mp.mp.dps, 90)):
        return mp.loggamma(x)


def log_beta(a, b):
    small, large = sorted([a, b])
    if small < 1e-30 and small < 1e-25 * large:
        with mp.workdps(40):
            slope = mp.digamma(large)
        return log_gamma(small) - small * slope
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b)


def density(a, x):
    with with_digits_for(max(a, x, 1)):
        logarithm = (a - 1) * mp.log(x) - x - log_gamma(a)
    return mp.exp(logarithm)


def igamma(a, x):
    if x > max(a, 1):
        return 1 - igammac(a, x)
    return density(a, x) * x / a * summed(lambda n, a, x: x / (a + n + 1), a, x)


def igammac(a, x):
    if a < 1e-30:
        return a * mp.e1(x)
    if x <= max(a, 1):
        with with_digits_for(min(a, 1)):
            return 1 - igamma(a, x)
    if a < 300 and x < 1000:
        return mp.gammainc(a, x, regularized=True)
    # Q(a, x) = Q(a - 1, x) + density(a, x), until the rest is too small to count.
    return density(a, x) * summed(lambda n, a, x: (a - 1 - n) / x, a, x)


def igamma_der_a(a, x):
    tail, sign = (igammac, -1) if x > a or a < 1e-3 else (igamma, 1)
    with mp.workdps(60 + int(mp.log10(1 + a))):
        step = min(a, 1) * mp.mpf(10) ** -16
        return sign * (tail(a + step, x) - tail(a - step, x)) / (2 * step)


def beta_below_the_mean(a, b, x, y):
    logarithm = a * mp.log(x) + b * mp.log(y) - log_beta(a, b)
    if logarithm < -3000:
        return mp.mpf(0)
    weight = mp.exp(logarithm) / a
    if x <= 0.99 or b >= 1000:
        return weight * summed(lambda n, a, b, x: (a + b + n) * x / (a + 1 + n), a, b, x)
    if a * y > 150 + b:
        with mp.workdps(40):  # the series is asymptotic
            return (
                weight / y * summed(lambda n, a, b, r: (b - 1 - n) * r / (a + 1 + n), a, b, x / y)
            )
    with mp.workdps(mp.mp.dps + int(a * y / 2)):
        return 1 - beta_below_the_mean(b, a, y, x)


def betainc(a, b, x):
    with with_digits_for(max(a, b, 1), min(b, 1), x):
        if x > (a + 1) / (a + b + 2):
            return 1 - beta_below_the_mean(b, a, 1 - x, x)
        return beta_below_the_mean(a, b, x, 1 - x)


def ndtri(p):
    if p > 0.5:
        return -ndtri(1 - p)
    start = special.ndtri(float(p))
    return mp.findroot(lambda y: mp.log(mp.ncdf(y) / p), start) if start else mp.mpf(0)


def bessel(kind, order, scaled=False):
    function = getattr(mp, f"bessel{kind}")
    sign = 0 if not scaled else -1 if kind == "i" else 1
    return lambda x: mp.re(function(order, x)) * mp.exp(sign * abs(x))


def envelope(x):
    return 0 if abs(x) < 0.5 else min(0.5, np.sqrt(2 / (np.pi * abs(x))))


def one_near_zeros(x):
    return 0 if x > 0 else max(1, np.log(1 - x))


@dataclass
class Function:
    exact: object
    points: object
    scipy: object = None
    # An error is measured against the larger of this and the value: near a zero, it is absolute.
    floor: object = field(default=lambda *_: 0)


WHOLE_LINE = over((-12, 12), (1e-30, 1), (1, 1e30), (-1e6, -1), (0, 5), (-1, -1e-30))
GROWING = over((-12, 12), (1e-30, 1), (1, 713))
POSITIVE = over((0, 12), (1e-30, 1), (1, 700))
SCALED = over((0, 12), (1e-30, 1), (1, 1e30))

FUNCTIONS = {
    "lgamma": Function(
        lambda x: mp.re(mp.loggamma(x)), WHOLE_LINE, special.gammaln, one_near_zeros
    ),
    "digamma": Function(
        mp.digamma, WHOLE_LINE, special.digamma, lambda x: one_near_zeros(x) or (x < 1)
    ),
    "erf": Function(mp.erf, over((-6, 6), (1e-30, 100), (0.001, 100)), special.erf),
    "erfc": Function(mp.erfc, over((-6, 6), (0, 27), (0.001, 100)), special.erfc),
    "erfinv": Function(
        mp.erfinv,
        lambda rng, n: [
            np.r_[spread(rng, n, (-1, 1), (1e-30, 1))[1::2], 1 - spread(rng, n, (1e-15, 1))[::2]]
        ],
        special.erfinv,
    ),
    "ndtri": Function(ndtri, over((0, 1), (1e-300, 1), (1e-30, 1)), special.ndtri),
    **{
        f"bessel_{kind}{order}{'e' * scaled}": Function(
            bessel(kind, order, scaled),
            points,
            getattr(special, f"{kind}{order}{'e' * scaled}"),
            floor,
        )
        for kind, scaled, points, floor in [
            ("i", False, GROWING, lambda _: 0),
            ("i", True, WHOLE_LINE, lambda _: 0),
            ("j", False, WHOLE_LINE, envelope),
            ("k", False, POSITIVE, lambda _: 0),
            ("k", True, SCALED, lambda _: 0),
            ("y", False, SCALED, envelope),
        ]
        for order in (0, 1)
    },
    "polygamma": Function(
        lambda n, x: (-1) ** (n + 1) * mp.factorial(n) * zeta(n + 1, x),
        polygamma_points,
        special.polygamma,
    ),
    "zeta": Function(zeta, zeta_points, special.zeta),
    "igamma": Function(igamma, gamma_points, special.gammainc),
    "igammac": Function(igammac, gamma_points, special.gammaincc),
    "igamma_der_a": Function(igamma_der_a, gamma_points),
    "gamma_sample_der_alpha": Function(
        lambda a, x: -igamma_der_a(a, x) / density(a, x), gamma_points
    ),
    "betainc": Function(betainc, beta_points, special.betainc),
}


def extremes(name, dtype):
    """Arguments from the whole range of `dtype`."""
    info = np.finfo(dtype)
    top = int(np.log10(info.max))
    sizes = [3 * info.smallest_subnormal, 1.5 * info.tiny, 0.3, 1, 7.5, 200, info.max / 5, info.max]
    sizes += [
        1.7 * 10.0**power for power in (-top + 2, -top // 2, -17, -8, 8, 15, top // 2, top - 2)
    ]
    sizes = [float(x) for x in sizes]
    small = [x for x in sizes if x < 1]
    fractions = [*small, 0.5, 0.9, 1 - 1e-4, 1 - float(info.epsneg)]
    if name == "betainc":
        points = [
            (a, b, x)
            for a, b, x in itertools.product(sizes, sizes, fractions)
            if min(a, b) < 1e3 or not 0.3 < x / (1 - x) * b / a < 3
        ]
    elif name == "polygamma":
        orders = [1, 2, 9, 30, 100, 170, 171, 400, 3000, 1e6]
        points = [*itertools.product(orders, [*sizes, 2000])]
        points += [(n, n / np.e * ratio) for n in orders for ratio in (1 - 1 / (n + 1), 1 + 3 / n)]
    elif name == "zeta":
        points = itertools.product([1 + info.eps, 1.5, 2, 40, *[x for x in sizes if x > 1]], sizes)
    elif "gamma" in name and name not in ("lgamma", "digamma"):
        points = [
            (a, x) for a, x in itertools.product(sizes, [*sizes, 80, 700]) if a < 1e3 or a != x
        ]
    elif name in ("erfinv", "ndtri"):
        points = [(x,) for x in fractions]
    else:
        edges = [9.5, 26.5, 88, 91, 100, 705, 712, 740]
        points = [
            (x,)
            for x in [*sizes, *edges]
            if x < {"erfc": 1e10}.get(name, 1e40 if "_y" in name else np.inf)
        ]
        if name in ("lgamma", "digamma"):
            points += [(-x,) for x in small]
    return np.array(list(points), float).astype(dtype)
