#include "kernels/conv/launch.h"
#include "kernel_shapes.h"
#include "kernels/conv/tiling.h"

#include <stdio.h>

enum {
  CONVOLVE_RUNNING_TAPS = 1024,    /* the most in one running sum, which bounds the error */
  CONVOLVE_TEAMS_WITH_TOTALS = 960 /* they take 15 MiB */
};

static void describe_sides(convolve_plan *plan, const conv_tiling *t) {
  const arrangement *threads = &t->threads;
  uint32_t shift = threads->bits[threads->across];
  plan->units = 1;
  for (int i = 0; i < HALO_AXES; i++) {
    convolve_axis *a = &plan->axes[i];
    a->tile = (uint32_t)t->tile[i];
    a->pass_taps = (uint32_t)t->pass_taps[i];
    bool is_across = i == threads->across, is_run = i == threads->run;
    int64_t block_taps = is_run ? t->block_taps : 1;
    halo_side *side = &plan->sides[i];
    *side = (halo_side){
        .step_bytes = (int64_t)((uint64_t)a->input_stride * (uint64_t)t->step[i]),
        .units = make_divisor((uint64_t)t->units[i]),
        .pitch = (uint32_t)t->pitch[i],
        .position_pitch = a->tile > 1 ? (uint32_t)(a->stride / t->step[i] * t->pitch[i]) : 0,
        .tap_pitch = a->pass_taps > 1 ? (uint32_t)(a->dilation / t->step[i] * t->pitch[i]) : 0,
        .blocks = make_divisor((uint64_t)ceil_div(a->pass_taps, block_taps)),
        .block_taps = (uint32_t)block_taps,
        .shift = is_across ? 0 : shift,
        .mask = (1U << threads->bits[i]) - 1,
        .spacing = is_run && !is_across ? run_length(plan->dtype) : 1,
        .advance = !is_run     ? 0
                   : is_across ? 1U << threads->bits[i]
                               : 1};
    shift += is_across ? 0 : threads->bits[i];
    plan->units *= side->units.value;
  }
  const halo_side *run = &plan->sides[threads->run];
  plan->run_pitch = run->advance * run->position_pitch;
  plan->run_stride = run->advance * plan->axes[threads->run].result_stride;
  plan->advance_shift = (uint32_t)__builtin_ctz(run->advance);
  plan->blocks =
      plan->sides[0].blocks.value * plan->sides[1].blocks.value * plan->sides[2].blocks.value;
  plan->is_chunked = t->is_chunked;
}

/* Makes one thread of each row of lanes. The values of a lane's one sum are a tap apart. */
static void join_lanes(convolve_plan *plan, const arrangement *threads) {
  uint32_t lane_bits = threads->bits[threads->across];
  int64_t bytes = dtype_size(plan->dtype);
  for (uint32_t i = 0; i < plan->rank; i++)
    bytes *= plan->axes[i].positions;
  for (int i = 0; i < HALO_AXES; i++) {
    halo_side *side = &plan->sides[i];
    side->spacing = 1;
    side->advance = i == threads->across;
    if (side->advance)
      side->mask = 0;
    else
      side->shift -= lane_bits;
  }
  plan->run_pitch = plan->sides[threads->run].tap_pitch;
  plan->run_stride = plan->axes[threads->across].result_stride;
  plan->advance_shift = 0;
  plan->cpu.across = (uint8_t)threads->across;
  plan->cpu.lane_bits = (uint8_t)lane_bits;
  plan->cpu.is_streamed = bytes >= MIN_STREAMED_BYTES;
}

/* With totals, so few teams run at a time that those take little memory. */
static bool launch_tiles(stream *s, convolve_plan *plan, int64_t tiles, const char *detail,
                         failure *error) {
  int64_t pass_taps =
      (int64_t)plan->axes[0].pass_taps * plan->axes[1].pass_taps * plan->axes[2].pass_taps;
  plan->passes_a_sum = 1;
  while (2 * pass_taps * plan->passes_a_sum <= CONVOLVE_RUNNING_TAPS)
    plan->passes_a_sum *= 2;
  bool has_totals = is_floating(plan->dtype) && plan->passes > plan->passes_a_sum;
  int64_t batch = has_totals ? min_i64(tiles, CONVOLVE_TEAMS_WITH_TOTALS) : tiles;
  block *totals = NULL;
  if (has_totals) {
    totals = pool_acquire(s, (size_t)batch * CONVOLVE_THREADS * CONVOLVE_RUN_BYTES, error);
    if (!totals)
      return false;
    plan->totals = (uintptr_t)totals->data;
  }
  bool done = true;
  for (int64_t first = 0; done && first < tiles; first += batch) {
    plan->first_tile = (uint32_t)first;
    done = stream_launch(s, &convolve_kernels[loaded_as(plan->dtype)],
                         min_i64(batch, tiles - first), plan,
                         (size_t)((char *)(plan->axes + plan->rank) - (char *)plan), detail, error);
  }
  pool_release(s, totals);
  return done;
}

bool launch_convolution(stream *s, convolve_plan *plan, failure *error) {
  plan->halo_bytes = (uint32_t)s->tuning.conv.halo_bytes;
  plan->cpu.is_used = !s->is_simt;
  conv_tiling t = choose_convolve_tiling(&s->tuning.conv, plan);
  describe_sides(plan, &t);
  if (!s->is_simt)
    join_lanes(plan, &t.threads);
  int64_t tiles = 1, passes = 1;
  for (uint32_t i = 0; i < plan->rank; i++) {
    convolve_axis *a = &plan->axes[i];
    if (i >= HALO_AXES)
      a->tile = a->pass_taps = 1;
    a->step = make_wide_divisor(i < HALO_AXES ? (uint64_t)t.step[i] : 1);
    a->tiles_below = make_divisor((uint64_t)tiles);
    a->passes_below = make_divisor((uint64_t)passes);
    tiles *= ceil_div(a->positions, a->tile);
    passes *= ceil_div(a->taps, a->pass_taps);
    if (max_i64(tiles, passes) > INT32_MAX)
      return fail(error, OT_BAD_ARGUMENT, "the convolution has more than 2^31 tiles or passes");
    a->tiles = make_divisor((uint64_t)ceil_div(a->positions, a->tile));
    a->passes = make_divisor((uint64_t)ceil_div(a->taps, a->pass_taps));
  }
  plan->passes = (uint32_t)passes;
  char detail[128] = "";
  if (wants_detail(s))
    snprintf(detail, sizeof detail, "%u x %u x %u by %s, %u passes of %u blocks of %lld taps",
             plan->axes[0].tile, plan->axes[1].tile, plan->axes[2].tile,
             t.is_chunked ? "chunks" : "elements", plan->passes, plan->blocks,
             (long long)t.block_taps);
  return launch_tiles(s, plan, tiles, detail, error);
}
