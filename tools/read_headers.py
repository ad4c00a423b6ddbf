"""The public interface, read from the headers. Both bindings and the tests are made from it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = sorted((ROOT / "include/omptensor").glob("*.h"))
CODE = re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in HEADERS), flags=re.DOTALL)


def _tidy(declaration: str) -> str:
    return " ".join(declaration.split())


CONSTANTS = {name: int(value, 0) for name, value in re.findall(r"\bOT_(\w+) = (-?\w+)", CODE)}
# For each function, its result and its parameters, each with its name.
SIGNATURES = {
    name: (_tidy(result), [] if parameters == "void" else list(map(_tidy, parameters.split(","))))
    for result, name, parameters in re.findall(
        r"^(?!typedef)([\w ]+[ *])(ot_\w+)\(([^)]*)\);", CODE, flags=re.MULTILINE
    )
}
# For each struct, the declarations of its members.
STRUCTS = {
    name: [_tidy(member) for member in body.split(";")[:-1]]
    for name, body in re.findall(r"typedef struct (ot_\w+) \{(.*?)\}", CODE, flags=re.DOTALL)
}


def split_parameter(parameter: str) -> tuple[str, str]:
    """Its type and its name."""
    name = re.split(r"\W", parameter)[-1]
    return parameter.removesuffix(name).strip(), name
