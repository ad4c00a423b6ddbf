"""Compiles real formulas for each GPU that is built, and reads the machine code.

The lane emulator's library prints the IR that a GPU would be given.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from make_operations import IN_TABLE
from omptensor_ctypes import CONSTANTS, Error, counted, lib, scope
from ptx import NARROWING_STORE

CALLS = {op.name: op.operands for op in IN_TABLE}
ARCHS = [arch for arch in os.environ["TEST_ARCHS"].split(",") if arch]
LLVM = Path(os.environ["TEST_LLVM"])
ROWS, COLUMNS = 16, 64
# The most ops that share a kernel.
BATCH = 12


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert not result.returncode, (command, result.stderr)
    return result.stdout + result.stderr


def tensor(s, dtype, *dims):
    """Its values are of no account."""
    return s.empty(CONSTANTS[dtype], *counted(dims or (ROWS, COLUMNS)))


def chain(s, dtype, b=None):
    a, b = tensor(s, dtype), b or tensor(s, dtype)
    return s.tanh(s.subtract(s.multiply(s.add(s.multiply(a, b), s.scalar(0.5)), a), b))


def flux(s):
    fields = [tensor(s, "F64") for _ in range(19)]
    density = fields[0]
    for field in fields[1:]:
        density = s.add(density, field)
    return [s.subtract(field, s.divide(s.square(field), density)) for field in fields]


def two_reductions(s):
    x = chain(s, "F32")
    return [s.sum(x, *counted([1]), 0), s.max(x, *counted([1]), 0)]


def layer_norm(s):
    x, rows, keep = chain(s, "BF16"), counted([1]), CONSTANTS["KEEP_DIMS"]
    return [s.divide(s.subtract(x, s.mean(x, *rows, keep)), s.std(x, *rows, 0, keep))]


def stencil(s):
    x = tensor(s, "F32")
    return [s.add(*(s.roll(x, *counted([1]), *counted([axis])) for axis in (0, 1)))]


def forces(s):
    x = tensor(s, "F32", ROWS, 3)
    d = s.subtract(s.expand_dims(x, 1), s.take(x, tensor(s, "I64"), 0))
    r = s.vector_norm(d, *counted([2]), 2, CONSTANTS["KEEP_DIMS"])
    return [s.sum(s.divide(d, r), *counted([1]), 0)]


# Each must load in 16-byte accesses, but the flux: its registers allow a thread only one element.
FORMULAS = {
    "f16": lambda s: [chain(s, "F16")],
    "fma": lambda s: [s.fma(*(tensor(s, "F16") for _ in range(3)))],
    "bf16": lambda s: [chain(s, "BF16")],
    "f64": lambda s: [chain(s, "F64")],
    "c128": lambda s: [chain(s, "C128")],
    "row": lambda s: [chain(s, "F32", tensor(s, "F32", COLUMNS))],
    "transposed": lambda s: [
        chain(s, "F32", s.permute_dims(tensor(s, "F32", COLUMNS, ROWS), *counted([1, 0])))
    ],
    "flux": flux,
    "two reductions": two_reductions,
    "var": lambda s: [s.var(chain(s, "BF16"), *counted([0]), 0, 0)],
    "argmax": lambda s: [s.argmax(chain(s, "F64"), 1, 0)],
    "scan": lambda s: [s.cumulative_sum(chain(s, "F32"), 0, 0)],
    "softmax": lambda s: [s.softmax(chain(s, "F16"), 0)],
    "scan of rows": lambda s: [s.cumulative_sum(chain(s, "F64"), 1, 0)],
    "softmax of rows": lambda s: [s.softmax(chain(s, "F32"), 1)],
    "layer norm": layer_norm,
    "stencil": stencil,
    "forces": forces,
}


class Specialised(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        os.environ.update(OMPTENSOR_COMPILE="always", OMPTENSOR_DUMP=str(cls.folder))
        cls.queue = lib.ot_queue_open(b"cpu")
        cls.addClassCleanup(lib.ot_queue_close, cls.queue)

    def dumps_of(self, build):
        before = set(self.folder.glob("*.ll"))
        with scope(self.queue) as s:
            s.eval(*counted(build(s)))
        return sorted(set(self.folder.glob("*.ll")) - before)

    def code_object(self, arch, ir):
        code = self.folder / "code"
        output_of(os.environ["TEST_COMPILE"], arch, ir, "-o", code)
        notes = output_of(LLVM / "llvm-readelf", "-n", code)
        self.assertIn(f"amdhsa--{arch}\n", notes)
        self.assertIn("private_segment_fixed_size: 0\n", notes)
        self.assertRegex(notes, rf"wavefront_size: +{32 if arch.startswith('gfx1') else 64}\n")
        text = output_of(LLVM / "llvm-objdump", "-d", code)
        # Another card's encodings do not decode.
        self.assertFalse(re.search(r"<unknown>|\.long|s_swappc|flat_load", text))
        self.assertIn("global_store", text)
        return text

    def assembled_ptx(self, arch, ir):
        ptx, arch = self.folder / "ptx", arch.removesuffix("a")
        output_of(os.environ["TEST_COMPILE"], arch, ir, "-o", ptx)
        ptxas = Path(os.environ["TEST_CUDA"], "bin/ptxas")
        report = output_of(ptxas, "-v", f"-arch={arch}", ptx, "-o", self.folder / "cubin")
        self.assertFalse(re.search(NARROWING_STORE, ptx.read_text()), ir)
        return ptx.read_text(), report

    def test_formulas_use_wide_accesses_and_no_scratch(self):
        for name, build in FORMULAS.items():
            (ir,) = self.dumps_of(build)
            for arch in ARCHS:
                with self.subTest(name=name, arch=arch):
                    if arch.startswith("gfx"):
                        text = self.code_object(arch, ir)
                        wanted = [r"global_load_(dwordx4|b128)"]
                        wanted += [r"global_store_(dwordx4|b128)"] * ir.name.startswith("map")
                        wanted += ["v_pk_mul_f16"] * (name == "f16")
                        wanted += ["v_pk_fma_f16"] * (name == "fma")
                    else:
                        text, report = self.assembled_ptx(arch, ir)
                        self.assertIn(" 0 bytes stack frame, 0 bytes spill stores", report)
                        # No load is a generic one.
                        self.assertNotRegex(text, r"\bld\.(v\d\.)?[ubsf]\d")
                        wanted = [r"ld\.global(\.nc)?\.(v4\.[ubf]32|v2\.[ubf]64)"]
                        wanted += [rf"\.{name}x2"] * name.endswith("f16")
                    for pattern in [] if name == "flux" else wanted:
                        self.assertTrue(re.search(pattern, text), pattern)

    def takes(self, name, dtype):
        try:
            with scope(self.queue) as s:
                getattr(s, name)(*[tensor(s, dtype)] * CALLS[name])
        except Error:
            return False
        return True

    def test_every_op_compiles_with_no_scratch(self):
        """The architectures take turns, to save time."""
        turn = 0
        for dtype in "BF16", "F32", "F64", "C64", "C128", "U8", "I64":
            names = [name for name in CALLS if self.takes(name, dtype)]
            for first in range(0, len(names), BATCH):
                batch = names[first : first + BATCH]

                def build(s, dtype=dtype, batch=batch):
                    operands = [tensor(s, dtype, 1, 8) for _ in range(3)]
                    return [getattr(s, name)(*operands[: CALLS[name]]) for name in batch]

                for ir in self.dumps_of(build):
                    arch, turn = ARCHS[turn % len(ARCHS)], turn + 1
                    with self.subTest(dtype=dtype, ops=batch, arch=arch):
                        (self.code_object if "gfx" in arch else self.assembled_ptx)(arch, ir)
        self.assertGreater(turn, 30)


if __name__ == "__main__":
    sys.exit(unittest.main() if ARCHS else 77)
