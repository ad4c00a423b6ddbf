// Holds the library's tables of a driver against the vendor's own header, as it compiles. Handles
// are plain pointers in ours, so a parameter must only have the same size and be passed the same
// way.
#include <cstddef>
#include <type_traits>

extern "C" {
#include "amd/hip_driver.h"
#include "nvidia/cuda_driver.h"
}

template <typename T> constexpr bool is_word = std::is_scalar_v<T> && !std::is_floating_point_v<T>;

// What a pointer leads to counts too, where both sides say.
template <typename Ours, typename Theirs> constexpr bool is_alike() {
  using Target = std::remove_pointer_t<Ours>;
  if constexpr (std::is_pointer_v<Ours> && std::is_scalar_v<Target>)
    return std::is_pointer_v<Theirs> && is_alike<Target, std::remove_pointer_t<Theirs>>();
  else
    return is_word<Ours> && is_word<Theirs> && sizeof(Ours) == sizeof(Theirs);
}

template <typename Result, typename... Ours, typename... Theirs>
constexpr bool matches(int (*)(Ours...), Result (*)(Theirs...)) {
  return is_alike<int, Result>() && (is_alike<Ours, Theirs>() && ...);
}

#define CHECK(name, ...) static_assert(matches((int (*)(__VA_ARGS__)) nullptr, &::name), #name);
#define SAME(ours, theirs) static_assert(int(ours) == int(theirs), #theirs);

#define SAME_PLACE(ours, field, theirs, their_field)                                               \
  SAME(offsetof(ours, field), offsetof(theirs, their_field))

#ifdef CHECKS_HIP
// The C forms of the functions are those that the library opens.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

// This header is ROCm 5.2's, which predates one function.
hipError_t hipDrvGetErrorString(hipError_t error, const char **text);

#define CHECK_COMMON(name, cuda, hip, ...) CHECK(hip, __VA_ARGS__)
DRIVER_FUNCTIONS(CHECK_COMMON)
HIP_FUNCTIONS(CHECK)
using node = decltype(kernel_node::hip);
SAME(sizeof(node), sizeof(hipKernelNodeParams))
SAME_PLACE(node, function, hipKernelNodeParams, func)
SAME_PLACE(node, teams, hipKernelNodeParams, gridDim)
SAME_PLACE(node, threads, hipKernelNodeParams, blockDim)
SAME_PLACE(node, shared_bytes, hipKernelNodeParams, sharedMemBytes)
SAME_PLACE(node, parameters, hipKernelNodeParams, kernelParams)
SAME_PLACE(node, extra, hipKernelNodeParams, extra)
SAME(DRIVER_OUT_OF_MEMORY, hipErrorOutOfMemory)
SAME(DRIVER_NO_DEVICE, hipErrorNoDevice)
SAME(DRIVER_NOT_READY, hipErrorNotReady)
SAME(STREAM_NON_BLOCKING, hipStreamNonBlocking)
SAME(EVENT_NO_TIMING, hipEventDisableTiming)
SAME(HIP_TEAM_SHARED_BYTES, hipDeviceAttributeMaxSharedMemoryPerBlock)
SAME(HIP_INTEGRATED, hipDeviceAttributeIntegrated)
SAME(HIP_MULTIPROCESSORS, hipDeviceAttributeMultiprocessorCount)
#else
#include <cuda.h>

#define CHECK_COMMON(name, cuda, hip, ...) CHECK(cuda, __VA_ARGS__)
DRIVER_FUNCTIONS(CHECK_COMMON)
CUDA_FUNCTIONS(CHECK)
// The plain name of the function that takes it is that of the first version.
using node = decltype(kernel_node::cuda);
SAME(sizeof(node), sizeof(CUDA_KERNEL_NODE_PARAMS_v1))
SAME_PLACE(node, function, CUDA_KERNEL_NODE_PARAMS_v1, func)
SAME_PLACE(node, teams, CUDA_KERNEL_NODE_PARAMS_v1, gridDimX)
SAME_PLACE(node, threads, CUDA_KERNEL_NODE_PARAMS_v1, blockDimX)
SAME_PLACE(node, shared_bytes, CUDA_KERNEL_NODE_PARAMS_v1, sharedMemBytes)
SAME_PLACE(node, parameters, CUDA_KERNEL_NODE_PARAMS_v1, kernelParams)
SAME_PLACE(node, extra, CUDA_KERNEL_NODE_PARAMS_v1, extra)
#if CUDA_VERSION >= 12050
NEWER_CUDA_FUNCTIONS(CHECK)
#endif
SAME(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY)
SAME(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE)
SAME(DRIVER_NOT_READY, CUDA_ERROR_NOT_READY)
SAME(STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING)
SAME(EVENT_NO_TIMING, CU_EVENT_DISABLE_TIMING)
SAME(CUDA_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY)
SAME(CUDA_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
SAME(CUDA_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)
SAME(CUDA_INTEGRATED, CU_DEVICE_ATTRIBUTE_INTEGRATED)
SAME(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
SAME(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
SAME(CUDA_POINTER_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
SAME(CUDA_WAITS_SLEEP, CU_CTX_SCHED_BLOCKING_SYNC)
SAME(CUDA_JIT_INPUT_PTX, CU_JIT_INPUT_PTX)
SAME(CUDA_JIT_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER)
SAME(CUDA_JIT_ERROR_LOG_BYTES, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
#endif
