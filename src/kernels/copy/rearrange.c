#include "kernels/copy/rearrange.h"
#include "kernels/chunk.h"
#include "kernels/reduce/choose_tile.h"
#include "kernels/reduce/fill_plan.h"

#include <stdlib.h>
#include <string.h>

/* The bytes around a source element that the copy reads with few gaps, counting repeats. */
static int64_t source_stretch(const strided_copy *c) {
  int64_t bytes = c->run, repeats = 1;
  uint64_t taken = 0;
  for (int i = 0; i < c->rank; i++)
    if (!(taken >> i & 1) && llabs(c->axes[i].from_stride) <= bytes + CHUNK_BYTES) {
      bytes += llabs(c->axes[i].from_stride) * (c->axes[i].size - 1);
      repeats *= c->axes[i].from_stride ? 1 : c->axes[i].size;
      taken |= (uint64_t)1 << i;
      i = -1;
    }
  return bytes * repeats;
}

bool suits_rearranging(const copy_tuning *tuned, const strided_copy *c) {
  int64_t written = c->run;
  for (int i = 0; i < c->rank && c->axes[i].to_stride == written; i++)
    written *= c->axes[i].size;
  return c->rank < OT_MAX_RANK && c->run < tuned->max_tiled_run &&
         copy_bytes(c) >= tuned->min_tiled_bytes && written >= 2 * tuned->max_tiled_run &&
         source_stretch(c) >= 2 * tuned->max_tiled_run;
}

static void add_axis(reduce_tiling *t, int64_t dim, int64_t from_stride, int64_t to_stride,
                     axis_change change) {
  tile_axis a = {.side = KEPT,
                 .dim = dim,
                 .stride = {llabs(from_stride), to_stride},
                 .is_flipped = from_stride < 0,
                 .shift = change.shift,
                 .margins = {change.margins[0], change.margins[1]}};
  if (dim == 1 && !must_be_whole(&a))
    return;
  t->address[INPUT] += (uint64_t)(a.is_flipped ? (dim - 1) * from_stride : 0);
  t->address[OUTPUT] -= (uint64_t)(a.margins[0] * to_stride);
  t->axes[t->rank++] = a;
}

static tiled_outcome launch_tiles(stream *s, reduce_tiling *t, int64_t unit, reduce_plan *plan,
                                  failure *error) {
  t->job = REARRANGE;
  t->size[INPUT] = t->size[OUTPUT] = unit;
  t->threads = rearrange_kernel.threads;
  t->tuned = &s->tuning.reduce;
  t->max_bytes = t->tuned->tile_bytes;
  t->may_share_tile = false;
  sort_axes(AXIS_ARRAY(t->axes, dim, stride), t->rank, INPUT);
  order_axes(t);
  if (!choose_tile(t, &(tile_wishes){s->tuning.copy.rearranged_run, s->tuning.copy.rearranged_run,
                                     0, false}) ||
      count_blocks(t, KEPT) > INT32_MAX)
    return TILED_DECLINED;
  fill_plan(t, plan);
  return stream_launch(s, &rearrange_kernel, plan->kept_blocks.value, plan, plan->bytes, NULL,
                       error)
             ? TILED_DONE
             : TILED_FAILED;
}

static void start_move(reduce_tiling *t, reduce_plan *plan, uint64_t from, uint64_t to,
                       extent source) {
  t->rank = 0;
  t->address[INPUT] = from;
  t->address[OUTPUT] = to;
  memset(plan, 0, sizeof *plan);
  plan->begin = source.begin;
  plan->end = source.end;
}

tiled_outcome rearrange_copy(stream *s, const strided_copy *c, failure *error) {
  reduce_tiling t;
  reduce_plan plan;
  start_move(&t, &plan, c->from, c->to, source_extent(c));
  int64_t unit = copy_alignment(c, CHUNK_BYTES);
  add_axis(&t, c->run / unit, unit, unit, (axis_change){0});
  for (const copy_axis *a = c->axes; a < c->axes + c->rank; a++)
    add_axis(&t, a->size, a->from_stride, a->to_stride, (axis_change){0});
  return launch_tiles(s, &t, unit, &plan, error);
}

tiled_outcome rearrange_view(stream *s, const view *from, const view *to,
                             const axis_change *changes, const char *filler, failure *error) {
  reduce_tiling t;
  reduce_plan plan;
  start_move(&t, &plan, (uintptr_t)first_element(from), (uintptr_t)first_element(to),
             extent_of(from));
  int64_t size = dtype_size(to->dtype);
  plan.filler = (uintptr_t)filler;
  plan.filler_size = filler ? (uint32_t)size : 0;
  for (int axis = to->layout.rank; axis--;)
    add_axis(&t, to->layout.dims[axis], from->layout.strides[axis] * size,
             to->layout.strides[axis] * size, changes[axis]);
  return launch_tiles(s, &t, size, &plan, error);
}
