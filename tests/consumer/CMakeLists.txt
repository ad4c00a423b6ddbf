# Programs that gcc links, as the README says to. They run on the default device.
function(add_consumer name)
  add_custom_command(OUTPUT ${name}
    COMMAND ${ARGN} -pedantic -Wall -Wextra -Werror -I${root}/include -o ${name}
    DEPENDS consumer.c omptensor VERBATIM)
  add_custom_target(consumer-${name} ALL DEPENDS ${name})
  add_test(NAME consumer/${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/${name})
  # Only an OpenBLAS that is not built on OpenMP reads this. Its own threads would be counted.
  set_tests_properties(consumer/${name} PROPERTIES LABELS cpu ENVIRONMENT OPENBLAS_NUM_THREADS=1)
endfunction()

set(source ${CMAKE_CURRENT_SOURCE_DIR}/consumer.c)
set(library $<TARGET_FILE:omptensor> -lm -ldl -lpthread)

add_consumer(plain gcc -std=c11 ${source} ${library})
add_consumer(static gcc -std=c11 -static ${source} ${library})
set_tests_properties(consumer/static PROPERTIES ENVIRONMENT OMPTENSOR_DEVICE=cpu)
add_consumer(libgomp-last gcc -std=c11 -fopenmp ${source} ${library})
add_consumer(libgomp-first gcc -std=c11 -fopenmp ${source} -Wl,--no-as-needed -lgomp ${library})
add_consumer(libomp ${CMAKE_C_COMPILER} -std=c11 -fopenmp ${source} ${library}
             -L${OMPTENSOR_LLVM_LIBDIR} -Wl,-rpath,${OMPTENSOR_LLVM_LIBDIR})
# The line that the first release gave.
if(OMPTENSOR_HAS_OMPTARGET)
  add_consumer(with-llvm gcc -std=c11 ${source} $<TARGET_FILE:omptensor> -L${OMPTENSOR_LLVM_LIBDIR}
               -Wl,-rpath,${OMPTENSOR_LLVM_LIBDIR} -Wl,--no-as-needed -lomptarget -lomp -lm)
endif()
add_consumer(cxx g++ -std=c++11 -x c++ ${source} -x none ${library})
add_consumer(lld gcc -std=c11 -B${OMPTENSOR_LLVM_LIBDIR}/../bin -fuse-ld=lld -Wl,--gc-sections
             ${source} ${library})
