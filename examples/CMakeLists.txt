# The examples are built as a user would build them: by gcc, from the static library.
if(OMPTENSOR_SANITIZE)
  return()
endif()
find_program(OMPTENSOR_GCC gcc REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}
    COMMAND ${OMPTENSOR_GCC} -std=c11 -pedantic -O2 ${OMPTENSOR_WARNINGS}
            -I${PROJECT_SOURCE_DIR}/include ${source} $<TARGET_FILE:omptensor>
            -L${OMPTENSOR_LLVM_LIBDIR} -Wl,-rpath,${OMPTENSOR_LLVM_LIBDIR} -lomptarget -lomp -lm
            -o ${name}
    DEPENDS ${source} omptensor VERBATIM)
  add_custom_target(example_${name} ALL DEPENDS ${name})
endforeach()
