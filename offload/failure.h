/* A status with its message. The first failure that is recorded stays. */
#pragma once

#include <omptensor/types.h>
#include <stdbool.h>

typedef struct {
  ot_status status;
  const char *context; /* if set, starts the message */
  char message[640];
} failure;

/* All return false, so that a failing function can end with `return fail(...)`. */
__attribute__((format(printf, 3, 4))) bool fail(failure *error, ot_status status,
                                                const char *format, ...);
bool fail_host_memory(failure *error);
