#include "schedule/lower_reduction.h"
#include "kernel_shapes.h"
#include "schedule/lower.h"

#include <math.h>

/* The elements of a line: a value for each, or one value along the launch's rows. */
typedef struct {
  bool is_row;
  int count;
  int values[MAX_UNROLLED];
} line;

static line each_with(builder *b, line l, operation op, int other) {
  for (int i = 0; i < l.count; i++)
    l.values[i] = ADD_OP(b, op, l.values[i], other);
  return l;
}

static line each(builder *b, line l, operation op) { return each_with(b, l, op, 0); }

static line each_squared(builder *b, line l) {
  for (int i = 0; i < l.count; i++)
    l.values[i] = ADD_OP(b, OP_MULTIPLY, l.values[i], l.values[i]);
  return l;
}

static line each_cast(builder *b, line l, ot_dtype dtype) {
  for (int i = 0; i < l.count; i++)
    l.values[i] = add_cast(b, l.values[i], dtype);
  return l;
}

/* `op` is OP_ADD or OP_MAXIMUM. */
static int fold(builder *b, line l, operation op) {
  if (l.is_row)
    return ADD_OP(b, op == OP_ADD ? OP_ROW_SUM : OP_ROW_MAX, l.values[0]);
  for (int step = 1; step < l.count; step *= 2)
    for (int i = 0; i + step < l.count; i += 2 * step)
      l.values[i] = ADD_OP(b, op, l.values[i], l.values[i + step]);
  return l.values[0];
}

static ot_dtype wide_dtype(const reducer *r, ot_dtype reads) {
  return r->input == NONZERO || !is_floating(reads) ? OT_I64 : is_half(reads) ? OT_F32 : reads;
}

/* A line times a power of two that keeps its sums and squares in range. */
typedef struct {
  line scaled;
  int unscale; /* NO_VALUE if f32 holds them anyway */
} scaling_of_line;

static scaling_of_line scale_line(builder *b, line l, ot_dtype t, ot_dtype reads) {
  if (reads == OT_F16)
    return (scaling_of_line){l, NO_VALUE};
  bool is_f32 = t == OT_F32;
  double down = is_f32 ? 0x1p-76 : 0x1p-600, up = is_f32 ? 0x1p88 : 0x1p600;
  int largest = fold(b, each(b, l, OP_ABS), OP_MAXIMUM);
  int is_large = ADD_OP(b, OP_LESS, add_real(b, t, is_f32 ? 0x1p48 : 0x1p400), largest);
  int is_small = ADD_OP(b, OP_LESS, largest, add_real(b, t, is_f32 ? 0x1p-36 : 0x1p-400));
  int factors[2];
  for (int inverts = 0; inverts < 2; inverts++) {
    int factor = add_real(b, t, 1);
    factor = ADD_OP(b, OP_WHERE, add_real(b, t, inverts ? 1 / up : up), factor, is_small);
    factors[inverts] =
        ADD_OP(b, OP_WHERE, add_real(b, t, inverts ? 1 / down : down), factor, is_large);
  }
  return (scaling_of_line){each_with(b, l, OP_MULTIPLY, factors[0]), factors[1]};
}

static int unscale(builder *b, const scaling_of_line *s, int x) {
  return s->unscale == NO_VALUE ? x : ADD_OP(b, OP_MULTIPLY, x, s->unscale);
}

/* A sum of negative zeros is +0, as in NumPy. */
static int sum_of(builder *b, line l, ot_dtype t) {
  int sum = fold(b, l, OP_ADD);
  return is_floating(t) ? ADD_OP(b, OP_ADD, sum, add_real(b, t, 0)) : sum;
}

/* The sum of the deviations corrects for the rounding of the mean. */
static int squared_deviations(builder *b, line l, ot_dtype t, int64_t length) {
  int count = add_real(b, t, (double)length);
  l = each_with(b, l, OP_SUBTRACT, ADD_OP(b, OP_DIVIDE, sum_of(b, l, t), count));
  int drift = fold(b, l, OP_ADD), squares = fold(b, each_squared(b, l), OP_ADD);
  int excess = ADD_OP(b, OP_MULTIPLY, drift, ADD_OP(b, OP_DIVIDE, drift, count));
  return ADD_OP(b, OP_MAXIMUM, ADD_OP(b, OP_SUBTRACT, squares, excess), add_real(b, t, 0));
}

/* The plain sum, unless that overflows. A second sum costs less than the largest f64 does. */
static int lower_f64_mean(builder *b, const reducer *r, line l) {
  const double down = 0x1p-600;
  int plain = sum_of(b, l, OT_F64), fits = ADD_OP(b, OP_ISFINITE, plain);
  int scaled = fold(b, each_with(b, l, OP_MULTIPLY, add_real(b, OT_F64, down)), OP_ADD);
  int mean = ADD_OP(b, OP_DIVIDE, ADD_OP(b, OP_WHERE, plain, scaled, fits),
                    add_constant(b, OT_F64, from_bits(r->finalize_with)));
  return ADD_OP(b, OP_WHERE, mean, ADD_OP(b, OP_MULTIPLY, mean, add_real(b, OT_F64, 1 / down)),
                fits);
}

/* A mean, a norm, a variance or a standard deviation. */
static int lower_moment(builder *b, const reducer *r, line l, ot_dtype reads, int64_t length) {
  ot_dtype t = wide_dtype(r, reads);
  scaling_of_line s = scale_line(b, l, t, reads);
  int x = r->kind == WELFORD    ? squared_deviations(b, s.scaled, t, length)
          : r->input == SQUARED ? fold(b, each_squared(b, s.scaled), OP_ADD)
                                : sum_of(b, s.scaled, t);
  if (r->finalize & DIVIDES)
    x = ADD_OP(b, OP_DIVIDE, x, add_constant(b, t, from_bits(r->finalize_with)));
  if (r->finalize & ROOTS)
    x = ADD_OP(b, OP_SQRT, x);
  else if (r->kind == WELFORD)
    x = unscale(b, &s, x);
  return unscale(b, &s, x);
}

typedef struct {
  int is_finite, shift, sum;
  line gaps, powers;
} exponentials;

/* An infinite shift would make NaN of itself. */
static exponentials exponentiate(builder *b, line l, ot_dtype t) {
  exponentials e;
  int largest = fold(b, l, OP_MAXIMUM);
  e.is_finite = ADD_OP(b, OP_ISFINITE, largest);
  e.shift = ADD_OP(b, OP_WHERE, largest, add_real(b, t, 0), e.is_finite);
  e.gaps = each_with(b, l, OP_SUBTRACT, e.shift);
  e.powers = each(b, e.gaps, OP_EXP);
  e.sum = fold(b, e.powers, OP_ADD);
  return e;
}

static int lower_extreme(builder *b, const reducer *r, line l, ot_dtype t) {
  operation invert = is_floating(t) ? OP_NEGATIVE : OP_BITWISE_INVERT;
  if (is_floating(t) ? !r->mask : !(r->mask & 1))
    return fold(b, l, OP_MAXIMUM);
  return ADD_OP(b, invert, fold(b, each(b, l, invert), OP_MAXIMUM));
}

static int reduce_line(builder *b, const reducer *r, line l, ot_dtype reads, int64_t length) {
  ot_dtype t = wide_dtype(r, reads);
  l = each_cast(b, r->input == NONZERO ? each_cast(b, l, OT_BOOL) : l, t);
  int x;
  if (r->kind == SUM) {
    x = sum_of(b, l, t);
    if (r->finalize & COMPARES)
      x = ADD_OP(b, OP_LESS_EQUAL, add_integer(b, t, (int64_t)r->finalize_with), x);
  } else if (r->kind == MAXIMUM) {
    x = lower_extreme(b, r, l, t);
  } else if (r->kind == ONLINE_SOFTMAX) {
    exponentials e = exponentiate(b, l, t);
    x = ADD_OP(b, OP_ADD, e.shift, ADD_OP(b, OP_LOG, e.sum));
  } else if (r->kind == SCALED_SUM && r->input == AS_IS && t == OT_F64) {
    x = lower_f64_mean(b, r, l);
  } else {
    x = lower_moment(b, r, l, reads, length);
  }
  return add_cast(b, x, r->gives);
}

/* A softmax or a cumulative sum of `x`. */
static int transform_row(builder *b, const reduce_op *op, int x, ot_dtype reads) {
  ot_dtype t = wide_dtype(&op->reducer, reads);
  x = add_cast(b, x, t);
  if (op->job == SCAN) {
    x = ADD_OP(b, OP_ADD, ADD_OP(b, OP_ROW_PREFIX, x),
               op->flags & OT_EXCLUSIVE ? add_real(b, t, 0) : x);
  } else {
    exponentials e = exponentiate(b, (line){true, 1, {x}}, t);
    if (op->reducer.finalize & TAKES_LOG) {
      x = ADD_OP(b, OP_SUBTRACT, e.gaps.values[0], ADD_OP(b, OP_LOG, e.sum));
    } else {
      int factor = ADD_OP(b, OP_DIVIDE, add_real(b, t, 1), e.sum);
      factor = ADD_OP(b, OP_WHERE, factor, add_real(b, t, NAN), e.is_finite);
      x = ADD_OP(b, OP_MULTIPLY, e.powers.values[0], factor);
    }
  }
  return add_cast(b, x, op->reducer.gives);
}

/* How many lines lie between two elements of one. */
static int64_t lines_side_by_side(const reduce_op *op, const layout *l) {
  int axes[OT_MAX_RANK], rank = order_by_strides(l, l->strides, axes);
  int64_t count = 1;
  for (int i = 0; i < rank && !is_reduced_axis(op, axes[i]); i++)
    count *= l->dims[axes[i]];
  return count;
}

lowering lowering_of(const storage *st) {
  const reduce_op *op = reduce_op_of(st);
  ot_dtype reads = st->producer->inputs[0]->dtype, t = wide_dtype(&op->reducer, reads);
  reducer_kind kind = op->reducer.kind;
  int64_t length = line_length(st);
  if (kind == PRODUCT || kind == ARGMAX || (kind == MAXIMUM && reads == OT_U64) ||
      (is_complex(t) && kind != SUM) || op->flags & OT_REVERSE || !st->bytes)
    return IN_NO_FORMULA;
  if (op->job == REDUCE && length <= MAX_UNROLLED)
    return IN_UNROLLED_LINES;
  return length > 1 && length <= MAX_ROW_BYTES / dtype_size(t) && !is_complex(t) &&
                 lines_side_by_side(op, &st->producer->inputs[0]->layout) <= MAX_UNROLLED
             ? IN_ROWS
             : IN_NO_FORMULA;
}

/* The map to the first element of each line. */
__attribute__((noinline)) static bool map_lines(builder *b, const storage *st,
                                                const element_map *map, element_map *to) {
  const reduce_op *op = reduce_op_of(st);
  layout first = st->producer->inputs[0]->layout;
  for (int axis = 0; axis < first.rank; axis++)
    if (is_reduced_axis(op, axis))
      *(op->job == REDUCE ? &first.dims[axis] : &first.strides[axis]) = op->job == REDUCE;
  return compose_maps(shape_of(b), map, &first, to);
}

static int lower_unrolled(builder *b, const storage *st, const element_map *map) {
  const ot_tensor *x = st->producer->inputs[0];
  const reduce_op *op = reduce_op_of(st);
  line l = {.count = (int)line_length(st)};
  element_map to;
  if (!map_lines(b, st, map, &to))
    return DECLINED;
  for (int64_t i = 0, first = to.affine.offset; i < l.count; i++, to.affine.offset = first) {
    int64_t rest = i;
    for (int axis = x->layout.rank - 1; axis >= 0; axis--)
      if (is_reduced_axis(op, axis)) {
        to.affine.offset += rest % x->layout.dims[axis] * x->layout.strides[axis];
        rest /= x->layout.dims[axis];
      }
    l.values[i] = lower_storage(b, x->storage, x->dtype, &to);
  }
  return reduce_line(b, &op->reducer, l, x->dtype, l.count);
}

/* Gives each reduced axis of `input`, from the last, one of the launch's `axes` of its size.
   Returns those, or 0 if they run out. */
static uint32_t pair_axes(const builder *b, const reduce_op *op, const layout *input, uint32_t axes,
                          element_map *to) {
  const layout *shape = shape_of(b);
  uint32_t paired = 0;
  int own = shape->rank;
  for (int axis = input->rank - 1; axis >= 0; axis--) {
    if (!is_reduced_axis(op, axis) || input->dims[axis] == 1)
      continue;
    while (--own >= 0 && !(axes >> own & 1 && shape->dims[own] == input->dims[axis])) {
    }
    if (own < 0)
      return 0;
    paired |= 1U << own;
    to->affine.strides[own] = input->strides[axis];
  }
  return paired;
}

/* Returns the new axes, or 0. */
static uint32_t add_row_axes(builder *b, const reduce_op *op, const layout *input) {
  layout *shape = &b->f.e.shape;
  uint32_t axes = 0;
  if (!b->may_add_axes || shape->rank + __builtin_popcount(op->axes) > OT_MAX_RANK)
    return 0;
  for (int axis = 0; axis < input->rank; axis++)
    if (is_reduced_axis(op, axis) && input->dims[axis] > 1) {
      axes |= 1U << shape->rank;
      b->dims[shape->rank] = input->dims[axis];
      insert_axis(shape, shape->rank, input->dims[axis], 0);
    }
  return axes;
}

/* The launch's axis that is exactly the one along which a scan or a softmax goes, or none. */
static uint32_t axis_of_transform(builder *b, const storage *st, const element_map *map) {
  const layout *dims = &st->producer->layout;
  int axis = __builtin_ctz(reduce_op_of(st)->axes);
  element_map c;
  if (!find_coordinate(shape_of(b), map, dims, axis, &c) || c.term_count || c.affine.offset)
    return 0;
  uint32_t own = moving_axes(b, &c);
  return __builtin_popcount(own) == 1 && c.affine.strides[__builtin_ctz(own)] == 1 ? own : 0;
}

/* Threads go along a row, so a short axis inside it is better unrolled. */
static void unroll_inner_axes(builder *b, const element_map *to) {
  int64_t step = INT64_MAX;
  uint32_t inner = 0, rows = b->f.e.row_axes, moving = moving_axes(b, to);
  for (int axis = 0; axis < shape_of(b)->rank; axis++)
    if ((rows & moving) >> axis & 1)
      step = min_i64(step, llabs(to->affine.strides[axis]));
  for (int axis = 0; axis < shape_of(b)->rank && rows & moving; axis++)
    inner |= (uint32_t)(llabs(to->affine.strides[axis]) < step) << axis & moving;
  if (count_along(shape_of(b), inner) <= MAX_UNROLLED)
    wish_unrolled(b, inner);
}

/* Makes the lines the launch's rows, and maps to their elements. */
__attribute__((noinline)) static bool map_rows(builder *b, const storage *st,
                                               const element_map *map, element_map *to) {
  const reduce_op *op = reduce_op_of(st);
  const layout *input = &st->producer->inputs[0]->layout;
  expression *e = &b->f.e;
  if (map->term_count || !map_lines(b, st, map, to))
    return false;
  uint32_t idle = idle_axes(b, map),
           offered = op->job == REDUCE ? idle : axis_of_transform(b, st, map) & idle_axes(b, to);
  element_map paired = *to;
  uint32_t rows = pair_axes(b, op, input, e->row_axes ? offered & e->row_axes : offered, &paired);
  /* Along any other axis, each line would be reduced again. */
  uint32_t repeats = idle & ~rows & ~e->row_axes;
  if (repeats && count_along(&e->shape, repeats) <= MAX_UNROLLED)
    wish_unrolled(b, repeats);
  if (!rows && !repeats && !e->row_axes && op->job == REDUCE) {
    paired = *to;
    rows = pair_axes(b, op, input, add_row_axes(b, op, input), &paired);
  }
  if (!rows || repeats || (e->row_axes && e->row_axes != rows))
    return false;
  e->row_axes = rows;
  *to = paired;
  unroll_inner_axes(b, to);
  return true;
}

static int lower_rows(builder *b, const storage *st, const element_map *map) {
  const ot_tensor *x = st->producer->inputs[0];
  const reduce_op *op = reduce_op_of(st);
  element_map to;
  b->now.wants_rows |= !b->may_have_rows;
  if (!b->may_have_rows || !map_rows(b, st, map, &to))
    return DECLINED;
  int input = lower_storage(b, x->storage, x->dtype, &to);
  int result = op->job == REDUCE ? reduce_line(b, &op->reducer, (line){true, 1, {input}}, x->dtype,
                                               line_length(st))
                                 : transform_row(b, op, input, x->dtype);
  b->now.is_full |= b->now.row_op_count > MAX_ROW_OPS || b->now.prefix_count > 1;
  return result;
}

int lower_reduction(builder *b, storage *st, const element_map *map) {
  switch (lowering_of(st)) {
  case IN_UNROLLED_LINES: return lower_unrolled(b, st, map);
  case IN_ROWS: return lower_rows(b, st, map);
  default: return DECLINED;
  }
}

bool reduces_in_stages(const storage *st) {
  const reduce_op *op = reduce_op_of(st);
  const reducer *r = &op->reducer;
  return op->job == REDUCE && (r->reads == OT_F32 || r->reads == OT_F64) && r->gives == r->reads &&
         (r->kind == SUM || r->kind == SCALED_SUM || r->kind == MAXIMUM ||
          r->kind == ONLINE_SOFTMAX);
}

/* A mean is that of the rows' means. */
static reducer with_divisor(reducer r, int64_t count) {
  if (r.finalize & DIVIDES)
    r.finalize_with = round_f64(r.accumulator_dtype, (double)count).low;
  return r;
}

int lower_first_stage(builder *b, const storage *st, int x) {
  int64_t length = count_along(shape_of(b), b->f.e.row_axes);
  reducer r = with_divisor(reduce_op_of(st)->reducer, length);
  int result = reduce_line(b, &r, (line){true, 1, {x}}, r.reads, length);
  b->now.is_full |=
      b->now.row_op_count > MAX_ROW_OPS || length > MAX_ROW_BYTES / dtype_size(r.reads);
  return result;
}

reduce_op second_stage(const storage *st, int64_t length) {
  reduce_op op = *reduce_op_of(st);
  op.reducer = with_divisor(op.reducer, line_length(st) / length);
  return op;
}
