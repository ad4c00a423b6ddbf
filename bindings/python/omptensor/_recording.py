"""Steps that are recorded once, and replayed with almost no work on the host."""

from collections.abc import Callable

from . import _core, _devices

__all__ = ["record"]


def record(step: Callable[[], object], /, *, device: _devices.Place = None) -> Callable[..., None]:
    """Runs `step` once, and gives a function that does its work again: once, or `count` times.

    The step leaves its results in arrays that were made before it, with `x[...] = y` or `x += y`.
    Its Python does not run again, so its numbers stay as they were. It may not read a value to the
    host, import or export memory, or draw random numbers at an offset that is not an array.
    """
    recording = _core.record(_devices.device(device), step)

    def replay(count: int = 1) -> None:
        _core.replay(recording, count)

    return replay
