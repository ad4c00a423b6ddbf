#include "base/axes.h"

#include <omptensor/types.h>
#include <string.h>

static char *axis_at(const axis_array *axes, int i) {
  return (char *)axes->first + (size_t)i * axes->pitch;
}

static int64_t *dim_of(const axis_array *axes, char *axis) {
  return (int64_t *)(axis + axes->dim_at);
}

static int64_t stride_of(const axis_array *axes, const char *axis, int tensor) {
  int64_t stride;
  memcpy(&stride, axis + axes->strides_at + (size_t)tensor * sizeof stride, sizeof stride);
  return stride;
}

static void swap_axes(char *a, char *b, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, a + at, sizeof word);
    memcpy(a + at, b + at, sizeof word);
    memcpy(b + at, &word, sizeof word);
  }
}

void sort_axes(axis_array axes, int rank, int tensor) {
  for (int i = 1; i < rank; i++) {
    uint64_t key = stride_rank(stride_of(&axes, axis_at(&axes, i), tensor));
    for (int at = i; at && stride_rank(stride_of(&axes, axis_at(&axes, at - 1), tensor)) > key;
         at--)
      swap_axes(axis_at(&axes, at - 1), axis_at(&axes, at), axes.pitch);
  }
}

void find_axis_order(const int64_t *strides, int rank, int *order) {
  struct {
    int64_t number, stride;
  } axes[OT_MAX_RANK];
  for (int i = 0; i < rank; i++) {
    axes[i].number = i;
    axes[i].stride = strides[i];
  }
  sort_axes(AXIS_ARRAY(axes, number, stride), rank, 0);
  for (int i = 0; i < rank; i++)
    order[i] = (int)axes[i].number;
}

static bool continues(const axis_array *axes, char *inner, const char *outer,
                      const merge_rule *rule) {
  uint64_t dim = (uint64_t)*dim_of(axes, inner);
  for (int t = 0; t < rule->tensors; t++)
    if (!(t < 32 && rule->ignored >> t & 1) &&
        (uint64_t)stride_of(axes, outer, t) != (uint64_t)stride_of(axes, inner, t) * dim)
      return false;
  return true;
}

static bool join(const axis_array *axes, char *inner, char *outer, const merge_rule *rule) {
  if (rule->join)
    return rule->join(inner, outer, rule->context);
  *dim_of(axes, inner) *= *dim_of(axes, outer);
  return true;
}

int merge_axes(axis_array axes, int rank, merge_rule rule) {
  int kept = rank > 0;
  for (int i = 1; i < rank; i++) {
    char *inner = axis_at(&axes, kept - 1), *outer = axis_at(&axes, i);
    if (!continues(&axes, inner, outer, &rule) || !join(&axes, inner, outer, &rule))
      memmove(axis_at(&axes, kept++), outer, axes.pitch);
  }
  return kept;
}

bool run_in_halves(int64_t *dim, halving h) {
  int64_t whole = *dim, half = whole >= 256 ? whole / 256 * 128 : whole / 2;
  *dim = half;
  bool done = h.run(h.work);
  *dim = whole - half;
  h.advance(h.work, half);
  done = done && h.run(h.work);
  h.advance(h.work, -half);
  *dim = whole;
  return done;
}
