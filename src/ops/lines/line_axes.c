#include "ops/lines/line_axes.h"
#include "ops/common/chunk.h"
#include "ops/lines/fill_plan.h"
#include "tuning.h"

#include <string.h>

/* The input with the most elements of its own sets the order. */
static const value *largest_input(const expression *e) {
  const value *largest = NULL;
  int64_t most = 0;
  for (const value *v = e->values; v < e->values + e->value_count; v++) {
    int64_t count = v->op == OP_INPUT;
    for (int axis = 0; axis < e->shape.rank && count; axis++)
      count *= v->map.strides[axis] ? e->shape.dims[axis] : 1;
    if (count > most) {
      most = count;
      largest = v;
    }
  }
  return largest;
}

int order_in_memory(const expression *e, int *axes) {
  const value *v = largest_input(e);
  return order_by_strides(&e->shape, v ? v->map.strides : NULL, axes);
}

/* A mirror would spend a chunk on each element of a flipped run. */
bool needs_program(const line_work *w) {
  const expression *e = w->e;
  int axes[OT_MAX_RANK];
  if (e->value_count > 1 || e->values[0].op != OP_INPUT)
    return true;
  return order_in_memory(e, axes) && e->values[0].map.strides[axes[0]] < 0 &&
         can_fuse_lines(&w->op, &e->shape);
}

static void read_tensor(const line_work *w, line_launch *launch, tiling *t, int64_t *strides) {
  static const kernel *const kernels[] = {
      [REDUCE] = &reduce_kernel, [SCAN] = &scan_kernel, [SOFTMAX] = &softmax_kernel};
  const value *v = &w->e->values[0];
  view input = input_view(w->e, v);
  t->size[INPUT] = dtype_size(v->dtype);
  for (int axis = 0; axis < input.layout.rank; axis++)
    strides[axis] = v->map.strides[axis] * t->size[INPUT];
  extent memory = extent_of(&input);
  launch->plan.begin = memory.begin;
  launch->plan.end = memory.end;
  launch->kernel = kernels[w->op.job];
  t->address[INPUT] = (uintptr_t)first_element(&input);
  t->max_input_bytes = t->max_bytes = LINE_TILE_BYTES(w->stream->vendor);
}

static bool has_lean_loop(const reducer *r) {
  return has_dtype(LEAN_READS, r->reads) && r->kind != PRODUCT;
}

static void read_program(const line_work *w, const int *axes, int rank, line_launch *launch,
                         tiling *t, int64_t *strides) {
  expression *e = w->e;
  view *results = &e->outputs[0].destination;
  *results = (view){NULL, e->values[e->outputs[0].value].dtype, e->shape};
  results->layout.offset = 0;
  int64_t count = 1;
  for (int i = 0; i < rank; count *= e->shape.dims[axes[i++]])
    results->layout.strides[axes[i]] = count;
  space sp;
  const kernel *machine;
  lay_out(e, &sp);
  launch->program_bytes = encode_program(w->program, &sp, count, &launch->program, &machine);
  launch->plan.bytes =
      (uint32_t)(launch->program_bytes + CHUNK_BYTES - 1) / CHUNK_BYTES * CHUNK_BYTES;
  if (machine != &general_kernel &&
      (bytes_for_rank(rank + 1) + launch->plan.bytes > MAX_SHORT_PLAN ||
       !has_lean_loop(&w->op.reducer)))
    machine = &light_kernel;
  launch->kernel = machine == &general_kernel  ? &fused_general_kernel
                   : machine == &light_kernel  ? &fused_light_kernel
                   : machine == &spaced_kernel ? &fused_spaced_kernel
                                               : &fused_hot_kernel;
  t->size[INPUT] = CHUNK_BYTES / sp.lanes;
  t->address[INPUT] = 0;
  t->max_input_bytes =
      (int64_t)CHUNK_BYTES * (machine == &general_kernel ? GENERAL_THREADS : MAP_TILE_CHUNKS);
  t->max_bytes = FUSED_TILE_BYTES;
  launch->plan.narrowing =
      (uint32_t)__builtin_ctzll((uint64_t)t->size[INPUT] / dtype_size(results->dtype));
  for (int i = 0; i < rank; i++)
    strides[axes[i]] = results->layout.strides[axes[i]] * t->size[INPUT];
}

void start_line_launch(const line_work *w, line_launch *launch, tiling *t) {
  int axes[OT_MAX_RANK], rank = order_in_memory(w->e, axes);
  int64_t strides[OT_MAX_RANK];
  memset(&launch->plan, 0, sizeof launch->plan);
  launch->plan.reducer = w->op.reducer;
  launch->plan.flags = w->op.flags;
  launch->plan.sides[LINES].target = w->target.address;
  launch->plan.sides[POSITIONS].target = w->first_index;
  launch->program_bytes = 0;
  if (needs_program(w))
    read_program(w, axes, rank, launch, t, strides);
  else
    read_tensor(w, launch, t, strides);
  t->job = w->op.job;
  t->threads = launch->kernel->threads;
  t->address[OUTPUT] = t->job == REDUCE ? 0 : w->output.address;
  t->size[OUTPUT] = dtype_size(w->op.reducer.gives);
  t->may_share_mirror = t->size[INPUT] == t->size[OUTPUT] && !launch->plan.narrowing &&
                        (t->address[INPUT] - t->address[OUTPUT]) % CHUNK_BYTES == 0;
  t->rank = 0;
  for (int i = 0; i < rank; i++) {
    int axis = axes[i];
    line_axis a = {.side = is_position_axis(&w->op, axis) ? POSITIONS : LINES,
                   .dim = w->e->shape.dims[axis],
                   .stride = {strides[axis], t->job == REDUCE ? 0 : w->output.strides[axis]},
                   .target_stride = w->target.strides[axis]};
    t->may_share_mirror &= (a.stride[INPUT] - a.stride[OUTPUT]) % CHUNK_BYTES == 0;
    t->axes[t->rank++] = a;
  }
  order_axes(t);
}
