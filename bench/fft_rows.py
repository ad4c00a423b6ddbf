"""Fourier transforms, beside cuFFT through PyTorch."""

from collections.abc import Iterator, Sequence

import torch
from measure import Row, close_in_norm, name_of, random
from omptensor_ctypes import counted

C64, C128 = torch.complex64, torch.complex128


def fft_row(shape: Sequence[int], axes: Sequence[int], dtype: torch.dtype, target: float) -> Row:
    name = "fft" if dtype.is_complex else "rfft"
    return Row(
        "fft",
        f"{name} of {tuple(shape)} {name_of(dtype)}, axes {' '.join(map(str, axes))}",
        lambda: [random(shape, dtype)],
        lambda s, x: counted([getattr(s, name)(x[0][0], *counted(axes), None)]),
        lambda x: [getattr(torch.fft, f"{name}n")(x[0], dim=axes)],
        times_pytorch=target,
        agrees=close_in_norm,
    )


def rows() -> Iterator[Row]:
    yield fft_row([65536, 1024], [1], C64, 0.8)
    yield fft_row([65536, 1000], [1], C64, 0.6)
    yield fft_row([1024, 65536], [0], C64, 0.7)
    yield fft_row([1 << 26], [0], C64, 0.6)
    yield fft_row([4096] * 2, [0, 1], C128, 0.7)
    yield fft_row([256] * 3, [0, 1, 2], C128, 0.7)
    yield fft_row([512] * 3, [0, 1, 2], torch.float32, 0.7)
    yield fft_row([65536, 1009], [1], C64, 0.4)
    yield fft_row([1 << 20, 64], [1], C64, 0)
    yield fft_row([360] * 3, [0, 1, 2], torch.float64, 0)
