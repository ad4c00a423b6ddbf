"""What the benchmark's scripts share: options, warm-up, the table of rows and its summary."""

import argparse
import faulthandler
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

START = time.monotonic()
Options = argparse.Namespace
# A row's figures by name. "work" names the row, and "failed" says what went wrong in it.
Figures = dict[str, Any]


class Named(Protocol):
    @property
    def name(self) -> str: ...


Work = TypeVar("Work", bound=Named)


def new_parser(
    description: str | None, deadline: float, has_small: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--only", type=re.compile, default="", metavar="PATTERN", help="rows whose name matches")
    add("--no-peers", action="store_true", help="time omptensor alone, and check nothing")
    if has_small:
        add("--small", action="store_true", help="tiny sizes, to try the script")
    add("--out", type=Path, metavar="FILE", help="write the rows there as JSON")
    add("--deadline", type=float, default=deadline, metavar="SECONDS", help="start no row after")
    return parser


def add_warm_up_options(parser: argparse.ArgumentParser) -> None:
    add, cores = parser.add_argument, len(os.sched_getaffinity(0))
    add("--warm", action="store_true", help="only fill the compilers' caches on disk")
    add("--workers", type=int, default=cores, help="processes that fill them; 0 if they are full")
    add("--shard", type=int, nargs=2, help=argparse.SUPPRESS)


def set_environment(compile_mode: str = "always") -> None:
    """Call it before a queue is opened."""
    faulthandler.enable()
    os.environ.setdefault("OMPTENSOR_COMPILE", compile_mode)


def use_one_core() -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def select(works: Sequence[Work], options: Options) -> list[Work]:
    chosen = [work for work in works if options.only.search(work.name)]
    if not chosen:
        raise SystemExit(f"no row matches {options.only.pattern!r}")
    return chosen


def seconds_left(options: Options) -> float:
    return float(options.deadline) - (time.monotonic() - START)


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".replace("|", "/")


def save(options: Options, report: object) -> None:
    if options.out:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_text(json.dumps(report))


def run_again(*arguments: object) -> list[str]:
    """The command of this process, with more arguments."""
    return [sys.executable, *sys.argv, *map(str, arguments)]


def warm_up(
    works: Sequence[Work], options: Options, compile_work: Callable[[Work], object], least: int = 1
) -> None:
    """Has copies of this process share the works, at least `least` each. They exit here, and with
    --warm so does this one. Each compile that they leave undone only costs time later."""
    if options.shard:
        index, count = options.shard
        for work in works[index::count]:
            try:
                compile_work(work)
            except Exception as error:
                print(f"warm-up of {work.name}: {describe(error)}", file=sys.stderr)
        sys.exit()
    count = min(options.workers, len(works) // least)
    if count > 1 or options.warm:
        count = max(count, 1)
        workers = [subprocess.Popen(run_again("--shard", i, count)) for i in range(count)]
        for worker in workers:
            try:
                worker.wait(seconds_left(options) - (0 if options.warm else options.deadline / 2))
            except subprocess.TimeoutExpired:
                worker.kill()
                worker.wait()
        done = sum(worker.returncode == 0 for worker in workers)
        print(f"{done} of {count} workers warmed up in {time.monotonic() - START:.0f} s")
    if options.warm:
        sys.exit()


class Table:
    """Measures rows, and prints each as Markdown as it finishes."""

    def __init__(self, options: Options, setting: str, columns: Mapping[str, str]) -> None:
        """`columns` has a format of a row's figures for each heading."""
        self.options, self.columns = options, columns
        self.setting = f"{setting}; OMPTENSOR_COMPILE={os.environ.get('OMPTENSOR_COMPILE', 'auto')}"
        self.rows: list[Figures] = []
        self.skipped = 0
        self.met = True

    def fill(self, works: Sequence[Work], measure: Callable[[Work, Figures], object]) -> None:
        """`measure` adds to the figures. Those that it added before it raised are kept."""
        print(f"{self.setting}\n")
        self.print_heading()
        for work in works:
            if seconds_left(self.options) < 0:
                self.skipped += 1
                continue
            row: Figures = {"work": work.name}
            try:
                measure(work, row)
            except Exception as error:
                row["failed"] = describe(error)
            self.rows.append(row)
            if "left_out" not in row:
                self.print_row(row)
            save(self.options, {"setting": self.setting, "rows": self.rows})
        print()

    def print_heading(self) -> None:
        print(f"| {' | '.join(self.columns)} |\n{'|---' * len(self.columns)}|")

    def print_row(self, row: Figures) -> None:
        def cell(form: str) -> str:
            try:
                return form.format_map(row)
            except KeyError:
                return ""

        failure = f" FAILED {row['failed']}" if "failed" in row else ""
        print(f"| {' | '.join(map(cell, self.columns.values()))} |{failure}", flush=True)

    def values(self, key: str) -> list[float]:
        return [row[key] for row in self.rows if key in row]

    def list_under(self, key: str, bound: float) -> None:
        """The rows whose figure is under the bound, worst first, on one line to keep it short."""
        under = sorted((r for r in self.rows if r.get(key, bound) < bound), key=lambda r: r[key])
        if under:
            listed = "; ".join(f"{row['work']} {row[key]:.2f}" for row in under)
            print(f"{len(under)} under {bound}: {listed}\n")

    def judge(self, what: str, found: float, target: float, at_most: bool = False) -> None:
        met = found <= target if at_most else found >= target
        self.met &= met
        print(f"- {what}: {found:.3g} (target {target:g}{'' if met else ', missed'})")

    def judge_ratios(self, what: str, ratios: Sequence[float], mean: float, least: float) -> None:
        """A target of 0 is none."""
        if ratios:
            for name, found, target in (
                (f"geometric mean of {len(ratios)}", statistics.geometric_mean(ratios), mean),
                ("lowest", min(ratios), least),
            ):
                if target:
                    self.judge(f"{what}, {name}", found, target)
                else:
                    print(f"- {what}, {name}: {found:.3g}")

    def finish(self) -> int:
        """Gives the exit status: 1 if a row failed or was skipped, or a target was missed."""
        failed = [row for row in self.rows if "failed" in row]
        for row in failed[:20]:
            print(f"- FAILED {row['work']}: {row['failed']}")
        left_out = len(self.values("left_out"))
        print(
            f"- {len(self.rows) - left_out} rows in {time.monotonic() - START:.0f} s: "
            f"{len(failed)} failed; {left_out} more left out, {self.skipped} past the deadline"
        )
        return int(bool(failed or self.skipped or not self.met))
