add_executable(allocation-tests allocations_test.c)
target_link_libraries(allocation-tests PRIVATE harness omptensor)
foreach(name malloc calloc realloc posix_memalign free)
  target_link_options(allocation-tests PRIVATE LINKER:--wrap=${name})
endforeach()
# Compiled kernels outlive a queue. The compiler's own test makes their allocations fail.
add_c_suites(allocations robust allocation-tests cpu OMPTENSOR_DEVICE=cpu OMPTENSOR_POOL=exact
             OMPTENSOR_COMPILE=never)

foreach(name npy file einsum)
  add_library(fuzz_${name} OBJECT fuzz_${name}.c)
  target_include_directories(fuzz_${name} PRIVATE ${root}/include)
  if(OMPTENSOR_SANITIZE)
    add_executable(fuzz-${name})
    target_link_libraries(fuzz-${name} PRIVATE fuzz_${name} omptensor)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
if(OMPTENSOR_SANITIZE)
  add_test(NAME robust/fuzz COMMAND ${OMPTENSOR_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py
           ${CMAKE_CURRENT_BINARY_DIR})
  set_tests_properties(robust/fuzz PROPERTIES LABELS cpu)
endif()
