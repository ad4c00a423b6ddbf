#!/bin/bash
# Installs what is missing; a second run changes nothing. Whatever needs no root goes in .toolkits.
#   setup.sh [test] [lint] [dist] [eigen]    also the tools for that work
# On Debian 12, with the right to install, the tools are Debian's. Elsewhere they are conda-forge's,
# and so is LLVM unless an LLVM 19 with libomptarget is in PATH.
#   OMPTENSOR_SETUP=skip                   does nothing
#   OMPTENSOR_CONDA_LLVM=19, 20, 21 or 22  takes that LLVM and all the tools from conda-forge
#   OMPTENSOR_CUDA, OMPTENSOR_ROCM_LIBS    name toolkits to use in place of the fetched ones
set -euo pipefail
[ "${OMPTENSOR_SETUP:-}" != skip ] || exit 0
here=$(cd "$(dirname "$0")" && pwd)
toolkits=$(dirname "$here")/.toolkits
llvm=${OMPTENSOR_CONDA_LLVM:-}
mkdir -p "$toolkits"

debian=(make clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev libclang-rt-19-dev cmake ninja-build
  gcc g++ libc6-dev binutils xz-utils ca-certificates libcmocka-dev llvm-19-dev liblld-19-dev
  zlib1g-dev libzstd-dev libminizip-dev libjansson-dev libopenblas-openmp-dev python3 python3-venv)
# conda-forge's OpenBLAS for OpenMP would put LLVM's runtime in the place of gcc's.
conda=(python=3.11 cmake=3.31 ninja=1.12 gcc=12.4 gxx=12.4 binutils=2.43 sysroot_linux-64=2.28
  cmocka=2.0 zlib=1.3 zstd-static=1.5 'openblas 0.3.* pthreads*' xz=5)
pip=()
for work; do
  case $work in
    test)
      debian+=(flang-19 gfortran nlohmann-json3-dev git libopenmpi-dev openmpi-bin pkgconf python3-dev)
      conda+=(gfortran=12.4 nlohmann_json=3 git=2 openmpi=5 pkg-config=0.29) ;;
    lint) debian+=(clang-format-19 clang-tidy-19) pip+=('ruff==0.17.*' 'mypy==2.5.*') ;;
    dist) conda+=(patchelf=0) ;;
    eigen) debian+=(libeigen3-dev) ;;
    *) echo "setup: there is no work named $work" >&2 && exit 2 ;;
  esac
done

# Fails if this is not Debian 12, or something is missing that this user may not install.
install_debian_packages() {
  local missing=() package sudo=()
  grep -qs '^12' /etc/debian_version || return
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || { sudo=(sudo -n) && sudo -n true 2>/dev/null; } || return
  echo "setup: installing Debian packages: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null || exit
}

# conda_install PREFIX [--no-deps] SPEC...: a prefix that has more than these is left as it is.
conda_install() {
  local prefix=$1 python
  shift
  [ -e "$prefix/specs" ] && ! printf '%s\n' "$@" | grep -qvxFf "$prefix/specs" && return
  echo "setup: installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -r "$toolkits/cache" -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null || return
  else
    python=$(command -v python3.{13,12,11,10,9} python3 | grep -vF "$toolkits/" | head -1 || true)
    [ -d "$toolkits/rattler" ] || "$python" -m pip install -q --target "$toolkits/rattler" 'py-rattler<0.31' ||
      { echo "setup: it needs micromamba, or Python 3.9 or later with pip" >&2 && return 1; }
    PYTHONPATH=$toolkits/rattler "$python" "$here/conda_install.py" "$prefix" "$toolkits/cache" "$@" || return
  fi
  printf '%s\n' "$@" >"$prefix/specs"
}

has_whole_llvm() {
  local libraries
  libraries=$("$(command -v clang-19 clang | grep -vF "$toolkits/" | head -1)" -print-resource-dir 2>/dev/null) &&
    [[ $libraries == */19 && -e $libraries/../../libomptarget.so && -e $libraries/../../liblldELF.a ]]
}

# The Makefile puts .toolkits/tools/bin first in PATH, or with a named LLVM its own prefix.
install_conda_tools() {
  local version=${llvm:-19} prefix=$toolkits/conda name
  if [ -n "$llvm" ] || ! has_whole_llvm; then
    prefix+=-$version
    for name in clang clang-tools llvmdev lld compiler-rt llvm-openmp; do
      conda+=("$name=$(grep -o "$version\.[0-9.]*" <<<'19.1.7 20.1.8 21.1.8 22.1.0')")
    done
    [ -e "$prefix/specs" ] || echo "setup: conda-forge's LLVM has no libomptarget. Your own target" \
      "regions and stock launches will not run on a GPU, and their tests are skipped."
  fi
  conda_install "$prefix" "${conda[@]}"
  [ -n "$llvm" ] || ln -sfn "${prefix##*/}" "$toolkits/tools"
  PATH=$prefix/bin:$PATH
  [ -e "$prefix/usr/include/jansson.h" ] ||
    python3 "$here/unpack_debian.py" "$prefix" libminizip-dev libjansson-dev
}

# Clang wants bin, nvvm, include and lib under one root; conda keeps the last two elsewhere.
# install_cuda NAME COMPILER'S-VERSION RUNTIME'S DISASSEMBLER'S
install_cuda() {
  local packages=$1-packages root=$toolkits/$1
  [ -z "${OMPTENSOR_CUDA:-}" ] && [ ! -e "$root/include/nvtx3" ] || return 0
  conda_install "$toolkits/$packages" --no-deps "cuda-nvcc-tools=$2" "cuda-nvvm-tools=$2" \
    "cuda-cudart-dev_linux-64=$3" "cuda-nvdisasm=$4" || return
  # NVTX's headers are from another release, which the solver refuses in the same prefix.
  conda_install "$toolkits/nvtx-package" --no-deps cuda-nvtx-dev=12.4.127 &&
    cp -r "$toolkits/nvtx-package/targets/x86_64-linux/include/nvtx3" \
      "$toolkits/$packages/targets/x86_64-linux/include" || return
  rm -rf "$root.part" "$root" && mkdir "$root.part" &&
    ln -s "../$packages"/{bin,nvvm} "../$packages"/targets/x86_64-linux/{include,lib} "$root.part" &&
    mv "$root.part" "$root"
}

install_rocm_libs() {
  [ -z "${OMPTENSOR_ROCM_LIBS:-}" ] && [ ! -e "$toolkits/rocm-libs" ] || return 0
  conda_install "$toolkits/rocm-packages" --no-deps rocm-device-libs=6.4.3 &&
    ln -sfn rocm-packages/lib/amdgcn/bitcode "$toolkits/rocm-libs"
}

# install_python_packages PYTHON
install_python_packages() {
  if ! cmp -s "$here/requirements.txt" "$toolkits/python/requirements.txt"; then
    echo "setup: installing with pip into $toolkits/python:" $(cat "$here/requirements.txt")
    "$1" -m venv "$toolkits/python"
    "$toolkits/python/bin/pip" install -q -r "$here/requirements.txt"
    cp "$here/requirements.txt" "$toolkits/python"
  fi
  [ ${#pip[@]} = 0 ] || "$toolkits/python/bin/pip" install -q "${pip[@]}"
}

left_out() {
  printf '\n*** setup: the %s toolkit could not be installed: THE LIBRARY WILL NOT RUN ON %s GPUS.\n' "$1" "$1"
  printf '*** Run set-up again, or name a toolkit in %s.\n\n' "$2"
} >&2

if [ -z "$llvm" ] && [ ! -e "$toolkits/tools" ] && install_debian_packages "${debian[@]}"; then
  install_python_packages /usr/bin/python3
else
  install_conda_tools
  install_python_packages python3
fi
if [ "${llvm:-19}" = 19 ]; then
  install_cuda cuda 12.6.85 12.6.77 12.6.77 || left_out NVIDIA OMPTENSOR_CUDA
else
  install_cuda cuda-12.9 12.9.86 12.9.79 12.9.88 || left_out NVIDIA OMPTENSOR_CUDA
fi
install_rocm_libs || left_out AMD OMPTENSOR_ROCM_LIBS
