"""Moves NumPy arrays to the test's device and back."""

import os
import sys

import numpy as np
from omptensor_ctypes import CONSTANTS, counted, lib

SKIPPED = 77
SMALL = os.environ.get("TEST_SIZE") == "small"
DTYPES = {
    np.dtype(code): CONSTANTS[name]
    for code, name in zip(
        "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split(),
        "BOOL I8 I16 I32 I64 U8 U16 U32 U64 F16 F32 F64 C64 C128".split(),
        strict=True,
    )
}


def open_queue():
    """As the C harness: TEST_VENDOR asks for that vendor's GPU, or a skip."""
    vendor = os.environ.get("TEST_VENDOR")
    if not vendor:
        return lib.ot_queue_open(None)
    for index in range(lib.ot_gpu_count()):
        candidate = lib.ot_queue_open(f"gpu:{index}".encode())
        if vendor in lib.ot_queue_device_name(candidate).decode():
            return candidate
        lib.ot_queue_close(candidate)
    sys.exit(SKIPPED)


queue = open_queue()


def upload(s, array):
    dense = np.array(array, order="C")
    return s.from_host(dense.ctypes.data, DTYPES[dense.dtype], *counted(dense.shape))


def download(s, x):
    if not x:
        return None
    dtype = next(dtype for dtype, code in DTYPES.items() if code == lib.ot_dtype_of(x))
    array = np.empty([lib.ot_dim(x, axis) for axis in range(lib.ot_rank(x))], dtype)
    s.to_host(x, array.ctypes.data, array.nbytes)
    return array
