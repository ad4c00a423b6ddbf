# Sets OMPTENSOR_LLVM_LIBDIR, from the Clang in OMPTENSOR_CLANG.
execute_process(COMMAND ${OMPTENSOR_CLANG} -print-resource-dir OUTPUT_VARIABLE resources
                OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(SET OMPTENSOR_LLVM_LIBDIR NORMALIZE ${resources}/../..)
string(REGEX REPLACE "/$" "" OMPTENSOR_LLVM_LIBDIR ${OMPTENSOR_LLVM_LIBDIR})
if(NOT EXISTS ${OMPTENSOR_LLVM_LIBDIR}/libomptarget.so)
  message(FATAL_ERROR "${OMPTENSOR_LLVM_LIBDIR} has no libomptarget.so. Run toolchains/setup.sh.")
endif()
