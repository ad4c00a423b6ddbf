#!/bin/bash
# prelink.sh OUTPUT OBJECT PTX_ARCH COMPILER FLAGS...
# Finishes the device link of one kernel file, so that any C compiler can link the result, and
# redirects the calls that Clang emits for its regions to region.c and images.c. Unless PTX_ARCH is
# "none", it adds the PTX that nvidia/ptxas.sh has left beside OUTPUT.
set -euo pipefail
output=$1 object=$2 ptx_arch=$3
shift 3
here=$(dirname "$0")
"$@" -Wno-unused-command-line-argument -r "$object" -o "$output.linked"
parts=("$output.linked")

entries=$(nm -u "$output.linked" | sed -n 's/.* __start_\(.*_offload.*_entries.*\)/\1/p')
if [ "$ptx_arch" != none ]; then
  parts+=("$output.ptx")
  "$1" -O1 -fPIC -I"$here" -DFATBIN="\"${output%.o}.fatbin\"" -DFIRST_ENTRY="__start_$entries" \
    -DSM="${ptx_arch#sm_}" -c -xc "$here/nvidia/kept_ptx.c.in" -o "$output.ptx"
fi

# A linker that collects sections drops one that only __start_ and __stop_ symbols refer to, so
# define those here. The images become plain data, which a later Clang link leaves alone.
{
  echo 'SECTIONS {'
  [ -z "$entries" ] ||
    echo ".data.rel.ro.entries 0 : { __start_$entries = .; *($entries) __stop_$entries = .; }"
  echo '.rodata.images 0 : { *(.llvm.offloading.relocatable) } }'
} >"$output.script"
ld -r -T "$output.script" "${parts[@]}" -o "$output.bound"

renames=()
for name in tgt_target_kernel tgt_register_lib tgt_unregister_lib kmpc_global_thread_num \
  kmpc_push_num_teams kmpc_fork_teams; do
  renames+=(--redefine-sym "__$name=redirected_${name#*_}")
done
"$("$1" -print-prog-name=llvm-objcopy)" "${renames[@]}" --set-section-type .rodata.images=1 \
  --remove-section .note.gnu.build-id "$output.bound" "$output"
rm "${parts[@]}" "$output".{script,bound}
