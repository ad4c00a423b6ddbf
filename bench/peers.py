"""PyTorch and NumPy, as owners of the inputs and as peers. Dtypes go by omptensor's short names."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import median_seconds

Array = Any
Sample = NDArray[Any]
DTYPES = {
    "bool": "bool",
    "u8": "uint8",
    "i32": "int32",
    "i64": "int64",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
}


def size_of(dtype: str) -> int:
    return 2 if dtype == "bf16" else np.dtype(DTYPES[dtype]).itemsize


def is_float(dtype: str) -> bool:
    return DTYPES[dtype].startswith(("float", "bfloat", "complex"))


def sample_stride(count: int) -> int:
    """Picks some 2^16 elements. It is odd, so that they fall on every place of a vector."""
    return count >> 16 | 1


def share_wrong(found: Sample, expected: Sample, tolerance: float, scale: float = 1) -> float:
    """The share of elements off by more than tolerance * (scale + |expected|)."""
    if found.shape != expected.shape:
        raise ValueError(f"shape {found.shape} is not the peer's {expected.shape}")
    if expected.dtype.kind not in "fc":
        return float(np.mean(found != expected))
    wide = np.promote_types(expected.dtype, np.float64)
    close = np.isclose(found.astype(wide), expected.astype(wide), tolerance, tolerance * scale)
    return float(np.mean(~(close | (np.isnan(found) & np.isnan(expected)))))


class Peer(ABC):
    name: str
    version: str
    # As ot_queue_open takes it.
    device: str
    module: Any

    @abstractmethod
    def uniform(self, count: int, dtype: str, low: float, high: float) -> Array:
        """Finished when it returns. Both parts of a complex number are in the range."""

    @abstractmethod
    def cast(self, x: Array, dtype: str) -> Array: ...

    @abstractmethod
    def address(self, x: Array) -> int: ...

    @abstractmethod
    def sample(self, x: Array) -> Sample: ...

    @abstractmethod
    def copy(self, target: Array, source: Array) -> None: ...

    @abstractmethod
    def wait(self) -> None: ...

    def copy_bandwidth(self, size: int) -> float:
        source, target = (self.uniform(size // 4, "f32", 0, 1) for _ in range(2))
        return 2 * size / median_seconds(lambda: self.copy(target, source), self.wait)


class PyTorch(Peer):
    name = "PyTorch"

    def __init__(self) -> None:
        import torch

        self.module, self.version = torch, torch.__version__
        self.place = "cuda" if torch.cuda.is_available() else "cpu"
        self.device = "gpu" if self.place == "cuda" else "cpu"
        torch.manual_seed(0)
        torch.backends.cudnn.benchmark = True

    def dtype(self, name: str) -> Any:
        return getattr(self.module, DTYPES[name])

    def uniform(self, count: int, dtype: str, low: float, high: float) -> Array:
        x = self.module.empty(count, dtype=self.dtype(dtype), device=self.place)
        if is_float(dtype):
            (self.module.view_as_real(x) if x.is_complex() else x).uniform_(low, high)
        else:
            x.random_(int(low), int(high))
        self.wait()
        return x

    def cast(self, x: Array, dtype: str) -> Array:
        return x.to(self.dtype(dtype))

    def address(self, x: Array) -> int:
        return int(x.data_ptr())

    def sample(self, x: Array) -> Sample:
        picked = x.reshape(-1)[:: sample_stride(x.numel())].cpu()
        return np.asarray(picked.float() if x.dtype == self.module.bfloat16 else picked)

    def copy(self, target: Array, source: Array) -> None:
        target.copy_(source)

    def wait(self) -> None:
        if self.place == "cuda":
            self.module.cuda.synchronize()

    def compile(self, function: Callable[..., Any], threads: int = 1) -> Any:
        from torch._inductor import config

        # The warm-up shares the card, so the kernels that it would pick are not the quickest.
        config.autotune_local_cache = False
        # Its workers fill the cores already.
        config.compile_threads = threads
        self.module.compiler.reset()
        return self.module.compile(function, dynamic=False)


class NumPy(Peer):
    name, version, device, module = "NumPy", np.__version__, "cpu", np

    def __init__(self) -> None:
        self.rng = np.random.default_rng(0)

    def uniform(self, count: int, dtype: str, low: float, high: float) -> Array:
        kind = np.dtype(DTYPES[dtype])
        if not is_float(dtype):
            return self.rng.integers(int(low), int(high), count, dtype=kind)
        # A block is drawn and repeated, since drawing takes longer than most rows.
        parts = self.rng.uniform(low, high, 2 * min(count, 1 << 18))
        return np.resize((parts.view(complex) if kind.kind == "c" else parts).astype(kind), count)

    def cast(self, x: Array, dtype: str) -> Array:
        return x.astype(DTYPES[dtype])

    def address(self, x: Array) -> int:
        return int(x.ctypes.data)

    def sample(self, x: Array) -> Sample:
        return np.array(x.reshape(-1)[:: sample_stride(x.size)])

    def copy(self, target: Array, source: Array) -> None:
        np.copyto(target, source)

    def wait(self) -> None:
        pass
