/* The machine at its leanest, for the commonest actions. All inputs are loaded first, into the
   accumulator and the slots. A step then costs one jump, and works in place. The including file
   first defines ANY_ACCESS and WITH_WARM_ACTIONS. */
#pragma once

#include "tuning.h"

enum {
  THREADS = HOT_THREADS,
  SLOTS = ANY_ACCESS ? SPACED_SLOTS : HOT_SLOTS,
  CHUNKS = OT_HAS_LANES ? MAP_TILE_CHUNKS / THREADS : HOST_CHUNKS,
  SINGLY = false
};

#include "ops/common/lone.h"
#include "ops/map/chunk_math.h"
#include "ops/map/fetch.h"
#include "ops/map/hot_actions.h"
#include "ops/map/store.h"

#pragma omp begin declare target

OT_INLINE void hot_unary(operation op, ot_dtype t, chunk *a) {
#if OT_HAS_LANES
  EACH_CHUNK (c)
    a[c] = apply_to_chunk(op, SAME_DTYPE, t, a[c], 0, 0);
#else
  uint32_t size = dtype_size(t);
  EACH_IN_VECTORS (i, CHUNKS * sizeof(chunk) / size) {
    element x = element_at(a, size, i);
    set_element_at(a, size, i, apply_light(op, SAME_DTYPE, t, x, x, x));
  }
#endif
}

/* The operand is a slot, or the step's constant. */
OT_INLINE void hot_binary(operation op, ot_dtype t, int form, chunk *a, const OT_LOCAL chunk *slot,
                          const OT_CONSTANT map_step *at) {
  bool special = form >= SPECIAL_WITH_SLOT;
  if (special && op != OP_SUBTRACT && op != OP_DIVIDE &&
      (op != OP_MULTIPLY || form == SPECIAL_WITH_CONSTANT))
    __builtin_unreachable();
  chunk constant = form & WITH_CONSTANT ? IN_PLAN(chunk, at, 0)[1] : 0;
#if OT_HAS_LANES
  EACH_CHUNK (c) {
    chunk b = special && op == OP_MULTIPLY ? a[c]
              : form & WITH_CONSTANT       ? constant
                                           : slot[c * TEAM];
    a[c] = apply_to_chunk(op, SAME_DTYPE, t, special ? b : a[c], special ? a[c] : b, 0);
  }
#else
  uint32_t size = dtype_size(t);
  element scalar = get_element(constant, size, 0);
  EACH_IN_VECTORS (i, CHUNKS * sizeof(chunk) / size) {
    element x = element_at(a, size, i);
    element y = special && op == OP_MULTIPLY ? x
                : form & WITH_CONSTANT       ? scalar
                                             : element_at(slot, size, i);
    set_element_at(a, size, i, apply_light(op, SAME_DTYPE, t, special ? y : x, special ? x : y, x));
  }
#endif
}

#define CAST_CASE(from, to)                                                                        \
  case HOT_CODE(from, to):                                                                         \
    EACH_CHUNK (c)                                                                                 \
      a[c] = cast_chunk(from, to, a[c]);                                                           \
    break;
#define UNARY_CASE(op, t)                                                                          \
  case HOT_CODE(op, t): hot_unary(op, t, a); break;
#define FORM_CASE(op, t, form)                                                                     \
  case HOT_CODE(op, t) + (form): hot_binary(op, t, form, a, slot, at); break;
#define BINARY_CASES(op, t)                                                                        \
  FORM_CASE(op, t, WITH_SLOT)                                                                      \
  FORM_CASE(op, t, WITH_CONSTANT)                                                                  \
  FORM_CASE(op, t, SPECIAL_WITH_SLOT) FORM_CASE(op, t, SPECIAL_WITH_CONSTANT)

/* Runs the steps from `at` up to the next store, which it returns. */
OT_INLINE const OT_CONSTANT map_step *compute(const OT_CONSTANT map_step *at, OT_LOCAL chunk *slots,
                                              chunk *a) {
  uint32_t next = *IN_PLAN(aliased_u32, at, 0);
  OT_NO_UNROLL
  for (; (next & 0xff) != HOT_STORE; at++) {
    uint32_t fields = next;
    next = *IN_PLAN(aliased_u32, at + 1, 0);
    const OT_LOCAL chunk *slot = slot_at(slots, fields >> 8 & 0xff);
    switch (fields & 0xff) {
      EACH_HOT_ACTION(CAST_CASE, UNARY_CASE, BINARY_CASES)
#if WITH_WARM_ACTIONS
      EACH_WARM_ACTION(UNARY_CASE, BINARY_CASES)
#endif
    case HOT_TAKE_SLOT:
      EACH_CHUNK (c)
        a[c] = slot[c * TEAM];
      break;
    case HOT_TAKE_CONSTANT:
      EACH_CHUNK (c)
        a[c] = IN_PLAN(chunk, at, 0)[1];
      break;
    default: __builtin_unreachable();
    }
    keep(slots, fields >> 24, a);
  }
  return at;
}

/* The first step loads the accumulator. Its data is still on its way while the others load. */
OT_INLINE const OT_CONSTANT map_step *load_inputs(plan_pointer plan, const batch *b,
                                                  OT_LOCAL chunk *slots, chunk *accumulator) {
  const OT_CONSTANT map_step *at = IN_PLAN(map_step, plan, sizeof *plan);
  decoded_step first = read_step(at++);
  if (first.fetch == FETCH_CONSTANT)
    EACH_CHUNK (c)
      accumulator[c] = first.data;
  else
    fetch_placed(plan, &first, b, accumulator);
  OT_NO_UNROLL
  for (uint32_t left = plan->preloads; left; left--) {
    decoded_step step = read_step(at++);
    step.fetch = FETCH_MEMORY;
#if OT_HAS_LANES
    chunk loaded[CHUNKS];
    fetch_placed(plan, &step, b, loaded);
    EACH_CHUNK (c)
      slot_at(slots, step.operand_slot)[c * TEAM] = loaded[c];
#else
    fetch_placed(plan, &step, b, slot_at(slots, step.operand_slot));
#endif
  }
  keep(slots, first.operand_slot, accumulator);
  return at;
}

/* Leaves a program's only output in the accumulator, and does not store it. */
OT_INLINE void evaluate_batch(plan_pointer plan, const batch *b, OT_LOCAL chunk *slots,
                              chunk *accumulator) {
  compute(load_inputs(plan, b, slots, accumulator), slots, accumulator);
}

OT_INLINE void run_hot(const void *argument, uint32_t tile) {
  OT_SHARED VECTOR_ALIGNED chunk slots[SLOTS * CHUNKS * TEAM];
  plan_pointer plan = IN_PLAN(map_plan, (uintptr_t)argument, 0);
  const OT_CONSTANT map_step *end = IN_PLAN(map_step, plan, plan->dims_at);
  for (uint32_t start = 0; start < MAP_TILE_CHUNKS; start += CHUNKS * TEAM) {
    batch b;
    VECTOR_ALIGNED chunk accumulator[CHUNKS];
    find_batch(plan, tile, start + ot_thread(), &b);
    if (!b.exists)
      continue;
    const OT_CONSTANT map_step *at = load_inputs(plan, &b, slots + ot_thread(), accumulator);
    OT_NO_UNROLL
    do {
      at = compute(at, slots + ot_thread(), accumulator);
      decoded_step step = read_step(at);
      store(plan, &step, &b, accumulator);
    } while (++at < end);
  }
}

#pragma omp end declare target
