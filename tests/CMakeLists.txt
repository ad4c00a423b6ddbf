find_package(cmocka REQUIRED)
set(root ${PROJECT_SOURCE_DIR})
find_program(OMPTENSOR_PYTHON python3 HINTS ${root}/.toolkits/python/bin NO_CMAKE_PATH REQUIRED NO_CACHE)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE . ${root}/include ${root}/offload ${root}/offload/include)
target_link_libraries(test_support INTERFACE ${CMOCKA_LIBRARY} m)
target_compile_definitions(test_support INTERFACE CMOCKA_DISABLE_DEPRECTATION_WARNINGS)

file(GLOB suite_files CONFIGURE_DEPENDS api/*_test.c schedule/*_test.c graph/*_test.c kernels/*_test.c)
file(GLOB harness_files CONFIGURE_DEPENDS harness/*.c ${root}/offload/tuning.c ${root}/offload/*/*_tuning.c)
add_library(harness OBJECT ${harness_files})
target_link_libraries(harness PUBLIC test_support)
# Checking the references' own accesses would take most of a sanitized run. Their memory is from the
# heap, so the library's accesses to it are still checked.
target_compile_options(harness PRIVATE -fno-sanitize=all)
add_library(cases OBJECT ${suite_files})
target_link_libraries(cases PUBLIC test_support)
list(TRANSFORM suite_files REPLACE "^.*/(.*)_test\\.c$" "\\1" OUTPUT_VARIABLE suites)
# This one chooses the form of each kernel itself, and so needs a device that can compile.
list(REMOVE_ITEM suites forms)

add_executable(base-tests base/axes_test.c ${root}/src/base/axes.c)
target_include_directories(base-tests PRIVATE ${root}/src)
target_link_libraries(base-tests PRIVATE harness omptensor_shared)

add_executable(omptensor-tests)
target_link_libraries(omptensor-tests PRIVATE cases harness omptensor_shared)

# Python and gcc cannot load a library that was built with Clang's sanitizers.
function(add_script name script label build)
  if(NOT OMPTENSOR_SANITIZE)
    add_test(NAME ${name} COMMAND ${OMPTENSOR_PYTHON} -B ${root}/tests/${script})
    set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
      ENVIRONMENT "PYTHONPATH=${root}/tools;TEST_CLANG=${CMAKE_C_COMPILER};TEST_LLVM=${OMPTENSOR_LLVM_TOOLS};OMPTENSOR_BUILD=${build};TEST_CACHE=${PROJECT_BINARY_DIR}/tests/cache;${ARGN}")
  endif()
endfunction()

# For what an LLVM with no libomptarget cannot run.
function(add_test_of_omptarget name label)
  add_test(NAME ${name} COMMAND sh -c "echo 'this LLVM has no libomptarget'; exit 77")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()

function(add_c_suites suites name program label)
  foreach(suite IN LISTS suites)
    add_test(NAME ${name}/${suite} COMMAND ${program} ${suite})
    set_tests_properties(${name}/${suite} PROPERTIES LABELS ${label} ENVIRONMENT "${ARGN}"
                         SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# For another way to multiply.
function(add_product_suites)
  add_c_suites("product;einsum" ${ARGN})
endfunction()

# add_suites(<name> <program> <label> <folder of the shared library> <variable=value>...)
# They run the prebuilt kernels.
function(add_suites name program label build)
  set(settings OMPTENSOR_COMPILE=never ${ARGN})
  add_c_suites("${suites}" ${name} ${program} ${label} ${settings})
  add_script(${name}/special python/special_test.py ${label} ${build} ${settings})
endfunction()

# As add_c_suites, with every formula specialised.
function(add_compiled_suites suites name program label)
  add_c_suites("${suites}" ${name}-compiled ${program} ${label} OMPTENSOR_COMPILE=always ${ARGN})
endfunction()

set(build ${PROJECT_BINARY_DIR})
list(JOIN OMPTENSOR_BUILT_ARCHS "," archs)
# Open MPI's leave to run as root, and on more ranks than there are cores.
set(mpi_settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_btl=self,vader)

add_c_suites(axes base base-tests cpu OMPTENSOR_DEVICE=cpu)
if(OMPTENSOR_SANITIZE)
  add_suites(sanitized omptensor-tests cpu ${build} OMPTENSOR_DEVICE=cpu OMPTENSOR_POOL=exact)
  add_product_suites(sanitized-portable omptensor-tests cpu OMPTENSOR_DEVICE=cpu OMPTENSOR_POOL=exact
                     OMPTENSOR_PRODUCTS=portable TEST_SIZE=small)
  add_compiled_suites("fusion;line_fusion;record" sanitized omptensor-tests cpu OMPTENSOR_DEVICE=cpu
                      OMPTENSOR_POOL=exact TEST_SIZE=small)
else()
  add_suites(cpu omptensor-tests cpu ${build} OMPTENSOR_DEVICE=cpu)
  add_product_suites(cpu-portable omptensor-tests cpu OMPTENSOR_DEVICE=cpu
                     OMPTENSOR_PRODUCTS=portable)
  set(with_small_cases ${suites} forms)
  list(REMOVE_ITEM with_small_cases streamed caller growth factor)
  add_compiled_suites("${with_small_cases}" cpu omptensor-tests cpu OMPTENSOR_DEVICE=cpu TEST_SIZE=small)
  add_compiled_suites(streamed cpu omptensor-tests cpu OMPTENSOR_DEVICE=cpu)
  add_subdirectory(consumer)
endif()

set(gpu_vendors)
if(OMPTENSOR_NVIDIA_ARCHS)
  list(APPEND gpu_vendors nvidia)
  add_product_suites(nvidia-portable omptensor-tests nvidia TEST_VENDOR=NVIDIA TEST_SIZE=huge
                     OMPTENSOR_PRODUCTS=portable)
  find_program(OMPTENSOR_NVDISASM nvdisasm HINTS ${OMPTENSOR_FOUND_CUDA}/bin)
endif()
if(NOT OMPTENSOR_PTX_ARCH STREQUAL none)
  # One process, so that the driver compiles each file once. It skips its cache under this variable.
  add_test(NAME nvidia-ptx/small COMMAND omptensor-tests)
  set_tests_properties(nvidia-ptx/small PROPERTIES LABELS nvidia SKIP_RETURN_CODE 77
    ENVIRONMENT "TEST_VENDOR=NVIDIA;TEST_SIZE=small;CUDA_FORCE_PTX_JIT=1")
endif()
if(OMPTENSOR_AMD_ARCHS)
  list(APPEND gpu_vendors amd)
endif()
# At full size, eight of these would compile thousands of kernels.
set(compiled_whole ${suites} forms)
list(REMOVE_ITEM compiled_whole reduce scan model programs rows assign sort select growth factor)
foreach(vendor IN LISTS gpu_vendors)
  string(TOUPPER "TEST_VENDOR=${vendor}" on_gpu)
  add_suites(${vendor}-queued omptensor-tests ${vendor} ${build} ${on_gpu} TEST_SIZE=huge)
  add_compiled_suites("reduce;scan;model;programs;rows;assign;sort;select" ${vendor} omptensor-tests ${vendor} ${on_gpu} TEST_SIZE=small)
  add_c_suites(factor ${vendor}-lapack omptensor-tests ${vendor} ${on_gpu} OMPTENSOR_SOLVER=host)
  add_compiled_suites("${compiled_whole}" ${vendor} omptensor-tests ${vendor} ${on_gpu} TEST_SIZE=huge)
  add_script(${vendor}-compiled/special python/special_test.py ${vendor} ${build} ${on_gpu}
             OMPTENSOR_COMPILE=always)
  # It compares times, which another process on the card would distort.
  set_tests_properties(${vendor}-queued/growth PROPERTIES RUN_SERIAL ON)
  if(OMPTENSOR_HAS_OMPTARGET)
    add_suites(${vendor}-stock omptensor-tests ${vendor} ${build} ${on_gpu} TEST_SIZE=huge
               OMPTENSOR_LAUNCH=stock)
    set_tests_properties(${vendor}-stock/growth PROPERTIES RUN_SERIAL ON)
  else()
    add_test_of_omptarget(${vendor}-stock/all ${vendor})
  endif()
endforeach()
add_subdirectory(device)
if(OMPTENSOR_EMULATOR)
  add_subdirectory(emulator)
endif()
add_subdirectory(offload)

list(JOIN OMPTENSOR_REGION_ARCHS "," region_archs)
add_script(images offload/images_test.py cpu ${build} TEST_ARCHS=${archs} TEST_REGION_ARCHS=${region_archs}
           TEST_LLVM_MAJOR=${OMPTENSOR_LLVM_MAJOR}
           TEST_NVDISASM=$<$<BOOL:${OMPTENSOR_NVDISASM}>:${OMPTENSOR_NVDISASM}>)
add_script(numpy python/io_test.py cpu ${build} OMPTENSOR_DEVICE=cpu)
add_script(cblas python/cblas_test.py cpu ${build})
add_script(build consumer/build_test.py cpu ${build} OMPTENSOR_DEVICE=cpu)
add_script(layers consumer/layers_test.py cpu ${build})
add_subdirectory(robust)

if(NOT OMPTENSOR_SANITIZE)
  add_script(consumer/examples python/examples_test.py cpu ${build}
             TEST_MPIEXEC=$<$<BOOL:${MPI_FOUND}>:${MPIEXEC_EXECUTABLE}> ${mpi_settings})
  add_script(consumer/checkpoints python/checkpoints_test.py cpu ${build})
  add_script(install consumer/install_test.py cpu ${build} OPENBLAS_NUM_THREADS=1 ${mpi_settings})
  # The longest starts first.
  set_tests_properties(install PROPERTIES COST 100)
  add_script(released consumer/released_test.py cpu ${build} OMPTENSOR_DEVICE=cpu)
  add_script(docs consumer/docs_test.py cpu ${build} OMPTENSOR_DEVICE=cpu)
  add_subdirectory(bindings)
  if(MPI_FOUND)
    add_subdirectory(mpi)
  endif()
endif()
