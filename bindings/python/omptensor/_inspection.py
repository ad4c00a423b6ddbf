"""What the standard lets a program ask about this library."""

from typing import Any

from . import _core, _devices
from ._dtypes import DType, isdtype

__array_api_version__ = "2024.12"
API_VERSIONS = ("2021.12", "2022.12", "2023.12", __array_api_version__)


class Info:
    """Every device has the same dtypes."""

    def capabilities(self) -> dict[str, Any]:
        """Which optional parts of the standard are here."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _core.MAX_RANK,
        }

    def default_device(self) -> _core.Device:
        """Where new arrays go."""
        return _devices.device()

    def default_dtypes(self, *, device: _devices.Place = None) -> dict[str, DType]:
        """What new arrays have, by kind."""
        return {
            "real floating": DType.float64,
            "complex floating": DType.complex128,
            "integral": DType.int64,
            "indexing": DType.int64,
        }

    def dtypes(
        self, *, device: _devices.Place = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's dtypes, which leave out float16 and bfloat16."""
        return {
            dtype.name: dtype
            for dtype in DType
            if dtype not in (DType.float16, DType.bfloat16)
            and (kind is None or isdtype(dtype, kind))
        }

    def devices(self) -> list[_core.Device]:
        """Opens every visible GPU, and the CPU."""
        gpus = [f"gpu:{number}" for number in range(_core.gpu_count())]
        return [_devices.device(name) for name in (*gpus, "cpu")]


def __array_namespace_info__() -> Info:
    """The devices, dtypes and optional parts of the standard that this library has."""
    return Info()
