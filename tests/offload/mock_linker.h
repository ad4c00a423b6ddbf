/* What the mock driver of mock_linker.c has seen. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

extern struct mock_record {
  atomic_bool holds_links, refuses_ptx; /* set by the test */
  atomic_int open_links, modules, misuses;
  const char *launched_ptx;
  unsigned teams, threads;
  uint32_t first_tile;
  uint64_t first_word; /* of the first argument */
} mock;
