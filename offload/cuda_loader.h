/* Has NVIDIA's driver compile and load PTX. See kernel_loader. */
#pragma once

#include "stream.h"

bool cuda_load_ptx(int ordinal, const char *ptx, size_t bytes, const char *symbol, loaded_kernel *k,
                   failure *error);
void cuda_unload(int ordinal, const loaded_kernel *k);
