#include "ops/lines/tiling.h"
#include "ops/common/chunk.h"

line_axis *axis_in_order(tiling *t, int tensor, int i) {
  return &t->axes[tensor == INPUT ? i : t->output_order[i]];
}

int64_t count_in_tile(const tiling *t, int side) {
  int64_t count = 1;
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? a->extent : 1;
  return count;
}

int64_t count_blocks(const tiling *t, int side) {
  int64_t count = 1;
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? ceil_div(a->dim, a->extent) : 1;
  return count;
}

int64_t count_all(const tiling *t, int side) {
  int64_t count = 1;
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    count *= a->side == side ? a->dim : 1;
  return count;
}

static bool continues(const line_axis *inner, const line_axis *outer) {
  return inner->side == outer->side && inner->is_flipped == outer->is_flipped &&
         !must_be_whole(inner) && !must_be_whole(outer) &&
         outer->stride[INPUT] == inner->stride[INPUT] * inner->dim &&
         outer->stride[OUTPUT] == inner->stride[OUTPUT] * inner->dim &&
         outer->target_stride == inner->target_stride * inner->dim;
}

/* Padding after each cache line of very short lines spreads them over the banks as well as padding
   after each one, and leaves the copy its whole cache lines. */
static void bundle_short_lines(tiling *t) {
  line_axis *a = &t->axes[1];
  if (t->rank != 2 || t->axes[0].side != POSITIONS ||
      (a->stride[INPUT] != 32 && a->stride[INPUT] != 64))
    return;
  int64_t bundle = 128 / a->stride[INPUT];
  if (a->dim % bundle || a->dim == bundle)
    return;
  t->axes[t->rank++] = (line_axis){.side = LINES,
                                   .dim = a->dim / bundle,
                                   .stride = {128, a->stride[OUTPUT] * bundle},
                                   .target_stride = a->target_stride * bundle};
  a->dim = bundle;
  a->is_bundle = true;
}

void order_axes(tiling *t) {
  int count = t->rank;
  t->rank = 0;
  for (const line_axis *a = t->axes; a < t->axes + count; a++)
    if (t->rank && continues(&t->axes[t->rank - 1], a))
      t->axes[t->rank - 1].dim *= a->dim;
    else
      t->axes[t->rank++] = *a;
  bundle_short_lines(t);
  uint64_t keys[OT_MAX_RANK];
  t->transposes = false;
  for (int i = 0; i < t->rank; i++) {
    int at = i;
    keys[i] = stride_rank(t->job == REDUCE ? t->axes[i].target_stride : t->axes[i].stride[OUTPUT]);
    for (; at && keys[t->output_order[at - 1]] > keys[i]; at--)
      t->output_order[at] = t->output_order[at - 1];
    t->output_order[at] = i;
    t->transposes |= at != i && t->job != REDUCE;
  }
}

static int64_t round_up(int64_t n, int64_t power_of_two) {
  return (n + power_of_two - 1) & -power_of_two;
}

/* An input's run may take in small gaps. Short rows that would start in the same bank each get a
   run, and so a pitch, of their own. */
static void find_run(tiling *t, int tensor, mirror_size *m) {
  bool has_positions = false;
  m->run = t->size[tensor];
  for (m->run_axes = 0; m->run_axes < t->rank; m->run_axes++) {
    line_axis *a = axis_in_order(t, tensor, m->run_axes);
    int64_t stride = a->stride[tensor];
    a->pitch[tensor] = 0;
    if (extent_in(a, tensor) == 1 || !stride)
      continue;
    bool is_adjacent =
        tensor == INPUT ? stride > 0 && stride <= m->run + CHUNK_BYTES : stride == m->run;
    /* Eight lanes in a bank are few enough for elements of four bytes. */
    bool conflicts = a->side == LINES && has_positions && !a->is_bundle
                         ? stride % (t->size[tensor] < 4 ? 32 : 64) == 0
                         : (t->transposes || t->job == REARRANGE) && stride % 64 == 0;
    if (!is_adjacent || (conflicts && stride <= MAX_PADDED_LINE))
      return;
    has_positions |= a->side == POSITIONS;
    a->pitch[tensor] = stride;
    m->run += (extent_in(a, tensor) - 1) * stride;
  }
}

/* Of every run's first byte, up to a chunk. */
static int64_t run_alignment(tiling *t, int tensor, const mirror_size *m) {
  uint64_t bits = t->address[tensor] | CHUNK_BYTES;
  for (int i = 0; i < t->rank; i++) {
    const line_axis *a = axis_in_order(t, tensor, i);
    uint64_t steps = i >= m->run_axes ? 1 : a->extent < a->dim ? (uint64_t)(a->extent | a->dim) : 0;
    bits |= steps * (uint64_t)a->stride[tensor];
  }
  return (int64_t)(bits & -bits);
}

static void lay_mirror(tiling *t, int tensor) {
  mirror_size *m = &t->mirrors[tensor];
  find_run(t, tensor, m);
  int64_t alignment = run_alignment(t, tensor, m), span = m->run;
  for (int i = m->run_axes; i < t->rank; i++) {
    line_axis *a = axis_in_order(t, tensor, i);
    /* No chunk may hold parts of two runs. */
    int64_t pitch = round_up(span, alignment) + CHUNK_BYTES - alignment;
    pitch += (a->stride[tensor] - pitch) & (CHUNK_BYTES - 1);
    if (pitch % 32 == 0 && (t->transposes || (a->side == LINES && pitch <= MAX_PADDED_LINE)))
      pitch += CHUNK_BYTES;
    a->pitch[tensor] = extent_in(a, tensor) > 1 && a->stride[tensor] ? pitch : 0;
    span += (extent_in(a, tensor) - 1) * a->pitch[tensor];
  }
  m->bytes = round_up(span + CHUNK_BYTES - alignment, CHUNK_BYTES);
}

/* Lays the tile out, and returns its bytes. */
static int64_t lay_tile(tiling *t) {
  lay_mirror(t, INPUT);
  if (t->job == REDUCE)
    return t->mirrors[INPUT].bytes;
  lay_mirror(t, OUTPUT);
  bool shares = t->may_share_mirror;
  for (const line_axis *a = t->axes; a < t->axes + t->rank; a++)
    shares = shares && a->pitch[INPUT] == a->pitch[OUTPUT];
  t->output_at = shares ? 0 : t->mirrors[INPUT].bytes;
  return max_i64(t->mirrors[INPUT].bytes, t->output_at + t->mirrors[OUTPUT].bytes);
}

typedef struct {
  int64_t elements, lines;
} bounds;

static int64_t tile_elements(const tiling *t) {
  return count_in_tile(t, LINES) * count_in_tile(t, POSITIONS);
}

static bool fits(tiling *t) {
  return lay_tile(t) <= t->max_bytes && t->mirrors[INPUT].bytes <= t->max_input_bytes;
}

/* The steps after which an axis has the same alignment again, up to `bytes`. That only matters
   where it continues a run. */
static int64_t quantum_of(const tiling *t, const line_axis *a, uint64_t bytes) {
  uint64_t bits = bytes;
  for (int tensor = INPUT; tensor < TENSORS; tensor++)
    if (a->stride[tensor] > 0 &&
        a->stride[tensor] <= t->size[tensor] * tile_elements(t) / a->extent)
      bits |= (uint64_t)a->stride[tensor];
  return (int64_t)(bytes >> __builtin_ctzll(bits));
}

/* The largest multiple of `quantum` that fits, from the axis's extent up to `most`. */
static int64_t search_extent(tiling *t, line_axis *a, int64_t most, int64_t quantum) {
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
static void grow(tiling *t, line_axis *a, int64_t most, bounds limit) {
  int64_t least = a->extent;
  most = min_i64(min_i64(most, a->dim), limit.elements / (tile_elements(t) / least));
  if (a->side == LINES)
    most = min_i64(most, limit.lines / (count_in_tile(t, LINES) / least));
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
  a->extent = round_up(ceil_div(a->dim, ceil_div(a->dim, best)), quantum);
  if (a->extent >= best || !fits(t))
    a->extent = best;
}

/* The elements that a tile has next to each other in a tensor. */
static int64_t run_length(tiling *t, int tensor) {
  int64_t length = 1;
  for (int i = 0; i < t->rank; i++) {
    const line_axis *a = axis_in_order(t, tensor, i);
    length *= a->extent;
    if (a->extent < a->dim)
      return length;
  }
  return INT32_MAX;
}

/* With `rounds_up`, an axis is taken whole if that is not much more. */
static void grow_run(tiling *t, int tensor, int64_t elements, bool rounds_up, bounds limit) {
  for (int i = 0; i < t->rank && elements > 1; i++) {
    line_axis *a = axis_in_order(t, tensor, i);
    if (tensor == OUTPUT && t->job == REDUCE && a->side == POSITIONS)
      continue;
    if (a->extent < elements || rounds_up)
      grow(t, a, rounds_up && a->dim < 2 * elements ? a->dim : elements, limit);
    if (a->extent < a->dim)
      return;
    elements = ceil_div(elements, a->dim);
  }
}

/* An output may be wider than its input, whose runs are then shorter. */
static int64_t run_elements(const tiling *t, int tensor, int64_t bytes) {
  if (t->job == REDUCE || tensor == OUTPUT)
    return bytes / t->size[tensor];
  return max_i64(bytes / t->size[OUTPUT], t->transposes ? bytes / 4 / t->size[INPUT] : 0);
}

/* Where the two tensors' runs compete for room, they grow by turns. */
static void grow_runs(tiling *t, int64_t bytes, bounds limit) {
  for (int64_t turn = t->transposes ? 2 * CHUNK_BYTES : bytes; turn <= bytes; turn *= 2) {
    int64_t before = tile_elements(t);
    if (t->job != REDUCE)
      grow_run(t, OUTPUT, run_elements(t, OUTPUT, turn), turn == bytes || turn >= 128, limit);
    grow_run(t, INPUT, run_elements(t, INPUT, turn), turn == bytes || turn >= 128, limit);
    if (4 * before > limit.elements && tile_elements(t) == before)
      return;
  }
}

static bool has_runs(tiling *t, int64_t bytes) {
  for (int tensor = INPUT; tensor < (t->job == REDUCE ? OUTPUT : TENSORS); tensor++)
    if (3 * run_length(t, tensor) < 2 * run_elements(t, tensor, bytes))
      return false;
  return true;
}

static void grow_side(tiling *t, int side, bounds limit) {
  for (line_axis *a = t->axes; a < t->axes + t->rank; a++) {
    if (a->side != side)
      continue;
    grow(t, a, a->dim, limit);
    if (a->extent < a->dim)
      return;
  }
}

static bool start_tile(tiling *t, bool with_whole_lines) {
  for (line_axis *a = t->axes; a < t->axes + t->rank; a++)
    a->extent = (with_whole_lines && a->side == POSITIONS) || must_be_whole(a) ? a->dim : 1;
  return tile_elements(t) * t->size[INPUT] <= t->max_input_bytes && fits(t);
}

bool choose_tile(tiling *t, const tile_wishes *wishes) {
  /* A power of two, so that the room beyond it is left for gaps. */
  int64_t most =
      ((int64_t)1 << (63 - __builtin_clzll((uint64_t)t->max_input_bytes))) / t->size[INPUT];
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
    grow_side(t, POSITIONS, limit);
  }
  if (count_blocks(t, POSITIONS) == 1) {
    limit.lines = most_whole_lines;
    if (t->job == REDUCE)
      grow_run(t, OUTPUT, 2 * CHUNK_BYTES / t->size[OUTPUT], false, limit);
  }
  int64_t share = count_all(t, LINES) * count_all(t, POSITIONS) / MIN_LINE_TILES;
  limit.elements = min_i64(most, max_i64(share, most / 4));
  if (t->transposes)
    grow_runs(t, MAX_PADDED_LINE, limit);
  grow_side(t, LINES, limit);
  lay_tile(t);
  return true;
}
