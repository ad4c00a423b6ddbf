#include "kernels/conv/tiling.h"
#include "base/layout.h"

#include <stdlib.h>

enum { THREAD_BITS = __builtin_ctz(CONVOLVE_THREADS), WAVE_BITS = 5 };

static void swap_axes(convolve_plan *plan, uint32_t i, uint32_t j) {
  convolve_axis axis = plan->axes[i];
  plan->axes[i] = plan->axes[j];
  plan->axes[j] = axis;
}

static uint64_t input_step(const convolve_axis *a) {
  return a->length > 1 ? stride_rank(a->input_stride) : UINT64_MAX;
}

/* The halo tile needs runs in both tensors, then the taps, and then room for its threads. */
static int64_t claim_to_halo(const convolve_plan *plan, uint32_t i) {
  const convolve_axis *a = &plan->axes[i];
  bool is_innermost = true;
  for (uint32_t other = 0; other < plan->rank; other++)
    is_innermost &= input_step(&plan->axes[other]) >= input_step(a);
  int64_t first_bytes = plan->axes[0].positions * dtype_size(plan->dtype);
  if (is_innermost || (llabs(a->result_stride) == first_bytes && first_bytes < SECTOR_BYTES))
    return INT64_MAX;
  return min_i64(a->taps, INT32_MAX) * 256 + min_i64(a->positions, 128);
}

/* Returns the place of the result's innermost axis. */
static int choose_halo_axes(convolve_plan *plan) {
  while (plan->rank < HALO_AXES)
    plan->axes[plan->rank++] =
        (convolve_axis){.length = 1, .positions = 1, .taps = 1, .stride = 1, .dilation = 1};
  for (uint32_t place = 1; place < HALO_AXES; place++)
    for (uint32_t i = place + 1; i < plan->rank; i++)
      if (claim_to_halo(plan, i) > claim_to_halo(plan, place))
        swap_axes(plan, i, place);
  uint32_t across = 0;
  for (uint32_t place = 0; place < HALO_AXES; place++)
    for (uint32_t i = place + 1; i < HALO_AXES; i++)
      if (input_step(&plan->axes[i]) < input_step(&plan->axes[place])) {
        swap_axes(plan, i, place);
        across = across == i ? place : across == place ? i : across;
      }
  return (int)across;
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool are_rows_aligned(const convolve_plan *plan, const conv_tiling *t) {
  const convolve_axis *a = plan->axes;
  uint64_t shifts =
      (uint64_t)a->before |
      (a->positions > t->tile[0] ? (uint64_t)t->tile[0] * (uint64_t)a->stride : 0) |
      (a->taps > t->pass_taps[0] ? (uint64_t)t->pass_taps[0] * (uint64_t)a->dilation : 0);
  uint64_t bits = plan->input | shifts * dtype_size(plan->dtype);
  for (uint32_t i = 1; i < plan->rank; i++)
    bits |= (uint64_t)a[i].input_stride;
  return bits % CHUNK_BYTES == 0;
}

/* How far past the halo tile the last thread reads, if the tile ends inside its run. */
static int64_t stray_bytes(const convolve_plan *plan, const conv_tiling *t) {
  int i = t->threads.run;
  int64_t length = run_length(plan->dtype), tile = t->tile[i], lanes = 1 << t->threads.bits[i];
  int64_t reach = i == t->threads.across ? min_i64(lanes, tile) + (length - 1) * lanes
                                         : ceil_div(tile, length) * length;
  int64_t spacing = tile > 1 ? min_i64(plan->axes[i].stride / t->step[i], plan->halo_bytes) : 0;
  return (reach - tile) * spacing * min_i64(t->pitch[i], plan->halo_bytes);
}

/* A chunked halo tile has pitches that are congruent to the input's strides, so that aligned chunks
   land on aligned places. An odd pitch spreads the rows over the banks. */
static void lay_out_halo(const convolve_plan *plan, conv_tiling *t) {
  int64_t size = dtype_size(loaded_as(plan->dtype));
  t->block_taps = t->blocks = 1;
  for (int i = 0; i < HALO_AXES; i++) {
    const convolve_axis *a = &plan->axes[i];
    int64_t stride = t->tile[i] > 1 ? a->stride : 0,
            dilation = t->pass_taps[i] > 1 ? a->dilation : 0;
    int64_t step = t->step[i] = max_i64(1, common_divisor(stride, dilation));
    t->units[i] =
        min_i64(plan->halo_bytes, 1 + (t->tile[i] - 1) * min_i64(stride / step, INT32_MAX) +
                                      (t->pass_taps[i] - 1) * min_i64(dilation / step, INT32_MAX));
    int64_t blocks = t->pass_taps[i];
    if (i == t->threads.run &&
        (plan->cpu.is_used || (i != t->threads.across && stride == dilation))) {
      blocks = ceil_div(blocks, max_block_taps(plan->dtype));
      t->block_taps = ceil_div(t->pass_taps[i], blocks);
    }
    t->blocks *= blocks;
  }
  t->is_chunked =
      t->step[0] == 1 && plan->axes[0].input_stride == size && size == dtype_size(plan->dtype);
  int64_t unit = t->is_chunked ? CHUNK_BYTES : size;
  int64_t slack = t->is_chunked && !are_rows_aligned(plan, t) ? CHUNK_BYTES - size : 0;
  t->units[0] = ceil_div(t->units[0] * size + slack, unit);
  t->pitch[0] = size;
  t->bytes = (t->units[0] | (t->threads.across != 0)) * unit;
  for (int i = 1; i < HALO_AXES; i++) {
    uint64_t stride = (uint64_t)plan->axes[i].input_stride * (uint64_t)t->step[i];
    t->pitch[i] = t->bytes + (t->is_chunked ? (int64_t)(stride % CHUNK_BYTES) : 0);
    t->bytes = ceil_div(t->pitch[i] * t->units[i] + slack, unit) * unit;
  }
  t->bytes += plan->cpu.is_used ? 0 : stray_bytes(plan, t);
}

/* Takes fewer taps a pass until the halo tile and the blocks fit. False if even one is too many. */
static bool fit_taps(const convolve_plan *plan, conv_tiling *t) {
  int64_t most_blocks = CONVOLVE_BLOCK_BYTES / (BLOCK_SLOTS * sum_bytes(plan->dtype));
  for (int i = 0; i < HALO_AXES; i++)
    t->pass_taps[i] = min_i64(plan->axes[i].taps, most_blocks * max_block_taps(plan->dtype));
  for (;;) {
    lay_out_halo(plan, t);
    bool is_too_large = t->bytes > plan->halo_bytes;
    if (!is_too_large && t->blocks <= most_blocks)
      return true;
    int worst = -1;
    double most = 0;
    for (int i = 0; i < HALO_AXES; i++) {
      double extent = (double)(t->units[i] * (i || !t->is_chunked ? 1 : CHUNK_BYTES / t->pitch[0]));
      double excess = is_too_large ? extent / (double)t->tile[i] : (double)t->pass_taps[i];
      if (t->pass_taps[i] > 1 && excess >= most) {
        worst = i;
        most = excess;
      }
    }
    if (worst < 0)
      return false;
    t->pass_taps[worst] = ceil_div(t->pass_taps[worst], 2);
  }
}

/* In cycles, with eight results to a vector. */
static double estimate_cpu_pass(const conv_tuning *tuned, const conv_tiling *t) {
  int64_t results = t->tile[0] * t->tile[1] * t->tile[2],
          rows = results / t->tile[t->threads.across];
  int64_t halo_rows = t->units[1] * t->units[2];
  int64_t moving = halo_rows * t->units[0] * (t->is_chunked ? 2 : 8),
          summing = t->blocks * (results * (t->block_taps + 3) / 16);
  return tuned->pass_cost + (double)(halo_rows + rows) * tuned->row_cost +
         (double)(t->blocks * rows) * tuned->loop_cost + (double)(moving + summing);
}

/* In instructions of one thread. */
static double estimate_cost(const conv_tuning *tuned, const convolve_plan *plan,
                            const conv_tiling *t) {
  double tiles = 1, passes = 1, results = 1, size = dtype_size(plan->dtype);
  for (int i = 0; i < HALO_AXES; i++) {
    tiles *= (double)ceil_div(plan->axes[i].positions, t->tile[i]);
    passes *= (double)ceil_div(plan->axes[i].taps, t->pass_taps[i]);
    results *= (double)t->tile[i];
  }
  if (plan->cpu.is_used)
    return tiles * passes * estimate_cpu_pass(tuned, t);
  const double sector_cost = (int)SECTOR_BYTES * tuned->byte_cost, threads = CONVOLVE_THREADS;
  double run = run_length(plan->dtype), taps = (double)t->block_taps;
  double rows = (double)(t->units[1] * t->units[2]), units = rows * (double)t->units[0];
  double loading =
      units * (tuned->unit_cost + tuned->byte_cost * (t->is_chunked ? (int)CHUNK_BYTES : size)) +
      rows * sector_cost;
  double summing =
      threads * (tuned->pass_cost + (double)t->blocks * (run * taps + 3 * (run + taps)));
  double stores = results / (double)min_i64(t->tile[t->threads.across],
                                            1 << t->threads.bits[t->threads.across]);
  return tiles * (passes * (loading + summing) + stores * 2 * sector_cost);
}

static void consider(const conv_tuning *tuned, const convolve_plan *plan,
                     const arrangement *threads, conv_tiling *best) {
  conv_tiling t = {.threads = *threads};
  int run = plan->cpu.is_used ? threads->across : threads->run;
  for (int i = 0; i < HALO_AXES; i++)
    t.tile[i] = min_i64(plan->axes[i].positions, (int64_t)(i == run ? run_length(plan->dtype) : 1)
                                                     << threads->bits[i]);
  if (!fit_taps(plan, &t))
    return;
  t.cost = estimate_cost(tuned, plan, &t);
  if (best->cost == 0 || t.cost < best->cost)
    *best = t;
}

static uint32_t bits_for(int64_t count) {
  return count <= 1 ? 0 : min_u32(THREAD_BITS, 64 - (uint32_t)__builtin_clzll((uint64_t)count - 1));
}

/* The run's axis takes the threads that the other two leave. Narrow tiles come last, since only
   a halo tile that is full of padding needs them. */
conv_tiling choose_convolve_tiling(const conv_tuning *tuned, convolve_plan *plan) {
  int across = choose_halo_axes(plan);
  conv_tiling best = {.tile = {1, 1, 1}, .block_taps = 1, .pass_taps = {1, 1, 1}};
  uint32_t widest = bits_for(plan->axes[across].positions);
  for (uint32_t bits = widest + 1; bits-- && (best.cost == 0 || plan->cpu.is_used ||
                                              bits >= min_u32(WAVE_BITS, widest - !!widest));)
    for (int run = 0; run < HALO_AXES; run++) {
      int second = run != across ? run : (across + 1) % HALO_AXES,
          third = HALO_AXES - across - second;
      uint32_t left = THREAD_BITS - bits,
               most = min_u32(left, bits_for(plan->axes[third].positions));
      for (uint32_t share = 0; share <= most; share++) {
        arrangement threads = {across, run, {0}};
        threads.bits[across] = bits;
        threads.bits[third] = share;
        threads.bits[second] = left - share;
        consider(tuned, plan, &threads, &best);
      }
    }
  return best;
}
