#include "kernels/index/segment_reduce.h"
#include "api/reduce/reduce.h"
#include "api/scatter/scattered.h"

typedef struct {
  const char *op;
  int64_t first_row, all_rows, combine;
} segment_parameters;

static bool run_segments(const node *n, formula *f, const view *destination,
                         deferred_errors *errors, failure *error) {
  const segment_parameters *p = n->parameters;
  index_fault kind = {.op = p->op, .dim = p->all_rows, .is_segment = true};
  segment_work w = {(ot_combine)p->combine, view_of(n->inputs[1]),
                    p->first_row,           p->all_rows,
                    destination->base,      defer_error(n->queue, &kind, errors)};
  return launch_segment_reduce(&n->queue->stream, f, &w, error);
}

/* What one formula cannot index is halved: by its rows, unless those are few. */
static ot_tensor *reduce_rows(ot_scope *s, ot_tensor *x, ot_tensor *offsets, segment_parameters p) {
  enum { MAX_HALVED_WIDTH = 1 << 15 };
  static const node_kind kind = {
      .run_fused = run_segments, .fused_inputs = 1, .needs_own_memory = true};
  if (!x || !offsets)
    return NULL;
  layout shape = x->layout;
  shape.dims[0] = ot_size(offsets) - 1;
  if (ot_size(x) <= MAX_FORMULA_ELEMENTS)
    return check_shape(s, &shape)
               ? new_result(s, &(node_request){&kind, OT_TENSORS(x, offsets), &p, sizeof p},
                            x->dtype, &shape)
               : NULL;
  int axis = ot_size(x) / ot_dim(x, 0) > MAX_HALVED_WIDTH;
  while (axis && shape.dims[axis] == 1)
    axis++;
  int64_t half = ot_dim(x, axis) / 2;
  ot_tensor *first = reduce_rows(s, first_along(s, x, axis, half), offsets, p);
  p.first_row += axis ? 0 : half;
  ot_tensor *second = reduce_rows(s, ot_slice(s, x, axis, half, OT_END, 1), offsets, p);
  return axis ? ot_concat(s, OT_TENSORS(first, second), axis)
              : APPLY(s, operation_of((ot_combine)p.combine), first, second);
}

ot_tensor *ot_segment_reduce(ot_scope *s, ot_tensor *x, ot_tensor *offsets, ot_combine combine) {
  if (!begin_call_on(s, __func__, x) || !check_operand(s, offsets, "offsets") ||
      !check_integers(s, offsets, "the offsets"))
    return NULL;
  bool is_extreme = combine == OT_COMBINE_MAX || combine == OT_COMBINE_MIN;
  ot_dtype dtype = is_extreme ? x->dtype : total_dtype(x->dtype), wide = combined_dtype(dtype);
  if (!x->layout.rank || offsets->layout.rank != 1 || !ot_size(offsets))
    refuse(s, "x has shape %s and offsets %s, but x needs rows, and offsets a list of at least one",
           format_dims(&x->layout).text, format_dims(&offsets->layout).text);
  else if (combine == OT_COMBINE_SET)
    refuse(s, "a segment cannot be reduced by OT_COMBINE_SET");
  if (s->error.status != OT_OK || !check_combine(s, combine, dtype) || !(s = begin_parts(s)))
    return NULL;
  segment_parameters p = {s->error.context, 0, ot_dim(x, 0), combine};
  /* A formula needs a row, which no good segment reaches. */
  if (!p.all_rows) {
    layout row = x->layout;
    row.dims[0] = 1;
    x = ot_full(s, 0, wide, row.dims, row.rank);
  }
  offsets = as_dense(s, offsets->dtype == OT_I32 ? offsets : as_dtype(s, offsets, OT_I64));
  ot_tensor *totals = reduce_rows(s, as_dtype(s, x, wide), offsets, p);
  if (wide != dtype && !is_floating(dtype))
    totals =
        ot_clip(s, totals, INTEGER(s, integer_min(dtype)), INTEGER(s, (int64_t)integer_max(dtype)));
  return as_snapshot(end_parts(s, as_dtype(s, totals, dtype)));
}
