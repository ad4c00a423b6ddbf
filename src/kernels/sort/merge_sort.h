/* Sorts the lines of a tile in shared memory. Each thread sorts a run in its registers, and then
   takes its share of each round of merges. Lines are padded to a power of two with keys that come
   last. */
#pragma once

#include "kernels/sort/keys.h"

/* A CPU thread plays every thread of the team in turn. */
enum { ROLES = SORT_THREADS / SORT_TEAM, PADDED_TILE = SORT_TILE + SORT_THREADS + 1 };

#define EACH_ROLE(role, start, used)                                                               \
  for (uint32_t(role) = 0, (start) = ot_thread() * THREAD_KEYS;                                    \
       (role) < ROLES && (start) < (used); (role)++, (start) += THREAD_KEYS)
#define EACH_KEY(i)                                                                                \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(i) = 0; (i) < THREAD_KEYS; (i)++)

typedef struct {
  KEY keys[THREAD_KEYS];
  uint32_t positions[THREAD_KEYS];
} key_run;

typedef struct {
  OT_LOCAL KEY *keys;
  OT_LOCAL uint16_t *positions;
  int64_t line; /* the first */
  uint32_t used, length, pitch_bits;
} line_tile;

#pragma omp begin declare target

/* Spreads the threads' runs over the banks. */
OT_INLINE uint32_t padded(uint32_t slot) { return slot + slot / THREAD_KEYS; }

OT_INLINE uint32_t position_in_line(const line_tile *t, uint32_t slot) {
  return slot & ((1U << t->pitch_bits) - 1);
}

OT_INLINE bool holds_element(const line_tile *t, uint32_t slot) {
  return slot < t->used && position_in_line(t, slot) < t->length;
}

/* From the tile's first element. */
OT_INLINE uint32_t start_of_line(const line_tile *t, uint32_t slot) {
  return (slot >> t->pitch_bits) * t->length;
}

/* The team goes through the slots side by side, a batch for each role. */
OT_INLINE uint32_t slot_in_batch(uint32_t role, uint32_t i) {
  return (role * THREAD_KEYS + i) * SORT_TEAM + ot_thread();
}

OT_INLINE void load_lines(uint32_t size, const line_tile *t, uint64_t from, ordering order) {
  from += (uint64_t)t->line * t->length * size;
  for (uint32_t role = 0; role < ROLES && role * THREAD_KEYS < t->used; role++) {
    KEY bits[THREAD_KEYS];
    EACH_KEY (i) {
      uint32_t slot = slot_in_batch(role, i);
      bits[i] = (KEY)load_word(
          from, holds_element(t, slot) ? start_of_line(t, slot) + position_in_line(t, slot) : 0,
          size);
    }
    EACH_KEY (i) {
      uint32_t slot = slot_in_batch(role, i);
      t->keys[padded(slot)] = holds_element(t, slot) ? key_of(order, bits[i]) : ~(KEY)0;
    }
  }
}

OT_INLINE void order_pair(key_run *run, uint32_t a, uint32_t b) {
  KEY low = run->keys[a], high = run->keys[b];
  uint32_t first = run->positions[a], second = run->positions[b];
  bool swaps = high < low || (high == low && second < first);
  run->keys[a] = swaps ? high : low;
  run->keys[b] = swaps ? low : high;
  run->positions[a] = swaps ? second : first;
  run->positions[b] = swaps ? first : second;
}

/* Batcher's odd-even merge sort, up to groups of `pitch`. */
OT_INLINE void sort_run(key_run *run, uint32_t pitch) {
  enum { ROUNDS = 4 };
  _Static_assert(THREAD_KEYS == 1 << ROUNDS, "each round doubles the sorted groups");
  OT_ALWAYS_UNROLL
  for (uint32_t round = 0; round < ROUNDS; round++) {
    if (1U << round >= pitch)
      continue;
    OT_ALWAYS_UNROLL
    for (uint32_t step = 0; step < ROUNDS; step++) {
      uint32_t gap = 1U << round >> step;
      EACH_KEY (i)
        if (gap && !(i & gap) == !step && i >> (round + 1) == (i + gap) >> (round + 1))
          order_pair(run, i, (i + gap) % THREAD_KEYS);
    }
  }
}

/* The run from `start` of the merge of two sorted halves of this length. */
OT_INLINE void merge_run(const line_tile *t, uint32_t start, uint32_t half, key_run *run) {
  uint32_t first = start & -(2 * half), middle = first + half, end = middle + half;
  uint32_t before = start - first, low = before > half ? before - half : 0;
  for (uint32_t high = min_u32(before, half); low < high;) {
    uint32_t tried = (low + high) / 2;
    if (t->keys[padded(first + tried)] <= t->keys[padded(middle + before - 1 - tried)])
      low = tried + 1;
    else
      high = tried;
  }
  uint32_t a = first + low, b = middle + before - low;
  KEY left = t->keys[padded(a)], right = t->keys[padded(b)];
  EACH_KEY (i) {
    bool takes_left = (b == end) | ((a < middle) & (left <= right));
    uint32_t slot = takes_left ? a : b;
    KEY next = t->keys[padded(slot + 1)];
    run->keys[i] = takes_left ? left : right;
    run->positions[i] = t->positions[padded(slot)];
    left = takes_left ? next : left;
    right = takes_left ? right : next;
    a += takes_left;
    b += !takes_left;
  }
}

/* Writes the first `kept` elements of each line of `from` in sorted order, or with no address their
   positions. */
OT_INLINE void store_lines(uint32_t size, const line_tile *t, uint32_t kept, uint64_t from,
                           uint64_t to) {
  line_tile cut = *t;
  cut.length = kept;
  to += (uint64_t)t->line * kept * size;
  for (uint32_t role = 0; role < ROLES && role * THREAD_KEYS < t->used; role++) {
    uint64_t words[THREAD_KEYS];
    EACH_KEY (i) {
      uint32_t slot = slot_in_batch(role, i);
      uint32_t position = holds_element(&cut, slot) ? t->positions[padded(slot)] : 0;
      uint32_t start = holds_element(&cut, slot) ? start_of_line(t, slot) : 0;
      words[i] =
          from ? load_word(from + (uint64_t)t->line * t->length * size, start + position, size)
               : position;
    }
    EACH_KEY (i) {
      uint32_t slot = slot_in_batch(role, i);
      if (holds_element(&cut, slot))
        store_word(to, start_of_line(&cut, slot) + position_in_line(t, slot), size, words[i]);
    }
  }
}

OT_INLINE void sort_in_tile(const void *argument, uint32_t tile) {
  OT_SHARED KEY keys[PADDED_TILE];
  OT_SHARED uint16_t positions[PADDED_TILE];
  const OT_CONSTANT sort_plan *plan = IN_PLAN(sort_plan, argument, 0);
  uint32_t bits = plan->pitch_bits;
  int64_t line = (int64_t)tile * (SORT_TILE >> bits);
  const line_tile t = {keys,
                       positions,
                       line,
                       (uint32_t)min_i64((plan->lines - line) << bits, SORT_TILE),
                       (uint32_t)plan->length,
                       bits};
  FOR_KEY_SIZE(plan->order.size, load_lines, &t, plan->from.keys, read_order(&plan->order));
  ot_barrier();
  key_run runs[ROLES];
  for (uint32_t role = 0; role < ROLES && role * THREAD_KEYS < t.used; role++) {
    uint32_t start = (role + ot_thread()) * THREAD_KEYS;
    EACH_KEY (i) {
      runs[role].keys[i] = keys[padded(start) + i];
      runs[role].positions[i] = position_in_line(&t, start + i);
    }
    sort_run(&runs[role], 1U << bits);
  }
  OT_NO_UNROLL
  for (uint32_t half = THREAD_KEYS;; half *= 2) {
    EACH_ROLE (role, start, t.used)
      EACH_KEY (i) {
        keys[padded(start) + i] = runs[role].keys[i];
        positions[padded(start) + i] = (uint16_t)runs[role].positions[i];
      }
    ot_barrier();
    if (half >= 1U << bits)
      break;
    EACH_ROLE (role, start, t.used)
      merge_run(&t, start, half, &runs[role]);
    ot_barrier();
  }
  uint32_t kept = (uint32_t)plan->kept;
  if (plan->to.keys)
    FOR_KEY_SIZE(plan->order.size, store_lines, &t, kept, plan->from.keys, plan->to.keys);
  if (plan->to.payload && plan->payload_size == 4)
    store_lines(4, &t, kept, plan->from.payload, plan->to.payload);
  else if (plan->to.payload)
    store_lines(8, &t, kept, plan->from.payload, plan->to.payload);
}

#pragma omp end declare target
