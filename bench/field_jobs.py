"""Jobs from fields that the scheduler was not tuned on.

field_jobs.c has omptensor's side of the last two.
"""

import numpy as np
from job import Array, Made, Results, Space, job, randn, rng

DIRECTIONS = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]


@job(1e-5)
def lattice_boltzmann(small: bool) -> Made:
    """f32 D2Q9 flow past obstacles on 4096^2, two steps"""
    n = 32 if small else 4096

    def step(xp: Space, f: Array, solid: Array, cx: Array, cy: Array, weights: Array) -> Results:
        for _ in range(2):
            rho = xp.sum(f, 0)
            ux, uy = xp.sum(f * cx, 0) / rho, xp.sum(f * cy, 0) / rho
            cu = 3 * (cx * ux + cy * uy)
            equilibrium = weights * rho * (1 + cu + 0.5 * cu**2 - 1.5 * (ux**2 + uy**2))
            collided = f + 1.2 * (equilibrium - f)
            back = [DIRECTIONS.index((-x, -y)) for x, y in DIRECTIONS]
            f = xp.stack(
                [
                    xp.roll(xp.where(solid, f[back[i]], collided[i]), c, (0, 1))
                    for i, c in enumerate(DIRECTIONS)
                ]
            )
        return (f,)

    cx, cy = np.array(DIRECTIONS, np.float32).T[:, :, None, None]
    weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1], np.float32)[:, None, None] / 36
    return step, [
        weights * (1 + randn(9, n, n, scale=0.05)),
        rng.random((n, n)) < 0.05,
        cx,
        cy,
        weights,
    ]


@job(1e-3)
def mixture_em(small: bool) -> Made:
    """f32 step of expectation and maximisation: 2^21 points in 4 dimensions, 48 Gaussians"""
    n, k = (3000 if small else 1 << 21), 48

    def step(xp: Space, x: Array, means: Array, variances: Array, shares: Array) -> Results:
        d = x[:, None, :] - means
        scores = xp.log(shares) - 0.5 * xp.sum(d**2 / variances + xp.log(variances), -1)
        weights = xp.softmax(scores)
        counts = xp.sum(weights, 0)
        means = xp.sum(weights[:, :, None] * x[:, None, :], 0) / counts[:, None]
        d = x[:, None, :] - means
        return means, xp.sum(weights[:, :, None] * d**2, 0) / counts[:, None], counts / n

    return step, [
        randn(n, 4),
        randn(k, 4),
        1 + randn(k, 4, scale=0.1),
        np.full(k, 1 / k, np.float32),
    ]


@job(1e-5, in_c=True)
def maxwell(small: bool) -> Made:
    """in C: f32 Yee scheme in a lossy medium on 6144^2, three steps in place"""
    n = 48 if small else 6144

    def step(xp: Space, ez: Array, hx: Array, hy: Array, loss: Array) -> Results:
        ez, hx, hy = xp.copy(ez), xp.copy(hx), xp.copy(hy)
        for _ in range(3):
            hx -= 0.5 * (ez[:, 1:] - ez[:, :-1])
            hy += 0.5 * (ez[1:] - ez[:-1])
            curl = (hy[1:, 1:-1] - hy[:-1, 1:-1]) - (hx[1:-1, 1:] - hx[1:-1, :-1])
            ez[1:-1, 1:-1] = loss[1:-1, 1:-1] * ez[1:-1, 1:-1] + 0.5 * curl
        return ez, hx, hy, xp.sum(ez * ez)

    return step, [
        randn(n, n),
        randn(n, n - 1),
        randn(n - 1, n),
        1 - rng.random((n, n), np.float32) / 50,
    ]


@job(1e-4, in_c=True)
def neurons(small: bool) -> Made:
    """in C: f32 network of 2^21 Morris-Lecar neurons with 32 synapses each, two steps"""
    n = 2000 if small else 1 << 21

    def step(xp: Space, v: Array, w: Array, sources: Array, weights: Array) -> Results:
        for _ in range(2):
            released = 1 / (1 + xp.exp(-v / 5))
            synaptic = xp.sum(weights * released[sources], 1) * (0 - v)
            calcium = 4.4 * 0.5 * (1 + xp.tanh((v + 1.2) / 18)) * (120 - v)
            current = 90 + synaptic + calcium + 8 * w * (-84 - v) + 2 * (-60 - v)
            gate = (v - 2) / 30
            w = w + 0.002 * xp.exp(gate / 2) * (0.5 * (1 + xp.tanh(gate)) - w)
            v = v + 0.0025 * current
        return v, w, xp.mean(v)

    near = (np.arange(n)[:, None] + rng.integers(-500, 500, (n, 32))) % n
    return step, [
        randn(n, scale=20) - 30,
        rng.random(n, np.float32),
        near,
        rng.random((n, 32), np.float32) / 32,
    ]
