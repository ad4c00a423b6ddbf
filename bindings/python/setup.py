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


def build_library() -> Path:
    """Returns the build's folder. An LLVM that set-up fetched goes with the checkout, which pip may
    delete, so the library then carries its compiler and libomp."""
    subprocess.run(["make", "-C", ROOT, "setup"], check=True)
    fetched = (
        os.environ.get("OMPTENSOR_CONDA_LLVM") or (ROOT / ".toolkits/tools/bin/clang").exists()
    )
    subprocess.run(["make", "-C", ROOT, f"PRESET={'dist' if fetched else 'fat'}"], check=True)
    return ROOT / ("build/dist" if fetched else "build")


class BuildWithLibrary(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        build = Path(os.environ.get("OMPTENSOR_BUILD") or build_library()).resolve()
        core.extra_objects = [str(build / "libomptensor.a")]
        super().run()
        shutil.copytree(
            build / "licences",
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
