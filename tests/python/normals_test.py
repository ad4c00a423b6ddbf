"""The example that has a region of its own, and was built from an installed copy."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from omptensor_ctypes import BUILD
from scipy.spatial import KDTree


def normals(*paths):
    command = [BUILD / "examples/normals", *paths]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Normals(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.points, self.normals = folder / "points.npy", folder / "normals.npy"

    def test_a_sphere(self):
        result = normals()
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        print(result.stdout)

    def test_a_wavy_sheet_against_numpy(self):
        x, y = np.random.default_rng(0).uniform(-2, 2, (2, 1500))
        points = np.asfortranarray(np.stack([x, y, np.sin(x) * np.cos(y) + 9], 1), np.float32)
        np.save(self.points, points)
        self.assertEqual(normals(self.points, self.normals).returncode, 0)
        near = points[KDTree(points).query(points, 16)[1]].astype(float)
        near -= near.mean(1, keepdims=True)
        expected = np.linalg.eigh(near.transpose(0, 2, 1) @ near)[1][..., 0]
        expected *= np.sign((expected * points).sum(1, keepdims=True))
        np.testing.assert_allclose(np.load(self.normals), expected, atol=1e-4)

    def test_a_small_plane_far_from_the_origin(self):
        x, y = np.random.default_rng(0).uniform(0, 1, (2, 500))
        points = np.stack([x + 5e5, y + 5e6, 0.75 * x], 1)
        np.save(self.points, points)
        self.assertEqual(normals(self.points, self.normals).returncode, 0)
        np.testing.assert_allclose(np.load(self.normals), [[0.6, 0, -0.8]] * 500, atol=1e-4)
        points[7, 1] = np.nan
        np.save(self.points, points)
        self.assertIn("a NaN", normals(self.points, self.normals).stderr)

    def test_another_shape_is_refused(self):
        np.save(self.points, np.zeros((20, 2)))
        result = normals(self.points, self.normals)
        self.assertIn("must have shape (n, 3)", result.stderr)
        self.assertEqual(result.returncode, 1)
        self.assertFalse(self.normals.exists())


if __name__ == "__main__":
    unittest.main()
