# The libraries that are opened at run time, and never linked. omptensor_opened gives their names to
# the code that opens them.
add_library(omptensor_opened INTERFACE)

# Defines <macro> as the <field> of the library's dynamic section that matches <pattern>, if any does.
function(omptensor_define_from macro library field pattern)
  execute_process(COMMAND objdump -p ${library} OUTPUT_VARIABLE headers)
  if(headers MATCHES "${field} +(${pattern}[^\n]*)")
    target_compile_definitions(omptensor_opened INTERFACE ${macro}="${CMAKE_MATCH_1}")
  endif()
endfunction()

foreach(library libomp libLLVM)
  string(TOUPPER ${library} macro)
  omptensor_define_from(OMPTENSOR_${macro} ${OMPTENSOR_LLVM_LIBDIR}/${library}.so SONAME lib)
endforeach()
target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_HAS_OMPTARGET=$<BOOL:${OMPTENSOR_HAS_OMPTARGET}>)
if(OMPTENSOR_HAS_OMPTARGET)
  omptensor_define_from(OMPTENSOR_LIBOMPTARGET ${OMPTENSOR_LLVM_LIBDIR}/libomptarget.so SONAME lib)
else()
  target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_LIBOMPTARGET="libomptarget.so")
endif()

find_library(OMPTENSOR_CBLAS NAMES openblas cblas DOC "The CBLAS for products on the CPU")
if(OMPTENSOR_CBLAS)
  omptensor_define_from(OMPTENSOR_CBLAS ${OMPTENSOR_CBLAS} SONAME lib)
endif()
# A library that travels looks in no folder of this machine's.
if(OMPTENSOR_SELF_CONTAINED)
  target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_LLVM_LIBDIR="/usr/lib")
else()
  target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_LLVM_LIBDIR="${OMPTENSOR_LLVM_LIBDIR}")
  if(OMPTENSOR_CBLAS)
    target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_CBLAS_PATH="${OMPTENSOR_CBLAS}")
    omptensor_define_from(OMPTENSOR_CBLAS_OPENMP ${OMPTENSOR_CBLAS} NEEDED "lib[gi]?omp")
  endif()
endif()

if(EXISTS "${OMPTENSOR_FOUND_CUDA}/include/nvtx3/nvToolsExt.h")
  target_compile_definitions(omptensor_opened INTERFACE OMPTENSOR_HAS_NVTX)
  target_include_directories(omptensor_opened SYSTEM INTERFACE ${OMPTENSOR_FOUND_CUDA}/include)
endif()
