/* The first k of a line lie in the k groups of it whose own extremes come first. So a reduction
   reads the line once, and only those groups are sorted. */
#include "api/sort/sort.h"
#include "kernels/sort/sort_plan.h"

enum { MIN_GROUP = 4, MAX_GROUP = 128, MIN_NARROWED_ELEMENTS = 1 << 18 };

/* About the root of n / k, which balances the two sorts. 0 if one sort is quicker. */
static int64_t group_size(const ot_tensor *lines, int64_t k) {
  int64_t n = ot_dim(lines, 1), size = MAX_GROUP;
  if (!k || !ot_size(lines) || (n <= SORT_TILE && ot_size(lines) < MIN_NARROWED_ELEMENTS))
    return 0;
  while (size >= MIN_GROUP && size * size > n / k * 2)
    size /= 2;
  return size >= MIN_GROUP ? size : 0;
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

static sorted_lines top_of_lines(ot_scope *s, ot_tensor *x, int64_t k, sort_options options) {
  int64_t size = x ? group_size(x, k) : 0, lines = ot_dim(x, 0), n = ot_dim(x, 1);
  ot_tensor *positions = NULL;
  if (size) {
    int64_t whole = n / size * size;
    ot_tensor *groups = ot_reshape(s, first_along(s, x, 1, whole), OT_LIST(lines, n / size, size));
    ot_tensor *chosen = top_of_lines(s, first_of_groups(s, groups, options.descends), k,
                                     (sort_options){SORTS_PAYLOAD, options.descends, 0})
                            .payload;
    /* In their own order, so that ties keep theirs. */
    ot_tensor *starts = ot_multiply(s, ot_sort(s, chosen, 1, 0), INTEGER(s, size));
    positions = ot_add(s, ot_expand_dims(s, starts, 2), ot_arange_int(s, 0, size, 1, OT_I64));
    positions = ot_reshape(s, positions, OT_LIST(lines, k * size));
    if (whole < n) {
      ot_tensor *rest =
          ot_broadcast_to(s, ot_arange_int(s, whole, n, 1, OT_I64), OT_LIST(lines, n - whole));
      positions = ot_concat(s, OT_TENSORS(positions, rest), 1);
    }
    x = ot_take_along_axis(s, x, positions, 1);
  }
  sorted_lines all = sort_lines(s, x, options.wanted & SORTS_PAYLOAD ? positions : NULL, options);
  return (sorted_lines){first_along(s, all.keys, 1, k), first_along(s, all.payload, 1, k)};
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
  sorted_lines top =
      top_of_lines(parts, lines, k,
                   (sort_options){(values ? SORTS_KEYS : 0U) | (indices ? SORTS_PAYLOAD : 0U),
                                  !(flags & OT_REVERSE), 0});
  insert_axis(&shape, last, k, 0);
  ot_tensor *results[] = {move_axis(parts, with_dims(parts, top.keys, &shape), last, along),
                          move_axis(parts, with_dims(parts, top.payload, &shape), last, along)};
  return end_parts_with(s, parts, results, places, 2);
}
