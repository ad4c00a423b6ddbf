# Describes the LLVM of the Clang in OMPTENSOR_CLANG:
#   OMPTENSOR_LLVM_LIBDIR, OMPTENSOR_LLVM_MAJOR
#   OMPTENSOR_HAS_OMPTARGET   whether users' own regions and stock launches can run on a GPU
execute_process(COMMAND ${OMPTENSOR_CLANG} -print-resource-dir OUTPUT_VARIABLE resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET resources FILENAME OMPTENSOR_LLVM_MAJOR)
cmake_path(SET OMPTENSOR_LLVM_LIBDIR NORMALIZE ${resources}/../..)
string(REGEX REPLACE "/$" "" OMPTENSOR_LLVM_LIBDIR ${OMPTENSOR_LLVM_LIBDIR})
# The library reaches into libomptarget, and knows only this release of it.
if(OMPTENSOR_LLVM_MAJOR EQUAL 19 AND EXISTS ${OMPTENSOR_LLVM_LIBDIR}/libomptarget.so)
  set(OMPTENSOR_HAS_OMPTARGET TRUE)
else()
  set(OMPTENSOR_HAS_OMPTARGET FALSE)
endif()
