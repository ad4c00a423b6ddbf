"""The array namespaces that jobs run on. Each imports its library when it is made."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from job import BF16, Array, Inputs, Results, Space

SAME = "exp log sqrt tanh abs floor round where maximum minimum einsum zeros_like".split()


class Namespace:
    def __init__(self, module: Any, **functions: Callable[..., Any]) -> None:
        self.__dict__.update({name: getattr(module, name) for name in SAME}, **functions)


def numpy_space() -> Space:
    import scipy.special

    kinds = {
        "f32": np.float32,
        "f64": np.float64,
        "bf16": np.float32,
        "i64": np.int64,
        "c128": np.complex128,
    }

    def conv2d(x: Array, w: Array) -> Array:
        padded = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
        return np.einsum("nhwcij,oijc->nhwo", windows, w, optimize=True)

    return Namespace(
        np,
        einsum=lambda spec, *xs: np.einsum(spec, *xs, optimize=True),
        put=lambda a, kind=None: np.array(a, kinds[kind] if kind else None),
        get=np.asarray,
        start=lambda results: None,
        wait=lambda: None,
        cast=lambda x, kind: x.astype(kinds[kind]),
        copy=np.copy,
        erf=scipy.special.erf,
        at_least=np.maximum,
        sum=np.sum,
        mean=np.mean,
        var=np.var,
        max=np.max,
        argmax=np.argmax,
        softmax=lambda x: scipy.special.softmax(x, -1),
        log_softmax=lambda x: scipy.special.log_softmax(x, -1),
        cumsum=np.cumsum,
        reshape=np.reshape,
        permute=np.transpose,
        stack=np.stack,
        roll=np.roll,
        real=np.real,
        normal=lambda shape: np.random.default_rng(1).standard_normal(shape),
        conv2d=conv2d,
        row_sums=lambda terms, rows, starts: np.bincount(rows, terms, len(starts) - 1),
        count=lambda index, bins: np.bincount(index, minlength=len(bins)),
        fft2=lambda x, f: np.fft.fft2(x),
        ifft2=lambda x, f: np.fft.ifft2(x),
    )


def omptensor_space(bf16_as_f32: bool = False) -> Space:
    import omptensor as ot

    kinds = {
        "f32": ot.float32,
        "f64": ot.float64,
        "bf16": ot.float32 if bf16_as_f32 else ot.bfloat16,
        "i64": ot.int64,
        "c128": ot.complex128,
    }

    def put(a: Array, kind: str | None = None) -> Array:
        x = ot.asarray(a, dtype=kinds[kind] if kind else None)
        ot.evaluate(x)
        return x

    def conv2d(x: Array, w: Array) -> Array:  # as docs/windows.md advises
        windows = ot.sliding_window_view(x, (3, 3), axes=(1, 2), padding="same")
        return ot.einsum("nhwcij,oijc->nhwo", windows, w)

    def reduction(f: Callable[..., Array]) -> Callable[..., Array]:
        return lambda x, axis=None, keepdims=False: f(x, axis=axis, keepdims=keepdims)

    return Namespace(
        ot,
        put=put,
        get=np.asarray,
        start=lambda results: ot.evaluate(*results),
        wait=ot.device().wait,
        cast=lambda x, kind: ot.astype(x, kinds[kind], copy=False),
        copy=lambda x: ot.asarray(x, copy=True),
        erf=ot.erf,
        at_least=ot.maximum,
        sum=reduction(ot.sum),
        mean=reduction(ot.mean),
        var=reduction(ot.var),
        max=reduction(ot.max),
        argmax=reduction(ot.argmax),
        softmax=ot.softmax,
        log_softmax=ot.log_softmax,
        cumsum=lambda x, axis: ot.cumulative_sum(x, axis=axis),
        reshape=ot.reshape,
        permute=ot.permute_dims,
        stack=ot.stack,
        roll=lambda x, shift, axis: ot.roll(x, shift, axis=axis),
        real=ot.real,
        normal=lambda shape: ot.random.normal(shape, seed=1),
        conv2d=conv2d,
        row_sums=lambda terms, rows, starts: ot.segment_reduce(terms, starts),
        count=lambda index, bins: ot.bincount(index, minlength=bins.shape[0]),
        fft2=lambda x, f: ot.fft.fftn(x),
        ifft2=lambda x, f: ot.fft.ifftn(x),
    )


def torch_space(device: str) -> Space:
    import torch

    kinds = {
        "f32": torch.float32,
        "f64": torch.float64,
        "bf16": torch.bfloat16,
        "i64": torch.int64,
        "c128": torch.complex128,
    }

    def put(a: Array, kind: str | None = None) -> Array:
        x = torch.from_numpy(np.array(a, order="C", copy=None)).to(device, copy=True)
        return x.to(kinds[kind]) if kind else x

    def get(x: Array) -> Array:
        return (x.float() if x.dtype == torch.bfloat16 else x).resolve_conj().cpu().numpy()

    def conv2d(x: Array, w: Array) -> Array:  # channels last
        y = torch.nn.functional.conv2d(x.permute(0, 3, 1, 2), w.permute(0, 3, 1, 2), padding=1)
        return y.permute(0, 2, 3, 1)

    def row_sums(terms: Array, rows: Array, starts: Array) -> Array:
        zeros = torch.zeros(starts.shape[0] - 1, dtype=terms.dtype, device=terms.device)
        return zeros.index_add_(0, rows, terms)

    def total(x: Array, axis: int | None = None, keepdims: bool = False) -> Array:
        return x.sum() if axis is None else x.sum(dim=axis, keepdim=keepdims)

    def mean(x: Array, axis: int | None = None, keepdims: bool = False) -> Array:
        return x.mean() if axis is None else x.mean(dim=axis, keepdim=keepdims)

    return Namespace(
        torch,
        put=put,
        get=get,
        start=lambda results: None,
        wait=torch.cuda.synchronize if device == "cuda" else lambda: None,
        cast=lambda x, kind: x.to(kinds[kind]),
        copy=torch.clone,
        erf=torch.erf,
        at_least=lambda x, low: torch.clamp(x, min=low),
        sum=total,
        mean=mean,
        var=lambda x, axis, keepdims=False: torch.var(x, dim=axis, correction=0, keepdim=keepdims),
        max=lambda x: x.max(),
        argmax=lambda x, axis: torch.argmax(x, dim=axis),
        softmax=lambda x: torch.softmax(x, -1),
        log_softmax=lambda x: torch.log_softmax(x, -1),
        cumsum=lambda x, axis: torch.cumsum(x, axis),
        reshape=torch.reshape,
        permute=torch.permute,
        stack=torch.stack,
        roll=torch.roll,
        real=torch.real,
        normal=lambda shape: torch.randn(shape, dtype=torch.float64, device=device),
        conv2d=conv2d,
        row_sums=row_sums,
        count=lambda index, bins: torch.bincount(index, minlength=bins.shape[0]),
        fft2=lambda x, f: torch.fft.fft2(x),
        ifft2=lambda x, f: torch.fft.ifft2(x),
    )


def place(xp: Space, x: Inputs) -> Inputs:
    if isinstance(x, BF16):
        return xp.put(x.values, "bf16")
    if isinstance(x, dict):
        return {k: place(xp, v) for k, v in x.items()}
    return [place(xp, v) for v in x] if isinstance(x, list) else xp.put(x)


def sample(xp: Space, results: Results) -> list[Array]:
    """At most about a million elements of each result, on the host."""
    picked = []
    for x in results:
        size = math.prod(x.shape)
        picked.append(xp.get(xp.reshape(x, (size,))[:: (size >> 20) * 2 + 1]))
    return [x.astype(np.complex128 if x.dtype.kind == "c" else np.float64) for x in picked]


def distance(found: list[Array], expected: list[Array]) -> float:
    """The worst relative error in the 2-norm; NaN if there is one."""
    if [x.shape for x in found] != [x.shape for x in expected]:
        raise ValueError("the results' shapes are not the peer's")
    pairs = zip(found, expected, strict=True)
    return float(np.max([np.linalg.norm(a - b) / (np.linalg.norm(b) or 1) for a, b in pairs]))
