/* Products of halves, and of TF32, on sm_90a. One team stays on each
   multiprocessor: a warpgroup fetches TMA tiles into a ring, and runs ahead into the next tile
   while two warpgroups multiply and write. On other GPUs these kernels are empty, and are never
   launched. */
#include "kernels/gemm/epilogue.h"
#include "nvidia/gemm/plan.h"
#include "nvidia/gemm/sm90.h"

CAP_REGISTERS(168);

#pragma omp begin declare target
#if HAS_GEMM_OVERRIDE

enum { RING_TILES = 18, MAX_STAGES = 6, MULTIPLYING_WAVES = 2 * WARPGROUP_THREADS / 32 };

typedef struct {
  _Alignas(1024) char tma_tiles[RING_TILES][TMA_TILE_BYTES];
  strip_row strips[MULTIPLYING_WAVES][OT_TILE];
  uint64_t filled[MAX_STAGES], emptied[MAX_STAGES];
} sm90_memory;

/* A stage holds the left operand's TMA tiles, and then the right one's. */
typedef struct {
  uint32_t tma_tiles, filled, emptied; /* addresses */
  uint32_t left_tiles, stage_tiles, stages;
  uint32_t stage, parity;
} ring;

OT_INLINE uint32_t tile_k(ot_mma_type type) { return TMA_K_BYTES / ot_mma_size(type); }

OT_INLINE void advance(ring *r) {
  if (++r->stage == r->stages) {
    r->stage = 0;
    r->parity ^= 1;
  }
}

OT_INLINE uint32_t tma_address(const ring *r, uint32_t tma_tile) {
  return r->tma_tiles + (r->stage * r->stage_tiles + tma_tile) * TMA_TILE_BYTES;
}

OT_INLINE uint32_t coordinate_of(const OT_CONSTANT tma_coordinate *c, uint32_t batch,
                                 uint32_t row) {
  uint32_t index = divide(c->group == BATCH ? batch : row, &c->below);
  return c->group == K_AXES ? 0 : divmod(&index, &c->size) * c->step;
}

/* A thread fetches one TMA tile of every stage. Its instructions wait behind the products, so the
   inner loop must be very short. */
OT_INLINE void fetch_tiles(ot_mma_type type, const OT_CONSTANT sm90_plan *plan, uint32_t team,
                           uint32_t tma_tile, ring *r) {
  uint32_t side = tma_tile >= r->left_tiles;
  const OT_CONSTANT tma_operand *operand = &plan->operands[side];
  uint64_t map = (uintptr_t)&plan->maps[side];
  uint32_t inner_axis = operand->inner_k_axis, outer_axis = operand->outer_k_axis,
           inner_size = operand->inner_k.value;
  acquire_tensor_map(map);
  for (uint32_t tile = team; tile < plan->tiled.tiles; tile += plan->teams) {
    tile_origin o = find_tile(&plan->tiled, tile);
    uint32_t row = (uint32_t)(side ? o.first[RIGHT] : o.first[LEFT]) +
                   (tma_tile - side * r->left_tiles) * TMA_SIDE;
    uint32_t outer = (uint32_t)o.first_k, inner = divmod(&outer, &operand->inner_k);
    uint32_t carry = operand->carry, at[TMA_AXES];
    OT_UNROLL
    for (uint32_t i = 0; i < TMA_AXES; i++)
      at[i] = coordinate_of(&operand->coordinates[i], o.batch, row);
    OT_NO_UNROLL
    for (uint32_t k = 0; k < o.k; k += tile_k(type), advance(r)) {
      OT_UNROLL
      for (uint32_t i = 0; i < TMA_AXES; i++)
        at[i] = i == inner_axis ? inner : i == outer_axis ? outer : at[i];
      await_mbarrier(r->emptied + 8 * r->stage, r->parity ^ 1);
      fetch_tma_tile(tma_address(r, tma_tile), map, at, r->filled + 8 * r->stage);
      if ((inner += tile_k(type)) >= inner_size) {
        inner = 0;
        outer += carry;
      }
    }
  }
}

/* The TMA tiles of a stage that one warpgroup multiplies. */
typedef struct {
  uint32_t left, right, right_count, steps;
} group_work;

OT_INLINE void multiply_steps(ot_mma_type type, uint32_t right_count, bool left_along_k,
                              bool right_along_k, const group_work *work, ring *r, float *sums) {
  bool signals = ot_thread() % OT_WAVE == 0;
  uint32_t last_mbarrier = 0;
  OT_NO_UNROLL
  for (uint32_t step = 0; step < work->steps; step++, advance(r)) {
    await_mbarrier(r->filled + 8 * r->stage, r->parity);
    multiply_tma_tiles(type, right_count, left_along_k, right_along_k, tma_address(r, work->left),
                       tma_address(r, work->right), step > 0, sums);
    await_all_but_last_product();
    if (signals && step)
      arrive_at_mbarrier(last_mbarrier);
    last_mbarrier = r->emptied + 8 * r->stage;
  }
  await_products(right_count, sums);
  if (signals)
    arrive_at_mbarrier(last_mbarrier);
}

/* The instruction takes its width and its operands' directions as constants. */
OT_INLINE void multiply_in_directions(ot_mma_type type, uint32_t right_count,
                                      const OT_CONSTANT tiled_plan *plan, const group_work *work,
                                      ring *r, float *sums) {
  switch (type == OT_MMA_TF32
              ? 3
              : 2 * plan->access[LEFT].is_k_major + plan->access[RIGHT].is_k_major) {
  case 0: multiply_steps(type, right_count, false, false, work, r, sums); break;
  case 1: multiply_steps(type, right_count, false, true, work, r, sums); break;
  case 2: multiply_steps(type, right_count, true, false, work, r, sums); break;
  default: multiply_steps(type, right_count, true, true, work, r, sums);
  }
}

/* The warpgroups are one above the other, or side by side in a tile of one TMA tile's height. */
OT_INLINE void multiply_tiles(ot_mma_type type, const OT_CONSTANT sm90_plan *whole, uint32_t team,
                              ring *r, OT_LOCAL strip_row *strip) {
  const OT_CONSTANT tiled_plan *plan = &whole->tiled;
  uint32_t group = ot_shuffle(ot_thread() / WARPGROUP_THREADS, 0);
  group_work work = {group, r->left_tiles, r->stage_tiles - r->left_tiles, 0};
  if (r->left_tiles == 1)
    work = (group_work){0, 1 + group * (work.right_count / 2), work.right_count / 2, 0};
  float sums[MAX_WGMMA_SUMS] = {0};
  for (uint32_t tile = team; tile < plan->tiles; tile += whole->teams) {
    tile_origin o = find_tile(plan, tile);
    work.steps = (o.k + tile_k(type) - 1) / tile_k(type);

    if (work.right_count == 4)
      multiply_in_directions(type, 4, plan, &work, r, sums);
    else if (work.right_count == 2)
      multiply_in_directions(type, 2, plan, &work, r, sums);
    else
      multiply_in_directions(type, 1, plan, &work, r, sums);
    ot_fragment fragments[MAX_WAVE_FRAGMENTS];
    OT_UNROLL
    for (int i = 0; i < MAX_WGMMA_SUMS; i++)
      fragments[i / 8].singles[i % 8] = sums[i];
    uint32_t row = work.left * TMA_SIDE + ot_thread() / OT_WAVE % 4 * OT_TILE;
    uint32_t column = (work.right - r->left_tiles) * TMA_SIDE;
    wave_sums w = {fragments, work.right_count * (TMA_SIDE / OT_TILE), o.first[LEFT] + row,
                   o.first[RIGHT] + column};
    run_epilogue(type, plan, &o, &w, 1, MAX_WAVE_FRAGMENTS, strip);
  }
}

OT_INLINE void run_sm90_gemm(ot_mma_type type, const void *argument, uint32_t team) {
  OT_SHARED sm90_memory memory;
  const OT_CONSTANT sm90_plan *plan = IN_PLAN(sm90_plan, argument, 0);
  uint32_t thread = ot_thread(),
           tma_tiles = (plan->tiled.tile_rows + plan->tiled.tile_columns) / TMA_SIDE;
  ring r = {.tma_tiles = (uint32_t)(uintptr_t)memory.tma_tiles,
            .filled = (uint32_t)(uintptr_t)memory.filled,
            .emptied = (uint32_t)(uintptr_t)memory.emptied,
            .left_tiles = plan->tiled.tile_rows / TMA_SIDE,
            .stage_tiles = tma_tiles,
            .stages = RING_TILES / tma_tiles};
  if (thread < MAX_STAGES) {
    init_mbarrier(r.filled + 8 * thread, tma_tiles);
    init_mbarrier(r.emptied + 8 * thread, MULTIPLYING_WAVES);
  }
  ot_barrier();
  if (thread >= 2 * WARPGROUP_THREADS) {
    uint32_t tma_tile = thread % OT_WAVE * 4 + thread / OT_WAVE % 4;
    if (tma_tile < tma_tiles)
      fetch_tiles(type, plan, team, tma_tile, &r);
  } else {
    multiply_tiles(type, plan, team, &r, memory.strips[thread / OT_WAVE]);
  }
}

#else
OT_INLINE void run_sm90_gemm(ot_mma_type type, const void *argument, uint32_t team) {
  (void)type, (void)argument, (void)team;
}
#endif
#pragma omp end declare target

static void product_sm90_f16_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_sm90_gemm(OT_MMA_F16, plan, first_tile + ot_team());
}

static void product_sm90_bf16_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_sm90_gemm(OT_MMA_BF16, plan, first_tile + ot_team());
}

static void product_sm90_tf32_region(const void *plan, uint32_t first_tile, int teams,
                                     int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_sm90_gemm(OT_MMA_TF32, plan, first_tile + ot_team());
}

const kernel sm90_gemm_kernels[] = {
    [OT_MMA_F16] = {"product_sm90_f16", product_sm90_f16_region, SM90_GEMM_THREADS},
    [OT_MMA_BF16] = {"product_sm90_bf16", product_sm90_bf16_region, SM90_GEMM_THREADS},
    [OT_MMA_TF32] = {"product_sm90_tf32", product_sm90_tf32_region, SM90_GEMM_THREADS},
};
