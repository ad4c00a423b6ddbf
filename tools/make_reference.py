"""Prints docs/reference.md: the public headers' declarations and comments, on one page."""

import re

from read_headers import HEADERS

# What only the preprocessor and C++ need.
NOISE = re.compile(
    r"^(#(ifndef OMPTENSOR|define OMPTENSOR|include|endif).*|OT_(BEGIN|END)_C)\n", re.M
)
FIRST = ["types.h", "queue.h", "create.h", "tensor.h", "views.h", "move.h", "elementwise.h"]


def section(name: str, text: str) -> str:
    text = re.sub(r"/\* clang-format off.*?clang-format on \*/", "", text, flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif\n", "", text, flags=re.DOTALL)
    text = NOISE.sub("", text)
    code = re.sub(r"\n{3,}", "\n\n", text).strip()
    return f"## {name}\n\n```h\n{code}\n```\n"


def page() -> str:
    headers = [path for path in HEADERS if path.name != "omptensor.h"]
    headers.sort(key=lambda path: [*FIRST, path.name].index(path.name))
    opening = (
        "# Reference\n\nEvery function of `<omptensor/omptensor.h>`. "
        "`tools/make_reference.py` writes this page from the headers.\n"
    )
    return "\n".join([opening, *(section(path.name, path.read_text()) for path in headers)])


if __name__ == "__main__":
    print(page(), end="")
