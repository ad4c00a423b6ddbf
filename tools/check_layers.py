"""check_layers.py [ROOT]: fails if a file includes one from a layer above its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom. A vendor's override of a kernel is built on that kernel's family, and so belongs
# to the kernels' layer.
LAYERS = [
    ["include", "offload"],
    ["src/base"],
    ["src/kernels", "offload/nvidia/gemm"],
    ["src/graph"],
    ["src/schedule"],
    ["src/api"],
]
SEARCHED = ["src", "offload", "include", "offload/include"]
HEIGHTS = {Path(folder): height for height, layer in enumerate(LAYERS) for folder in layer}


def folder_of(file: Path) -> Path | None:
    return next((parent for parent in file.parents if parent in HEIGHTS), None)


def included(root: Path, file: Path) -> Iterator[Path]:
    for name in re.findall(
        r'^# *(?:include|define \w+) ["<](.+\.[ch])[">]', file.read_text(), re.M
    ):
        places = (folder / name for folder in [file.parent, *(root / f for f in SEARCHED)])
        if found := next(filter(Path.exists, places), None):
            yield found.resolve().relative_to(root)


def faults(root: Path) -> Iterator[str]:
    for file in sorted(f for top in SEARCHED[:3] for f in (root / top).rglob("*.[ch]")):
        name = file.relative_to(root)
        if not (own := folder_of(name)):
            yield f"{name} is in no layer"
            continue
        for other in included(root, file):
            theirs = folder_of(other)
            is_override = theirs and theirs != own and theirs.parts[:2] == ("offload", "nvidia")
            if not theirs or HEIGHTS[theirs] > HEIGHTS[own]:
                yield f"{name} includes {other}, from a layer above"
            elif is_override:
                yield f"{name} includes {other}, which is one vendor's"


if __name__ == "__main__":
    top = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent
    sys.exit("\n".join(faults(top.resolve())) or 0)
