"""Prints docs/reference.md: the public headers' declarations and comments, on one page."""

import re
from collections.abc import Callable
from pathlib import Path

from read_headers import HEADERS, ROOT

# What only the preprocessor and C++ need.
NOISE = re.compile(
    r"^(#(ifndef OMPTENSOR|define OMPTENSOR|include|endif|pragma).*|OT_(BEGIN|END)_C)\n", re.M
)
FIRST = ["types.h", "queue.h", "create.h", "tensor.h", "views.h", "move.h", "elementwise.h"]
INCLUDE = ROOT / "include/omptensor"
DEVICE_HEADERS = ["accessor.h", "custom.h", "small.h"]
OPENING = """\
# Reference

Every function of `<omptensor/omptensor.h>` and `<omptensor/mpi.h>`, the device headers, and the
names in the other languages. `tools/make_reference.py` writes this page from the sources.

| Part | Names, after `ot_` |
|---|---|"""


def declarations(path: Path) -> str:
    text = re.sub(r"/\* clang-format off.*?clang-format on \*/", "", path.read_text(), flags=re.S)
    text = NOISE.sub("", re.sub(r"#ifdef __cplusplus.*?#endif\n", "", text, flags=re.S))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def documented(path: Path) -> str:
    """A device header's comments, each with the head of what it describes."""
    pattern = r"^/\*.*?\*/\n(?:#define \w+(?:\([^)]*\))?|OT_INLINE [^{;]*\))?"
    return "\n\n".join(part.strip() for part in re.findall(pattern, path.read_text(), re.S | re.M))


def cxx_names(text: str) -> list[str]:
    text = re.sub(r"namespace detail \{.*?// namespace detail", "", text, flags=re.S)
    return re.findall(
        r"^(?:class |inline [^(=]* |template.* tensor |OT_CXX\w+\(|  OT_[A-Z_]+\((?!name))(\w+)",
        text,
        re.M,
    )


def fortran_names(text: str) -> list[str]:
    return re.findall(r"\w+", " ".join(re.findall(r"^ *public :: (.*)", text, re.M)))


def python_names(text: str) -> list[str]:
    return re.findall(r"\w+", " ".join(re.findall(r"^__all__ = \[(.*?)\]", text, re.S | re.M)))


def binding(language: str, patterns: list[str], names_in: Callable[[str], list[str]]) -> str:
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    rows = [
        f"| [{path.name}](../{path.relative_to(ROOT)}) | {', '.join(dict.fromkeys(names))} |\n"
        for path in paths
        if not re.search("handles|indices|elementwise|operations", path.name)
        if (names := names_in(path.read_text()))
    ]
    opening = f"[Its page]({language}.md) has the rules. Each elementwise op is there too.\n\n"
    return f"{opening}| File | Names |\n|---|---|\n{''.join(rows)}"


def bindings() -> dict[str, str]:
    return {
        "cxx": binding("cxx", ["include/omptensor/cxx/*.hpp", "mpi/**/*.hpp"], cxx_names),
        "fortran": binding("fortran", ["bindings/fortran/*.f90", "mpi/*.f90"], fortran_names),
        "python": binding("python", ["bindings/python/omptensor/*.py"], python_names),
    }


def page() -> str:
    headers = [path for path in HEADERS if path.name != "omptensor.h"]
    headers.sort(key=lambda path: [*FIRST, path.name].index(path.name))
    code = {path.stem: declarations(path) for path in headers}
    code["mpi"] = declarations(ROOT / "mpi/include/omptensor/mpi.h")
    code |= {
        f"device {name[:-2]}": documented(INCLUDE / "device" / name) for name in DEVICE_HEADERS
    }
    sections = {name: f"```h\n{text}\n```\n" for name, text in code.items()} | bindings()
    index = [
        f"| [{name}](reference.md#{name.replace(' ', '-')}) | "
        + ", ".join(re.findall(r"^(?!typedef)\w[^(\n]*\bot_(\w+)\(", code.get(name, ""), re.M))
        + " |"
        for name in sections
    ]
    return "\n".join(
        [OPENING, *index, "", *(f"## {name}\n\n{text}" for name, text in sections.items())]
    )


if __name__ == "__main__":
    print(page(), end="")
