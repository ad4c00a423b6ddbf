/* The sort that the other ops are made of. */
#pragma once

#include "api/composite.h"

typedef struct {
  ot_tensor *keys, *payload;
} sorted_lines;

enum { SORTS_KEYS = 1, SORTS_PAYLOAD = 2, SORTS_BOTH = 3 };

typedef struct {
  uint32_t wanted; /* the others are NULL */
  bool descends;
  uint32_t range_bits; /* see sort_work */
  int64_t kept;        /* of each sorted line; 0 for all */
} sort_options;

/* Along the last axis. `payload` has the shape of `keys` and elements of 4 or 8 bytes, or is NULL
   for the positions. It takes NULL keys, from an earlier failure. */
sorted_lines sort_lines(ot_scope *s, ot_tensor *keys, ot_tensor *payload, sort_options options);
