"""The Python package beside other threads, signals and fork."""

import multiprocessing
import os
import signal
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import omptensor as ot


def long_chain():
    """Ones, after many launches."""
    x = ot.ones((1024, 2048))
    for _ in range(80):
        x = ot.roll(ot.softmax(x) * 2048, 1, axis=0)
    return x[0, 0]


def total_of(x):
    return int(ot.sum(x))


class Threads(unittest.TestCase):
    def interrupt_soon(self):
        timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        self.addCleanup(timer.join)

    def test_threads_share_a_device(self):
        def total(n):
            return sum(int(ot.sum(ot.arange(n) + i)) for i in range(50))

        before = ot.device().bytes_in_use
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(total, range(1, 17)))
        self.assertEqual(found, [25 * n * (n - 1) + 1225 * n for n in range(1, 17)])
        self.assertEqual(ot.device().bytes_in_use, before)

    def test_a_wait_lets_other_threads_run_and_drop_arrays(self):
        x, dropped = long_chain(), ot.asarray([1.0])
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(float, x)
            time.sleep(0.02)
            del dropped
            self.assertFalse(result.done())
            self.assertAlmostEqual(result.result(), 1)

    def test_ctrl_c_ends_a_wait_and_loses_nothing(self):
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        x, before = long_chain(), ot.device().launches
        self.interrupt_soon()
        with self.assertRaises(KeyboardInterrupt):
            float(x)
        stopped = ot.device().launches
        self.assertAlmostEqual(float(x), 1)
        self.assertLess(stopped - before, ot.device().launches - stopped)

    def test_a_handler_that_returns_lets_the_wait_go_on(self):
        x, seen = long_chain(), []
        old = signal.signal(signal.SIGINT, lambda *_: seen.append(total_of(ot.arange(4))))
        self.addCleanup(signal.signal, signal.SIGINT, old)
        self.interrupt_soon()
        self.assertAlmostEqual(float(x), 1)
        self.assertEqual(seen, [6])

    def test_fork_while_another_thread_computes(self):
        x, stop = ot.arange(1 << 20), threading.Event()

        def compute():
            while not stop.is_set():
                total_of(x * x)

        def in_child():
            os._exit(total_of(x + 1) != (1 << 39) + (1 << 19))

        thread, context = threading.Thread(target=compute), multiprocessing.get_context("fork")
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(stop.set)
        for _ in range(5):
            child = context.Process(target=in_child)
            child.start()
            self.addCleanup(child.kill)
            child.join(30)
            self.assertEqual(child.exitcode, 0)
        with context.Pool(2) as pool:
            self.assertEqual(pool.map_async(total_of, [x[:3], x[:4]]).get(30), [3, 6])


if __name__ == "__main__":
    unittest.main()
