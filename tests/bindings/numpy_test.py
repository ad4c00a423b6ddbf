"""Every op of the Python package against NumPy and SciPy, on seeded random arrays and views."""

import operator
import os
import sys
import unittest

import numpy as np
import omptensor as ot
import on_device
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import signal, special

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TEST_EXAMPLES", "25")),
)
settings.load_profile("seeded")
np.seterr(all="ignore")

BOOL, FLOATS, COMPLEX = ["bool"], ["float16", "float32", "float64"], ["complex64", "complex128"]
INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
REALS, NUMBERS = INTEGERS + FLOATS, INTEGERS + FLOATS + COMPLEX
ALL, WIDE = BOOL + NUMBERS, ["float32", "float64"]
SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=5)
FILLED = hnp.array_shapes(min_dims=1, max_dims=4, max_side=6)


def values(data, dtype, shape, low=-4.0, high=4.0):
    rng = np.random.default_rng(data.draw(st.integers(0, 1 << 32)))
    if dtype in BOOL + INTEGERS:
        return rng.integers(0 if low >= 0 else -120, 2 if dtype == "bool" else 120, shape).astype(
            dtype
        )
    parts = rng.uniform(low, high, (2, *shape))
    return np.asarray(parts[0] + 1j * parts[1] if dtype in COMPLEX else parts[0]).astype(dtype)


def view_of(data, x):
    """The same values on the device, with permuted and reversed axes in memory."""
    order = data.draw(st.permutations(range(x.ndim)))
    flipped = [axis for axis in range(x.ndim) if data.draw(st.booleans())]
    stored = ot.asarray(np.flip(x, flipped).transpose(order))
    return ot.flip(ot.permute_dims(stored, np.argsort(order).tolist()), axis=flipped)


def operand(data, dtypes, shapes=SHAPES):
    x = values(data, data.draw(st.sampled_from(dtypes)), data.draw(shapes))
    return x, view_of(data, x)


def widened(x):
    return x.astype(np.promote_types(x.dtype, np.float64)) if x.dtype.kind in "fc" else x


def expect(found, expected, roundings=0, scale=1):
    found, expected = np.asarray(found), np.asarray(expected)
    if not roundings or found.dtype.kind not in "fc":
        np.testing.assert_array_equal(found, expected, strict=True)
        return
    error = roundings * float(np.finfo(found.dtype).eps)
    assert found.shape == expected.shape
    np.testing.assert_allclose(
        widened(found), widened(expected.astype(found.dtype)), error, error * scale
    )


def truncate_divide(a, b):
    if a.dtype.kind == "f":
        return np.round((a - np.fmod(a, b)) / b)
    return (a - np.fmod(a, b)) // b


def derivative(function, a, x):
    return (function(a + 1e-6 * a, x) - function(a - 1e-6 * a, x)) / (2e-6 * a)


def sample_derivative(a, x):
    density = np.exp((a - 1) * np.log(x) - x - special.gammaln(a))
    return -derivative(special.gammainc, a, x) / density


def named(names, module, *rest):
    return {name: (getattr(module, name), *rest) for name in names.split()}


POSITIVE, UNIT, ANY = (0.3, 4), (0.01, 0.99), (-4, 4)
# The reference, the dtypes, the range of each operand, and the roundings that are allowed.
ELEMENTWISE = {
    **named("negative positive square abs sign", np, NUMBERS, [ANY], 4),
    **named("add subtract multiply", np, NUMBERS, [ANY, ANY], 4),
    **named("divide", np, FLOATS + COMPLEX, [ANY, POSITIVE], 4),
    **named("floor_divide remainder fmod", np, INTEGERS + WIDE, [ANY, POSITIVE], 4),
    **named("pow", np, REALS, [POSITIVE, POSITIVE], 4),
    **named("maximum minimum less less_equal greater greater_equal", np, REALS, [ANY, ANY], 1),
    **named("equal not_equal", np, ALL, [ANY, ANY], 0),
    **named("floor ceil trunc round", np, REALS, [ANY], 1),
    **named("isnan isinf isfinite real imag conj", np, NUMBERS, [ANY], 1),
    **named("logical_and logical_or logical_xor", np, BOOL, [ANY, ANY], 0),
    **named("logical_not", np, BOOL, [ANY], 0),
    **named("bitwise_and bitwise_or bitwise_xor", np, BOOL + INTEGERS, [ANY, ANY], 0),
    **named("bitwise_invert", np, BOOL + INTEGERS, [ANY], 0),
    **named("bitwise_left_shift bitwise_right_shift", np, INTEGERS, [ANY, POSITIVE], 0),
    **named("reciprocal sqrt exp expm1 log log1p log2 log10", np, FLOATS + COMPLEX, [POSITIVE], 6),
    **named("sin cos tan sinh cosh tanh atan asinh", np, FLOATS + COMPLEX, [ANY], 6),
    **named("asin acos atanh", np, FLOATS + COMPLEX, [UNIT], 6),
    **named("acosh", np, FLOATS + COMPLEX, [(1, 9)], 6),
    **named("signbit", np, FLOATS, [ANY], 0),
    **named("atan2 hypot logaddexp copysign nextafter", np, FLOATS, [ANY, ANY], 4),
    **named("clip", np, REALS, [ANY, ANY, ANY], 1),
    **named("erf erfc", special, FLOATS, [ANY], 8),
    **named("erfinv ndtri", special, FLOATS, [UNIT], 16),
    **named("digamma", special, FLOATS, [POSITIVE], 32),
    **named("betainc", special, FLOATS, [POSITIVE, POSITIVE, UNIT], 64),
    **named("zeta", special, FLOATS, [(1.1, 6), POSITIVE], 32),
    **{
        f"bessel_{name}": (getattr(special, name), FLOATS, [POSITIVE], 32)
        for name in "i0 i0e i1 i1e j0 j1 k0 k0e k1 k1e y0 y1".split()
    },
    "cube": (lambda x: x * x * x, NUMBERS, [ANY], 8),
    "rsqrt": (lambda x: 1 / np.sqrt(x), FLOATS, [POSITIVE], 4),
    "fma": (lambda a, b, c: a * b + c, REALS, [ANY, ANY, ANY], 16),
    "truncate_divide": (truncate_divide, INTEGERS + WIDE, [ANY, POSITIVE], 1),
    "sigmoid": (special.expit, FLOATS, [ANY], 4),
    "lgamma": (special.gammaln, FLOATS, [POSITIVE], 16),
    "igamma": (special.gammainc, FLOATS, [POSITIVE, POSITIVE], 64),
    "igammac": (special.gammaincc, FLOATS, [POSITIVE, POSITIVE], 64),
    "polygamma": (special.polygamma, FLOATS, [(2, 2), POSITIVE], 32),
    "igamma_der_a": (
        lambda a, x: derivative(special.gammainc, a, x),
        FLOATS[:2],
        [POSITIVE] * 2,
        8,
    ),
    "gamma_sample_der_alpha": (sample_derivative, FLOATS[:2], [POSITIVE, POSITIVE], 8),
}

OPERATIONS = sys.modules["omptensor._operations"].__all__
# Any other op is held to the function of its name, where NumPy or SciPy has one.
for name in set(OPERATIONS) - set(ELEMENTWISE):
    if reference := getattr(np, name, None) or getattr(special, name, None):
        ELEMENTWISE[name] = (reference, FLOATS, [POSITIVE] * reference.nin, 32)

# The reference, and the dtypes.
REDUCTIONS = {
    **named("sum prod all any count_nonzero", np, ALL),
    **named("mean var std", np, FLOATS + COMPLEX),
    **named("max min", np, REALS),
    "logsumexp": (special.logsumexp, FLOATS),
}


def axis_of(data, x):
    return data.draw(st.integers(-x.ndim, x.ndim - 1))


class Elementwise(unittest.TestCase):
    def test_each_function(self):
        @given(st.data())
        def check(name, data):
            reference, dtypes, ranges, roundings = ELEMENTWISE[name]
            dtype = data.draw(st.sampled_from(dtypes))
            shapes = data.draw(
                hnp.mutually_broadcastable_shapes(num_shapes=len(ranges), max_dims=3)
            )
            xs = [
                values(data, dtype, s, *r) for s, r in zip(shapes.input_shapes, ranges, strict=True)
            ]
            found = getattr(ot, name)(*(view_of(data, x) for x in xs))
            expect(found, reference(*map(widened, xs)), roundings)

        for name in ELEMENTWISE:
            with self.subTest(name):
                check(name)

    def test_the_table_is_whole(self):
        self.assertEqual({"clip", *OPERATIONS}, set(ELEMENTWISE))

    @given(st.data(), st.sampled_from("add sub mul floordiv mod and_ or_ xor".split()))
    def test_operators_promote_reflect_and_update(self, data, name):
        apply, update = getattr(operator, name), getattr(operator, "i" + name.strip("_"))
        a, x = operand(data, ["int16", "int64"], FILLED)
        b, y = operand(data, ["uint8", "int8"], st.just(a.shape[-1:]))
        expect(apply(x, y), apply(a, b))
        expect(apply(7, x), apply(7, a))
        before = x + 0
        update(x, y)
        expect(x, apply(a, b))
        expect(before, a)

    @given(st.data(), st.sampled_from(REALS))
    def test_where_and_astype(self, data, dtype):
        a, x = operand(data, REALS)
        expect(ot.where(x > 1, x, 2), np.where(a > 1, a, 2))
        expect(ot.astype(ot.clip(x, 0, 99), getattr(ot, dtype)), np.clip(a, 0, 99).astype(dtype))


class Reductions(unittest.TestCase):
    def test_each_reduction(self):
        @given(st.data(), st.booleans())
        def check(name, data, keepdims):
            reference, dtypes = REDUCTIONS[name]
            a, x = operand(data, dtypes, hnp.array_shapes(max_dims=3, max_side=4))
            options = {
                "axis": data.draw(st.none() | hnp.valid_tuple_axes(a.ndim)),
                "keepdims": keepdims,
            }
            assume(name != "prod" or a.dtype not in ("float16", "complex64"))
            expect(getattr(ot, name)(x, **options), reference(widened(a), **options), 32, 4)

        for name in REDUCTIONS:
            with self.subTest(name):
                check(name)

    @given(st.data(), st.booleans())
    def test_along_one_axis(self, data, flag):
        a, x = operand(data, INTEGERS + WIDE, FILLED)
        axis = axis_of(data, a)
        for name in "argmax", "argmin":
            for options in {"axis": axis}, {"keepdims": flag}:
                expect(getattr(ot, name)(x, **options), getattr(np, name)(a, **options))
        for name in "cumulative_sum", "cumulative_prod":
            options = {"axis": axis, "include_initial": flag}
            expect(getattr(ot, name)(x, **options), getattr(np, name)(widened(a), **options), 16)

    @given(st.data(), st.sampled_from([0, 1, 2, 3.5, np.inf, -np.inf]))
    def test_softmax_and_norms(self, data, order):
        a, x = operand(data, FLOATS, FILLED)
        axis = axis_of(data, a)
        expect(ot.softmax(x, axis=axis), special.softmax(widened(a), axis), 16)
        expect(ot.log_softmax(x, axis=axis), special.log_softmax(widened(a), axis), 16)
        expected = np.linalg.vector_norm(widened(a), axis=axis, ord=order)
        expect(ot.linalg.vector_norm(x, axis=axis, ord=order), expected, 16)


class Shapes(unittest.TestCase):
    @given(st.data())
    def test_indexing(self, data):
        a, x = operand(data, ALL)
        key = data.draw(hnp.basic_indices(a.shape, allow_newaxis=True))
        expect(x[key], a[key])
        a[key] = b = values(data, a.dtype.name, a[key].shape)
        x[key] = ot.asarray(b)
        expect(x, a)

    @given(st.data())
    def test_joins_and_splits(self, data):
        a, x = operand(data, ALL, FILLED)
        axis = axis_of(data, a)
        cut = data.draw(st.integers(0, a.shape[axis]))
        parts, expected = ot.split(x, [cut, -1], axis=axis), np.split(a, [cut], axis)
        expect(ot.concat(parts[::-1], axis=axis), np.concat(expected[::-1], axis=axis))
        expect(ot.concat(parts, axis=None), np.concat(expected, axis=None))
        expect(ot.stack(ot.unstack(x, axis=axis), axis=-1), np.moveaxis(a, axis, -1))

    @given(st.data(), st.integers(-7, 7))
    def test_views_and_moves(self, data, n):
        a, x = operand(data, ALL, FILLED)
        axis, other = axis_of(data, a), axis_of(data, a)
        counts = data.draw(st.lists(st.integers(1, 3), min_size=a.ndim, max_size=a.ndim))
        widths = [(count, 3 - count) for count in counts]
        expect(ot.reshape(x, (-1, a.shape[0])), a.reshape(-1, a.shape[0]))
        expect(ot.moveaxis(x, axis, other), np.moveaxis(a, axis, other))
        expect(ot.squeeze(ot.expand_dims(x, axis), axis), a)
        expect(ot.broadcast_to(x, (2, *a.shape)), np.broadcast_to(a, (2, *a.shape)))
        expect(ot.tile(x, counts), np.tile(a, counts))
        expect(ot.roll(x, n, axis=axis), np.roll(a, n, axis))
        expect(ot.roll(x, n), np.roll(a, n))
        expect(ot.pad(x, widths, 1), np.pad(a, widths, constant_values=1))
        inflated = np.zeros(
            [(d - 1) * c + 1 for d, c in zip(a.shape, counts, strict=True)], a.dtype
        )
        inflated[tuple(slice(None, None, count) for count in counts)] = a
        expect(ot.inflate(x, counts), inflated)
        expect(ot.linalg.diagonal(x[None], offset=n), np.linalg.diagonal(a[None], offset=n))

    @given(st.data())
    def test_gathers(self, data):
        a, x = operand(data, ALL, FILLED)
        axis = axis_of(data, a)
        indices = values(data, "int32", a.shape) % (2 * a.shape[axis]) - a.shape[axis]
        expect(ot.take(x, ot.asarray(indices), axis=axis), np.take(a, indices, axis))
        expect(
            ot.take_along_axis(x, ot.asarray(indices), axis=axis),
            np.take_along_axis(a, indices, axis),
        )

    @given(st.integers(-9, 9), st.integers(-9, 30), st.integers(1, 5), st.booleans())
    def test_creation(self, start, stop, n, flag):
        expect(ot.arange(start, stop, n), np.arange(start, stop, n))
        expect(ot.arange(start, stop, n / 4), np.arange(start, stop, n / 4))
        expect(ot.linspace(start, stop, n, endpoint=flag), np.linspace(start, stop, n, flag), 4, 30)
        expect(ot.eye(n, 4, k=start), np.eye(n, 4, start))
        expect(ot.full((n, 2), start), np.full((n, 2), start))
        expect(ot.zeros_like(ot.ones(n, dtype=ot.int8)), np.zeros(n, np.int8))


class Algebra(unittest.TestCase):
    @given(
        st.data(),
        hnp.mutually_broadcastable_shapes(signature=np.matmul.signature, max_side=20, max_dims=2),
    )
    def test_matmul(self, data, shapes):
        a, x = operand(data, NUMBERS, st.just(shapes.input_shapes[0]))
        b, y = operand(data, [a.dtype.name], st.just(shapes.input_shapes[1]))
        expect(x @ y, widened(a) @ widened(b), 8, 64)

    @given(st.data())
    def test_tensordot_einsum_and_trace(self, data):
        i, j, k = data.draw(hnp.array_shapes(min_dims=3, max_dims=3, max_side=9))
        a, x = operand(data, ["int64", *WIDE, *COMPLEX], st.just((i, j, k)))
        b, y = operand(data, [a.dtype.name], st.just((j, k, i)))
        expect(ot.tensordot(x, y), np.tensordot(widened(a), widened(b)), 16, 200)
        for spec in "ijk,jki->", "ijk,jli->lk", "...k,jkm":
            expect(ot.einsum(spec, x, y), np.einsum(spec, widened(a), widened(b)), 16, 200)
        expect(ot.linalg.trace(x, offset=1), np.linalg.trace(widened(a), offset=1), 16, 8)

    @given(st.data(), st.integers(1, 3), st.integers(0, 2))
    def test_windows(self, data, stride, width):
        a, x = operand(
            data,
            ["int64", *WIDE],
            hnp.array_shapes(min_dims=2, max_dims=2, min_side=4, max_side=20),
        )
        b, y = operand(data, [a.dtype.name], hnp.array_shapes(min_dims=2, max_dims=2, max_side=4))
        widths = [(width, 1), (0, width)]
        found = ot.convolve(x, y, padding=widths, strides=[stride, 1], flip=True)
        expected = signal.convolve(np.pad(widened(a), widths), widened(b), "valid", "direct")
        expect(found, expected[::stride], 8, 64)
        expect(
            ot.sliding_window_view(x, b.shape), np.lib.stride_tricks.sliding_window_view(a, b.shape)
        )

    @given(st.data(), st.integers(1, 12), st.booleans())
    def test_small_matrices(self, data, n, flag):
        a, x = operand(data, WIDE, st.just((3, n, n + 1)))
        square = (a @ a.mT / n + 9 * np.eye(n)).astype(a.dtype)
        m, wide = view_of(data, square), widened(square)
        for name in "eigvalsh", "svdvals", "det", "inv":
            expect(getattr(ot.linalg, name)(m), getattr(np.linalg, name)(wide), 64)
        expect(ot.linalg.solve(m, x), np.linalg.solve(wide, widened(a)), 64)
        expect(ot.linalg.cholesky(m, upper=flag), np.linalg.cholesky(wide, upper=flag), 64)
        w, v = ot.linalg.eigh(m)
        expect(v * w[:, None] @ v.mT, wide, 64, 16)
        u, w, vh = ot.linalg.svd(x, full_matrices=flag)
        expect(u * w[:, None] @ vh[:, :n], a, 64, 8)


if __name__ == "__main__":
    on_device.main()
