#!/bin/bash
# The steps between Clang's unoptimised bitcode and the module that the library embeds. TOOLS is the
# folder of LLVM's programs, and ARCH is cpu or a GPU's.
#   bitcode.sh optimise TOOLS ARCH OUTPUT INPUT SOURCE [LIBDEVICE]
#   bitcode.sh link     TOOLS ARCH OUTPUT INPUT...
set -euo pipefail
step=$1 tools=$2 arch=$3 output=$4
shift 4
trap 'rm -f "$output.part"' EXIT

# Each op becomes one function with no calls. Vectorising waits until its loop is known.
ops_pipeline='thinlto-pre-link<O2>'
ops_inlining=10000000
# A shell's loops and branches fold at run time, so it is only tidied, and loses what only prebuilt
# kernels reach.
simplify='sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg'
shells_pipeline="function(lower-expect,sroa),ipsccp,function($simplify),globaldce,cgscc(inline,function-attrs,function($simplify)),globaldce"
shells_inlining=50

optimise() {
  local input=$1 source=$2 pipeline=$shells_pipeline inlining=$shells_inlining flags=()
  shift 2
  [ "${source##*/}" != ops_bitcode.c ] || pipeline=$ops_pipeline inlining=$ops_inlining
  [ "$arch" = cpu ] || flags=(-mcpu="$arch")
  local reflect=nvvm-reflect
  [[ $("$tools/llvm-config" --version) > 21 ]] || reflect="function($reflect)"
  [[ $arch != sm_* ]] || pipeline="$reflect,$pipeline"
  # OpenMP's lists of what to keep would put its tables in every kernel.
  local unused='/^@llvm\.(compiler\.)?used/d; /^@__omp_rtl/s/ weak(_odr)? (hidden|protected)/ internal/'
  [ "$arch" != cpu ] || unused=
  "$tools/llvm-dis" "$input" -o - | sed -E "$unused" |
    "$tools/llvm-link" --suppress-warnings --only-needed --internalize - "$@" |
    "$tools/opt" "${flags[@]}" -passes="globaldce,$pipeline" -openmp-opt-disable \
      -{inline,inlinehint,inline-cold-callsite,inlinecold}-threshold="$inlining" -o "$output.part"
}

link() {
  # Linking a kernel then takes only the functions that it calls.
  local edits='/^define (internal|private|linkonce|weak|available)/!s/^define /define linkonce_odr /'
  # One module serves several cards, and would bring the first one's instructions to the others.
  [ "$arch" = cpu ] || edits+='; /^attributes/s/ "target-(cpu|features)"="[^"]*"//g
    s/^(attributes #[0-9]+ = \{) \}/\1 nounwind }/'
  "$tools/llvm-link" --suppress-warnings -S "$@" | sed -E "$edits" |
    "$tools/llvm-as" -o "$output.part"
  local callers
  callers=$("$tools/llvm-dis" "$output.part" -o - |
    awk -F '[@(]' '/^define/ { sub(/^[^@]*/, ""); name = $2 }
                   /@op_is_not_defined/ && !/^declare/ { print name }' | sort -u)
  if [ -n "$callers" ]; then
    echo "error: op_is_not_defined is reached on $arch from:" $callers >&2
    exit 1
  fi
}

"$step" "$@"
mv "$output.part" "$output"
