/* See convolve_plan.h. */
#include "ops/window/convolve_box.h"

#include <omptensor/offload/matrix.h>

enum { MAX_RUN = CONVOLVE_RUN_BYTES / 4, THREADS_TO_PLAY = CONVOLVE_THREADS / CONVOLVE_TEAM };

typedef union {
  float singles[2];
  double doubles[2];
  uint32_t word;
  uint64_t wide;
} number;

typedef struct {
  _Alignas(128) char box[CONVOLVE_BOX_BYTES(OT_VENDOR)];
  char blocks[CONVOLVE_BLOCK_BYTES];
  axis_part parts[OT_MAX_RANK];
} convolve_memory;

#pragma omp begin declare target

OT_INLINE void read_number(ot_dtype t, const OT_LOCAL char *at, number *x) {
  if (is_half(t)) {
    x->singles[0] = as_f32(t, from_bits(OT_IN_SHARED(uint16_t, at)));
  } else if (t == OT_U32) {
    x->word = OT_IN_SHARED(uint32_t, at);
  } else if (t == OT_U64) {
    x->wide = OT_IN_SHARED(uint64_t, at);
  } else if (part_dtype(t) == OT_F32) {
    OT_EACH_BELOW (part, 1U + is_complex(t), 2)
      x->singles[part] = OT_IN_SHARED(float, at + part * sizeof(float));
  } else {
    OT_EACH_BELOW (part, 1U + is_complex(t), 2)
      x->doubles[part] = OT_IN_SHARED(double, at + part * sizeof(double));
  }
}

/* Under a type of another width, it would not stay in a register. */
OT_INLINE void clear_number(ot_dtype t, number *x) {
  if (t == OT_U32)
    x->word = 0;
  else if (t == OT_U64)
    x->wide = 0;
  else if (part_dtype(t) == OT_F64)
    x->doubles[0] = x->doubles[1] = 0;
  else
    x->singles[0] = x->singles[1] = 0;
}

#define ADD_COMPLEX_PRODUCT(multiply_add, a, b, sum)                                               \
  ((sum)[0] = multiply_add(-(a)[1], (b)[1], multiply_add((a)[0], (b)[0], (sum)[0])),               \
   (sum)[1] = multiply_add((a)[1], (b)[0], multiply_add((a)[0], (b)[1], (sum)[1])))

OT_INLINE void add_product(ot_dtype t, const number *a, const number *b, number *sum) {
  switch (t) {
  case OT_U32: sum->word += a->word * b->word; break;
  case OT_U64: sum->wide += a->wide * b->wide; break;
  case OT_C64:
    ADD_COMPLEX_PRODUCT(ot_multiply_add_f32, a->singles, b->singles, sum->singles);
    break;
  case OT_C128:
    ADD_COMPLEX_PRODUCT(ot_multiply_add_f64, a->doubles, b->doubles, sum->doubles);
    break;
  case OT_F64:
    sum->doubles[0] = ot_multiply_add_f64(a->doubles[0], b->doubles[0], sum->doubles[0]);
    break;
  default: sum->singles[0] = ot_multiply_add_f32(a->singles[0], b->singles[0], sum->singles[0]);
  }
}

OT_INLINE chunk round_sum(ot_dtype t, const number *x) {
  switch (t) {
  case OT_U32: return x->word;
  case OT_U64: return as_chunk(from_bits(x->wide));
  case OT_F64: return as_chunk(from_f64(x->doubles[0]));
  case OT_C64: return as_chunk(make_complex(t, from_f32(x->singles[0]), from_f32(x->singles[1])));
  case OT_C128: return as_chunk(make_complex(t, from_f64(x->doubles[0]), from_f64(x->doubles[1])));
  default: return as_chunk(round_f32(t, x->singles[0]));
  }
}

/* A thread's run. Those of its results that lie outside the tile are summed from stray values. */
typedef struct {
  number sums[MAX_RUN];
  uint32_t place;
} run;

/* `taps` is a constant. Value i meets tap j in sum i - j. */
OT_INLINE void add_block(ot_dtype t, uint32_t taps, const OT_LOCAL char *block,
                         const OT_LOCAL char *values, uint32_t pitch, run *r) {
  number weights[BLOCK_SLOTS - 1];
  OT_EACH_BELOW (tap, taps, BLOCK_SLOTS - 1)
    read_number(is_half(t) ? OT_F32 : t, block + (uint32_t)(tap * sum_bytes(t)), &weights[tap]);
  OT_EACH_BELOW (i, run_length(t) + taps - 1, MAX_RUN + BLOCK_SLOTS - 2) {
    number value;
    read_number(t, values + (uint32_t)(i * pitch), &value);
    OT_EACH_BELOW (tap, taps, BLOCK_SLOTS - 1)
      if (i - tap < run_length(t))
        add_product(t, &value, &weights[tap], &r->sums[i - tap]);
  }
}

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
      add_block(t, taps, block, first, pitch, r);
  } while (taps && blocks->header % BLOCK_SLOTS == taps);
}

OT_INLINE void add_blocks(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                          const OT_LOCAL convolve_memory *memory, run *r) {
  const OT_LOCAL char *values = memory->box + r->place;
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

OT_INLINE uint32_t first_position(const OT_CONSTANT box_side *side, uint32_t thread) {
  return (thread >> side->shift & side->mask) * side->spacing;
}

/* A thread with no result at all reads from the corner. */
OT_INLINE void start_run(ot_dtype t, const OT_CONSTANT convolve_plan *plan, uint32_t thread,
                         run *r) {
  r->place = 0;
  OT_UNROLL
  for (int i = 0; i < BOX_AXES; i++) {
    uint32_t position = first_position(&plan->sides[i], thread),
             pitch = plan->sides[i].position_pitch;
    r->place += position < plan->axes[i].tile ? position * pitch : 0;
  }
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    clear_number(t, &r->sums[i]);
}

OT_INLINE void store_sums(ot_dtype t, uint64_t address, uint64_t stride, uint32_t size,
                          uint32_t count, const run *r) {
  OT_EACH_BELOW (i, run_length(t), MAX_RUN)
    if (i < count)
      store_bytes(address + i * stride, size, round_sum(t, &r->sums[i]));
}

OT_INLINE void store_run(ot_dtype t, const OT_CONSTANT convolve_plan *plan,
                         const OT_LOCAL axis_part *parts, uint32_t thread, const run *r) {
  uint64_t address = plan->result;
  uint32_t count = MAX_RUN;
  OT_UNROLL
  for (int i = 0; i < BOX_AXES; i++) {
    uint32_t inside = parts[i].positions, position = first_position(&plan->sides[i], thread);
    uint32_t left =
        plan->sides[i].advance ? ((inside - position - 1) >> plan->advance_shift) + 1 : MAX_RUN;
    address += parts[i].result + position * (uint64_t)plan->axes[i].result_stride;
    count = min_u32(count, position < inside ? left : 0);
  }
  OT_NO_UNROLL
  for (uint32_t i = BOX_AXES; i < plan->rank; i++)
    address += parts[i].result;
  uint64_t stride = (uint64_t)plan->run_stride;
  uint32_t size = dtype_size(t == OT_U32 ? plan->dtype : t);
  if (count >= run_length(t))
    store_sums(t, address, stride, size, MAX_RUN, r);
  else
    store_sums(t, address, stride, size, count, r);
}

/* A lone thread plays each thread of a team in turn. */
OT_INLINE void convolve_tile(ot_dtype t, const void *argument, uint32_t tile) {
  OT_SHARED convolve_memory memory;
  const OT_CONSTANT convolve_plan *plan = IN_PLAN(convolve_plan, argument, 0);
  run runs[THREADS_TO_PLAY];
  for (uint32_t i = 0; i < THREADS_TO_PLAY; i++)
    start_run(t, plan, ot_thread() + i, &runs[i]);
  OT_NO_UNROLL
  for (uint32_t pass = 0; pass < plan->passes; pass++) {
    for (uint32_t i = ot_thread(); i < plan->rank; i += CONVOLVE_TEAM)
      find_part(&plan->axes[i], ot_pin(tile), pass, &memory.parts[i]);
    ot_barrier();
    box_bounds bounds = find_bounds(plan, memory.parts);
    box_walk walk = start_walk(plan, &bounds);
    if (plan->is_chunked && is_interior(t, plan, &bounds))
      load_box_chunks(t, true, &walk, &bounds, memory.box);
    else if (plan->is_chunked)
      load_box_chunks(t, false, &walk, &bounds, memory.box);
    else
      load_box_elements(t, plan->dtype, &walk, &bounds, memory.box);
    load_blocks(t, plan, memory.parts, walk.corner, memory.blocks);
    await_copies();
    ot_barrier();
    for (uint32_t i = 0; i < THREADS_TO_PLAY; i++)
      add_blocks(t, plan, &memory, &runs[i]);
  }
  for (uint32_t i = 0; i < THREADS_TO_PLAY; i++)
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
