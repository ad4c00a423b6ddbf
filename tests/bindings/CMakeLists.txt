set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
file(GLOB package CONFIGURE_DEPENDS ${root}/bindings/python/omptensor/*.py*
     ${root}/bindings/python/core/* ${root}/mpi/*.[ch])
add_custom_command(OUTPUT ${site}/omptensor/_core.abi3.so
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${root}/tools OMPTENSOR_BUILD=${build}
          ${OMPTENSOR_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/install.py ${site}
  DEPENDS omptensor ${package} ${root}/bindings/python/setup.py VERBATIM)
add_custom_target(python_package ALL DEPENDS ${site}/omptensor/_core.abi3.so)

function(add_package_test name script label)
  add_script(${name} bindings/${script}_test.py ${label} ${build} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${site})
endfunction()

add_package_test(python/numpy numpy cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/sorting sorting cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/spectral spectral cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/habits habits cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/dispatch dispatch cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/loops loops cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/files files cpu OMPTENSOR_DEVICE=cpu)
add_package_test(python/threads threads cpu OMPTENSOR_DEVICE=cpu)
add_package_test(consumer/package package cpu)
foreach(vendor IN LISTS gpu_vendors)
  string(TOUPPER "TEST_VENDOR=${vendor}" on_gpu)
  add_package_test(${vendor}-queued/numpy numpy ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/sorting sorting ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/spectral spectral ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/habits habits ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/loops loops ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/dispatch dispatch ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/frameworks frameworks ${vendor} ${on_gpu})
  add_package_test(${vendor}-stock/frameworks frameworks ${vendor} ${on_gpu} OMPTENSOR_LAUNCH=stock)
endforeach()
