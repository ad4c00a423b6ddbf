# Builds the run-time compiler, and the bitcode that it specialises.
cmake_path(GET OMPTENSOR_LLVM_LIBDIR PARENT_PATH llvm)
if(NOT EXISTS ${llvm}/include/llvm-c/Core.h OR NOT EXISTS ${OMPTENSOR_LLVM_LIBDIR}/liblldELF.a)
  message(FATAL_ERROR "${llvm} lacks LLVM's headers or lld's libraries. Run toolchains/setup.sh.")
endif()
set(OMPTENSOR_LLVM_TOOLS ${llvm}/bin)
set(folder ${CMAKE_CURRENT_LIST_DIR}/compiler)

# Two files are not worth enabling C++ for.
set(cxx ${CMAKE_C_COMPILER} -std=c++17 -fPIC -fno-exceptions ${OMPTENSOR_WARNINGS}
    -isystem ${llvm}/include)
set(OMPTENSOR_NAMES_PLUGIN ${PROJECT_BINARY_DIR}/kernel_names.so)
add_custom_command(OUTPUT ${OMPTENSOR_NAMES_PLUGIN}
  COMMAND ${cxx} -shared ${folder}/kernel_names.cpp -o ${OMPTENSOR_NAMES_PLUGIN}
  DEPENDS ${folder}/kernel_names.cpp VERBATIM)
add_custom_target(omptensor_names_plugin DEPENDS ${OMPTENSOR_NAMES_PLUGIN})
set(cxx_calls ${PROJECT_BINARY_DIR}/cxx_calls.o)
add_custom_command(OUTPUT ${cxx_calls}
  COMMAND ${cxx} -O1 -c ${folder}/cxx_calls.cpp -o ${cxx_calls}
  DEPENDS ${folder}/cxx_calls.cpp ${folder}/cxx_calls.h VERBATIM)
add_executable(omptensor-llvm ${folder}/main.c ${folder}/compile.c ${folder}/targets.c
               ${folder}/constant_pool.c ${folder}/narrow_stores.c ${folder}/link.c ${cxx_calls})
target_include_directories(omptensor-llvm SYSTEM PRIVATE ${llvm}/include)
target_compile_definitions(omptensor-llvm PRIVATE BUILTINS_ARCHIVE="${OMPTENSOR_BUILTINS}")
# These replace the folder's options, and so leave out the sanitizers.
set_target_properties(omptensor-llvm PROPERTIES COMPILE_OPTIONS "-O2;${OMPTENSOR_WARNINGS}"
  LINK_OPTIONS "-fuse-ld=lld;-s;LINKER:--gc-sections,--as-needed")
target_link_libraries(omptensor-llvm PRIVATE ${OMPTENSOR_LLVM_LIBDIR}/liblldELF.a
  ${OMPTENSOR_LLVM_LIBDIR}/liblldCommon.a)
if(OMPTENSOR_SELF_CONTAINED)
  file(GLOB archives ${OMPTENSOR_LLVM_LIBDIR}/libLLVM*.a)
  target_link_libraries(omptensor-llvm PRIVATE ${archives} :libstdc++.a :libz.a :libzstd.a m rt)
  target_link_options(omptensor-llvm PRIVATE -static-libgcc LINKER:--icf=all)
  set_target_properties(omptensor-llvm PROPERTIES SKIP_BUILD_RPATH ON)
else()
  target_link_libraries(omptensor-llvm PRIVATE ${OMPTENSOR_LLVM_LIBDIR}/libLLVM.so stdc++ z zstd m)
endif()

# Builds <name>/<module>.bc from <sources>, for <arch>.
function(omptensor_add_module name module arch sources flags)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compiler/bitcode.sh)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  if(arch STREQUAL cpu)
    list(APPEND flags -march=${OMPTENSOR_HOST_ARCH})
  else()
    omptensor_region_flags(offload ${arch} "${OMPTENSOR_FOUND_CUDA}" "${OMPTENSOR_FOUND_ROCM}"
                           ${OMPTENSOR_LLVM_LIBDIR})
    list(APPEND flags ${offload} --offload-device-only -Wno-unused-command-line-argument
         "SHELL:-Xarch_host -march=${OMPTENSOR_HOST_ARCH}")
  endif()
  if(arch MATCHES "^sm_")
    set(libdevice ${OMPTENSOR_FOUND_CUDA}/nvvm/libdevice/libdevice.10.bc)
  endif()
  set(parts)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(target ${name}_${module}_${stem})
    add_library(${target} OBJECT ${source})
    target_link_libraries(${target} PRIVATE omptensor_internal)
    # These replace the folder's options, and so leave out the sanitizers.
    set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS -O2 -DOT_SPECIALISED -emit-llvm
                 "SHELL:-Xclang -disable-llvm-passes" ${OMPTENSOR_WARNINGS} ${flags})
    set(part ${folder}/${module}_${stem}.bc)
    add_custom_command(OUTPUT ${part}
      COMMAND ${script} optimise ${OMPTENSOR_LLVM_TOOLS} ${arch} ${part} $<TARGET_OBJECTS:${target}>
              ${source} ${libdevice}
      DEPENDS ${target} $<TARGET_OBJECTS:${target}> ${script} VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  add_custom_command(OUTPUT ${folder}/${module}.bc
    COMMAND ${script} link ${OMPTENSOR_LLVM_TOOLS} ${arch} ${folder}/${module}.bc ${parts}
    DEPENDS ${parts} ${script} VERBATIM)
endfunction()

# omptensor_add_bitcode(<name> <result> SOURCES <file>... [ARCHS <arch>...] [FLAGS <flag>...])
# Links the sources into a module for the CPU, and one for each kind of GPU in ARCHS. Sets <result>
# to the object that holds those and the compiler, which the target <name> builds.
function(omptensor_add_bitcode name result)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;ARCHS;FLAGS")
  set(arch_of_cpu cpu)
  foreach(arch IN LISTS arg_ARCHS)
    if(arch MATCHES "^sm_")
      set(arch_of_nvptx sm_80)
    elseif(arch MATCHES "^gfx9" AND NOT arch_of_wave64)
      set(arch_of_wave64 ${arch})
    elseif(arch MATCHES "^gfx1" AND NOT arch_of_wave32)
      set(arch_of_wave32 ${arch})
    endif()
  endforeach()

  # A source's properties hold for a whole folder, so each object has a copy of its own.
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}/embedded.c)
  set(compiler ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compiler)
  configure_file(${compiler}/embedded.c ${source} COPYONLY)
  add_library(${name} OBJECT ${source})
  target_include_directories(${name} PRIVATE ${compiler} ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(files ${PROJECT_BINARY_DIR}/omptensor-llvm)
  target_compile_definitions(${name} PRIVATE COMPILER_PROGRAM="${files}")
  add_dependencies(${name} omptensor-llvm)
  if(OMPTENSOR_SELF_CONTAINED)
    target_compile_definitions(${name} PRIVATE OPENMP_RUNTIME="${OMPTENSOR_LLVM_LIBDIR}/libomp.so")
  endif()
  foreach(module cpu nvptx wave32 wave64)
    if(arg_SOURCES AND arch_of_${module})
      omptensor_add_module(${name} ${module} ${arch_of_${module}} "${arg_SOURCES}" "${arg_FLAGS}")
      set(file ${CMAKE_CURRENT_BINARY_DIR}/${name}/${module}.bc)
      target_compile_definitions(${name} PRIVATE BITCODE_${module}="${file}")
      list(APPEND files ${file})
    endif()
  endforeach()
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  set(${result} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# A program that compiles dumped IR against the bitcode in <object>, with no card.
function(omptensor_add_compile_tool name object)
  set(offload ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_executable(${name} ${offload}/compiler/tool.c ${offload}/compiler_process.c
                 ${offload}/failure.c ${offload}/libraries.c ${object})
  target_link_libraries(${name} PRIVATE omptensor_opened)
  target_include_directories(${name} PRIVATE ${offload} ${PROJECT_SOURCE_DIR}/include
                             ${offload}/include)
  target_compile_options(${name} PRIVATE ${OMPTENSOR_WARNINGS})
endfunction()
