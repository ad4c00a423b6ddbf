"""Reads the device images in the library, and disassembles the AMD ones."""

import os
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

from omptensor_ctypes import BUILD, ROOT
from ptx import NARROWING_STORE

ARCHS = [arch for arch in os.environ["TEST_ARCHS"].split(",") if arch]
AMD_ARCHS = [arch for arch in ARCHS if arch.startswith("gfx")]
SOURCES = [*ROOT.glob("src/**/*_kernel.c"), *ROOT.glob("offload/**/*_kernel.c")]
REGIONS = {
    name
    for source in SOURCES
    for name in re.findall(r"(\w+)_region\([^)]*\) \{\n#pragma omp target", source.read_text())
}
# These are empty except on sm_90a.
SM90_PRODUCTS = {name for name in REGIONS if name.startswith("product_sm90_")}
# The interpreter keeps its values in scratch, and moves single elements.
INTERPRETED = {name for name in REGIONS if name.startswith("interpreted_")}
HOT_REGIONS = REGIONS - {"probe"} - INTERPRETED - SM90_PRODUCTS
# Each lane of a convolution or a compaction stores single elements, beside its neighbours'.
STORING_ELEMENTS = {name for name in REGIONS if name.startswith(("convolve_", "compact"))}
# Small matrices, sorts and transforms move by elements both ways.
BY_ELEMENTS = "matrices_ sort_ count_digits_ place_strips_ distribute_ search_ segment_ fft_"
MOVING_ELEMENTS = {name for name in REGIONS if name.startswith(tuple(BY_ELEMENTS.split()))}
# The instruction that each form of product must use.
MFMA = {
    "f16": "v_mfma_f32_16x16x16_?f16",
    "bf16": "v_mfma_f32_16x16x16_?bf16",
    "tf32": "v_mfma_f32_16x16x4_?f32",
    "f32": "v_mfma_f32_16x16x4_?f32",
    "f64": "v_mfma_f64_16x16x4_?f64",
}
WMMA = {"f16": "v_wmma_f32_16x16x16_f16", "bf16": "v_wmma_f32_16x16x16_bf16"}
MMA = {"f16": r"HMMA\.16816\.F32 ", "bf16": r"HMMA\S*BF16", "tf32": r"HMMA\S*TF32", "f64": "DMMA"}
# The library's own have readable names, and those of users' regions have Clang's.
KERNEL = r"(?:omptensor|__omp_offloading_[0-9a-f]+_[0-9a-f]+)_(\w+?)(?:_l\d+)?\b"
EM_CUDA, EM_AMDGPU = 190, 224
LLVM = Path(os.environ["TEST_LLVM"])
IS_LATER_LLVM = int(os.environ["TEST_LLVM_MAJOR"]) > 19


def capability(image):
    return image[49 if image[8] >= 8 else 48]


def images(machine, binary="libomptensor.so"):
    data = (BUILD / binary).read_bytes()
    for match in re.finditer(b"\x7fELF\x02\x01", data):
        header = struct.unpack_from("<18xH12xQQ6xHHHH", data, match.start())
        found, segments, sections, segment_size, segment_count, section_size, section_count = header
        if found == machine:
            ends = segments + segment_size * segment_count, sections + section_size * section_count
            yield data[match.start() : match.start() + max(ends)]


def tool(image, *command):
    with tempfile.NamedTemporaryFile() as file:
        file.write(image)
        file.flush()
        return subprocess.check_output([*command, file.name], text=True, stderr=subprocess.DEVNULL)


def read_amd(binary):
    """The code, with what it calls, and the bytes of scratch, by architecture and kernel."""
    code, scratch = defaultdict(dict), defaultdict(dict)
    for image in images(EM_AMDGPU, binary):
        notes = tool(image, LLVM / "llvm-readelf", "--notes")
        arch = re.search(r"amdhsa--(\w+)", notes)[1]
        pattern = rf"\.name: +{KERNEL}\s+\.private_segment_fixed_size: (\d+)"
        scratch[arch].update(re.findall(pattern, notes))
        listing = tool(image, LLVM / "llvm-objdump", "-d")
        parts = re.split(rf"<{KERNEL}>:", listing)
        for name, text in zip(parts[1::2], parts[2::2], strict=True):
            code[arch][name] = listing if name in INTERPRETED else text
    return code, scratch


def read_nvidia(image):
    listing = tool(image, os.environ["TEST_NVDISASM"], "-c")
    parts = re.split(rf"(?m)^\.text\.(?:{KERNEL}|\S+):", listing)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


class Images(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.code, cls.scratch = read_amd("libomptensor.so")

    @unittest.skipUnless(AMD_ARCHS, "no AMD architecture is built")
    def test_every_amd_kernel_is_there_and_stores_something(self):
        self.assertEqual(set(self.code), set(AMD_ARCHS))
        for arch, kernels in self.code.items():
            self.assertEqual(set(kernels), REGIONS, arch)
            for name, code in kernels.items():
                self.assertEqual("global_store" in code, name not in SM90_PRODUCTS, (arch, name))

    @unittest.skipUnless(AMD_ARCHS, "no AMD architecture is built")
    def test_hot_amd_kernels_use_16_byte_accesses_and_no_scratch(self):
        for arch in AMD_ARCHS:
            for name in HOT_REGIONS:
                accesses = ["load"] if name in STORING_ELEMENTS else ["load", "store"]
                for access in [] if name in MOVING_ELEMENTS else accesses:
                    wide = re.search(rf"global_{access}_(dwordx4|b128)", self.code[arch][name])
                    self.assertTrue(wide, (arch, name, access))
                # Later releases of LLVM spill a little in these, as the manual says.
                may_spill = IS_LATER_LLVM and re.fullmatch(r"product_\w+64", name)
                self.assertLessEqual(
                    int(self.scratch[arch][name]), 512 if may_spill else 0, (arch, name)
                )

    @unittest.skipUnless(AMD_ARCHS, "no AMD architecture is built")
    def test_amd_half_arithmetic_is_packed(self):
        for arch in AMD_ARCHS:
            for form in "v_pk_add_f16", "v_pk_mul_f16":
                self.assertTrue(form in self.code[arch]["one_op"], (arch, form))

    @unittest.skipUnless(AMD_ARCHS, "no AMD architecture is built")
    def test_amd_products_use_the_matrix_units(self):
        for arch in AMD_ARCHS:
            # gfx12's unit has another layout, and is not used.
            for form, instruction in {"gfx11": WMMA, "gfx12": {}}.get(arch[:5], MFMA).items():
                for size in "small", "large":
                    code = self.code[arch][f"product_{size}_{form}"]
                    self.assertTrue(re.search(instruction, code), (arch, size, form))

    @unittest.skipUnless(os.environ.get("TEST_NVDISASM"), "no NVIDIA disassembler")
    def test_nvidia_products_use_the_matrix_units(self):
        wanted = {
            f"product_{size}_{form}": MMA[form] for size in ("small", "large") for form in MMA
        }
        code = {}
        for image in images(EM_CUDA):
            if (set(wanted) | SM90_PRODUCTS) & set(re.findall(KERNEL, image.decode("latin-1"))):
                code |= {
                    (capability(image), name): text for name, text in read_nvidia(image).items()
                }
        for arch in set(ARCHS) - set(AMD_ARCHS):
            overrides = dict.fromkeys(SM90_PRODUCTS if arch == "sm_90a" else [], "HGMMA")
            for name, instruction in (wanted | overrides).items():
                self.assertTrue(
                    re.search(instruction, code[int(arch[3:].rstrip("a")), name]), (arch, name)
                )

    @unittest.skipIf(ARCHS == AMD_ARCHS, "no NVIDIA architecture is built")
    def test_every_nvidia_kernel_is_there(self):
        found = defaultdict(set)
        for image in images(EM_CUDA):
            found[f"sm_{capability(image)}"].update(re.findall(KERNEL, image.decode("latin-1")))
        expected = {arch.removesuffix("a"): REGIONS for arch in ARCHS if arch.startswith("sm_")}
        self.assertEqual(found, expected)

    @unittest.skipUnless(os.environ.get("TEST_NVDISASM"), "no NVIDIA disassembler")
    def test_nvidia_copies_have_aligned_descriptors(self):
        """A pair of registers that starts at an odd one is an illegal instruction."""
        found = set()
        for image in images(EM_CUDA):
            if re.search(rb"omptensor_(reduce|scan|convolve)", image):
                code = tool(image, os.environ["TEST_NVDISASM"], "-c")
                self.assertIn("LDG", code)
                found.update(re.findall(r"desc\[UR(\d+)\]", code))
        self.assertEqual([register for register in found if int(register) % 2], [])

    @unittest.skipUnless("sm_80" in ARCHS, "no PTX")
    def test_the_ptx_has_every_kernel_and_needs_nothing_else(self):
        library, found = (BUILD / "libomptensor.so").read_bytes(), set()
        for source in SOURCES:
            stem = BUILD / "kernels" / source.stem
            ptx = stem.with_suffix(".ptx").read_text()
            self.assertIn(".target sm_80\n", ptx)
            self.assertNotIn(".extern", ptx)
            self.assertFalse(re.search(NARROWING_STORE, ptx), source)
            self.assertTrue(stem.with_suffix(".fatbin").read_bytes() in library, source)
            found.update(re.findall(rf"\.entry {KERNEL}", ptx))
        self.assertEqual(found, REGIONS)

    @unittest.skipUnless(os.environ.get("TEST_NVDISASM"), "no NVIDIA disassembler")
    def test_nvidia_half_arithmetic_is_packed(self):
        checked = 0
        for image in images(EM_CUDA):
            if "one_op" in re.findall(KERNEL, image.decode("latin-1")):
                code = tool(image, os.environ["TEST_NVDISASM"], "-c")
                for form in "HADD2 ", "HMUL2 ", r"HFMA2\S*BF16_V2", "HMNMX2.NAN", "HMNMX2.BF16_V2":
                    self.assertTrue(re.search(form, code), (capability(image), form))
                checked += 1
        self.assertEqual(checked, len(ARCHS) - len(AMD_ARCHS))


class UsersRegions(unittest.TestCase):
    """The device suites, which are built with omptensor::offload's flags."""

    BINARY = "tests/device/omptensor-device-tests"

    @unittest.skipUnless("gfx" in os.environ["TEST_REGION_ARCHS"], "no regions for AMD")
    def test_on_amd_all_is_in_registers(self):
        code, scratch = read_amd(self.BINARY)
        for arch in re.findall(r"gfx\w+", os.environ["TEST_REGION_ARCHS"]):
            self.assertEqual(set(scratch[arch].values()), {"0"}, (arch, scratch[arch]))
            self.assertIn("check_factors_4d", scratch[arch])
            self.assertRegex(code[arch]["scrambled_launch"], r"global_load_(dwordx4|b128)")
            for instruction in (WMMA if arch.startswith("gfx11") else MFMA).values():
                self.assertTrue(re.search(instruction, code[arch]["share_tiles"]), instruction)

    @unittest.skipUnless(os.environ.get("TEST_NVDISASM"), "no NVIDIA disassembler")
    @unittest.skipUnless("sm_" in os.environ["TEST_REGION_ARCHS"], "no regions for NVIDIA")
    def test_on_nvidia_all_is_in_registers(self):
        found = list(images(EM_CUDA, self.BINARY))
        self.assertEqual(len(found), os.environ["TEST_REGION_ARCHS"].count("sm_"))
        for image in found:
            code = read_nvidia(image)
            small = [text for name, text in code.items() if name and name.startswith("check_")]
            self.assertEqual(len(small), 12)
            self.assertFalse(re.search(r"\bSTL\b", "".join(small) + code["share_tiles"]))
            self.assertIn("LDG.E.128", code["scrambled_launch"])
            for form in "f16", "bf16", "f64":
                self.assertTrue(re.search(MMA[form], code["share_tiles"]), form)


if __name__ == "__main__":
    sys.exit(unittest.main() if ARCHS else 77)
