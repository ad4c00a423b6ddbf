"""Prints bindings/fortran/omptensor_elementwise.f90: the procedures of ot_array that differ only in
their op or in a Fortran type. The ops come from the library's table."""

import itertools

from make_operations import OPERATIONS, Operation

OPERATORS = {
    "add": "+",
    "positive": "+",
    "subtract": "-",
    "negative": "-",
    "multiply": "*",
    "divide": "/",
    "pow": "**",
    "equal": "==",
    "not_equal": "/=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "logical_and": ".and.",
    "logical_or": ".or.",
    "logical_xor": ".neqv.",
    "logical_not": ".not.",
}
SAME_NAME = (
    "abs sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh atan2 "
    "hypot erf erfc bessel_j0 bessel_j1 bessel_y0 bessel_y1"
)
INTRINSICS = {name: name for name in SAME_NAME.split()} | {
    "maximum": "max",
    "minimum": "min",
    "fmod": "mod",
    "remainder": "modulo",
    "copysign": "sign",
    "trunc": "aint",
    "lgamma": "log_gamma",
    "imag": "aimag",
    "conj": "conjg",
    "bitwise_and": "iand",
    "bitwise_or": "ior",
    "bitwise_xor": "ieor",
    "bitwise_invert": "not",
    "where": "merge",
}
ARRAY = "x"
OPERANDS = {ARRAY: "type(ot_array)", "i": "integer", "f": "real(c_float)", "d": "real(c_double)"}
# For each dtype, the Fortran type that holds it.
TYPES = {
    "bool": "logical(c_bool)",
    **{f"i{bits}": f"integer(c_int{bits}_t)" for bits in (8, 16, 32, 64)},
    "f32": "real(c_float)",
    "f64": "real(c_double)",
    "c64": "complex(c_float_complex)",
    "c128": "complex(c_double_complex)",
}
# A procedure's generic name, its own, and its lines.
Specific = tuple[str, str, list[str]]


def generic_name(op: Operation) -> str:
    if op.name in OPERATORS:
        return f"operator({OPERATORS[op.name]})"
    return INTRINSICS.get(op.name, f"ot_{op.name}")


def elementwise(op: Operation, kinds: tuple[str, ...]) -> Specific:
    name, names = f"{op.name}_{''.join(kinds)}", "abc"[: len(kinds)]
    given = ", ".join(f"operand({each})" for each in names)
    tensors = [f"o%x({i + 1})" for i in range(len(kinds))]
    begin = f"call begin_elementwise(o, [{given}])"
    if op.name == "where":
        begin = "call begin_elementwise(o, [operand(a), operand(b)], mask=c)"
        tensors = [tensors[2], *tensors[:2]]
    function = "divide_as_fortran" if op.name == "divide" else f"ot_{op.name}"
    lines = [
        f"function {name}({', '.join(names)}) result(r)",
        *(f"  {OPERANDS[k]}, intent(in) :: {each}" for k, each in zip(kinds, names, strict=True)),
        "  type(ot_array) :: r",
        "  type(operation) :: o",
        f"  {begin}",
        f"  call finish(o, {function}(o%s, {', '.join(tensors)}), r)",
        "end function",
    ]
    return generic_name(op), name, lines


def signatures(op: Operation) -> list[tuple[str, ...]]:
    """An operator or an intrinsic takes a number on either side."""
    if op.name == "where":
        return [(*pair, ARRAY) for pair in itertools.product(OPERANDS, repeat=2)]
    if op.operands != 2 or op.dtypes == "BOOLS" or generic_name(op).startswith("ot_"):
        return [(ARRAY,) * op.operands]
    return [pair for pair in itertools.product(OPERANDS, repeat=2) if ARRAY in pair]


def transfers(dtype: str, kind: str) -> list[Specific]:
    wrap = f"""\
function wrap_{dtype}(q, array) result(r)
  type(ot_queue), intent(in) :: q
  {kind}, intent(in), contiguous, target :: array(..)
  type(ot_array) :: r
  type(operation) :: o
  call begin_on_queue(o, q)
  call finish(o, reversed(o%s, ot_from_array(o%s, array)), r)
end function"""
    get = f"""\
subroutine get_{dtype}(x, array, stat, errmsg)
  type(ot_array), intent(in) :: x
  {kind}, intent(inout), contiguous, target :: array(..)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  type(operation) :: o
  call begin(o, x)
  o%status = ot_to_array(o%s, reversed(o%s, converted(o%s, o%x(1), OT_{dtype.upper()})), array)
  call report(o, stat, errmsg)
end subroutine"""
    assign = f"""\
subroutine assign_{dtype}(array, x)
  {kind}, intent(inout), contiguous, target :: array(..)
  type(ot_array), intent(in) :: x
  call get_{dtype}(x, array)
end subroutine"""
    return [
        ("ot_wrap_array", f"wrap_{dtype}", wrap.splitlines()),
        ("ot_get", f"get_{dtype}", get.splitlines()),
        ("assignment(=)", f"assign_{dtype}", assign.splitlines()),
    ]


def module() -> str:
    ops = [*OPERATIONS, Operation("where", 3, "ALL_DTYPES")]
    specifics = [elementwise(op, kinds) for op in ops for kinds in signatures(op)]
    specifics += [each for pair in TYPES.items() for each in transfers(*pair)]
    lines = [
        "! Made by tools/make_fortran_elementwise.py from the table of ops; run `make generated`.",
        "module omptensor_elementwise",
        "  use omptensor_handles",
        "  use omptensor_transfer",
        "  implicit none",
        "  private",
    ]
    for generic in dict.fromkeys(generic for generic, _, _ in specifics):
        lines += ["", f"  public :: {generic}", f"  interface {generic}"]
        lines += [f"    module procedure {name}" for own, name, _ in specifics if own == generic]
        lines.append("  end interface")
    lines += ["", "contains"]
    for _, _, body in specifics:
        lines += ["", *(f"  {line}" for line in body)]
    return "\n".join([*lines, "end module", ""])


if __name__ == "__main__":
    print(module(), end="")
