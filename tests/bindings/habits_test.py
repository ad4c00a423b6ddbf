"""The Python package where the standard is silent and NumPy decides, and the standard's functions
that are made of other ops."""

import itertools
import operator
import unittest

import ml_dtypes
import numpy as np
import omptensor as ot
import on_device
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy_test import ALL, COMPLEX, FILLED, WIDE, expect, operand, widened

OPERATORS = "add sub mul truediv floordiv mod pow and_ or_ xor lshift eq lt".split()


def outcome(function, *arguments):
    try:
        return np.asarray(function(*arguments))
    except TypeError:
        return None


class Promotion(unittest.TestCase):
    def check(self, function, *operands, ours=None):
        expected = outcome(function, *operands)
        arrays = [ot.asarray(x) if isinstance(x, np.ndarray) else x for x in operands]
        found = outcome(ours or function, *arrays)
        with self.subTest(function=function.__name__, operands=operands):
            self.assertEqual(found is None, expected is None)
            if found is not None:
                self.assertEqual(found.dtype, expected.dtype)
                expect(found, expected, 8)

    def test_every_operator_on_every_pair_of_dtypes_and_scalars(self):
        arrays = [np.array([1, 2, 3]).astype(dtype) for dtype in ALL]
        others = [*arrays, True, 2, 0.5, 1j, np.float32(2), np.int64(2), np.float64(2)]
        for name, a, b in itertools.product(OPERATORS, arrays, others):
            # Complex numbers have no order here, and NumPy squares a bool by another rule.
            is_ordering = name == "lt" and np.result_type(a, b).kind == "c"
            if not is_ordering and not (name == "pow" and a.dtype == bool and np.ndim(b) == 0):
                self.check(getattr(operator, name), a, b)
            self.assertEqual(ot.result_type(ot.asarray(a), b), np.result_type(a, b))

    def test_updates_keep_the_dtype_or_refuse(self):
        for a, b in itertools.product(["bool", "int16", "float32", "complex64"], repeat=2):
            for function in operator.iadd, operator.itruediv:
                update = lambda x, y: function(x.copy(), y)  # noqa: B023, E731
                self.check(update, np.ones(2, a), np.ones(2, b.replace("32", "64")))

    def test_functions_of_integers_and_bools(self):
        names = "sqrt exp abs negative sign square floor logical_not signbit real mean var sum max"
        for name, dtype in itertools.product(names.split(), ["bool", "uint8", "int16", "int64"]):
            self.check(getattr(np, name), np.arange(3).astype(dtype), ours=getattr(ot, name))

    def test_integers_compare_by_value(self):
        big = np.array([2**63, 2**63 - 1, 0], np.uint64)
        for name in "eq", "lt", "ge":
            for a, b in [
                (big, np.array([2**63 - 1, 2**63 - 1, -1])),
                *((x, n) for x in (big, np.int8([1])) for n in (-1, 2**63, 2**70, -(2**70))),
            ]:
                self.check(getattr(operator, name), a, b)
                self.check(getattr(operator, name), b, a)

    def test_where_clip_and_numpy_operands(self):
        a = np.float32([0, 1, 2])
        x = ot.asarray(a)
        for pair in (True, False), (0.1j, 0), (1, 2.5), (a, 1):
            self.check(np.where, a > 0, *pair, ours=ot.where)
        expect(ot.clip(x, ot.asarray(0.5), ot.asarray(1.5)), a.clip(0.5, 1.5))
        expect(ot.clip(ot.arange(3), 0.5, 9), np.arange(3).clip(0.5, 9))
        for found, expected in (x == a, a == a), (a * x, a * a), (a @ x, a @ a), (x + [1], a + [1]):  # noqa: RUF005
            self.assertIsInstance(found, ot.Array)
            expect(found, expected)


class Arguments(unittest.TestCase):
    def test_bfloat16_of_ml_dtypes(self):
        x = ot.asarray(np.array([1, 2, 3, 4], ml_dtypes.bfloat16)[::-1])
        self.assertEqual((x.dtype, x.tolist()), (ot.bfloat16, [4, 3, 2, 1]))
        self.assertIs(ot.zeros(1, dtype=ml_dtypes.bfloat16).dtype, ot.bfloat16)

    def test_arrays_of_rank_0_and_numpys_types_count_by_value(self):
        x = ot.asarray([1.0, 5.0])
        expect(ot.linspace(ot.min(x), ot.max(x), np.int8(3)), [1.0, 3, 5])
        expect(ot.arange(ot.argmax(x), x[1]), np.arange(1, 5.0))
        expect(ot.full(ot.asarray([1, 2]), x[1]), [[5.0, 5.0]])
        expect(ot.zeros(3, dtype=np.float32), np.zeros(3, np.float32))
        expect(ot.asarray(np.array([1, 2], ">i4")), np.int32([1, 2]))
        expect(ot.arange(2**64 - 2, 2**64, dtype="uint64"), np.uint64([2**64 - 2, 2**64 - 1]))
        self.assertEqual(len(ot.split(x, np.int64(2))), 2)
        self.assertEqual(f"{ot.sum(x):.3f} {x}", "6.000 [1. 5.]")
        self.assertTrue(x.dtype == np.float64 and x.dtype != "no dtype, this")

    def test_bad_counts_are_refused(self):
        self.assertRaises(ValueError, ot.eye, -1)
        self.assertRaises(TypeError, ot.eye, 2.5)
        self.assertRaisesRegex(ValueError, "divide", ot.split, ot.arange(16.0), 10**13)


class Indexing(unittest.TestCase):
    def test_an_element_is_a_value_and_a_row_is_a_view(self):
        x, m = ot.asarray([1, 2]), ot.zeros((2, 2))
        x[0], x[1] = x[1], x[0]
        m[0][1] = m[1, 0, ...][...] = 3
        self.assertEqual((x.tolist(), m.tolist()), ([2, 1], [[0, 3], [3, 0]]))

    def test_a_write_is_never_lost(self):
        c, x = ot.asarray([1 + 2j, 3]), ot.zeros((2, 2))
        for part in ot.real(c), c.imag[::-1], ot.flip(c.real), ot.split(c.real, 1)[0]:
            self.assertRaisesRegex(ValueError, "read-only", part.fill, 9)
        ot.real(x)[0, 1] = 9
        flat = x.T.reshape(-1)
        flat[0] = 1
        self.assertEqual((x.tolist(), flat.tolist()), ([[0, 9], [0, 0]], [1, 0, 9, 0]))
        self.assertRaisesRegex(ValueError, "copy is False", x.T.reshape, -1, copy=False)

    @given(st.data())
    def test_one_value_under_a_mask(self, data):
        a, x = operand(data, ["int32", "float32"], FILLED)
        mask = data.draw(hnp.arrays(bool, a.shape[: data.draw(st.integers(0, a.ndim))]))
        a[mask] = x[ot.asarray(mask)] = 7
        x[ot.any(x > 999)] = 8
        expect(x, a)

    def test_arrays_on_any_axes(self):
        rng, a = np.random.default_rng(0), np.arange(81).reshape(3, 3, 3, 3)
        x = ot.asarray(a)
        parts = [1, np.int8(-1), slice(None), slice(None, 0, -1), None, ..., [2, -3], True]
        parts += [np.array([[0], [-1], [1]]), np.array(2), np.array([True, False, True])]
        for _ in range(1500):
            key = tuple(parts[i] for i in rng.integers(len(parts), size=rng.integers(1, 6)))
            ours = tuple(
                ot.asarray(p) if isinstance(p, np.ndarray) and p.dtype != bool else p for p in key
            )
            with self.subTest(key):
                try:
                    expected = a[key]
                except IndexError:
                    self.assertRaises(IndexError, x.__getitem__, ours)
                else:
                    expect(x[ours], expected)
        with self.assertRaisesRegex(IndexError, "index 3, outside axis 1 of size 3"):
            x[ot.asarray([0]), ot.asarray([3])].tolist()


class Functions(unittest.TestCase):
    def test_methods(self):
        a = np.arange(24.0).reshape(2, 3, 4) % 7 / 3
        for (
            call
        ) in """sum(1) prod(axis=0) mean((0,2),keepdims=True) var(ddof=1) std(0) max(-1) min()
            all(0) any() argmax(1) argmin() cumsum() cumprod(2) reshape(4,-1) reshape((24,)) ravel()
            flatten() transpose() transpose(1,0,2) swapaxes(0,-1) squeeze() astype("int8") copy() T
            mT real imag conj() clip(1,1.5) round() round(2) take([1,0],2) repeat(2,0) tolist()
            repeat([1,0,2],1) dot(x.mT) sum().item() nbytes mean(dtype="float32")""".split():
            with self.subTest(call):
                found, expected = (eval(f"x.{call}", {"x": x}) for x in (ot.asarray(a), a))
                self.assertEqual(np.asarray(found).dtype, np.asarray(expected).dtype)
                expect(found, expected, 8)
        expect(np.mean(ot.asarray(a), 0), a.mean(0), 8)

    @given(st.data(), st.integers(-2, 2), st.integers(1, 5), st.integers(1, 5))
    def test_those_made_of_other_ops(self, data, k, m, n):
        a, x = operand(data, [*WIDE, *COMPLEX], st.just((3, m, n)))
        calls = """tril(x,k=k) triu(x,k=k) diff(x,n=k+2,axis=0,prepend=x[:1]) vecdot(x,x[0])
            stack(xp.meshgrid(x[0,0],x[:,0,0])) linalg.outer(x[0,0],x[1,0]) linalg.matrix_norm(x)
            linalg.cross(x,x[::-1],axis=-3) linalg.matrix_norm(x,ord=-1,keepdims=True)
            linalg.matrix_power(x@x.mT/9,k+2) linalg.qr(x).R linalg.qr(x).Q linspace(k,1j,4)
            linalg.qr(x,mode="complete").Q linalg.slogdet(x[:,:x.shape[2],:x.shape[1]])[k%2]"""
        if a.dtype.kind == "f":
            calls += ' linalg.pinv(x) linalg.matrix_rank(x) linalg.matrix_norm(x,ord="nuc")'
        for call in calls.split():
            found = eval(f"xp.{call}", {"xp": ot, "x": x, "k": k})
            expected = eval(f"xp.{call}", {"xp": np, "x": widened(a), "k": k})
            expect(found, expected, 1000, max(1, np.abs(expected).max(initial=0)))

    def test_singular_matrices(self):
        x = ot.asarray([[1.0, 2], [2, 4]])
        self.assertEqual([abs(float(part)) for part in ot.linalg.slogdet(x)], [0, np.inf])
        self.assertEqual(int(ot.linalg.matrix_rank(x)), 1)
        expect(ot.linalg.pinv(x), np.asarray(x) / 25, 16)
        expect(ot.linalg.qr(x * 0).Q, np.eye(2))

    def test_inspection(self):
        xp = ot.zeros(1).__array_namespace__(api_version="2024.12")
        info = xp.__array_namespace_info__()
        self.assertIn(info.default_device(), info.devices())
        self.assertEqual(list(info.dtypes(kind="real floating")), WIDE)
        for ours, theirs in (ot.bfloat16, ml_dtypes.bfloat16), (ot.complex64, np.float32):
            for field in "bits", "eps", "max", "min", "smallest_normal":
                found, expected = ot.finfo(ours), ml_dtypes.finfo(theirs)
                self.assertEqual(getattr(found, field), float(getattr(expected, field)))
        for a, b in itertools.product(ALL, repeat=2):
            self.assertEqual(ot.can_cast(a, b), np.can_cast(a, b), (a, b))


if __name__ == "__main__":
    on_device.main()
