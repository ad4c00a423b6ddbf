/* Which overrides of portable kernels the image that is being compiled has. */
#pragma once

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && defined(OMPTENSOR_ASSEMBLER_HAS_WGMMA)
#define HAS_GEMM_OVERRIDE 1
#else
#define HAS_GEMM_OVERRIDE 0
#endif
