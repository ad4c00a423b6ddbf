/* Bytes on the host that grow at the end. Zero is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char *data;
  size_t size, capacity;
  bool failed; /* memory ran out; later appends do nothing */
} buffer;

void buffer_append(buffer *b, const void *data, size_t bytes);
__attribute__((format(printf, 2, 3))) void buffer_print(buffer *b, const char *format, ...);
void buffer_free(buffer *b);
