"""The ops of custom_ops.c.

Import this first: the library can guide libomptarget to the drivers only if both load together.
"""

import ctypes
import os
from pathlib import Path

_BUILD = Path(os.environ.get("OMPTENSOR_BUILD", Path(__file__).resolve().parent.parent / "build"))
OPS = ctypes.CDLL(str(_BUILD / "bench/libcustom-ops.so"))
