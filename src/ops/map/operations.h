/* The one list of elementwise operations. */
#pragma once

#include "core/dtype.h"

/* X(operation, name, operands) */
#define EACH_OPERATION(X)                                                                          \
  X(OP_INPUT, "input", 0)                                                                          \
  X(OP_CONSTANT, "constant", 0)                                                                    \
  X(OP_CAST, "cast", 1)

typedef enum {
#define ENUMERATE(operation, ...) operation,
  EACH_OPERATION(ENUMERATE)
#undef ENUMERATE
  OPERATION_COUNT
} operation;

typedef struct {
  const char *name;
  int operands;
} operation_info;

extern const operation_info operations[OPERATION_COUNT];
