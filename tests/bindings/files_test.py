"""Files of many tensors, against NumPy and the safetensors package."""

import json
import struct
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import ml_dtypes
import numpy as np
import omptensor as ot
import safetensors.numpy

rng = np.random.default_rng(0)
ARRAYS = {
    f"layer.{code}/é": (100 * rng.random((3, 1, 5))).astype(code)
    for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8".split()
} | {"scalar": np.array(2.5), "empty": np.ones((2, 0)), "slabs": rng.random(1_200_000)}


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.npz, self.safe = self.folder / "a.npz", self.folder / "a.safetensors"

    def assert_same(self, found, expected):
        self.assertEqual(set(found), set(expected))
        for name, a in expected.items():
            np.testing.assert_array_equal(np.asarray(found[name]), a, strict=True)

    def assert_refused(self, path, words):
        with self.assertRaisesRegex(OSError, words):
            ot.load_all(path)

    def test_theirs_load_here(self):
        for save in np.savez, np.savez_compressed:
            columns = np.asfortranarray(rng.random((4, 3)))
            save(self.npz, **ARRAYS, columns=columns, big=columns.astype(">f8"))
            self.assert_same(ot.load_all(self.npz), ARRAYS | {"columns": columns, "big": columns})
        safetensors.numpy.save_file(ARRAYS, self.safe, {"note": "ignored"})
        self.assert_same(ot.load_all(self.safe), ARRAYS)

    def test_ours_load_there(self):
        a = rng.random((4, 3))
        ours = {name: ot.asarray(x) for name, x in ARRAYS.items()} | {"t": ot.asarray(a).T}
        for path, load in (self.npz, np.load), (self.safe, safetensors.numpy.load_file):
            ot.save_all(path, ours)
            self.assert_same(dict(load(path)), ARRAYS | {"t": a.T})
        self.assertTrue(np.load(self.npz)["t"].flags.f_contiguous)

    def test_sizes_and_offsets_of_64_bits(self):
        """The limit is lowered, so that a small archive has the fields of one past 4 GiB."""
        for save in np.savez, np.savez_compressed:
            with mock.patch("zipfile.ZIP64_LIMIT", 10):
                save(self.npz, **ARRAYS)
            self.assert_same(ot.load_all(self.npz), ARRAYS)

    def test_bf16(self):
        a = rng.normal(size=(2, 3)).astype(ml_dtypes.bfloat16)
        ot.save_all(self.safe, {"a": ot.asarray(a)})
        self.assertEqual(safetensors.numpy.load_file(self.safe)["a"].tobytes(), a.tobytes())
        safetensors.numpy.save_file({"a": a}, self.safe)
        self.assertEqual(ot.load_all(self.safe)["a"].tolist(), a.astype(float).tolist())

    def test_damaged_archives(self):
        np.savez(self.npz, a=np.arange(100.0))
        whole = self.npz.read_bytes()
        directory = whole.rindex(b"PK\1\2")
        for data, words in (
            (whole[:-30], "truncated or damaged"),
            (whole[:400] + b"\1" + whole[401:], "checksum"),
            (
                whole[: directory + 24] + b"\0\0\0\x7f" + whole[directory + 28 :],
                "more than the file",
            ),
            (b"", "empty"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ):
            self.npz.write_bytes(data)
            self.assert_refused(self.npz, words)
        with zipfile.ZipFile(self.npz, "w") as archive:
            archive.writestr("model/data.pkl", "")
        self.assert_refused(self.npz, "PyTorch checkpoint")

    def test_absurd_headers(self):
        good = {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}
        for change, words in (
            ({"shape": [1 << 40], "data_offsets": [0, 1 << 42]}, "truncated"),
            ({"shape": [1 << 62, 1 << 62]}, "do not fit"),
            ({"shape": [-2]}, "not a count"),
            ({"data_offsets": [-8, 0]}, "do not fit"),
            ({"dtype": "F8_E4M3"}, "no dtype F8_E4M3"),
        ):
            header = json.dumps({"a": good | change}).encode()
            self.safe.write_bytes(struct.pack("<Q", len(header)) + header + bytes(8))
            self.assert_refused(self.safe, words)
        for length, words in (1 << 60, "above the limit"), (99, "truncated"), (2, "not valid JSON"):
            self.safe.write_bytes(struct.pack("<Q", length) + b'{"a"')
            self.assert_refused(self.safe, words)


if __name__ == "__main__":
    unittest.main()
