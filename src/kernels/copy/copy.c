#include "kernels/copy/copy.h"
#include "kernel_shapes.h"
#include "kernels/chunk.h"
#include "kernels/copy/interleave.h"
#include "kernels/copy/rearrange.h"
#include "kernels/copy/strided_kernel.h"

#include <string.h>

/* So that a piece's items, and the bytes of its run, fit the kernel's 31-bit arithmetic. */
static const int64_t max_piece_bytes = (int64_t)1 << 30;
enum { MAX_BATCH_TILES = 1 << 30 };

static void launch_batch(copy_batch *batch) {
  buffer_append(&batch->plan, batch->axes.data, batch->axes.size);
  if (batch->plan.failed || batch->axes.failed) {
    batch->failed = !fail_host_memory(batch->error);
  } else if (batch->tiles && !batch->failed) {
    memcpy(batch->plan.data, &(strided_plan){batch->piece_count, 0}, sizeof(strided_plan));
    batch->failed = !stream_launch(batch->stream, &strided_kernel, batch->tiles, batch->plan.data,
                                   batch->plan.size, NULL, batch->error);
  }
  batch->plan.size = batch->axes.size = 0;
  batch->tiles = batch->piece_count = 0;
}

static void append_axis(copy_batch *batch, copy_axis axis) {
  strided_axis entry = {axis.from_stride, axis.to_stride, make_divisor((uint64_t)axis.size), 0};
  buffer_append(&batch->axes, &entry, sizeof entry);
}

static void append_piece(copy_batch *batch, const strided_copy *c) {
  if (batch->tiles > MAX_BATCH_TILES)
    launch_batch(batch);
  if (!batch->piece_count)
    buffer_append(&batch->plan, &(strided_plan){0}, sizeof(strided_plan));
  uint32_t unit = copy_alignment(c, CHUNK_BYTES);
  int64_t steps = c->run / unit;
  if (unit < CHUNK_BYTES && c->run >= batch->stream->tuning.copy.min_unaligned_run) {
    steps = ceil_div(c->run + CHUNK_BYTES - unit, CHUNK_BYTES);
    unit = 0;
  }
  extent source = source_extent(c);
  strided_piece piece = {.from = c->from,
                         .to = c->to,
                         .source_begin = source.begin,
                         .source_end = source.end,
                         .first_tile = batch->tiles,
                         .items = (uint32_t)(copy_bytes(c) / c->run * steps),
                         .first_axis = (uint32_t)(batch->axes.size / sizeof(strided_axis)),
                         .rank = (uint32_t)c->rank + 1,
                         .unit = unit,
                         .run = (int32_t)c->run};
  buffer_append(&batch->plan, &piece, sizeof piece);
  append_axis(batch, (copy_axis){steps, 0, 0});
  for (int i = 0; i < c->rank; i++)
    append_axis(batch, c->axes[i]);
  batch->tiles += (uint32_t)ceil_div(piece.items, STRIDED_TILE_ITEMS);
  batch->piece_count++;
}

/* A copy that is cut along its outermost axis, or along its run if it has none. */
typedef struct {
  copy_batch *batch;
  strided_copy copy;
} long_copy;

static void append_in_halves(copy_batch *batch, const strided_copy *c);

static bool append_half(void *work) {
  const long_copy *whole = work;
  strided_copy half = whole->copy;
  simplify_copy(&half);
  append_in_halves(whole->batch, &half);
  return true;
}

static void advance_copy(void *work, int64_t steps) {
  strided_copy *c = &((long_copy *)work)->copy;
  copy_axis outer = c->rank ? c->axes[c->rank - 1] : (copy_axis){c->run, 1, 1};
  c->from += (uint64_t)(steps * outer.from_stride);
  c->to += (uint64_t)(steps * outer.to_stride);
}

static void append_in_halves(copy_batch *batch, const strided_copy *c) {
  if (copy_bytes(c) <= max_piece_bytes) {
    append_piece(batch, c);
    return;
  }
  long_copy whole = {batch, *c};
  run_in_halves(c->rank ? &whole.copy.axes[c->rank - 1].size : &whole.copy.run,
                (halving){append_half, advance_copy, &whole});
}

/* A CPU thread copies the runs of a tile much faster than the chunks of the interleave kernel. */
static bool prefers_interleave(const stream *s, const strided_copy *c) {
  return interleaves_well(&s->tuning.copy, c) &&
         (s->is_simt || copy_bytes(c) < s->tuning.copy.min_own_launch_bytes);
}

static void add_copy_alone_from(copy_batch *batch, strided_copy *c, int64_t min_own_bytes) {
  int64_t bytes = copy_bytes(c);
  if (!bytes || batch->failed)
    return;
  simplify_copy(c);
  const copy_tuning *tuned = &batch->stream->tuning.copy;
  bool is_alone = bytes >= min_own_bytes;
  tiled_outcome tiled = TILED_DECLINED;
  if (is_alone && copy_transposes(tuned, c) &&
      (prefers_interleave(batch->stream, c) || !suits_rearranging(tuned, c)))
    batch->failed = !interleave_copy(batch->stream, c, batch->error);
  else if (is_alone && suits_rearranging(tuned, c) &&
           (tiled = rearrange_copy(batch->stream, c, batch->error)) != TILED_DECLINED)
    batch->failed = tiled == TILED_FAILED;
  else
    append_in_halves(batch, c);
}

void add_copy(copy_batch *batch, strided_copy *c) {
  add_copy_alone_from(batch, c, batch->stream->tuning.copy.min_own_launch_bytes);
}

void add_views(copy_batch *batch, const view *from, const view *to) {
  if (!element_count(&to->layout))
    return;
  strided_copy c;
  copy_between(from, to, &c);
  add_copy(batch, &c);
}

bool finish_batch(copy_batch *batch) {
  launch_batch(batch);
  buffer_free(&batch->plan);
  buffer_free(&batch->axes);
  return !batch->failed;
}

bool launch_copy(stream *s, strided_copy *c, failure *error) {
  copy_batch batch = {.stream = s, .error = error};
  add_copy_alone_from(&batch, c, 0);
  return finish_batch(&batch);
}

bool copy_view(stream *s, const view *from, const view *to, failure *error) {
  strided_copy c;
  copy_between(from, to, &c);
  return launch_copy(s, &c, error);
}
