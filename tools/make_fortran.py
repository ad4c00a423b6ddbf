"""Prints bindings/fortran/omptensor_c.f90, which declares the public interface in Fortran."""

import textwrap

from make_operations import OPERATIONS
from read_headers import CONSTANTS, SIGNATURES, split_parameter

KINDS = {
    "double": "real(c_double)",
    "float": "real(c_float)",
    "int64_t": "integer(c_int64_t)",
    "uint64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "char": "character(kind=c_char)",
    "ot_f16": "integer(c_int16_t)",
    "ot_bf16": "integer(c_int16_t)",
    "void": "type(*)",
    "ot_contract_options": "type(ot_contract_options)",
    "ot_fft_options": "type(ot_fft_options)",
    "ot_convolve_options": "type(ot_convolve_options)",
}
INT32 = {
    "int",
    "int32_t",
    "uint32_t",
    "ot_dtype",
    "ot_status",
    "ot_counter",
    "ot_combine",
    "ot_pad_mode",
    "ot_fft_norm",
}
# It serves regions in C.
LEFT_OUT = {"ot_access"}
# Parameters that point at one value rather than at a list, and those that hold an address.
SINGLE = {"type", "id", "options"}
ADDRESSES = {"device_data", "context"}
# Procedures on arrays share these names. The others must not be generic, or a string could no
# longer be passed for an array of characters.
SHARED = """full linspace random_uniform section eval concat take mean cumulative_sum median sort
argsort searchsorted quantile nonzero repeat pad_with bincount histogram segment_reduce fft ifft
rfft irfft fftshift ifftshift fftfreq rfftfreq eigvalsh svdvals det inv solve solve_triangular pinv
lstsq cholesky"""
GENERIC = {f"ot_{name}" for name in [*SHARED.split(), *(op.name for op in OPERATIONS)]}

PREAMBLE = """\
! The C interface, as tools/make_fortran.py writes it from the headers. Use the module omptensor.
! A pointer that C may leave NULL is an optional argument.
module omptensor_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: ot_contract_options
    integer(c_int64_t) :: size = 16
    integer(c_int32_t) :: dtype = 0, allow_tf32 = 0
  end type

  type, bind(c) :: ot_convolve_options
    integer(c_int64_t) :: size = 40
    integer(c_int32_t) :: padding = 0, flip = 0
    type(c_ptr) :: widths = c_null_ptr, strides = c_null_ptr, dilations = c_null_ptr
  end type

  type, bind(c) :: ot_fft_options
    type(c_ptr) :: lengths = c_null_ptr
    integer(c_int32_t) :: norm = 0
  end type

  integer(c_int64_t), parameter :: OT_END = huge(0_c_int64_t)
  integer(c_int64_t), parameter :: OT_BEFORE_START = ibset(0_c_int64_t, 63)"""

C_STRING = """
contains

  ! The text up to any c_null_char, without its trailing blanks, as C wants it.
  function ot_c_string(text) result(terminated)
    character(*), intent(in) :: text
    character(:), allocatable :: terminated
    terminated = trim(text(:index(text // c_null_char, c_null_char) - 1)) // c_null_char
  end function"""


def kind_of(c_type: str) -> str | None:
    base = c_type.replace("const", "").replace("*", "").strip()
    return "integer(c_int32_t)" if base in INT32 else KINDS.get(base)


def declare(c_type: str, name: str) -> str:
    kind, pointers = kind_of(c_type), c_type.count("*")
    if not pointers:
        return f"{kind}, value :: {name}"
    if "function" in c_type:
        return f"type(c_funptr), value :: {name}"
    if pointers == 2 and "const" not in c_type and name != "parts":
        return f"type(c_ptr), optional :: {name}"
    if name in ADDRESSES or (pointers == 1 and not kind):
        return f"type(c_ptr), value :: {name}"
    kind = kind if pointers == 1 else None
    intent = ", intent(in)" if "const" in c_type else ""
    return f"{kind or 'type(c_ptr)'}{intent}, optional :: {name}{'' if name in SINGLE else '(*)'}"


def procedure(function: str, heading: str, body: list[str], indent: str) -> list[str]:
    """`heading` has the name and what follows the arguments, around {}."""
    result, parameters = SIGNATURES[function]
    pairs = [split_parameter(parameter) for parameter in parameters]
    form = "subroutine" if result == "void" else "function"
    if result != "void":
        kind = "type(c_ptr)" if "*" in result else kind_of(result)
        body = [
            *body[: len(pairs) + 1],
            f"{kind} :: {heading.split('(')[0]}",
            *body[len(pairs) + 1 :],
        ]
    first = f"{form} {heading.format(', '.join(name for _, name in pairs))}"
    lines = f" &\n{indent}    ".join(textwrap.wrap(first, 90))
    return [f"{indent}{lines}", *(f"{indent}  {line}" for line in body), f"{indent}end {form}"]


def takes_a_path(function: str) -> bool:
    return "const char *path" in SIGNATURES[function][1]


def declarations(function: str) -> list[str]:
    return [declare(*split_parameter(parameter)) for parameter in SIGNATURES[function][1]]


def interface(function: str) -> list[str]:
    name, label = function, ""
    if takes_a_path(function):
        name, label = f"c_{function}", f", name='{function}'"
    body = ["import", *declarations(function)]
    return [
        f"  interface {function}" if function in GENERIC else "  interface",
        *procedure(function, f"{name}({{}}) bind(c{label})", body, "    "),
        "  end interface",
    ]


def trimming(function: str) -> list[str]:
    names = [split_parameter(parameter)[1] for parameter in SIGNATURES[function][1]]
    passed = ", ".join("ot_c_string(path)" if name == "path" else name for name in names)
    body = [
        "! The path may be padded with blanks, and need not end in c_null_char.",
        *(
            "character(*), intent(in) :: path" if name == "path" else line
            for name, line in zip(names, declarations(function), strict=True)
        ),
        f"{function} = c_{function}({passed})",
    ]
    return ["", *procedure(function, f"{function}({{}})", body, "  ")]


def module() -> str:
    lines = [PREAMBLE]
    for name, value in CONSTANTS.items():
        # Fortran's names ignore case.
        suffix = "_FLAG" if f"ot_{name.lower()}" in SIGNATURES else ""
        if name not in ("ANY_DTYPE", "ANY_RANK"):
            lines.append(f"  integer(c_int32_t), parameter :: OT_{name}{suffix} = {value}")
    lines.append("")
    for function in SIGNATURES:
        lines += [] if function in LEFT_OUT else interface(function)
    lines.append(C_STRING)
    for function in filter(takes_a_path, SIGNATURES):
        lines += trimming(function)
    return "\n".join([*lines, "end module", ""])


if __name__ == "__main__":
    print(module(), end="")
