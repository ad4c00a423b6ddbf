include(mocks.cmake)

omptensor_add_kernels(imageless probe SOURCES ${root}/offload/probe_kernel.c)
file(GLOB offload_sources CONFIGURE_DEPENDS ${root}/offload/*.c ${root}/offload/*/*.c)
list(FILTER offload_sources EXCLUDE REGEX "(_kernel|host_teams|/compiler/[^/]*)\\.c$")
file(GLOB bitcode_sources *_bitcode.c)
omptensor_add_bitcode(test_bitcode bitcode SOURCES ${bitcode_sources} ARCHS ${OMPTENSOR_BUILT_ARCHS})
set(on_cpu ${root}/offload/cpu/host_teams.c ${probe} ${bitcode})
add_library(offload_alone OBJECT ${offload_sources})
target_link_libraries(offload_alone PUBLIC omptensor_internal omptensor_opened m)
target_compile_options(offload_alone PRIVATE ${OMPTENSOR_WARNINGS})
# Limits that a test reaches quickly.
target_compile_definitions(offload_alone PUBLIC MAX_LOADED_KERNELS=4 IDLE_SECONDS=1)

add_executable(survey survey_test.c ${on_cpu})
target_compile_definitions(survey PRIVATE MOCK_ROOT="${mock}")
target_link_libraries(survey PRIVATE offload_alone test_support)
target_link_options(survey PRIVATE LINKER:--wrap=find_arch)
add_dependencies(survey mock_cuda mock_hip)
add_test(NAME devices/survey COMMAND survey)
set_tests_properties(devices/survey PROPERTIES LABELS cpu SKIP_RETURN_CODE 77)

add_executable(specialise specialise_test.c test_kernel.c ${on_cpu})
target_link_libraries(specialise PRIVATE offload_alone test_support)
foreach(name malloc calloc realloc strdup)
  target_link_options(specialise PRIVATE LINKER:--wrap=${name})
endforeach()
add_test(NAME compiler/cpu COMMAND specialise)
set(compiler_tests compiler/cpu)

add_executable(specialise-on-mock loader_test.c test_kernel.c ${on_cpu})
target_link_libraries(specialise-on-mock PRIVATE offload_alone test_support mock_cuda)
if(OMPTENSOR_NVIDIA_ARCHS)
  add_test(NAME compiler/mock-driver COMMAND specialise-on-mock)
  list(APPEND compiler_tests compiler/mock-driver)
endif()

if(OMPTENSOR_EMULATOR)
  set(lanes "-DOT_HOST_LANES=\"${root}/tests/emulator/lanes.h\"")
  omptensor_add_bitcode(test_lanes_bitcode lanes_bitcode SOURCES ${bitcode_sources} FLAGS ${lanes})
  omptensor_add_kernels(with_lanes lanes_probe SOURCES ${root}/offload/probe_kernel.c
                        COMPILE_FLAGS ${lanes} -Wno-openmp-target)
  add_executable(specialise-emulated specialise_test.c test_kernel.c ${lanes_probe} ${lanes_bitcode})
  target_link_libraries(specialise-emulated PRIVATE offload_alone emulator test_support)
  target_link_options(specialise-emulated PRIVATE $<TARGET_PROPERTY:specialise,LINK_OPTIONS>)
  set_target_properties(specialise-emulated PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME compiler/emulator COMMAND specialise-emulated always_*)
  list(APPEND compiler_tests compiler/emulator)
endif()

if(MPI_FOUND AND NOT OMPTENSOR_SANITIZE)
  add_test(NAME compiler/mpiexec COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:specialise> *exit*)
  set_tests_properties(compiler/mpiexec PROPERTIES ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe")
  list(APPEND compiler_tests compiler/mpiexec)
endif()
set_tests_properties(${compiler_tests} PROPERTIES LABELS cpu TIMEOUT 120)

omptensor_add_compile_tool(compile-test-kernel ${bitcode})
list(JOIN OMPTENSOR_BUILT_ARCHS "," archs)
add_script(compiler/targets offload/targets_test.py cpu ${PROJECT_BINARY_DIR} TEST_ARCHS=${archs}
           TEST_CUDA=${OMPTENSOR_FOUND_CUDA})
if(OMPTENSOR_EMULATOR)
  add_script(compiler/formulas offload/specialised_test.py cpu ${PROJECT_BINARY_DIR}/tests/emulator
             TEST_ARCHS=${archs} TEST_CUDA=${OMPTENSOR_FOUND_CUDA}
             TEST_COMPILE=${PROJECT_BINARY_DIR}/omptensor-compile)
endif()
