/* Where order does not matter, or one thread keeps it, the updates go straight to their slots. Else
   they are sorted by position, which is stable, and each run is reduced in a fixed tree. */
#include "api/scatter/scattered.h"
#include "api/move/take.h"
#include "api/sort/sort.h"
#include "base/overlap.h"
#include "kernels/copy/copy.h"
#include "kernels/index/scatter.h"

bool check_combine(ot_scope *s, ot_combine combine, ot_dtype dtype) {
  if (combine < OT_COMBINE_SET || combine > OT_COMBINE_MIN)
    return refuse(s, "%d is not a way to combine", combine);
  return combine == OT_COMBINE_SET || has_dtype(operations[operation_of(combine)].dtypes, dtype) ||
         refuse(s, "%s does not take %s; use ot_cast", operations[operation_of(combine)].name,
                dtype_name(dtype));
}

operation operation_of(ot_combine combine) {
  return combine == OT_COMBINE_ADD        ? OP_ADD
         : combine == OT_COMBINE_MULTIPLY ? OP_MULTIPLY
         : combine == OT_COMBINE_MAX      ? OP_MAXIMUM
                                          : OP_MINIMUM;
}

ot_dtype combined_dtype(ot_dtype t) {
  return dtype_size(t) >= 4 ? t : is_half(t) ? OT_F32 : OT_I32;
}

static bool rounds(const scatter *c) {
  return is_floating(c->initial->dtype) &&
         (c->combine == OT_COMBINE_ADD || c->combine == OT_COMBINE_MULTIPLY);
}

/* In which the updates of a slot are joined to each other and to its old value. */
static ot_dtype accumulator_dtype(const scatter *c) {
  ot_dtype t = c->initial->dtype;
  return rounds(c) && part_dtype(t) == OT_F32 ? t + 1 : combined_dtype(t);
}

static view low_parts(const view *v, ot_dtype dtype) {
  view low = *v;
  int64_t parts = dtype_size(v->dtype) / dtype_size(dtype);
  low.dtype = dtype;
  low.layout.offset *= parts;
  for (int axis = 0; axis < low.layout.rank; axis++)
    low.layout.strides[axis] *= parts;
  return low;
}

/* Values that are narrower than the result go to its elements' low bytes. */
static bool run_scatter(const node *n, formula *f, const view *destination, deferred_errors *errors,
                        failure *error) {
  (void)errors;
  stream *s = &n->queue->stream;
  view initial = view_of(n->inputs[2]);
  view slots = low_parts(destination, n->inputs[1]->dtype);
  return (is_same_view(&initial, destination) || copy_view(s, &initial, destination, error)) &&
         launch_scatter(s, f, *(const ot_combine *)n->parameters, &slots, error);
}

/* Each update's row-major position in the destination, or -1. */
static ot_tensor *slots_of(ot_scope *s, const scatter *c) {
  layout all = c->initial->layout, *shape = &c->updates->layout;
  ot_tensor *positions = c->positions;
  if (all.rank == 1)
    return stretch_to(s, positions, shape);
  ot_dtype dtype = position_dtype(element_count(&all));
  ot_tensor *starts = ot_slice(s, ot_cast(s, new_positions(s, &all), dtype), c->axis, 0, 1, 1);
  if (!c->is_along) {
    starts = ot_chip(s, starts, c->axis, 0);
    for (int i = 0; i < c->positions->layout.rank; i++)
      starts = ot_expand_dims(s, starts, c->axis);
    for (int i = c->axis + 1; i < all.rank; i++)
      positions = ot_expand_dims(s, positions, -1);
  }
  make_dense(&all);
  positions = ot_cast(s, positions, dtype);
  ot_tensor *slots = ot_add(s, ot_multiply(s, positions, INTEGER(s, all.strides[c->axis])), starts);
  return stretch_to(s, ot_where(s, ot_less(s, positions, INTEGER(s, 0)), positions, slots), shape);
}

static ot_tensor *scatter_slots(ot_scope *s, ot_tensor *initial, ot_tensor *slots,
                                ot_tensor *values, ot_combine combine) {
  static const node_kind kind = {.run_fused = run_scatter, .fused_inputs = 2};
  /* Pending, they can be staged if they lie in the destination. */
  if (values && !values->storage->producer)
    values = new_cast(s, values, values->dtype);
  if (!initial || !slots || !values)
    return NULL;
  return new_result(
      s, &(node_request){&kind, OT_TENSORS(slots, values, initial), &combine, sizeof combine},
      initial->dtype, &initial->layout);
}

/* The updates, in the order of their positions, which are of rank 1. */
static sorted_lines sort_updates(ot_scope *s, const scatter *c) {
  uint64_t dim = (uint64_t)ot_dim(c->initial, c->axis);
  uint32_t size = dtype_size(c->initial->dtype);
  bool moves_along = c->initial->layout.rank == 1 && (size == 4 || size == 8);
  sorted_lines sorted =
      sort_lines(s, c->positions, moves_along ? c->updates : NULL,
                 (sort_options){SORTS_BOTH, .range_bits = 64 - (uint32_t)__builtin_clzll(dim)});
  if (!moves_along)
    sorted.payload = ot_take(s, c->updates, sorted.payload, c->axis);
  return sorted;
}

/* Each position gives way to -1 if its neighbour on that side is the same. */
static ot_tensor *ends_of_runs(ot_scope *s, ot_tensor *positions, bool keeps_last) {
  ot_tensor *padded = ot_pad(s, positions, OT_LIST(!keeps_last, keeps_last), INTEGER(s, -1));
  ot_tensor *neighbours = ot_slice(s, padded, 0, keeps_last, ot_size(positions) + keeps_last, 1);
  return ot_where(s, ot_equal(s, positions, neighbours), INTEGER(s, -1), positions);
}

/* Joins each segment of the updates to its part of `old`. */
static ot_tensor *combine_segments(ot_scope *s, const scatter *c, ot_tensor *old,
                                   ot_tensor *updates, ot_tensor *offsets) {
  ot_dtype wide = accumulator_dtype(c);
  ot_tensor *totals = ot_segment_reduce(s, move_axis(s, as_dtype(s, updates, wide), c->axis, 0),
                                        offsets, c->combine);
  totals = move_axis(s, as_dtype(s, totals, wide), 0, c->axis);
  return as_dtype(s, APPLY(s, operation_of(c->combine), as_dtype(s, old, wide), totals),
                  c->initial->dtype);
}

/* With a segment for each position along the axis. */
static ot_tensor *combine_into_all(ot_scope *s, const scatter *c, sorted_lines sorted) {
  ot_tensor *each = ot_arange_int(s, -1, ot_dim(c->initial, c->axis), 1, ot_dtype_of(sorted.keys));
  ot_tensor *offsets = ot_searchsorted(s, sorted.keys, each, OT_RIGHT);
  ot_tensor *is_updated =
      ot_less(s, ot_slice(s, offsets, 0, 0, -1, 1), ot_slice(s, offsets, 0, 1, OT_END, 1));
  for (int axis = c->axis + 1; axis < c->initial->layout.rank; axis++)
    is_updated = ot_expand_dims(s, is_updated, -1);
  return ot_where(s, is_updated, combine_segments(s, c, c->initial, sorted.payload, offsets),
                  c->initial);
}

/* Leaves one update for each position, which sets it. Each update has a segment, and all but the
   first of a run have an empty one. */
static void merge_runs(ot_scope *s, scatter *c, sorted_lines sorted) {
  bool sets = c->combine == OT_COMBINE_SET;
  c->positions = ends_of_runs(s, sorted.keys, sets);
  c->updates = sorted.payload;
  if (sets)
    return;
  ot_tensor *offsets = ot_pad(s, ot_searchsorted(s, sorted.keys, sorted.keys, OT_RIGHT),
                              OT_LIST(1, 0), INTEGER(s, 0));
  ot_tensor *old = ot_take(s, c->initial, ot_maximum(s, sorted.keys, INTEGER(s, 0)), c->axis);
  c->updates = combine_segments(s, c, old, sorted.payload, offsets);
}

static ot_tensor *scatter_in_order(ot_scope *s, const scatter *given) {
  scatter c = *given;
  if (c.is_along) {
    c.positions = slots_of(s, given);
    c.initial = flatten(s, c.initial);
    c.axis = c.is_along = 0;
  }
  if (!c.initial || !(c.positions = flatten(s, c.positions)))
    return NULL;
  layout shape = c.initial->layout;
  shape.dims[c.axis] = ot_size(c.positions);
  c.updates = with_dims(s, c.updates, &shape);
  sorted_lines sorted = sort_updates(s, &c);
  if (c.combine != OT_COMBINE_SET && ot_dim(c.initial, c.axis) <= ot_size(c.positions))
    return with_dims(s, combine_into_all(s, &c, sorted), &given->initial->layout);
  merge_runs(s, &c, sorted);
  return c.positions && c.updates
             ? scatter_slots(s, given->initial, slots_of(s, &c), c.updates, OT_COMBINE_SET)
             : NULL;
}

static bool is_uniform(const ot_tensor *x) {
  return own_elements(&x->layout, x->layout.strides) == 1 || is_pending_on(x->storage, OP_CONSTANT);
}

ot_tensor *scattered(ot_scope *s, scatter c) {
  if (!c.initial || !c.positions || !c.updates)
    return NULL;
  if (!ot_size(c.updates))
    return c.initial;
  ot_dtype dtype = c.initial->dtype, wide = dtype;
  bool in_order = !s->queue->stream.is_simt, is_direct;
  if (c.combine == OT_COMBINE_SET) {
    is_direct = in_order || c.any_order || is_uniform(c.updates);
  } else {
    /* Widening the whole destination costs no more than the updates do. */
    if (ot_size(c.initial) <= ot_size(c.updates))
      wide = in_order ? accumulator_dtype(&c) : combined_dtype(dtype);
    is_direct = dtype_size(wide) >= 4 &&
                (in_order || (dtype_size(wide) <= 8 && (c.any_order || !rounds(&c))));
  }
  if (!is_direct)
    return scatter_in_order(s, &c);
  return as_dtype(s,
                  scatter_slots(s, as_dtype(s, c.initial, wide), slots_of(s, &c),
                                as_dtype(s, c.updates, wide), c.combine),
                  dtype);
}

/* Counts are added in 32 bits where those hold them, which shared memory does natively. */
ot_tensor *counted(ot_scope *s, ot_tensor *positions, int64_t bins) {
  ot_tensor *zeros = ot_broadcast_to(s, integer_constant(s, 0, OT_I64), &bins, 1);
  if (!positions || !ot_size(positions))
    return positions ? zeros : NULL;
  ot_tensor *one = integer_constant(s, 1, position_dtype(ot_size(positions)));
  return scatter_slots(s, zeros, positions, stretch_to(s, one, &positions->layout), OT_COMBINE_ADD);
}
