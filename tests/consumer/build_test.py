"""What the build leaves behind, and what it refuses."""

import os
import runpy
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import make_fortran
import make_fortran_elementwise
import make_operations
import numpy as np
import record_interface
from omptensor_ctypes import BUILD, ROOT, SIGNATURES


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Build(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_libraries_export_the_public_functions_and_nothing_else(self):
        exported = {*SIGNATURES, "ot_custom_map", "ot_custom_generate", "ot_custom_reduce"}
        for option, library in ("-g", "libomptensor.a"), ("-D", "libomptensor.so"):
            lines = run("nm", option, "--defined-only", BUILD / library).stdout.splitlines()
            self.assertEqual({line.split()[2] for line in lines if " " in line}, exported)

    def test_the_libraries_need_no_openmp_runtime(self):
        needed = run("nm", "-u", BUILD / "libomptensor.a").stdout
        self.assertIn("dlopen", needed)
        self.assertNotRegex(needed, r"\b(__kmpc|__tgt|omp|GOMP)_")
        self.assertNotRegex(run("ldd", BUILD / "libomptensor.so").stdout, "libg?omp|libLLVM")

    def test_the_interface_is_the_recorded_one(self):
        recorded = set((ROOT / "tests/consumer/interface.txt").read_text().splitlines())
        current = set(record_interface.facts())
        self.assertEqual(recorded - current, set(), "these were released, and must not change")
        self.assertEqual(current - recorded, set(), "run `make generated`")

    def test_the_generated_bindings_are_current(self):
        for path, made in (
            ("bindings/fortran/omptensor_c.f90", make_fortran.module()),
            ("bindings/fortran/omptensor_elementwise.f90", make_fortran_elementwise.module()),
            ("include/omptensor/cxx/operations.inc", make_operations.cxx()),
            ("bindings/python/core/operations.h", make_operations.header()),
            ("bindings/python/omptensor/_operations.pyi", make_operations.stub()),
        ):
            with self.subTest(path):
                self.assertTrue((ROOT / path).read_text() == made, "run `make generated`")

    def test_the_example_joins_files(self):
        arrays = [np.arange(6 * n, dtype=np.int16).reshape(2, 3, n) for n in (1, 0, 4)]
        paths = [self.folder / f"{i}.npy" for i in range(len(arrays))]
        for path, array in zip(paths, arrays, strict=True):
            np.save(path, array)
        output = self.folder / "joined.npy"
        result = run(BUILD / "examples/join", "-o", output, *paths)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(str(np.concatenate(arrays, -1)), result.stdout)
        np.testing.assert_array_equal(np.load(output), np.concatenate(arrays, -1), strict=True)
        result = run(BUILD / "examples/join", self.folder / "absent.npy")
        self.assertEqual(result.returncode, 1)
        self.assertIn("absent.npy: No such file", result.stderr)

    def test_info_tests_the_default_device(self):
        self.assertIn("default device: cpu: a test op passed", run(BUILD / "omptensor-info").stdout)

    def test_pip_carries_an_llvm_that_would_go_with_the_checkout(self):
        script = self.folder / "bindings/python/setup.py"
        script.parent.mkdir(parents=True)
        shutil.copy(ROOT / "setup.py", script)
        self.enterContext(mock.patch.dict(os.environ, OMPTENSOR_CONDA_LLVM=""))
        with mock.patch("setuptools.setup"):
            build_library = runpy.run_path(script)["build_library"]
        make = self.enterContext(mock.patch("subprocess.run"))
        self.assertEqual(build_library().name, "build")
        self.assertIn("PRESET=fat", make.call_args.args[0])
        (self.folder / ".toolkits/tools/bin").mkdir(parents=True)
        (self.folder / ".toolkits/tools/bin/clang").touch()
        self.assertEqual(build_library().name, "dist")
        self.assertIn("PRESET=dist", make.call_args.args[0])

    def refusal(self, *options):
        result = run("cmake", "-S", ROOT, "-B", self.folder / "build", "-G", "Ninja", *options)
        self.assertNotEqual(result.returncode, 0)
        return " ".join(result.stderr.split())

    def test_cuda_13_is_refused(self):
        ptxas = self.folder / "bin/ptxas"
        ptxas.parent.mkdir()
        ptxas.write_text("#!/bin/sh\necho 'Cuda compilation tools, release 13.0, V13.0.48'\n")
        ptxas.chmod(0o755)
        message = self.refusal("-DOMPTENSOR_ARCHS=sm_80", f"-DOMPTENSOR_CUDA={self.folder}")
        self.assertRegex(message, "is CUDA 13.0, .* run toolchains/setup.sh")

    def test_old_device_libs_are_refused(self):
        (self.folder / "ocml.bc").touch()
        message = self.refusal("-DOMPTENSOR_ARCHS=gfx942", f"-DOMPTENSOR_ROCM_LIBS={self.folder}")
        self.assertRegex(message, "too old for gfx942. .* run toolchains/setup.sh")


if __name__ == "__main__":
    unittest.main()
