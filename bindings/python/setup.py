"""Builds the package, with the static library inside its extension. It runs from this folder, and
through a link from the root of the repository.

OMPTENSOR_BUILD names the folder of a built library. Without it, `make` runs in the checkout.
"""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ARCHIVE = Path(os.environ.get("OMPTENSOR_BUILD", ROOT / "build"), "libomptensor.a").resolve()


class BuildWithLibrary(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        if "OMPTENSOR_BUILD" not in os.environ:
            subprocess.run(["make", "-C", ROOT], check=True)
        super().run()
        shutil.copytree(
            ARCHIVE.with_name("licences"),
            Path(self.build_lib, "omptensor/licences"),
            dirs_exist_ok=True,
        )
        # omptensor.mpi compiles these, and links them to the extension.
        for folder in "include", "mpi":
            shutil.copytree(
                ROOT / folder, Path(self.build_lib, "omptensor/sources", folder), dirs_exist_ok=True
            )


core = Extension(
    "omptensor._core",
    sorted(os.path.relpath(source) for source in HERE.glob("core/*.c")),
    include_dirs=[str(ROOT / "include"), str(ROOT / "src")],
    extra_compile_args=["-std=c11", "-O2", "-g0", "-fvisibility=hidden"],
    extra_objects=[str(ARCHIVE)],
    # libomptarget keeps pointers to the library's images.
    extra_link_args=["-Wl,-z,nodelete,-Bsymbolic"],
    libraries=["m", "dl", "pthread"],
    py_limited_api=True,
)

setup(
    name="omptensor",
    version="0.1.0",
    description="Tensors on NVIDIA GPUs, AMD GPUs and the CPU",
    license="Apache-2.0",
    python_requires=">=3.11",
    install_requires=["numpy>=2.1"],
    packages=["omptensor"],
    package_dir={"omptensor": os.path.relpath(HERE / "omptensor")},
    package_data={"omptensor": ["py.typed", "*.pyi"]},
    ext_modules=[core],
    cmdclass={"build_ext": BuildWithLibrary},
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        "build": {"build_base": "build/python", "force": True},
    },
)
