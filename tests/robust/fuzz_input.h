/* What the fuzzers of files share: a fuzzer's bytes as a file, and a queue to read it on. */
#pragma once

#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  ot_queue *queue;
  int descriptor;
  char path[64];
} fuzz_input;

/* The caller closes the descriptor. */
static inline fuzz_input open_input(const uint8_t *data, size_t size) {
  static ot_queue *q;
  q = q ? q : ot_queue_open("cpu");
  fuzz_input input = {.queue = q, .descriptor = memfd_create("input", 0)};
  snprintf(input.path, sizeof input.path, "/proc/self/fd/%d", input.descriptor);
  if (write(input.descriptor, data, size) != (ssize_t)size)
    abort();
  return input;
}
