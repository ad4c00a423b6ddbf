"""The examples against NumPy, on the default device."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from omptensor_ctypes import BUILD
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.special import softmax


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.rng = np.random.default_rng(0)

    def run_example(self, name, *arguments, launcher=()):
        command = [*launcher, (BUILD / "examples" / name).resolve(), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=99)

    def check_kmeans(self, name, launcher=()):
        points = self.rng.normal(size=(1001, 3)) + 6 * self.rng.integers(0, 2, (1001, 3)) + 1.7e9
        np.save(self.folder / "points.npy", points)
        result = self.run_example(name, "points.npy", "5", "centres.npy", "6", launcher=launcher)
        self.assertEqual(result.returncode, 0, result.stderr)
        centres = points[:1000:200]
        for _ in range(6):
            nearest = ((points[:, None] - centres) ** 2).sum(2).argmin(1)
            centres = np.array([points[nearest == k].mean(0) for k in range(5)])
        np.testing.assert_allclose(np.load(self.folder / "centres.npy"), centres, rtol=0, atol=1e-4)
        np.save(self.folder / "nan.npy", np.append(np.ones((2000, 1)), [[np.nan]], 0))
        for path, words in (
            ("absent.npy", "No such file"),
            ("points.npy", "n at least K"),
            ("nan.npy", "a NaN"),
        ):
            result = self.run_example(name, path, "2000", "none.npy", launcher=launcher)
            self.assertIn(words, result.stderr)
            self.assertFalse(result.returncode == 0 or (self.folder / "none.npy").exists())

    def test_kmeans(self):
        self.check_kmeans("kmeans")

    @unittest.skipUnless(Path(os.environ.get("TEST_MPIEXEC", "")).is_file(), "no MPI")
    def test_kmeans_on_three_ranks(self):
        self.check_kmeans("kmeans-mpi", [os.environ["TEST_MPIEXEC"], "-n", "3"])

    def test_heat(self):
        self.assertEqual(self.run_example("heat", "plate.pgm", "301").returncode, 0)
        u = np.zeros((256, 256))
        u[0] = u[96:160, 96:160] = 1
        for _ in range(301):
            u[1:-1, 1:-1] = (
                u[1:-1, 1:-1] + u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]
            ) / 5
        header, pixels = (self.folder / "plate.pgm").read_bytes().split(b"\n", 1)
        self.assertEqual(header, b"P5 256 256 255")
        np.testing.assert_allclose(np.frombuffer(pixels, np.uint8), 255 * u.ravel(), atol=0.51)

    def test_conjugate_gradients(self):
        for side in 1, 2, 120:
            result = self.run_example("cg", "u.npy", str(side))
            self.assertEqual(result.returncode, 0, result.stderr)
            line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
            source = np.full(side**2, 1 / (side + 1) ** 2)
            expected = spsolve(sparse.kronsum(line, line, "csr"), source).reshape(side, side)
            np.testing.assert_allclose(np.load(self.folder / "u.npy"), expected, rtol=1e-8)

    def test_particle_in_cell(self):
        self.assertEqual(self.run_example("pic", "field.npy", "100").returncode, 0)
        cells, n, dx, dt = 128, 1 << 16, 10 / 128, 0.1
        x, v = np.arange(n) * cells / n, np.tile([1.0, -1.0], n // 2)
        x += 0.01 * np.sin(2 * np.pi * x / cells)
        for _ in range(100):
            left = np.floor(x).astype(int)
            sides, shares = np.array([left, left + 1]) % cells, np.array([1 - x + left, x - left])
            charge = np.ones(cells)
            np.subtract.at(charge, sides, shares * cells / n)
            field = dx * (charge.cumsum() - charge / 2)
            field -= field.mean()
            v -= dt * (shares * field[sides]).sum(0)
            x = (x + v * dt / dx) % cells
        self.assertGreater(abs(field).max(), 1e-3)
        np.testing.assert_allclose(np.load(self.folder / "field.npy"), field, atol=1e-9)

    @unittest.skipUnless((BUILD / "examples/vortices").exists(), "no gfortran")
    def test_vortices(self):
        result = self.run_example("vortices", "40")
        n, dt = 256, 5e-3
        x, kx, ky = np.arange(n) * 2 * np.pi / n, np.arange(129), np.fft.fftfreq(n, 1 / n)[:, None]
        k2 = kx**2 + ky**2
        layers = 5 / np.cosh(5 * (x - 1.5 * np.pi)) ** 2 - 5 / np.cosh(5 * (x - np.pi / 2)) ** 2
        w, decay = np.fft.rfft2(np.cos(x) / 20 + layers[:, None]), np.exp(-1e-3 * dt * k2)

        def change(w):
            fields = [k * 1j * f for f in (w / np.maximum(k2, 1), w) for k in (kx, ky)]
            minus_v, u, wx, wy = np.fft.irfft2(fields)
            return (9 * k2 < n * n) * np.fft.rfft2(minus_v * wy - u * wx)

        for _ in range(40):
            first = change(w)
            w = decay * (w + dt / 2 * first) + dt / 2 * change(decay * (w + dt * first))
        w = np.fft.irfft2(w)
        self.assertAlmostEqual(float(result.stdout.split()[1]), (w * w).mean() / 2, 11)
        grey = np.array((self.folder / "vortices.pgm").read_text().split()[4:], float)
        np.testing.assert_allclose(grey, (255 * (w - w.min()) / np.ptp(w)).ravel(), atol=1.01)

    @unittest.skipUnless(Path(os.environ.get("TEST_MPIEXEC", "")).is_file(), "no MPI")
    def test_heat_on_any_number_of_ranks(self):
        i = np.arange(384)
        u = ((i[:, None] % 150 < 75) & (i % 100 < 50)).astype(np.float32)
        for _ in range(500):
            around = [np.roll(u, 1, axis) + np.roll(u, -1, axis) for axis in (0, 1)]
            u = (around[0] + around[1] + u) * np.float32(0.2)
        expected = b"P5 384 384 255\n" + np.round(u * 255).astype(np.uint8).tobytes()
        for ranks in "1234":
            result = self.run_example(
                "heat_mpi", launcher=[os.environ["TEST_MPIEXEC"], "-n", ranks]
            )
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertTrue((self.folder / "heat_mpi.pgm").read_bytes() == expected)

    def test_a_full_disk_leaves_the_old_picture(self):
        (self.folder / "plate.pgm").write_text("old")
        small_files = ["sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh"]
        result = self.run_example("heat", "plate.pgm", "1", launcher=small_files)
        self.assertEqual((result.returncode, result.stderr), (1, "plate.pgm: File too large\n"))
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], ["old"])

    def test_steps_must_be_a_count(self):
        for command in (
            ["heat", "plate.pgm"],
            ["cg", "u.npy"],
            ["kmeans", "points.npy", "2", "centres.npy"],
        ):
            for steps in "many", "3x", "-1", "":
                result = self.run_example(*command, steps)
                self.assertEqual((result.returncode, result.stderr[:6]), (2, "usage:"))

    def test_attention(self):
        for dtype, tolerance in (np.float32, 1e-5), (np.float16, 1e-2):
            x = self.rng.normal(size=(2, 37, 24)).astype(dtype)
            w = (self.rng.normal(size=(4, 24, 3, 8)) / 5).astype(dtype)
            np.save(self.folder / "x.npy", x)
            np.save(self.folder / "w.npy", w)
            self.assertEqual(self.run_example("attention", "x.npy", "w.npy", "y.npy").returncode, 0)
            expected = x.astype(float)
            for head in range(3):
                q, k, v = x.astype(float) @ w[:3, None, :, head]
                scores = np.where(np.tri(37), q @ k.mT / 8**0.5, -np.inf)
                expected += softmax(scores, -1) @ v @ w[3, :, head].T
            np.testing.assert_allclose(np.load(self.folder / "y.npy"), expected, atol=tolerance)

    def test_attention_of_large_halves(self):
        np.save(self.folder / "x.npy", np.full((1, 5, 24), 30, np.float16))
        np.save(self.folder / "w.npy", np.full((4, 24, 3, 8), 0.25, np.float16))
        self.assertEqual(self.run_example("attention", "x.npy", "w.npy", "y.npy").returncode, 0)
        np.testing.assert_allclose(np.load(self.folder / "y.npy"), 30 + 180 * 6, rtol=2e-3)


if __name__ == "__main__":
    unittest.main()
