"""make_operations.py header|stub|cxx: prints the elementwise functions for the Python extension,
for type checkers or for C++. They come from the library's table of ops."""

import json
import re
import sys
from typing import NamedTuple

from read_headers import ROOT, SIGNATURES, split_parameter


class Operation(NamedTuple):
    name: str
    operands: int
    dtypes: str


TABLE = (ROOT / "src/kernels/fused/op_table.h").read_text().replace("\\\n", " ")
# The public calls that are made of the table's ops.
COMPOSED = [
    *(Operation(name, 1, "NUMBERS") for name in ("positive", "square", "cube", "real")),
    Operation("reciprocal", 1, "INEXACT"),
    *(Operation(name, 2, "ORDERED") for name in ("greater", "greater_equal")),
    *(Operation(f"logical_{name}", 2, "BOOLS") for name in ("and", "or", "xor")),
    Operation("logical_not", 1, "BOOLS"),
]
IN_TABLE = [
    Operation(name, int(operands), dtypes)
    for name, operands, dtypes in re.findall(
        r"X\(OP_\w+, (\w+), (\d), \w+, (\w+),[^()]*\sCALL\(", TABLE
    )
]
OPERATIONS = COMPOSED + IN_TABLE
# What NumPy does beyond promotion; see `rule` in the extension.
RULES = {
    "COMPARES": "equal not_equal less less_equal greater greater_equal",
    "DIVIDES": "divide",
    "LOGICAL": "logical_and logical_or logical_xor logical_not",
    "KEEPS_BOOL": "add multiply abs floor ceil trunc round",
    "REFUSES_BOOL": "subtract negative positive sign",
    "GIVES_PART": "real imag",
}
TAKES = {
    "BOOLS": "Any dtype counts by whether it is nonzero.",
    "INTEGERS": "It takes integers.",
    "BITS": "It takes integers and bools.",
    "FLOATS": "It takes real numbers, and computes in floats.",
    "INEXACT": "It takes real and complex numbers, and computes in floats.",
    "REALS": "It takes real numbers.",
    "ORDERED": "It takes real numbers and bools.",
    "NUMBERS": "It takes real and complex numbers.",
    "ALL_DTYPES": "It takes any dtype.",
}
# For each special function, the comment above its group in the header.
SPECIAL = {
    name: " ".join(comment.replace("ot_", "").split())
    for comment, group in re.findall(
        r"/\* ([^\n]*) \*/\n((?:ot_tensor .*\n)+)",
        (ROOT / "include/omptensor/special.h").read_text(),
    )
    for name in re.findall(r"\*ot_(\w+)\(", group)
}
NOTICE = "Made by tools/make_operations.py from the table of ops; run `make generated`."


def parameters(op: Operation) -> list[str]:
    if op.name in SPECIAL:
        return [split_parameter(p)[1] for p in SIGNATURES[f"ot_{op.name}"][1][1:]]
    return ["x"] if op.operands == 1 else [f"x{i + 1}" for i in range(op.operands)]


def row(op: Operation) -> str:
    rule = next((rule for rule, names in RULES.items() if op.name in names.split()), "PLAIN")
    listed = ", ".join(parameters(op))
    sentences = [f"{op.name}({listed}) of each element.", SPECIAL.get(op.name), TAKES[op.dtypes]]
    if op.operands > 1:
        sentences.append("The operands broadcast and are promoted, and some may be numbers.")
    text = f"{op.name}($module, {listed}, /)\n--\n\n" + "\n".join(filter(None, sentences))
    return f"OPERATION({op.name}, {op.operands}, {op.dtypes}, {rule}, {json.dumps(text)})\n"


def header() -> str:
    fields = "OPERATION(name, operands, the kinds that it takes, rule, docstring)"
    rows = "".join(map(row, OPERATIONS))
    return f"/* {NOTICE}\n   {fields} */\n/* clang-format off */\n{rows}"


def stub() -> str:
    def declaration(op: Operation) -> str:
        kind = "Array" if op.operands == 1 else "Operand"
        listed = ", ".join(f"{name}: {kind}" for name in parameters(op))
        return f"def {op.name}({listed}, /) -> Array: ...\n"

    imports = "from ._array import Array, Operand\n\n"
    return f"# {NOTICE}\n\n{imports}{''.join(map(declaration, OPERATIONS))}"


def cxx() -> str:
    macros = {1: "OT_UNARY", 2: "OT_BINARY", 3: "OT_TERNARY"}
    return f"/* {NOTICE} */\n" + "".join(f"{macros[op.operands]}({op.name})\n" for op in OPERATIONS)


if __name__ == "__main__":
    print({"header": header, "stub": stub, "cxx": cxx}[sys.argv[1]](), end="")
