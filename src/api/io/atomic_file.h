/* Replaces a file only once its new content is whole and on disk. */
#pragma once

#include "failure.h"

typedef struct atomic_file atomic_file;

/* `file` is an atomic_file. */
bool write_to_file(void *file, const void *data, size_t bytes, failure *error);
/* Where the next write goes. */
int64_t *position_in_file(atomic_file *file);
/* `fill` writes the content. A symbolic link is followed, and a file that is replaced keeps its
   owner, group, permissions and extended attributes. */
bool replace_file(const char *path, bool (*fill)(atomic_file *file, void *context, failure *error),
                  void *context, failure *error);
