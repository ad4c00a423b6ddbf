"""Jobs from finance and statistics."""

import math

import numpy as np
from job import Array, Made, Results, Space, job, rng


@job(1e-11)
def black_scholes(small: bool) -> Made:
    """f64 calls and puts of 2^25 options"""
    n = 10000 if small else 1 << 25

    def step(xp: Space, spot: Array, strike: Array, years: Array) -> Results:
        rate, sigma = 0.02, 0.3
        d1 = (xp.log(spot / strike) + (rate + 0.5 * sigma**2) * years) / (sigma * xp.sqrt(years))
        d2 = d1 - sigma * xp.sqrt(years)
        n1, n2 = 0.5 * (1 + xp.erf(d1 / 2**0.5)), 0.5 * (1 + xp.erf(d2 / 2**0.5))
        discounted = strike * xp.exp(-rate * years)
        return spot * n1 - discounted * n2, discounted * (1 - n2) - spot * (1 - n1)

    return step, [5 + 25 * rng.random(n), 1 + 99 * rng.random(n), 0.25 + 9.75 * rng.random(n)]


@job(6e-2)
def monte_carlo(small: bool) -> Made:
    """f64 Asian option, 2^20 paths of 64 steps; the streams differ, so it agrees statistically"""
    paths, steps = (20000, 16) if small else (1 << 20, 64)

    def step(xp: Space, spot: Array) -> Results:
        dt = 1 / steps
        moves = (0.05 - 0.5 * 0.2**2) * dt + 0.2 * math.sqrt(dt) * xp.normal((paths, steps))
        prices = spot * xp.exp(xp.cumsum(moves, 1))
        return (math.exp(-0.05) * xp.mean(xp.at_least(xp.mean(prices, 1) - 100.0, 0.0)),)

    return step, [np.array([100.0])]


@job(1e-12)
def histogram(small: bool) -> Made:
    """256 bins of 2^24 f32"""
    n = 10000 if small else 1 << 24

    def step(xp: Space, x: Array, bins: Array) -> Results:
        return (xp.count(xp.cast(xp.floor(x * 256), "i64"), bins),)

    return step, [rng.random(n, dtype=np.float32), np.arange(256)]
