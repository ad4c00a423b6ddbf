"""The special functions against mpmath, and against SciPy at edges and on every half value.

It prints the worst errors as a table. TEST_POINTS is the number of points for each function.
"""

import hashlib
import itertools
import os
import unittest
import zlib
from pathlib import Path

import mpmath as mp
import numpy as np
import special_references
from numpy_bridge import SMALL, download, queue, upload
from omptensor_ctypes import CONSTANTS, SIGNATURES, scope
from special_references import FUNCTIONS, extremes

POINTS = int(os.environ.get("TEST_POINTS", 12 if SMALL else 120))
ULPS = 8
RELATIVE = {"F32": 1e-5, "F64": 1e-12}
# Significant bits, and the exponent of the smallest normal number.
FORMATS = {"F16": (11, -14), "BF16": (8, -126), "F32": (24, -126), "F64": (53, -1022)}

np.seterr(all="ignore")


def arity(name):
    return len(SIGNATURES[f"ot_{name}"][1]) - 1


def call(name, dtype, *arguments):
    """Runs the op in `dtype`, from and to f64. With no name, it only rounds."""
    with scope(queue) as s:
        x = [s.cast(upload(s, np.asarray(a, float)), CONSTANTS[dtype]) for a in arguments]
        return download(s, s.cast(getattr(s, name)(*x) if name else x[0], CONSTANTS["F64"]))


def errors(dtype, found, exact, floors, in_ulps):
    bits, lowest = FORMATS[dtype]
    scale = np.maximum(np.maximum(np.abs(exact.astype(float)), floors), 2.0**lowest)
    unit = 2.0 ** (np.floor(np.log2(scale)) + 1 - bits) if in_ulps else scale
    rounded = call(None, dtype, exact.astype(float))
    same = ~np.isfinite(rounded) & ((found == rounded) | (np.isnan(found) & np.isnan(rounded)))
    error = np.nan_to_num(np.abs(found - exact) / unit, nan=np.inf).astype(float)
    return np.where(same, 0, error)


def long_double(value):
    high = float(value)
    return np.longdouble(high) + (float(value - high) if np.isfinite(high) else 0)


def exact_values(name, points):
    """mpmath is slow, so the runs on each device share its answers, in the folder TEST_CACHE."""
    source = Path(special_references.__file__).read_bytes()
    key = hashlib.sha256(source + name.encode() + points.tobytes()).hexdigest()
    path = Path(os.environ["TEST_CACHE"], f"{key}.npy") if "TEST_CACHE" in os.environ else None
    if path and path.exists():
        return np.load(path)
    exact = np.array([long_double(FUNCTIONS[name].exact(*map(mp.mpf, x))) for x in points])
    if path:
        path.parent.mkdir(exist_ok=True)
        draft = path.with_stem(str(os.getpid()))
        np.save(draft, exact)
        draft.replace(path)
    return exact


class SpecialFunctions(unittest.TestCase):
    def worst(self, name, dtype, arguments, exact, floors=0, limit=None):
        in_ulps = dtype not in RELATIVE or (arity(name) == 1 and limit is None)
        found = call(name, dtype, *arguments)
        error = errors(dtype, found, np.asarray(exact, np.longdouble), floors, in_ulps)
        at = error.argmax()
        with self.subTest(name=name, dtype=dtype):
            self.assertLessEqual(
                error[at],
                limit or (ULPS if in_ulps else RELATIVE[dtype]),
                f"{[float(a[at]) for a in arguments]} gives {found[at]!r}, not {exact[at]!r}",
            )
        return error[at]

    def against_mpmath(self, name, dtype, arguments):
        function = FUNCTIONS[name]
        rounded = np.array([call(None, dtype, a) for a in arguments])
        regular = (np.isfinite(rounded) & (rounded != 0)).all(axis=0)
        if function.scipy:
            regular &= np.isfinite(function.scipy(*rounded))
        points = rounded[:, regular]
        exact = exact_values(name, points.T)
        floors = [function.floor(*point) for point in points.T]
        return self.worst(name, dtype, points, exact, floors)

    def test_across_their_domains(self):
        print("\n| Function | f16 | bf16 | f32 | f64 |\n|---|---|---|---|---|")
        for name, function in FUNCTIONS.items():
            rng, cells = np.random.default_rng(zlib.crc32(name.encode())), []
            for dtype in FORMATS:
                count = POINTS if dtype in RELATIVE else max(POINTS // 4, 12)
                error = self.against_mpmath(name, dtype, function.points(rng, count))
                cells.append(f"{error:.1f}" if error > 1e-3 else f"{error:.0e}")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

    def test_over_the_whole_range_of_floats(self):
        for name, (dtype, numpy_type) in itertools.product(
            FUNCTIONS, [("F32", np.float32), ("F64", np.float64)]
        ):
            rng, function = np.random.default_rng(zlib.crc32(name.encode())), FUNCTIONS[name]
            points = rng.permutation(extremes(name, numpy_type))[:POINTS].astype(float)
            exact = exact_values(name, points)
            floors = [function.floor(*point) for point in points]
            self.worst(name, dtype, points.T, exact, floors, RELATIVE[dtype])

    def test_values_whose_factors_are_out_of_range(self):
        self.assertEqual(call("betainc", "F64", 1e15, 1e-300, 0.5), 0)
        self.assertAlmostEqual(call("polygamma", "F64", 100, 2000) / -7.54774e-175, 1, 5)
        self.assertEqual(call("zeta", "F32", 1e30, 1e25), 0)
        np.testing.assert_equal(call("zeta", "F64", 2001, [-0.4, -0.6]), [-np.inf, np.inf])

    def against_scipy(self, name, points):
        for dtype, limit in ("F32", 1e-5), ("F64", 1e-10):
            arguments = [call(None, dtype, a) for a in np.array(list(points), float).T]
            floors = [FUNCTIONS[name].floor(*point) for point in zip(*arguments, strict=True)]
            exact = FUNCTIONS[name].scipy(*arguments)
            self.worst(name, dtype, arguments, exact, np.nan_to_num(floors), limit)

    def test_poles_and_edges_follow_scipy(self):
        edges = [0.0, -0.0, 1, -1, 0.5, 2, -2, np.inf, -np.inf, np.nan]
        for name, function in FUNCTIONS.items():
            if function.scipy:
                self.against_scipy(name, list(itertools.product(edges, repeat=arity(name))))

    def test_the_cases_of_eigen(self):
        grid = list(itertools.product([0, 1e-4, 1, 1.5, 4, 1000.5], repeat=2))
        sizes = [0.0306228, 0.999, 31.6218, 999.999]
        for name, points in {
            "igamma": [*grid, (800000, 800000)],
            "igammac": grid,
            "betainc": list(itertools.product(sizes, sizes, [-0.1, 0.2, 0.5, 0.8, 1.1])),
            "digamma": [[x] for x in (1, 1.5, 4, -10.5, 10000.5, 0, -1)],
            "zeta": [(1, 1.2345), (1.5, 2), (4, 1.5), (-10.5, 3), (10000.5, 1.0001), (3, -2.5)],
            "polygamma": [(1, 2), (1, 25.5), (17, 4.7), (31, 11.8), (28, 17.7), (8, 30.2)],
        }.items():
            self.against_scipy(name, points)
        for name, scale in itertools.product(["lgamma", "erf", "erfc"], np.logspace(-3, 2, 6)):
            self.against_scipy(name, np.linspace(-1.03, 1, 12)[:, None] * scale)
        self.assertAlmostEqual(call("igamma", "F32", 800000, 800000), 0.500149, 6)

    def test_derivatives_at_their_edges(self):
        a, x = [1, 1, 0, -1, 1, np.nan], [0, np.inf, 1, 1, -1, 1]
        np.testing.assert_equal(call("igamma_der_a", "F64", a, x), [0, 0, *[np.nan] * 4])
        np.testing.assert_equal(call("gamma_sample_der_alpha", "F64", a, x), [0, *[np.nan] * 5])

    @unittest.skipIf(SMALL, "too many cases")
    def test_all_65536_half_values(self):
        bits = np.arange(65536, dtype=np.uint32)
        values = {
            "F16": bits.astype(np.uint16).view(np.float16),
            "BF16": (bits << 16).view(np.float32),
        }
        for (name, function), dtype in itertools.product(FUNCTIONS.items(), values):
            if arity(name) == 1:
                x = values[dtype].astype(float)
                exact = function.scipy(x)
                if name[:-1] in ("bessel_j", "bessel_y"):
                    # SciPy loses the phase of a huge argument; there the leading term is exact.
                    turn = np.exp(-0.25j * np.pi * (2 * int(name[-1]) + 1))
                    wave = np.exp(1j * abs(x)) * turn * np.sqrt(2 / np.pi / abs(x))
                    far = wave.imag if "y" in name else wave.real * np.sign(x) ** int(name[-1])
                    exact = np.where((abs(x) > 1e9) & ~np.isnan(exact), far, exact)
                floors = np.nan_to_num([function.floor(value) * 2.0**-10 for value in x.tolist()])
                self.assertLess(self.worst(name, dtype, [x], exact, floors), 1, (name, dtype))


if __name__ == "__main__":
    unittest.main()
