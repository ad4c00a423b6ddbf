"""Loops in Python, with no call of evaluate where it is not natural, and recorded steps."""

import unittest

import numpy as np
import omptensor as ot
import on_device

LENGTH = 1 << 19
BYTES = 8 * LENGTH


class Loops(unittest.TestCase):
    def setUp(self):
        self.device, self.lines = ot.device(), []
        self.device.trim()
        self.before = self.device.bytes_in_use
        self.device.trace(self.lines.append)
        self.addCleanup(self.device.trace, None)

    def assert_few_arrays(self, most):
        self.assertLessEqual(self.device.peak_bytes_in_use - self.before, most * BYTES)

    def test_a_running_total(self):
        total, batch = ot.zeros(LENGTH), np.ones(LENGTH)
        for _ in range(30):
            total = total + ot.asarray(batch, copy=True)
        self.assertEqual(float(ot.min(total)), 30)
        self.assert_few_arrays(5)

    def test_a_history_of_sums(self):
        u, history = ot.zeros(LENGTH), []
        for _ in range(20):
            u = u + 1
            history.append(ot.sum(u * u))
            ot.evaluate(u)
        self.assert_few_arrays(4)
        self.assertEqual([float(x) for x in history], [LENGTH * i * i for i in range(1, 21)])

    def test_a_watched_state_is_computed_once_a_turn(self):
        x, expected = ot.asarray(np.ones(LENGTH)), 1.0
        for _ in range(20):
            x, expected = ot.cos(x), np.cos(expected)
            self.assertAlmostEqual(float(ot.max(x)), expected, 14)
        self.assertLessEqual("".join(self.lines).count("=cos"), 22)
        self.assert_few_arrays(4)

    def test_a_scalar_is_computed_once(self):
        x, s = ot.asarray(np.ones(LENGTH)), ot.asarray(np.float64(2))
        self.lines.clear()
        ot.evaluate(y := x * ot.exp(s))
        self.assertEqual(["=exp" in line for line in self.lines], [True, False])
        np.testing.assert_allclose(y, np.exp(2), 1e-15)

    def test_a_residual_stream_is_added_up_once(self):
        rng = np.random.default_rng(0)
        expected, w = rng.normal(size=(16, 32)), rng.normal(size=(32, 32)) / 9

        def layer(xp, x, w):
            centred = x - xp.mean(x, axis=1, keepdims=True)
            return x + xp.tanh(centred / xp.std(x, axis=1, keepdims=True) @ w)

        x, weights = ot.asarray(expected), ot.asarray(w)
        for _ in range(12):
            x, expected = layer(ot, x, weights), layer(np, expected, w)
        np.testing.assert_allclose(x, expected, atol=1e-11)
        self.assertEqual("".join(self.lines).count("=tanh"), 12)


class Recordings(unittest.TestCase):
    def test_replays_equal_calls(self):
        def make():
            x, offset = ot.linspace(0, 1, 50), ot.zeros((), dtype=ot.uint64)

            def step():
                noise = ot.random.normal(50, seed=4, offset=offset)
                x[...] = ot.roll(x, 1) * 0.5 + noise - ot.mean(x) + ot.asarray([0.25])
                offset[...] = offset + 50

            return x, step

        (called, call), (replayed, step) = make(), make()
        ot.evaluate(called)
        replay = ot.record(step)
        replay()
        replay(40)
        for _ in range(42):
            call()
        np.testing.assert_array_equal(replayed, called)

    def test_a_step_that_fails_leaves_the_device_usable(self):
        x = ot.ones(3)
        with self.assertRaisesRegex(ValueError, "recorded step"):
            ot.record(lambda: float(x[0]))
        with self.assertRaises(ZeroDivisionError):
            ot.record(lambda: 1 / 0)
        with self.assertRaises(TypeError):
            ot.record(x)
        with self.assertRaisesRegex(ValueError, "count"):
            ot.record(lambda: None)(-1)
        self.assertEqual(float(ot.sum(x)), 3)


if __name__ == "__main__":
    on_device.main()
