"""Sorts, sets, scatters and indexing by arrays from Python, against NumPy."""

import unittest

import numpy as np
import omptensor as ot
import on_device
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose, assert_array_equal
from numpy_test import BOOL, FILLED, REALS, SHAPES, values, view_of


def same(found, expected):
    assert_array_equal(np.asarray(found), expected, strict=True)


class Sorting(unittest.TestCase):
    def test_an_empty_mask_matches_any_axis(self):
        same(ot.ones((3, 2))[ot.zeros(0, dtype=ot.bool)], np.ones((0, 2)))

    @given(st.data(), st.sampled_from(BOOL + REALS), FILLED)
    def test_sorts_and_sets(self, data, dtype, shape):
        a = values(data, dtype, shape)
        x, axis = view_of(data, a), data.draw(st.integers(-a.ndim, a.ndim - 1))
        same(ot.sort(x, axis=axis), np.sort(a, axis))
        same(x.argsort(axis), np.argsort(a, axis, stable=True))
        same(ot.top_k(x, 1, axis).indices, np.argmax(a, axis, keepdims=True))
        for ours, theirs in zip(ot.unique_all(x), np.unique_all(a), strict=True):
            same(ours, theirs)
        for ours, theirs in zip(ot.nonzero(x), np.nonzero(a), strict=True):
            same(ours, theirs)
        same(
            ot.searchsorted(ot.sort(x, axis=None), x, side="right"),
            np.sort(a, None).searchsorted(a, "right"),
        )

    @given(st.data(), FILLED)
    def test_quantiles(self, data, shape):
        a = values(data, "float64", shape)
        x, axis = view_of(data, a), data.draw(st.none() | st.integers(0, a.ndim - 1))
        assert_allclose(
            ot.median(x, axis=axis, keepdims=True), np.median(a, axis, keepdims=True), strict=True
        )
        for q in 0.3, [0, 0.55, 1]:
            assert_allclose(
                ot.quantile(x, q, axis=axis), np.quantile(a, q, axis), atol=1e-14, strict=True
            )

    @given(st.data(), st.sampled_from(["float32", "float64", "int16"]), st.integers(1, 70))
    def test_histograms(self, data, dtype, bins):
        a = values(data, dtype, (500,)).round(1)
        x, weights = ot.asarray(a), values(data, "float64", (500,))
        for arguments in (bins, (-2.5, 3.1)), ([-3, -1, -1, 0.5, 2],):
            for ours, theirs in zip(
                ot.histogram(x, *arguments), np.histogram(a, *arguments), strict=True
            ):
                same(ours, theirs)
        wide = a.astype(float)
        assert_allclose(
            ot.histogram(ot.asarray(wide), bins, weights=weights)[0],
            np.histogram(wide, bins, weights=weights)[0],
            atol=1e-12,
        )
        indices = abs(a).astype(int)
        same(ot.bincount(ot.asarray(indices), minlength=bins), np.bincount(indices, minlength=bins))

    @given(st.data(), FILLED, st.sampled_from(["edge", "reflect", "wrap"]))
    def test_pad_and_repeat(self, data, shape, mode):
        a = values(data, "int16", shape)
        widths = [(data.draw(st.integers(0, 7)), data.draw(st.integers(0, 7))) for _ in shape]
        same(ot.pad(view_of(data, a), widths, mode=mode), np.pad(a, widths, mode))
        counts = data.draw(hnp.arrays(int, shape[0], elements=st.integers(0, 3)))
        same(ot.repeat(view_of(data, a), ot.asarray(counts), axis=0), np.repeat(a, counts, 0))

    @given(st.data(), SHAPES)
    def test_masks_on_the_device(self, data, shape):
        a = values(data, "float32", shape)
        x, start = view_of(data, a), data.draw(st.integers(0, a.ndim))
        mask = data.draw(hnp.arrays(bool, shape[start : data.draw(st.integers(start, a.ndim))]))
        theirs, ours = ((*[slice(None)] * start, each) for each in (mask, ot.asarray(mask)))
        same(x[ours], a[theirs])
        x[ours] += 1
        a[theirs] += 1
        same(x, a)

    @given(st.data(), FILLED)
    def test_writes_through_indices(self, data, shape):
        a = values(data, "int32", shape)
        x, indices = view_of(data, a), data.draw(hnp.integer_array_indices(shape))
        key = tuple(data.draw(st.sampled_from([each, each, slice(None), 0])) for each in indices)
        new = values(data, "int32", a[key].shape[data.draw(st.integers(0, 1)) :])
        x[tuple(ot.asarray(part) if isinstance(part, np.ndarray) else part for part in key)] = new
        a[key] = new
        same(x, a)

    def test_scatters_and_segments(self):
        x = ot.zeros((3, 2))
        ot.scatter(x, [0, 2, 0], [[1], [2], [4]], combine="add")
        ot.scatter_along_axis(x, [[1], [0], [1]], 3, combine="max")
        same(x, np.array([[5.0, 5], [3, 0], [2, 3]]))
        same(ot.segment_reduce(x, [0, 2, 2, 3], "multiply"), np.array([[15.0, 0], [1, 1], [2, 3]]))
        with self.assertRaisesRegex(ValueError, "combine is 'sum'"):
            ot.scatter(x, [0], 1, combine="sum")

    def test_a_bad_index_writes_nothing(self):
        memory = ot.zeros((2, 2), device="cpu")
        seen = np.from_dlpack(memory)
        memory[ot.asarray([0, 1], device="cpu"), ot.asarray([2, 1], device="cpu")] = 7
        assert_array_equal(seen, [[0, 0], [0, 7]])
        self.assertRaises(IndexError, np.asarray, memory)


if __name__ == "__main__":
    on_device.main()
