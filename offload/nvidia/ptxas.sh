#!/bin/bash
# Stands in for ptxas in Clang's compile of a kernel file. It mends the PTX as
# compiler/narrow_stores.c explains, and keeps a copy, which Clang would delete.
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
sed -Ei -e 's/^\t(st\S*\.b(8|16|32)\s+\S+) (%rd[0-9]+);/\t{ .reg .b32 low; cvt.u32.u64 low, \3; \1 low; }/' \
  -e 's/^\t(st\S*\.b(8|16)\s+\S+) (%r[0-9]+);/\t{ .reg .b16 low; cvt.u16.u32 low, \3; \1 low; }/' "$input"
if [ "$arch" = "$kept" ]; then
  cp "$input" "$stem.ptx"
  "$cuda/bin/fatbinary" --64 --compress-all --create="$stem.fatbin" --cmdline="$options " \
    --image3="kind=ptx,sm=${arch#sm_},file=$stem.ptx"
fi
exec "$cuda/bin/ptxas" "${arguments[@]}"
