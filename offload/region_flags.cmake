# omptensor_region_flags(<result> <archs> <CUDA root> <ROCm device libs> <LLVM's lib folder>)
# Sets <result> to the flags that compile and link target regions. The installed package uses it too.
function(omptensor_region_flags result archs cuda rocm llvm)
  set(flags -fopenmp)
  # LLVM has no device runtime under the name of an 'a' architecture; the plain one serves it.
  set(runtimes ${PROJECT_BINARY_DIR}/device-runtimes)
  foreach(arch IN LISTS archs)
    if(arch MATCHES "^(sm_[0-9]+)")
      file(MAKE_DIRECTORY ${runtimes})
      file(CREATE_LINK ${llvm}/libomptarget-nvptx-${CMAKE_MATCH_1}.bc
           ${runtimes}/libomptarget-nvptx-${arch}.bc SYMBOLIC)
      list(APPEND flags --cuda-path=${cuda} -Wno-unknown-cuda-version
           --libomptarget-nvptx-bc-path=${runtimes})
    else()
      list(APPEND flags --rocm-device-lib-path=${rocm})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES flags)
  if(archs)
    list(JOIN archs "," archs)
    # Without cuda-mode, Clang puts local arrays on a small heap and does not always move them back.
    # A large launch then faults, and a bare region compiles to an empty kernel.
    list(APPEND flags -fopenmp-cuda-mode --offload-arch=${archs})
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# omptensor_add_offload_target(<name> <library> <the arguments above, after the result>)
# Defines the target that a program with its own regions links. Device code is optimised in every
# build type: the AMD link crashes below -O2, and small matrices would not stay in registers.
function(omptensor_add_offload_target name library archs cuda rocm llvm)
  omptensor_region_flags(flags "${archs}" "${cuda}" "${rocm}" ${llvm})
  if(archs)
    set(optimised "SHELL:-Xarch_device -O3")
  endif()
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_compile_options(${name} INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags};${optimised}>")
  target_link_options(${name} INTERFACE ${flags} -O3 -Wno-unused-command-line-argument)
  target_link_libraries(${name} INTERFACE ${library} ${llvm}/libomptarget.so ${llvm}/libomp.so m)
endfunction()

# Sets <result> to why this project cannot compile regions, or to nothing.
function(omptensor_find_obstacle result)
  set(obstacle "")
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(compiler MATCHES "^Clang 19\\.")
      set(has_clang TRUE)
    endif()
  endforeach()
  if(NOT has_clang)
    set(obstacle "omptensor::offload needs Clang 19: configure with CC=clang-19 CXX=clang++-19.")
  elseif(OMPTENSOR_ARCHS MATCHES sm_ AND NOT EXISTS ${OMPTENSOR_CUDA}/bin/ptxas)
    set(obstacle "Set OMPTENSOR_CUDA to a root of CUDA 11.8 to 12.x: '${OMPTENSOR_CUDA}' has none.")
  elseif(OMPTENSOR_ARCHS MATCHES gfx AND NOT EXISTS ${OMPTENSOR_ROCM_LIBS}/ocml.bc)
    set(obstacle "Set OMPTENSOR_ROCM_LIBS to the folder of ocml.bc, not '${OMPTENSOR_ROCM_LIBS}'.")
  endif()
  set(${result} "${obstacle}" PARENT_SCOPE)
endfunction()
