#include "api/windows/window.h"
#include "api/checks.h"
#include "base/divisor.h"

static bool check_amount(ot_scope *s, const char *name, int axis, int64_t amount, int64_t least) {
  return (amount >= least && amount <= MAX_ELEMENTS) ||
         refuse(s, "the %s on axis %d is %lld, outside [%lld, 2^56]", name, axis, (long long)amount,
                (long long)least);
}

static bool slide(ot_scope *s, int axis, int64_t dim, ot_padding padding, sliding *a) {
  int64_t span;
  if (!check_amount(s, "window's size", axis, a->size, 1) ||
      !check_amount(s, "stride", axis, a->stride, 1) ||
      !check_amount(s, "dilation", axis, a->dilation, 1) ||
      !check_amount(s, "padding", axis, a->before, 0) ||
      !check_amount(s, "padding", axis, a->after, 0))
    return false;
  if (__builtin_mul_overflow(a->size - 1, a->dilation, &span) || span++ >= MAX_ELEMENTS)
    return refuse(s, "the dilated window on axis %d spans more than 2^56", axis);
  if (padding == OT_PADDING_SAME) {
    a->positions = ceil_div(dim, a->stride);
    int64_t total = dim ? max_i64(0, (a->positions - 1) * a->stride + span - dim) : 0;
    a->before = total / 2;
    a->after = total - a->before;
    return true;
  }
  int64_t padded = a->before + dim + a->after;
  a->positions = span > padded ? 0 : (padded - span) / a->stride + 1;
  return span <= padded + 1 ||
         refuse(s, "the window spans %lld on axis %d, which has %lld with its padding",
                (long long)span, axis, (long long)padded);
}

static bool check_padding(ot_scope *s, const ot_convolve_options *o) {
  if (o->padding < OT_PADDING_VALID || o->padding > OT_PADDING_EXPLICIT)
    return refuse(s, "%d is not a kind of padding", o->padding);
  return (o->padding == OT_PADDING_EXPLICIT) == (o->widths != NULL) ||
         refuse(s, "widths and OT_PADDING_EXPLICIT must be given together");
}

bool read_window(ot_scope *s, const layout *x, const int64_t *axes, const int64_t *sizes,
                 int64_t count, const ot_convolve_options *options, window *w) {
  ot_convolve_options o;
  uint32_t distinct;
  if (!read_options(s, options, &o, sizeof o) || !check_padding(s, &o) ||
      !check_list(s, axes, count, "axes") || !check_list(s, sizes, count, "sizes") ||
      !read_axes(s, axes, count, x->rank, &distinct))
    return false;
  *w = (window){.count = (int)count, .flips = o.flip != 0};
  for (int axis = 0; axis < x->rank; axis++)
    w->along[axis] = (sliding){1, 1, 1, 0, 0, x->dims[axis]};
  for (int64_t i = 0; i < count; i++) {
    int axis = w->axes[i] = (int)(axes[i] + x->rank) % x->rank;
    sliding *a = &w->along[axis];
    *a = (sliding){sizes[i],
                   o.strides ? o.strides[i] : 1,
                   o.dilations ? o.dilations[i] : 1,
                   o.widths ? o.widths[2 * i] : 0,
                   o.widths ? o.widths[2 * i + 1] : 0,
                   0};
    if (!slide(s, axis, x->dims[axis], o.padding, a))
      return false;
    w->pads |= a->before || a->after;
    /* What is never stepped over must not overflow a stride. */
    a->stride = a->positions > 1 ? a->stride : 1;
    a->dilation = a->size > 1 ? a->dilation : 1;
  }
  return true;
}
