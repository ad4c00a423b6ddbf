/* The first k of a line lie in the k groups of it whose own extremes come first. So a reduction
   reads the line once, and those groups are then split, round by round, down to their elements. */
#include "api/move/take.h"
#include "api/sort/sort.h"
#include "kernels/sort/sort_plan.h"

/* Sorting FEW_KEYS takes no longer than a round's launches do. */
enum { MIN_GROUP_BITS = 2, SPLIT_BITS = 4, FEW_KEYS = 1 << 18 };

/* The groups that a round sorts, in their order in the line, so that ties keep theirs. They are the
   parts of those that the round before chose, and of what lay past its last whole group. */
typedef struct {
  ot_tensor *chosen; /* their first positions; NULL in the first round */
  int64_t chosen_size, size;
  int64_t length; /* of the line */
} candidates;

/* For the round after one with groups of `size`. The rounds share the narrowing evenly, and two
   that sort within a tile cost about as much as one radix sort. */
static int64_t next_size(int64_t size, int64_t lines, int64_t k) {
  int64_t bits = max_i64(floor_log2(size), 1), tile_bits = floor_log2(SORT_TILE / (k + 1));
  int64_t rounds = ceil_div(bits, max_i64(floor_log2(FEW_KEYS / lines / k), SPLIT_BITS));
  if (tile_bits >= MIN_GROUP_BITS && ceil_div(bits, tile_bits) <= 2 * rounds)
    rounds = max_i64(rounds, ceil_div(bits, tile_bits));
  return size >> ceil_div(bits, rounds);
}

/* 1 if one sort is quicker. */
static int64_t first_size(int64_t lines, int64_t n, int64_t k) {
  if (!k || !lines || (n <= SORT_TILE && lines * n < FEW_KEYS) || n / k < 2 << MIN_GROUP_BITS)
    return 1;
  return max_i64(next_size((int64_t)1 << floor_log2(n / k * 3 / 2), lines, k), 1 << MIN_GROUP_BITS);
}

/* Each element is its index on the last axis. */
static ot_tensor *last_indices(ot_scope *s, const int64_t *dims, int64_t rank) {
  ot_tensor *line = new_positions(s, &(layout){.rank = 1, .dims = {dims[rank - 1]}});
  return ot_broadcast_to(s, line, dims, rank);
}

/* The first positions of the groups with these numbers. */
static ot_tensor *starts_of(ot_scope *s, const candidates *c, ot_tensor *numbers) {
  ot_tensor *offsets =
      ot_multiply(s, ot_cast(s, numbers, position_dtype(c->length)), INTEGER(s, c->size));
  if (!c->chosen)
    return offsets;
  int64_t k = ot_dim(c->chosen, 1), whole = c->length / c->chosen_size;
  ot_tensor *group = ot_bitwise_right_shift(s, offsets, INTEGER(s, floor_log2(c->chosen_size)));
  ot_tensor *start = ot_take_along_axis(s, c->chosen, ot_minimum(s, group, INTEGER(s, k - 1)), 1);
  start = ot_where(s, ot_less(s, group, INTEGER(s, k)), start, INTEGER(s, whole * c->chosen_size));
  return ot_add(s, start, ot_bitwise_and(s, offsets, INTEGER(s, c->chosen_size - 1)));
}

/* By line, group and element. */
static ot_tensor *elements_of(ot_scope *s, const candidates *c, ot_tensor *x) {
  if (!c->chosen)
    return ot_reshape(s, first_along(s, x, 1, c->length / c->size * c->size),
                      OT_LIST(ot_dim(x, 0), c->length / c->size, c->size));
  int64_t lines = ot_dim(x, 0),
          count = (ot_dim(c->chosen, 1) * c->chosen_size + c->length % c->chosen_size) / c->size;
  ot_tensor *starts = ot_expand_dims(s, starts_of(s, c, last_indices(s, OT_LIST(lines, count))), 2);
  ot_tensor *positions = ot_add(
      s, starts, ot_cast(s, last_indices(s, OT_LIST(lines, count, c->size)), ot_dtype_of(starts)));
  return ot_take_along_axis(s, ot_expand_dims(s, x, 1), positions, 2);
}

/* NaN wins in a minimum, but comes last in a sort. */
static ot_tensor *first_of_groups(ot_scope *s, ot_tensor *groups, bool descends) {
  if (descends || !groups || !is_floating(groups->dtype))
    return (descends ? ot_max : ot_min)(s, groups, OT_LIST(2), 0);
  ot_tensor *is_number = ot_equal(s, groups, groups);
  ot_tensor *least =
      ot_min(s, ot_where(s, is_number, groups, ot_scalar(s, __builtin_inf())), OT_LIST(2), 0);
  ot_tensor *has_number = ot_max(s, ot_cast(s, is_number, groups->dtype), OT_LIST(2), 0);
  return ot_where(s, ot_cast(s, has_number, OT_BOOL), least, ot_scalar(s, __builtin_nan("")));
}

static sorted_lines top_of_lines(ot_scope *s, ot_tensor *x, sort_options options) {
  int64_t lines = ot_dim(x, 0), n = ot_dim(x, 1), k = options.kept;
  candidates c = {.size = x ? first_size(lines, n, k) : 1, .length = n};
  if (c.size == 1)
    return sort_lines(s, x, NULL, options);
  while (c.size > 1) {
    ot_tensor *extremes = first_of_groups(s, elements_of(s, &c, x), options.descends);
    sorted_lines best =
        sort_lines(s, extremes, NULL, (sort_options){SORTS_PAYLOAD, options.descends, .kept = k});
    c = (candidates){ot_sort(s, starts_of(s, &c, best.payload), 1, 0), c.size,
                     next_size(c.size, lines, k), n};
    if (!c.chosen)
      return (sorted_lines){0};
  }
  sorted_lines top = sort_lines(s, ot_chip(s, elements_of(s, &c, x), 2, 0), NULL, options);
  if (top.payload)
    top.payload = ot_cast(s, starts_of(s, &c, top.payload), OT_I64);
  return top;
}

ot_status ot_top_k(ot_scope *s, ot_tensor *x, int64_t k, int64_t axis, uint32_t flags,
                   ot_tensor **values, ot_tensor **indices) {
  ot_tensor **places[] = {values, indices};
  clear_places(places, 2);
  int along;
  if (!begin_unary(s, __func__, x, ORDERED) || !read_axis(s, axis, x->layout.rank, &along) ||
      !check_flags(s, flags, OT_REVERSE))
    return ot_scope_status(s);
  layout shape = x->layout;
  int64_t n = shape.dims[along];
  ot_scope *parts = NULL;
  if (k < 0 || k > n)
    refuse(s, "k is %lld, but axis %d has size %lld", (long long)k, along, (long long)n);
  else
    parts = begin_parts(s);
  if (!parts)
    return s->error.status;
  remove_axis(&shape, along);
  int last = shape.rank;
  ot_tensor *lines =
      ot_reshape(parts, move_axis(parts, x, along, last), OT_LIST(element_count(&shape), n));
  uint32_t wanted = (values ? SORTS_KEYS : 0U) | (indices ? SORTS_PAYLOAD : 0U);
  sorted_lines top = top_of_lines(parts, k ? lines : first_along(parts, lines, 1, 0),
                                  (sort_options){wanted, !(flags & OT_REVERSE), .kept = k});
  insert_axis(&shape, last, k, 0);
  ot_tensor *results[] = {move_axis(parts, with_dims(parts, top.keys, &shape), last, along),
                          move_axis(parts, with_dims(parts, top.payload, &shape), last, along)};
  return end_parts_with(s, parts, results, places, 2);
}
