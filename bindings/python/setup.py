"""Puts the shared library in the package, with declarations that are read from its headers.

OMPTENSOR_BUILD names the folder of a built library. Without it, `make` runs in the checkout.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_py import build_py

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from read_headers import CONSTANTS, ROOT, SIGNATURES, ctypes_name


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        if "OMPTENSOR_BUILD" not in os.environ:
            subprocess.run(["make", "-C", ROOT], check=True)
        package = Path(self.build_lib) / "omptensor"
        shutil.copy(
            Path(os.environ.get("OMPTENSOR_BUILD", ROOT / "build"), "libomptensor.so"), package
        )
        functions = {
            name: [ctypes_name(part) for part in (result, *parameters)]
            for name, (result, parameters) in SIGNATURES.items()
        }
        interface = {"constants": CONSTANTS, "functions": functions}
        (package / "interface.json").write_text(json.dumps(interface))


setup(
    cmdclass={"build_py": BuildWithLibrary},
    ext_modules=[Extension("omptensor._capsule", ["capsule.c"], py_limited_api=True)],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
