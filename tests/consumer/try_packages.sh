#!/bin/bash
# try_packages.sh FOLDER: uses the archive and the wheel of `make dist` as a user would, with the
# gcc and the python3 in PATH. They must compile and run threads with no LLVM from outside.
set -euo pipefail
packages=$(realpath "$1") root=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export OMPTENSOR_COMPILE=always LD_DEBUG=files LD_DEBUG_OUTPUT=$folder/loaded

(unset LD_DEBUG
  mkdir moved && tar -xf "$packages"/*.tar.gz -C moved --strip-components=1
  gcc -Imoved/include "$root/examples/heat.c" moved/lib*/libomptensor.a -lm -ldl -lpthread -o static
  gcc -Imoved/include "$root/examples/heat.c" moved/lib*/libomptensor.so -Wl,-rpath,"$(echo "$folder"/moved/lib*)" -o shared
  python3 -m venv site && site/bin/pip install -q --no-compile "$packages"/*manylinux_2_28*.whl 'numba==0.68.*')
test -s moved/share/doc/omptensor/licences/llvmdev/*
test "$(stat -c %s "$packages"/*.whl)" -lt 100000000

moved/bin/omptensor-info | tee report
grep -q 'a test kernel compiled' report
grep -q 'cpu threads: from /proc/self/task/[0-9]*/fd/' report
./static static.pgm 5 && ./shared shared.pgm 5 && cmp static.pgm shared.pgm
# Numba brings an LLVM and threads of its own, and runs both before and after us.
site/bin/python - <<'PROGRAM'
import numba
import numpy as np

x = np.linspace(0, 1, 1 << 20)
twice = numba.njit(parallel=True)(lambda a: 2 * a)
assert np.array_equal(twice(x), x + x)

import omptensor as ot

assert np.allclose(np.asarray(ot.sort(ot.tanh(2 - ot.asarray(x)))), np.tanh(2 - x)[::-1])
assert ot.device().specialised_launches
assert np.array_equal(twice(x.astype(np.float32)), np.asarray(2 * ot.asarray(x, dtype=ot.float32)))
PROGRAM
unset LD_DEBUG
if grep -E 'calling init: .*libLLVM' loaded.*; then
  exit 1
fi
echo "the packages work"
