# Inside another project, whose compiler and flags may be any, the library is built apart by Clang.
# This gives the targets that find_package does.
include(ExternalProject)
find_program(OMPTENSOR_CLANG NAMES clang-19 clang-22 clang-21 clang-20 NAMES_PER_DIR
             PATHS ${PROJECT_SOURCE_DIR}/.toolkits/tools/bin REQUIRED)
include(${PROJECT_SOURCE_DIR}/toolchains/every_arch.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/llvm.cmake)
include(${PROJECT_SOURCE_DIR}/offload/vendors.cmake)

find_program(OMPTENSOR_CMAKE cmake HINTS ${PROJECT_SOURCE_DIR}/.toolkits/tools/bin REQUIRED)
set(apart ${PROJECT_BINARY_DIR}/apart)
ExternalProject_Add(omptensor_build SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${apart}
  CMAKE_COMMAND ${OMPTENSOR_CMAKE}
  CMAKE_CACHE_ARGS -DCMAKE_C_COMPILER:STRING=${OMPTENSOR_CLANG} -DOMPTENSOR_TESTS:BOOL=OFF
    "-DOMPTENSOR_ARCHS:STRING=${OMPTENSOR_BUILT_ARCHS}" -DOMPTENSOR_CUDA:PATH=${OMPTENSOR_CUDA}
    -DOMPTENSOR_ROCM_LIBS:PATH=${OMPTENSOR_ROCM_LIBS} -DOMPTENSOR_FAST_CPU:BOOL=${OMPTENSOR_FAST_CPU}
    -DOMPTENSOR_HOST_ARCH:STRING=${OMPTENSOR_HOST_ARCH}
  BUILD_BYPRODUCTS ${apart}/libomptensor.a ${apart}/libomptensor.so INSTALL_COMMAND "")

function(omptensor_import name type file)
  add_library(${name} ${type} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${apart}/${file})
  target_include_directories(${name} INTERFACE ${PROJECT_SOURCE_DIR}/include
                             ${PROJECT_SOURCE_DIR}/offload/include)
  add_dependencies(${name} omptensor_build)
endfunction()

omptensor_import(omptensor::shared SHARED libomptensor.so)
omptensor_import(omptensor::omptensor STATIC libomptensor.a)
target_link_libraries(omptensor::omptensor INTERFACE m dl pthread)
if(OMPTENSOR_HAS_OMPTARGET)
  omptensor_add_offload_target(omptensor::offload omptensor::omptensor "${OMPTENSOR_BUILT_ARCHS}"
    "${OMPTENSOR_FOUND_CUDA}" "${OMPTENSOR_FOUND_ROCM}" ${OMPTENSOR_LLVM_LIBDIR})
endif()
include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
omptensor_add_source_targets(${PROJECT_SOURCE_DIR}/bindings/fortran ${PROJECT_SOURCE_DIR}/mpi)
