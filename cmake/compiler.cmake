# Checks the compiler, and sets the flags that do not depend on a vendor.
if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang OR NOT CMAKE_C_COMPILER_VERSION MATCHES "^(19|2[012])\\.")
  message(FATAL_ERROR "omptensor is built by Clang 19 to 22, whose offload ABIs it follows, not by "
    "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Run toolchains/setup.sh, and configure "
    "with a file from toolchains/.")
endif()
set(OMPTENSOR_CLANG ${CMAKE_C_COMPILER})
include(${CMAKE_CURRENT_LIST_DIR}/llvm.cmake)
execute_process(COMMAND ${CMAKE_C_COMPILER} --rtlib=compiler-rt -print-libgcc-file-name
                OUTPUT_VARIABLE OMPTENSOR_BUILTINS OUTPUT_STRIP_TRAILING_WHITESPACE)

# What set-up took from conda-forge lies around the cmake that it put in PATH.
cmake_path(SET OMPTENSOR_TOOLS NORMALIZE ${CMAKE_COMMAND}/../..)
if(EXISTS ${OMPTENSOR_TOOLS}/usr/include/jansson.h)
  list(PREPEND CMAKE_PREFIX_PATH ${OMPTENSOR_TOOLS})
  list(PREPEND CMAKE_LIBRARY_PATH ${OMPTENSOR_TOOLS}/usr/lib/x86_64-linux-gnu)
  include_directories(SYSTEM ${OMPTENSOR_TOOLS}/usr/include ${OMPTENSOR_TOOLS}/include)
  link_directories(${OMPTENSOR_TOOLS}/lib)
endif()
# Before glibc 2.34, threads and dlopen have libraries of their own.
set(OMPTENSOR_SYSTEM_LIBRARIES m dl pthread)
link_libraries(dl pthread)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(OMPTENSOR_WARNINGS -Wall -Wextra -Wconversion -Werror)
# Each operation rounds on its own, in its own type.
set(OMPTENSOR_EXACT_MATH -ffp-contract=off -fno-math-errno)
# A kernel is one function, in which constant dtypes and operations have been folded. OpenMP's own
# optimiser has nothing to do in a bare region, and is slow.
set(OMPTENSOR_INLINING "-mllvm -inline-threshold=10000000 \
-mllvm -inlinehint-threshold=10000000 -mllvm -inline-cold-callsite-threshold=10000000 \
-mllvm -openmp-opt-disable")
add_compile_options(-O2)
add_compile_definitions(_GNU_SOURCE)

if(OMPTENSOR_SANITIZE)
  set(OMPTENSOR_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${OMPTENSOR_SANITIZERS} -gline-tables-only)
  add_link_options(${OMPTENSOR_SANITIZERS})
  # With everything inlined, sanitized kernels take thirty times as long to build. They keep no
  # pointer past a call, and frames on the heap would slow each element.
  set(OMPTENSOR_INLINING "-Wno-pass-failed -mllvm -inline-threshold=600 \
-fsanitize-address-use-after-return=never")
  # The device headers always inline, and optimising their sanitized code can take many minutes.
  set(OMPTENSOR_REGION_OPTIONS -O0 -Wno-pass-failed)
endif()
