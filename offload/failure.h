/* A status with its message. The first failure that is recorded stays. */
#pragma once

#include <omptensor/types.h>
#include <stdbool.h>

typedef struct {
  ot_status status;
  const char *context; /* if set, starts the message */
  char message[640];
} failure;

__attribute__((format(printf, 3, 4))) void record_failure(failure *error, ot_status status,
                                                          const char *format, ...);

static inline bool failed(void) { return false; }

/* Both are false, so that a failing function can end with `return fail(...)`. */
#define fail(...) (record_failure(__VA_ARGS__), failed())
#define fail_host_memory(error) fail(error, OT_OUT_OF_MEMORY, "the host is out of memory")
