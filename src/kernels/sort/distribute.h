/* The launch of a radix pass that moves the elements. Each tile is ordered by digit in shared
   memory, and leaves it in runs. */
#pragma once

#include "kernels/sort/radix_sort.h"

typedef struct {
  union {
    KEY keys[SORT_TILE];
    uint32_t narrow[SORT_TILE];
    uint64_t wide[SORT_TILE];
  };
  uint64_t shifts[DIGITS]; /* from a slot of the ordered tile to its element in the result */
  uint64_t room[MAX_TEAM_WAVES];
  uint32_t counters[OT_SIMT ? MAX_TEAM_WAVES : 1][DIGITS];
  uint8_t digits[SORT_TILE]; /* of each slot */
} radix_memory;

/* A mark has an element's digit, and above it the element's rank in its wave. */
enum { RANK_SHIFT = 16 };

#pragma omp begin declare target

/* The lanes that have this digit. */
OT_INLINE uint64_t find_peers(uint32_t digit) {
#ifdef OT_NATIVE_MATCH_BYTE
  _Static_assert(DIGIT_BITS == 8, "a digit is a byte");
  return ot_native_match_byte(digit);
#else
  uint64_t peers = UINT64_MAX >> (64 - OT_WAVE);
  OT_ALWAYS_UNROLL
  for (uint32_t bit = 0; bit < (OT_SIMT ? DIGIT_BITS : 0); bit++) {
    bool is_set = digit >> bit & 1;
    peers &= ot_ballot(is_set) ^ (is_set ? 0 : UINT64_MAX);
  }
  return peers;
#endif
}

/* How many of its wave's elements so far have this digit. The whole wave must call it. */
OT_INLINE uint32_t rank_in_wave(uint32_t digit, OT_LOCAL uint32_t *counters) {
  uint64_t peers = find_peers(digit), own = (uint64_t)1 << ot_thread() % OT_WAVE;
  uint32_t rank = counters[digit] + (uint32_t)__builtin_popcountll(peers & (own - 1));
  ot_wave_barrier();
  if (peers <= 2 * own - 1)
    counters[digit] = rank + 1;
  ot_wave_barrier();
  return rank;
}

/* Past `count`, the elements have the last digit, and so take the last slots. */
OT_INLINE void mark_share(const strip_work *w, const uint64_t *words, uint32_t count,
                          OT_LOCAL uint32_t *counters, uint32_t *marks) {
  if (w->order.infinity)
    EACH_OF_SHARE (i)
      marks[i] = digit_of(w, key_of_float(w->order, (KEY)words[i]));
  else
    EACH_OF_SHARE (i)
      marks[i] = digit_of(w, key_of_integer(w->order, (KEY)words[i]));
  if (count < SORT_TILE)
    EACH_OF_SHARE (i)
      marks[i] = ot_pin(own_item(i) < count ? marks[i] : DIGITS - 1);
  EACH_OF_SHARE (i)
    marks[i] += rank_in_wave(marks[i], counters) << RANK_SHIFT;
}

/* Turns each wave's counts into its first slots. */
OT_INLINE void place_digits(OT_LOCAL radix_memory *m, int64_t line_start, const uint64_t *next) {
  uint64_t running = 0;
  EACH_DIGIT (d, digit) {
    uint32_t total = 0;
    for (uint32_t wave = 0; wave < SORT_TEAM / OT_WAVE; wave++)
      total += m->counters[wave][digit];
    uint32_t slot = (uint32_t)team_prefix(total, &running, SORT_TEAM, m->room);
    m->shifts[digit] = (uint64_t)line_start + next[d] - slot;
    for (uint32_t wave = 0; wave < SORT_TEAM / OT_WAVE; wave++) {
      uint32_t count = m->counters[wave][digit];
      m->counters[wave][digit] = slot;
      slot += count;
    }
  }
}

/* The slots hold words of `held_size`, which is at least 4. */
OT_INLINE void store_slot(uint32_t size, uint32_t held_size, OT_LOCAL radix_memory *m, uint64_t to,
                          uint32_t turn) {
  uint32_t slot = turn * SORT_TEAM + ot_thread();
  store_word(to + m->shifts[m->digits[slot]] * size, (int64_t)turn * SORT_TEAM, size,
             held_size == 4 ? m->narrow[slot] : m->wide[slot]);
}

OT_INLINE void store_slots(uint32_t size, uint32_t held_size, OT_LOCAL radix_memory *m, uint64_t to,
                           uint32_t count) {
  to += ot_pin(ot_thread() * size);
  if (count == SORT_TILE) {
    EACH_OF_SHARE (i)
      store_slot(size, held_size, m, to, i);
    return;
  }
  OT_NO_UNROLL
  for (uint32_t i = 0; i * SORT_TEAM + ot_thread() < count; i++)
    store_slot(size, held_size, m, to, i);
}

OT_INLINE void move_payload(uint32_t held_size, uint32_t size, OT_LOCAL radix_memory *m,
                            const uint64_t *words, const uint32_t *slots, uint64_t to,
                            uint32_t count) {
  ot_barrier();
  EACH_OF_SHARE (i)
    if (held_size == 4)
      m->narrow[slots[i]] = (uint32_t)words[i];
    else
      m->wide[slots[i]] = words[i];
  ot_barrier();
  store_slots(size, held_size, m, to, count);
}

OT_INLINE void distribute(const void *argument, uint32_t team) {
  OT_SHARED radix_memory m;
  radix_plan_pointer plan = IN_PLAN(radix_plan, argument, 0);
  uint32_t line = team, tile = divmod(&line, &plan->tiles);
  uint32_t strip = line * plan->strips.value + divide(tile, &plan->strip_tiles);
  const strip_work w = find_strip(plan, strip, true);
  if (w.passes_left < 0)
    return;
  const OT_CONSTANT sort_arrays *source = source_of(plan, &w),
                                *target = w.passes_left ? &plan->buffers[w.passes_left & 1]
                                                        : &plan->sort.to;
  const sort_arrays from = {source->keys, source->payload}, to = {target->keys, target->payload};
  const uint32_t carried_size = plan->carried_size,
                 payload_size = w.passes_left ? carried_size : plan->sort.payload_size;
  uint64_t next[DIGIT_SHARE];
  if (plan->tile_counts)
    EACH_DIGIT (d, digit)
      next[d] = load_word(plan->strip_places, (int64_t)strip * DIGITS + digit, 8) +
                load_word(plan->tile_counts, (int64_t)team * DIGITS + digit, 4);
  else
    find_destinations(plan, &w, next, m.room);
  OT_LOCAL uint32_t *counters = m.counters[ot_thread() / OT_WAVE];
  const int64_t first = (int64_t)tile * SORT_TILE;
  uint32_t count = (uint32_t)min_i64(w.end - first, SORT_TILE), marks[TILE_SHARE];
  uint64_t words[TILE_SHARE];
  FOR_KEY_SIZE(w.size, load_share, from.keys, w.line_start + first, count, words);
  for (uint32_t turn = 0; turn < DIGITS / OT_WAVE; turn++)
    counters[turn * OT_WAVE + ot_thread() % OT_WAVE] = 0;
  ot_wave_barrier();
  mark_share(&w, words, count, counters, marks);
  ot_barrier();
  place_digits(&m, w.line_start, next);
  ot_barrier();
  uint32_t slots[TILE_SHARE];
  EACH_OF_SHARE (i)
    slots[i] = counters[marks[i] % DIGITS] + (marks[i] >> RANK_SHIFT);
  EACH_OF_SHARE (i) {
    m.keys[slots[i]] = (KEY)words[i];
    m.digits[slots[i]] = (uint8_t)marks[i];
  }
  /* The payload arrives while the keys leave. */
  if (to.payload && !from.payload)
    EACH_OF_SHARE (i)
      words[i] = (uint64_t)first + own_item(0) + (uint32_t)(i * OT_WAVE);
  else if (to.payload && carried_size == 4)
    load_share(4, from.payload, w.line_start + first, count, words);
  else if (to.payload)
    load_share(8, from.payload, w.line_start + first, count, words);
  ot_barrier();
  if (to.keys)
    FOR_KEY_SIZE(w.size, store_slots, sizeof(KEY), &m, to.keys, count);
  if (to.payload && carried_size == 8)
    move_payload(8, 8, &m, words, slots, to.payload, count);
  else if (to.payload && payload_size == 8)
    move_payload(4, 8, &m, words, slots, to.payload, count);
  else if (to.payload)
    move_payload(4, 4, &m, words, slots, to.payload, count);
}

#pragma omp end declare target
