"""The first release's documented programs and its files, against this library."""

import subprocess
import unittest

import numpy as np
from omptensor_ctypes import BUILD, ROOT
from programs import FORTRAN_MODULES, InFolder, blocks

RELEASE = "edad47f"
# What that release's ot_save_npy wrote for the f32 matrix [[1.5, -2], [3, 4]].
HEADER = b"\x93NUMPY\x01\x00v\x00{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }"
NPY = HEADER.ljust(127) + b"\n" + bytes.fromhex("0000c03f000000c00000404000008040")


class Released(InFolder):
    def setUp(self):
        super().setUp()
        command = ["git", "-C", ROOT, "archive", RELEASE, "README.md", "docs", "examples"]
        old = subprocess.run(command, capture_output=True, check=False)
        if old.returncode:
            self.skipTest("the checkout has no history")
        subprocess.run(["tar", "-x"], input=old.stdout, cwd=self.folder, check=True)

    def run_program(self, sources, *arguments, compiler="gcc"):
        libraries = BUILD / "libomptensor.a", "-lm", "-ldl", "-lpthread"
        self.run_here(compiler, f"-I{ROOT / 'include'}", *sources, *libraries)
        return self.run_here("./a.out", *arguments)

    def first_block(self, page, language):
        return blocks((self.folder / page).read_text(), language)[0]

    def test_the_readmes_program(self):
        (self.folder / "program.c").write_text(self.first_block("README.md", "c"))
        self.assertRegex(self.run_program(["program.c"]), r"\[ 0.5 +0.76159")

    def test_the_examples_and_a_file(self):
        (self.folder / "old.npy").write_bytes(NPY)
        self.run_program(["examples/join.c"], "-o", "joined.npy", "old.npy", "old.npy")
        self.assertEqual(np.load(self.folder / "joined.npy").tolist(), [[1.5, -2] * 2, [3, 4] * 2])
        self.run_program(["examples/heat.c"], "plate.pgm", "9")
        self.assertEqual((self.folder / "plate.pgm").read_bytes()[15:271], b"\xff" * 256)
        self.run_program(["examples/kmeans.c"], "old.npy", "1", "centres.npy", "2")
        self.assertEqual(np.load(self.folder / "centres.npy").tolist(), [[2.25, 1]])
        np.save(self.folder / "x.npy", np.full((1, 5, 8), 3, np.float32))
        np.save(self.folder / "w.npy", np.zeros((4, 8, 2, 4), np.float32))
        self.run_program(["examples/attention.c"], "x.npy", "w.npy", "y.npy")
        self.assertTrue((np.load(self.folder / "y.npy") == 3).all())

    def test_fortran(self):
        sources = [*FORTRAN_MODULES, "examples/stresses.f90"]
        self.assertTrue(self.run_program(sources, compiler="gfortran"))

    def test_python(self):
        self.assertTrue(self.run_python(self.first_block("docs/bindings.md", "python")))


if __name__ == "__main__":
    unittest.main()
