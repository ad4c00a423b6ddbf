#include "kernels/gemm/override.h"
#include "nvidia/gemm/tma.h"

/* With fewer multiplications, the portable kernel is as quick. */
enum { MIN_WORK = 1 << 26 };

static const tile_cost tiles[] = {{128, 256, 1, 17, 3000}, {128, 128, 1, 12, 1800},
                                  {128, 64, 1, 8, 1200},   {64, 128, 1, 8, 1200},
                                  {64, 256, 1, 13, 1800},  {0}};

static const tile_cost tf32_tiles[] = {{128, 256, 1, 34, 4000}, {128, 128, 1, 24, 2400},
                                       {128, 64, 1, 16, 1500},  {64, 128, 1, 16, 1500},
                                       {64, 256, 1, 26, 2400},  {0}};

static bool suits(const product *p) {
  double work = 1;
  for (int group = BATCH; group < PRODUCT_GROUPS; group++) {
    if (count_of(p, group) > INT32_MAX / 2)
      return false;
    work *= (double)count_of(p, group);
  }
  return work >= (int)MIN_WORK && max_i64(count_of(p, ROWS), count_of(p, COLUMNS)) > TMA_SIDE;
}

/* One team stays on each multiprocessor. */
static bool launch(const product_work *w, ot_mma_type type, const tiled_plan *tiled) {
  sm90_plan plan = {
      .teams = min_u32(tiled->tiles, (uint32_t)w->stream->tuning.resources.multiprocessors),
      .tiled = *tiled};
  return make_tensor_maps(w, &plan) &&
         launch_planned(w, &sm90_gemm_kernels[type], plan.teams, &plan, sizeof plan, &tiled->split);
}

const gemm_override *find_gemm_override(const stream *s, const product *p, bool allows_tf32) {
  static const gemm_override of_halves = {arrange_for_tma, fits_tma, false, tiles, launch},
                             of_tf32 = {arrange_for_tma, fits_tma, true, tf32_tiles, launch};
  if (!s->has_gemm_override || !suits(p))
    return NULL;
  return is_half(p->reads) ? &of_halves : p->reads == OT_F32 && allows_tf32 ? &of_tf32 : NULL;
}
