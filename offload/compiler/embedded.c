/* Part of the library, not of the compiler. The build names each file in a macro. */
#include "embedded.h"
#include "embed.h"

EMBED(compiler_program, COMPILER_PROGRAM);
#ifdef OPENMP_RUNTIME
EMBED(openmp_runtime, OPENMP_RUNTIME);
#endif
#ifdef BITCODE_cpu
EMBED(cpu_bitcode, BITCODE_cpu);
#endif
#ifdef BITCODE_nvptx
EMBED(nvptx_bitcode, BITCODE_nvptx);
#endif
#ifdef BITCODE_wave32
EMBED(wave32_bitcode, BITCODE_wave32);
#endif
#ifdef BITCODE_wave64
EMBED(wave64_bitcode, BITCODE_wave64);
#endif

const struct embedded_files embedded = {
    .compiler = {compiler_program, compiler_program_end},
#ifdef OPENMP_RUNTIME
    .libomp = {openmp_runtime, openmp_runtime_end},
#endif
#ifdef BITCODE_cpu
    .cpu = {cpu_bitcode, cpu_bitcode_end},
#endif
#ifdef BITCODE_nvptx
    .nvptx = {nvptx_bitcode, nvptx_bitcode_end},
#endif
#ifdef BITCODE_wave32
    .wave32 = {wave32_bitcode, wave32_bitcode_end},
#endif
#ifdef BITCODE_wave64
    .wave64 = {wave64_bitcode, wave64_bitcode_end},
#endif
};
