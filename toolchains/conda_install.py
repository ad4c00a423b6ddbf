"""Installs conda-forge packages where there is no conda.

Usage: conda_install.py PREFIX CACHE [--no-deps] SPEC...
"""

from __future__ import annotations

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, cache: Path, specs: list[str]) -> None:
    gateway = rattler.Gateway(cache_dir=cache)
    if specs[0] == "--no-deps":
        records = []
        for spec in specs[1:]:
            found = await gateway.query(["conda-forge"], ["linux-64", "noarch"], [spec], False)
            builds = [record for platform in found for record in platform]
            if not builds:
                raise SystemExit(f"conda-forge has no package that matches {spec}")
            records.append(max(builds, key=lambda record: record.build_number))
    else:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, gateway, virtual_packages=machine)
    await rattler.install(records, prefix, cache_dir=cache, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    # The client's worker threads can crash an interpreter that is shutting down.
    os._exit(0)
