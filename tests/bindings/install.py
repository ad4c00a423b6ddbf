"""install.py FOLDER: installs the Python package there with pip, from a copy of the sources."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from read_headers import ROOT

shutil.rmtree(sys.argv[1], ignore_errors=True)
with tempfile.TemporaryDirectory() as copy:
    for folder in "bindings/python", "include", "mpi", "src/api/dlpack":
        shutil.copytree(ROOT / folder, Path(copy, folder), ignore=shutil.ignore_patterns("build"))
    for name in "setup.py", "pyproject.toml":
        shutil.copy(ROOT / name, copy, follow_symlinks=False)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", sys.argv[1], "."], cwd=copy, check=True)
