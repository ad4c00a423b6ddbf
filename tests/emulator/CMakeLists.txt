set(lanes "-DOT_HOST_LANES=\"${CMAKE_CURRENT_SOURCE_DIR}/lanes.h\"")

add_library(emulator OBJECT async_copies.c emulator.c matrix_units.c)
target_include_directories(emulator PUBLIC .)
target_link_libraries(emulator PUBLIC omptensor_internal)
target_compile_options(emulator PUBLIC ${lanes} -Wno-openmp-target PRIVATE -O3 -march=${OMPTENSOR_HOST_ARCH})

# A GPU faults on a misaligned access, so the emulated kernels do too.
omptensor_add_kernels(emulated kernels SOURCES ${OMPTENSOR_KERNEL_SOURCES} FLAGS -O1
  COMPILE_FLAGS ${lanes} -I${CMAKE_CURRENT_SOURCE_DIR} -fsanitize=alignment -fsanitize-trap=alignment -Wno-openmp-target)
omptensor_add_bitcode(emulated_bitcode bitcode SOURCES ${OMPTENSOR_BITCODE_SOURCES}
  FLAGS ${lanes} -I${CMAKE_CURRENT_SOURCE_DIR} -Wno-openmp-target)
add_library(omptensor_emulated SHARED ${kernels} ${bitcode} $<TARGET_OBJECTS:omptensor_host>
            $<TARGET_OBJECTS:emulator>)
target_link_libraries(omptensor_emulated PRIVATE m ${OMPTENSOR_FILE_LIBRARIES} ${OMPTENSOR_BUILTINS})
target_link_options(omptensor_emulated PRIVATE LINKER:-Bsymbolic LINKER:--defsym=stdin=json_loadf)
set_target_properties(omptensor_emulated PROPERTIES OUTPUT_NAME omptensor LINKER_LANGUAGE C)
add_executable(omptensor-tests-emulated)
target_link_libraries(omptensor-tests-emulated PRIVATE cases harness omptensor_emulated)
set(settings OMPTENSOR_DEVICE=cpu OMPTENSOR_PRODUCTS=portable)
# Lanes store a result of any size in the same way, and the other two are about the host.
list(REMOVE_ITEM suites streamed caller growth)
foreach(wave 32 64)
  add_suites(emulator-${wave} omptensor-tests-emulated emulator ${CMAKE_CURRENT_BINARY_DIR}
             ${settings} EMULATOR_WAVE=${wave} EMULATOR_SEED=${wave})
  add_compiled_suites("fusion;line_fusion;passes;rows;programs;scatter" emulator-${wave} omptensor-tests-emulated emulator
                      ${settings} EMULATOR_WAVE=${wave} TEST_SIZE=small)
endforeach()
add_compiled_suites("forms;random" emulator-64 omptensor-tests-emulated emulator ${settings}
                    EMULATOR_WAVE=64 TEST_SIZE=small)
# Those had mma-wide and mfma.
foreach(unit mma wmma)
  add_product_suites(emulator-${unit} omptensor-tests-emulated emulator ${settings}
                     EMULATOR_UNIT=${unit})
endforeach()

add_executable(tile-product-emulated ../device/tile_product_test.c)
target_compile_options(tile-product-emulated PRIVATE ${lanes} -I${CMAKE_CURRENT_SOURCE_DIR} -O1)
target_link_libraries(tile-product-emulated PRIVATE harness omptensor_emulated ${OMPTENSOR_BUILTINS})
foreach(unit mma=32 mma-wide=32 wmma=32 mfma=64 plain=64)
  string(REGEX MATCH "(.*)=(.*)" unit ${unit})
  add_c_suites(tile_product emulator-${CMAKE_MATCH_1} tile-product-emulated emulator
               OMPTENSOR_DEVICE=cpu EMULATOR_UNIT=${CMAKE_MATCH_1} EMULATOR_WAVE=${CMAKE_MATCH_2})
endforeach()

add_executable(emulator-faults faults_test.c)
target_link_libraries(emulator-faults PRIVATE emulator test_support)
add_test(NAME emulator/faults COMMAND emulator-faults)
set_tests_properties(emulator/faults PROPERTIES LABELS emulator)

# The suite's test must fail with this fault, and say `complaint`.
function(add_planted_fault fault wave suite test complaint)
  add_test(NAME emulator/${suite}-with-${fault} COMMAND omptensor-tests-emulated ${suite})
  set_tests_properties(emulator/${suite}-with-${fault} PROPERTIES LABELS emulator
    ENVIRONMENT "${settings};EMULATOR_FAULT=${fault};EMULATOR_WAVE=${wave};TEST_NAME=${test}"
    PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

add_planted_fault(no-barriers 32 join every_interleave_kernel "element [0-9]+ of .* differs")
add_planted_fault(no-waits 32 reduce sums_of_ones "element [0-9]+")
add_planted_fault(no-waits 32 window random_convolutions "element [0-9]+")
add_planted_fault(no-waits 32 product every_dtype_in_both "element [0-9]+")
add_planted_fault(large-tiles 64 reduce sizes_around "larger than this vendor's")
add_planted_fault(large-tiles 64 window random_convolutions "larger than this vendor's")
