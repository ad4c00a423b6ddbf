"""Prints the documented interface, a fact a line. tests/consumer/interface.txt is its record: a
release may add lines, and may change or remove none."""

import re

from read_headers import CODE, CONSTANTS, SIGNATURES, STRUCTS, split_parameter


def facts() -> list[str]:
    functions = [
        f"{name}({', '.join(split_parameter(p)[0] for p in parameters)}) -> {result}"
        for name, (result, parameters) in SIGNATURES.items()
    ]
    members = [
        f"{name} member {i}: {member}"
        for name, declarations in STRUCTS.items()
        for i, member in enumerate(declarations)
    ]
    constants = [f"OT_{name} = {value}" for name, value in CONSTANTS.items()]
    macros = re.findall(r"#define (OT_\w+ (?:\d+|INT64_\w+))$", CODE, flags=re.MULTILINE)
    types = [" ".join(text.split()) for text in re.findall(r"typedef (?!struct)[^;]*", CODE)]
    return sorted(functions + members + constants + macros + types)


if __name__ == "__main__":
    print("\n".join(facts()))
