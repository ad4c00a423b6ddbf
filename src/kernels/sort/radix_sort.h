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

OT_INLINE uint32_t digit_of(const strip_work *w, KEY key) {
  return (uint32_t)((key - w->lowest) >> w->shift) % DIGITS;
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
  if (count == SORT_TILE)
    EACH_OF_SHARE (i)
      words[i] = load_word(from + (uint64_t)own_item(0) * size, (int64_t)i * OT_WAVE, size);
  else
    EACH_OF_SHARE (i)
      words[i] = load_word(from, min_u32(own_item(i), count - 1), size);
}

OT_INLINE void find_keys(ordering order, const uint64_t *words, KEY *keys) {
  if (order.infinity)
    EACH_OF_SHARE (i)
      keys[i] = key_of_float(order, (KEY)words[i]);
  else
    EACH_OF_SHARE (i)
      keys[i] = key_of_integer(order, (KEY)words[i]);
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
    KEY keys[TILE_SHARE];
    find_keys(w.order, words, keys);
    if (!plan->pass)
      EACH_OF_SHARE (i) {
        highest = keys[i] > highest ? keys[i] : highest;
        lowest = keys[i] < lowest ? keys[i] : lowest;
      }
    EACH_OF_SHARE (i)
      count_in_team(&counts[digit_of(&w, keys[i])], own_item(i) < count);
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

#pragma omp end declare target
