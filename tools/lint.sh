#!/bin/bash
# Formatting and static checks, on the files that git knows. `make lint` sets up for it.
set -euo pipefail
cd "$(dirname "$0")/.."
python=.toolkits/python/bin

git ls-files '*.c' '*.cpp' '*.h' '*.hpp' | xargs clang-format-19 --dry-run --Werror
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
# Most functions with a loop have more paths than any budget covers, and the time follows the budget.
git ls-files '*.c' |
  xargs -P "$(nproc)" -n 4 clang-tidy-19 --quiet -p build/dev/lint --extra-arg=-I{include,src} \
    --extra-arg=-isystem"$(/usr/bin/python3-config --includes | cut -d' ' -f1 | cut -c3-)" \
    --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes="${ANALYZER_NODES:-40000}"} 2>&1 |
  { grep -v 'warnings\? generated' || true; }
