#include "kernels/gemm/override.h"
#include "nvidia/gemm/tma.h"

/* With fewer multiplications, the portable kernel is as quick. */
enum { MIN_WORK = 1 << 26 };

static const tile_cost tiles[] = {{128, 256, 1, 17, 3000}, {128, 128, 1, 12, 1800},
                                  {128, 64, 1, 8, 1200},   {64, 128, 1, 8, 1200},
                                  {64, 256, 1, 13, 1800},  {0}};

static bool suits(const product *p) {
  double work = 1;
  for (int group = BATCH; group < PRODUCT_GROUPS; group++) {
    if (count_of(p, group) > INT32_MAX / 2)
      return false;
    work *= (double)count_of(p, group);
  }
  return is_half(p->reads) && work >= (int)MIN_WORK &&
         max_i64(count_of(p, ROWS), count_of(p, COLUMNS)) > TMA_SIDE;
}

/* One team stays on each multiprocessor. */
static bool launch(const product_work *w, ot_mma_type type, const tiled_plan *tiled) {
  sm90_plan plan = {
      .teams = min_u32(tiled->tiles, (uint32_t)w->stream->tuning.resources.multiprocessors),
      .tiled = *tiled};
  return make_tensor_maps(w, &plan) &&
         launch_planned(w, &sm90_gemm_kernels[type], plan.teams, &plan, sizeof plan, &tiled->split);
}

const gemm_override *find_gemm_override(const stream *s) {
  static const gemm_override sm90 = {suits, fits_tma, tiles, launch};
  return s->has_gemm_override ? &sm90 : NULL;
}
