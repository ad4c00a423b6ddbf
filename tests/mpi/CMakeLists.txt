function(add_mpi_test name ranks label settings)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 120 PROCESSORS ${ranks}
                       ENVIRONMENT "${mpi_settings};OMP_NUM_THREADS=1;${settings}")
endfunction()

foreach(suite collectives halo)
  add_executable(mpi-${suite} ${suite}_test.c)
  target_link_libraries(mpi-${suite} PRIVATE omptensor::mpi)
  foreach(ranks 1 2 3 4)
    foreach(route device host)
      add_mpi_test(mpi-${route}/${suite}-${ranks} ${ranks} cpu OMPTENSOR_MPI=${route} $<TARGET_FILE:mpi-${suite}>)
    endforeach()
  endforeach()
endforeach()

set(libraries $<TARGET_FILE:omptensor_mpi> $<TARGET_FILE:omptensor> -ldl -lpthread)
find_program(OMPTENSOR_MPICXX mpicxx)
if(OMPTENSOR_MPICXX)
  add_custom_command(OUTPUT mpi-cxx
    COMMAND ${OMPTENSOR_MPICXX} -std=c++17 -Wall -Wextra -Werror -DOMPI_SKIP_MPICXX -I${root}/include
            -I${root}/mpi/include ${CMAKE_CURRENT_SOURCE_DIR}/cxx_test.cpp ${libraries} -o mpi-cxx
    DEPENDS cxx_test.cpp ${root}/mpi/include/omptensor/mpi.hpp omptensor_mpi omptensor VERBATIM)
  add_custom_target(mpi_cxx ALL DEPENDS mpi-cxx)
  add_mpi_test(mpi/cxx 2 cpu "" ./mpi-cxx)
endif()

find_program(OMPTENSOR_MPIFORT mpifort)
if(OMPTENSOR_MPIFORT)
  file(STRINGS ${root}/bindings/fortran/compile_order.txt modules)
  list(TRANSFORM modules PREPEND ${root}/bindings/fortran/)
  list(APPEND modules ${root}/mpi/omptensor_mpi.f90 ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.f90)
  add_custom_command(OUTPUT mpi-fortran COMMAND ${OMPTENSOR_MPIFORT} ${modules} ${libraries} -o mpi-fortran
                     DEPENDS ${modules} omptensor_mpi omptensor VERBATIM)
  add_custom_target(mpi_fortran ALL DEPENDS mpi-fortran)
  add_mpi_test(mpi/fortran 2 cpu "" ./mpi-fortran)
endif()

# The machine may have another MPI than the one that was found.
add_mpi_test(mpi/python 2 cpu "PYTHONPATH=${build}/tests/bindings/site;XDG_CACHE_HOME=${build}/tests/cache;MPI4PY_LIBMPI=${MPI_mpi_LIBRARY}"
             ${OMPTENSOR_PYTHON} -B -m mpi4py ${CMAKE_CURRENT_SOURCE_DIR}/python_test.py)
