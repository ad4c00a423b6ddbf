"""The manual's code compiles, its links lead somewhere, and its generated parts are current."""

import os
import re
import sys
import unittest

import make_reference
from omptensor_ctypes import BUILD, ROOT, SIGNATURES
from programs import FORTRAN_MODULES, InFolder, blocks

sys.path.insert(0, str(ROOT / "bench"))
from chart import chart

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# What the excerpts take for granted.
PRELUDE = """
#include <omptensor/device/accessor.h>
#include <omptensor/device/custom.h>
#include <omptensor/device/small.h>
#include <omptensor/mpi.h>
#include <stdio.h>
int rank;
MPI_Comm grid;
void *stream, launch_your_kernel(float *, void *);
ot_queue *q;
ot_scope *s;
ot_tensor *a, *b, *c, *x, *dx, *queries, *keys, *halves, *more_halves, *images, *weights_5x5,
    *stresses, *jacobians, *residuals, *matrices, *largest, *masks;
"""


class Docs(InFolder):
    def test_the_readmes_program_by_its_own_link_line(self):
        readme = PAGES[0].read_text()
        (self.folder / "program.c").write_text(blocks(readme, "c")[0])
        (self.folder / "include").symlink_to(ROOT / "include")
        (self.folder / "build").symlink_to(BUILD)
        self.run_here("sh", "-ec", re.search(r"    gcc .*", readme)[0])
        self.assertRegex(self.run_here("./a.out"), r"\[ 0.5 +0.76159")

    def test_the_readmes_program_in_cxx_and_fortran(self):
        readme, library = PAGES[0].read_text(), BUILD / "libomptensor.a"
        (self.folder / "program.cpp").write_text(blocks(readme, "cpp")[0])
        (self.folder / "program.f90").write_text(blocks(readme, "fortran")[0])
        for build in (
            ["g++", f"-I{ROOT / 'include'}", "program.cpp"],
            ["gfortran", *FORTRAN_MODULES, "program.f90"],
        ):
            self.run_here(*build, library, "-ldl", "-lpthread")
            self.assertRegex(self.run_here("./a.out"), r" 0.50* +0.761[56]")

    def test_excerpts_in_c_compile(self):
        folders = [f"-I{ROOT / folder}" for folder in ("include", "offload/include", "mpi/include")]
        flags = [
            *folders,
            *self.run_here("mpicc", "--showme:compile").split(),
            "-fopenmp",
            "-Werror",
        ]
        for page in PAGES[1:]:
            parts = [
                code if code.startswith("static") else f"void excerpt_{i}(void) {{\n{code}}}\n"
                for i, code in enumerate(blocks(page.read_text(), "c"))
            ]
            self.assertNotRegex(
                page.read_text(), r"\n\n    ot_", "fence C code, so that it is compiled"
            )
            if parts:
                self.run_here(
                    os.environ["TEST_CLANG"],
                    *flags,
                    "-fsyntax-only",
                    "-xc",
                    "-",
                    input=PRELUDE + "".join(parts),
                )

    def test_excerpts_in_python_run(self):
        for code in blocks("".join(page.read_text() for page in PAGES), "python"):
            self.run_python(code)

    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
                target = page.parent / path
                self.assertTrue(target.exists(), (page, path))
                if anchor:
                    heading = f"# {anchor.replace('-', ' ')}\n"
                    self.assertTrue(
                        heading in target.read_text().lower().replace("-", " "), (page, anchor)
                    )

    def test_our_names_in_the_table_exist(self):
        table = (ROOT / "docs/names.md").read_text().split("For code that runs")[0]
        ours = "".join(line.split("|")[3] for line in table.splitlines() if line.startswith("|"))
        self.assertLessEqual(
            {f"ot_{name}" for name in re.findall(r"`(\w+)`", ours)}, set(SIGNATURES)
        )

    def test_the_reference_and_the_chart_are_current(self):
        self.assertTrue((ROOT / "docs/reference.md").read_text() == make_reference.page())
        drawn = chart((ROOT / "docs/performance.md").read_text())
        self.assertTrue((ROOT / "docs/speed.svg").read_text() == drawn)


if __name__ == "__main__":
    unittest.main()
