/* nonzero, compress and assignment under a mask. */
#include "api/select.h"
#include "api/move/take.h"
#include "kernels/index/compact_kernel.h"

/* The inputs are a dense mask; then the sums of the counts, unless this counts; and then the line
   of elements, if it takes them. */
static bool run_compact(const node *n, const view *destination, failure *error) {
  view mask = view_of(n->inputs[0]);
  compact_plan plan = {.mask = (uintptr_t)first_element(&mask),
                       .result = (uintptr_t)destination->base,
                       .ends = n->input_count > 1 ? (uintptr_t)n->inputs[1]->storage->data : 0,
                       .length = element_count(&mask.layout),
                       .found = n->layout.dims[0],
                       .size = dtype_size(n->dtype),
                       .rank = n->layout.rank > 1 ? (uint32_t)mask.layout.rank : 1};
  if (n->input_count > 2) {
    view source = view_of(n->inputs[2]);
    plan.source = (uintptr_t)first_element(&source);
    plan.source_stride = source.layout.strides[0] * plan.size;
  }
  for (int axis = 0; axis < mask.layout.rank; axis++)
    plan.dims[axis] = make_wide_divisor((uint64_t)mask.layout.dims[axis]);
  return stream_launch(&n->queue->stream, &compact_kernel, ceil_div(plan.length, COMPACT_TILE),
                       &plan, sizeof plan, NULL, error);
}

/* `shape` has rank 1 for positions or the elements of a `source`, and 2 for indices. Its first dim
   is found here. */
static ot_tensor *compact(ot_scope *s, ot_tensor *mask, ot_tensor *source, ot_dtype dtype,
                          layout shape) {
  static const node_kind kind = {.run = run_compact, .needs_own_memory = true};
  if (!(mask = as_dense(s, mask)))
    return NULL;
  layout tiles = {.rank = 1, .dims = {ceil_div(ot_size(mask), COMPACT_TILE)}};
  ot_tensor *ends = ot_cumulative_sum(
      s, new_result(s, &(node_request){&kind, &mask, 1, NULL, 0}, OT_I32, &tiles), 0, 0);
  shape.dims[0] = ot_size(mask) ? ot_item_int(s, ot_chip(s, ends, 0, -1)) : 0;
  if (s->error.status != OT_OK)
    return NULL;
  ot_tensor *inputs[] = {mask, ends, source};
  return new_result(s, &(node_request){&kind, inputs, source ? 3 : 2, NULL, 0}, dtype, &shape);
}

ot_tensor *true_positions(ot_scope *s, ot_tensor *mask) {
  return compact(s, mask, NULL, position_dtype(ot_size(mask)), (layout){.rank = 1});
}

ot_tensor *ot_nonzero(ot_scope *s, ot_tensor *x) {
  if (!begin_call_on(s, __func__, x) || !check_not_recording(s) || !(s = begin_parts(s)))
    return NULL;
  return end_parts(s, compact(s, as_dtype(s, x, OT_BOOL), NULL, OT_I64,
                              (layout){.rank = 2, .dims = {0, x->layout.rank}}));
}

/* Gives the shape of `x` with the mask's axes as one. */
static bool check_mask(ot_scope *s, const ot_tensor *x, const ot_tensor *mask, layout *merged) {
  if (!check_operand(s, mask, "the mask"))
    return false;
  if (mask->dtype != OT_BOOL)
    return refuse(s, "the mask is %s, but must be bool", dtype_name(mask->dtype));
  layout first = *merged = x->layout;
  first.rank = (int)min_i64(first.rank, mask->layout.rank);
  if (!same_dims(&first, &mask->layout))
    return refuse(s, "a mask of shape %s does not have the first dims of shape %s",
                  format_dims(&mask->layout).text, format_dims(&x->layout).text);
  for (int axis = 0; axis < first.rank; axis++)
    remove_axis(merged, 0);
  if (!check_rank(s, merged->rank + 1))
    return false;
  insert_axis(merged, 0, ot_size(mask), 0);
  return true;
}

ot_tensor *ot_compress(ot_scope *s, ot_tensor *x, ot_tensor *mask) {
  layout merged;
  if (!begin_call_on(s, __func__, x) || !check_mask(s, x, mask, &merged) ||
      !check_not_recording(s) || !(s = begin_parts(s)))
    return NULL;
  x = with_dims(s, x, &merged);
  return end_parts(s, x && merged.rank == 1 ? compact(s, mask, x, x->dtype, merged)
                                            : ot_take(s, x, true_positions(s, mask), 0));
}

static void assign_each(ot_scope *s, ot_tensor *destination, ot_tensor *mask, ot_tensor *source,
                        const layout *merged) {
  ot_tensor *rows = with_dims(s, destination, merged);
  bool is_view = ot_same_storage(rows, destination);
  if (!is_view)
    rows = ot_copy(s, rows);
  ot_scatter(s, rows, true_positions(s, mask), source, 0, OT_COMBINE_SET, OT_ANY_ORDER);
  if (!is_view)
    ot_assign(s, destination, with_dims(s, rows, &destination->layout));
}

ot_status ot_assign_masked(ot_scope *s, ot_tensor *destination, ot_tensor *mask,
                           ot_tensor *source) {
  ot_tensor *operands[] = {destination, source};
  layout merged;
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands, (const char *const[]){"the destination", "the source"}, 2,
                      ALL_DTYPES) ||
      !check_writable(s, destination, "the destination") ||
      !check_mask(s, destination, mask, &merged))
    return ot_scope_status(s);
  ot_scope *p = begin_parts(s);
  if (p && source->layout.rank >= merged.rank && ot_dim(source, 0) != 1) {
    assign_each(p, destination, mask, source, &merged);
  } else if (p) {
    merged.dims[0] = 1;
    while (mask && mask->layout.rank < destination->layout.rank)
      mask = ot_expand_dims(p, mask, -1);
    ot_assign(
        p, destination,
        ot_where(p, mask, ot_chip(p, stretch_to(p, operands[1], &merged), 0, 0), destination));
  }
  ot_scope_close(p);
  return s->error.status;
}
