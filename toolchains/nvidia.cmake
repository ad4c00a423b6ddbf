# NVIDIA GPUs and the CPU.
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(OMPTENSOR_ARCHS "sm_80;sm_90a" CACHE STRING "GPU architectures to build for")
