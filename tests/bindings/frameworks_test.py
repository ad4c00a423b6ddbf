"""The Python package in one process with PyTorch, JAX and CuPy, on a GPU."""

import os
import signal
import sys
import threading
import unittest
from types import SimpleNamespace

import numpy as np
import omptensor as ot

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
try:
    import cupy
    import jax.numpy as jnp
    import torch
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(77)


class Frameworks(unittest.TestCase):
    def test_no_copy_either_way(self):
        a = torch.arange(24, device="cuda", dtype=torch.bfloat16).reshape(4, 6)[1:, ::2].T
        x = ot.from_dlpack(a)
        self.assertIn("gpu", repr(x.device))
        back = torch.from_dlpack(x)
        self.assertEqual(
            (back.data_ptr(), back.stride(), back.dtype), (a.data_ptr(), a.stride(), a.dtype)
        )
        self.assertTrue(torch.equal(torch.from_dlpack(x + x), a + a))
        b = cupy.arange(9, dtype=cupy.float32)[::-2]
        self.assertEqual(cupy.from_dlpack(ot.from_dlpack(b)).data.ptr, b.data.ptr)
        self.assertEqual(cupy.from_dlpack(ot.from_dlpack(b) * 2).tolist(), [16, 12, 8, 4, 0])
        self.assertEqual(np.from_dlpack(ot.from_dlpack(b), device="cpu").tolist(), [8, 6, 4, 2, 0])

    def test_an_import_waits_for_the_producers_stream(self):
        a = torch.zeros(1 << 20, device="cuda")
        ot.evaluate(total := ot.sum(ot.from_dlpack(a)))
        self.assertEqual(float(total), 0)
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(1 << 28)
            a += 1
            self.assertEqual(float(ot.sum(ot.from_dlpack(a))), 1 << 20)

    def test_an_export_is_not_reused_under_the_consumers_kernels(self):
        count = 1 << 20
        a = torch.from_dlpack(ot.ones(count, device="gpu"))
        torch.cuda._sleep(1 << 28)
        total = a.sum()
        del a
        self.assertEqual(float(ot.sum(ot.asarray(np.zeros(count), device="gpu"))), 0)
        self.assertEqual(total.item(), count)

    def test_an_import_keeps_the_producers_memory(self):
        x = ot.from_dlpack(torch.ones(1 << 20, device="cuda"))
        torch.zeros(1 << 20, device="cuda")
        torch.cuda.synchronize()
        self.assertEqual(float(ot.sum(x)), 1 << 20)

    @unittest.skipIf(os.environ.get("OMPTENSOR_LAUNCH") == "stock", "each launch waits")
    def test_ops_on_shared_memory_keep_the_default_streams_order_and_do_not_block(self):
        a = torch.zeros(1 << 20, device="cuda")
        x, stream = ot.from_dlpack(a), torch.cuda.default_stream()
        for is_warm in False, True:
            exported = torch.from_dlpack(ot.ones(8, device="gpu"))
            a.fill_(0)
            torch.cuda.synchronize()
            torch.cuda._sleep(1 << 29)
            a += 1
            x += x
            seen = x + 0
            a += 1
            del exported
            # The first time, loading a kernel may wait.
            self.assertFalse(is_warm and stream.query())
            self.assertEqual((a.min().item(), float(seen.min()), float(seen.max())), (3, 2, 2))

    @unittest.skipIf(os.environ.get("OMPTENSOR_LAUNCH") == "stock", "each launch waits")
    def test_an_export_makes_the_consumers_stream_wait_and_not_the_host(self):
        source, stream = torch.ones(1 << 20, device="cuda"), torch.cuda.Stream()
        x = ot.from_dlpack(source)
        for is_warm in False, True:
            torch.cuda._sleep(1 << 29)
            doubled = x + x
            with torch.cuda.stream(stream):
                total = torch.from_dlpack(doubled).sum()
                self.assertFalse(is_warm and stream.query())
                self.assertEqual(total.item(), 2 << 20)

    @unittest.skipIf(os.environ.get("OMPTENSOR_LAUNCH") == "stock", "each launch waits")
    def test_ctrl_c_ends_a_wait_for_the_card(self):
        x = ot.from_dlpack(torch.ones(8, device="cuda"))
        self.assertEqual((x + x).tolist(), [2] * 8)
        torch.cuda._sleep(1 << 32)
        doubled = x + x
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            x.device.wait()
        self.assertFalse(torch.cuda.default_stream().query())
        self.assertEqual(doubled.tolist(), [2] * 8)

    def test_jax_both_ways_with_no_copy(self):
        a = jnp.arange(1024, dtype=jnp.float32) * 2
        x = ot.from_dlpack(a)
        self.assertEqual(torch.from_dlpack(x).data_ptr(), a.unsafe_buffer_pointer())
        y = x + 1
        back = jnp.from_dlpack(y)
        self.assertEqual(back.unsafe_buffer_pointer(), torch.from_dlpack(y).data_ptr())
        self.assertEqual(back.tolist(), list(range(1, 2048, 2)))

    def test_pytorch_takes_and_gives_capsules_with_no_version(self):
        x = ot.arange(5, device="gpu")
        a = torch.from_dlpack(x.__dlpack__())
        old = SimpleNamespace(
            __dlpack__=lambda stream: a.__dlpack__(stream=stream),
            __dlpack_device__=a.__dlpack_device__,
        )
        ot.from_dlpack(old)[0] = 9
        self.assertEqual((a.tolist(), x.tolist()), ([9, 1, 2, 3, 4],) * 2)

    def test_arrays_move_between_devices_only_when_asked(self):
        x = ot.arange(3, device="gpu")
        with self.assertRaisesRegex(ValueError, "different devices"):
            x + x.to_device("cpu")
        self.assertEqual((x + x.to_device("cpu").to_device(x.device)).tolist(), [0, 2, 4])


if __name__ == "__main__":
    if not torch.cuda.is_available() or bool(torch.version.hip) != (
        os.environ["TEST_VENDOR"] == "AMD"
    ):
        sys.exit(77)
    unittest.main()
