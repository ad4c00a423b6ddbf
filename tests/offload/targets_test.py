"""The run-time compiler's output for each architecture that is built, with no card."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["OMPTENSOR_BUILD"])
LLVM = Path(os.environ["TEST_LLVM"])
ARCHS = os.environ["TEST_ARCHS"].split(",")
AMD = [arch for arch in ARCHS if arch.startswith("gfx")]
PLANS = (24, 4008)
# The table and the variable are indexed by a value, so that neither folds away.
KERNEL = """; omptensor kernel: threads 64, min_teams 2, plan_bytes PLAN, name map
@specialised_steps = constant i32 1
@table = constant [4 x float] [float 1.0, float 3.0, float 2.0, float 7.0]
declare float @op_add(float, float)
declare float @op_multiply(float, float)
declare void @test_shell(ptr, i32)
define float @formula_step(float %x, float %scale) {
  %variable = alloca float
  store float %x, ptr %variable
  %same = load float, ptr %variable
  %product = call float @op_multiply(float %same, float %scale)
  %bits = bitcast float %x to i32
  %index = and i32 %bits, 3
  %place = getelementptr float, ptr @table, i32 %index
  %addend = load float, ptr %place
  %sum = call float @op_add(float %product, float %addend)
  ret float %sum
}
define void @run_tile(ptr %plan, i32 %tile) {
  call void @test_shell(ptr %plan, i32 %tile)
  ret void
}
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


class Targets(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "output"

    def output_of(self, *command):
        result = run(*command)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def command(self, arch, plan=24, form="-o", kernel=KERNEL):
        source = self.folder / "kernel.ll"
        source.write_text(kernel.replace("PLAN", str(plan)))
        return BUILD / "tests/offload/compile-test-kernel", arch, source, form, self.output

    def test_the_cpu_loop_is_vectorised_and_not_contracted(self):
        self.output_of(*self.command("cpu", form="-S"))
        self.assertIn("mulps", self.output.read_text())
        self.assertNotIn("fmadd", self.output.read_text())

    def test_ptx_assembles_and_reads_its_plan_in_place(self):
        if not any(arch.startswith("sm_") for arch in ARCHS):
            self.skipTest("no NVIDIA architecture is built")
        ptxas = Path(os.environ["TEST_CUDA"]) / "bin/ptxas"
        for arch in ("sm_80", "sm_90"):
            for plan in PLANS:
                self.output_of(*self.command(arch, plan))
                ptx = self.output.read_text()
                self.assertRegex(ptx, r"\.maxntid 64(, 1, 1)?\s+\.minnctapersm 2")
                space = "param" if plan == 24 else r"global\.nc"
                self.assertRegex(ptx, rf"ld\.{space}\.[bf]32.*\+16\]")
                self.assertIn("mul.rn.f32", ptx)
                self.assertNotRegex(ptx, r"\.local|cvta\.param|fma|call")
                self.output_of(ptxas, f"-arch={arch}", self.output, "-o", self.folder / "cubin")

    def test_code_objects_are_linked_for_their_card_with_no_scratch(self):
        if not AMD:
            self.skipTest("no AMD architecture is built")
        for arch in AMD:
            for plan in PLANS:
                self.output_of(*self.command(arch, plan))
                notes = self.output_of(LLVM / "llvm-readelf", "-hn", self.output)
                self.assertRegex(notes, r"ABI Version: +3\s+Type: +DYN")
                self.assertRegex(notes, rf"amdhsa.target: +amdgcn-amd-amdhsa--{arch}\n")
                self.assertRegex(notes, r"private_segment_fixed_size: 0\n")
                self.assertRegex(notes, r"max_flat_workgroup_size: 64\n")
                self.assertRegex(notes, rf"kernarg_segment_size: {28 if plan == 24 else 12}\n")
                code = self.output_of(LLVM / "llvm-objdump", "-d", self.output)
                self.assertIn("global_store", code)
                self.assertNotRegex(code, r"<unknown>|\.long|flat_load|v_fma")

    def test_bad_requests_get_a_message(self):
        cases = [("z80", KERNEL, "no bitcode"), ("cpu", KERNEL.partition("\n")[2], "first line")]
        if any(arch.startswith("gfx9") for arch in AMD):
            cases.append(("gfx999", KERNEL, "does not know the architecture gfx999"))
        for arch, kernel, message in cases:
            result = run(*self.command(arch, kernel=kernel))
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
            self.assertFalse(self.output.exists())

    def test_an_undefined_op_fails_the_build(self):
        source = self.folder / "ops.ll"
        source.write_text(
            "declare void @op_is_not_defined()\n"
            "define void @forgotten() {\n call void @op_is_not_defined()\n ret void }\n"
        )
        script = Path(__file__).parents[2] / "offload/compiler/bitcode.sh"
        result = run(script, "link", LLVM, "cpu", self.output, source)
        self.assertEqual(result.returncode, 1)
        self.assertIn("forgotten", result.stderr)
        self.assertEqual(list(self.folder.iterdir()), [source])


if __name__ == "__main__":
    unittest.main()
