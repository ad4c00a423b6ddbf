/* Reads a count from the command line. */
#pragma once

#include <stdlib.h>

/* Negative unless the whole text is a number from 0 up. */
static inline long read_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  return end == text || *end ? -1 : count;
}
