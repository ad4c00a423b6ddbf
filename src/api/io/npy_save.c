#include "api/checks.h"
#include "api/io/atomic_file.h"
#include "api/io/npy_header.h"
#include "api/tensor/access.h"
#include "base/divisor.h"
#include "schedule/evaluate.h"

#include <omptensor/io.h>
#include <stdlib.h>

typedef struct {
  ot_tensor *x;
  char *slab;
} saving;

static int64_t bytes_in(const view *v) { return element_count(&v->layout) * dtype_size(v->dtype); }

/* In row-major order, a slab at a time. The axes before `axis` have one element. */
static bool append_view(atomic_file *file, const saving *job, view v, int axis, failure *error) {
  int64_t bytes = bytes_in(&v);
  if (bytes <= NPY_SLAB_BYTES)
    return download_view(job->x->storage->queue, &v, job->slab, error) &&
           append_to_file(file, job->slab, (size_t)bytes, error);
  int64_t dim = v.layout.dims[axis], step = max_i64(NPY_SLAB_BYTES / (bytes / dim), 1);
  for (int64_t at = 0; at < dim; at += step) {
    v.layout.dims[axis] = min_i64(step, dim - at);
    if (!append_view(file, job, v, axis + 1, error))
      return false;
    v.layout.offset += step * v.layout.strides[axis];
  }
  return true;
}

static bool append_tensor(atomic_file *file, void *context, failure *error) {
  const saving *job = context;
  buffer header = {0};
  format_npy_header(job->x->dtype, &job->x->layout, &header);
  bool done = header.failed ? fail_host_memory(error)
                            : append_to_file(file, header.data, header.size, error);
  buffer_free(&header);
  return done && append_view(file, job, view_of(job->x), 0, error);
}

ot_status ot_save_npy(ot_scope *s, ot_tensor *x, const char *path) {
  if (!begin_call_on(s, __func__, x) || !check_path(s, path) || !check_not_recording(s))
    return ot_scope_status(s);
  if (x->dtype == OT_BF16) {
    refuse(s, "the .npy format has no bf16; ot_cast x to f32, which loses nothing");
    return s->error.status;
  }
  view whole = view_of(x);
  saving job = {x, malloc((size_t)min_i64(bytes_in(&whole) + 1, NPY_SLAB_BYTES))};
  ot_queue *q = defer_callbacks(s->queue);
  if (!job.slab)
    fail_host_memory(&s->error);
  else if (evaluate_to_read(x, &s->error))
    replace_file(path, append_tensor, &job, &s->error);
  free(job.slab);
  resume_callbacks(q);
  return s->error.status;
}
