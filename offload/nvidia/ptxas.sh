#!/bin/bash
# Stands in for ptxas in Clang's compile of a kernel file, and keeps the PTX that Clang would delete.
#   ptxas.sh --cuda=ROOT --keep=ARCH --into=STEM ARGUMENTS OF PTXAS...
# For ARCH it writes STEM.ptx, and STEM.fatbin, which the driver compiles for a newer card.
set -euo pipefail
arguments=() options=
for argument; do
  case $argument in
    --cuda=*) cuda=${argument#*=} && continue ;;
    --keep=*) kept=${argument#*=} && continue ;;
    --into=*) stem=${argument#*=} && continue ;;
    sm_*) arch=$argument ;;
    *.s) input=$argument ;;
    -maxrregcount=*) options=$argument ;;
  esac
  arguments+=("$argument")
done
if [ "$arch" = "$kept" ]; then
  cp "$input" "$stem.ptx"
  "$cuda/bin/fatbinary" --64 --compress-all --create="$stem.fatbin" --cmdline="$options " \
    --image3="kind=ptx,sm=${arch#sm_},file=$stem.ptx"
fi
exec "$cuda/bin/ptxas" "${arguments[@]}"
