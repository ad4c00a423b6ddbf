#!/bin/bash
# pack.sh BUILD OUT.tar.xz [--without-llvm]
# Packs the tests, the examples and the benchmark for a GPU host that has a driver and no compiler.
# LLVM's runtime is most of the size; leave it out if the host has it.
set -euo pipefail
build=$(realpath "${1:?usage: pack.sh BUILD OUT.tar.xz [--without-llvm]}") out=$(realpath -m "$2")
root=$(realpath "$(dirname "$0")/..")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
pack=$stage/omptensor-pack
mkdir -p "$pack/build" "$stage/runtime/omptensor-pack/lib"

(cd "$root" && cp -r --parents bench include tools tests/python tests/bindings "$pack")
(cd "$build" && cp -P --parents libomptensor.so* omptensor-info tests/omptensor-tests \
  -r tests/bindings/site/omptensor \
  $(find bench examples tests/{consumer,device} -maxdepth 1 -type f -executable) "$pack/build")

left_out='c|m|stdc\+\+|gcc_s|omptensor'
wanted=$([ "${3:-}" = --without-llvm ] && echo cmocka || echo .)
libraries=$(ldd "$build/tests/device/omptensor-device-tests" | awk '/=>/ { print $3 }' |
  grep -Ev "/lib($left_out)\.so" | grep "$wanted")
# They take longest to compress and seldom change, so their part of the archive is kept.
runtime=$root/.toolkits/pack-runtime-$(stat -L -c '%n %s %Y' $libraries | cksum | cut -d' ' -f1).tar.xz
if [ ! -e "$runtime" ]; then
  cp -L -t "$stage/runtime/omptensor-pack/lib" $libraries
  tar -c -C "$stage/runtime" omptensor-pack | xz -T1 --x86 --lzma2=preset=4 >"$runtime.part"
  mv "$runtime.part" "$runtime"
fi

grep -E '^(add_test|set_tests_properties)\(\W*(cpu|nvidia|amd|consumer)[-/]' -h \
  "$build"/tests/{,bindings/,consumer/,device/}CTestTestfile.cmake |
  sed "s|\"[^\"]*/python3\"|python3|; s|$build|build|g; s|$root/||g; s| _BACKTRACE_TRIPLES .*|)|" \
    >"$pack/CTestTestfile.cmake"

cat >"$pack/run" <<'RUN'
#!/bin/bash
# run COMMAND...: runs it in this folder, with the packed libraries. For example:
#   run ctest -L nvidia     run build/tests/omptensor-tests     run python3 bench/run.py
cd "$(dirname "$0")" || exit
LD_LIBRARY_PATH=$PWD/build:$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec "$@"
RUN
chmod +x "$pack/run"
# Each program holds a copy of the library, which a long dictionary finds. Without its two closing
# blocks, this part runs on into the next.
tar -c -b 1 -C "$stage" omptensor-pack | head -c -1024 |
  xz -T1 --lzma2=preset=1,dict=256MiB | cat - "$runtime" >"$out.part"
mv "$out.part" "$out"
echo "wrote $out"
