# A project of its own, which uses an installed omptensor:
#   CC=clang-19 cmake -S . -B build -DCMAKE_PREFIX_PATH=where/it/is && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(normals LANGUAGES C)

find_package(omptensor REQUIRED COMPONENTS offload)
add_executable(normals normals.c)
target_link_libraries(normals PRIVATE omptensor::offload)
