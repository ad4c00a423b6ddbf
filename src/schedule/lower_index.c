#include "schedule/lower_index.h"
#include "graph/index_node.h"
#include "schedule/lower.h"

#include <omptensor/move.h>
#include <string.h>

/* Each piece of a join is read at every element, so one of more is stored. A search through more
   than the second number would cost the host too much. */
enum { MAX_SELECTED_PIECES = 4, MAX_SEARCHED_PIECES = 256 };

/* The index on one axis of a node. */
typedef struct {
  element_map map;
  position_range range;
  ot_dtype dtype;
} coordinate;

static bool read_coordinate(builder *b, const node *n, const element_map *map, int axis,
                            coordinate *c) {
  if (!find_coordinate(shape_of(b), map, &n->layout, axis, &c->map))
    return false;
  c->range = range_of(&c->map, shape_of(b));
  c->dtype = index_dtype(n->layout.dims[axis]);
  return true;
}

static void shift_coordinate(coordinate *c, int64_t by) {
  c->map.affine.offset += by;
  c->range.lowest += by;
  c->range.highest += by;
}

/* The map to the elements of `input`, which has the node's rank, at index 0 of the given axes. */
static bool map_other_axes(builder *b, const node *n, const element_map *map, const layout *input,
                           uint32_t axes, element_map *result) {
  layout l = n->layout;
  l.offset = input->offset;
  for (int axis = 0; axis < l.rank; axis++)
    l.strides[axis] = axes >> axis & 1 ? 0 : input->strides[axis];
  return compose_maps(shape_of(b), map, &l, result);
}

static uint32_t changed_axes(const node *n, const layout *input) {
  uint32_t axes = 0;
  for (int axis = 0; axis < input->rank; axis++)
    axes |= (uint32_t)(input->dims[axis] != n->layout.dims[axis]) << axis;
  return axes;
}

/* Goes to the coordinate's remainder by `dim` along an axis of the input. */
static bool add_wrapped(builder *b, element_map *to, coordinate c, int64_t dim, int64_t stride) {
  shift_coordinate(&c, -(c.range.lowest / dim * dim));
  if (c.range.highest < dim)
    return add_scaled(to, &c.map, stride, shape_of(b));
  if (dim == 1)
    return true;
  int index = add_position(b, &c.map, c.dtype), size = add_integer(b, c.dtype, dim);
  if (c.range.highest < 2 * dim) {
    int back = ADD_OP(b, OP_SUBTRACT, index, size);
    index = ADD_OP(b, OP_WHERE, index, back, ADD_OP(b, OP_LESS, index, size));
  } else {
    index = ADD_OP(b, OP_FMOD, index, size);
  }
  return add_term(to, (index_term){index, dim, stride});
}

/* Goes to the nearest index in [0, dim), and narrows `inside` to where that is the coordinate. It
   is NO_VALUE while it is true everywhere. */
static bool add_clamped(builder *b, element_map *to, const coordinate *c, int64_t dim,
                        int64_t stride, int *inside) {
  if (c->range.lowest >= 0 && c->range.highest < dim)
    return add_scaled(to, &c->map, stride, shape_of(b));
  int wanted = add_position(b, &c->map, c->dtype), index = wanted;
  if (c->range.lowest < 0)
    index = ADD_OP(b, OP_MAXIMUM, index, add_integer(b, c->dtype, 0));
  if (c->range.highest >= dim)
    index = ADD_OP(b, OP_MINIMUM, index, add_integer(b, c->dtype, dim - 1));
  int is_own = ADD_OP(b, OP_EQUAL, index, wanted);
  *inside = *inside == NO_VALUE ? is_own : ADD_OP(b, OP_BITWISE_AND, *inside, is_own);
  return add_term(to, (index_term){index, dim, stride});
}

/* Roll and tile. Kept out of the recursion's frames, as are the others. */
__attribute__((noinline)) static bool map_wrapped(builder *b, const node *n, const element_map *map,
                                                  const displacement *shift, element_map *to) {
  layout input = n->inputs[0]->layout;
  raise_rank(&input, n->layout.rank);
  uint32_t axes = changed_axes(n, &input);
  for (int axis = 0; shift && axis < input.rank; axis++)
    axes |= (uint32_t)(shift->by[axis] != 0) << axis;
  if (!map_other_axes(b, n, map, &input, axes, to))
    return false;
  for (int axis = 0; axis < input.rank; axis++) {
    coordinate c;
    if (!(axes >> axis & 1))
      continue;
    if (!read_coordinate(b, n, map, axis, &c))
      return false;
    shift_coordinate(&c, shift ? input.dims[axis] - shift->by[axis] : 0);
    if (!add_wrapped(b, to, c, input.dims[axis], input.strides[axis]))
      return false;
  }
  return true;
}

__attribute__((noinline)) static bool map_padded(builder *b, const node *n, const element_map *map,
                                                 element_map *to, int *inside) {
  const layout *input = &n->inputs[0]->layout;
  const displacement *before = n->parameters;
  uint32_t axes = changed_axes(n, input);
  if (!element_count(input) || !map_other_axes(b, n, map, input, axes, to))
    return false;
  for (int axis = 0; axis < input->rank; axis++) {
    coordinate c;
    if (!(axes >> axis & 1))
      continue;
    if (!read_coordinate(b, n, map, axis, &c))
      return false;
    shift_coordinate(&c, -before->by[axis]);
    if (!add_clamped(b, to, &c, input->dims[axis], input->strides[axis], inside))
      return false;
  }
  return true;
}

/* Goes back and forth along the axis, and does not repeat its ends. */
static bool add_reflected(builder *b, element_map *to, const coordinate *c, int64_t dim,
                          int64_t stride) {
  if (c->range.lowest >= 0 && c->range.highest < dim)
    return add_scaled(to, &c->map, stride, shape_of(b));
  if (dim == 1)
    return true;
  int period = add_integer(b, c->dtype, 2 * dim - 2),
      index = ADD_OP(b, OP_ABS, add_position(b, &c->map, c->dtype));
  if (max_i64(-c->range.lowest, c->range.highest) > 2 * dim - 2)
    index = ADD_OP(b, OP_FMOD, index, period);
  index = ADD_OP(b, OP_MINIMUM, index, ADD_OP(b, OP_SUBTRACT, period, index));
  return add_term(to, (index_term){index, dim, stride});
}

__attribute__((noinline)) static bool map_extended(builder *b, const node *n,
                                                   const element_map *map, element_map *to) {
  const extension *e = n->parameters;
  const layout *input = &n->inputs[0]->layout;
  int64_t dim = input->dims[e->axis], stride = input->strides[e->axis];
  coordinate c;
  if (!map_other_axes(b, n, map, input, 1U << e->axis, to) ||
      !read_coordinate(b, n, map, (int)e->axis, &c))
    return false;
  shift_coordinate(&c, e->mode == OT_PAD_WRAP ? dim - e->before % dim : -e->before);
  return e->mode == OT_PAD_WRAP   ? add_wrapped(b, to, c, dim, stride)
         : e->mode == OT_PAD_EDGE ? add_clamped(b, to, &c, dim, stride, &(int){NO_VALUE})
                                  : add_reflected(b, to, &c, dim, stride);
}

static int lower_input(builder *b, const node *n, int64_t i, const element_map *map) {
  return lower_storage(b, n->inputs[i]->storage, n->inputs[i]->dtype, map);
}

static int lower_pad(builder *b, const node *n, const element_map *map) {
  element_map to;
  int inside = NO_VALUE;
  if (!map_padded(b, n, map, &to, &inside))
    return DECLINED;
  int own = lower_input(b, n, 0, &to);
  if (inside == NO_VALUE)
    return own;
  to = (element_map){.affine.offset = n->inputs[1]->layout.offset};
  return ADD_OP(b, OP_WHERE, own, lower_input(b, n, 1, &to), inside);
}

__attribute__((noinline)) static bool map_piece(builder *b, const node *n, const element_map *map,
                                                int64_t i, coordinate c, int64_t start,
                                                element_map *to, int *inside) {
  layout piece = piece_of_join(n, i);
  int axis = axis_of_join(n);
  shift_coordinate(&c, -start);
  return map_other_axes(b, n, map, &piece, 1U << axis, to) &&
         add_clamped(b, to, &c, piece.dims[axis], piece.strides[axis], inside);
}

static bool is_reached(const coordinate *c, int64_t start, int64_t length) {
  return length && start <= c->range.highest && start + length > c->range.lowest;
}

static int lower_join(builder *b, storage *st, const element_map *map) {
  const node *n = st->producer;
  coordinate c;
  if (n->input_count > MAX_SEARCHED_PIECES || !read_coordinate(b, n, map, axis_of_join(n), &c))
    return DECLINED;
  int reached = 0;
  for (int64_t i = 0, start = 0; i < n->input_count; start += length_of_piece(n, i++))
    reached += is_reached(&c, start, length_of_piece(n, i));
  uint32_t moving = moving_axes(b, &c.map);
  /* With its axis unrolled, each element comes from a piece that is known. */
  bool is_short = count_along(shape_of(b), moving) <= max_i64(MAX_UNROLLED, reached);
  if (reached > 1 && ((is_short && !c.map.term_count && wish_unrolled(b, moving)) ||
                      reached > MAX_SELECTED_PIECES))
    return DECLINED;
  int result = NO_VALUE;
  for (int64_t i = 0, start = 0; i < n->input_count; start += length_of_piece(n, i++)) {
    element_map to;
    int inside = NO_VALUE;
    if (!is_reached(&c, start, length_of_piece(n, i)))
      continue;
    if (!map_piece(b, n, map, i, c, start, &to, &inside))
      return DECLINED;
    int own = lower_input(b, n, i, &to);
    result = result == NO_VALUE ? own : ADD_OP(b, OP_WHERE, own, result, inside);
  }
  return result;
}

static layout along_result(const node *n, int tensor) {
  const take_parameters *p = n->parameters;
  layout l = n->layout;
  l.offset = n->inputs[tensor]->layout.offset;
  memcpy(l.strides, p->strides[tensor], sizeof l.strides);
  return l;
}

/* Starts the take's check, and maps to its source at index 0 and to its indices. */
__attribute__((noinline)) static bool map_take(builder *b, storage *st, const element_map *map,
                                               element_map *to, index_check *check) {
  const node *n = st->producer;
  layout source = along_result(n, SOURCE), indices = along_result(n, INDICES), own = indices;
  *check = (index_check){.take = st, .count = 1};
  own.offset = 0;
  for (int axis = own.rank - 1; axis >= 0; axis--)
    if (own.strides[axis]) {
      own.strides[axis] = check->count;
      check->count *= own.dims[axis];
    }
  if (!compose_maps(shape_of(b), map, &own, to) || to->term_count)
    return false;
  check->map = to->affine;
  return compose_maps(shape_of(b), map, &source, &to[SOURCE]) &&
         compose_maps(shape_of(b), map, &indices, &to[INDICES]);
}

/* A bad index gives way to 0. */
static int checked_index(builder *b, int given, bool counts_back, const index_fault *kind, int *bad,
                         int *inside) {
  int index = add_cast(b, given, counts_back ? OT_I64 : OT_U64), position = index;
  if (counts_back)
    position = ADD_OP(b, OP_WHERE, ADD_OP(b, OP_ADD, index, add_integer(b, OT_I64, kind->dim)),
                      index, ADD_OP(b, OP_LESS, index, add_integer(b, OT_I64, 0)));
  position = add_cast(b, position, OT_U64);
  int is_inside = *inside = ADD_OP(b, OP_LESS, position, add_integer(b, OT_U64, kind->dim));
  *bad = ADD_OP(b, OP_WHERE, add_integer(b, OT_U64, 0), add_cast(b, index, OT_U64), is_inside);
  ot_dtype t = index_dtype(kind->dim);
  return ADD_OP(b, OP_WHERE, add_cast(b, position, t), add_integer(b, t, 0), is_inside);
}

static int lower_take(builder *b, storage *st, const element_map *map) {
  const node *n = st->producer;
  const take_parameters *p = n->parameters;
  const index_fault *kind = &p->kind;
  element_map to[2];
  index_check check;
  if (!map_take(b, st, map, to, &check))
    return DECLINED;
  int inside,
      index = checked_index(b, lower_input(b, n, INDICES, &to[INDICES]),
                            is_signed(n->inputs[INDICES]->dtype), kind, &check.bad, &inside);
  if (!add_term(&to[SOURCE],
                (index_term){index, kind->dim, n->inputs[SOURCE]->layout.strides[kind->axis]}))
    return DECLINED;
  b->open_takes++;
  check.taken = lower_input(b, n, SOURCE, &to[SOURCE]);
  b->open_takes--;
  if (p->zeroes_bad)
    check.taken = ADD_OP(b, OP_WHERE, check.taken, add_integer(b, n->dtype, 0), inside);
  b->now.take_count += !last_visit(b, st);
  b->now.is_full |= b->now.check_count == MAX_CHECKS || b->now.take_count > MAX_REPORTS;
  if (b->now.is_full)
    return NO_VALUE;
  b->checks[b->now.check_count++] = check;
  return check.taken;
}

int lower_index_op(builder *b, storage *st, const element_map *map) {
  const node *n = st->producer;
  element_map to;
  switch (n->kind->index_op) {
  case TAKE: return lower_take(b, st, map);
  case PAD: return lower_pad(b, n, map);
  case EXTEND: return map_extended(b, n, map, &to) ? lower_input(b, n, 0, &to) : DECLINED;
  case JOIN: return lower_join(b, st, map);
  default:
    return map_wrapped(b, n, map, n->kind->index_op == ROLL ? n->parameters : NULL, &to)
               ? lower_input(b, n, 0, &to)
               : DECLINED;
  }
}

static bool checks_all_indices(const builder *b, const index_check *check) {
  int64_t offsets[MAX_CHECKS];
  int count = 0;
  if (covers_once(shape_of(b), check->map.strides, &(int64_t){check->map.offset}, 1, check->count))
    return true;
  for (const index_check *other = b->checks; other < b->checks + b->now.check_count; other++) {
    bool is_new = other->take == check->take &&
                  same_strides(other->map.strides, check->map.strides, shape_of(b));
    for (int i = 0; i < count; i++)
      is_new &= offsets[i] != other->map.offset;
    if (is_new)
      offsets[count++] = other->map.offset;
  }
  return count && covers_once(shape_of(b), check->map.strides, offsets, count, check->count);
}

void block_unchecked_takes(builder *b) {
  for (const index_check *check = b->checks; check < b->checks + b->now.check_count; check++)
    if (!checks_all_indices(b, check))
      add_blocker(b, check->take, "all its indices must be checked");
}
