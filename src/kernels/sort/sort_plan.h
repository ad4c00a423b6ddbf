/* The plans of the kernels that sort and search dense lines. Each is built for keys of up to 32
   bits, and of 64. */
#pragma once

#include "base/divisor.h"
#include "kernel.h"
#include "kernels/chunk.h"

enum {
  SORT_THREADS = 256,
  THREAD_KEYS = 16,
  SORT_TILE = SORT_THREADS * THREAD_KEYS,
  DIGIT_BITS = 8,
  DIGITS = 1 << DIGIT_BITS,
  GROUP_STRIPS = 32, /* whose counts are also kept as one sum */
  SEARCH_SAMPLES = 2048,
  SEARCHES_IN_FLIGHT = 4
};

/* Makes a key of an element's bits: an unsigned number that ascends as the elements are to. */
typedef struct {
  uint64_t sign;     /* 0 for an unsigned dtype */
  uint64_t infinity; /* 0 for an integer */
  uint64_t flip;     /* all of the element's bits, if they descend */
  uint64_t size;
} key_order;

/* A payload moves with its key. One with no address is the key's position in its line, as an i64.
 */
typedef struct {
  uint64_t keys, payload;
} sort_arrays;

typedef struct {
  key_order order;
  sort_arrays from, to; /* an address in `to` is 0 if that result is not wanted */
  uint32_t payload_size;
  uint32_t pitch_bits; /* of a line in a tile that has whole ones */
  int64_t lines, length;
  int64_t kept; /* the length of a line in `to` */
} sort_plan;

/* A pass of a radix sort. Each team takes a strip of a line, tile by tile. The first count also
   finds the range of the keys, and the passes that it makes needless return at once. */
typedef struct {
  sort_plan sort;
  /* The passes write to these in turn, and the last to `sort.to`. */
  sort_arrays buffers[2];
  uint32_t carried_size; /* of a payload there */
  uint32_t pass, passes, groups;
  divisor strips, tiles; /* in a line */
  divisor strip_tiles;
  uint32_t clears_words; /* from `range` on, in place of counting */
  uint64_t range;        /* the largest key, and the largest complement of one */
  uint64_t group_counts; /* u64 by line, group and digit; those of this pass */
  uint64_t counts;       /* u32 by line, strip and digit */
  /* Both are 0 where a strip is one tile, which then finds its own places. */
  uint64_t strip_places; /* u64 as `counts`: where in the line the first such element goes */
  uint64_t tile_counts;  /* u32 by line, tile and digit: of the strip's earlier tiles */
} radix_plan;

typedef struct {
  key_order order;
  uint64_t sorted, values, places;
  int64_t length, count;
  int64_t sample_step;
  uint32_t tile_values, is_right;
} search_plan;

typedef struct {
  kernel in_tiles, count_digits, place_strips, distribute, search;
} sort_kernels;

extern const sort_kernels sort_32_kernels, sort_64_kernels;
