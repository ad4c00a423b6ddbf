"""Factorisations that have no kernel. Each takes a few launches for each column, on any batch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._creation import arange, eye, ones, triu, zeros
from ._devices import evaluate
from ._operations import abs, conj, log, real, sign

if TYPE_CHECKING:
    from ._array import Array


def log_determinant(x: Array) -> tuple[Array, Array]:
    """The sign and the logarithm of the magnitude, by elimination with partial pivoting."""
    unit = ones(x.shape[:-2], dtype=x.dtype, device=x.device)
    total = zeros(unit.shape, dtype=real(unit).dtype, device=x.device)
    while size := x.shape[-1]:
        best = _core.argmax(abs(x[..., 0]), -1, False, False)[..., None, None]
        pivot_row = _core.take_along_axis(x, best, -2)
        is_best = arange(1, size, device=x.device)[:, None] == best
        others = _core.where(is_best, x[..., :1, :], x[..., 1:, :])
        pivot = pivot_row[..., :1]
        ratios = _core.where(pivot == 0, 0, others[..., :1] / pivot)
        x = others[..., 1:] - ratios * pivot_row[..., 1:]
        unit = unit * sign(_core.where(best == 0, pivot, -pivot))[..., 0, 0]
        total = total + log(abs(pivot))[..., 0, 0]
        evaluate(x, unit, total)
    return unit, total


def householder(x: Array, columns: int) -> tuple[Array, Array]:
    """So many columns of Q, and as many rows of R, with LAPACK's signs."""
    rows = x.shape[-2]
    r, reflections = _core.copy(x), []
    for k in range(min(x.shape[-2:])):
        column = r[..., k:, k : k + 1]
        head, norm = column[..., :1, :], _core.vector_norm(column, -2, True, 2.0)
        is_done = ~_core.any(column[..., 1:, :], -2, True) & (head == real(head))
        diagonal = _core.where(real(head) < 0, norm, -norm)
        is_head = arange(rows - k, device=x.device)[:, None] == 0
        v = _core.where(is_head, 1, _core.where(is_done, 0, column / (head - diagonal)))
        scaled = v * _core.where(is_done, 0, (diagonal - head) / diagonal)
        evaluate(v, scaled)
        r[..., k:, k:] -= v * (conj(scaled).mT @ r[..., k:, k:])
        reflections.append((k, v, scaled))
    identity = eye(rows, columns, dtype=x.dtype, device=x.device)
    q = _core.copy(_core.broadcast_to(identity, (*x.shape[:-1], columns)))
    for k, v, scaled in reversed(reflections):
        q[..., k:, k:] -= scaled * (conj(v).mT @ q[..., k:, k:])
    return q, triu(r[..., :columns, :])
