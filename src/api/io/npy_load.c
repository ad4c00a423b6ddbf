#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "api/io/file_kind.h"
#include "api/io/npy_header.h"

#include <errno.h>
#include <fcntl.h>
#include <omptensor/io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_HEADER_BYTES = 1 << 16 };

typedef struct {
  int descriptor;
  int64_t left; /* bytes */
  failure error;
} reader;

static bool has_bytes(reader *r, int64_t bytes, const char *part) {
  return bytes <= r->left ||
         fail(&r->error, OT_IO_ERROR, "truncated: its %s needs %lld bytes, and %lld are left", part,
              (long long)bytes, (long long)r->left);
}

static bool read_exactly(reader *r, void *to, size_t bytes, const char *part) {
  if (!has_bytes(r, (int64_t)bytes, part))
    return false;
  r->left -= (int64_t)bytes;
  for (size_t done = 0; done < bytes;) {
    ssize_t got = read(r->descriptor, (char *)to + done, bytes - done);
    if (got == 0 || (got < 0 && errno != EINTR))
      return fail(&r->error, OT_IO_ERROR, "%s", got ? strerror(errno) : "truncated while read");
    done += got > 0 ? (size_t)got : 0;
  }
  return true;
}

static bool read_header(reader *r, npy_header *header) {
  unsigned char start[NPY_MAGIC_BYTES + 2] = {0};
  ssize_t known = pread(r->descriptor, start, NPY_MAGIC_BYTES, 0);
  if (known > 0 && memcmp(start, npy_magic, (size_t)known) != 0)
    return fail(&r->error, OT_IO_ERROR, "not a .npy file: it is %s",
                describe_foreign_file(r->descriptor));
  if (!read_exactly(r, start, sizeof start, "magic string"))
    return false;
  int major = start[NPY_MAGIC_BYTES], minor = start[NPY_MAGIC_BYTES + 1];
  if (major < 1 || major > 3 || minor)
    return fail(&r->error, OT_IO_ERROR, "version %d.%d is not one of 1.0 to 3.0", major, minor);
  uint32_t length = 0;
  if (!read_exactly(r, &length, major == 1 ? 2 : 4, "header length"))
    return false;
  if (length > MAX_HEADER_BYTES)
    return fail(&r->error, OT_IO_ERROR, "a header of %u bytes is above the limit of %d", length,
                MAX_HEADER_BYTES);
  char *text = malloc((size_t)length + 1);
  bool done = text ? read_exactly(r, text, length, "header") &&
                         parse_npy_header(text, length, header, &r->error)
                   : fail_host_memory(&r->error);
  free(text);
  return done;
}

static bool holds_its_data(reader *r, const npy_header *header) {
  if (is_too_large(&header->shape))
    return fail(&r->error, OT_IO_ERROR, "shape %s is absurdly large",
                format_dims(&header->shape).text);
  return has_bytes(r, element_count(&header->shape) * dtype_size(header->dtype), "data");
}

static void reverse_each(char *data, size_t bytes, size_t size) {
  for (char *number = data; number < data + bytes; number += size)
    for (char *low = number, *high = number + size - 1; low < high; low++, high--) {
      char old = *low;
      *low = *high;
      *high = old;
    }
}

static bool read_data(reader *r, const npy_header *header, storage *st) {
  char *slab = malloc(st->bytes < NPY_SLAB_BYTES ? st->bytes + 1 : NPY_SLAB_BYTES);
  bool done = slab || fail_host_memory(&r->error);
  for (size_t at = 0; slab && at < st->bytes && done; at += NPY_SLAB_BYTES) {
    size_t bytes = st->bytes - at < NPY_SLAB_BYTES ? st->bytes - at : NPY_SLAB_BYTES;
    done = read_exactly(r, slab, bytes, "data");
    if (done && header->big_endian)
      reverse_each(slab, bytes, dtype_size(part_dtype(header->dtype)));
    done = done && stream_upload(&st->queue->stream, st->data + at, slab, bytes, &r->error);
  }
  free(slab);
  return done;
}

static ot_tensor *load(ot_scope *s, reader *r) {
  struct stat status;
  if (fstat(r->descriptor, &status) || !S_ISREG(status.st_mode)) {
    fail(&r->error, OT_IO_ERROR, "not a regular file");
    return NULL;
  }
  r->left = status.st_size;
  npy_header header = {0};
  if (!read_header(r, &header) || !holds_its_data(r, &header))
    return NULL;
  ot_tensor *x = new_allocated_tensor(s, header.dtype, &header.shape);
  if (!x || !read_data(r, &header, x->storage))
    return NULL;
  if (!header.fortran_order)
    return x;
  int64_t stride = 1;
  for (int axis = 0; axis < x->layout.rank; stride *= x->layout.dims[axis++])
    x->layout.strides[axis] = stride;
  return new_cast(s, x, x->dtype);
}

ot_tensor *ot_load_npy(ot_scope *s, const char *path) {
  if (!begin_call(s, __func__) || !check_path(s, path) || !check_not_recording(s))
    return NULL;
  /* Without O_NONBLOCK, opening a pipe would hang. */
  reader r = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  ot_tensor *x = NULL;
  if (r.descriptor < 0) {
    fail(&r.error, OT_IO_ERROR, "%s", strerror(errno));
  } else {
    x = load(s, &r);
    close(r.descriptor);
  }
  if (r.error.status != OT_OK)
    fail(&s->error, r.error.status, "%.256s: %s", path, r.error.message);
  return x;
}
