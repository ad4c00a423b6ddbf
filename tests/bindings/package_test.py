"""What the Python package adds: DLPack, errors, lifetimes and threads."""

import copy
import gc
import pickle
import re
import tempfile
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import omptensor as ot
from numpy.testing import assert_array_equal
from omptensor import _products
from omptensor._library import CONSTANTS, lib
from read_headers import STRUCTS


def bytes_in_use():
    gc.collect()
    return lib.ot_queue_counter(ot.device().queue, CONSTANTS["BYTES_IN_USE"])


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

    def test_memory_lives_as_long_as_its_last_holder(self):
        a = np.ones(3)
        alive, pending = weakref.ref(a), ot.from_dlpack(a) + 1
        del a
        self.assertIsNotNone(alive())
        result = np.from_dlpack(pending)
        del pending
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
    def test_the_options_match_the_headers(self):
        for ours, name in (
            (_products.ContractOptions, "contract"),
            (_products.ConvolveOptions, "convolve"),
        ):
            members = STRUCTS[f"ot_{name}_options"]
            self.assertEqual(
                [f for f, _ in ours._fields_], [re.split(r"\W", m)[-1] for m in members]
            )

    def test_errors_are_exceptions_and_leak_nothing(self):
        x, before = ot.asarray([1.0, 2, 3]), bytes_in_use()
        for error, words, fail in [
            (ValueError, "do not broadcast", lambda: x + ot.ones(2)),
            (TypeError, "use astype", lambda: x + ot.arange(3)),
            (TypeError, "use asarray", lambda: ot.sum(5)),
            (TypeError, "use asarray", lambda: ot.take(x, 1)),
            (TypeError, "no dtype like", lambda: ot.asarray(["a"])),
            (IndexError, "outside", lambda: x[3]),
            (IndexError, "too many", lambda: x[0, 0]),
            (IndexError, "cannot index", lambda: x[[0]]),
            (ValueError, "index 9", lambda: np.asarray(x[ot.asarray([9])])),
            (ValueError, "entry for each", lambda: ot.convolve(x, x, strides=[])),
            (OverflowError, "64 bits", lambda: ot.ones(1 << 64)),
            (MemoryError, "no room", lambda: ot.empty(1 << 50)),
            (OSError, "No such file", lambda: ot.load("absent.npy")),
            (ValueError, "unknown device", lambda: ot.device("abacus")),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                fail()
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
        x, queue = ot.asarray(np.ones(9)), ot.device().queue
        before = lib.ot_queue_counter(queue, CONSTANTS["LAUNCHES"])
        y = ot.tanh(x * x + 0.5) - x
        ot.evaluate(y)
        self.assertEqual(lib.ot_queue_counter(queue, CONSTANTS["LAUNCHES"]), before + 1)

    def test_threads_share_a_device(self):
        def total(n):
            return sum(int(ot.sum(ot.arange(n) + i)) for i in range(50))

        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(total, range(1, 17)))
        self.assertEqual(found, [25 * n * (n - 1) + 1225 * n for n in range(1, 17)])


if __name__ == "__main__":
    unittest.main()
