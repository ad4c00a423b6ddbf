"""How a piece of work is timed."""

import statistics
import time
from collections.abc import Callable, Mapping

SAMPLES = 7
SAMPLE_SECONDS = 0.01


class Timer:
    """Wall-clock time for each call, when calls follow each other and the last is waited for."""

    def __init__(
        self,
        work: Callable[[], object],
        wait: Callable[[], object],
        sample_seconds: float = SAMPLE_SECONDS,
    ) -> None:
        self.work, self.wait, self.calls = work, wait, 1
        first = self.sample()
        self.once = self.sample() if first < 1 else first
        self.calls = max(1, round(sample_seconds / self.once))

    def sample(self) -> float:
        self.wait()
        start = time.perf_counter()
        for _ in range(self.calls):
            self.work()
        self.wait()
        return (time.perf_counter() - start) / self.calls


def medians(*timers: Timer, samples: int = SAMPLES) -> list[float]:
    """The timers take turns, so that each meets the same clocks: a card at its power limit slows
    within a tenth of a second. The first turn only warms up."""
    turns = [[t.once if t.once > 0.1 else t.sample() for t in timers] for _ in range(samples + 1)]
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def median_seconds(work: Callable[[], object], wait: Callable[[], object]) -> float:
    return medians(Timer(work, wait))[0]


def host_seconds(work: Callable[[], object], wait: Callable[[], object]) -> float:
    """What a call takes to queue, without its wait."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        wait()
    return statistics.median(times)


def brief_medians(
    works: Mapping[str, tuple[Callable[[], object], Callable[[], object]]],
) -> dict[str, float]:
    """Seconds for each named (work, wait), from about 25 ms of calls: for hundreds of rows."""
    timers = [Timer(work, wait, 0.006) for work, wait in works.values()]
    return dict(zip(works, medians(*timers, samples=3), strict=True))
