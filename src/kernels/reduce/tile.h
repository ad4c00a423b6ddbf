/* Where a team's tile is, and where its elements are. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/reduce/group.h"
#include "kernels/reduce/plan.h"

enum { REDUCE_TEAM = OT_TEAM_SIZE(REDUCE_THREADS), MAX_BLOCK = 8 };

/* A loop whose bound is a parameter would be unrolled in part before it is inlined, and never in
   full. Beside the interpreter, small is better than quick. */
#ifdef OT_INTERPRETED
#define EACH_UP_TO(i, count)                                                                       \
  OT_NO_UNROLL                                                                                     \
  for (uint32_t(i) = 0; (i) < (count); (i)++)
#else
#define EACH_UP_TO(i, count)                                                                       \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(i) = 0; (i) < MAX_BLOCK; (i)++)                                                    \
    if ((i) < (count))
#endif

#pragma omp begin declare target

typedef const OT_CONSTANT reduce_plan *reduce_plan_pointer;

typedef struct {
  uint64_t address[TENSORS], target[SIDES];
  uint32_t missing; /* steps of the axis that the end of the reduced axes cuts */
  uint32_t kept_block, reduced_block;
  uint32_t turn; /* which of the team's tiles this is, as the flags below */
} __attribute__((aligned(16))) tile_place;

/* A softmax comes back over its tiles after the last. The final turn is the last of all. */
enum { FIRST_TURN = 1, LAST_TURN = 2, REVISIT = 4, FINAL_TURN = 8 };

/* An accumulator is kept for each thread or, by a CPU thread, for each line. */
enum { PLACES = OT_SIMT ? REDUCE_THREADS : CPU_ACCUMULATORS };
/* Where a scan or a softmax keeps accumulators, after those of two words that it exchanges. */
enum { KEPT_ACCUMULATORS = 2 * PLACES };

/* Takes the first reducer's targets to another's. Zeros change nothing. */
typedef struct {
  uint64_t from, to;
  uint32_t from_shift, to_shift;
} target_rebase;

typedef struct {
  tile_place at;
  const OT_CONSTANT reducer *reducer;
  target_rebase rebase;
  OT_LOCAL char *memory;
  OT_LOCAL uint64_t *accumulators; /* word by word, for each of PLACES */
} tile;

OT_INLINE uint32_t accumulator_place(uint32_t line) { return OT_SIMT ? ot_thread() : line; }

OT_INLINE group group_of(reduce_plan_pointer plan) {
  return find_group(REDUCE_TEAM, plan->group_shift, plan->group_bits);
}

OT_INLINE bool is_first(const tile *t) { return t->at.turn & FIRST_TURN; }
OT_INLINE bool is_last(const tile *t) { return t->at.turn & LAST_TURN; }
OT_INLINE bool is_revisited(const tile *t) { return t->at.turn & REVISIT; }

OT_INLINE uint32_t reduced_in_tile(reduce_plan_pointer plan, const tile *t) {
  return plan->sides[REDUCED].count - t->at.missing * plan->sides[REDUCED].cut;
}

/* A side's first digit in registers, and the others in the plan. Lines often have two, and keep the
   second too, which is all zeros if there is none. */
typedef struct {
  reduce_plan_pointer plan;
  uint32_t which, digit_count, target_digits, step[TENSORS];
  uint64_t target_step;
  uint32_t second_inverse, second_step[TENSORS];
} numbering;

OT_INLINE numbering numbering_of(reduce_plan_pointer plan, uint32_t which) {
  const OT_CONSTANT digit *first = &plan->tables[0].digits[which],
                          *second = &plan->tables[1].digits[which];
  return (numbering){plan,
                     which,
                     plan->sides[which].digit_count,
                     plan->sides[which].target_digits,
                     {(uint32_t)first->step[INPUT], (uint32_t)first->step[OUTPUT]},
                     (uint64_t)first->target_step,
                     second->inverse_period,
                     {(uint32_t)second->step[INPUT], (uint32_t)second->step[OUTPUT]}};
}

/* The offsets of `count` indices that are `spacing` apart, from `start`. */
OT_INLINE void find_offsets(const numbering *n, uint32_t tensor, uint32_t start, uint32_t first,
                            uint32_t spacing, uint32_t count, uint32_t *offsets) {
  EACH_UP_TO (j, count)
    offsets[j] = j ? offsets[j - 1] + spacing * n->step[tensor] : start + first * n->step[tensor];
  EACH_UP_TO (j, n->which == KEPT ? count : 0)
    offsets[j] += divide_small(first + j * spacing, n->second_inverse) * n->second_step[tensor];
  OT_NO_UNROLL
  for (uint32_t i = n->which == KEPT ? 2 : 1; __builtin_expect(i < n->digit_count, 0); i++) {
    const OT_CONSTANT digit *d = &n->plan->tables[i].digits[n->which];
    EACH_UP_TO (j, count)
      offsets[j] +=
          divide_small(first + j * ot_pin(spacing), d->inverse_period) * (uint32_t)d->step[tensor];
  }
}

OT_INLINE uint32_t offset_of(const numbering *n, uint32_t tensor, uint32_t start, uint32_t index) {
  uint32_t offsets[MAX_BLOCK];
  find_offsets(n, tensor, start, index, 0, 1, offsets);
  return offsets[0];
}

OT_INLINE uint64_t target_of(const numbering *n, const tile *t, uint32_t index) {
  uint64_t target = t->at.target[n->which] + index * n->target_step;
  OT_NO_UNROLL
  for (uint32_t i = 1; __builtin_expect(i < n->target_digits, 0); i++) {
    const OT_CONSTANT digit *d = &n->plan->tables[i].digits[n->which];
    target += divide_small(index, d->inverse_period) * (uint64_t)d->target_step;
  }
  return target;
}

OT_INLINE uint64_t result_address(const numbering *kept, const tile *t, uint32_t line) {
  const target_rebase *r = &t->rebase;
  return ((target_of(kept, t, line) - r->from) >> r->from_shift << r->to_shift) + r->to;
}

/* The offset in shared memory of the tile's first element. */
OT_INLINE uint32_t tile_start(reduce_plan_pointer plan, const tile *t, uint32_t tensor) {
  uint32_t skew = (uint32_t)t->at.address[tensor] % CHUNK_BYTES;
  return tensor == INPUT ? skew : plan->shared[OUTPUT].at + skew;
}

#define IN_TILE(type, t, offset) (*(OT_LOCAL type *)((t)->memory + (offset)))

OT_INLINE element read_element(const tile *t, uint32_t offset, uint32_t size) {
  switch (size) {
  case 1: return from_bits(IN_TILE(uint8_t, t, offset));
  case 2: return from_bits(IN_TILE(aliased_u16, t, offset));
  case 4: return from_bits(IN_TILE(aliased_u32, t, offset));
  case 8: return from_bits(IN_TILE(aliased_u64, t, offset));
  default: return as_element(IN_TILE(chunk, t, offset));
  }
}

OT_INLINE void write_element(const tile *t, uint32_t offset, uint32_t size, element x) {
  switch (size) {
  case 1: IN_TILE(uint8_t, t, offset) = (uint8_t)ot_pin((uint32_t)x.low); break;
  case 2: IN_TILE(aliased_u16, t, offset) = (uint16_t)ot_pin((uint32_t)x.low); break;
  case 4: IN_TILE(aliased_u32, t, offset) = (uint32_t)x.low; break;
  case 8: IN_TILE(aliased_u64, t, offset) = x.low; break;
  default: IN_TILE(chunk, t, offset) = as_chunk(x);
  }
}

#pragma omp end declare target
