#!/bin/bash
# report.sh BUILD: runs the GPU suites and the benchmark, and writes BUILD/report.txt. The benchmark
# needs a python3 that has PyTorch for the card. Nothing is sent anywhere.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
build=${1:?usage: report.sh BUILD}
status=0

section() {
  printf '\n## %s\n\n' "$*"
  "$@" 2>&1 || {
    echo "failed with status $?"
    status=1
  }
}

{
  section git describe --always --dirty
  section uname -srm
  section env OMPTENSOR_DEVICE=gpu "$build/omptensor-info"
  section ctest --test-dir "$build" -L 'amd|nvidia' --output-on-failure
  for script in run census expressions jobs; do
    section env OMPTENSOR_BUILD="$build" python3 "bench/$script.py"
  done
  exit $status
} | tee "$build/report.txt"
status=$?
echo "wrote $build/report.txt"
exit $status
