add_executable(tiny-ops tiny_ops.c)
target_compile_options(tiny-ops PRIVATE ${OMPTENSOR_WARNINGS})
target_link_libraries(tiny-ops PRIVATE omptensor_shared)

add_library(field-jobs MODULE field_jobs.c)
target_compile_options(field-jobs PRIVATE ${OMPTENSOR_WARNINGS})
target_link_libraries(field-jobs PRIVATE omptensor_shared)

add_library(custom-ops MODULE custom_ops.c)
target_compile_options(custom-ops PRIVATE ${OMPTENSOR_WARNINGS} ${OMPTENSOR_REGION_OPTIONS})
target_link_libraries(custom-ops PRIVATE omptensor_offload_shared)

# Not part of `all`: Eigen is slow to compile. It gets the instruction set that our kernels do.
add_custom_command(OUTPUT libeigen-ops.so
  COMMAND g++ -std=c++17 -O3 -DNDEBUG -march=${OMPTENSOR_HOST_ARCH} -shared -fPIC -pthread
          -isystem /usr/include/eigen3 ${CMAKE_CURRENT_SOURCE_DIR}/eigen_ops.cpp -o libeigen-ops.so
  DEPENDS eigen_ops.cpp VERBATIM)
add_custom_target(eigen-ops DEPENDS libeigen-ops.so)

# Nor are these, since one is built for this machine's CPU.
include(../cmake/gfortran.cmake)
omptensor_add_gfortran_program(shallow-water shallow_water.f90 -O3 -march=native)
add_executable(shallow-water-loops EXCLUDE_FROM_ALL shallow_water_loops.c)
target_compile_options(shallow-water-loops PRIVATE ${OMPTENSOR_WARNINGS} ${OMPTENSOR_REGION_OPTIONS})
target_link_libraries(shallow-water-loops PRIVATE omptensor_offload_shared)
add_custom_target(shallow-water-times DEPENDS shallow-water shallow-water-loops)

if(MPI_FOUND)
  add_executable(mpi-costs mpi_costs.c)
  target_compile_options(mpi-costs PRIVATE ${OMPTENSOR_WARNINGS})
  target_link_libraries(mpi-costs PRIVATE omptensor::mpi)
endif()
