"""How a piece of work is timed."""

import statistics
import time
from collections.abc import Callable

SAMPLES = 7
SAMPLE_SECONDS = 0.01


class Timer:
    """Wall-clock time for each call, when calls follow each other and the last is waited for."""

    def __init__(self, work: Callable[[], object], wait: Callable[[], object]) -> None:
        self.work, self.wait, self.calls = work, wait, 1
        first = self.sample()
        self.once = self.sample() if first < 1 else first
        self.calls = max(1, round(SAMPLE_SECONDS / self.once))

    def sample(self) -> float:
        self.wait()
        start = time.perf_counter()
        for _ in range(self.calls):
            self.work()
        self.wait()
        return (time.perf_counter() - start) / self.calls


def medians(*timers: Timer) -> list[float]:
    """The timers take turns, so that each meets the same clocks: a card at its power limit slows
    within a tenth of a second. The first turn only warms up."""
    turns = [[t.once if t.once > 0.1 else t.sample() for t in timers] for _ in range(SAMPLES + 1)]
    return [statistics.median(samples) for samples in zip(*turns[1:], strict=True)]


def median_seconds(work: Callable[[], object], wait: Callable[[], object]) -> float:
    return medians(Timer(work, wait))[0]
