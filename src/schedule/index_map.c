#include "schedule/index_map.h"

#include <stdlib.h>

bool same_strides(const int64_t *a, const int64_t *b, const layout *shape) {
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->dims[axis] > 1 && a[axis] != b[axis])
      return false;
  return true;
}

bool same_map(const element_map *a, const element_map *b, const layout *shape) {
  if (a->affine.offset != b->affine.offset || a->term_count != b->term_count)
    return false;
  for (int i = 0; i < a->term_count; i++)
    if (a->terms[i].value != b->terms[i].value || a->terms[i].stride != b->terms[i].stride)
      return false;
  return same_strides(a->affine.strides, b->affine.strides, shape);
}

static void widen(position_range *range, int64_t stride, int64_t dim) {
  *(stride < 0 ? &range->lowest : &range->highest) += stride * (dim - 1);
}

position_range range_of(const element_map *map, const layout *shape) {
  position_range range = {map->affine.offset, map->affine.offset};
  for (int axis = 0; axis < shape->rank; axis++)
    widen(&range, map->affine.strides[axis], shape->dims[axis]);
  for (int i = 0; i < map->term_count; i++)
    widen(&range, map->terms[i].stride, map->terms[i].dim);
  return range;
}

bool add_term(element_map *map, index_term term) {
  if (!term.stride || term.dim == 1)
    return true;
  if (map->term_count == MAX_INDEX_TERMS)
    return false;
  map->terms[map->term_count++] = term;
  return true;
}

bool add_scaled(element_map *map, const element_map *other, int64_t factor, const layout *shape) {
  map->affine.offset += other->affine.offset * factor;
  for (int axis = 0; axis < shape->rank; axis++)
    map->affine.strides[axis] += other->affine.strides[axis] * factor;
  for (const index_term *t = other->terms; t < other->terms + other->term_count; t++)
    if (!add_term(map, (index_term){t->value, t->dim, t->stride * factor}))
      return false;
  return true;
}

/* The same elements in the same order on the fewest axes, innermost first. */
static void merge_layout(const layout *l, layout *merged) {
  struct {
    int64_t dim, stride;
  } axes[OT_MAX_RANK];
  int rank = 0;
  for (int axis = l->rank; axis--;)
    if (l->dims[axis] != 1) {
      axes[rank].dim = l->dims[axis];
      axes[rank++].stride = l->strides[axis];
    }
  merged->rank = merge_axes(AXIS_ARRAY(axes, dim, stride), rank, (merge_rule){.tensors = 1});
  for (int i = 0; i < merged->rank; i++) {
    merged->dims[i] = axes[i].dim;
    merged->strides[i] = axes[i].stride;
  }
}

static void unravel(int64_t position, const layout *merged, int64_t *index) {
  for (int i = 0; i < merged->rank; i++) {
    bool outermost = i == merged->rank - 1;
    index[i] = outermost ? position : position % merged->dims[i];
    position = outermost ? 0 : position / merged->dims[i];
  }
}

/* The input's indices that a map reaches. */
typedef struct {
  layout merged;
  int64_t offset, start[OT_MAX_RANK], low[OT_MAX_RANK], high[OT_MAX_RANK];
} reach;

/* A step along an axis changes the input's index by a fixed vector, as long as no coordinate ever
   leaves its range and carries into the next. */
static bool compose_axis(reach *r, int64_t dim, int64_t stride, int64_t *composed) {
  *composed = 0;
  if (dim == 1 || !stride)
    return true;
  int64_t next[OT_MAX_RANK];
  unravel(r->offset + stride, &r->merged, next);
  for (int i = 0; i < r->merged.rank; i++) {
    int64_t change = next[i] - r->start[i], far;
    if (__builtin_mul_overflow(change, dim - 1, &far) || far >= r->merged.dims[i] - r->high[i] ||
        far < -r->low[i])
      return false;
    *(change < 0 ? &r->low[i] : &r->high[i]) += far;
    *composed += change * r->merged.strides[i];
  }
  return true;
}

bool compose_maps(const layout *shape, const element_map *outer, const layout *input,
                  element_map *result) {
  if (is_dense(input)) {
    *result = *outer;
    result->affine.offset += input->offset;
    return true;
  }
  reach r;
  merge_layout(input, &r.merged);
  unravel(r.offset = outer->affine.offset, &r.merged, r.start);
  result->affine = (index_map){.offset = input->offset};
  result->term_count = 0;
  for (int i = 0; i < r.merged.rank; i++) {
    r.low[i] = r.high[i] = r.start[i];
    result->affine.offset += r.start[i] * r.merged.strides[i];
  }
  for (int axis = 0; axis < shape->rank; axis++)
    if (!compose_axis(&r, shape->dims[axis], outer->affine.strides[axis],
                      &result->affine.strides[axis]))
      return false;
  for (int i = 0; i < outer->term_count; i++) {
    index_term term = outer->terms[i];
    if (!compose_axis(&r, term.dim, term.stride, &term.stride))
      return false;
    add_term(result, term);
  }
  return true;
}

bool find_coordinate(const layout *shape, const element_map *outer, const layout *dims, int axis,
                     element_map *coordinate) {
  layout unit;
  copy_layout(&unit, dims);
  unit.offset = 0;
  for (int other = 0; other < unit.rank; other++)
    unit.strides[other] = other == axis;
  return compose_maps(shape, outer, &unit, coordinate);
}

static int compare_offsets(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Makes an axis of the first evenly spaced offsets, if all the others repeat their pattern. */
static bool peel_axis(layout *l, int64_t *offsets, int *count) {
  int64_t step = offsets[1] - offsets[0];
  int run = 2;
  while (run < *count && offsets[run] - offsets[run - 1] == step)
    run++;
  if (*count % run || l->rank == OT_MAX_RANK)
    return false;
  for (int i = 0; i < *count; i++)
    if (offsets[i] != offsets[i - i % run] + i % run * step)
      return false;
  *count /= run;
  for (int i = 0; i < *count; i++)
    offsets[i] = offsets[(ptrdiff_t)i * run];
  insert_axis(l, 0, run, step);
  return true;
}

bool covers_once(const layout *shape, const int64_t *strides, int64_t *offsets, int offset_count,
                 int64_t count) {
  if (count % offset_count || own_elements(shape, strides) != count / offset_count)
    return false;
  layout l;
  l.rank = 0;
  for (int axis = 0; axis < shape->rank; axis++)
    if (strides[axis])
      insert_axis(&l, l.rank, shape->dims[axis], strides[axis]);
  qsort(offsets, (size_t)offset_count, sizeof *offsets, compare_offsets);
  while (offset_count > 1)
    if (!peel_axis(&l, offsets, &offset_count))
      return false;
  return !may_repeat_elements(&l);
}
