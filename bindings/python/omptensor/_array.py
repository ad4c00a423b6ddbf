"""The array, and how calls reach the library."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _capsule
from ._dtypes import DType, promote
from ._indexing import select
from ._library import CONSTANTS, Device, checked, counted, lib

Operand: TypeAlias = "Array | bool | int | float | complex"


def _operator(name: str, reflected: bool = False) -> Callable[[Array, Operand], Array]:
    def method(self: Array, other: Operand) -> Array:
        if not isinstance(other, Array | int | float | complex | np.number | np.bool_):
            return NotImplemented
        return elementwise(name, *((other, self) if reflected else (self, other)))

    return method


def _in_place(name: str) -> Callable[[Array, Operand], Array]:
    def method(self: Array, other: Operand) -> Array:
        with shared_device(self, other).scope() as s:
            lib.ot_assign(s, self.handle, _apply(s, name, self, other))
        return self

    return method


class Array:
    """A tensor on a device. It is computed when something reads it."""

    __slots__ = ("device", "handle")
    __array_ufunc__ = None

    def __init__(self, device: Device, handle: int) -> None:
        self.device = device
        self.handle: int = lib.ot_retain(handle)

    def __del__(self, release: Callable[[int], None] = lib.ot_release) -> None:
        with self.device.lock:
            release(self.handle)

    def __reduce__(self) -> tuple[Any, ...]:
        from ._creation import restore

        return restore, (np.asarray(self), self.dtype.name)

    def __copy__(self) -> Array:
        return call("copy", self)

    def __deepcopy__(self, memo: object) -> Array:
        return call("copy", self)

    @property
    def dtype(self) -> DType:
        return DType(lib.ot_dtype_of(self.handle))

    @property
    def ndim(self) -> int:
        return int(lib.ot_rank(self.handle))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(lib.ot_dim(self.handle, axis) for axis in range(self.ndim))

    @property
    def size(self) -> int:
        return int(lib.ot_size(self.handle))

    @property
    def mT(self) -> Array:
        last = self.ndim - 1
        if last < 1:
            raise ValueError(f"shape {self.shape} has no matrices")
        return call("permute_dims", self, *counted([*range(last - 1), last, last - 1]))

    @property
    def T(self) -> Array:
        return call("permute_dims", self, *counted([1, 0]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("this always copies; numpy.from_dlpack shares the CPU's memory")
        x = call("cast", self, DType.float32.value) if self.dtype is DType.bfloat16 else self
        result = np.empty(self.shape, self.dtype.numpy)
        with self.device.scope() as s:
            lib.ot_to_host(s, x.handle, result.ctypes.data, result.nbytes)
        return result.astype(dtype or result.dtype, copy=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device.dlpack

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Waits for the array, so that any stream may use it."""
        if not max_version or max_version[0] < 1:
            raise BufferError("omptensor exports only DLPack 1; pass max_version=(1, 0)")
        if dl_device and tuple(dl_device) != self.device.dlpack:
            if dl_device[0] != 1 or copy is False:
                raise BufferError(f"the array is on {self.device}, not on {dl_device}")
            return np.asarray(self).__dlpack__(max_version=max_version)
        x = call("copy", self) if copy else self
        try:
            with self.device.scope() as s:
                address = lib.ot_to_dlpack(s, x.handle, CONSTANTS["WRITE"])
        except ValueError:
            with self.device.scope() as s:
                address = lib.ot_to_dlpack(s, x.handle, 0)
        return _capsule.wrap(address)

    def __repr__(self) -> str:
        with self.device.scope() as s:
            text = lib.ot_format(s, self.handle)
        return (
            f"Array({text.decode().replace(chr(10), chr(10) + ' ' * 6)}, dtype={self.dtype.name})"
        )

    def _item(self) -> Any:
        if self.ndim:
            raise TypeError(f"an array of shape {self.shape} is not a scalar")
        return np.asarray(self).item()

    def __bool__(self) -> bool:
        return bool(self._item())

    def __int__(self) -> int:
        return int(self._item())

    def __index__(self) -> int:
        return operator.index(self._item())

    def __float__(self) -> float:
        return float(self._item())

    def __complex__(self) -> complex:
        return complex(self._item())

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array of rank 0 has no length")
        return self.shape[0]

    def __getitem__(self, key: object) -> Array:
        """Integers, slices, None and ... give a view. One array of integers takes along axis 0."""
        if isinstance(key, Array) and key.ndim:
            return call("take", self, key, 0)
        with self.device.scope() as s:
            return Array(self.device, select(s, self.handle, key))

    def __setitem__(self, key: object, value: Operand) -> None:
        with shared_device(self, value).scope() as s:
            lib.ot_assign(s, select(s, self.handle, key), handle_as(s, value, self.dtype))

    def __neg__(self) -> Array:
        return call("negative", self)

    def __pos__(self) -> Array:
        return call("positive", self)

    def __abs__(self) -> Array:
        return call("abs", self)

    def __invert__(self) -> Array:
        return call("bitwise_invert", self)

    def __matmul__(self, other: Array) -> Array:
        a, b = promoted(self, other)
        return call("matmul", a, b, None)

    def __imatmul__(self, other: Array) -> Array:
        self[...] = self @ other
        return self

    __add__ = _operator("add")
    __radd__ = _operator("add", reflected=True)
    __iadd__ = _in_place("add")
    __sub__ = _operator("subtract")
    __rsub__ = _operator("subtract", reflected=True)
    __isub__ = _in_place("subtract")
    __mul__ = _operator("multiply")
    __rmul__ = _operator("multiply", reflected=True)
    __imul__ = _in_place("multiply")
    __truediv__ = _operator("divide")
    __rtruediv__ = _operator("divide", reflected=True)
    __itruediv__ = _in_place("divide")
    __floordiv__ = _operator("floor_divide")
    __rfloordiv__ = _operator("floor_divide", reflected=True)
    __ifloordiv__ = _in_place("floor_divide")
    __mod__ = _operator("remainder")
    __rmod__ = _operator("remainder", reflected=True)
    __imod__ = _in_place("remainder")
    __pow__ = _operator("pow")
    __rpow__ = _operator("pow", reflected=True)
    __ipow__ = _in_place("pow")
    __and__ = _operator("bitwise_and")
    __rand__ = _operator("bitwise_and", reflected=True)
    __iand__ = _in_place("bitwise_and")
    __or__ = _operator("bitwise_or")
    __ror__ = _operator("bitwise_or", reflected=True)
    __ior__ = _in_place("bitwise_or")
    __xor__ = _operator("bitwise_xor")
    __rxor__ = _operator("bitwise_xor", reflected=True)
    __ixor__ = _in_place("bitwise_xor")
    __lshift__ = _operator("bitwise_left_shift")
    __rlshift__ = _operator("bitwise_left_shift", reflected=True)
    __ilshift__ = _in_place("bitwise_left_shift")
    __rshift__ = _operator("bitwise_right_shift")
    __rrshift__ = _operator("bitwise_right_shift", reflected=True)
    __irshift__ = _in_place("bitwise_right_shift")
    __lt__ = _operator("less")
    __le__ = _operator("less_equal")
    __gt__ = _operator("greater")
    __ge__ = _operator("greater_equal")
    __eq__ = _operator("equal")  # type: ignore[assignment]
    __ne__ = _operator("not_equal")  # type: ignore[assignment]


def shared_device(*operands: object) -> Device:
    devices = {x.device for x in operands if isinstance(x, Array)}
    if not devices:
        raise TypeError("an omptensor.Array is needed; use asarray")
    if len(devices) > 1:
        raise ValueError(f"the arrays are on different devices: {devices}")
    return devices.pop()


def need_arrays(*operands: object) -> None:
    """Anything else would be taken for an address."""
    for x in operands:
        if not isinstance(x, Array):
            raise TypeError(f"an omptensor.Array is needed, not {type(x).__name__}; use asarray")


def to_c(argument: object) -> object:
    if isinstance(argument, Array):
        return argument.handle
    return checked(argument) if isinstance(argument, int) else argument


def call(name: str, x: Array, *arguments: object) -> Array:
    """ot_name(scope, x, arguments...)."""
    need_arrays(x)
    device = shared_device(x, *arguments)
    with device.scope() as s:
        return Array(device, getattr(lib, f"ot_{name}")(s, x.handle, *map(to_c, arguments)))


def promoted(*arrays: Array) -> list[Array]:
    need_arrays(*arrays)
    shared_device(*arrays)
    dtype = promote(*(x.dtype for x in arrays))
    return [x if x.dtype is dtype else call("cast", x, dtype.value) for x in arrays]


def handle_as(s: int, x: Operand, dtype: DType) -> int:
    """An array is promoted to the dtype. A Python scalar takes it, if it is of a kind that can."""
    if isinstance(x, np.number | np.bool_):
        x = x.item()
    if isinstance(x, Array):
        if promote(x.dtype, dtype) is not dtype:
            raise TypeError(f"{x.dtype.name} does not fit in {dtype.name}; use astype")
        return x.handle if x.dtype is dtype else lib.ot_cast(s, x.handle, dtype.value)
    if isinstance(x, float) or (isinstance(x, int) and dtype.is_floating):
        handle: int = lib.ot_scalar(s, x)
    elif isinstance(x, int) and x < 1 << 63:
        handle = lib.ot_scalar_int(s, checked(x))
    elif isinstance(x, int | complex):
        value = np.array(x, dtype.numpy)
        handle = lib.ot_from_host(s, value.ctypes.data, dtype.value, None, 0)
    else:
        raise TypeError(f"an array or a number is needed, not {type(x).__name__}")
    return handle


def operand_handles(s: int, *operands: Operand) -> list[int]:
    dtypes = [x.dtype for x in operands if isinstance(x, Array)]
    if any(isinstance(x, complex) for x in operands):
        dtypes.append(DType.complex64)
    dtype = promote(*dtypes) if dtypes else DType[np.result_type(*operands).name]
    return [handle_as(s, x, dtype) for x in operands]


def _apply(s: int, name: str, *operands: Operand) -> int:
    result: int = getattr(lib, f"ot_{name}")(s, *operand_handles(s, *operands))
    return result


def elementwise(name: str, *operands: Operand) -> Array:
    device = shared_device(*operands)
    with device.scope() as s:
        return Array(device, _apply(s, name, *operands))
