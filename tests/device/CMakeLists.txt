# The suites that have regions of their own, built as a user's would be.
add_compile_options(${OMPTENSOR_REGION_OPTIONS})
add_library(not_offloaded OBJECT not_offloaded.c)
target_link_libraries(not_offloaded PRIVATE test_support)

function(add_device_program program suites)
  list(TRANSFORM suites APPEND _test.c OUTPUT_VARIABLE files)
  # These take minutes to compile, so they get the target's flags without waiting for its library.
  add_library(${program}-cases OBJECT ${files})
  target_link_libraries(${program}-cases PRIVATE test_support)
  set_source_files_properties(accessor_test.c PROPERTIES COMPILE_DEFINITIONS
                              OMPTENSOR_HAS_OMPTARGET=$<BOOL:${OMPTENSOR_HAS_OMPTARGET}>)
  target_compile_options(${program}-cases PRIVATE
                         $<TARGET_PROPERTY:omptensor_offload_shared,INTERFACE_COMPILE_OPTIONS>)
  add_executable(${program})
  target_link_libraries(${program} PRIVATE ${program}-cases harness not_offloaded
                        omptensor_offload_shared ${OMPTENSOR_BUILTINS})
  add_c_suites("${suites}" cpu ${program} cpu OMPTENSOR_DEVICE=cpu)
  foreach(vendor IN LISTS gpu_vendors)
    if(NOT OMPTENSOR_HAS_OMPTARGET)
      add_test_of_omptarget(${vendor}-queued/${program} ${vendor})
      continue()
    endif()
    string(TOUPPER "TEST_VENDOR=${vendor}" on_gpu)
    add_c_suites("${suites}" ${vendor}-queued ${program} ${vendor} ${on_gpu} TEST_SIZE=huge)
    add_c_suites("${suites}" ${vendor}-stock ${program} ${vendor} ${on_gpu} OMPTENSOR_LAUNCH=stock)
  endforeach()
endfunction()

add_device_program(omptensor-device-tests "accessor;custom;small;tile_product")
# A nested region keeps OpenMP's runtime in every kernel of its program, and an instruction emulator
# cannot run that.
add_device_program(omptensor-nested-tests nested)
if(OMPTENSOR_HAS_OMPTARGET)
  add_script(consumer/normals python/normals_test.py cpu ${build})
else()
  add_test_of_omptarget(consumer/normals cpu)
endif()

# The headers must also suit C++, and strict warnings.
add_test(NAME device-headers-in-cxx
  COMMAND ${CMAKE_C_COMPILER} -x c++ -std=c++17 -fopenmp -fsyntax-only ${OMPTENSOR_WARNINGS} -I${root}/include
          -I${root}/offload/include ${CMAKE_CURRENT_SOURCE_DIR}/not_offloaded.c)
set_tests_properties(device-headers-in-cxx PROPERTIES LABELS cpu)
