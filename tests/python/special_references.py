"""The special functions in mpmath, and where to sample them."""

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
    with mp.workdps(40 + int(x * mp.log10(abs(q) + 2))):
        return mp.zeta(x, q)


def summed(ratio, *arguments):
    """1 + r(0) + r(0) r(1) + ..., for ratios that end up below one. Decimals are the quicker."""
    digits = mp.mp.dps + 5
    with localcontext(prec=digits):
        arguments = [Decimal(mp.nstr(value, digits)) for value in arguments]
        total = term = Decimal(1)
        n = 0
        while total + term > total:
            term *= ratio(n, *arguments)
            total += term
            n += 1
    return mp.mpf(str(total))


def density(a, x):
    return mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))


def igamma(a, x):
    if x > a:
        return 1 - igammac(a, x)
    return density(a, x) * x / a * summed(lambda n, a, x: x / (a + n + 1), a, x)


def igammac(a, x):
    if x <= a:
        return 1 - igamma(a, x)
    if a < 300:
        return mp.gammainc(a, x, regularized=True)
    # Q(a, x) = Q(a - 1, x) + density(a, x), until the rest is too small to count.
    return density(a, x) * summed(lambda n, a, x: (a - 1 - n) / x, a, x)


def igamma_der_a(a, x):
    step = a * mp.mpf(10) ** -13 / (1 + mp.sqrt(a))
    tail, sign = (igammac, -1) if x > a else (igamma, 1)
    with mp.workdps(60):
        return sign * (tail(a + step, x) - tail(a - step, x)) / (2 * step)


def betainc(a, b, x):
    if x > (a + 1) / (a + b + 2) + (1 - x) * 1e-30:
        return 1 - betainc(b, a, 1 - x)
    weight = mp.exp(a * mp.log(x) + b * mp.log1p(-x)) / (a * mp.beta(a, b))
    if x > 0.99 and b < 1000:
        return weight * mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**6, maxprec=20000)
    return weight * summed(lambda n, a, b, x: (a + b + n) * x / (a + 1 + n), a, b, x)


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
