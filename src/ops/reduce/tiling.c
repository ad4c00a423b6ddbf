#include "ops/reduce/tiling.h"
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

static int64_t round_up(int64_t n, int64_t power_of_two) {
  return (n + power_of_two - 1) & -power_of_two;
}

/* An input's run may take in small gaps. Short lines that would start in the same bank each get a
   run, and so a pitch, of their own. */
static void find_run(tiling *t, int tensor, mirror_size *m) {
  bool has_positions = false;
  m->run = t->size[tensor];
  for (m->run_axes = 0; m->run_axes < t->rank; m->run_axes++) {
    line_axis *a = axis_in_order(t, tensor, m->run_axes);
    int64_t stride = a->stride[tensor];
    a->pitch[tensor] = 0;
    if (a->extent == 1 || !stride)
      continue;
    bool continues =
        tensor == INPUT ? stride > 0 && stride <= m->run + CHUNK_BYTES : stride == m->run;
    if (!continues || (a->side == LINES && has_positions && stride % (2 * CHUNK_BYTES) == 0 &&
                       stride <= MAX_PADDED_LINE))
      return;
    has_positions |= a->side == POSITIONS;
    a->pitch[tensor] = stride;
    m->run += (a->extent - 1) * stride;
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
    if (a->side == LINES && pitch % (2 * CHUNK_BYTES) == 0 && pitch <= MAX_PADDED_LINE)
      pitch += CHUNK_BYTES;
    a->pitch[tensor] = a->extent > 1 && a->stride[tensor] ? pitch : 0;
    span += (a->extent - 1) * a->pitch[tensor];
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

/* The steps after which an axis has the same alignment again: that of a cache line if there is
   room, else that of a chunk. */
static int64_t quantum_of(const line_axis *a, int64_t most) {
  uint64_t bits = (uint64_t)(a->stride[INPUT] | a->stride[OUTPUT]);
  for (uint64_t bytes = 128; bytes >= CHUNK_BYTES; bytes /= 2) {
    int64_t quantum = (int64_t)(bytes >> __builtin_ctzll(bits | bytes));
    if (quantum * (bytes == CHUNK_BYTES ? 1 : 8) <= most)
      return quantum;
  }
  return 1;
}

/* Gives an axis the fewest blocks that fit, of even size and of at most `most`. */
static void grow(tiling *t, line_axis *a, int64_t most, bounds limit) {
  int64_t least = a->extent;
  most = min_i64(min_i64(most, a->dim), limit.elements / (tile_elements(t) / least));
  if (a->side == LINES)
    most = min_i64(most, limit.lines / (count_in_tile(t, LINES) / least));
  if (most <= least)
    return;
  if (most == a->dim && (a->extent = most, fits(t)))
    return;
  int64_t quantum = quantum_of(a, most), low = least / quantum, high = most / quantum, best = least;
  for (int64_t middle = high; low < high; middle = (low + high + 1) / 2) {
    a->extent = middle * quantum;
    if (fits(t)) {
      low = middle;
      best = a->extent;
    } else {
      high = middle - 1;
    }
  }
  a->extent = round_up(ceil_div(a->dim, ceil_div(a->dim, best)), quantum);
  if (a->extent >= best || !fits(t))
    a->extent = best;
}

/* True if the tile then has runs of `elements` in the tensor, or as long as they come. */
static bool grow_run(tiling *t, int tensor, int64_t elements, bounds limit) {
  for (int i = 0; i < t->rank && elements > 1; i++) {
    line_axis *a = axis_in_order(t, tensor, i);
    if (tensor == OUTPUT && t->job == REDUCE && a->side == POSITIONS)
      continue;
    if (a->extent < elements)
      grow(t, a, a->dim < 2 * elements ? a->dim : elements, limit);
    if (a->extent < a->dim)
      return 4 * a->extent > 3 * elements ||
             (a->dim >= 2 * elements && 3 * a->extent >= 2 * elements);
    elements = ceil_div(elements, a->dim);
  }
  return true;
}

static bool grow_runs(tiling *t, int64_t bytes, bounds limit) {
  /* An output may be wider than its input, whose runs need then only fill a sector. */
  int64_t elements = t->job == REDUCE
                         ? bytes / t->size[INPUT]
                         : max_i64(bytes / t->size[OUTPUT], bytes / 4 / t->size[INPUT]);
  bool has_input_runs = grow_run(t, INPUT, elements, limit);
  return has_input_runs & (t->job == REDUCE || grow_run(t, OUTPUT, bytes / t->size[OUTPUT], limit));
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

static void start_tile(tiling *t, bool with_whole_lines) {
  for (line_axis *a = t->axes; a < t->axes + t->rank; a++)
    a->extent = with_whole_lines && a->side == POSITIONS ? a->dim : 1;
}

void choose_tile(tiling *t, const line_rule *rule, int64_t run_bytes) {
  /* A power of two, so that the room beyond it is left for gaps. */
  int64_t most =
      ((int64_t)1 << (63 - __builtin_clzll((uint64_t)t->max_input_bytes))) / t->size[INPUT];
  bounds limit = {most, most};
  start_tile(t, true);
  if (count_all(t, POSITIONS) > most || !fits(t) || !grow_runs(t, rule->whole_run_bytes, limit)) {
    limit.lines = t->threads;
    start_tile(t, false);
    grow_runs(t, run_bytes, limit);
    grow_side(t, POSITIONS, limit);
  }
  if (count_blocks(t, POSITIONS) == 1) {
    limit.lines = most;
    if (t->job == REDUCE)
      grow_run(t, OUTPUT, 2 * CHUNK_BYTES / t->size[OUTPUT], limit);
  }
  int64_t share = count_all(t, LINES) * count_all(t, POSITIONS) / MIN_LINE_TILES;
  limit.elements = min_i64(most, max_i64(share, most / 4));
  grow_side(t, LINES, limit);
  lay_tile(t);
}
