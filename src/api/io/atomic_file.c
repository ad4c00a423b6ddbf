#include "api/io/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct atomic_file {
  const char *path; /* as the caller gave it */
  char target[PATH_MAX], folder[PATH_MAX];
  /* The new content has no name until it is whole, so that a killed process leaves nothing. A file
     system that cannot do that, such as NFS, gets a hidden name from the start. */
  char hidden_name[PATH_MAX + 64];
  int descriptor;
  int64_t bytes, position;
  char attribute_names[XATTR_LIST_MAX], attribute[XATTR_SIZE_MAX];
};

static bool fail_on_file(const atomic_file *f, failure *error) {
  return fail(error, OT_IO_ERROR, "%.256s: %s", f->path, strerror(errno));
}

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static bool find_target(atomic_file *f) {
  char link[PATH_MAX] = "", copy[PATH_MAX];
  size_t length = (size_t)snprintf(f->target, PATH_MAX, "%s", f->path);
  for (int links = 0; links < MAX_LINKS; links++) {
    errno = ENAMETOOLONG;
    if (length >= PATH_MAX)
      return false;
    snprintf(f->folder, PATH_MAX, "%s", dirname(memcpy(copy, f->target, length + 1)));
    int size = (int)readlink(f->target, link, sizeof link - 1);
    if (size < 0)
      return true;
    length = (size_t)snprintf(f->target, PATH_MAX, "%s%s%.*s", *link == '/' ? "" : f->folder,
                              *link == '/' ? "" : "/", size, link);
  }
  errno = ELOOP;
  return false;
}

/* Creates the file under a hidden name, or gives one to the file that is open. */
static bool take_hidden_name(atomic_file *f) {
  static atomic_uint serial;
  char open_file[32];
  snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", f->descriptor);
  errno = EEXIST;
  for (int tries = 0; errno == EEXIST && tries < 1000; tries++) {
    snprintf(f->hidden_name, sizeof f->hidden_name, "%s/.omptensor-%d-%u.tmp", f->folder, getpid(),
             serial++);
    if (f->descriptor >= 0
            ? !linkat(AT_FDCWD, open_file, AT_FDCWD, f->hidden_name, AT_SYMLINK_FOLLOW)
            : (f->descriptor = open(f->hidden_name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >=
                  0)
      return true;
  }
  *f->hidden_name = '\0';
  return false;
}

static bool create(atomic_file *f, failure *error) {
  if (!access("/proc/self/fd", X_OK))
    f->descriptor = open(f->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  return f->descriptor >= 0 || take_hidden_name(f) ||
         fail(error, OT_IO_ERROR, "%.256s: no file can be made in the folder %.256s: %s", f->path,
              f->folder, strerror(errno));
}

/* False if this user may not give the new file all that the old one has. */
static bool inherit_attributes(atomic_file *f, const struct stat *old) {
  bool has_all = !fchown(f->descriptor, old->st_uid, old->st_gid);
  has_all &= !fchmod(f->descriptor, old->st_mode & (has_all ? 0777 : 0600));
  ssize_t bytes = listxattr(f->target, f->attribute_names, sizeof f->attribute_names);
  for (const char *name = f->attribute_names; has_all && name - f->attribute_names < bytes;
       name += strlen(name) + 1) {
    ssize_t size = getxattr(f->target, name, f->attribute, sizeof f->attribute);
    /* The system labels a new file itself. */
    has_all = (size >= 0 && !fsetxattr(f->descriptor, name, f->attribute, (size_t)size, 0)) ||
              !strncmp(name, "security.", strlen("security."));
  }
  return has_all;
}

bool write_to_file(void *file, const void *data, size_t bytes, failure *error) {
  atomic_file *f = file;
  for (size_t done = 0; done < bytes;) {
    ssize_t written =
        pwrite(f->descriptor, (const char *)data + done, bytes - done, f->position + (off_t)done);
    if (written < 0 && errno != EINTR)
      return fail_on_file(f, error);
    done += written > 0 ? (size_t)written : 0;
  }
  f->position += (int64_t)bytes;
  f->bytes = f->position > f->bytes ? f->position : f->bytes;
  return true;
}

int64_t *position_in_file(atomic_file *f) { return &f->position; }

static bool rename_into_place(atomic_file *f) {
  if ((!*f->hidden_name && !take_hidden_name(f)) || rename(f->hidden_name, f->target))
    return false;
  *f->hidden_name = '\0';
  return true;
}

/* The room is reserved first, so that a full disk leaves the old content whole. */
static bool copy_into_place(const atomic_file *f) {
  int old = open(f->target, O_WRONLY | O_CLOEXEC);
  bool done =
      old >= 0 && (!fallocate(old, FALLOC_FL_KEEP_SIZE, 0, f->bytes) || errno == EOPNOTSUPP);
  for (off_t at = 0; done && at < f->bytes;)
    done = sendfile(old, f->descriptor, &at, (size_t)(f->bytes - at)) > 0;
  done = done && !ftruncate(old, f->bytes) && !fsync(old);
  int cause = errno;
  if (old >= 0)
    close(old);
  errno = cause;
  return done;
}

static bool put_in_place(atomic_file *f, bool by_renaming, failure *error) {
  if (fsync(f->descriptor))
    return fail_on_file(f, error);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  bool done = (by_renaming ? rename_into_place(f) : copy_into_place(f)) || fail_on_file(f, error);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return done;
}

static bool write_whole(atomic_file *f, bool (*fill)(atomic_file *, void *, failure *),
                        void *context, failure *error) {
  struct stat old;
  if (!find_target(f))
    return fail_on_file(f, error);
  bool exists = !stat(f->path, &old);
  if (exists && !S_ISREG(old.st_mode))
    return fail(error, OT_IO_ERROR, "%.256s: not a regular file", f->path);
  if (exists && access(f->target, W_OK))
    return fail_on_file(f, error);
  if (!create(f, error))
    return false;
  bool by_renaming = !exists || inherit_attributes(f, &old);
  return fill(f, context, error) && put_in_place(f, by_renaming, error);
}

bool replace_file(const char *path, bool (*fill)(atomic_file *, void *, failure *), void *context,
                  failure *error) {
  atomic_file *f = calloc(1, sizeof *f);
  if (!f)
    return fail_host_memory(error);
  f->path = path;
  f->descriptor = -1;
  bool done = write_whole(f, fill, context, error);
  if (f->descriptor >= 0)
    close(f->descriptor);
  if (*f->hidden_name)
    unlink(f->hidden_name);
  free(f);
  return done;
}
