set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
file(GLOB_RECURSE package ${root}/bindings/python/omptensor/*)
add_custom_command(OUTPUT ${site}/omptensor/interface.json
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${root}/tools OMPTENSOR_BUILD=${build}
          ${OMPTENSOR_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/install.py ${site}
  DEPENDS omptensor_shared ${package} ${root}/bindings/python/capsule.c VERBATIM)
add_custom_target(python_package ALL DEPENDS ${site}/omptensor/interface.json)

function(add_package_test name script label)
  add_script(${name} bindings/${script}_test.py ${label} ${build} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${site})
endfunction()

add_package_test(python/numpy numpy cpu OMPTENSOR_DEVICE=cpu)
add_package_test(consumer/package package cpu)
foreach(vendor IN LISTS gpu_vendors)
  string(TOUPPER "TEST_VENDOR=${vendor}" on_gpu)
  add_package_test(${vendor}-queued/numpy numpy ${vendor} ${on_gpu})
  add_package_test(${vendor}-queued/frameworks frameworks ${vendor} ${on_gpu})
  add_package_test(${vendor}-stock/frameworks frameworks ${vendor} ${on_gpu} OMPTENSOR_LAUNCH=stock)
endforeach()
