# The cards that LLVM 19 does not know. It needs Clang 20 to 22, and for NVIDIA also CUDA 12.9.
set(OMPTENSOR_CLANG_NAMES clang-22 clang-21 clang-20 clang)
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(OMPTENSOR_ARCHS "sm_80;sm_90a;sm_100;sm_120;gfx942;gfx950;gfx1201" CACHE STRING
    "GPU architectures to build for")
