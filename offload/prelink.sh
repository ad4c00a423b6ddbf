#!/bin/bash
# prelink.sh OUTPUT OBJECT COMPILER FLAGS...
# Finishes the device link of one kernel file, so that any C compiler can link the result, and
# redirects the calls that Clang emits for its regions to region.c and images.c.
set -euo pipefail
output=$1 object=$2
shift 2
"$@" -Wno-unused-command-line-argument -r "$object" -o "$output.linked"

# A linker that collects sections drops one that only __start_ and __stop_ symbols refer to, so
# define those here. The images become plain data, which a later Clang link leaves alone.
entries=$(nm -u "$output.linked" | sed -n 's/.* __start_\(omp_offloading_entries.*\)/\1/p')
{
  echo 'SECTIONS {'
  [ -z "$entries" ] ||
    echo ".data.rel.ro.entries 0 : { __start_$entries = .; *($entries) __stop_$entries = .; }"
  echo '.rodata.images 0 : { *(.llvm.offloading.relocatable) } }'
} >"$output.script"
ld -r -T "$output.script" "$output.linked" -o "$output.bound"

renames=()
for name in tgt_target_kernel tgt_register_lib tgt_unregister_lib kmpc_push_num_teams \
  kmpc_fork_teams; do
  renames+=(--redefine-sym "__$name=redirected_${name#*_}")
done
"$("$1" -print-prog-name=llvm-objcopy)" "${renames[@]}" --set-section-type .rodata.images=1 \
  --remove-section .note.gnu.build-id "$output.bound" "$output"
rm "$output".{linked,script,bound}
