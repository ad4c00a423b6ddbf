"""The Python package in one process with PyTorch and CuPy, on a GPU."""

import os
import sys
import unittest

import numpy as np
import omptensor as ot
from omptensor._library import CONSTANTS, lib

try:
    import cupy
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
    def test_handing_over_and_dropping_do_not_block(self):
        a, stream = torch.zeros(1 << 20, device="cuda"), torch.cuda.Stream()
        for is_warm in False, True:
            x, exported = ot.from_dlpack(a), torch.from_dlpack(ot.ones(8, device="gpu"))
            device = x.device
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                torch.cuda._sleep(1 << 29)
                a += 1
                self.assertEqual(lib.ot_queue_take_from(device.queue, stream.cuda_stream), 0)
                x += x
                with device.scope() as s:
                    self.assertEqual(lib.ot_data(s, x.handle, CONSTANTS["NO_WAIT"]), a.data_ptr())
                self.assertEqual(lib.ot_queue_hand_to(device.queue, stream.cuda_stream), 0)
                del x, exported
                # The first time, loading a kernel may wait.
                self.assertFalse(is_warm and stream.query())
                self.assertEqual(a.min().item(), 6 if is_warm else 2)


if __name__ == "__main__":
    if not torch.cuda.is_available() or bool(torch.version.hip) != (
        os.environ["TEST_VENDOR"] == "AMD"
    ):
        sys.exit(77)
    unittest.main()
