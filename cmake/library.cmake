# Builds libomptensor.a and libomptensor.so. Both hold one object whose device link is done, and
# whose only global symbols are the public ones.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c ${root}/offload/*.c)
list(FILTER sources EXCLUDE REGEX "/offload/compiler/[^/]*$")
set(OMPTENSOR_BITCODE_SOURCES ${sources})
list(FILTER OMPTENSOR_BITCODE_SOURCES INCLUDE REGEX "_bitcode\\.c$")
set(OMPTENSOR_KERNEL_SOURCES ${sources})
list(FILTER OMPTENSOR_KERNEL_SOURCES INCLUDE REGEX "_kernel\\.c$")
# What only a real CPU runs. The emulator has lanes in its place.
set(cpu_sources ${root}/offload/cpu/host_teams.c ${root}/src/kernels/reduce/cpu/columns.c)
list(REMOVE_ITEM sources ${OMPTENSOR_KERNEL_SOURCES} ${OMPTENSOR_BITCODE_SOURCES} ${cpu_sources})

add_library(omptensor_internal INTERFACE)
target_include_directories(omptensor_internal INTERFACE
  ${root}/include ${root}/offload/include ${root}/offload ${root}/src)
target_compile_options(omptensor_internal INTERFACE ${OMPTENSOR_EXACT_MATH} -fopenmp)

add_library(omptensor_host OBJECT ${sources})
add_library(omptensor_cpu OBJECT ${cpu_sources})
foreach(target omptensor_host omptensor_cpu)
  target_link_libraries(${target} PRIVATE omptensor_internal omptensor_opened)
  target_compile_options(${target} PRIVATE ${OMPTENSOR_WARNINGS} -fno-semantic-interposition)
endforeach()
target_compile_options(omptensor_cpu PRIVATE -march=${OMPTENSOR_HOST_ARCH} "SHELL:${OMPTENSOR_INLINING}")
if(OMPTENSOR_HOST_ARCH STREQUAL x86-64-v3)
  target_compile_definitions(omptensor_host PRIVATE OMPTENSOR_HOST_NEEDS_AVX2)
endif()

if(OMPTENSOR_SANITIZE)
  file(GLOB parsers ${root}/src/api/io/npy*.c ${root}/src/api/io/safetensors.c ${root}/src/api/io/zip_member.c
       ${root}/src/api/contract/einsum*.c)
  set_source_files_properties(${parsers} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

# omptensor_add_kernels(<name> <result> [FOR_GPUS] SOURCES <file>... FLAGS <flag>...
#                       [COMPILE_FLAGS <flag>...] [LINK_FLAGS <flag>...])
# Compiles and prelinks each kernel file on its own, so that they build in parallel, and sets
# <result> to the objects.
function(omptensor_add_kernels name result)
  cmake_parse_arguments(PARSE_ARGV 2 arg "FOR_GPUS" "" "SOURCES;FLAGS;COMPILE_FLAGS;LINK_FLAGS")
  set(prelink ${PROJECT_SOURCE_DIR}/offload/prelink.sh)
  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source STEM stem)
    set(target ${name}_${stem})
    add_library(${target} OBJECT ${source})
    target_link_libraries(${target} PRIVATE omptensor_internal)
    target_compile_options(${target} PRIVATE ${OMPTENSOR_WARNINGS} ${arg_FLAGS}
                           "SHELL:-Xarch_host -march=${OMPTENSOR_HOST_ARCH}" ${arg_COMPILE_FLAGS}
                           "SHELL:${OMPTENSOR_INLINING}")
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}/${stem}.o)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set(ptx_arch none)
    if(arg_FOR_GPUS AND OMPTENSOR_BUILT_ARCHS)
      set(ptx_arch ${OMPTENSOR_PTX_ARCH})
      add_dependencies(${target} omptensor_names_plugin)
      omptensor_register_flags(limits ${source})
      target_compile_options(${target} PRIVATE ${limits} -fpass-plugin=${OMPTENSOR_NAMES_PLUGIN})
    endif()
    if(arg_FOR_GPUS AND OMPTENSOR_NVIDIA_ARCHS)
      target_compile_options(${target} PRIVATE
                             --ptxas-path=${PROJECT_SOURCE_DIR}/offload/nvidia/ptxas.sh)
      foreach(option cuda=${OMPTENSOR_FOUND_CUDA} keep=${ptx_arch}
              into=${CMAKE_CURRENT_BINARY_DIR}/${name}/${stem})
        target_compile_options(${target} PRIVATE "SHELL:-Xcuda-ptxas '--${option}'")
      endforeach()
    endif()
    add_custom_command(OUTPUT ${object}
      COMMAND ${prelink} ${object} $<TARGET_OBJECTS:${target}> ${ptx_arch} ${CMAKE_C_COMPILER}
              ${arg_FLAGS} ${arg_LINK_FLAGS}
      DEPENDS ${target} $<TARGET_OBJECTS:${target}> ${prelink} VERBATIM)
    # Without a target of its own, the link would wait for every other kernel to be compiled.
    add_custom_target(${target}_linked DEPENDS ${object})
    list(APPEND objects ${object})
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

if(NOT OMPTENSOR_FAST_CPU)
  list(APPEND OMPTENSOR_KERNEL_FLAGS -Xarch_host -O0)
endif()
# The AMD link crashes below -O2. Sanitized kernels build several times faster at -O1.
list(JOIN OMPTENSOR_KERNEL_FLAGS " " kernel_flags)
omptensor_add_kernels(kernels kernel_objects FOR_GPUS SOURCES ${OMPTENSOR_KERNEL_SOURCES}
  FLAGS $<IF:$<BOOL:${OMPTENSOR_SANITIZE}>,-O1,-O3> ${OMPTENSOR_OFFLOAD_FLAGS}
  COMPILE_FLAGS "SHELL:${kernel_flags}" LINK_FLAGS ${OMPTENSOR_KERNEL_LINK_FLAGS})

omptensor_add_bitcode(omptensor_bitcode bitcode_object SOURCES ${OMPTENSOR_BITCODE_SOURCES}
                      ARCHS ${OMPTENSOR_BUILT_ARCHS})

# The libraries for zip and JSON are linked in, and hidden. Jansson compares a stream with stdin in
# a way that a shared library cannot. We give it no stream, so any address of its own will do.
foreach(name minizip jansson z)
  find_library(OMPTENSOR_ARCHIVE_${name} lib${name}.a REQUIRED)
  list(APPEND OMPTENSOR_FILE_LIBRARIES ${OMPTENSOR_ARCHIVE_${name}})
endforeach()

set(whole ${PROJECT_BINARY_DIR}/omptensor.o)
set(parts $<TARGET_OBJECTS:omptensor_host> $<TARGET_OBJECTS:omptensor_cpu> ${kernel_objects}
    ${bitcode_object})
# gcc 12's runtime lacks some of the builtins that Clang calls, so they are linked in.
add_custom_command(OUTPUT ${whole}
  COMMAND ld -r --force-group-allocation ${parts} ${OMPTENSOR_FILE_LIBRARIES}
          --defsym=stdin=json_loadf ${OMPTENSOR_BUILTINS} -o ${whole}
  COMMAND objcopy -w --keep-global-symbol=ot_* --remove-section .llvm_addrsig ${whole}
  DEPENDS omptensor_host omptensor_cpu omptensor_bitcode ${parts} COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(omptensor_whole DEPENDS ${whole})

add_library(omptensor STATIC ${whole})
add_library(omptensor_shared SHARED ${whole})
foreach(target omptensor omptensor_shared)
  add_dependencies(${target} omptensor_whole)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME omptensor)
  target_include_directories(${target} INTERFACE
                             "$<BUILD_INTERFACE:${root}/include;${root}/offload/include>")
  target_link_libraries(${target} PRIVATE ${OMPTENSOR_SYSTEM_LIBRARIES})
endforeach()
set_target_properties(omptensor_shared PROPERTIES SOVERSION 0)
# libomptarget keeps pointers to the images, so the library must never be unloaded.
target_link_options(omptensor_shared PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
add_library(omptensor::omptensor ALIAS omptensor)
add_library(omptensor::shared ALIAS omptensor_shared)
if(NOT OMPTENSOR_HAS_OMPTARGET)
  set(OMPTENSOR_REGION_ARCHS "")
elseif(NOT OMPTENSOR_REGION_ARCHS)
  set(OMPTENSOR_REGION_ARCHS ${OMPTENSOR_BUILT_ARCHS})
endif()
foreach(pair "omptensor::offload;omptensor" "omptensor_offload_shared;omptensor_shared")
  omptensor_add_offload_target(${pair} "${OMPTENSOR_REGION_ARCHS}" "${OMPTENSOR_FOUND_CUDA}"
                               "${OMPTENSOR_FOUND_ROCM}" ${OMPTENSOR_LLVM_LIBDIR})
endforeach()
