# The mock drivers, and the tests of the whole library over them.
set(mock ${CMAKE_CURRENT_BINARY_DIR}/mock)
set(nodes ${mock}/sys/class/kfd/kfd/topology/nodes)
file(WRITE ${mock}/dev/kfd "")
file(WRITE ${mock}/dev/nvidiactl "")
file(WRITE ${nodes}/0/properties "cpu_cores_count 8\ngfx_target_version 0\n")
file(WRITE ${nodes}/1/properties "simd_count 4\ngfx_target_version 100306\n")
file(WRITE ${nodes}/2/properties "simd_count 1216\ngfx_target_version 90402\n")

file(STRINGS ${OMPTENSOR_LLVM_LIBDIR}/libomptarget.so rocr_names REGEX "^hsa_[a-z0-9_]+$")
list(REMOVE_DUPLICATES rocr_names)
list(TRANSFORM rocr_names REPLACE ".+" "__attribute__((weak)) int \\0(void) { return 0@semicolon@ }")
list(JOIN rocr_names "\n" rocr_rest)
set(semicolon ";")
file(CONFIGURE OUTPUT ${mock}/rocr_rest.c CONTENT "${rocr_rest}\n" @ONLY)

add_library(mock_cuda SHARED mock_driver.c)
add_library(mock_hip SHARED mock_driver.c mock_rocr.c ${mock}/rocr_rest.c)
add_library(mock_roctx SHARED mock_profiler.c)
target_compile_definitions(mock_hip PRIVATE MOCK_IS_HIP)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(mock_hip PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 6)
foreach(target mock_cuda mock_hip mock_roctx)
  target_link_libraries(${target} PRIVATE test_support omptensor_opened)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${mock}/lib)
endforeach()

function(add_test_on_mocks name source)
  add_executable(devices-${name} ${source})
  target_link_libraries(devices-${name} PRIVATE test_support omptensor_opened mock_cuda mock_hip ${ARGN})
  set(missing sm_80 gfx90a gfx942)
  list(REMOVE_ITEM missing ${OMPTENSOR_BUILT_ARCHS} none)
  if(missing)
    set_target_properties(devices-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
  endif()
  add_test(NAME devices/${name} COMMAND devices-${name})
  set_tests_properties(devices/${name} PROPERTIES LABELS cpu TIMEOUT 240)
  if(source STREQUAL omptarget_test.c)
    set_tests_properties(devices/${name} PROPERTIES ENVIRONMENT
                         MOCK_HIP=gfx1036:integrated,gfx90a,gfx942,gfx942)
  endif()
endfunction()

add_test_on_mocks(cards cards_test.c omptensor_shared)
add_test_on_mocks(streams streams_test.c omptensor_shared)
add_test_on_mocks(stock omptarget_test.c omptensor_shared)
if(gfx942 IN_LIST OMPTENSOR_BUILT_ARCHS)
  omptensor_add_offload_target(offload_for_gfx942 omptensor gfx942 "" "${OMPTENSOR_FOUND_ROCM}"
                               ${OMPTENSOR_LLVM_LIBDIR})
  add_test_on_mocks(own-regions omptarget_test.c offload_for_gfx942)
  target_compile_definitions(devices-own-regions PRIVATE HAS_REGIONS)
endif()

# add_vendor_checks(<vendor> <folder of its headers> <flag> <variable=value>...)
function(add_vendor_checks vendor headers flag)
  add_test(NAME devices/${vendor}-prototypes
    COMMAND ${CMAKE_C_COMPILER} -std=c++17 -fsyntax-only -Wno-deprecated-declarations ${flag}
            -I${root}/offload -isystem ${headers} ${CMAKE_CURRENT_SOURCE_DIR}/prototypes_test.cpp)
  add_test(NAME devices/${vendor}-ranges COMMAND omptensor-info)
  set_tests_properties(devices/${vendor}-ranges PROPERTIES
    ENVIRONMENT "LD_LIBRARY_PATH=${mock}/lib;OMPTENSOR_DEVICE=gpu;${ARGN}"
    PASS_REGULAR_EXPRESSION "push strided, [0-9]+ tiles[^\n]*\npop\n")
  set_tests_properties(devices/${vendor}-prototypes devices/${vendor}-ranges PROPERTIES LABELS cpu)
endfunction()

if(sm_80 IN_LIST OMPTENSOR_BUILT_ARCHS)
  add_vendor_checks(cuda ${OMPTENSOR_FOUND_CUDA}/include -UCHECKS_HIP MOCK_CUDA=80
                    NVTX_INJECTION64_PATH=$<TARGET_FILE:mock_roctx>)
endif()
if(gfx942 IN_LIST OMPTENSOR_BUILT_ARCHS)
  add_vendor_checks(hip ${root}/.toolkits/hip/usr/include -DCHECKS_HIP MOCK_HIP=gfx942
                    LD_PRELOAD=$<TARGET_FILE:mock_roctx>)
endif()
