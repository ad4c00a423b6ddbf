/* Sliding windows as a view, and copies of them. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/move/pad.h"
#include "api/windows/window.h"
#include "kernels/copy/copy.h"
#include "schedule/add_node.h"

/* A view of up to twice the usual rank: an axis of `positions` for each of the tensor's, and then
   the window's own. */
typedef struct {
  layout positions, inside;
} windows;

/* Returns the tensor, padded if need be, on whose storage they lie. */
static ot_tensor *lay_windows(ot_scope *s, ot_tensor *x, const window *w, windows *laid) {
  int64_t widths[OT_MAX_RANK][2];
  for (int axis = 0; axis < x->layout.rank; axis++) {
    widths[axis][0] = w->along[axis].before;
    widths[axis][1] = w->along[axis].after;
  }
  if (w->pads && !(x = pad_tensor(s, x, widths[0], real_constant(s, 0, x->dtype))))
    return NULL;
  x->read_only |= w->pads;
  *laid = (windows){x->layout, {.rank = w->count}};
  for (int i = 0; i < w->count; i++) {
    int axis = w->axes[i];
    const sliding *a = &w->along[axis];
    int64_t step = x->layout.strides[axis] * a->dilation;
    laid->positions.dims[axis] = a->positions;
    laid->positions.strides[axis] *= a->stride;
    laid->positions.offset += w->flips ? (a->size - 1) * step : 0;
    laid->inside.dims[i] = a->size;
    laid->inside.strides[i] = w->flips ? -step : step;
  }
  return x;
}

ot_tensor *ot_sliding_window_view(ot_scope *s, ot_tensor *x, const int64_t *axes,
                                  const int64_t *sizes, int64_t count,
                                  const ot_convolve_options *options) {
  window w;
  windows laid;
  if (!begin_call_on(s, __func__, x) ||
      !read_window(s, &x->layout, axes, sizes, count, options, &w) ||
      !check_rank(s, x->layout.rank + count) || !(x = lay_windows(s, x, &w, &laid)))
    return NULL;
  layout l = laid.positions;
  for (int i = 0; i < count; i++)
    insert_axis(&l, l.rank, laid.inside.dims[i], laid.inside.strides[i]);
  return check_shape(s, &l) ? new_view(s, x, &l) : NULL;
}

/* The window's axes are neighbours in the input, from `first` on. */
typedef struct {
  windows laid;
  int first;
} patch_parameters;

static bool run_patches(const node *n, const view *destination, failure *error) {
  const patch_parameters *p = n->parameters;
  const layout *positions = &p->laid.positions, *inside = &p->laid.inside;
  const int64_t *to = destination->layout.strides;
  view from = view_of(n->inputs[0]);
  from.layout.offset = positions->offset;
  int64_t size = dtype_size(n->dtype), patch_stride = to[p->first] * size;
  strided_copy c = {.from = (uintptr_t)first_element(&from),
                    .to = (uintptr_t)first_element(destination),
                    .run = size};
  for (int axis = positions->rank; axis--;) {
    int i = axis - p->first;
    bool slides = i >= 0 && i < inside->rank;
    int64_t own_stride = to[axis + (i >= 0)] * size;
    c.axes[c.rank++] = (copy_axis){positions->dims[axis], positions->strides[axis] * size,
                                   slides ? patch_stride : own_stride};
    if (slides) {
      c.axes[c.rank++] = (copy_axis){inside->dims[i], inside->strides[i] * size, own_stride};
      patch_stride *= positions->dims[axis];
    }
  }
  return launch_copy(&n->queue->stream, &c, error);
}

/* The window has `rank` axes, and `channels` more follow them. */
static ot_tensor *extract(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count, int rank,
                          int channels, const ot_convolve_options *options) {
  static const node_kind kind = {.run = run_patches};
  patch_parameters p = {.first = x->layout.rank - rank - channels};
  if (p.first < 0)
    refuse(s, "x is %s, but needs at least %d axes", format_dims(&x->layout).text, rank + channels);
  else if (count != rank)
    refuse(s, "%lld sizes were given for %d axes", (long long)count, rank);
  int64_t axes[OT_MAX_RANK];
  for (int i = 0; i < rank; i++)
    axes[i] = p.first + i;
  window w;
  if (s->error.status != OT_OK || !check_rank(s, x->layout.rank + 1) ||
      !read_window(s, &x->layout, axes, sizes, count, options, &w) ||
      !(x = lay_windows(s, x, &w, &p.laid)))
    return NULL;
  layout shape = x->layout;
  insert_axis(&shape, p.first, 1, 0);
  for (int i = 0; i < rank; i++) {
    shape.dims[p.first] *= p.laid.positions.dims[p.first + i];
    shape.dims[p.first + 1 + i] = sizes[i];
  }
  return check_shape(s, &shape)
             ? new_result(s, &(node_request){&kind, &x, 1, &p, sizeof p}, x->dtype, &shape)
             : NULL;
}

ot_tensor *ot_extract_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                              const ot_convolve_options *options) {
  return begin_call_on(s, __func__, x) ? extract(s, x, sizes, count, x->layout.rank, 0, options)
                                       : NULL;
}

ot_tensor *ot_extract_image_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                                    const ot_convolve_options *options) {
  return begin_call_on(s, __func__, x) ? extract(s, x, sizes, count, 2, 1, options) : NULL;
}

ot_tensor *ot_extract_volume_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                                     const ot_convolve_options *options) {
  return begin_call_on(s, __func__, x) ? extract(s, x, sizes, count, 3, 1, options) : NULL;
}
