#include "kernels/reduce/choose_tile.h"
#include "kernels/chunk.h"

typedef struct {
  int64_t elements, lines;
} bounds;

static int64_t tile_elements(const reduce_tiling *t) {
  return count_in_tile(t, KEPT) * count_in_tile(t, REDUCED);
}

static bool fits(reduce_tiling *t) { return lay_tile(t) <= t->max_bytes; }

/* The steps after which an axis has the same alignment again, up to `bytes`. That only matters
   where it continues a run. */
static int64_t quantum_of(const reduce_tiling *t, const tile_axis *a, uint64_t bytes) {
  uint64_t bits = bytes;
  for (int tensor = INPUT; tensor < TENSORS; tensor++)
    if (a->stride[tensor] > 0 &&
        a->stride[tensor] <= t->size[tensor] * tile_elements(t) / a->extent)
      bits |= (uint64_t)a->stride[tensor];
  return (int64_t)(bytes >> __builtin_ctzll(bits));
}

/* The largest multiple of `quantum` that fits, from the axis's extent up to `most`. */
static int64_t search_extent(reduce_tiling *t, tile_axis *a, int64_t most, int64_t quantum) {
  int64_t best = a->extent, low = best / quantum, high = most / quantum;
  for (int64_t middle = high; low < high; middle = (low + high + 1) / 2) {
    a->extent = middle * quantum;
    if (fits(t)) {
      low = middle;
      best = a->extent;
    } else {
      high = middle - 1;
    }
  }
  return a->extent = best;
}

/* Gives an axis the fewest blocks that fit, of even size and of at most `most`. They are whole
   cache lines or whole chunks, where that costs little. */
static void grow(reduce_tiling *t, tile_axis *a, int64_t most, bounds limit) {
  int64_t least = a->extent;
  most = min_i64(min_i64(most, a->dim), limit.elements / (tile_elements(t) / least));
  if (a->side == KEPT)
    most = min_i64(most, limit.lines / (count_in_tile(t, KEPT) / least));
  if (most <= least || (most == a->dim && (a->extent = most, fits(t))))
    return;
  a->extent = least;
  int64_t quantum = quantum_of(t, a, CHUNK_BYTES), cache_line = quantum_of(t, a, 128);
  int64_t best = search_extent(t, a, most, quantum);
  if (best < 2 * quantum && best != most) {
    quantum = 1;
    best = search_extent(t, a, most, quantum);
  }
  if (8 * (best % cache_line) <= best) {
    quantum = cache_line;
    best = max_i64(best - best % cache_line, least);
  }
  /* A softmax that walks a line reads all but one whole tile twice. */
  bool stays_full = t->job == SOFTMAX && a->side == REDUCED && a->dim < 2 * best;
  a->extent = stays_full ? best : round_up(ceil_div(a->dim, ceil_div(a->dim, best)), quantum);
  if (a->extent >= best || !fits(t))
    a->extent = best;
}

/* The elements that a tile has next to each other in a tensor. */
static int64_t run_length(reduce_tiling *t, int tensor) {
  int64_t length = 1;
  for (int i = 0; i < t->rank; i++) {
    const tile_axis *a = axis_in_order(t, tensor, i);
    length *= a->extent;
    if (a->extent < a->dim)
      return length;
  }
  return INT32_MAX;
}

/* With `rounds_up`, an axis is taken whole if that is not much more. */
static void grow_run(reduce_tiling *t, int tensor, int64_t elements, bool rounds_up, bounds limit) {
  for (int i = 0; i < t->rank && elements > 1; i++) {
    tile_axis *a = axis_in_order(t, tensor, i);
    if (tensor == OUTPUT && t->job == REDUCE && a->side == REDUCED)
      continue;
    if (a->extent < elements || rounds_up)
      grow(t, a, rounds_up && a->dim < 2 * elements ? a->dim : elements, limit);
    if (a->extent < a->dim)
      return;
    elements = ceil_div(elements, a->dim);
  }
}

/* An output may be wider than its input, whose runs are then shorter. */
static int64_t run_elements(const reduce_tiling *t, int tensor, int64_t bytes) {
  if (t->job == REDUCE || tensor == OUTPUT)
    return bytes / t->size[tensor];
  return max_i64(bytes / t->size[OUTPUT], t->transposes ? bytes / 4 / t->size[INPUT] : 0);
}

/* Where the two tensors' runs compete for room, they grow by turns. */
static void grow_runs(reduce_tiling *t, int64_t bytes, bounds limit) {
  for (int64_t turn = t->transposes ? 2 * CHUNK_BYTES : bytes; turn <= bytes; turn *= 2) {
    int64_t before = tile_elements(t);
    if (t->job != REDUCE || t->transposes)
      grow_run(t, OUTPUT, run_elements(t, OUTPUT, turn), turn == bytes || turn >= 128, limit);
    grow_run(t, INPUT, run_elements(t, INPUT, turn), turn == bytes || turn >= 128, limit);
    if (4 * before > limit.elements && tile_elements(t) == before)
      return;
  }
}

static bool has_runs(reduce_tiling *t, int64_t bytes) {
  for (int tensor = INPUT; tensor < (t->job == REDUCE ? OUTPUT : TENSORS); tensor++)
    if (3 * run_length(t, tensor) < 2 * run_elements(t, tensor, bytes))
      return false;
  return true;
}

static void grow_side(reduce_tiling *t, int side, bounds limit) {
  for (tile_axis *a = t->axes; a < t->axes + t->rank; a++) {
    if (a->side != side)
      continue;
    grow(t, a, a->dim, limit);
    if (a->extent < a->dim)
      return;
  }
}

static bool start_tile(reduce_tiling *t, bool with_whole_lines) {
  for (tile_axis *a = t->axes; a < t->axes + t->rank; a++)
    a->extent = (with_whole_lines && a->side == REDUCED) || must_be_whole(a) ? a->dim
                : a->side == KEPT && a->patch_rows ? min_i64(a->patch_rows, a->dim)
                                                   : 1;
  return tile_elements(t) * t->size[INPUT] <= t->max_bytes && fits(t);
}

bool choose_tile(reduce_tiling *t, const tile_wishes *wishes) {
  /* A power of two, so that the room beyond it is left for gaps. */
  int64_t most = ((int64_t)1 << floor_log2(t->max_bytes)) / t->size[INPUT];
  int64_t most_whole_lines = wishes->limits_whole_lines ? wishes->max_lines : most;
  bounds limit = {most, most_whole_lines};
  bool is_whole = start_tile(t, true);
  if (is_whole)
    grow_runs(t, t->transposes ? wishes->run_bytes : wishes->whole_run_bytes, limit);
  if (t->job == REARRANGE && !is_whole)
    return false;
  if (t->job != REARRANGE && (!is_whole || !has_runs(t, wishes->whole_run_bytes))) {
    limit.lines = wishes->max_lines;
    start_tile(t, false);
    grow_runs(t, wishes->run_bytes, limit);
    grow_side(t, REDUCED, limit);
  }
  if (count_blocks(t, REDUCED) == 1) {
    limit.lines = most_whole_lines;
    if (t->job == REDUCE)
      grow_run(t, OUTPUT, 2 * CHUNK_BYTES / t->size[OUTPUT], false, limit);
  }
  int64_t share = count_all(t, KEPT) * count_all(t, REDUCED) / t->tuned->min_tiles;
  limit.elements = min_i64(most, max_i64(share, most / 4));
  if (t->transposes)
    grow_runs(t, MAX_PADDED_LINE, limit);
  grow_side(t, KEPT, limit);
  lay_tile(t);
  return true;
}
