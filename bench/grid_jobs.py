"""Jobs on grids: fluids and linear solvers."""

from collections.abc import Callable

import numpy as np
from job import Array, Made, Results, Space, job, randn64

GAMMA = 1.4


def along(x: Array, axis: int, start: int | None, stop: int | None) -> Array:
    return x[(slice(None),) * (axis + 1) + (slice(start, stop),)]


def euler_flux(xp: Space, w: Array, axis: int) -> Results:
    rho, u, v, s, p = w[0], w[1], w[2], w[3], w[4]
    normal = w[1 + axis]
    energy = p / (GAMMA - 1) + 0.5 * rho * (u**2 + v**2 + s**2)
    state = [rho, rho * u, rho * v, rho * s, energy]
    flux = [q * normal for q in state]
    flux[1 + axis] = flux[1 + axis] + p
    flux[4] = flux[4] + p * normal
    return xp.stack(state), xp.stack(flux), xp.abs(normal) + xp.sqrt(GAMMA * p / rho)


def euler_step(xp: Space, q: Array) -> Results:
    dx = 1 / (q.shape[1] - 4)
    rho = q[0]
    u, v, s = q[1] / rho, q[2] / rho, q[3] / rho
    p = xp.at_least((GAMMA - 1) * (q[4] - 0.5 * rho * (u**2 + v**2 + s**2)), 1e-10)
    dt = 0.3 * dx / xp.max(xp.sqrt(u**2 + v**2 + s**2) + xp.sqrt(GAMMA * p / rho))
    entropy = xp.mean(p / rho**GAMMA)
    w = xp.stack([rho, u, v, s, p])
    new = xp.copy(q)
    for axis in range(3):
        inner = tuple(slice(None) if a == axis else slice(2, -2) for a in range(3))
        line = w[(slice(None), *inner)]
        jump = along(line, axis, 1, None) - along(line, axis, None, -1)
        a, b = along(jump, axis, None, -1), along(jump, axis, 1, None)
        slope = xp.where(a * b > 0, xp.where(a > 0, xp.minimum(a, b), xp.maximum(a, b)), 0.0)
        centre = along(line, axis, 1, -1)
        ql, fl, cl = euler_flux(xp, along(centre + 0.5 * slope, axis, None, -1), axis)
        qr, fr, cr = euler_flux(xp, along(centre - 0.5 * slope, axis, 1, None), axis)
        flux = 0.5 * (fl + fr) - 0.5 * xp.maximum(cl, cr) * (qr - ql)
        new[:, 2:-2, 2:-2, 2:-2] -= (
            dt / dx * (along(flux, axis, 1, None) - along(flux, axis, None, -1))
        )
    new[:, :2] = new[:, -4:-2]
    new[:, -2:] = new[:, 2:4]
    new[:, :, :2] = new[:, :, -4:-2]
    new[:, :, -2:] = new[:, :, 2:4]
    new[:, :, :, :2] = new[:, :, :, -4:-2]
    new[:, :, :, -2:] = new[:, :, :, 2:4]
    return new, dt, entropy


@job(1e-11)
def euler3d(small: bool) -> Made:
    """f64 MUSCL-Rusanov step on 5 x 192^3, with ghost cells and CFL"""
    n = (16 if small else 192) + 4
    q = randn64(5, n, n, n, scale=0.05)
    q[0] += 1
    q[4] += 2.5
    return euler_step, [q]


def laplacian(xp: Space, p: Array) -> Array:
    out = xp.zeros_like(p)
    out[1:-1, 1:-1, 1:-1] = (
        6 * p[1:-1, 1:-1, 1:-1]
        - p[2:, 1:-1, 1:-1]
        - p[:-2, 1:-1, 1:-1]
        - p[1:-1, 2:, 1:-1]
        - p[1:-1, :-2, 1:-1]
        - p[1:-1, 1:-1, 2:]
        - p[1:-1, 1:-1, :-2]
    )
    return out


def conjugate_gradients(
    xp: Space, apply: Callable[[Array], Array], b: Array, iterations: int
) -> Results:
    x, r, p, rr = xp.zeros_like(b), b, b, xp.sum(b * b)
    for _ in range(iterations):
        ap = apply(p)
        alpha = rr / xp.sum(p * ap)
        x = x + alpha * p
        r = r - alpha * ap
        rr, before = xp.sum(r * r), rr
        p = r + rr / before * p
    return x, p, rr


def cg_on_grid(n: int) -> Made:
    def step(xp: Space, b: Array) -> Results:
        return conjugate_gradients(xp, lambda p: laplacian(xp, p), b, 5)

    return step, [np.pad(randn64(n, n, n), 1)]


@job(1e-10)
def cg_stencil(small: bool) -> Made:
    """f64, 5 iterations on a 7-point stencil of 256^3"""
    return cg_on_grid(20 if small else 256)


@job(1e-10)
def cg_tiny(small: bool) -> Made:
    """latency: cg_stencil on 32^3"""
    return cg_on_grid(8 if small else 32)


@job(1e-7)
def cg_csr(small: bool) -> Made:
    """f64, 3 iterations, CSR of 160^3 rows and 7 a row"""
    n = 12 if small else 160
    offsets = np.array([-n * n, -n, -1, 0, 1, n, n * n])
    columns = np.arange(n**3)[:, None] + offsets
    inside = (columns >= 0) & (columns < n**3)
    values = np.broadcast_to(np.where(offsets == 0, 6.0, -1.0), columns.shape)[inside]
    starts = np.concatenate([[0], np.cumsum(inside.sum(1))])

    def step(
        xp: Space, values: Array, columns: Array, rows: Array, starts: Array, b: Array
    ) -> Results:
        return conjugate_gradients(
            xp, lambda p: xp.row_sums(values * p[columns], rows, starts), b, 3
        )

    return step, [values, columns[inside], np.nonzero(inside)[0].copy(), starts, randn64(n**3)]


@job(1e-9)
def spectral(small: bool) -> Made:
    """c128 vorticity step on 2048^2"""
    n = 32 if small else 2048
    k = np.fft.fftfreq(n, 1 / n)
    k2 = k[:, None] ** 2 + k**2
    k2[0, 0] = 1

    def step(
        xp: Space, w: Array, kx: Array, ky: Array, k2: Array, keep: Array, f: Array
    ) -> Results:
        psi = w / k2
        u, v = xp.real(xp.ifft2(1j * ky * psi, f)), xp.real(xp.ifft2(-1j * kx * psi, f))
        wx, wy = xp.real(xp.ifft2(1j * kx * w, f)), xp.real(xp.ifft2(1j * ky * w, f))
        advection = xp.fft2(xp.cast(u * wx + v * wy, "c128"), f)
        return ((w - 0.01 * keep * advection) * xp.exp(-1e-7 * k2),)

    dft = np.exp(-2j * np.pi / n * np.arange(n))[np.outer(np.arange(n), np.arange(n)) % n]
    return step, [
        np.fft.fft2(randn64(n, n)),
        k[:, None].copy(),
        k[None, :].copy(),
        k2,
        (k2 < (n / 3) ** 2).astype(np.float64),
        dft,
    ]
