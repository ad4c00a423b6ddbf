# Checks the vendors' toolkits against OMPTENSOR_ARCHS, and sets:
#   OMPTENSOR_NVIDIA_ARCHS, OMPTENSOR_AMD_ARCHS   the architectures that are built
#   OMPTENSOR_PTX_ARCH                            the one whose PTX is kept, or none
#   OMPTENSOR_FOUND_CUDA, OMPTENSOR_FOUND_ROCM    the toolkits that build them
#   OMPTENSOR_OFFLOAD_FLAGS                       flags to compile and link target regions with
#   OMPTENSOR_KERNEL_FLAGS                        further flags for the library's own kernels,
#   OMPTENSOR_KERNEL_LINK_FLAGS                   and for their device link

set(OMPTENSOR_CUDA "$ENV{OMPTENSOR_CUDA}" CACHE PATH "A CUDA 11.8 to 12.x root")
set(OMPTENSOR_ROCM_LIBS "$ENV{OMPTENSOR_ROCM_LIBS}" CACHE PATH "The folder of ROCm's ocml.bc")
option(OMPTENSOR_REQUIRE_VENDORS "Fail, not warn, when a vendor's toolkit is missing"
       "$ENV{OMPTENSOR_REQUIRE_VENDORS}")

foreach(arch IN LISTS OMPTENSOR_ARCHS)
  if(arch MATCHES "^sm_[0-9]+a?$")
    list(APPEND OMPTENSOR_NVIDIA_ARCHS ${arch})
  elseif(arch MATCHES "^gfx[0-9a-f]+$")
    list(APPEND OMPTENSOR_AMD_ARCHS ${arch})
  else()
    message(FATAL_ERROR "OMPTENSOR_ARCHS: '${arch}' is neither sm_NN nor gfxNNN.")
  endif()
endforeach()

# Sets `result` to the toolkit that `variable` names, else to the one that set-up fetched, else to
# nothing.
function(find_toolkit result vendor variable fetched witness)
  set(${result} "" PARENT_SCOPE)
  set(fetched ${PROJECT_SOURCE_DIR}/.toolkits/${fetched})
  set(cure "Run toolchains/setup.sh, or name a toolkit in ${variable}.")
  if(${variable})
    if(NOT EXISTS ${${variable}}/${witness})
      message(FATAL_ERROR "${variable} is ${${variable}}, which has no ${witness}. ${cure}")
    endif()
    set(${result} ${${variable}} PARENT_SCOPE)
  elseif(EXISTS ${fetched}/${witness})
    set(${result} ${fetched} PARENT_SCOPE)
  elseif(OMPTENSOR_REQUIRE_VENDORS)
    message(FATAL_ERROR "No ${vendor} toolkit. ${cure}")
  else()
    message(WARNING "NO ${vendor} TOOLKIT: THIS BUILD WILL NOT RUN ON ${vendor} GPUS. ${cure}")
  endif()
endfunction()

if(OMPTENSOR_NVIDIA_ARCHS)
  set(fetched cuda)
  if(OMPTENSOR_LLVM_MAJOR GREATER 19)
    set(fetched cuda-12.9)
  endif()
  find_toolkit(cuda NVIDIA OMPTENSOR_CUDA ${fetched} bin/ptxas)
  if(NOT cuda)
    set(OMPTENSOR_NVIDIA_ARCHS "")
  endif()
endif()
if(OMPTENSOR_NVIDIA_ARCHS)
  execute_process(COMMAND ${cuda}/bin/ptxas --version OUTPUT_VARIABLE banner)
  string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" banner "${banner}")
  if(NOT banner OR CMAKE_MATCH_1 VERSION_GREATER_EQUAL 13 OR CMAKE_MATCH_1 VERSION_LESS 11.8)
    message(FATAL_ERROR "${cuda} is CUDA ${CMAKE_MATCH_1}, but Clang 19 needs 11.8 to 12.x: its "
      "runtime cannot read CUDA 13's images, and would run everything on the CPU. Unset "
      "OMPTENSOR_CUDA and run toolchains/setup.sh, which fetches 12.6.")
  endif()
  set(cuda_version ${CMAKE_MATCH_1})
  foreach(arch IN LISTS OMPTENSOR_NVIDIA_ARCHS)
    if(arch MATCHES "^sm_[3-7].$")
      message(FATAL_ERROR "${arch} is not supported: the oldest is sm_80.")
    elseif(arch MATCHES "^sm_1.." AND (OMPTENSOR_LLVM_MAJOR LESS 20 OR cuda_version VERSION_LESS 12.8))
      message(FATAL_ERROR "${arch} needs Clang 20 and CUDA 12.8: see toolchains/newest.cmake.")
    endif()
  endforeach()
  if(sm_90a IN_LIST OMPTENSOR_NVIDIA_ARCHS AND cuda_version VERSION_EQUAL 12.8)
    message(FATAL_ERROR "CUDA 12.8's linker refuses the shared memory of the sm_90a kernels. Use "
      "12.6, or name sm_90 in OMPTENSOR_ARCHS, which is slower.")
  elseif(sm_90a IN_LIST OMPTENSOR_NVIDIA_ARCHS AND cuda_version VERSION_GREATER 12.8)
    list(APPEND OMPTENSOR_KERNEL_LINK_FLAGS -Xoffload-linker-nvptx64-nvidia-cuda --enable-extended-smem=true)
  endif()
  if(cuda_version VERSION_GREATER_EQUAL 12.3)
    list(APPEND OMPTENSOR_KERNEL_FLAGS -DOMPTENSOR_ASSEMBLER_HAS_WGMMA)
  endif()
endif()

if(OMPTENSOR_AMD_ARCHS)
  find_toolkit(rocm AMD OMPTENSOR_ROCM_LIBS rocm-libs ocml.bc)
  if(NOT rocm)
    set(OMPTENSOR_AMD_ARCHS "")
  endif()
endif()
if(OMPTENSOR_AMD_ARCHS)
  foreach(arch IN LISTS OMPTENSOR_AMD_ARCHS)
    string(REPLACE gfx "" isa ${arch})
    if(isa STREQUAL 950 AND OMPTENSOR_LLVM_MAJOR LESS 20)
      message(FATAL_ERROR "${arch} needs Clang 20: see toolchains/newest.cmake.")
    endif()
    if(NOT EXISTS ${rocm}/oclc_isa_version_${isa}.bc)
      message(FATAL_ERROR "The ROCm device libs in ${rocm} are too old for ${arch}. Unset "
        "OMPTENSOR_ROCM_LIBS and run toolchains/setup.sh, which fetches 6.4.3, or drop ${arch} "
        "from OMPTENSOR_ARCHS.")
    endif()
  endforeach()
  # A bare region has no launch bounds: without these AMD plans for 1,024 threads, and spills.
  list(APPEND OMPTENSOR_KERNEL_FLAGS -Xclang -default-function-attr
      -Xclang amdgpu-flat-work-group-size=1,256)
  # Hoisted constants and paired floats cost registers, and these kernels wait on memory.
  list(APPEND OMPTENSOR_KERNEL_LINK_FLAGS -Wl,--offload-opt=-disable-machine-licm
      -Wl,--offload-opt=-vectorize-slp=false)
endif()

# Sets <result> to the flags for the limits that a kernel file states: see kernel.h.
function(omptensor_register_flags result source)
  file(READ ${source} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  set(flags)
  if(OMPTENSOR_NVIDIA_ARCHS AND text MATCHES "\nCAP_REGISTERS\\(([0-9]+)")
    list(APPEND flags "SHELL:-Xcuda-ptxas -maxrregcount=${CMAKE_MATCH_1}")
  endif()
  if(OMPTENSOR_AMD_ARCHS AND text MATCHES "\nKEEP_WAVES_RESIDENT\\(([0-9]+)")
    # The first binds only kernels, and the second what they call.
    math(EXPR registers "512 / ${CMAKE_MATCH_1}")
    foreach(attribute amdgpu-waves-per-eu=${CMAKE_MATCH_1} amdgpu-num-vgpr=${registers})
      list(APPEND flags "SHELL:-Xclang -default-function-attr -Xclang ${attribute}")
    endforeach()
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

set(OMPTENSOR_BUILT_ARCHS ${OMPTENSOR_NVIDIA_ARCHS} ${OMPTENSOR_AMD_ARCHS})
# PTX for an 'a' architecture runs on no later card.
set(portable ${OMPTENSOR_NVIDIA_ARCHS})
list(FILTER portable EXCLUDE REGEX "a$")
list(SORT portable COMPARE NATURAL)
list(APPEND portable none)
list(GET portable 0 OMPTENSOR_PTX_ARCH)
set(OMPTENSOR_FOUND_CUDA "${cuda}")
set(OMPTENSOR_FOUND_ROCM "${rocm}")
include(${CMAKE_CURRENT_LIST_DIR}/region_flags.cmake)
omptensor_region_flags(OMPTENSOR_OFFLOAD_FLAGS "${OMPTENSOR_BUILT_ARCHS}" "${cuda}" "${rocm}"
                       ${OMPTENSOR_LLVM_LIBDIR})
if(OMPTENSOR_BUILT_ARCHS)
  list(APPEND OMPTENSOR_KERNEL_FLAGS -Xarch_device -fno-slp-vectorize)
endif()
if(OMPTENSOR_BUILT_ARCHS AND OMPTENSOR_LLVM_MAJOR GREATER 20)
  # The device link asks for a runtime, of which a bare region uses nothing.
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/device-runtimes/libompdevice.a CONTENT "!<arch>\n")
  list(APPEND OMPTENSOR_KERNEL_LINK_FLAGS -Xoffload-linker -L${PROJECT_BINARY_DIR}/device-runtimes)
endif()
message(STATUS "omptensor GPU architectures: ${OMPTENSOR_BUILT_ARCHS}")
