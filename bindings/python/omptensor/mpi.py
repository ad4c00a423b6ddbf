"""Arrays across the ranks of an mpi4py communicator. An error on one rank is raised on all.
docs/mpi.md has the rest."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_int64, c_void_p
from typing import TYPE_CHECKING, Any, Literal

from mpi4py import MPI

from . import _core, _devices, _mpi_library
from ._arguments import array, option
from ._creation import empty

if TYPE_CHECKING:
    from ._array import Array
    from ._devices import Place

__all__ = [
    "Halo",
    "all_reduce",
    "all_to_all",
    "broadcast",
    "concat",
    "own_device",
    "receive",
    "send",
    "split",
]

_library = _mpi_library.load(MPI.Get_library_version())
_Callback = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p)


def _in_scope(x: Array, work: Callable[[c_void_p, c_void_p], int | None], results: int = 1) -> Any:
    """Gives `work` a scope and the tensor of `x`, during this thread's turn on the device."""
    callback = _Callback(lambda scope, tensor: work(c_void_p(scope), c_void_p(tensor)))
    return _core.call_back(results, array(x), ctypes.cast(callback, c_void_p).value)


def _function(name: str) -> Any:
    function = _library[f"omptensor_mpi_{name}"]
    function.restype = c_void_p
    return function


def _call(name: str, x: Array, comm: MPI.Comm, *arguments: Any) -> Array:
    function, handle = _function(name), comm.py2f()
    result: Array = _in_scope(x, lambda s, own: function(s, own, *arguments, handle))[0]
    return result


def _counted(items: Sequence[int]) -> tuple[Any, c_int64]:
    return (c_int64 * len(items))(*items), c_int64(len(items))


def _on_root(x: Array | None, comm: MPI.Comm, root: int, device: Place) -> Array:
    if x is None and comm.Get_rank() == root:
        raise TypeError("the root must give an array")
    return empty(0, device=device) if x is None else x


def own_device(comm: MPI.Comm) -> _core.Device:
    """The ranks of a node take its GPUs in turn. It is collective."""
    name = ctypes.create_string_buffer(32)
    _library.omptensor_mpi_device(name, comm.py2f())
    return _devices.device(name.value.decode() or None)


def all_reduce(
    x: Array, comm: MPI.Comm, reduction: Literal["sum", "prod", "max", "min"] = "sum"
) -> Array:
    """Element by element. Every rank gets the same bits."""
    return _call(
        "all_reduce", x, comm, option("reduction", reduction, ("sum", "prod", "max", "min"))
    )


def concat(x: Array, comm: MPI.Comm, *, axis: int = 0) -> Array:
    """The pieces of all ranks, joined in their order."""
    return _call("concat", x, comm, c_int64(axis))


def broadcast(x: Array | None, comm: MPI.Comm, *, root: int = 0, device: Place = None) -> Array:
    """The root's array. The others may give None and their device."""
    return _call("broadcast", _on_root(x, comm, root, device), comm, int(root))


def split(
    x: Array | None,
    comm: MPI.Comm,
    *,
    axis: int = 0,
    sizes: Sequence[int] = (),
    root: int = 0,
    device: Place = None,
) -> Array:
    """This rank's piece of the root's array. By default the pieces are as equal as can be."""
    return _call(
        "split", _on_root(x, comm, root, device), comm, c_int64(axis), *_counted(sizes), int(root)
    )


def all_to_all(
    x: Array, comm: MPI.Comm, from_axis: int, to_axis: int, *, sizes: Sequence[int] = ()
) -> Array:
    """From the pieces of an array along one axis, its pieces along another."""
    return _call("all_to_all", x, comm, c_int64(from_axis), c_int64(to_axis), *_counted(sizes))


def send(x: Array, comm: MPI.Comm, to: int, *, tag: int = 0) -> None:
    """It may wait for the matching receive."""
    arguments = int(to), int(tag), comm.py2f()

    def work(scope: c_void_p, tensor: c_void_p) -> int | None:
        _function("send")(scope, tensor, *arguments)
        return tensor.value

    _in_scope(x, work)


def receive(comm: MPI.Comm, source: int, *, tag: int = 0, device: Place = None) -> Array | None:
    """The array of the matching send, or None from MPI.PROC_NULL."""
    if source == MPI.PROC_NULL:
        return None
    arguments = int(source), int(tag), comm.py2f()
    result: Array = _in_scope(
        empty(0, device=device), lambda s, _: _function("receive")(s, *arguments)
    )[0]
    return result


class Halo:
    """Fills the ghost cells of arrays such as `like` from this rank's neighbours.

    `widths` has a (before, after) for each dimension of the communicator, which cut `axes`, or the
    first ones. Close it before MPI ends.
    """

    def __init__(
        self,
        like: Array,
        comm: MPI.Cartcomm,
        widths: Sequence[tuple[int, int]],
        *,
        axes: Sequence[int] | None = None,
    ) -> None:
        if axes is not None and len(axes) != len(widths):
            raise ValueError("each axis needs a pair of widths")
        arguments = (
            None if axes is None else _counted(axes)[0],
            *_counted([each for pair in widths for each in pair]),
            comm.py2f(),
        )
        self._handle, self._nothing = c_void_p(), empty(0, device=array(like).device)

        def work(scope: c_void_p, tensor: c_void_p) -> int | None:
            self._handle.value = _function("halo_open")(scope, tensor, *arguments)
            return tensor.value

        _in_scope(like, work)

    def _step(self, x: Array, *functions: Any) -> None:
        def work(scope: c_void_p, tensor: c_void_p) -> None:
            for function in functions:
                function(scope, self._handle, tensor)

        _in_scope(x, work, results=0)

    def exchange(self, x: Array) -> None:
        """Writes the ghost cells of `x`."""
        self._step(x, _library.ot_mpi_halo_start, _library.ot_mpi_halo_finish)

    @contextmanager
    def exchanging(self, x: Array) -> Iterator[None]:
        """The same, with the messages under way during the block."""
        try:
            self._step(x, _library.ot_mpi_halo_start)
            yield
        finally:
            self._step(x, _library.ot_mpi_halo_finish)

    def close(self) -> None:
        """Frees its buffers and requests."""
        self._step(self._nothing, lambda _, handle, __: _library.ot_mpi_halo_close(handle))
        self._handle = c_void_p()
