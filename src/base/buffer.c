#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(buffer *b, size_t bytes) {
  if (b->failed || bytes <= b->capacity - b->size)
    return !b->failed;
  size_t capacity = 2 * b->capacity + bytes + 512;
  char *data = realloc(b->data, capacity);
  b->failed = !data;
  if (data) {
    b->data = data;
    b->capacity = capacity;
  }
  return !b->failed;
}

void buffer_append(buffer *b, const void *data, size_t bytes) {
  if (bytes && reserve(b, bytes)) {
    memcpy(b->data + b->size, data, bytes);
    b->size += bytes;
  }
}

/* Leaves a terminator, which `size` does not count. */
void buffer_print(buffer *b, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (!reserve(b, length + 1))
    return;
  va_start(arguments, format);
  vsnprintf(b->data + b->size, length + 1, format, arguments);
  va_end(arguments);
  b->size += length;
}

void buffer_free(buffer *b) {
  free(b->data);
  *b = (buffer){0};
}
