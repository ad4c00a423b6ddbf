# The compiler that every toolchain file shares.
set(CMAKE_C_COMPILER clang-19)
