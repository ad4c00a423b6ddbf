"""The library's errors, as exceptions in Python's words."""

import re


class BoundsError(IndexError, ValueError):
    """An axis or an index is out of range."""


_TYPES: dict[str, type[Exception]] = {
    "bad argument": ValueError,
    "out of memory": MemoryError,
    "I/O error": OSError,
}
# The functions that have another name here, or none.
_FUNCTIONS = {
    "cast": "astype",
    "pack": "stack",
    "unpack": "unstack",
    "assign": "assignment",
    "from_host": "asarray",
    "load_npy": "load",
    "save_npy": "save",
    "arange_int": "arange",
    "random_uniform": "uniform",
    "random_normal": "normal",
    "random_integers": "integers",
    "queue_open": "device",
    "queue_wait": "wait",
    **dict.fromkeys(["eval", "to_host", "format", "to_dlpack"], "evaluate"),
}
_KINDS = {"i": "int", "u": "uint", "f": "float", "bf": "bfloat", "c": "complex"}


def _in_pythons_words(text: str) -> str:
    text = re.sub(r"\bot_(\w+)", lambda found: _FUNCTIONS.get(found[1], found[1]), text)
    text = re.sub(r"\b(bf|[iufc])(8|16|32|64|128)\b", lambda m: _KINDS[m[1]] + m[2], text)
    text = re.sub(r"it is a scalar, a reshape .* imported so", "it was imported so", text)
    return re.sub(r"\b(a )?tensor(s?)\b", lambda m: f"{'an ' if m[1] else ''}array{m[2]}", text)


def exception(status: str, message: bytes) -> Exception:
    text, kind = message.decode(errors="replace"), _TYPES.get(status, RuntimeError)
    if kind is OSError:
        # The rest holds a path.
        function, separator, rest = text.partition(": ")
        return OSError(_in_pythons_words(function) + separator + rest)
    if kind is ValueError and re.search(r"(axis|index) -?\d+,? (is )?(outside|out of)", text):
        kind = BoundsError
    return kind(_in_pythons_words(text))
