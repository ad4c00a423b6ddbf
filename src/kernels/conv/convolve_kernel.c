/* See plan.h. */
#include "kernels/conv/plan.h"

#if OT_SIMT
#include "kernels/conv/simt/run.h"
#else
#include "kernels/conv/cpu/run.h"
#endif

CAP_REGISTERS(64);

typedef struct {
  _Alignas(128) char halo[HALO_TILE_BYTES(OT_VENDOR)];
  char blocks[CONVOLVE_BLOCK_BYTES];
  axis_part parts[OT_MAX_RANK];
} convolve_memory;

#pragma omp begin declare target

/* The blocks of a pass that are still to be added. */
typedef struct {
  const OT_LOCAL char *next, *end;
  uint32_t header; /* of the next */
} block_list;

/* Tells the compiler so, which then keeps a run's offsets in scalar registers. */
OT_INLINE uint32_t same_in_all_lanes(uint32_t x) { return ot_shuffle(x, 0); }

OT_INLINE void read_header(ot_dtype t, block_list *blocks) {
  const OT_LOCAL char *last_slot = blocks->next + (uint32_t)((BLOCK_SLOTS - 1) * sum_bytes(t));
  blocks->header =
      blocks->next < blocks->end ? same_in_all_lanes(OT_IN_SHARED(uint32_t, last_slot)) : 0;
}

/* Adds the next block and all after it that have as many taps, which is a constant. */
OT_INLINE void add_like_blocks(ot_dtype t, uint32_t taps, block_list *blocks,
                               const OT_LOCAL char *values, uint32_t pitch, run *r) {
  OT_NO_UNROLL
  do {
    const OT_LOCAL char *block = blocks->next, *first = values + blocks->header / BLOCK_SLOTS;
    blocks->next += (uint32_t)(BLOCK_SLOTS * sum_bytes(t));
    read_header(t, blocks);
    if (taps && taps <= max_block_taps(t))
      add_to_run(t, taps, block, first, pitch, r);
  } while (taps && blocks->header % BLOCK_SLOTS == taps);
}

OT_INLINE INLINES_ITS_CALLS void add_blocks(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                                            const OT_LOCAL convolve_memory *memory, run *r) {
  const OT_LOCAL char *values = memory->halo + r->place;
  uint32_t pitch = same_in_all_lanes(plan->run_pitch);
  block_list blocks = {memory->blocks,
                       memory->blocks + (uint32_t)(plan->blocks * BLOCK_SLOTS * sum_bytes(t)), 0};
  read_header(t, &blocks);
  OT_NO_UNROLL
  while (blocks.next < blocks.end)
    switch (blocks.header % BLOCK_SLOTS) {
    case 1: add_like_blocks(t, 1, &blocks, values, pitch, r); break;
    case 2: add_like_blocks(t, 2, &blocks, values, pitch, r); break;
    case 3: add_like_blocks(t, 3, &blocks, values, pitch, r); break;
    case 4: add_like_blocks(t, 4, &blocks, values, pitch, r); break;
    case 5: add_like_blocks(t, 5, &blocks, values, pitch, r); break;
    case 6: add_like_blocks(t, 6, &blocks, values, pitch, r); break;
    case 7: add_like_blocks(t, 7, &blocks, values, pitch, r); break;
    default: add_like_blocks(t, 0, &blocks, values, pitch, r);
    }
}

OT_INLINE uint32_t first_position(const OT_CONSTANT halo_side *side, uint32_t thread) {
  return (thread >> side->shift & side->mask) * side->spacing;
}

/* A thread with no result at all reads from the corner. */
OT_INLINE void start_run(ot_dtype t, const OT_CONSTANT convolve_plan *plan, uint32_t thread,
                         thread_runs *all, run *r) {
  bool is_inside = true;
  r->place = 0;
  OT_UNROLL
  for (int i = 0; i < HALO_AXES; i++) {
    uint32_t position = first_position(&plan->sides[i], thread),
             pitch = plan->sides[i].position_pitch;
    r->place += position < plan->axes[i].tile ? position * pitch : 0;
    is_inside &= position < plan->axes[i].tile;
  }
  clear_run(t, plan, thread, is_inside, all);
}

OT_INLINE void store_run(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                         const OT_LOCAL axis_part *parts, uint32_t thread, const run *r) {
  uint64_t address = plan->result;
  uint32_t count = MAX_RUN;
  OT_UNROLL
  for (int i = 0; i < HALO_AXES; i++) {
    uint32_t inside = parts[i].positions, position = first_position(&plan->sides[i], thread);
    uint32_t left =
        plan->sides[i].advance ? ((inside - position - 1) >> plan->advance_shift) + 1 : MAX_RUN;
    address += parts[i].result + position * (uint64_t)plan->axes[i].result_stride;
    count = min_u32(count, position < inside ? left : 0);
  }
  OT_NO_UNROLL
  for (uint32_t i = HALO_AXES; i < plan->rank; i++)
    address += parts[i].result;
  store_sums(t, plan, address, count, r);
}

OT_INLINE void bank_sums(ot_dtype t, const OT_CONSTANT convolve_plan *plan, uint32_t team,
                         uint32_t thread, uint32_t pass, run *r) {
  bool is_last = pass + 1 == plan->passes;
  if (!is_last && (pass + 1) & (plan->passes_a_sum - 1))
    return;
  uint32_t place = team * CONVOLVE_THREADS + (thread << joined_lane_bits(plan));
  bank_run(t, plan->totals + (uint64_t)place * CONVOLVE_RUN_BYTES, pass < plan->passes_a_sum,
           is_last, r);
}

OT_INLINE INLINES_ITS_CALLS void convolve_tile(ot_dtype t, const void *argument, uint32_t team) {
  OT_SHARED convolve_memory memory;
  OT_SIZED_BY_VENDOR(memory.halo, HALO_TILE_BYTES);
  const OT_CONSTANT convolve_plan *plan = IN_PLAN(convolve_plan, argument, 0);
  thread_runs all;
  run *runs = all.runs;
  uint32_t played = runs_a_thread(plan);
  for (uint32_t i = 0; i < played; i++)
    start_run(t, plan, ot_thread() + i, &all, &runs[i]);
  OT_NO_UNROLL
  for (uint32_t pass = 0; pass < plan->passes; pass++) {
    for (uint32_t i = ot_thread(); i < plan->rank; i += CONVOLVE_TEAM)
      find_part(&plan->axes[i], plan->first_tile + ot_pin(team), pass, &memory.parts[i]);
    ot_barrier();
    halo_bounds bounds = find_bounds(plan, memory.parts);
    halo_walk walk = start_walk(plan, &bounds);
    if (plan->is_chunked)
      load_dense_halo(t, plan, &walk, &bounds, memory.halo);
    else
      load_halo_elements(t, plan->dtype, &walk, &bounds, memory.halo);
    load_blocks(t, plan, memory.parts, walk.corner, memory.blocks);
    await_copies();
    ot_barrier();
    for (uint32_t i = 0; i < played; i++)
      add_blocks(t, plan, &memory, &runs[i]);
    if (is_floating(t) && __builtin_expect(plan->totals != 0, 0))
      for (uint32_t i = 0; i < played; i++)
        bank_sums(t, plan, ot_pin(team), ot_pin(ot_thread()) + i, pass, &runs[i]);
  }
  for (uint32_t i = 0; i < played; i++)
    store_run(t, plan, memory.parts, ot_pin(ot_thread()) + i, &runs[i]);
}

#pragma omp end declare target

static void convolve_f16_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_F16, plan, first_tile + ot_team());
}

static void convolve_bf16_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_BF16, plan, first_tile + ot_team());
}

static void convolve_f32_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_F32, plan, first_tile + ot_team());
}

static void convolve_f64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_F64, plan, first_tile + ot_team());
}

static void convolve_c64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_C64, plan, first_tile + ot_team());
}

static void convolve_c128_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_C128, plan, first_tile + ot_team());
}

static void convolve_u32_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_U32, plan, first_tile + ot_team());
}

static void convolve_u64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  convolve_tile(OT_U64, plan, first_tile + ot_team());
}

const kernel convolve_kernels[] = {
    [OT_F16] = {"convolve_f16", convolve_f16_region, CONVOLVE_THREADS},
    [OT_BF16] = {"convolve_bf16", convolve_bf16_region, CONVOLVE_THREADS},
    [OT_F32] = {"convolve_f32", convolve_f32_region, CONVOLVE_THREADS},
    [OT_F64] = {"convolve_f64", convolve_f64_region, CONVOLVE_THREADS},
    [OT_C64] = {"convolve_c64", convolve_c64_region, CONVOLVE_THREADS},
    [OT_C128] = {"convolve_c128", convolve_c128_region, CONVOLVE_THREADS},
    [OT_U32] = {"convolve_u32", convolve_u32_region, CONVOLVE_THREADS},
    [OT_U64] = {"convolve_u64", convolve_u64_region, CONVOLVE_THREADS},
};
