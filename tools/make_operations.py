"""Prints the Python functions for the ops of the library's table that have a public call."""

import re

from read_headers import ROOT

TABLE = (ROOT / "src/kernels/fused/op_table.h").read_text().replace("\\\n", " ")
CALLS = {
    name: int(operands)
    for name, operands, call in re.findall(r"X\(OP_\w+, (\w+), (\d),[^()]*,\s+(\w+)", TABLE)
    if call != "NO_CALL"
}
MAKERS = {1: "unary", 2: "binary", 3: "ternary"}


def module() -> str:
    lines = [
        '"""Made by tools/make_operations.py from the table of ops; run `make generated`."""\n',
        "from ._elementwise import binary, ternary, unary\n",
        "__all__ = [  # noqa: RUF022",
        *(f'    "{name}",' for name in CALLS),
        "]\n",
        *(f'{name} = {MAKERS[operands]}("{name}")' for name, operands in CALLS.items()),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(module(), end="")
