"""Jobs on particles: molecular dynamics and plasma."""

import numpy as np
from job import Array, Made, Results, Space, job, randn, randn64, rng


@job(1e-3)
def md_forces(small: bool) -> Made:
    """f32 Lennard-Jones step of 80^3 atoms, from a list of 80 neighbours that the host built"""
    n = 8 if small else 80
    box = 1.1 * n
    cells = np.indices((n, n, n)).reshape(3, -1).T
    near = np.indices((5, 5, 5)).reshape(3, -1).T - 2
    near = near[np.isin((near**2).sum(1), range(1, 7))]
    ids = np.arange(n**3).reshape(n, n, n)
    neighbours = np.stack([np.roll(ids, tuple(o), (0, 1, 2)).ravel() for o in near], 1)

    def step(xp: Space, x: Array, v: Array, neighbours: Array) -> Results:
        d = x[:, None, :] - x[neighbours]
        d = d - box * xp.round(d / box)
        r2 = xp.sum(d**2, -1)
        inverse6 = (1 / r2) ** 3
        size = xp.where(r2 < 2.6**2, 24 * inverse6 * (2 * inverse6 - 1) / r2, 0.0)
        energy = 0.5 * xp.sum(xp.where(r2 < 2.6**2, 4 * inverse6 * (inverse6 - 1), 0.0))
        v = v + 0.005 * xp.sum(size[:, :, None] * d, 1)
        return (x + 0.005 * v) % box, v, energy

    x = (1.1 * (cells + 0.5) + randn(n**3, 3, scale=0.03)).astype(np.float32)
    return step, [np.ascontiguousarray(x), randn(n**3, 3, scale=0.1), neighbours]


@job(1e-11)
def pic_push(small: bool) -> Made:
    """f64 gather and push of 2^24 particles on a 1024^2 grid"""
    count, n = (5000, 16) if small else (1 << 24, 1024)

    def step(xp: Space, x: Array, y: Array, vx: Array, vy: Array, ex: Array, ey: Array) -> Results:
        i, j = xp.cast(xp.floor(x), "i64"), xp.cast(xp.floor(y), "i64")
        fx, fy = x - xp.floor(x), y - xp.floor(y)
        i1, j1 = (i + 1) % n, (j + 1) % n
        corners = [
            (i * n + j, (1 - fx) * (1 - fy)),
            (i1 * n + j, fx * (1 - fy)),
            (i * n + j1, (1 - fx) * fy),
            (i1 * n + j1, fx * fy),
        ]
        for index, weight in corners:
            vx = vx + 0.1 * weight * ex[index]
            vy = vy + 0.1 * weight * ey[index]
        return (x + 0.1 * vx) % n, (y + 0.1 * vy) % n, vx, vy

    return step, [
        n * rng.random(count),
        n * rng.random(count),
        randn64(count),
        randn64(count),
        randn64(n * n),
        randn64(n * n),
    ]
