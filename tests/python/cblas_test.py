"""Products on the CPU in a process that is short of something. Each case runs in its own."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

PRELUDE = """
import os, resource
from omptensor_ctypes import CONSTANTS, counted, lib, scope
import ctypes

queue = lib.ot_queue_open(b"cpu")

def check_product(dtype, batches, rows, depth):
    with scope(queue) as s:
        ones = s.copy(s.full(1, CONSTANTS[dtype], *counted([1, rows, depth])))
        a = s.copy(s.broadcast_to(ones, *counted([batches, rows, depth])))
        c = s.cast(s.matmul(a, s.permute_dims(ones, *counted([0, 2, 1])), None), CONSTANTS["F64"])
        total = ctypes.c_double()
        s.to_host(s.sum(c, None, -1, 0), ctypes.addressof(total), 8)
    assert total.value == batches * rows * rows * depth, total

def leave_room(size):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + size, resource.RLIM_INFINITY))
"""


class Cblas(unittest.TestCase):
    def run_apart(self, code, threads=2):
        settings = {"OMP_NUM_THREADS": str(threads), "OMPTENSOR_COMPILE": "never"}
        result = subprocess.run(
            [sys.executable, "-c", PRELUDE + code],
            env=os.environ | settings,
            cwd=Path(__file__).parent,
            capture_output=True,
            text=True,
            timeout=120,
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_more_threads_than_it_has_buffers(self):
        self.run_apart('check_product("C64", 3000, 16, 1024)', threads=192)

    def test_little_address_space_before_it_loads(self):
        self.run_apart('leave_room(100 << 20); check_product("F32", 1, 300, 300)')

    def test_little_address_space_for_further_callers(self):
        self.run_apart(
            'check_product("F32", 1, 300, 300); leave_room(100 << 20)\n'
            'check_product("C64", 200, 16, 1024); check_product("F32", 1, 300, 300)',
            threads=4,
        )

    def test_a_forked_child(self):
        self.run_apart(
            'check_product("F64", 1, 500, 500); child = os.fork()\n'
            'check_product("F64", 1, 500, 500); check_product("F64", 50, 16, 64)\n'
            "assert not child or not os.wait()[1]"
        )


if __name__ == "__main__":
    unittest.main()
