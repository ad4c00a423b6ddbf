#pragma once

#include "failure.h"

typedef struct {
  const void *data;
  size_t bytes;
} file_part;

/* Writes the parts beside `path`, and renames the file into place once it is on disk. A symbolic
   link is followed, and the permissions of a file that is replaced are kept. */
bool replace_file(const char *path, const file_part *parts, int count, failure *error);
