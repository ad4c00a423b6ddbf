/* The machine with the light actions, which need few registers. */
#include "ops/map/operand_access.h"

enum { SLOTS = MAP_SLOTS, CHUNKS = OT_HAS_LANES ? MAP_TILE_CHUNKS / MAP_THREADS : 64 };

#pragma omp begin declare target

OT_INLINE chunk cast_chunk(ot_dtype from, ot_dtype to, chunk x) {
  uint32_t from_size = dtype_size(from), to_size = dtype_size(to);
  chunk result = 0;
  _Pragma("unroll") for (uint32_t i = 0; i < CHUNK_BYTES / (from_size > to_size ? from_size : to_size);
                         i++) result =
      put_element(result, to_size, i, cast_element(from, to, get_element(x, from_size, i)));
  return result;
}

/* clang-format off */
#define CAST_CASE(from, to) case CAST_ACTION(from, to): return cast_chunk(from, to, *a);
#define CASTS_FROM(from, ...)                                                                      \
  CAST_CASE(from, OT_BOOL) CAST_CASE(from, OT_I8) CAST_CASE(from, OT_I16) CAST_CASE(from, OT_I32)  \
  CAST_CASE(from, OT_I64) CAST_CASE(from, OT_U8) CAST_CASE(from, OT_U16) CAST_CASE(from, OT_U32)   \
  CAST_CASE(from, OT_U64) CAST_CASE(from, OT_F16) CAST_CASE(from, OT_BF16) CAST_CASE(from, OT_F32) \
  CAST_CASE(from, OT_F64) CAST_CASE(from, OT_C64) CAST_CASE(from, OT_C128)
/* clang-format on */

OT_INLINE chunk act_on_chunk(uint32_t action, const chunk *a) {
  switch (action) {
    EACH_DTYPE(CASTS_FROM)
  default: __builtin_unreachable();
  }
}

OT_INLINE void act(plan_pointer plan, const map_step *step, chunk *accumulator, chunk *operand,
                   const OT_LOCAL chunk *third) {
  (void)plan, (void)operand, (void)third;
  /* One copy of the code serves every chunk. Lanes cannot index registers, so they rotate them. */
  OT_NO_UNROLL
  for (size_t pass = 0; pass < CHUNKS; pass++) {
    chunk result = act_on_chunk(step->action, &accumulator[OT_HAS_LANES ? 0 : pass]);
    for (size_t c = 1; OT_HAS_LANES && c < CHUNKS; c++)
      accumulator[c - 1] = accumulator[c];
    accumulator[OT_HAS_LANES ? CHUNKS - 1 : pass] = result;
  }
}

#pragma omp end declare target

#include "ops/map/interpreter.h"

static void map_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_map(plan, first_tile + ot_team());
}

const kernel map_kernel = {"map", map_region, MAP_THREADS};
