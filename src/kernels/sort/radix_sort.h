/* A pass of the radix sort counts the digits of each strip of tiles, finds where each strip's go,
   and moves each tile. These are separate launches, so no team waits for another. Neighbouring
   tiles move at one time, and so their short runs meet in the cache. */
#pragma once

#include "kernels/sort/keys.h"
#include "kernels/team_prefix.h"

enum { TILE_SHARE = SORT_TILE / SORT_TEAM, DIGIT_SHARE = DIGITS / SORT_TEAM };

#define EACH_OF_SHARE(i)                                                                           \
  OT_UNROLL                                                                                        \
  for (uint32_t(i) = 0; (i) < TILE_SHARE; (i)++)
#define EACH_DIGIT(d, digit)                                                                       \
  for (uint32_t(d) = 0, (digit) = ot_thread(); (d) < DIGIT_SHARE; (d)++, (digit)++)

typedef const OT_CONSTANT radix_plan *radix_plan_pointer;

/* What a team does in this pass. */
typedef struct {
  ordering order;
  KEY lowest; /* is taken from each key */
  uint32_t shift, size;
  int32_t passes_left; /* after this one; negative if it is needless */
  uint32_t line, strip;
  int64_t line_start, begin, end; /* the last two count from the first */
} strip_work;

#pragma omp begin declare target

OT_INLINE strip_work find_strip(radix_plan_pointer plan, uint32_t team, bool knows_range) {
  strip_work w = {.order = read_order(&plan->sort.order),
                  .shift = plan->pass * DIGIT_BITS,
                  .size = (uint32_t)plan->sort.order.size,
                  .line = team};
  if (knows_range) {
    w.lowest = (KEY)~load_word(plan->range, 1, 8) & ~(KEY)(DIGITS - 1);
    uint32_t bits = 63 - (uint32_t)__builtin_clzll((load_word(plan->range, 0, 8) - w.lowest) | 1);
    w.passes_left = (int32_t)(min_u32(bits / DIGIT_BITS, plan->passes - 1) - plan->pass);
  }
  w.strip = divmod(&w.line, &plan->strips);
  w.line_start = w.line * plan->sort.length;
  w.begin = (int64_t)w.strip * plan->strip_tiles.value * SORT_TILE;
  w.end = min_i64(w.begin + (int64_t)plan->strip_tiles.value * SORT_TILE, plan->sort.length);
  return w;
}

OT_INLINE uint32_t digit_of(const strip_work *w, KEY bits) {
  return (uint32_t)((key_of(w->order, bits) - w->lowest) >> w->shift) % DIGITS;
}

OT_INLINE const OT_CONSTANT sort_arrays *source_of(radix_plan_pointer plan, const strip_work *w) {
  return plan->pass ? &plan->buffers[(w->passes_left + 1) & 1] : &plan->sort.from;
}

/* A wave has neighbouring elements of the tile, so that its order is theirs. */
OT_INLINE uint32_t own_item(uint32_t i) {
  return (ot_thread() / OT_WAVE * TILE_SHARE + i) * OT_WAVE + ot_thread() % OT_WAVE;
}

/* Past `count`, they are copies of the last. */
OT_INLINE void load_share(uint32_t size, uint64_t from, int64_t first, uint32_t count,
                          uint64_t *words) {
  from += (uint64_t)first * size;
  EACH_OF_SHARE (i)
    words[i] = load_word(from, min_u32(own_item(i), count - 1), size);
}

OT_INLINE void publish_largest(uint64_t address, uint64_t own) {
  for (uint32_t distance = 1; distance < OT_WAVE; distance *= 2) {
    uint64_t other = shuffle_u64(own, (ot_thread() ^ distance) % OT_WAVE);
    own = other > own ? other : own;
  }
  if (ot_thread() % OT_WAVE == 0)
    OT_ATOMIC(max, &AT(uint64_t, address), own);
}

OT_INLINE void count_digits(const void *argument, uint32_t team) {
  OT_SHARED uint32_t counts[DIGITS];
  radix_plan_pointer plan = IN_PLAN(radix_plan, argument, 0);
  if (plan->clears_words) {
    EACH_DIGIT (d, digit)
      if (team * DIGITS + digit < plan->clears_words)
        store_word(plan->range, team * DIGITS + digit, 8, 0);
    return;
  }
  const strip_work w = find_strip(plan, team, plan->pass);
  if (w.passes_left < 0)
    return;
  uint64_t from = source_of(plan, &w)->keys;
  KEY highest = 0, lowest = ~(KEY)0;
  EACH_DIGIT (d, digit)
    counts[digit] = 0;
  ot_barrier();
  for (int64_t first = w.begin; first < w.end; first += SORT_TILE) {
    uint32_t count = (uint32_t)min_i64(w.end - first, SORT_TILE);
    uint64_t words[TILE_SHARE];
    FOR_KEY_SIZE(w.size, load_share, from, w.line_start + first, count, words);
    if (plan->tile_counts) {
      ot_barrier();
      EACH_DIGIT (d, digit)
        store_word(plan->tile_counts,
                   ((int64_t)w.line * plan->tiles.value + first / SORT_TILE) * DIGITS + digit, 4,
                   counts[digit]);
      ot_barrier();
    }
    EACH_OF_SHARE (i) {
      KEY key = key_of(w.order, (KEY)words[i]);
      highest = key > highest ? key : highest;
      lowest = key < lowest ? key : lowest;
      if (own_item(i) < count)
        count_in_team(&counts[digit_of(&w, (KEY)words[i])], 1);
    }
  }
  ot_barrier();
  int64_t group = (int64_t)w.line * plan->groups + w.strip / GROUP_STRIPS;
  EACH_DIGIT (d, digit) {
    store_word(plan->counts, (int64_t)team * DIGITS + digit, 4, counts[digit]);
    if (plan->groups > 1)
      OT_ATOMIC(add, &ELEMENT_OF(uint64_t, plan->group_counts, group *DIGITS + digit),
                (uint64_t)counts[digit]);
  }
  if (!plan->pass) {
    publish_largest(plan->range, highest);
    publish_largest(plan->range + 8, ~(uint64_t)lowest);
  }
}

/* Adds one digit's counts in `count` rows to `total`, and those of the first `earlier` to `before`.
 */
OT_INLINE void add_counts(uint64_t table, uint32_t size, int64_t first, uint32_t count,
                          uint32_t earlier, uint64_t *before, uint64_t *total) {
  _Pragma("unroll 8") for (uint32_t row = 0; row < count; row++) {
    uint64_t found = load_word(table, first + (int64_t)row * DIGITS, size);
    *before += row < earlier ? found : 0;
    *total += found;
  }
}

/* Where in its line the strip's first element with each digit goes. */
OT_INLINE void find_destinations(radix_plan_pointer plan, const strip_work *w, uint64_t *next,
                                 OT_LOCAL uint64_t *room) {
  uint32_t strips = plan->strips.value, groups = plan->groups, in_group = w->strip % GROUP_STRIPS;
  uint64_t running = 0;
  EACH_DIGIT (d, digit) {
    uint64_t before = 0, total = 0;
    add_counts(plan->counts, 4, ((int64_t)w->line * strips + w->strip - in_group) * DIGITS + digit,
               groups > 1 ? in_group : strips, in_group, &before, &total);
    if (groups > 1) {
      total = 0;
      add_counts(plan->group_counts, 8, (int64_t)w->line * groups * DIGITS + digit, groups,
                 w->strip / GROUP_STRIPS, &before, &total);
    }
    next[d] = before + team_prefix(total, &running, SORT_TEAM, room);
  }
}

OT_INLINE void place_strip(const void *argument, uint32_t team) {
  OT_SHARED uint64_t room[MAX_TEAM_WAVES];
  radix_plan_pointer plan = IN_PLAN(radix_plan, argument, 0);
  const strip_work w = find_strip(plan, team, true);
  if (w.passes_left < 0)
    return;
  uint64_t next[DIGIT_SHARE];
  find_destinations(plan, &w, next, room);
  EACH_DIGIT (d, digit)
    store_word(plan->strip_places, (int64_t)team * DIGITS + digit, 8, next[d]);
}

/* How many of its wave's elements so far have this digit. The whole wave must call it. */
OT_INLINE uint32_t rank_in_wave(uint32_t digit, OT_LOCAL uint32_t *counters) {
  uint64_t peers = UINT64_MAX >> (64 - OT_WAVE);
  OT_ALWAYS_UNROLL
  for (uint32_t bit = 0; bit < (OT_SIMT ? DIGIT_BITS : 0); bit++) {
    bool is_set = digit >> bit & 1;
    peers &= ot_ballot(is_set) ^ (is_set ? 0 : UINT64_MAX);
  }
  uint32_t before = (uint32_t)__builtin_popcountll(peers & ~(UINT64_MAX << ot_thread() % OT_WAVE));
  uint32_t old =
      before ? 0 : count_in_team(&counters[digit], (uint32_t)__builtin_popcountll(peers));
  return ot_shuffle(old, (uint32_t)__builtin_ctzll(peers)) + before;
}

typedef struct {
  union {
    KEY keys[SORT_TILE];
    uint32_t narrow[SORT_TILE];
    uint64_t wide[SORT_TILE];
  };
  uint64_t shifts[DIGITS]; /* from a slot of the ordered tile to its element in the result */
  uint64_t room[MAX_TEAM_WAVES];
  uint32_t counters[OT_SIMT ? MAX_TEAM_WAVES : 1][DIGITS];
} radix_memory;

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

/* The low half of a mark has a slot of the thread's own element. The high half has the digit of the
   slot that the thread stores. */
enum { MARK_BITS = 16, SLOT_MASK = (1 << MARK_BITS) - 1 };

OT_INLINE void store_keys(uint32_t size, const strip_work *w, OT_LOCAL radix_memory *m, uint64_t to,
                          uint32_t count, uint32_t *marks) {
  EACH_OF_SHARE (i) {
    uint32_t slot = i * SORT_TEAM + ot_thread(), digit = digit_of(w, m->keys[slot]);
    marks[i] |= digit << MARK_BITS;
    if (to && slot < count)
      store_word(to, (int64_t)(m->shifts[digit] + slot), size, m->keys[slot]);
  }
}

/* With no address, `from` gives positions, from `position` on. */
OT_INLINE void move_payload(uint32_t size, uint32_t stored_size, OT_LOCAL radix_memory *m,
                            uint64_t from, uint64_t to, int64_t line_start, int64_t position,
                            uint32_t count, const uint32_t *marks) {
  uint64_t words[TILE_SHARE];
  if (from)
    load_share(size, from, line_start + position, count, words);
  else
    EACH_OF_SHARE (i)
      words[i] = (uint64_t)position + own_item(i);
  ot_barrier();
  EACH_OF_SHARE (i)
    if (size == 4)
      m->narrow[marks[i] & SLOT_MASK] = (uint32_t)words[i];
    else
      m->wide[marks[i] & SLOT_MASK] = words[i];
  ot_barrier();
  EACH_OF_SHARE (i) {
    uint32_t slot = i * SORT_TEAM + ot_thread();
    if (slot < count)
      store_word(to, (int64_t)(m->shifts[marks[i] >> MARK_BITS] + slot), stored_size,
                 size == 4 ? m->narrow[slot] : m->wide[slot]);
  }
}

/* Each tile is ordered by digit in shared memory, and leaves it in runs. */
OT_INLINE void distribute(const void *argument, uint32_t team) {
  OT_SHARED radix_memory m;
  radix_plan_pointer plan = IN_PLAN(radix_plan, argument, 0);
  uint32_t line = team, tile = divmod(&line, &plan->tiles);
  uint32_t strip = line * plan->strips.value + divide(tile, &plan->strip_tiles);
  const strip_work w = find_strip(plan, strip, true);
  if (w.passes_left < 0)
    return;
  const OT_CONSTANT sort_arrays *from = source_of(plan, &w),
                                *to = w.passes_left ? &plan->buffers[w.passes_left & 1]
                                                    : &plan->sort.to;
  uint64_t next[DIGIT_SHARE];
  if (plan->tile_counts)
    EACH_DIGIT (d, digit)
      next[d] = load_word(plan->strip_places, (int64_t)strip * DIGITS + digit, 8) +
                load_word(plan->tile_counts, (int64_t)team * DIGITS + digit, 4);
  else
    find_destinations(plan, &w, next, m.room);
  OT_LOCAL uint32_t *counters = m.counters[ot_thread() / OT_WAVE];
  int64_t first = (int64_t)tile * SORT_TILE;
  uint32_t count = (uint32_t)min_i64(w.end - first, SORT_TILE), marks[TILE_SHARE];
  uint64_t words[TILE_SHARE];
  FOR_KEY_SIZE(w.size, load_share, from->keys, w.line_start + first, count, words);
  for (uint32_t digit = ot_thread() % OT_WAVE; digit < DIGITS; digit += OT_WAVE)
    counters[digit] = 0;
  ot_barrier();
  EACH_OF_SHARE (i) {
    uint32_t digit = own_item(i) < count ? digit_of(&w, (KEY)words[i]) : DIGITS - 1;
    marks[i] = digit << MARK_BITS | rank_in_wave(digit, counters);
  }
  ot_barrier();
  place_digits(&m, w.line_start, next);
  ot_barrier();
  EACH_OF_SHARE (i) {
    marks[i] = counters[marks[i] >> MARK_BITS] + (marks[i] & SLOT_MASK);
    m.keys[marks[i]] = (KEY)words[i];
  }
  ot_barrier();
  FOR_KEY_SIZE(w.size, store_keys, &w, &m, to->keys, count, marks);
  if (!to->payload)
    return;
  if (plan->carried_size == 8)
    move_payload(8, 8, &m, from->payload, to->payload, w.line_start, first, count, marks);
  else if (!w.passes_left && plan->sort.payload_size == 8)
    move_payload(4, 8, &m, from->payload, to->payload, w.line_start, first, count, marks);
  else
    move_payload(4, 4, &m, from->payload, to->payload, w.line_start, first, count, marks);
}

#pragma omp end declare target
