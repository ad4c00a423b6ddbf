/* The public transforms, and their frequencies. */
#include "kernels/fft/fft.h"
#include "api/composite.h"
#include "cpu/float_mode.h"

#include <math.h>

/* The first axis goes from the input to the result, and the others are then done in place. */
typedef struct {
  int count;
  int axes[OT_MAX_RANK];
  int64_t lengths[OT_MAX_RANK];
  bool is_inverse;
  ot_fft_norm norm;
} transform;

static double scale_of(const transform *t, int64_t length) {
  if (t->norm == OT_NORM_ORTHO)
    return 1 / sqrt((double)length);
  return t->is_inverse == (t->norm == OT_NORM_BACKWARD) ? 1 / (double)length : 1;
}

static bool run_transform(const node *n, const view *destination, failure *error) {
  const transform *t = n->parameters;
  for (int i = 0; i < t->count; i++) {
    fft_work w = {i ? *destination : view_of(n->inputs[0]),
                  *destination,
                  t->axes[i],
                  t->lengths[i],
                  t->is_inverse,
                  scale_of(t, t->lengths[i])};
    if (!launch_fft(&n->queue->stream, &w, error))
      return false;
  }
  return true;
}

/* The first axis of the result has `first_dim`. The kernel pads that one itself. */
static ot_tensor *new_transform(ot_scope *s, ot_tensor *x, const transform *t, int64_t first_dim,
                                ot_dtype dtype) {
  static const node_kind kind = {.run = run_transform};
  int64_t widths[2 * OT_MAX_RANK] = {0};
  bool pads = false;
  for (int i = 0; i < t->count && x; i++) {
    x = first_along(s, x, t->axes[i], t->lengths[i]);
    if (i)
      pads |= (widths[2 * t->axes[i] + 1] = t->lengths[i] - ot_dim(x, t->axes[i])) != 0;
  }
  if (x && pads)
    x = ot_pad(s, x, widths, 2 * ot_rank(x), INTEGER(s, 0));
  if (!x || !t->count)
    return as_dtype(s, x, dtype);
  layout shape = x->layout;
  shape.dims[t->axes[0]] = first_dim;
  return check_shape(s, &shape)
             ? new_result(s, &(node_request){&kind, &x, 1, t, sizeof *t}, dtype, &shape)
             : NULL;
}

static void move_to_front(transform *t, int i) {
  int axis = t->axes[i];
  int64_t length = t->lengths[i];
  t->axes[i] = t->axes[0];
  t->lengths[i] = t->lengths[0];
  t->axes[0] = axis;
  t->lengths[0] = length;
}

/* The longest axis goes first: in place, its several passes would need room. */
static ot_tensor *complex_transform(ot_scope *s, ot_tensor *x, transform t, ot_dtype dtype) {
  for (int i = 1; i < t.count; i++)
    if (t.lengths[i] > t.lengths[0] || (t.lengths[i] == t.lengths[0] && t.axes[i] < t.axes[0]))
      move_to_front(&t, i);
  return new_transform(s, x, &t, t.lengths[0], dtype);
}

typedef enum { COMPLEX, FROM_REAL, TO_REAL } transform_kind;

static bool read_transform(ot_scope *s, const ot_tensor *x, const int64_t *axes, int64_t count,
                           const ot_fft_options *options, transform_kind kind, transform *t) {
  uint32_t mask;
  if (!read_axes(s, axes, count, x->layout.rank, &mask))
    return false;
  t->count = __builtin_popcount(mask);
  t->norm = options ? options->norm : OT_NORM_BACKWARD;
  if (t->norm < OT_NORM_BACKWARD || t->norm > OT_NORM_FORWARD)
    return refuse(s, "%d is not a norm", t->norm);
  if (!t->count && kind != COMPLEX)
    return refuse(s, "a real transform needs an axis");
  for (int i = 0; i < t->count; i++) {
    read_axis(s, axes ? axes[i] : i, x->layout.rank, &t->axes[i]);
    int64_t dim = x->layout.dims[t->axes[i]],
            given = options && options->lengths ? options->lengths[i] : 0;
    t->lengths[i] = given ? given : kind == TO_REAL && i == t->count - 1 ? 2 * (dim - 1) : dim;
    if (!is_fft_length(t->lengths[i]))
      return refuse(s, "axis %d of shape %s cannot have a transform of length %lld", t->axes[i],
                    format_dims(&x->layout).text, (long long)t->lengths[i]);
  }
  return true;
}

static ot_tensor *transformed(ot_scope *s, const char *function, ot_tensor *x, const int64_t *axes,
                              int64_t count, const ot_fft_options *options, transform_kind kind,
                              bool is_inverse) {
  transform t = {.is_inverse = is_inverse};
  if (!begin_unary(s, function, x, kind == FROM_REAL ? FLOATS : INEXACT) ||
      !read_transform(s, x, axes, count, options, kind, &t) || !(s = begin_parts(s)))
    return NULL;
  ot_dtype dtype = part_dtype(x->dtype) == OT_F64 ? OT_C128 : OT_C64;
  x = is_complex(x->dtype) ? x : as_dtype(s, x, part_dtype(dtype));
  if (kind == COMPLEX)
    return end_parts(s, complex_transform(s, x, t, dtype));
  transform others = t;
  move_to_front(&t, --others.count);
  int64_t length = t.lengths[0];
  if (kind == FROM_REAL)
    return end_parts(s, new_transform(s, x, &t, length / 2 + 1, dtype));
  t.count = 1;
  x = complex_transform(s, first_along(s, x, t.axes[0], length / 2 + 1), others, dtype);
  return end_parts(s, new_transform(s, x, &t, length, part_dtype(dtype)));
}

ot_tensor *ot_fft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                  const ot_fft_options *options) {
  return transformed(s, __func__, x, axes, count, options, COMPLEX, false);
}

ot_tensor *ot_ifft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                   const ot_fft_options *options) {
  return transformed(s, __func__, x, axes, count, options, COMPLEX, true);
}

ot_tensor *ot_rfft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                   const ot_fft_options *options) {
  return transformed(s, __func__, x, axes, count, options, FROM_REAL, false);
}

ot_tensor *ot_irfft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                    const ot_fft_options *options) {
  return transformed(s, __func__, x, axes, count, options, TO_REAL, true);
}

static ot_tensor *shifted(ot_scope *s, const char *function, ot_tensor *x, const int64_t *axes,
                          int64_t count, int64_t sign) {
  uint32_t mask;
  if (!begin_call_on(s, function, x) || !read_axes(s, axes, count, x->layout.rank, &mask) ||
      !(s = begin_parts(s)))
    return NULL;
  int64_t shifts[OT_MAX_RANK], all[OT_MAX_RANK], rank = x->layout.rank;
  for (int axis = 0; axis < rank; axis++)
    shifts[all[axis] = axis] = mask >> axis & 1 ? sign * (x->layout.dims[axis] / 2) : 0;
  return end_parts(s, rank ? ot_roll(s, x, shifts, rank, all, rank) : x);
}

ot_tensor *ot_fftshift(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count) {
  return shifted(s, __func__, x, axes, count, 1);
}

ot_tensor *ot_ifftshift(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count) {
  return shifted(s, __func__, x, axes, count, -1);
}

static ot_tensor *frequencies(ot_scope *s, const char *function, int64_t n, double spacing,
                              ot_dtype dtype, bool is_real) {
  if (!begin_call(s, function))
    return NULL;
  USE_DEFAULT_FLOATS;
  if (n < 1 || spacing == 0 || !is_real_float(dtype))
    return refuse(s, "%lld samples that are %g apart have no frequencies in %s", (long long)n,
                  spacing, dtype_name(dtype)),
           NULL;
  if (!(s = begin_parts(s)))
    return NULL;
  ot_tensor *k = ot_arange_int(s, 0, is_real ? n / 2 + 1 : n, 1, OT_I64);
  if (!is_real)
    k = ot_where(s, ot_less(s, k, INTEGER(s, n - n / 2)), k, ot_subtract(s, k, INTEGER(s, n)));
  return end_parts(
      s, as_dtype(s, ot_multiply(s, ot_cast(s, k, OT_F64), ot_scalar(s, 1 / ((double)n * spacing))),
                  dtype));
}

ot_tensor *ot_fftfreq(ot_scope *s, int64_t n, double spacing, ot_dtype dtype) {
  return frequencies(s, __func__, n, spacing, dtype, false);
}

ot_tensor *ot_rfftfreq(ot_scope *s, int64_t n, double spacing, ot_dtype dtype) {
  return frequencies(s, __func__, n, spacing, dtype, true);
}
