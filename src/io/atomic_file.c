#include "io/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMPORARY_NAME_BYTES = PATH_MAX + 64 };

static int create_beside(const char *path, char name[TEMPORARY_NAME_BYTES]) {
  static atomic_uint serial;
  const char *slash = strrchr(path, '/');
  int descriptor = -1, folder_length = slash ? (int)(slash - path) + 1 : 0;
  errno = folder_length < PATH_MAX ? EEXIST : ENAMETOOLONG;
  for (int tries = 0; descriptor < 0 && errno == EEXIST && tries < 1000; tries++) {
    snprintf(name, TEMPORARY_NAME_BYTES, "%.*s.omptensor-%d-%u.tmp", folder_length, path, getpid(),
             serial++);
    descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  return descriptor;
}

static bool write_part(int descriptor, file_part part) {
  for (size_t done = 0; done < part.bytes;) {
    ssize_t written = write(descriptor, (const char *)part.data + done, part.bytes - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

/* Returns 0, or the errno. */
static int write_and_rename(const char *path, const struct stat *old, const file_part *parts,
                            int count) {
  char name[TEMPORARY_NAME_BYTES];
  int descriptor = create_beside(path, name);
  if (descriptor < 0)
    return errno;
  if (old)
    fchmod(descriptor, old->st_mode & 0777);
  bool written = true;
  for (int i = 0; i < count; i++)
    written = written && write_part(descriptor, parts[i]);
  int cause = written && !fsync(descriptor) ? 0 : errno;
  if (close(descriptor) && !cause)
    cause = errno;
  if (!cause && rename(name, path))
    cause = errno;
  if (cause)
    unlink(name);
  return cause;
}

bool replace_file(const char *path, const file_part *parts, int count, failure *error) {
  char resolved[PATH_MAX];
  struct stat old;
  bool exists = realpath(path, resolved) && !stat(resolved, &old);
  if (exists && !S_ISREG(old.st_mode))
    return fail(error, OT_IO_ERROR, "%.256s: not a regular file", path);
  int cause = exists && access(resolved, W_OK)
                  ? errno
                  : write_and_rename(exists ? resolved : path, exists ? &old : NULL, parts, count);
  return !cause || fail(error, OT_IO_ERROR, "%.256s: %s", path, strerror(cause));
}
