# The suites that have regions of their own, built as a user's would be.
file(GLOB files CONFIGURE_DEPENDS *_test.c)
list(TRANSFORM files REPLACE "^.*/(.*)_test\\.c$" "\\1" OUTPUT_VARIABLE suites)

add_library(not_offloaded OBJECT not_offloaded.c)
target_link_libraries(not_offloaded PRIVATE test_support)
add_executable(omptensor-device-tests ${files})
target_link_libraries(omptensor-device-tests PRIVATE harness not_offloaded omptensor_offload_shared
                      ${OMPTENSOR_BUILTINS})

add_c_suites("${suites}" cpu omptensor-device-tests cpu OMPTENSOR_DEVICE=cpu)
if(OMPTENSOR_NVIDIA_ARCHS)
  add_c_suites("${suites}" nvidia-queued omptensor-device-tests nvidia TEST_VENDOR=NVIDIA
               TEST_SIZE=huge)
  add_c_suites("${suites}" nvidia-stock omptensor-device-tests nvidia TEST_VENDOR=NVIDIA
               OMPTENSOR_LAUNCH=stock)
endif()
if(OMPTENSOR_AMD_ARCHS)
  add_c_suites("${suites}" amd omptensor-device-tests amd TEST_VENDOR=AMD TEST_SIZE=huge)
endif()
add_script(consumer/normals python/normals_test.py cpu ${build})

# The headers must also suit C++, and strict warnings.
string(REPLACE clang clang++ cxx ${CMAKE_C_COMPILER})
add_test(NAME device-headers-in-cxx
  COMMAND ${cxx} -x c++ -std=c++17 -fopenmp -fsyntax-only ${OMPTENSOR_WARNINGS} -I${root}/include
          -I${root}/offload/include ${CMAKE_CURRENT_SOURCE_DIR}/not_offloaded.c)
set_tests_properties(device-headers-in-cxx PROPERTIES LABELS cpu)
