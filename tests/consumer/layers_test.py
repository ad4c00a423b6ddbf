"""The sources keep to their layers, and the check finds those that do not."""

import tempfile
import unittest
from pathlib import Path

from check_layers import faults
from read_headers import ROOT


def faults_with(file, included):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in {
            "src/graph/node.h": "",
            "src/base/dtype.h": "",
            "offload/nvidia/gemm/plan.h": "",
            file: f'#include "{included}"\n',
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return list(faults(root))


class Layers(unittest.TestCase):
    def test_the_project_has_no_fault(self):
        self.assertEqual(list(faults(ROOT)), [])

    def test_an_include_may_point_down(self):
        self.assertEqual(faults_with("src/api/a.c", "graph/node.h"), [])
        self.assertEqual(faults_with("offload/nvidia/gemm/a.c", "base/dtype.h"), [])

    def test_each_kind_of_fault_is_found(self):
        for file, included, complaint in [
            ("src/kernels/copy/a.c", "graph/node.h", "from a layer above"),
            ("src/base/a.h", "../graph/node.h", "from a layer above"),
            ("offload/amd/a.c", "base/dtype.h", "from a layer above"),
            ("src/kernels/gemm/a.c", "nvidia/gemm/plan.h", "one vendor's"),
            ("src/other/a.c", "base/dtype.h", "in no layer"),
        ]:
            (fault,) = faults_with(file, included)
            self.assertIn(complaint, fault)


if __name__ == "__main__":
    unittest.main()
