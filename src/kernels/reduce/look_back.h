/* Gives a tile of a scan the total of the tiles before it, in the same pass.

   Totals form a tree. Each tile publishes its own, and the last tile under a node publishes the
   node's. The tiles before any tile are the earlier siblings of it and of its ancestors, so the
   order of merging is fixed, and no chain of waits is longer than the tree is high. Teams take
   tiles by ticket, so each that is waited for has started. */
#pragma once

#include "kernels/reduce/tile.h"

#pragma omp begin declare target

/* A word holds 32 bits of a total, beside a bit that says that they are there. */
#define PUBLISHED ((uint64_t)1 << 32)

OT_INLINE uint64_t total_address(reducer_kind kind, ot_dtype t, reduce_plan_pointer plan,
                                 uint32_t level, uint32_t index, uint64_t place) {
  return plan->levels[level] + index * plan->part_stride +
         place * accumulator_halves(kind, t) * sizeof(uint64_t);
}

#define EACH_HALF(w, half, kind, t)                                                                \
  EACH_WORD (w, kind, t)                                                                           \
    OT_ALWAYS_UNROLL                                                                               \
  for (uint32_t(half) = 0; (half) < 2; (half)++)                                                   \
    if (!(half) || is_wide_word(kind, t, w))

OT_INLINE void publish(reducer_kind kind, ot_dtype t, uint64_t address, accumulator x) {
  EACH_HALF (w, half, kind, t) {
    ot_publish(address, PUBLISHED | (uint32_t)(x.words[w] >> half * 32));
    address += sizeof(uint64_t);
  }
}

OT_INLINE accumulator await_total(reducer_kind kind, ot_dtype t, uint64_t address) {
  for (;; ot_yield()) {
    accumulator x = {{0}};
    uint64_t all = PUBLISHED, at = address;
    EACH_HALF (w, half, kind, t) {
      uint64_t word = ot_observe(at);
      x.words[w] |= (uint64_t)(uint32_t)word << half * 32;
      all &= word;
      at += sizeof(uint64_t);
    }
    if (all)
      return x;
  }
}

/* All of the team must call it, with their lines' totals in this tile. */
OT_INLINE accumulator look_back(reducer_kind kind, ot_dtype t, reduce_plan_pointer plan,
                                const tile *tl, const group *g, uint32_t line, accumulator total) {
  uint32_t bits = plan->radix_bits, last_child = (1U << bits) - 1, count = plan->sides[KEPT].count;
  uint64_t place = (uint64_t)tl->at.kept_block * count + line;
  bool publishes = line < count && !g->member && tl->at.reduced_block + 1 < plan->reduced_blocks;
  accumulator before = reducer_start(kind, t);
  OT_NO_UNROLL
  for (uint32_t level = 0, index = tl->at.reduced_block;; level++, index >>= bits) {
    /* A last child's total is read only as part of its parent's, which must not wait for the
       levels above. Any other tile reads all that remain at once. */
    bool is_last_child = (index & last_child) == last_child;
    if (publishes && !is_last_child)
      publish(kind, t, total_address(kind, t, plan, level, index, place), total);
    if (!index)
      return before;
    uint32_t items = line >= count ? 0 : (is_last_child ? 1 : plan->level_count - level) << bits;
    accumulator siblings = reducer_start(kind, t);
    OT_NO_UNROLL
    for (uint32_t item = g->member; item < items; item += 1U << g->bits) {
      uint32_t up = item >> bits, ancestor = index >> up * bits,
               sibling = (ancestor & ~last_child) | (item & last_child);
      if (sibling < ancestor)
        siblings = reducer_combine(
            kind, t, siblings,
            await_total(kind, t, total_address(kind, t, plan, level + up, sibling, place)));
    }
    siblings = combine_group(kind, t, g, tl->accumulators, siblings, FOR_EVERY_MEMBER);
    before = reducer_combine(kind, t, siblings, before);
    if (!is_last_child)
      return before;
    total = reducer_combine(kind, t, siblings, total);
  }
}

#pragma omp end declare target
