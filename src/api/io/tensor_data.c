#include "api/io/tensor_data.h"
#include "api/tensor/access.h"
#include "base/divisor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int64_t read_descriptor(source *from, void *to, size_t bytes) {
  ssize_t got;
  do
    got = pread(*(int *)from->handle, to, bytes, from->position);
  while (got < 0 && errno == EINTR);
  if (got < 0)
    fail(from->error, OT_IO_ERROR, "%s", strerror(errno));
  return got;
}

bool has_bytes(source *from, int64_t bytes, const char *part) {
  return bytes <= from->left ||
         fail(from->error, OT_IO_ERROR, "truncated: its %s needs %lld bytes, and %lld are left",
              part, (long long)bytes, (long long)from->left);
}

bool read_exactly(source *from, void *to, size_t bytes, const char *part) {
  if (!has_bytes(from, (int64_t)bytes, part))
    return false;
  for (size_t done = 0; done < bytes;) {
    int64_t got = from->read(from, (char *)to + done, bytes - done);
    if (got <= 0)
      return !got && fail(from->error, OT_IO_ERROR, "truncated while read");
    done += (size_t)got;
    from->position += got;
    from->left -= got;
  }
  return true;
}

int open_to_read(const char *path, int64_t *bytes, failure *error) {
  /* Without O_NONBLOCK, opening a pipe would hang. */
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (descriptor >= 0 && !fstat(descriptor, &status) && S_ISREG(status.st_mode)) {
    *bytes = status.st_size;
    return descriptor;
  }
  fail(error, OT_IO_ERROR, "%s", descriptor < 0 ? strerror(errno) : "not a regular file");
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

static void reverse_each(char *data, size_t bytes, size_t size) {
  for (char *number = data; number < data + bytes; number += size)
    for (char *low = number, *high = number + size - 1; low < high; low++, high--) {
      char old = *low;
      *low = *high;
      *high = old;
    }
}

static bool fill_storage(source *from, const stored_tensor *stored, storage *st) {
  char *slab = malloc(st->bytes < SLAB_BYTES ? st->bytes + 1 : SLAB_BYTES);
  bool done = slab || fail_host_memory(from->error);
  for (size_t at = 0; slab && at < st->bytes && done; at += SLAB_BYTES) {
    size_t bytes = st->bytes - at < SLAB_BYTES ? st->bytes - at : SLAB_BYTES;
    done = read_exactly(from, slab, bytes, "data");
    if (done && stored->big_endian)
      reverse_each(slab, bytes, dtype_size(part_dtype(stored->dtype)));
    done = done && stream_upload(&st->queue->stream, st->data + at, slab, bytes, from->error);
  }
  free(slab);
  return done;
}

ot_tensor *read_tensor_data(ot_scope *s, source *from, const stored_tensor *stored) {
  if (is_too_large(&stored->shape)) {
    fail(from->error, OT_IO_ERROR, "shape %s is absurdly large", format_dims(&stored->shape).text);
    return NULL;
  }
  if (!has_bytes(from, bytes_in(&stored->shape, stored->dtype), "data"))
    return NULL;
  ot_tensor *x = new_allocated_tensor(s, stored->dtype, &stored->shape);
  if (!x || !fill_storage(from, stored, x->storage))
    return NULL;
  int64_t stride = 1;
  for (int axis = 0; axis < x->layout.rank && stored->fortran_order; axis++) {
    x->layout.strides[axis] = stride;
    stride *= x->layout.dims[axis];
  }
  return x;
}

bool is_column_major(const layout *l) {
  int64_t last_stride = 0, axes = 0;
  for (int axis = 0; axis < l->rank; axis++) {
    if (l->dims[axis] == 1)
      continue;
    if (!l->dims[axis] || l->strides[axis] <= last_stride)
      return false;
    last_stride = l->strides[axis];
    axes++;
  }
  return axes > 1;
}

layout with_axes_reversed(const layout *l) {
  layout reversed = *l;
  for (int axis = 0; axis < l->rank; axis++) {
    reversed.dims[axis] = l->dims[l->rank - 1 - axis];
    reversed.strides[axis] = l->strides[l->rank - 1 - axis];
  }
  return reversed;
}

typedef struct {
  const sink *to;
  ot_queue *queue;
  char *slab;
} saving;

/* In row-major order. The axes before `axis` have one element. */
static bool write_view(const saving *job, view v, int axis) {
  int64_t bytes = bytes_in(&v.layout, v.dtype);
  if (bytes <= SLAB_BYTES)
    return download_view(job->queue, &v, job->slab, job->to->error) &&
           job->to->write(job->to->handle, job->slab, (size_t)bytes, job->to->error);
  int64_t dim = v.layout.dims[axis], step = max_i64(SLAB_BYTES / (bytes / dim), 1);
  for (int64_t at = 0; at < dim; at += step) {
    v.layout.dims[axis] = min_i64(step, dim - at);
    if (!write_view(job, v, axis + 1))
      return false;
    v.layout.offset += step * v.layout.strides[axis];
  }
  return true;
}

bool write_tensor_data(const sink *to, const ot_tensor *x, bool fortran_order) {
  view whole = view_of(x);
  if (fortran_order)
    whole.layout = with_axes_reversed(&x->layout);
  saving job = {to, x->storage->queue, malloc((size_t)min_i64(bytes_of(x) + 1, SLAB_BYTES))};
  bool done = job.slab ? write_view(&job, whole, 0) : fail_host_memory(to->error);
  free(job.slab);
  return done;
}
