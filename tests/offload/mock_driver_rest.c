/* The driver's other functions, which must exist and must not be called. */
#include "cuda_driver.h"

#include <stdlib.h>

#define UNCALLED(name, ...)                                                                        \
  __attribute__((weak)) int name(__VA_ARGS__) { abort(); }
CUDA_FUNCTIONS(UNCALLED)
