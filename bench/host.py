"""What a call costs the host from Python, on 32 values, beside PyTorch where that is installed."""

import statistics
import sys
import timeit
from importlib.util import find_spec
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from omptensor_ctypes import BUILD

CALLS, SAMPLES = 2000, 15
# The work, our statement, PyTorch's, and the target in us. With none, PyTorch is the target.
ROWS = [
    ("build `a + b`", "a + b", None, 1.5),
    ("build and launch `a + b`", "xp.evaluate(a + b)", "a + b", 7.0),
    ("a slice", "a[1:9]", "a[1:9]", 1.5),
    ("`float(sum(a))`", "float(xp.sum(a))", "float(xp.sum(a))", None),
]


def microseconds(statement: str, names: dict[str, Any]) -> float:
    """The median. Each sample ends with a wait for the device."""
    timer, samples = timeit.Timer(statement, globals=names), []
    for _ in range(SAMPLES):
        samples.append(timer.timeit(CALLS) + timeit.timeit("float(a[0])", number=1, globals=names))
    return 1e6 * statistics.median(samples) / CALLS


def main() -> int:
    sys.path.insert(0, str(BUILD / "tests/bindings/site"))
    import omptensor as ot

    values = [float(i) for i in range(32)]
    ours = {"xp": ot} | {name: ot.asarray(values, dtype=ot.float32) for name in "ab"}
    theirs: dict[str, Any] = {}
    if find_spec("torch"):
        import torch

        place = "cpu" if ot.device() is ot.device("cpu") else "cuda"
        theirs = {"xp": torch} | {name: torch.tensor(values, device=place) for name in "ab"}
    print(f"{ot.device()}\n\n| From Python | us | PyTorch, us | Target, us |\n|---|---|---|---|")
    misses = 0
    for work, statement, peers, target in ROWS:
        found = microseconds(statement, ours)
        peer = microseconds(peers, theirs) if peers and theirs else None
        limit = target or peer
        misses += (is_missed := limit is not None and found > limit)
        cells = ["" if each is None else f"{each:.2f}" for each in (found, peer, limit)]
        print(f"| {work} | {' | '.join(cells)}{' missed' * is_missed} |")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
