"""What the tests of documented programs share."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from omptensor_ctypes import BUILD, ROOT

FORTRAN = ROOT / "bindings/fortran"
FORTRAN_MODULES = [FORTRAN / name for name in (FORTRAN / "compile_order.txt").read_text().split()]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *command, **options):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def run_python(self, code):
        """With the package that the build installed."""
        site = f"import sys; sys.path.append({str(BUILD / 'tests/bindings/site')!r})\n"
        return self.run_here(sys.executable, "-c", site + code)
