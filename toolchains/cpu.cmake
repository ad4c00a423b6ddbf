# The CPU alone.
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(OMPTENSOR_ARCHS "" CACHE STRING "GPU architectures to build for")
