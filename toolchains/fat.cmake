# NVIDIA and AMD GPUs, and the CPU.
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/every_arch.cmake)
