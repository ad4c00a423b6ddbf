#include "kernels/reduce/tiling.h"
#include "kernels/chunk.h"

#include <string.h>

tile_axis *axis_in_order(reduce_tiling *t, int tensor, int i) {
  return &t->axes[tensor == INPUT ? i : t->output_order[i]];
}

int64_t count_in_tile(const reduce_tiling *t, int side) {
  int64_t count = 1;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? a->extent : 1;
  return count;
}

int64_t count_blocks(const reduce_tiling *t, int side) {
  int64_t count = 1;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? ceil_div(a->dim, a->extent) : 1;
  return count;
}

int64_t count_all(const reduce_tiling *t, int side) {
  int64_t count = 1;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? a->dim : 1;
  return count;
}

static bool join_axes(void *inner_axis, const void *outer_axis, const void *context) {
  tile_axis *inner = inner_axis;
  const tile_axis *outer = outer_axis;
  (void)context;
  if (inner->side != outer->side || inner->is_flipped != outer->is_flipped ||
      must_be_whole(inner) || must_be_whole(outer) || outer->patch_rows)
    return false;
  inner->dim *= outer->dim;
  return true;
}

/* Padding after each cache line of very short lines spreads them over the banks as well as padding
   after each one, and leaves the copy its whole cache lines. */
static void bundle_short_lines(reduce_tiling *t) {
  tile_axis *a = &t->axes[1];
  if (t->rank != 2 || t->axes[0].side != REDUCED || a->side != KEPT || a->patch_rows ||
      (a->stride[INPUT] != 32 && a->stride[INPUT] != 64))
    return;
  int64_t bundle = 128 / a->stride[INPUT];
  if (a->dim % bundle || a->dim == bundle)
    return;
  t->axes[t->rank++] = (tile_axis){.side = KEPT,
                                   .dim = a->dim / bundle,
                                   .stride = {128, a->stride[OUTPUT] * bundle},
                                   .target_stride = a->target_stride * bundle};
  a->dim = bundle;
  a->is_bundle = true;
}

/* A tile has a part of only one reduced axis. To leave room for a patch of the second, the
   first becomes two, if its length has a factor that suits. */
static void split_for_patches(reduce_tiling *t) {
  tile_axis *first = &t->axes[0], *second = &t->axes[1];
  if (t->rank < 2 || t->rank == OT_MAX_RANK || first->side != REDUCED || second->side != REDUCED ||
      !second->patch_rows)
    return;
  int64_t most = t->max_bytes / t->size[INPUT] / second->patch_rows * 8 / 9;
  for (int64_t columns = most & -CHUNK_BYTES; first->dim > most && columns > most / 8;
       columns -= CHUNK_BYTES / 4)
    if (first->dim % columns == 0) {
      memmove(second + 2, second + 1, (size_t)(t->rank++ - 2) * sizeof *second);
      second[1] = (tile_axis){.side = REDUCED,
                              .dim = first->dim / columns,
                              .stride = {first->stride[INPUT] * columns},
                              .target_stride = first->target_stride * columns};
      first->dim = columns;
    }
}

/* Whether a reduction has short lines, of which neighbours in the input are not so in the output.
 */
static bool scatters_many_results(reduce_tiling *t) {
  const tile_axis *first[TENSORS] = {NULL, NULL};
  for (int tensor = INPUT; tensor < TENSORS; tensor++)
    for (int i = t->rank; i--;)
      first[tensor] =
          axis_in_order(t, tensor, i)->side == KEPT ? axis_in_order(t, tensor, i) : first[tensor];
  return first[INPUT] != first[OUTPUT] && count_all(t, REDUCED) <= t->tuned->max_short_line;
}

void order_axes(reduce_tiling *t) {
  t->rank = merge_axes(AXIS_ARRAY(t->axes, dim, stride), t->rank,
                       (merge_rule){.tensors = TENSORS + 1, .join = join_axes});
  bundle_short_lines(t);
  split_for_patches(t);
  int64_t strides[OT_MAX_RANK];
  for (int i = 0; i < t->rank; i++)
    strides[i] = t->job == REDUCE ? t->axes[i].target_stride : t->axes[i].stride[OUTPUT];
  find_axis_order(strides, t->rank, t->output_order);
  t->transposes = false;
  for (int i = 0; i < t->rank; i++)
    t->transposes |= t->output_order[i] != i;
  if (t->job == REDUCE)
    t->transposes = scatters_many_results(t);
}

/* A wave may cover parts of several long rows, which should not start in nearly the same bank. */
static bool crowds_banks(int64_t pitch) {
  return pitch > MAX_PADDED_LINE && pitch < 4 * MAX_PADDED_LINE &&
         (pitch + CHUNK_BYTES - 1) % 128 < 2 * CHUNK_BYTES - 1;
}

/* An input's run may take in small gaps. Short rows that would start in the same bank each get a
   run, and so a pitch, of their own. */
static void find_run(reduce_tiling *t, int tensor, shared_size *m) {
  bool has_reduced = false;
  m->run = t->size[tensor];
  for (m->run_axes = 0; m->run_axes < t->rank; m->run_axes++) {
    tile_axis *a = axis_in_order(t, tensor, m->run_axes);
    int64_t stride = a->stride[tensor];
    a->pitch[tensor] = 0;
    if (extent_in(a, tensor) == 1 || !stride)
      continue;
    bool is_adjacent =
        tensor == INPUT ? stride > 0 && stride <= m->run + CHUNK_BYTES : stride == m->run;
    /* Eight lanes in a bank are few enough for elements of four bytes. */
    bool conflicts = a->side == KEPT && has_reduced && !a->is_bundle
                         ? stride % (t->size[tensor] < 4 ? 32 : 64) == 0
                         : (t->transposes || t->job == REARRANGE) && stride % 64 == 0;
    if (!is_adjacent || (conflicts && stride <= MAX_PADDED_LINE) ||
        (a->side == KEPT && has_reduced && crowds_banks(stride)))
      return;
    has_reduced |= a->side == REDUCED;
    a->pitch[tensor] = stride;
    m->run += (extent_in(a, tensor) - 1) * stride;
  }
}

/* Of every run's first byte, up to a chunk. */
static int64_t run_alignment(reduce_tiling *t, int tensor, const shared_size *m) {
  uint64_t bits = t->address[tensor] | CHUNK_BYTES;
  for (int i = 0; i < t->rank; i++) {
    const tile_axis *a = axis_in_order(t, tensor, i);
    uint64_t steps = i >= m->run_axes ? 1 : a->extent < a->dim ? (uint64_t)(a->extent | a->dim) : 0;
    bits |= steps * (uint64_t)a->stride[tensor];
  }
  return (int64_t)(bits & -bits);
}

static void lay_shared_tile(reduce_tiling *t, int tensor) {
  shared_size *m = &t->shared[tensor];
  find_run(t, tensor, m);
  int64_t alignment = run_alignment(t, tensor, m), span = m->run;
  for (int i = m->run_axes; i < t->rank; i++) {
    tile_axis *a = axis_in_order(t, tensor, i);
    /* No chunk may hold parts of two runs. */
    int64_t pitch = round_up(span, alignment) + CHUNK_BYTES - alignment;
    pitch += (a->stride[tensor] - pitch) & (CHUNK_BYTES - 1);
    if (pitch % 32 == 0 && (t->transposes || (a->side == KEPT && pitch <= MAX_PADDED_LINE)))
      pitch += CHUNK_BYTES;
    while (a->side == KEPT && crowds_banks(pitch))
      pitch += CHUNK_BYTES;
    a->pitch[tensor] = extent_in(a, tensor) > 1 && a->stride[tensor] ? pitch : 0;
    span += (extent_in(a, tensor) - 1) * a->pitch[tensor];
  }
  m->bytes = round_up(span + CHUNK_BYTES - alignment, CHUNK_BYTES);
}

int64_t lay_tile(reduce_tiling *t) {
  lay_shared_tile(t, INPUT);
  if (t->job == REDUCE)
    return t->shared[INPUT].bytes;
  lay_shared_tile(t, OUTPUT);
  bool shares = t->may_share_tile;
  for (const tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    shares = shares && a->pitch[INPUT] == a->pitch[OUTPUT];
  t->output_at = shares ? 0 : t->shared[INPUT].bytes;
  return max_i64(t->shared[INPUT].bytes, t->output_at + t->shared[OUTPUT].bytes);
}
