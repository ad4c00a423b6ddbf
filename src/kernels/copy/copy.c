#include "kernels/copy/copy.h"
#include "kernels/chunk.h"
#include "kernels/copy/interleave.h"
#include "kernels/copy/rearrange.h"
#include "kernels/copy/strided_kernel.h"
#include "tuning.h"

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

static void append_axis(copy_batch *batch, box_axis axis) {
  strided_axis entry = {axis.from_stride, axis.to_stride, make_divisor((uint64_t)axis.size), 0};
  buffer_append(&batch->axes, &entry, sizeof entry);
}

static void append_piece(copy_batch *batch, const box *b) {
  if (batch->tiles > MAX_BATCH_TILES)
    launch_batch(batch);
  if (!batch->piece_count)
    buffer_append(&batch->plan, &(strided_plan){0}, sizeof(strided_plan));
  uint32_t unit = box_alignment(b, CHUNK_BYTES);
  int64_t steps = b->run / unit;
  if (unit < CHUNK_BYTES && b->run >= MIN_UNALIGNED_RUN) {
    steps = ceil_div(b->run + CHUNK_BYTES - unit, CHUNK_BYTES);
    unit = 0;
  }
  extent source = box_source_extent(b);
  strided_piece piece = {.from = b->from,
                         .to = b->to,
                         .source_begin = source.begin,
                         .source_end = source.end,
                         .first_tile = batch->tiles,
                         .items = (uint32_t)(box_bytes(b) / b->run * steps),
                         .first_axis = (uint32_t)(batch->axes.size / sizeof(strided_axis)),
                         .rank = (uint32_t)b->rank + 1,
                         .unit = unit,
                         .run = (int32_t)b->run};
  buffer_append(&batch->plan, &piece, sizeof piece);
  append_axis(batch, (box_axis){steps, 0, 0});
  for (int i = 0; i < b->rank; i++)
    append_axis(batch, b->axes[i]);
  batch->tiles += (uint32_t)ceil_div(piece.items, STRIDED_TILE_ITEMS);
  batch->piece_count++;
}

static void append_in_halves(copy_batch *batch, const box *b) {
  if (box_bytes(b) <= max_piece_bytes) {
    append_piece(batch, b);
    return;
  }
  box first = *b, second = *b;
  if (b->rank) {
    box_axis outer = b->axes[b->rank - 1];
    int64_t half = outer.size / 2;
    first.axes[b->rank - 1].size = half;
    second.axes[b->rank - 1].size -= half;
    second.from += (uint64_t)(half * outer.from_stride);
    second.to += (uint64_t)(half * outer.to_stride);
  } else {
    first.run = b->run / 2 & ~(int64_t)4095;
    second.run -= first.run;
    second.from += (uint64_t)first.run;
    second.to += (uint64_t)first.run;
  }
  simplify_box(&first);
  simplify_box(&second);
  append_in_halves(batch, &first);
  append_in_halves(batch, &second);
}

/* A lone thread copies the runs of a tile much faster than the chunks of a weave. */
static bool prefers_weave(const stream *s, const box *b) {
  return weaves_well(b) && (!s->is_lone || box_bytes(b) < MIN_OWN_LAUNCH_BYTES);
}

static void add_box_woven_from(copy_batch *batch, box *b, int64_t min_woven_bytes) {
  int64_t bytes = box_bytes(b);
  if (!bytes || batch->failed)
    return;
  simplify_box(b);
  bool is_alone = bytes >= min_woven_bytes;
  tiled_outcome tiled = TILED_DECLINED;
  if (is_alone && box_transposes(b) && (prefers_weave(batch->stream, b) || !box_suits_tiles(b)))
    batch->failed = !weave_box(batch->stream, b, batch->error);
  else if (is_alone && box_suits_tiles(b) &&
           (tiled = move_box_in_tiles(batch->stream, b, batch->error)) != TILED_DECLINED)
    batch->failed = tiled == TILED_FAILED;
  else
    append_in_halves(batch, b);
}

void add_box(copy_batch *batch, box *b) { add_box_woven_from(batch, b, MIN_OWN_LAUNCH_BYTES); }

void add_views(copy_batch *batch, const view *from, const view *to) {
  if (!element_count(&to->layout))
    return;
  box b;
  box_between(from, to, &b);
  add_box(batch, &b);
}

bool finish_batch(copy_batch *batch) {
  launch_batch(batch);
  buffer_free(&batch->plan);
  buffer_free(&batch->axes);
  return !batch->failed;
}

bool copy_box(stream *s, box *b, failure *error) {
  copy_batch batch = {.stream = s, .error = error};
  add_box_woven_from(&batch, b, 0);
  return finish_batch(&batch);
}

bool copy_view(stream *s, const view *from, const view *to, failure *error) {
  box b;
  box_between(from, to, &b);
  return copy_box(s, &b, error);
}
