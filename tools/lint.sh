#!/bin/bash
# Formatting and static checks, on the files that git knows.
set -euo pipefail
cd "$(dirname "$0")/.."
make test-setup
toolchains/setup.sh clang-format-19 clang-tidy-19
python=.toolkits/python/bin
$python/pip install -q 'ruff==0.17.*' 'mypy==2.5.*'

git ls-files '*.c' '*.cpp' '*.h' | xargs clang-format-19 --dry-run --Werror
$python/ruff check -q .
$python/ruff format -q --check .
$python/mypy
cmake --preset dev >/dev/null
# One entry for each file: the emulator compiles the kernels a second time.
$python/python - <<'PYTHON'
import json, pathlib
entries = json.loads(pathlib.Path("build/dev/compile_commands.json").read_text())
pathlib.Path("build/dev/lint").mkdir(exist_ok=True)
unique = list({entry["file"]: entry for entry in reversed(entries)}.values())
pathlib.Path("build/dev/lint/compile_commands.json").write_text(json.dumps(unique))
PYTHON
tidy() {
  xargs -P "$(nproc)" -n 2 clang-tidy-19 --quiet -p build/dev/lint "$@" --extra-arg=-Iinclude \
    --extra-arg=-isystem"$(/usr/bin/python3-config --includes | cut -d' ' -f1 | cut -c3-)" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
}
# Kernels and tests have more paths than any budget covers, so theirs is a third of the usual.
endless='^tests/|_kernel\.c$'
git ls-files '*.c' | grep -E "$endless" |
  tidy --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=75000}
git ls-files '*.c' | grep -Ev "$endless" | tidy
