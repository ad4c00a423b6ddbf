/* Loads or generates the chunks of a thread's batch. */
#pragma once

#include "ops/map/tile.h"

#include <omptensor/device/random.h>

#pragma omp begin declare target

/* A chunk's elements are `stride` apart, except for a jump where its row ends. */
OT_INLINE void load_spaced(plan_pointer plan, const decoded_step *step, const batch *b,
                           uint32_t size, chunk *to) {
  const OT_CONSTANT divisor *width = IN_PLAN(divisor, plan, plan->dims_at);
  uint64_t stride = *IN_PLAN(uint64_t, plan, step->strides_at), first[CHUNKS], last[CHUNKS];
  uint32_t lanes = plan->lanes;
  locate(plan, step, b, 0, first);
  bool jumps = width->value & (lanes - 1);
  EACH_CHUNK (c)
    last[c] = 0;
  if (jumps)
    locate(plan, step, b, lanes - 1, last);
  EACH_CHUNK (c) {
    uint32_t row = ot_pin(b->first[c]), run = width->value - peel(&row, width);
    uint64_t address = first[c], after_jump = last[c] - (lanes - 1 - run) * stride;
    to[c] = 0;
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < CHUNK_BYTES / size; i++) {
      to[c] = put_element(to[c], size, i, as_element(load_bytes(address, size)));
      /* Spare lanes read the last element again, so that no load needs a branch. */
      address = i + 1 >= lanes ? address : i + 1 == run ? after_jump : address + stride;
    }
  }
}

/* A chunk spans several rows. The plan has checked that its steps fit 32 bits. */
OT_INLINE void load_short_rows(plan_pointer plan, const decoded_step *step, const batch *b,
                               uint32_t size, chunk *to) {
  const OT_CONSTANT divisor *dim = IN_PLAN(divisor, plan, plan->dims_at);
  const OT_CONSTANT int64_t *strides = IN_PLAN(int64_t, plan, step->strides_at);
  uint32_t lanes = plan->lanes, width = dim->value;
  int32_t stride = (int32_t)strides[0], jump = (int32_t)(strides[1] - (width - 1) * strides[0]);
  EACH_CHUNK (c) {
    uint32_t row = ot_pin(b->first[c]), column = peel(&row, dim);
    uint64_t address =
        as_element(step->data).low + (uint64_t)(row * strides[1] + column * strides[0]);
    to[c] = 0;
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < CHUNK_BYTES / size; i++) {
      to[c] = put_element(to[c], size, i, as_element(load_bytes(address, size)));
      column = column + 1 == width ? 0 : column + 1;
      address += (uint64_t)(i + 1 >= lanes ? 0 : column ? stride : jump);
    }
  }
}

OT_INLINE chunk random_block(const decoded_step *step, uint64_t position) {
  ot_random_block block =
      ot_philox_block(as_element(step->data).high, position >> (4 - __builtin_ctz(step->size)));
  return (chunk){block.words[0], block.words[1], block.words[2], block.words[3]};
}

/* The stream from an element on: to the end of its block or, if it `straddles`, for 16 bytes. */
OT_INLINE chunk random_from(const decoded_step *step, uint64_t position, bool straddles) {
  chunk c = random_block(step, position), next = 0;
  if (straddles)
    next = random_block(step, position + (CHUNK_BYTES >> __builtin_ctz(step->size)));
  uint32_t skip = (uint32_t)position * step->size % CHUNK_BYTES;
  if (skip & 8) {
    c = shift_element(c, next, 8);
    next = next.zwzw;
  }
  if (skip & 4) {
    c = shift_element(c, next, 4);
    next = next.yyyy;
  }
  return shift_bytes(c, next.x, skip & 3);
}

OT_INLINE void fetch_singly(plan_pointer plan, const decoded_step *step, const batch *b,
                            chunk *to) {
  uint32_t size = step->size;
  EACH_CHUNK (c)
    to[c] = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i * size < CHUNK_BYTES; i++) {
    uint64_t address[CHUNKS];
    chunk found[CHUNKS];
    locate(plan, step, b, i, address);
    EACH_CHUNK (c)
      found[c] = as_chunk(from_bits(address[c]));
    if (i < plan->lanes && step->fetch == FETCH_MEMORY)
      EACH_CHUNK (c)
        found[c] = load_bytes(address[c], size);
    else if (i < plan->lanes && step->fetch == FETCH_RANDOM)
      EACH_CHUNK (c)
        found[c] = random_from(step, address[c], false);
    EACH_CHUNK (c)
      to[c] = shift_element(to[c], found[c], size);
  }
}

OT_INLINE void load_whole(const uint64_t *address, uint32_t bytes, chunk *to) {
  EACH_CHUNK (c)
    to[c] = load_bytes(address[c], bytes);
}

OT_INLINE void load_tail(plan_pointer plan, const decoded_step *step, const batch *b, chunk *to) {
  EACH_CHUNK (c) {
    uint32_t first = ot_pin(b->first[c]), bytes = bytes_in_chunk(plan, step, first);
    uint64_t address = as_element(step->data).low + (uint64_t)first * step->size;
    to[c] = 0;
    OT_NO_UNROLL
    for (uint32_t i = 0; i < CHUNK_BYTES; i++)
      to[c] = shift_bytes(to[c], i < bytes ? AT(uint8_t, address + i) : 0, 1);
  }
}

/* Fetches from memory, or from a generator. */
OT_INLINE void fetch_placed(plan_pointer plan, const decoded_step *step, const batch *b,
                            chunk *to) {
  uint32_t size = step->size, bytes = plan->lanes * size;
  uint64_t address[CHUNKS];
  bool in_memory = step->fetch == FETCH_MEMORY;
  if (in_memory && step->access == DENSE && b->is_full && bytes == CHUNK_BYTES) {
    uint64_t first = as_element(step->data).low + (uint64_t)b->first[0] * size;
    EACH_CHUNK (c)
      to[c] = AT(chunk, first + c * TEAM * CHUNK_BYTES);
  } else if (in_memory && step->access <= ALIGNED && !b->has_tail) {
    locate_whole(plan, step, b, size, address);
    switch (bytes) {
    case 1: load_whole(address, 1, to); break;
    case 2: load_whole(address, 2, to); break;
    case 4: load_whole(address, 4, to); break;
    case 8: load_whole(address, 8, to); break;
    default: load_whole(address, CHUNK_BYTES, to);
    }
  } else if (ANY_ACCESS && CHUNKS > 1 && in_memory && step->access == SPACED) {
    switch (size) {
    case 1: load_spaced(plan, step, b, 1, to); break;
    case 2: load_spaced(plan, step, b, 2, to); break;
    case 4: load_spaced(plan, step, b, 4, to); break;
    default: load_spaced(plan, step, b, 8, to);
    }
  } else if (ANY_ACCESS && CHUNKS > 1 && in_memory && step->access == SHORT_ROWS) {
    switch (size) {
    case 1: load_short_rows(plan, step, b, 1, to); break;
    case 2: load_short_rows(plan, step, b, 2, to); break;
    default: load_short_rows(plan, step, b, 4, to);
    }
  } else if (!SINGLY && in_memory) {
    load_tail(plan, step, b, to);
  } else if (!SINGLY || (CHUNKS > 1 && step->fetch == FETCH_RANDOM && step->access <= ALIGNED)) {
    locate_whole(plan, step, b, 1, address);
    bool straddles = ANY_ACCESS && step->data.x & (plan->lanes - 1);
    if (bytes == CHUNK_BYTES && !straddles)
      EACH_CHUNK (c)
        to[c] = random_block(step, address[c]);
    else
      EACH_CHUNK (c)
        to[c] = random_from(step, address[c], straddles);
  } else {
    fetch_singly(plan, step, b, to);
  }
}

#pragma omp end declare target
