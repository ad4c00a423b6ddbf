# Programs that gcc links, as the README says to. They run on the default device.
function(add_consumer name)
  add_custom_command(OUTPUT ${name}
    COMMAND ${ARGN} -pedantic -Wall -Wextra -Werror -I${root}/include -L${OMPTENSOR_LLVM_LIBDIR}
            -Wl,-rpath,${OMPTENSOR_LLVM_LIBDIR} -o ${name}
    DEPENDS consumer.c omptensor VERBATIM)
  add_custom_target(consumer-${name} ALL DEPENDS ${name})
  add_test(NAME consumer/${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set_tests_properties(consumer/${name} PROPERTIES LABELS cpu)
endfunction()

# LLVM's folder has a libgomp.so that is really libomp, so gcc's own is named in full.
execute_process(COMMAND gcc -print-file-name=libgomp.so OUTPUT_VARIABLE libgomp
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/consumer.c)
set(library $<TARGET_FILE:omptensor> -lomptarget -lomp -lm)

add_consumer(plain gcc -std=c11 ${source} ${library})
add_consumer(libomp-first gcc -std=c11 -fopenmp ${source} -Wl,--no-as-needed ${library} ${libgomp})
add_consumer(libgomp-first gcc -std=c11 -fopenmp ${source} -Wl,--no-as-needed ${libgomp} ${library})
add_consumer(cxx g++ -std=c++11 -x c++ ${source} -x none ${library})
add_consumer(lld gcc -std=c11 -B${OMPTENSOR_LLVM_LIBDIR}/../bin -fuse-ld=lld -Wl,--gc-sections
             ${source} ${library})
