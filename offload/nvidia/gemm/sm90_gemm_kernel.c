/* Products of halves through the pipeline of offload/pipeline.h. One team stays on each
   multiprocessor: a group fetches boxes into a ring, and runs ahead into the next tile while two
   groups multiply and write. On other GPUs these kernels are empty, and are never launched. */
#include "kernels/gemm/epilogue.h"
#include "nvidia/gemm/plan.h"
#include "nvidia/gemm/sm90.h"

#pragma omp begin declare target
#if HAS_GEMM_OVERRIDE

enum { RING_BOXES = 18, MAX_STAGES = 6, MULTIPLYING_WAVES = 2 * PIPELINE_GROUP_THREADS / 32 };

typedef struct {
  _Alignas(1024) char boxes[RING_BOXES][BOX_BYTES];
  strip_row strips[MULTIPLYING_WAVES][OT_TILE];
  uint64_t filled[MAX_STAGES], emptied[MAX_STAGES];
} pipeline_memory;

/* A stage holds the left operand's boxes, and then the right one's. */
typedef struct {
  uint32_t boxes, filled, emptied; /* addresses */
  uint32_t left_boxes, stage_boxes, stages;
  uint32_t stage, parity;
} ring;

OT_INLINE void advance(ring *r) {
  if (++r->stage == r->stages) {
    r->stage = 0;
    r->parity ^= 1;
  }
}

OT_INLINE uint32_t box_address(const ring *r, uint32_t box) {
  return r->boxes + (r->stage * r->stage_boxes + box) * BOX_BYTES;
}

OT_INLINE uint32_t coordinate_of(const OT_CONSTANT box_coordinate *c, uint32_t batch,
                                 uint32_t row) {
  uint32_t index = divide(c->group == BATCH ? batch : row, &c->below);
  return c->group == DEPTH ? 0 : peel(&index, &c->size);
}

/* A thread fetches one box of every stage. Its instructions wait behind the products, so the inner
   loop must be very short. */
OT_INLINE void fetch_tiles(const OT_CONSTANT pipelined_plan *plan, uint32_t team, uint32_t box,
                           ring *r) {
  uint32_t side = box >= r->left_boxes;
  const OT_CONSTANT operand_boxes *boxes = &plan->operands[side];
  uint64_t map = (uintptr_t)&plan->maps[side];
  uint32_t inner_axis = boxes->inner_depth_axis, outer_axis = boxes->outer_depth_axis,
           inner_size = boxes->inner_depth.value;
  acquire_box_map(map);
  for (uint32_t tile = team; tile < plan->tiled.tiles; tile += plan->teams) {
    tile_origin o = find_tile(&plan->tiled, tile);
    uint32_t row = (uint32_t)(side ? o.first[RIGHT] : o.first[LEFT]) +
                   (box - side * r->left_boxes) * PIPELINE_BOX_SIDE;
    uint32_t outer = (uint32_t)o.first_depth, inner = peel(&outer, &boxes->inner_depth);
    uint32_t carry = boxes->carry, at[PIPELINE_BOX_AXES];
    OT_UNROLL
    for (uint32_t i = 0; i < PIPELINE_BOX_AXES; i++)
      at[i] = coordinate_of(&boxes->coordinates[i], o.batch, row);
    OT_NO_UNROLL
    for (uint32_t depth = 0; depth < o.depth; depth += PIPELINE_BOX_SIDE, advance(r)) {
      OT_UNROLL
      for (uint32_t i = 0; i < PIPELINE_BOX_AXES; i++)
        at[i] = i == inner_axis ? inner : i == outer_axis ? outer : at[i];
      pass_gate(r->emptied + 8 * r->stage, r->parity ^ 1);
      fetch_box(box_address(r, box), map, at, r->filled + 8 * r->stage);
      if ((inner += PIPELINE_BOX_SIDE) >= inner_size) {
        inner = 0;
        outer += carry;
      }
    }
  }
}

/* The boxes of a stage that one group multiplies. */
typedef struct {
  uint32_t left, right, right_count, steps;
} group_work;

OT_INLINE void multiply_steps(ot_form form, uint32_t right_count, bool left_along_depth,
                              bool right_along_depth, const group_work *work, ring *r,
                              float *sums) {
  bool signals = ot_thread() % OT_WAVE == 0;
  uint32_t last_gate = 0;
  OT_NO_UNROLL
  for (uint32_t step = 0; step < work->steps; step++, advance(r)) {
    pass_gate(r->filled + 8 * r->stage, r->parity);
    multiply_boxes(form == OT_FORM_BF16, right_count, left_along_depth, right_along_depth,
                   box_address(r, work->left), box_address(r, work->right), step > 0, sums);
    await_all_but_last_product();
    if (signals && step)
      arrive_at_gate(last_gate);
    last_gate = r->emptied + 8 * r->stage;
  }
  await_products(right_count, sums);
  if (signals)
    arrive_at_gate(last_gate);
}

/* The instruction takes its width and its operands' directions as constants. */
OT_INLINE void multiply_in_directions(ot_form form, uint32_t right_count,
                                      const OT_CONSTANT tiled_plan *plan, const group_work *work,
                                      ring *r, float *sums) {
  switch (2 * plan->access[LEFT].runs_along_depth + plan->access[RIGHT].runs_along_depth) {
  case 0: multiply_steps(form, right_count, false, false, work, r, sums); break;
  case 1: multiply_steps(form, right_count, false, true, work, r, sums); break;
  case 2: multiply_steps(form, right_count, true, false, work, r, sums); break;
  default: multiply_steps(form, right_count, true, true, work, r, sums);
  }
}

/* The groups are one above the other, or side by side in a tile of one box's height. */
OT_INLINE void multiply_tiles(ot_form form, const OT_CONSTANT pipelined_plan *whole, uint32_t team,
                              ring *r, OT_LOCAL strip_row *strip) {
  const OT_CONSTANT tiled_plan *plan = &whole->tiled;
  uint32_t group = ot_shuffle(ot_thread() / PIPELINE_GROUP_THREADS, 0);
  group_work work = {group, r->left_boxes, r->stage_boxes - r->left_boxes, 0};
  if (r->left_boxes == 1)
    work = (group_work){0, 1 + group * (work.right_count / 2), work.right_count / 2, 0};
  float sums[MAX_PIPELINE_SUMS] = {0};
  for (uint32_t tile = team; tile < plan->tiles; tile += whole->teams) {
    tile_origin o = find_tile(plan, tile);
    work.steps = (o.depth + PIPELINE_BOX_SIDE - 1) / PIPELINE_BOX_SIDE;

    if (work.right_count == 4)
      multiply_in_directions(form, 4, plan, &work, r, sums);
    else if (work.right_count == 2)
      multiply_in_directions(form, 2, plan, &work, r, sums);
    else
      multiply_in_directions(form, 1, plan, &work, r, sums);
    ot_fragment fragments[MAX_WAVE_FRAGMENTS];
    OT_UNROLL
    for (int i = 0; i < MAX_PIPELINE_SUMS; i++)
      fragments[i / 8].singles[i % 8] = sums[i];
    uint32_t row = work.left * PIPELINE_BOX_SIDE + ot_thread() / OT_WAVE % 4 * OT_TILE;
    uint32_t column = (work.right - r->left_boxes) * PIPELINE_BOX_SIDE;
    wave_sums w = {fragments, work.right_count * (PIPELINE_BOX_SIDE / OT_TILE), o.first[LEFT] + row,
                   o.first[RIGHT] + column};
    write_sums(form, plan, &o, &w, 1, MAX_WAVE_FRAGMENTS, strip);
  }
}

OT_INLINE void run_pipeline(ot_form form, const void *argument, uint32_t team) {
  OT_SHARED pipeline_memory memory;
  const OT_CONSTANT pipelined_plan *plan = IN_PLAN(pipelined_plan, argument, 0);
  uint32_t thread = ot_thread(),
           boxes = (plan->tiled.tile_rows + plan->tiled.tile_columns) / PIPELINE_BOX_SIDE;
  ring r = {.boxes = (uint32_t)(uintptr_t)memory.boxes,
            .filled = (uint32_t)(uintptr_t)memory.filled,
            .emptied = (uint32_t)(uintptr_t)memory.emptied,
            .left_boxes = plan->tiled.tile_rows / PIPELINE_BOX_SIDE,
            .stage_boxes = boxes,
            .stages = RING_BOXES / boxes};
  if (thread < MAX_STAGES) {
    make_gate(r.filled + 8 * thread, boxes);
    make_gate(r.emptied + 8 * thread, MULTIPLYING_WAVES);
  }
  ot_barrier();
  if (thread >= 2 * PIPELINE_GROUP_THREADS) {

    uint32_t box = thread % OT_WAVE * 4 + thread / OT_WAVE % 4;
    if (box < boxes)
      fetch_tiles(plan, team, box, &r);
  } else {

    multiply_tiles(form, plan, team, &r, memory.strips[thread / OT_WAVE]);
  }
}

#else
OT_INLINE void run_pipeline(ot_form form, const void *argument, uint32_t team) {
  (void)form, (void)argument, (void)team;
}
#endif
#pragma omp end declare target

static void product_pipelined_f16_region(const void *plan, uint32_t first_tile, int teams,
                                         int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_pipeline(OT_FORM_F16, plan, first_tile + ot_team());
}

static void product_pipelined_bf16_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_pipeline(OT_FORM_BF16, plan, first_tile + ot_team());
}

const kernel pipelined_product_kernels[] = {
    [OT_FORM_F16] = {"product_pipelined_f16", product_pipelined_f16_region, PIPELINE_THREADS},
    [OT_FORM_BF16] = {"product_pipelined_bf16", product_pipelined_bf16_region, PIPELINE_THREADS},
};
