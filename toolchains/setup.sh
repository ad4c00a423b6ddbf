#!/bin/bash
# Installs what the build needs on Debian 12; a second run changes nothing.
#   setup.sh [PACKAGE...]    further Debian packages to install
# OMPTENSOR_CUDA and OMPTENSOR_ROCM_LIBS name toolkits to use in place of the fetched ones.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
toolkits=$(dirname "$here")/.toolkits

install_debian_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "setup: installing Debian packages: ${missing[*]}"
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install PREFIX SPEC...: the named conda-forge packages, without their dependencies.
conda_install() {
  local prefix=$1
  shift
  echo "setup: installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  if command -v micromamba >/dev/null; then
    micromamba create -y -r "$toolkits/cache" -p "$prefix" --override-channels \
      -c conda-forge --no-deps "$@" >/dev/null
    return
  fi
  echo "setup: no micromamba; using py-rattler, installed with pip into $toolkits/python"
  "$toolkits/python/bin/pip" install -q 'py-rattler==0.30.*' &&
    "$toolkits/python/bin/python" "$here/conda_install.py" "$prefix" "$toolkits/cache" "$@"
}

# Clang wants bin, nvvm, include and lib under one root; conda keeps the last two elsewhere.
install_cuda() {
  conda_install "$toolkits/cuda-packages" cuda-nvcc-tools=12.6.85 cuda-nvvm-tools=12.6.85 \
    cuda-cudart-dev_linux-64=12.6.77 cuda-nvdisasm=12.6.77 || return
  # NVTX's headers are from another release, which the solver refuses in the same prefix.
  conda_install "$toolkits/nvtx-package" cuda-nvtx-dev=12.4.127 &&
    cp -r "$toolkits/nvtx-package/targets/x86_64-linux/include/nvtx3" \
      "$toolkits/cuda-packages/targets/x86_64-linux/include" || return
  local root=$toolkits/cuda.part
  rm -rf "$root" "$toolkits/cuda" && mkdir "$root" &&
    ln -s ../cuda-packages/{bin,nvvm} ../cuda-packages/targets/x86_64-linux/{include,lib} "$root" &&
    mv "$root" "$toolkits/cuda"
}

install_rocm_libs() {
  conda_install "$toolkits/rocm-packages" rocm-device-libs=6.4.3 &&
    ln -sfn rocm-packages/lib/amdgcn/bitcode "$toolkits/rocm-libs"
}

install_python_packages() {
  cmp -s "$here/requirements.txt" "$toolkits/python/requirements.txt" && return
  echo "setup: installing with pip into $toolkits/python:" $(cat "$here/requirements.txt")
  /usr/bin/python3 -m venv "$toolkits/python"
  "$toolkits/python/bin/pip" install -q -r "$here/requirements.txt"
  cp "$here/requirements.txt" "$toolkits/python"
}

left_out() {
  printf '\n*** setup: the %s toolkit could not be installed: THE LIBRARY WILL NOT RUN ON %s GPUS.\n' "$1" "$1"
  printf '*** Run set-up again, or name a toolkit in %s.\n\n' "$2"
} >&2

install_debian_packages clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev libclang-rt-19-dev \
  cmake ninja-build gcc g++ libc6-dev binutils xz-utils ca-certificates libcmocka-dev \
  llvm-19-dev liblld-19-dev zlib1g-dev libzstd-dev libminizip-dev libjansson-dev \
  libopenblas-openmp-dev python3 python3-venv "$@"
mkdir -p "$toolkits"
install_python_packages
[ -n "${OMPTENSOR_CUDA:-}" ] || [ -e "$toolkits/cuda/include/nvtx3" ] || install_cuda ||
  left_out NVIDIA OMPTENSOR_CUDA
[ -n "${OMPTENSOR_ROCM_LIBS:-}" ] || [ -e "$toolkits/rocm-libs" ] || install_rocm_libs ||
  left_out AMD OMPTENSOR_ROCM_LIBS
