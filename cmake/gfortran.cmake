# omptensor_add_gfortran_program(<name> <source> <flag>...)
# Adds the rule for a program that a user's gfortran would build, from the static library.
find_program(OMPTENSOR_GFORTRAN gfortran)
function(omptensor_add_gfortran_program name source)
  set(folder ${PROJECT_SOURCE_DIR}/bindings/fortran)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/compile_order.txt)
  file(STRINGS ${folder}/compile_order.txt modules)
  list(TRANSFORM modules PREPEND ${folder}/)
  add_custom_command(OUTPUT ${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${name}-modules
    COMMAND ${OMPTENSOR_GFORTRAN} -J ${name}-modules -static-libgfortran ${ARGN} ${modules}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} $<TARGET_FILE:omptensor> -ldl -lpthread -o ${name}
    DEPENDS ${source} ${modules} omptensor VERBATIM)
endfunction()
