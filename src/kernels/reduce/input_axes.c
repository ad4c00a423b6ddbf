#include "kernels/reduce/input_axes.h"
#include "kernel_shapes.h"
#include "kernels/chunk.h"
#include "kernels/fused/kernels.h"

#include <string.h>

/* A shared tile would spend a chunk on each element of a flipped run. */
bool needs_formula(const reduce_work *w) {
  const expression *e = &w->f->e;
  const expression_input *tensor = copied_input(e);
  int axes[OT_MAX_RANK];
  return !tensor || (order_in_memory(e, axes) && tensor->map.strides[axes[0]] < 0 &&
                     can_fuse_reduction(&w->op, &e->shape));
}

static void read_tensor(const reduce_work *w, reduce_launch *launch, reduce_tiling *t,
                        int64_t *strides) {
  static const kernel *const kernels[] = {
      [REDUCE] = &reduce_kernel, [SCAN] = &scan_kernel, [SOFTMAX] = &softmax_kernel};
  const expression_input *v = copied_input(&w->f->e);
  view input = input_view(&w->f->e, v);
  t->size[INPUT] = dtype_size(v->dtype);
  for (int axis = 0; axis < input.layout.rank; axis++)
    strides[axis] = v->map.strides[axis] * t->size[INPUT];
  extent memory = extent_of(&input);
  launch->plan.begin = memory.begin;
  launch->plan.end = memory.end;
  launch->kernel = kernels[w->op.job];
  t->address[INPUT] = (uintptr_t)first_element(&input);
  t->max_bytes = t->tuned->tile_bytes;
}

/* Each reducer's output is a dense tensor whose address is that of its part of the tile. */
static void read_formula(const reduce_work *w, const int *axes, int rank, reduce_launch *launch,
                         reduce_tiling *t, int64_t *strides) {
  expression *e = &w->f->e;
  launch->kernel = &interpreted_reduce_kernel;
  int reducers = count_tile_outputs(e);
  launch->plan.part_bytes = (uint32_t)(FUSED_TILE_BYTES / reducers) & -(uint32_t)CHUNK_BYTES;
  t->max_bytes = launch->plan.part_bytes;
  t->size[INPUT] = dtype_size(w->op.reducer.reads);
  t->address[INPUT] = 0;
  layout dense = e->shape;
  int64_t count = 1;
  for (int i = 0; i < rank; count *= e->shape.dims[axes[i++]]) {
    dense.strides[axes[i]] = count;
    strides[axes[i]] = count * t->size[INPUT];
  }
  for (int i = 0; i < reducers; i++) {
    dense.offset = i * t->max_bytes / t->size[INPUT];
    e->outputs[i].destination = (view){NULL, e->values[e->outputs[i].value].dtype, dense};
  }
  lay_out(e, &w->f->space);
  memcpy(launch->plan.further, w->further, (size_t)(reducers - 1) * sizeof *w->further);
}

/* `t` has the formula's axes, not yet merged. */
static void ask_for_patches(const space *sp, reduce_tiling *t) {
  int axis;
  const space_tensor *transposed = find_transposed(sp, &axis);
  for (tile_axis *a = t->axes; transposed && a < t->axes + t->rank; a++)
    if (a->stride[INPUT] == sp->strides[sp->tensors[0].strides][axis] * t->size[INPUT])
      a->patch_rows = t->tuned->transposed_run / (int64_t)transposed->size;
}

void start_reduce_launch(const reduce_work *w, reduce_launch *launch, reduce_tiling *t) {
  int axes[OT_MAX_RANK], rank = order_in_memory(&w->f->e, axes);
  int64_t strides[OT_MAX_RANK];
  t->tuned = &w->stream->tuning.reduce;
  memset(&launch->plan, 0, sizeof launch->plan);
  launch->plan.reducer = w->op.reducer;
  launch->plan.flags = w->op.flags;
  launch->plan.sides[KEPT].target = w->target.address;
  launch->plan.sides[REDUCED].target = w->first_index;
  if (needs_formula(w))
    read_formula(w, axes, rank, launch, t, strides);
  else
    read_tensor(w, launch, t, strides);
  t->job = w->op.job;
  t->threads = launch->kernel->threads;
  t->address[OUTPUT] = t->job == REDUCE ? 0 : w->output.address;
  t->size[OUTPUT] = dtype_size(w->op.reducer.gives);
  t->may_share_tile = t->size[INPUT] == t->size[OUTPUT] &&
                      (t->address[INPUT] - t->address[OUTPUT]) % CHUNK_BYTES == 0;
  t->rank = 0;
  for (int i = 0; i < rank; i++) {
    int axis = axes[i];
    tile_axis a = {.side = is_reduced_axis(&w->op, axis) ? REDUCED : KEPT,
                   .dim = w->f->e.shape.dims[axis],
                   .stride = {strides[axis], t->job == REDUCE ? 0 : w->output.strides[axis]},
                   .target_stride = w->target.strides[axis]};
    t->may_share_tile &= (a.stride[INPUT] - a.stride[OUTPUT]) % CHUNK_BYTES == 0;
    t->axes[t->rank++] = a;
  }
  if (launch->kernel == &interpreted_reduce_kernel && t->job == REDUCE)
    ask_for_patches(&w->f->space, t);
  order_axes(t);
}
