#!/bin/bash
# dist.sh BUILD: packs a self-contained build into BUILD/packages, as an archive and a wheel.
set -euo pipefail
build=$(realpath "$1") root=$(realpath "$(dirname "$0")/..")
# The Python in PATH has the headers that suit its gcc.
python3 -m venv "$build/python"
python=$build/python/bin
"$python/pip" install -q 'auditwheel==6.*' "$(grep setuptools "$root/toolchains/requirements.txt")"
rm -rf "$build"/{packages,wheel} && mkdir "$build/packages"
cpack --config "$build/CPackConfig.cmake" -B "$build/packages"
rm -rf "$build/packages/_CPack_Packages"
# The extension is compiled by the gcc in PATH, against the same old C library.
CC=gcc LDSHARED="gcc -shared" OMPTENSOR_BUILD=$build \
  "$python/pip" wheel -q --no-deps --no-build-isolation -w "$build/wheel" "$root"
"$python/auditwheel" repair --plat manylinux_2_28_x86_64 --only-plat -w "$build/packages" "$build"/wheel/*.whl
ls -l "$build/packages"
