"""omptensor_mpi must match the user's MPI, so its C files are compiled at their first use."""

import ctypes
import hashlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from . import _core

SOURCES = Path(__file__).with_name("sources")


def load(mpi_version: str) -> ctypes.CDLL:
    files = sorted(SOURCES.glob("mpi/*.[ch]"))
    identity = f"{mpi_version} {_core.__file__}".encode() + b"".join(map(Path.read_bytes, files))
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "omptensor")
    library = folder / f"mpi-{hashlib.sha256(identity).hexdigest()[:16]}.so"
    if not library.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            compiler = shlex.split(os.environ.get("MPICC", "mpicc"))
            flags = [
                "-std=c11",
                "-O2",
                "-shared",
                "-fPIC",
                f"-I{SOURCES}/include",
                f"-I{SOURCES}/mpi/include",
            ]
            inputs = [*(str(file) for file in files if file.suffix == ".c"), _core.__file__]
            try:
                subprocess.run([*compiler, *flags, *inputs, "-o", f"{draft}/mpi.so"], check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise ImportError(
                    "omptensor.mpi needs the mpicc of mpi4py's MPI, in PATH or in MPICC"
                ) from error
            Path(draft, "mpi.so").replace(library)
    return ctypes.CDLL(str(library))
