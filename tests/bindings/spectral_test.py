"""Transforms and factorisations from Python, against NumPy."""

import itertools
import unittest

import numpy as np
import omptensor as ot
import on_device

RNG = np.random.default_rng(21)


def sample(shape, is_complex):
    x = RNG.normal(size=shape)
    return x + 1j * RNG.normal(size=shape) if is_complex else x


def expect(found, expected):
    tolerance = 1e-12 * abs(expected).max()
    np.testing.assert_allclose(np.asarray(found), expected, 0, tolerance, strict=True)


class Transforms(unittest.TestCase):
    def test_every_kind_and_norm(self):
        names = "fft", "ifft", "rfft", "irfft", "hfft", "ihfft"
        for name, norm in itertools.product(names, (None, "ortho", "forward")):
            x = sample((6, 11, 20), name not in ("rfft", "ihfft"))
            calls = [(name, ()), (name, (7, 0)), (name, (30, 1))]
            if "h" not in name:
                calls += [(f"{name}2", ()), (f"{name}n", ()), (f"{name}n", ((9, 4), (2, 0)))]
            for each, arguments in calls:
                found = getattr(ot.fft, each)(ot.asarray(x), *arguments, norm=norm)
                expect(found, getattr(np.fft, each)(x, *arguments, norm=norm))

    def test_shifts_and_frequencies(self):
        x = sample((5, 4), False)
        expect(ot.fft.fftshift(ot.asarray(x)), np.fft.fftshift(x))
        expect(ot.fft.ifftshift(ot.asarray(x), 0), np.fft.ifftshift(x, 0))
        expect(ot.fft.fftfreq(7, 0.3), np.fft.fftfreq(7, 0.3))
        expect(ot.fft.rfftfreq(8), np.fft.rfftfreq(8))

    def test_bad_arguments(self):
        for bad in {"n": 0}, {"n": -2}, {"norm": "both"}, {"axis": 1}:
            self.assertRaises((ValueError, IndexError), ot.fft.fft, ot.ones(4), **bad)


class Factorisations(unittest.TestCase):
    def test_a_bad_rtol(self):
        x = ot.zeros((2, 2))
        for rtol in -1, float("nan"):
            self.assertRaises(ValueError, ot.linalg.lstsq, x, x, rtol=rtol)
            self.assertRaises(ValueError, ot.linalg.pinv, x, rtol=rtol)
            self.assertRaises(ValueError, ot.linalg.matrix_rank, x, rtol=rtol)

    def test_rectangles(self):
        for (rows, side), is_complex in itertools.product(((7, 4), (100, 40)), (False, True)):
            a, b = sample((rows, side), is_complex), sample(rows, is_complex)
            x, y = ot.asarray(a), ot.asarray(b)
            expect(ot.linalg.lstsq(x, y), np.linalg.lstsq(a, b)[0])
            expect(ot.linalg.pinv(x), np.linalg.pinv(a))
            expect(ot.linalg.pinv(x, rtol=0.5), np.linalg.pinv(a, 0.5))
            q, r = np.linalg.qr(a)
            solution = ot.linalg.solve_triangular(ot.asarray(r), y[:side], upper=True)
            found = *ot.linalg.qr(x), *ot.linalg.slogdet(x[:side]), solution
            expected = q, r, *np.linalg.slogdet(a[:side]), np.linalg.solve(r, b[:side])
            for pair in zip(found, expected, strict=True):
                expect(*pair)


if __name__ == "__main__":
    on_device.main()
