/* The machine with only the commonest actions, each unrolled over a long accumulator. */
#include "ops/map/machine.h"
#include "tuning.h"

enum { THREADS = HOT_THREADS, SLOTS = HOT_SLOTS, CHUNKS = OT_HAS_LANES ? MAP_TILE_CHUNKS / THREADS : HOST_CHUNKS, ANY_ACCESS = false };

#include "ops/map/chunk_math.h"
#include "ops/map/tile.h"

#pragma omp begin declare target

#define CAST_CASE(from, to) \
  case CAST_ACTION(from, to): EACH_CHUNK(c) a[c] = cast_chunk(from, to, a[c]); return;
#define UNARY_CASE(op, t) \
  case ACTION(op, t): EACH_CHUNK(c) a[c] = apply_to_chunk(op, SAME_DTYPE, t, a[c], 0, 0); return;
#define BINARY_CASE(op, t) \
  case ACTION(op, t): EACH_CHUNK(c) a[c] = apply_to_chunk(op, SAME_DTYPE, t, a[c], b[c], 0); return;

OT_INLINE void act(plan_pointer plan, const decoded_step *step, chunk *a, chunk *b,
                   const OT_LOCAL chunk *third) {
  (void)plan, (void)third;
  switch (step->action) {
    EACH_HOT_ACTION(CAST_CASE, UNARY_CASE, BINARY_CASE)
  default: __builtin_unreachable();
  }
}

#pragma omp end declare target

#include "ops/map/interpreter.h"

static void hot_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_map(plan, first_tile + ot_team());
}

const kernel hot_kernel = {"map_hot", hot_region, THREADS};
