"""What a row of the benchmark is, and how it is measured and checked."""

import ctypes
import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import harness
import torch
from omptensor_ctypes import CONSTANTS, Scope, counted, lib, scope
from timing import Timer, median_seconds, medians

# Inputs are rotated until they add up to this much, so that the cache cannot hold them.
ROTATED_BYTES = 400 << 20

DTYPES = {
    torch.bool: "BOOL",
    torch.uint8: "U8",
    torch.int8: "I8",
    torch.int16: "I16",
    torch.int32: "I32",
    torch.int64: "I64",
    torch.float16: "F16",
    torch.bfloat16: "BF16",
    torch.float32: "F32",
    torch.float64: "F64",
    torch.complex64: "C64",
    torch.complex128: "C128",
}

Tensors = Sequence[torch.Tensor]
# A C array of tensors and its length, as OT_TENSORS gives them.
Handles = tuple[Any, int]


def identical(ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    return bool(torch.equal(ours, theirs))


def close_in_norm(ours: torch.Tensor, theirs: torch.Tensor, tolerance: float = 0) -> bool:
    """Within a rounding of the result, or the error of some thousand sums, on the whole."""
    if not (ours.is_floating_point() or ours.is_complex()):
        return bool(torch.equal(ours, theirs))
    eps = torch.finfo(ours.dtype).eps
    tolerance = tolerance or eps * (1 if ours.element_size() == 2 else 100)
    wide = torch.promote_types(ours.dtype, torch.float32)
    return bool((ours.to(wide) - theirs.to(wide)).norm() <= tolerance * theirs.to(wide).norm())


@dataclass
class Row:
    family: str
    work: str
    inputs: Callable[[], Tensors]
    ours: Callable[[Scope, Handles], Handles]
    pytorch: Callable[[Tensors], Tensors]
    percent_of_copy: float = 0
    times_pytorch: float = 0.95
    agrees: Callable[[torch.Tensor, torch.Tensor], bool] = identical
    # What to check against, if not the PyTorch code that is timed.
    reference: Callable[[Tensors], Tensors] | None = None
    # Real additions and multiplications, for a row that is judged by its arithmetic.
    operations: int = 0
    # In place of `agrees`, for results that are not unique: takes the inputs and our results.
    fits: Callable[[Tensors, Tensors], bool] | None = None
    # How many of the last inputs are only written. They count as results.
    destinations: int = 0

    def matches(self, pattern: str | re.Pattern[str]) -> bool:
        return bool(re.search(pattern, f"{self.family} {self.work}"))


@dataclass
class Speed:
    """Both are in percent of the copy's bandwidth, or for a row with operations, in TFLOP/s."""

    row: Row
    ours: float
    pytorch: float

    @property
    def ratio(self) -> float:
        return self.ours / self.pytorch

    def __str__(self) -> str:
        rates = " | ".join(f"{x:.{0 if x >= 2 else 2}f}" for x in (self.ours, self.pytorch))
        return f"| {self.row.work} | {rates} | {self.ratio:.2f} |"


def dtype_of(dtype: torch.dtype) -> int:
    return CONSTANTS[DTYPES[dtype]]


def name_of(dtype: torch.dtype) -> str:
    return DTYPES[dtype].lower()


def random(shape: Sequence[int], dtype: torch.dtype = torch.float32) -> torch.Tensor:
    if dtype.is_floating_point or dtype.is_complex:
        return torch.randn(shape, dtype=dtype, device="cuda")
    return torch.randint(0, 100, shape, device="cuda", dtype=torch.uint8).to(dtype)


def wrap(s: Scope, x: torch.Tensor) -> int:
    handle: int = s.wrap(x.data_ptr(), dtype_of(x.dtype), *counted(x.shape), counted(x.stride())[0])
    return handle


def new_parts(count: int) -> Any:
    return (ctypes.c_int64 * count)()


def size_in_bytes(tensors: Tensors) -> int:
    return sum(x.numel() * x.element_size() for x in tensors)


def fetch(queue: int, row: Row, inputs: Handles, expected: Tensors) -> Tensors:
    found = [torch.zeros(x.shape, dtype=x.dtype, device="cuda") for x in expected]
    torch.cuda.synchronize()
    with scope(queue) as s:
        results = row.ours(s, inputs)
        s.eval(*results)
        for result, buffer in zip(results[0], found, strict=True):
            # PyTorch sums u8 to i64, where we give u64.
            is_u64 = lib.ot_dtype_of(result) == CONSTANTS["U64"]
            s.assign(wrap(s, buffer), s.cast(result, CONSTANTS["I64"]) if is_u64 else result)
    return found


def result_bytes(queue: int, row: Row, inputs: Handles) -> int:
    with scope(queue) as s:
        results, _ = row.ours(s, inputs)
        return sum(lib.ot_size(x) * lib.ot_dtype_size(lib.ot_dtype_of(x)) for x in results)


def check(queue: int, row: Row, inputs: Tensors, handles: Handles) -> int:
    """Gives the size of the results in bytes."""
    expected = (row.reference or row.pytorch)(inputs)
    found = fetch(queue, row, handles, expected)
    if not (row.fits(inputs, found) if row.fits else all(map(row.agrees, found, expected))):
        raise ValueError(f"wrong result: {row.work}")
    return size_in_bytes(expected)


def measure(queue: int, row: Row, bandwidth: float, with_peer: bool = True) -> Speed:
    """Without the peer nothing is checked, and its speed is NaN."""
    sets = [row.inputs()]
    input_bytes = size_in_bytes(sets[0][: len(sets[0]) - row.destinations])
    while 0 < len(sets) * input_bytes < ROTATED_BYTES:
        sets.append(row.inputs())
    torch.cuda.synchronize()
    with scope(queue) as outer:
        handles = [counted([wrap(outer, x) for x in inputs]) for inputs in sets]
        if with_peer:
            output_bytes = check(queue, row, sets[0], handles[0])
        else:
            output_bytes = result_bytes(queue, row, handles[0])
        our_inputs, their_inputs = itertools.cycle(handles), itertools.cycle(sets)

        def ours() -> None:
            with scope(queue) as s:
                s.eval(*row.ours(s, next(our_inputs)))

        timers = [Timer(ours, lambda: lib.ot_queue_wait(queue))]
        if with_peer:
            timers.append(Timer(lambda: row.pytorch(next(their_inputs)), torch.cuda.synchronize))
        seconds = [*medians(*timers), math.nan][:2]
    lib.ot_queue_trim(queue)
    if row.operations:
        return Speed(row, *(row.operations / taken / 1e12 for taken in seconds))
    copy_seconds = (input_bytes + output_bytes) / bandwidth
    return Speed(row, *(100 * copy_seconds / taken for taken in seconds))


def copy_bandwidth() -> float:
    source = random([1 << 27])
    target = torch.empty_like(source)
    seconds = median_seconds(lambda: target.copy_(source), torch.cuda.synchronize)
    return size_in_bytes([source, target]) / seconds


def open_gpu() -> tuple[int, float]:
    """Prints what is being measured, and gives a queue and the copy's bandwidth."""
    harness.set_environment()
    torch.manual_seed(0)
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    queue = lib.ot_queue_open(b"gpu")
    if lib.ot_queue_wait(queue):
        raise SystemExit(lib.ot_queue_message(queue).decode())
    bandwidth = copy_bandwidth()
    print(f"{lib.ot_queue_device_name(queue).decode()}; PyTorch {torch.__version__}; ", end="")
    print(f"copy {bandwidth / 1e9:,.0f} GB/s\n")
    return queue, bandwidth
