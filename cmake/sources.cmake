# omptensor_add_source_targets(<folder of the Fortran module> <folder of the MPI library>)
# These two must match the user's own compiler and MPI, so the user's project builds them, if it
# links them: omptensor::fortran once Fortran is enabled, and omptensor::mpi after find_package(MPI).
# omptensor::fortran_mpi needs both.
function(omptensor_add_source_targets fortran mpi)
  if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET omptensor_fortran)
    file(GLOB sources ${fortran}/*.f90)
    add_library(omptensor_fortran STATIC EXCLUDE_FROM_ALL ${sources})
    set(modules ${CMAKE_CURRENT_BINARY_DIR}/omptensor-modules)
    set_target_properties(omptensor_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                          POSITION_INDEPENDENT_CODE ON)
    target_include_directories(omptensor_fortran INTERFACE ${modules})
    # Flang 19 has assumed-rank arguments only behind this option, in the module and in its callers.
    if(CMAKE_Fortran_COMPILER_ID STREQUAL LLVMFlang AND CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 20)
      target_compile_options(omptensor_fortran PUBLIC
                             "$<$<COMPILE_LANGUAGE:Fortran>:SHELL:-mllvm -allow-assumed-rank>")
    endif()
    target_link_libraries(omptensor_fortran PUBLIC omptensor::omptensor)
    add_library(omptensor::fortran ALIAS omptensor_fortran)
  endif()
  if(TARGET MPI::MPI_C AND NOT TARGET omptensor_mpi)
    file(GLOB sources CONFIGURE_DEPENDS ${mpi}/*.c)
    add_library(omptensor_mpi STATIC EXCLUDE_FROM_ALL ${sources})
    set_target_properties(omptensor_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(omptensor_mpi PUBLIC ${mpi}/include)
    target_link_libraries(omptensor_mpi PUBLIC omptensor::omptensor MPI::MPI_C)
    add_library(omptensor::mpi ALIAS omptensor_mpi)
  endif()
  if(TARGET omptensor_fortran AND TARGET omptensor_mpi AND NOT TARGET omptensor_fortran_mpi)
    add_library(omptensor_fortran_mpi STATIC EXCLUDE_FROM_ALL ${mpi}/omptensor_mpi.f90)
    set_target_properties(omptensor_fortran_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON
                          Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/omptensor-modules)
    target_link_libraries(omptensor_fortran_mpi PUBLIC omptensor_fortran omptensor_mpi)
    add_library(omptensor::fortran_mpi ALIAS omptensor_fortran_mpi)
  endif()
endfunction()
