#include "tuning.h"

#include <math.h>
#include <omptensor/offload/primitives.h>

/* Beside its tile, a reduction's team has its accumulators and its plan. */
enum { REDUCE_TEAM_EXTRA_BYTES = 8 << 10 };

static double resident_teams(const tuning *t, const resources *r) {
  int64_t each = r->shared_bytes / (t->reduce.tile_bytes + REDUCE_TEAM_EXTRA_BYTES);
  return (double)r->multiprocessors * (double)(each > 1 ? each : 1);
}

static void scale(int64_t *count, double factor) {
  *count = (int64_t)ceil((double)*count * factor);
}

static void fit_to_card(tuning *t, const resources *card) {
  double teams = resident_teams(t, card) / resident_teams(t, &t->resources);
  double size = (double)card->multiprocessors / t->resources.multiprocessors;
  for (int i = 0; i < MAX_REDUCE_RULES; i++) {
    scale(&t->reduce.reduce_rules[i].teams, teams);
    scale(&t->reduce.scan_rules[i].teams, teams);
  }
  scale(&t->reduce.min_tiles, teams);
  scale(&t->reduce.min_unsplit_teams, teams);
  scale(&t->reduce.min_walking_teams, teams);
  scale(&t->gemm.direct_lanes, size);
  scale(&t->index.sort_teams, size);
  scale(&t->index.scatter_teams, size);
  t->fused.instructions_a_second *= size;
  t->resources = *card;
}

tuning choose_tuning(int vendor, const resources *card) {
  tuning t = vendor == OT_VENDOR_NVIDIA ? nvidia_tuning()
             : vendor == OT_VENDOR_AMD  ? amd_tuning()
                                        : cpu_tuning();
  if (card && card->multiprocessors > 0)
    fit_to_card(&t, card);
  return t;
}
