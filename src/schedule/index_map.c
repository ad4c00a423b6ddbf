#include "schedule/index_map.h"

index_map map_of_layout(const layout *l) {
  index_map map = {.offset = l->offset};
  for (int axis = 0; axis < l->rank; axis++)
    map.strides[axis] = l->strides[axis];
  return map;
}

bool same_map(const index_map *a, const index_map *b, const layout *shape) {
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->dims[axis] > 1 && a->strides[axis] != b->strides[axis])
      return false;
  return a->offset == b->offset;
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

/* A step along an axis of `shape` changes the input's index by a fixed vector, as long as no
   coordinate ever leaves its range and carries into the next. */
bool compose_maps(const layout *shape, const index_map *outer, const layout *input,
                  index_map *result) {
  layout merged;
  merge_layout(input, &merged);
  int64_t start[OT_MAX_RANK], low[OT_MAX_RANK], high[OT_MAX_RANK], next[OT_MAX_RANK];
  unravel(outer->offset, &merged, start);
  *result = (index_map){.offset = input->offset};
  for (int i = 0; i < merged.rank; i++) {
    low[i] = high[i] = start[i];
    result->offset += start[i] * merged.strides[i];
  }
  for (int axis = 0; axis < shape->rank; axis++) {
    if (shape->dims[axis] == 1)
      continue;
    unravel(outer->offset + outer->strides[axis], &merged, next);
    for (int i = 0; i < merged.rank; i++) {
      int64_t change = next[i] - start[i], reach;
      if (__builtin_mul_overflow(change, shape->dims[axis] - 1, &reach) ||
          reach >= merged.dims[i] - high[i] || reach < -low[i])
        return false;
      *(change < 0 ? &low[i] : &high[i]) += reach;
      result->strides[axis] += change * merged.strides[i];
    }
  }
  return true;
}
