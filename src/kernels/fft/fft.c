/* A length with a prime factor above 7 becomes a convolution with a chirp, by Bluestein's method.
 */
#include "kernels/fft/fft.h"
#include "kernels/fft/passes.h"

#include <stdlib.h>

/* Lines that need room go in batches of about this size, which bounds the extra memory. */
enum { MAX_BATCH_BYTES = 256 << 20 };

typedef struct {
  fft_passes passes;
  fft_operand from, to;
  double scale;
  uint64_t chirp, chirp_spectrum; /* 0 for a smooth length */
  int halved;                     /* axis */
} transform;

bool is_fft_length(int64_t length) {
  return length > 0 && length <= (is_smooth(length) ? MAX_FFT_LENGTH : MAX_CHIRP_LENGTH);
}

/* Twos are the quickest factors, so it is a small odd one times a power of two, 4 at least. */
static int64_t convolved_length(int64_t length) {
  int64_t best = INT64_MAX;
  for (int64_t odd = 1; odd <= 7; odd += 2) {
    int64_t padded = odd;
    while (padded < 2 * length - 1)
      padded *= 2;
    best = min_i64(best, padded);
  }
  return best;
}

static bool convolve_with_chirp(const transform *t) {
  fft_operand from = t->from, to = t->to;
  from.factors = to.factors = t->chirp;
  to.conjugates = !to.conjugates;
  return run_convolution(&t->passes, &from, t->chirp_spectrum, &to, t->scale);
}

static void advance_batch(void *work, int64_t steps) {
  transform *t = work;
  t->from.v.layout.offset += steps * t->from.v.layout.strides[t->halved];
  t->to.v.layout.offset += steps * t->to.v.layout.strides[t->halved];
}

static bool run_batch(void *work) {
  transform *t = work;
  const fft_passes *p = &t->passes;
  layout *shape = &t->to.v.layout, batch = *shape;
  batch.dims[p->axis] = 1;
  int order[OT_MAX_RANK], rank = order_by_strides(&batch, batch.strides, order), outer = t->halved;
  /* Columns stay side by side. */
  if (!rank || (t->chirp ? p->convolves : needs_no_room(p, &t->from, &t->to)) ||
      (double)element_count(&batch) * (double)p->length * dtype_size(p->dtype) <=
          (int)MAX_BATCH_BYTES ||
      batch.dims[order[rank - 1]] * llabs(batch.strides[order[rank - 1]]) <= 32)
    return t->chirp ? convolve_with_chirp(t) : run_passes(p, &t->from, &t->to, t->scale);
  t->halved = order[rank - 1];
  bool done = run_in_halves(&shape->dims[t->halved], (halving){run_batch, advance_batch, t});
  t->halved = outer;
  return done;
}

static bool run_with_chirp(transform *t, int64_t length) {
  const fft_passes *p = &t->passes;
  uint64_t padded = (uint64_t)p->length, n = (uint64_t)length;
  block *tables = pool_acquire(p->stream, (padded + n) * dtype_size(p->dtype), p->error);
  if (!tables)
    return false;
  roots_plan roots = {.tables = {{(uintptr_t)tables->data, padded, 2 * n, 0, WRAPPED_SQUARES},
                                 {0, n, 2 * n, 0, SQUARES}}};
  fft_operand wrapped = {.v = {tables->data, p->dtype, {.rank = p->axis + 1}}};
  for (int axis = 0; axis <= p->axis; axis++) {
    wrapped.v.layout.dims[axis] = axis == p->axis ? p->length : 1;
    wrapped.v.layout.strides[axis] = 1;
  }
  bool done = launch_roots(p, &roots) && run_passes(p, &wrapped, &wrapped, 1 / (double)padded);
  t->chirp_spectrum = roots.tables[0].address;
  t->chirp = roots.tables[1].address;
  done = done && run_batch(t);
  pool_release(p->stream, tables);
  return done;
}

static bool is_in_columns(const view *v, int axis) {
  int order[OT_MAX_RANK];
  return order_by_strides(&v->layout, v->layout.strides, order) && order[0] != axis;
}

bool launch_fft(stream *s, const fft_work *w, failure *error) {
  bool gives_real = !is_complex(w->to.dtype), smooth = is_smooth(w->length);
  transform t = {{s, error, gives_real ? w->from.dtype : w->to.dtype, w->axis,
                  .length = smooth ? w->length : convolved_length(w->length), !smooth},
                 {w->from, 0, gives_real ? w->length : 0, w->is_inverse},
                 {w->to, 0, 0, w->is_inverse},
                 .scale = w->scale};
  t.from.v.layout.dims[w->axis] = min_i64(t.from.v.layout.dims[w->axis], w->length);
  bool done =
      begin_passes(&t.passes, is_in_columns(&w->from, w->axis) || is_in_columns(&w->to, w->axis)) &&
      (smooth ? run_batch(&t) : run_with_chirp(&t, w->length));
  end_passes(&t.passes);
  return done;
}
