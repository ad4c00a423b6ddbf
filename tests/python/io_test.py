""".npy files and printing, against NumPy."""

import contextlib
import gzip
import io
import os
import pickle
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy_bridge import DTYPES, download, queue, upload
from omptensor_ctypes import CONSTANTS, Error, counted, lib, scope

rng = np.random.default_rng(0)
SHAPES = [(), (0,), (5,), (2, 0, 3), (3, 4, 5), (1,) * 15 + (2,)]


def sample(dtype, shape, scale=100):
    values = rng.standard_normal(shape) * scale
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    elif dtype.kind in "biu":
        values = (
            np.asarray(values).astype(np.int64) % (2 if dtype.kind == "b" else 2**62)
            - (dtype.kind == "i") * 7
        )
    with np.errstate(over="ignore"):
        return np.asarray(values).astype(dtype)


def with_header(text, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + data


def described(descr="'<f4'", order="False", shape="(1,)"):
    return with_header(
        f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}}}", bytes(4)
    )


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "array.npy"

    def load(self, path=None):
        with scope(queue) as s:
            return download(s, s.load_npy(bytes(path or self.path)))

    def save(self, array, path=None):
        with scope(queue) as s:
            s.save_npy(upload(s, array), bytes(path or self.path))

    def test_loads_what_numpy_writes(self):
        for dtype in DTYPES:
            for shape in SHAPES:
                for version, byte_order, order in (1, "<", "C"), (2, ">", "F"), (3, ">", "C"):
                    array = sample(dtype, shape)
                    stored = np.array(array, dtype.newbyteorder(byte_order), order=order)
                    with self.path.open("wb") as file:
                        np.lib.format.write_array(file, stored, (version, 0))
                    np.testing.assert_array_equal(self.load(), array, strict=True)

    def test_loads_a_file_of_several_slabs(self):
        array = sample(np.dtype("c16"), (701, 1003))
        np.save(self.path, np.asfortranarray(array).astype(">c16"))
        np.testing.assert_array_equal(self.load(), array, strict=True)

    def test_numpy_loads_what_is_saved(self):
        for dtype in DTYPES:
            for shape in SHAPES:
                array = sample(dtype, shape)
                with scope(queue) as s:
                    s.save_npy(s.flip(upload(s, array), None, -1), bytes(self.path))
                np.testing.assert_array_equal(np.load(self.path), np.flip(array), strict=True)
                self.assertEqual((self.path.stat().st_size - array.nbytes) % 64, 0)

    def test_names_the_fault_of_a_bad_file(self):
        for content, words in [
            (b"", "truncated"),
            (b"PK\x03\x04 a zip file", "read an .npz with ot_file_open"),
            (gzip.compress(b"\x93NUMPY"), "run gunzip"),
            (pickle.dumps(np.arange(3)), "a Python pickle"),
            (struct.pack("<Q", 128) + b'{"weight": {}}'.ljust(128), "a safetensors file"),
            (b"1,2\r\n", "it is text"),
            (bytes(range(40)), "of an unknown format"),
            (described(descr="'<V2'"), "bfloat16; save it as float32"),
            (b"\x93NUMPY\x04\x00\x00\x00", "version 4.0"),
            (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "above the limit"),
            (with_header("[]"), "expected '{'"),
            (with_header("{'descr': '<f4'}"), "no 'fortran_order'"),
            (with_header("{'colour': 1}"), "unknown key 'colour'"),
            (with_header("{'descr"), "closing quote"),
            (described(descr="'|O'"), "dtype '|O' is not supported: it is pickled Python objects"),
            (described(descr="'<f16'"), "dtype '<f16'"),
            (described(descr="''"), "dtype ''"),
            (described(descr="[('a', '<f4')]"), "structured"),
            (described(order="0"), "True or False"),
            (described(shape="(-1,)"), "not negative"),
            (described(shape="(1 1)"), "expected ','"),
            (described(shape=str((1,) * 17)), "rank"),
            (described(shape=f"({10**30},)"), "overflows"),
            (described(shape=str((2**40, 2**40, 0))), "absurdly large"),
            (described(shape=f"({2**40},)"), f"needs {2**42} bytes, and 4 are left"),
        ]:
            self.path.write_bytes(content)
            lib.ot_queue_trim(queue)
            with self.subTest(words), self.assertRaises(Error) as caught:
                self.load()
            self.assertEqual(caught.exception.status, CONSTANTS["IO_ERROR"])
            self.assertIn(words, str(caught.exception))
            self.assertIn(self.path.name, str(caught.exception))
            self.assertEqual(lib.ot_queue_counter(queue, CONSTANTS["PEAK_BYTES_IN_USE"]), 0)

    def test_every_truncation_is_an_error(self):
        file = io.BytesIO()
        np.save(file, np.arange(3))
        for length in range(file.tell()):
            self.path.write_bytes(file.getvalue()[:length])
            self.assertRaisesRegex(Error, "truncated", self.load)

    def test_refuses_what_is_not_a_file(self):
        self.assertRaisesRegex(Error, "No such file", self.load)
        os.mkfifo(self.path)
        for path in self.path, self.folder:
            self.assertRaisesRegex(Error, "not a regular file", self.load, path)
            self.assertRaisesRegex(Error, "not a regular file", self.save, np.ones(1), path)
        self.assertRaisesRegex(Error, "No such file", self.save, np.ones(1), self.folder / "a/b")

    def test_a_failed_save_leaves_the_old_file_and_nothing_else(self):
        self.save(np.arange(3))
        with self.assertRaisesRegex(Error, "no bf16; ot_cast"), scope(queue) as s:
            s.save_npy(s.full(1, CONSTANTS["BF16"], *counted([2])), bytes(self.path))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            self.assertRaisesRegex(Error, "too large", self.save, np.arange(1000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertEqual(list(self.folder.iterdir()), [self.path])
        np.testing.assert_array_equal(np.load(self.path), np.arange(3))

    def test_a_save_follows_links_and_keeps_permissions(self):
        self.save(np.arange(3))
        self.path.chmod(0o640)
        link = self.folder / "link.npy"
        link.symlink_to(self.path)
        self.save(np.arange(4), link)
        self.assertEqual((np.load(self.path).size, self.path.stat().st_mode & 0o777), (4, 0o640))

    def test_a_save_through_a_dangling_link_writes_its_target(self):
        (self.folder / "inner").mkdir()
        link = self.folder / "inner/link.npy"
        link.symlink_to(Path("..") / self.path.name)
        self.save(np.arange(4), link)
        self.assertTrue(link.is_symlink() and np.load(self.path).size == 4)
        (loop := self.folder / "loop.npy").symlink_to(loop.name)
        self.assertRaisesRegex(Error, "symbolic links", self.save, np.ones(1), loop)

    def test_saves_a_view_of_several_slabs(self):
        array = sample(np.dtype("f8"), (3, 1100, 600))
        with scope(queue) as s:
            s.save_npy(s.permute_dims(upload(s, array), *counted([0, 2, 1])), bytes(self.path))
        np.testing.assert_array_equal(np.load(self.path), array.transpose(0, 2, 1), strict=True)

    def save_apart(self, count, before="", after=""):
        """Saves so many ones in a process of its own."""
        code = f"""
import os, resource, signal
from omptensor_ctypes import CONSTANTS, counted, lib, scope
with scope(lib.ot_queue_open(b"cpu")) as s:
    x = s.broadcast_to(s.full(1, CONSTANTS["I64"], *counted([1])), *counted([{count}]))
    {before}
    s.save_npy(x, {bytes(self.path)})
    {after}"""
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    def test_a_save_takes_little_memory(self):
        peak = "resource.getrusage(resource.RUSAGE_SELF).ru_maxrss"
        result = self.save_apart(1 << 24, f"before = {peak}", f"print({peak} - before)")
        self.assertLess(int(result.stdout), 32 << 10)
        self.assertEqual(np.load(self.path, mmap_mode="r")[-1], 1)

    def test_a_save_that_is_killed_leaves_nothing(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_RDWR))
        except OSError:
            self.skipTest("this file system has no unnamed files")
        self.save(np.arange(3))
        limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))"
        result = self.save_apart(1 << 20, f"{limit}; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)")
        self.assertEqual(result.returncode, -signal.SIGXFSZ)
        self.assertEqual((list(self.folder.iterdir()), np.load(self.path).size), ([self.path], 3))

    @unittest.skipIf(os.getuid(), "only root can act as two users")
    def test_a_save_keeps_the_owner_and_attributes_and_names_a_closed_folder(self):
        self.save(np.arange(100))
        os.chown(self.path, 1234, 2345)
        self.path.chmod(0o666)
        with contextlib.suppress(OSError):
            os.setxattr(self.path, "user.origin", b"a test")
        attributes = os.listxattr(self.path)
        self.folder.chmod(0o777)
        for count, user in (50, 0), (7, 4321):
            self.assertEqual(self.save_apart(count, f"os.setuid({user})").stderr, "")
            status = self.path.stat()
            self.assertEqual(
                (status.st_uid, status.st_gid, status.st_size), (1234, 2345, 128 + 8 * count)
            )
            self.assertEqual(os.listxattr(self.path), attributes)
            self.assertEqual(list(self.folder.iterdir()), [self.path])
        self.folder.chmod(0o755)
        message = self.save_apart(1, "os.setuid(4321)").stderr
        self.assertIn(
            f"no file can be made in the folder {self.folder}: Permission denied", message
        )


class Printing(unittest.TestCase):
    def check(self, array):
        with scope(queue) as s:
            self.assertEqual(s.format(upload(s, array)).decode(), str(array), array.dtype)

    def test_shapes_and_scales(self):
        shapes = [
            (),
            (0, 2),
            (1,),
            (40,),
            (3, 17),
            (2, 3, 4),
            (1000,),
            (1001,),
            (7, 6, 30),
            (40, 40),
        ]
        for dtype in DTYPES:
            for shape in shapes:
                for scale in 1e-6, 1, 300, 1e7, 1e17:
                    self.check(sample(dtype, shape, scale))

    def test_round_and_special_values(self):
        rows = [[0, -0.0], [1, 2.5, -30], [np.nan, 1], [-np.inf, np.inf], [1e-4, 0.1], [1e3, 1, 0]]
        for dtype in "f2", "f4", "f8", "c8", "c16":
            for row in [*rows, [1e-200, 1e5, np.nan] if dtype == "f8" else [1e-5]]:
                self.check(np.array(row, dtype))
                self.check(np.array(row[0], dtype))
        self.check(np.array([complex(1, np.nan), complex(-np.inf, -2.25)]))
        self.check(np.array([np.iinfo(np.int64).min, 0]))


if __name__ == "__main__":
    unittest.main()
