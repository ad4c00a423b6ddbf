"""What a job is. Each is written once, as a user would, for any namespace of spaces.py."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

Array = Any
Space = Any
# An array, a BF16, or a list or a dict of inputs.
Inputs = Any
Results = tuple[Array, ...]
# The step and its inputs. step(xp, *inputs) gives the same results on every call.
Made = tuple[Callable[..., Results], list[Inputs]]


class BF16(NamedTuple):
    """An input that is rounded to bf16 as it is placed."""

    values: Array


class Random(threading.local):
    """A generator for each thread, so that jobs can make their inputs side by side."""

    def restart(self) -> None:
        generator = np.random.default_rng(0)
        self.random, self.integers = generator.random, generator.integers


rng = Random()


@dataclass(frozen=True)
class Job:
    name: str
    maker: Callable[[bool], Made]
    # Of the results' relative error in the 2-norm.
    tolerance: float
    # Whether omptensor's side is the function of that name in field_jobs.c.
    in_c: bool = False

    def make(self, small: bool) -> Made:
        rng.restart()
        return self.maker(small)


def job(tolerance: float, in_c: bool = False) -> Callable[[Callable[[bool], Made]], Job]:
    return lambda maker: Job(maker.__name__, maker, tolerance, in_c)


def randn(*shape: int, scale: float = 1.0, dtype: Any = np.float32) -> Array:
    x = rng.random(shape, dtype=dtype)  # uniform with that deviation: quicker to make
    x -= 0.5
    x *= scale * 12**0.5
    return x


def randn64(*shape: int, scale: float = 1.0) -> Array:
    return randn(*shape, scale=scale, dtype=np.float64)
