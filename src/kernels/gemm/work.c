#include "kernels/gemm/work.h"
#include "kernels/copy/copy.h"

#include <stdio.h>
#include <stdlib.h>

index_group group_in(const product *p, int group, int tensor) {
  index_group g = p->groups[group];
  merge_group(&g, 1U << tensor);
  return g;
}

uint64_t inner_step(const product *p, int group, int tensor) {
  const index_group *g = &p->groups[group];
  return g->rank && g->axes[0].strides[tensor] ? (uint64_t)llabs(g->axes[0].strides[tensor])
                                               : UINT64_MAX;
}

bool is_k_major(const product *p, int side) {
  return inner_step(p, K_AXES, side) <= inner_step(p, ROWS + side, side);
}

/* The two groups of a tensor's matrices. */
static void groups_of(int tensor, int *groups) {
  groups[0] = tensor == RIGHT ? COLUMNS : ROWS;
  groups[1] = tensor == RESULT ? COLUMNS : K_AXES;
}

static int64_t element_bytes(const product *p, int tensor) {
  return dtype_size(tensor == RESULT ? p->gives : p->reads);
}

int64_t bytes_of(const product *p, int tensor) {
  int groups[2];
  groups_of(tensor, groups);
  return element_bytes(p, tensor) * count_of(p, BATCH) * count_of(p, groups[0]) *
         count_of(p, groups[1]);
}

int64_t relocate(product_work *w, int tensor, int run, int64_t copies, strided_copy *moved) {
  product *p = w->p;
  int groups[2];
  groups_of(tensor, groups);
  int order[] = {run, groups[groups[0] == run], BATCH};
  strided_copy c = {.from = p->addresses[tensor], .run = element_bytes(p, tensor)};
  int64_t bytes = c.run, total;
  for (int i = 0; i < 3; i++) {
    index_group *g = &p->groups[order[i]];
    for (group_axis *axis = g->axes; axis < g->axes + g->rank; axis++) {
      c.axes[c.rank++] = (copy_axis){(int64_t)axis->size.value, axis->strides[tensor], bytes};
      axis->strides[tensor] = bytes;
      bytes *= (int64_t)axis->size.value;
    }
    if (!i && bytes > CHUNK_BYTES / 2)
      bytes = ceil_div(bytes, CHUNK_BYTES) * CHUNK_BYTES;
  }
  if (__builtin_mul_overflow(bytes, copies, &total))
    total = INT64_MAX;
  block *memory = pool_acquire(w->stream, (size_t)total, w->error);
  if (!memory)
    return 0;
  w->temporaries[w->temporary_count++] = memory;
  p->addresses[tensor] = c.to = (uintptr_t)memory->data;
  if (moved)
    *moved = c;
  return bytes;
}

static uint64_t least_step(const index_group *g, int tensor) {
  uint64_t least = UINT64_MAX;
  for (int i = 0; i < g->rank; i++)
    if (g->axes[i].strides[tensor] && (uint64_t)llabs(g->axes[i].strides[tensor]) < least)
      least = (uint64_t)llabs(g->axes[i].strides[tensor]);
  return least;
}

/* The copy is quickest if it keeps the operand's direction, unless that makes its runs short. */
bool repack_operand(product_work *w, int side, bool needs_k_major) {
  const product *p = w->p;
  int own = ROWS + side;
  bool along_own = least_step(&p->groups[own], side) < least_step(&p->groups[K_AXES], side);
  if (count_of(p, along_own ? own : K_AXES) < SMALL_TILE_SIDE)
    along_own = count_of(p, own) > count_of(p, K_AXES);
  strided_copy moved;
  return relocate(w, side, along_own && !needs_k_major ? own : K_AXES, 1, &moved) &&
         launch_copy(w->stream, &moved, w->error);
}

bool divert_result(product_work *w, k_split *split, product *finish) {
  product *p = w->p;
  *finish = *p;
  p->gives = summed_as(p->reads);
  if (is_integer(p->reads) && dtype_size(finish->gives) < 8)
    p->gives = OT_U32;
  p->addresses[ADDEND] = 0;
  p->of_product = p->of_addend = (scaling){0};
  if (!(split->stride = relocate(w, RESULT, COLUMNS, split->count, NULL)))
    return false;
  finish->reads = p->gives;
  finish->addresses[LEFT] = p->addresses[RESULT];
  finish->addresses[RIGHT] = 0;
  for (int group = BATCH; group < K_AXES; group++)
    for (int i = 0; i < p->groups[group].rank; i++) {
      finish->groups[group].axes[i].strides[LEFT] = p->groups[group].axes[i].strides[RESULT];
      finish->groups[group].axes[i].strides[RIGHT] = 0;
    }
  finish->groups[K_AXES] = (index_group){0};
  add_group_axis(&finish->groups[K_AXES], split->count, (int64_t[GROUP_TENSORS]){split->stride});
  return true;
}

bool launch_planned(const product_work *w, const kernel *chosen, int64_t tiles, const void *plan,
                    size_t plan_bytes, const k_split *split) {
  const product *p = w->p;
  char detail[192] = "";
  if (wants_detail(w->stream))
    snprintf(detail, sizeof detail, "%lld of %lld x %lld, k %lld in %lld%s%s",
             (long long)count_of(p, BATCH), (long long)count_of(p, ROWS),
             (long long)count_of(p, COLUMNS), (long long)count_of(p, K_AXES),
             (long long)split->count, p->of_product.is_scaled ? ", scaled" : "",
             p->addresses[ADDEND] ? ", added" : "");
  return stream_launch(w->stream, chosen, tiles, plan, plan_bytes, detail, w->error);
}
