"""What the Python package adds: DLPack, errors, lifetimes and devices."""

import copy
import ctypes
import gc
import inspect
import pickle
import tempfile
import unittest
import weakref
from pathlib import Path

import numpy as np
import omptensor as ot
from numpy.testing import assert_array_equal

# Written by version 0.1.0.
RELEASED_PICKLE = """
800495cc000000000000008c136f6d7074656e736f722e5f6372656174696f6e948c07726573746f72659493948c166e
756d70792e5f636f72652e6d756c74696172726179948c0c5f7265636f6e7374727563749493948c056e756d7079948c
076e6461727261799493944b0085944301629487945294284b014b024b02869468068c0564747970659493948c026634
94898887945294284b038c013c944e4e4e4affffffff4affffffff4b007494628943100000c03f000000c00000404000
008040947494628c0862666c6f6174313694869452942e
"""


def bytes_in_use():
    gc.collect()
    return ot.device().bytes_in_use


class DLPack(unittest.TestCase):
    def test_every_dtype_of_numpy_both_ways_with_no_copy(self):
        for dtype in set(ot.DType) - {ot.bfloat16}:
            a = np.arange(24).astype(dtype.name).reshape(2, 3, 4)[::-1, 1:, ::-2]
            x = ot.from_dlpack(a)
            back = np.from_dlpack(x)
            assert_array_equal(np.asarray(x), a, strict=True)
            self.assertEqual(
                (back.ctypes.data, back.strides, back.dtype), (a.ctypes.data, a.strides, a.dtype)
            )

    def test_writes_pass_both_ways_unless_read_only(self):
        a = np.zeros(3)
        x = ot.from_dlpack(a)
        x[1] = 5
        np.from_dlpack(x)[2] = 6
        assert_array_equal(a, [0, 5, 6])
        a.flags.writeable = False
        with self.assertRaisesRegex(ValueError, "read-only"):
            ot.from_dlpack(a)[0] = 1
        self.assertFalse(np.from_dlpack(ot.broadcast_to(x, (2, 3))).flags.writeable)

    def test_a_wait_or_a_copy_protects_results_from_the_owner(self):
        a = np.ones(3)
        doubled, copied = ot.from_dlpack(a) * 2, ot.from_dlpack(a, copy=True)
        doubled.device.wait()
        a[:] = 7
        assert_array_equal(np.asarray(doubled + copied), [3, 3, 3])

    def test_shared_memory_is_read_when_numpy_would(self):
        buffer, totals = np.zeros(3), []
        for i in range(3):
            buffer[:] = i
            totals.append(ot.sum(ot.from_dlpack(buffer)))
        x, own = ot.from_dlpack(buffer), ot.zeros(3, device="cpu")
        exported = np.from_dlpack(own)
        results = [ot.asarray(x, copy=True), x[0], ot.stack([x[::-1], own]), own + 1]
        buffer[:] = exported[:] = 7
        self.assertEqual(list(map(float, totals)), [0, 3, 6])
        self.assertEqual([r.tolist() for r in results], [[2] * 3, 2, [[2] * 3, [0] * 3], [1] * 3])

    def test_capsules_with_no_version_both_ways(self):
        class Old:
            def __init__(self, x):
                self.x, self.__dlpack_device__ = x, x.__dlpack_device__

            def __dlpack__(self, stream=None):
                return self.x.__dlpack__()

        a = np.arange(6.0)[::2]
        alive, back = weakref.ref(a), np.from_dlpack(Old(ot.from_dlpack(Old(a))))
        self.assertEqual((back.ctypes.data, back.strides), (a.ctypes.data, a.strides))
        del a, back
        ot.device("cpu").wait()
        self.assertIsNone(alive())
        with self.assertRaisesRegex(BufferError, "read-only"):
            ot.broadcast_to(ot.ones(1), (2,)).__dlpack__()

    def test_an_export_says_whether_it_is_a_copy(self):
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        for is_copy in False, True:
            capsule = ot.ones(2).__dlpack__(max_version=(1, 0), copy=is_copy)
            flags = ctypes.c_uint64.from_address(pointer_of(capsule, b"dltensor_versioned") + 24)
            self.assertEqual(flags.value, 2 * is_copy)

    def test_a_bad_index_is_not_exported(self):
        with self.assertRaisesRegex(IndexError, "index 9"):
            ot.ones(2)[ot.asarray([9])].__dlpack__(stream=-1)

    def test_memory_lives_as_long_as_its_last_holder(self):
        a = np.ones(3)
        alive, view = weakref.ref(a), ot.from_dlpack(a)[::-1]
        del a
        self.assertIsNotNone(alive())
        result = np.from_dlpack(view + 1)
        del view
        self.assertIsNone(alive())
        assert_array_equal(result, [2, 2, 2])

    def test_a_capsule_that_is_refused_or_dropped_lets_go(self):
        a = np.ones(3)
        alive = weakref.ref(a)
        ot.from_dlpack(a).__dlpack__(max_version=(1, 0))
        del a
        self.assertIsNone(alive())
        with self.assertRaisesRegex((RuntimeError, BufferError), "dtype"):
            np.from_dlpack(ot.ones(2, dtype=ot.bfloat16, device="cpu"))


class Package(unittest.TestCase):
    def test_every_function_has_a_signature_and_a_docstring(self):
        methods = [name for name in dir(ot.Array) + dir(ot.Device) if not name.startswith("_")]
        for owner, names in (
            *((module, module.__all__) for module in (ot, ot.fft, ot.linalg, ot.random)),
            (ot.Array, methods),
            (ot.Device, methods),
        ):
            for function in filter(inspect.isroutine, (getattr(owner, n, None) for n in names)):
                with self.subTest(function.__name__):
                    self.assertTrue(inspect.signature(function).parameters and function.__doc__)
        self.assertEqual(str(inspect.signature(ot.add)), "(x1, x2, /)")

    def test_a_released_pickle_loads(self):
        x = pickle.loads(bytes.fromhex(RELEASED_PICKLE))
        self.assertEqual((x.tolist(), x.dtype), ([[1.5, -2], [3, 4]], ot.bfloat16))
        self.assertEqual(x.__reduce__()[0].__module__, "omptensor._creation")

    def test_a_device_counts_traces_and_limits(self):
        device, lines, x = ot.device(), [], ot.asarray(np.ones(1 << 16))
        device.trim()
        launches, before = device.launches, device.bytes_in_use
        device.trace(lambda line: lines.append((line, float(x[0]))))
        ot.evaluate(x + 1)
        device.trace(None)
        self.assertEqual([(line[:3], value) for line, value in lines], [("map", 1)])
        self.assertGreater(device.launches, launches)
        self.assertEqual(device.bytes_in_use, before)
        self.assertGreaterEqual(device.peak_bytes_in_use, before + x.nbytes)
        device.limit_memory(before + x.nbytes // 2)
        self.addCleanup(device.limit_memory, 0)
        with self.assertRaises(MemoryError):
            ot.evaluate(x + 1)

    def test_errors_are_exceptions_and_leak_nothing(self):
        x, before = ot.asarray([1.0, 2, 3]), bytes_in_use()
        for error, words, fail in [
            (ValueError, "do not broadcast", lambda: x + ot.ones(2)),
            (TypeError, "bitwise_and does not take float64", lambda: x & x),
            (TypeError, "use asarray", lambda: ot.sum(5)),
            (TypeError, "use asarray", lambda: ot.take(x, 1)),
            (TypeError, "no dtype like", lambda: ot.asarray(["a"])),
            (IndexError, "outside", lambda: x[3]),
            (IndexError, "too many", lambda: x[0, 0]),
            (IndexError, "cannot index", lambda: x[0.0]),
            (IndexError, "outside", lambda: x[[3]]),
            (IndexError, "does not match", lambda: x[x[1:] > 0]),
            (ValueError, "^stack: .*array 1", lambda: ot.stack([x, x[1:]])),
            (TypeError, "an integer", lambda: ot.sum(x, axis=0.0)),
            (TypeError, "an integer", lambda: ot.zeros(True)),
            (TypeError, "an integer", lambda: ot.reshape(x, "3")),
            (TypeError, "not an integer", lambda: ot.zeros(x[0])),
            (TypeError, "a number", lambda: ot.linspace("0", 1, 3)),
            (TypeError, "a number", lambda: ot.full(2, None)),
            (TypeError, "a dtype", lambda: ot.zeros(2, dtype=12)),
            (TypeError, "an array or a number", lambda: ot.add(x, "1")),
            (TypeError, "cannot create", ot.Array),
            (OverflowError, "uint8", lambda: ot.ones(1, dtype=ot.uint8) + 256),
            (ValueError, "null", lambda: ot.load("a\0b")),
            (ValueError, "index 9", lambda: np.asarray(x[ot.asarray([9])])),
            (ValueError, "entry for each", lambda: ot.convolve(x, x, strides=[])),
            (OverflowError, "64 bits", lambda: ot.ones(1 << 64)),
            (MemoryError, "no room", lambda: ot.empty(1 << 50)),
            (OSError, "No such file", lambda: ot.load("absent.npy")),
            (ValueError, "unknown device", lambda: ot.device("abacus")),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words) as caught:
                fail()
            self.assertNotRegex(str(caught.exception), r"\bot_|\bf64")
        self.assertEqual(bytes_in_use(), before)

    def test_scalars_files_copies_and_text(self):
        x = ot.asarray([[1.5, 2], [3, 4]], dtype=ot.bfloat16)
        self.assertEqual((float(x[0, 0]), int(x[1, 0]), len(x), len(list(x))), (1.5, 3, 2, 2))
        self.assertEqual(repr(x), "Array([[1.5 2. ]\n       [3.  4. ]], dtype=bfloat16)")
        self.assertEqual(complex(ot.asarray(2.0) * 1j), 2j)
        self.assertEqual(int(ot.asarray(1, dtype=ot.uint64) + (1 << 63)), (1 << 63) + 1)
        for same in copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x)):
            self.assertTrue(ot.all(same == x) and same.dtype is ot.bfloat16)
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "x.npy")
        ot.save(path, ot.astype(x.T, ot.float32))
        assert_array_equal(np.asarray(ot.load(path)), [[1.5, 3], [2, 4]])

    def test_random_streams_continue_and_have_their_distributions(self):
        for draw, mean in (ot.random.uniform, 0.5), (ot.random.normal, 0):
            whole = draw(40000, seed=1 << 63)
            assert_array_equal(np.asarray(whole[7:9]), np.asarray(draw(2, seed=1 << 63, offset=7)))
            self.assertAlmostEqual(float(ot.mean(whole)), mean, delta=0.03)
        self.assertEqual(set(np.asarray(ot.random.integers(-1, 2, 99, seed=1))), {-1, 0, 1})

    def test_an_expression_is_one_launch(self):
        x, before = ot.asarray(np.ones(9)), ot.device().launches
        y = ot.tanh(x * x + 0.5) - x
        ot.evaluate(y)
        self.assertEqual(x.device.launches, before + 1)


if __name__ == "__main__":
    unittest.main()
