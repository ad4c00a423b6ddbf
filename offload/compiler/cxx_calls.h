/* What LLVM offers only in C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The triple's back end must have been started. */
bool llvm_knows_gpu(const char *triple_name, const char *arch);
bool run_lld(const char *const *arguments, size_t count, char *message, size_t size);

#ifdef __cplusplus
}
#endif
