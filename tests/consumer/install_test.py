"""Programs outside the checkout, on the CPack archive and on a git URL."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from omptensor_ctypes import BUILD, ROOT

SOURCES = [
    "tests/consumer/project/CMakeLists.txt",
    "tests/consumer/consumer.c",
    "tests/bindings/module_test.f90",
    "tests/bindings/array_test.f90",
    "tests/bindings/cxx_test.cpp",
    "tests/mpi/collectives_test.c",
    "tests/mpi/harness.h",
    "tests/mpi/fortran_test.f90",
    "examples/stresses.f90",
]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cpack", "-B", cls.folder / "packed", cwd=BUILD)
        run("tar", "-xf", *cls.folder.glob("packed/*.tar.gz"), cwd=cls.folder)
        (cls.prefix,) = cls.folder.glob("omptensor-*")
        for source in SOURCES:
            shutil.copy(ROOT / source, cls.folder)

    def build_and_run(self, name, *options):
        build = self.folder / name
        run("cmake", "-S", self.folder, "-B", build, "-G", "Ninja", *options)
        run("cmake", "--build", build)
        run("ctest", "--test-dir", build, "--no-tests=error", "--output-on-failure")

    def test_find_package(self):
        for names in ("gcc", "g++", "gfortran"), ("clang-19", "clang++-19", "flang-new-19"):
            if not shutil.which(names[2], path=Path(shutil.which("gcc")).parent):
                self.skipTest(f"no {names[2]} beside gcc")
            compilers = map("-DCMAKE_{}_COMPILER={}".format, ("C", "CXX", "Fortran"), names)
            self.build_and_run(names[0], f"-DCMAKE_PREFIX_PATH={self.prefix}", *compilers)

    def test_pkg_config(self):
        (folder,) = self.prefix.glob("**/pkgconfig")
        env = {**os.environ, "PKG_CONFIG_PATH": str(folder)}
        shared = run("pkg-config", "--cflags", "--libs", "omptensor", env=env)
        static = run("pkg-config", "--cflags", "--libs", "--static", "omptensor", env=env)
        (modules,) = self.prefix.glob("**/fortran")
        in_order = (modules / "compile_order.txt").read_text().split()
        # Beside the sources, gfortran's .mod files would be read by the other tests' compilers.
        work = self.folder / "pkg-config"
        work.mkdir()
        run("gfortran", "-c", *(modules / name for name in in_order), cwd=work)
        fortran = [self.folder / "module_test.f90", *work.glob("*.o")]
        for flags in (
            f"{shared} -Wl,-rpath,{folder.parent}",
            static.replace("-lomptensor", "-l:libomptensor.a"),
        ):
            for build in (
                ["gcc", self.folder / "consumer.c"],
                ["gfortran", *fortran],
                ["gfortran", "-fopenmp", *fortran],
            ):
                run(*build, *flags.split(), cwd=work)
                run("./a.out", cwd=work)

    def test_the_installed_tool_runs(self):
        self.assertIn("a test op passed", run(self.prefix / "bin/omptensor-info"))

    def test_fetch_content_with_gcc(self):
        repository = self.folder / "repository"
        shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns("build", ".*"))
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "Everything"]:
            run(*git, *command)
        quickly = "-DOMPTENSOR_ARCHS=", "-DOMPTENSOR_FAST_CPU=OFF"
        self.build_and_run("fetched", f"-DREPOSITORY={repository.as_uri()}", *quickly)


if __name__ == "__main__":
    unittest.main()
