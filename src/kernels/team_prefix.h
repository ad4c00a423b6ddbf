/* Sums across the threads of a team. */
#pragma once

#include <omptensor/offload/primitives.h>

enum { MAX_TEAM_WAVES = 8 };

#pragma omp begin declare target

OT_INLINE uint64_t shuffle_u64(uint64_t x, uint32_t lane) {
  return ot_shuffle((uint32_t)x, lane) | (uint64_t)ot_shuffle((uint32_t)(x >> 32), lane) << 32;
}

/* Gives `*total` plus the sum of `own` over the threads before this one, and adds the whole team's
   to `*total`. All `team` threads must call it. `room` has a word for each wave. */
OT_INLINE uint64_t team_prefix(uint64_t own, uint64_t *total, uint32_t team,
                               OT_LOCAL uint64_t *room) {
  uint32_t lane = ot_thread() % OT_WAVE, wave = ot_thread() / OT_WAVE;
  uint64_t sum = own;
  for (uint32_t distance = 1; distance < OT_WAVE; distance *= 2) {
    uint64_t other = shuffle_u64(sum, (lane - distance) % OT_WAVE);
    sum += lane >= distance ? other : 0;
  }
  ot_barrier();
  if (lane == OT_WAVE - 1)
    room[wave] = sum;
  ot_barrier();
  uint64_t before = *total + sum - own;
  for (uint32_t other = 0; other < team / OT_WAVE; other++) {
    before += other < wave ? room[other] : 0;
    *total += room[other];
  }
  return before;
}

/* Adds to a counter that the team shares, and gives its old value. */
OT_INLINE uint32_t count_in_team(OT_LOCAL uint32_t *counter, uint32_t more) {
  return OT_SIMT ? OT_ATOMIC(add, counter, more) : (*counter += more) - more;
}

#pragma omp end declare target
