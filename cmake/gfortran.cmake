# omptensor_add_gfortran_program(<name> <source> <flag>...)
# Adds the rule for a program that a user's gfortran would build, from the static library.
find_program(OMPTENSOR_GFORTRAN gfortran)
function(omptensor_add_gfortran_program name source)
  # Each module uses only those before it.
  set(modules _c.f90 _transfer.f90 _handles.f90 _elementwise.f90 _shapes.f90 _reductions.f90 _files.f90 .f90)
  list(TRANSFORM modules PREPEND ${PROJECT_SOURCE_DIR}/bindings/fortran/omptensor)
  add_custom_command(OUTPUT ${name}
    COMMAND ${OMPTENSOR_GFORTRAN} -static-libgfortran ${ARGN} ${modules}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} $<TARGET_FILE:omptensor> -o ${name}
    DEPENDS ${source} ${modules} omptensor VERBATIM)
endfunction()
