# The examples are built as a user would build them: by gcc, from the static library.
if(OMPTENSOR_SANITIZE)
  return()
endif()
find_program(OMPTENSOR_GCC gcc REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "_mpi\\.c$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}
    COMMAND ${OMPTENSOR_GCC} -std=c11 -pedantic -O2 ${OMPTENSOR_WARNINGS}
            -I${PROJECT_SOURCE_DIR}/include ${source} $<TARGET_FILE:omptensor> -lm -ldl -lpthread -o ${name}
    DEPENDS ${source} count.h picture.h omptensor VERBATIM)
  add_custom_target(example_${name} ALL DEPENDS ${name})
endforeach()

# These two need tools that only `make test` sets up.
find_program(OMPTENSOR_GXX g++)
find_path(OMPTENSOR_JSON nlohmann/json.hpp)
if(OMPTENSOR_GXX AND OMPTENSOR_JSON)
  file(GLOB cxx_headers gpt2/*.hpp ${PROJECT_SOURCE_DIR}/include/omptensor/cxx/*)
  add_custom_command(OUTPUT gpt2.o
    COMMAND ${OMPTENSOR_GXX} -std=c++17 -Wall -Wextra -Wconversion -Werror -I${PROJECT_SOURCE_DIR}/include
            -idirafter ${OMPTENSOR_JSON}
            -c ${CMAKE_CURRENT_SOURCE_DIR}/gpt2/gpt2.cpp -o gpt2.o
    DEPENDS gpt2/gpt2.cpp ${cxx_headers} VERBATIM)
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/gpt2
    COMMAND ${OMPTENSOR_GXX} gpt2.o $<TARGET_FILE:omptensor> -ldl -lpthread -o gpt2
    DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/gpt2.o omptensor VERBATIM)
  add_custom_target(example_gpt2 ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/gpt2)
endif()

include(../cmake/gfortran.cmake)
if(OMPTENSOR_GFORTRAN)
  foreach(name shallow_water vortices)
    omptensor_add_gfortran_program(${name} ${name}.f90)
    add_custom_target(example_${name} ALL DEPENDS ${name})
  endforeach()
endif()

if(MPI_FOUND)
  add_executable(kmeans-mpi kmeans.c)
  target_compile_definitions(kmeans-mpi PRIVATE WITH_MPI)
  add_executable(heat_mpi heat_mpi.c)
  foreach(name kmeans-mpi heat_mpi)
    target_compile_options(${name} PRIVATE ${OMPTENSOR_WARNINGS})
    target_link_libraries(${name} PRIVATE omptensor::mpi)
  endforeach()
endif()

# This one has regions of its own. It is built as its own project, from an installed copy.
if(NOT OMPTENSOR_HAS_OMPTARGET)
  return()
endif()
set(installed ${CMAKE_CURRENT_BINARY_DIR}/installed)
file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/offload/include/*.h)
add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/normals
  COMMAND rm -rf ${installed}
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${installed}/prefix > install.log
  COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/normals -B ${installed} -G Ninja
          -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_PREFIX_PATH=${installed}/prefix
          -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS=$<JOIN:${OMPTENSOR_WARNINGS}, >" >> install.log
  COMMAND ${CMAKE_COMMAND} --build ${installed}
  COMMAND cp ${installed}/normals normals
  DEPENDS normals/normals.c normals/CMakeLists.txt ${headers} omptensor omptensor_shared
          omptensor-info VERBATIM)
add_custom_target(example_normals ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/normals)
