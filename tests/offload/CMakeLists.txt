set(mock ${CMAKE_CURRENT_BINARY_DIR}/mock)
set(nodes ${mock}/sys/class/kfd/kfd/topology/nodes)
file(WRITE ${mock}/dev/kfd "")
file(WRITE ${mock}/dev/nvidiactl "")
file(WRITE ${nodes}/0/properties "cpu_cores_count 8\ngfx_target_version 0\n")
file(WRITE ${nodes}/1/properties "simd_count 440\ngfx_target_version 90010\n")

add_library(mock_driver SHARED mock_driver.c mock_driver_rest.c)
target_link_libraries(mock_driver PRIVATE test_support)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${mock})

omptensor_add_kernels(imageless probe SOURCES ${root}/offload/probe_kernel.c)
file(GLOB offload_sources ${root}/offload/*.c)
list(FILTER offload_sources EXCLUDE REGEX "_kernel\\.c$")
omptensor_add_bitcode(test_bitcode bitcode ARCHS ${OMPTENSOR_BUILT_ARCHS} SOURCES
                      ${CMAKE_CURRENT_SOURCE_DIR}/ops_bitcode.c ${CMAKE_CURRENT_SOURCE_DIR}/shell_bitcode.c)
add_library(offload_alone OBJECT ${offload_sources})
target_link_libraries(offload_alone PUBLIC omptensor_internal omptensor_runtime)
target_compile_options(offload_alone PRIVATE ${OMPTENSOR_WARNINGS})
# Limits that a test reaches quickly.
target_compile_definitions(offload_alone PUBLIC MAX_LOADED_KERNELS=4 IDLE_SECONDS=1)

add_executable(survey survey_test.c ${probe} ${bitcode})
target_compile_definitions(survey PRIVATE MOCK_ROOT="${mock}")
target_link_libraries(survey PRIVATE offload_alone test_support)

foreach(case old-card broken-driver)
  add_test(NAME survey/${case} COMMAND survey)
  set_tests_properties(survey/${case} PROPERTIES LABELS cpu ENVIRONMENT LD_LIBRARY_PATH=${mock})
endforeach()
set_property(TEST survey/broken-driver APPEND PROPERTY ENVIRONMENT MOCK_INIT_RESULT=803)

omptensor_add_compile_tool(compile-test-kernel ${bitcode})
