"""Lazy, fused arrays on NVIDIA GPUs, AMD GPUs and the CPU, by the Python array API standard.
docs/python.md has the rest."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from . import _core, _dtypes, _errors
from . import fft as fft
from . import linalg as linalg
from . import random as random
from ._array import Array as Array
from ._core import where as where
from ._creation import *
from ._devices import *
from ._dlpack import *
from ._dtypes import *
from ._elementwise import *
from ._files import *
from ._inspection import __array_api_version__ as __array_api_version__
from ._inspection import __array_namespace_info__ as __array_namespace_info__
from ._operations import *
from ._products import *
from ._recording import *
from ._reductions import *
from ._scatter import *
from ._shapes import *
from ._sorting import *

_core.register(Array, _dtypes.DType.__members__, _dtypes.as_dtype, _errors.exception)

__version__ = _core.VERSION
newaxis = None

bool = _dtypes.DType.bool
int8 = _dtypes.DType.int8
int16 = _dtypes.DType.int16
int32 = _dtypes.DType.int32
int64 = _dtypes.DType.int64
uint8 = _dtypes.DType.uint8
uint16 = _dtypes.DType.uint16
uint32 = _dtypes.DType.uint32
uint64 = _dtypes.DType.uint64
float16 = _dtypes.DType.float16
bfloat16 = _dtypes.DType.bfloat16
float32 = _dtypes.DType.float32
float64 = _dtypes.DType.float64
complex64 = _dtypes.DType.complex64
complex128 = _dtypes.DType.complex128

__all__ = sorted(name for name in dir() if not name.startswith("_"))
