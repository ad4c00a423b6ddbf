#include "api/composite.h"

static bool check_count(ot_scope *s, int64_t least) {
  return least >= 0 || refuse(s, "a count of repeats is %lld, which is negative", (long long)least);
}

/* As a matrix's rows, the repeats are a broadcast. */
static ot_tensor *repeat_evenly(ot_scope *s, ot_tensor *x, int64_t times, int axis) {
  layout shape = x->layout, stretched = x->layout;
  if (!check_count(s, times))
    return NULL;
  if (__builtin_mul_overflow(shape.dims[axis], times, &shape.dims[axis]))
    return refuse(s, "%lld repeats are too many", (long long)times), NULL;
  if (stretched.rank == OT_MAX_RANK) {
    ot_tensor *places = ot_arange_int(s, 0, shape.dims[axis], 1, OT_I64);
    return ot_take(s, x, ot_floor_divide(s, places, INTEGER(s, times)), axis);
  }
  insert_axis(&stretched, axis + 1, times, 0);
  return with_dims(s, stretch_to(s, ot_expand_dims(s, x, axis + 1), &stretched), &shape);
}

static ot_tensor *repeat_each(ot_scope *s, ot_tensor *x, ot_tensor *repeats, int axis) {
  ot_tensor *counts = ot_cast(s, repeats, OT_I64), *ends = ot_cumulative_sum(s, counts, 0, 0);
  /* A sum that overflows is negative somewhere. */
  int64_t found[3] = {0};
  if (ot_size(repeats))
    ot_to_host(s,
               ot_pack(s,
                       OT_TENSORS(ot_min(s, counts, OT_ALL_AXES, 0),
                                  ot_min(s, ends, OT_ALL_AXES, 0), ot_chip(s, ends, 0, -1)),
                       0),
               found, sizeof found);
  if (check_count(s, found[0]) && found[1] < 0)
    refuse(s, "the repeats are too many");
  return ot_take(s, x, ot_searchsorted(s, ends, ot_arange_int(s, 0, found[2], 1, OT_I64), OT_RIGHT),
                 axis);
}

ot_tensor *ot_repeat(ot_scope *s, ot_tensor *x, ot_tensor *repeats, int64_t axis) {
  int along;
  if (!begin_call_on(s, __func__, x) || !check_operand(s, repeats, "repeats") ||
      !check_integers(s, repeats, "the repeats") || !read_axis(s, axis, x->layout.rank, &along))
    return NULL;
  if (repeats->layout.rank > 1 || (ot_size(repeats) != 1 && ot_size(repeats) != ot_dim(x, axis)))
    return refuse(s, "repeats of shape %s do not fit axis %d of shape %s",
                  format_dims(&repeats->layout).text, along, format_dims(&x->layout).text),
           NULL;
  if (!(s = begin_parts(s)))
    return NULL;
  if (ot_size(repeats) != 1)
    return end_parts(s, repeat_each(s, x, repeats, along));
  return end_parts(
      s, repeat_evenly(s, x,
                       repeats->adaptable ? (int64_t)repeats->scalar_bits : ot_item_int(s, repeats),
                       along));
}
