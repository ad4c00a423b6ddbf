/* The ops that read and write: each finds, loads, generates or stores a thread's vector or one of
   its elements. Sizes, widths and kinds of access are constants in all but the interpreter. */
#pragma once

#include "kernels/chunk.h"
#include "kernels/fused/formula_plan.h"

#include <omptensor/device/random.h>

#ifdef OT_SPECIALISED
#define UNROLL_IF_SPECIALISED OT_ALWAYS_UNROLL
#else
#define UNROLL_IF_SPECIALISED OT_NO_UNROLL
#endif

typedef const OT_CONSTANT formula_plan *formula_plan_pointer;

/* Where a vector is. A CPU thread stays at one place for a row, and steps along it. */
typedef struct {
  uint32_t first;   /* the element's index; 0 if there is none, which is safe to load */
  uint32_t left;    /* the elements from there on, or 0 */
  uint32_t in_tile; /* its index in shared memory, if it goes there */
  size_t step;
} vector_place;

typedef struct {
  aliased_u64 low, high;
} __attribute__((aligned(16), may_alias)) aliased_element;

#pragma omp begin declare target

OT_INLINE uint64_t plan_word(formula_plan_pointer plan, uint32_t at) {
  return *IN_PLAN(aliased_u64, plan, at);
}

OT_INLINE element plan_constant(formula_plan_pointer plan, uint32_t at, uint32_t size) {
  if (size <= 4)
    return from_bits(*IN_PLAN(aliased_u32, plan, at));
  return (element){plan_word(plan, at), size == 16 ? plan_word(plan, at + 8) : 0};
}

/* The offset of the vector's first element. */
OT_INLINE int64_t find_offset(formula_plan_pointer plan, vector_place p, access_kind access,
                              uint32_t rank, bool is_wide, uint32_t strides_at) {
  if (access == DENSE || access == UNIFORM)
    return access == DENSE ? (int64_t)(p.first + p.step) : 0;
  const OT_CONSTANT divisor *dims = IN_PLAN(divisor, plan, sizeof *plan);
  uint64_t wide = 0;
  uint32_t narrow = 0, rest = p.first;
  UNROLL_IF_SPECIALISED
  for (uint32_t axis = 0; axis < rank; axis++) {
    uint32_t index = axis + 1 < rank ? divmod(&rest, dims + axis) : rest;
    uint64_t stride = axis || access == STRIDED || access == TRANSPOSED
                          ? plan_word(plan, strides_at + 8 * axis)
                          : access != BROADCAST;
    wide += (index + (axis ? 0 : p.step)) * stride;
    narrow += index * (uint32_t)stride;
  }
  return is_wide ? (int64_t)wide : (int32_t)narrow;
}

/* The offset of another lane of a vector that lies in one row. */
OT_INLINE int64_t offset_of_lane(formula_plan_pointer plan, int64_t offset, access_kind access,
                                 uint32_t strides_at, uint32_t lane) {
  if (access == BROADCAST || access == UNIFORM)
    return offset;
  return offset + lane * (access == UNALIGNED ? 1 : (int64_t)plan_word(plan, strides_at));
}

/* A lane of any vector, as a place of its own. */
OT_INLINE vector_place place_of_lane(vector_place p, uint32_t lane) {
  bool exists = !lane || lane < p.left;
  return (vector_place){p.first + (exists ? lane : 0), exists ? p.left - lane : 0, p.in_tile + lane,
                        p.step};
}

/* These index a pointer, since LLVM vectorises no loop whose addresses are integers. */
#define ELEMENT_OF(type, base, offset) (((OT_GLOBAL type *)(uintptr_t)(base))[offset])

OT_INLINE element load_element(uint64_t base, int64_t offset, uint32_t size) {
  switch (size) {
  case 1: return from_bits(ELEMENT_OF(uint8_t, base, offset));
  case 2: return from_bits(ELEMENT_OF(aliased_u16, base, offset));
  case 4: return from_bits(ELEMENT_OF(aliased_u32, base, offset));
  case 8: return from_bits(ELEMENT_OF(aliased_u64, base, offset));
  default:
    return (element){ELEMENT_OF(aliased_element, base, offset).low,
                     ELEMENT_OF(aliased_element, base, offset).high};
  }
}

#define STORE_ELEMENT(space, base, offset, size, x)                                                \
  switch (size) {                                                                                  \
  case 1: ((space uint8_t *)(base))[offset] = (uint8_t)(x).low; break;                             \
  case 2: ((space aliased_u16 *)(base))[offset] = (uint16_t)(x).low; break;                        \
  case 4: ((space aliased_u32 *)(base))[offset] = (uint32_t)(x).low; break;                        \
  case 8: ((space aliased_u64 *)(base))[offset] = (x).low; break;                                  \
  default:                                                                                         \
    ((space aliased_element *)(base))[offset].low = (x).low;                                       \
    ((space aliased_element *)(base))[offset].high = (x).high;                                     \
  }

OT_INLINE void store_element(vector_place p, uint64_t base, int64_t offset, uint32_t size,
                             element x) {
  if (p.left)
    STORE_ELEMENT(OT_GLOBAL, (uintptr_t)base, offset, size, x)
}

OT_INLINE void store_element_in_tile(vector_place p, OT_LOCAL char *tile, uint32_t size,
                                     element x) {
  if (p.left)
    STORE_ELEMENT(OT_LOCAL, tile, p.in_tile + p.step, size, x)
}

/* Of several threads that report, any may win. */
OT_INLINE void report_element(vector_place p, uint64_t address, element x) {
  if (__builtin_expect(x.low != 0, 0))
    store_element(p, address, 0, sizeof x.low, x);
}

OT_INLINE chunk load_vector(vector_place p, uint64_t base, int64_t offset, uint32_t size,
                            uint32_t width, bool has_tail) {
  uint64_t address = base + (uint64_t)offset * size;
  if (!has_tail || __builtin_expect(p.left >= width, 1))
    return load_bytes(address, size * width);
  chunk c = 0;
  OT_NO_UNROLL
  for (uint32_t i = 0; i < CHUNK_BYTES; i++)
    c = shift_bytes(c, i < p.left * size ? AT(uint8_t, address + i) : 0, 1);
  return c;
}

OT_INLINE void store_vector(vector_place p, uint64_t base, int64_t offset, uint32_t size,
                            uint32_t width, bool has_tail, chunk c) {
  uint64_t address = base + (uint64_t)offset * size;
  if (__builtin_expect(p.left >= (has_tail ? width : 1), 1)) {
    store_bytes(address, size * width, c);
    return;
  }
  OT_NO_UNROLL
  for (uint32_t i = 0; has_tail && i < p.left * size; i++, c = shift_bytes(c, 0, 1))
    store_bytes(address + i, 1, c);
}

/* A tile has room for a whole last vector. */
OT_INLINE void store_vector_in_tile(vector_place p, OT_LOCAL char *tile, uint32_t size,
                                    uint32_t width, chunk c) {
  OT_LOCAL char *at = tile + (size_t)(p.in_tile * size);
  if (p.left && size * width == CHUNK_BYTES)
    *(OT_LOCAL chunk *)at = c;
  else if (p.left)
    STORE_ELEMENT(OT_LOCAL, at, 0, size * width, as_element(c))
}

/* The plan has the stream's first position, and then its seed. */
OT_INLINE ot_random_block random_block(formula_plan_pointer plan, uint32_t at, uint64_t position,
                                       uint32_t size) {
  return ot_philox_block(plan_word(plan, at + 8), position >> (4 - __builtin_ctz(size)));
}

OT_INLINE element random_element(formula_plan_pointer plan, uint32_t at, int64_t offset,
                                 uint32_t size) {
  uint64_t position = plan_word(plan, at) + (uint64_t)offset;
  ot_random_block block = random_block(plan, at, position, size);
  uint32_t skip = (uint32_t)position * size % CHUNK_BYTES;
  uint32_t low = skip & 8 ? block.words[2] : block.words[0],
           high = skip & 8 ? block.words[3] : block.words[1];
  if (size <= 4)
    return from_bits((skip & 4 ? high : low) >> skip % 4 * 8);
  return (element){low | (uint64_t)high << 32, block.words[2] | (uint64_t)block.words[3] << 32};
}

OT_INLINE chunk random_chunk(formula_plan_pointer plan, uint32_t at, uint64_t position,
                             uint32_t size) {
  ot_random_block block = random_block(plan, at, position, size);
  return (chunk){block.words[0], block.words[1], block.words[2], block.words[3]};
}

OT_INLINE chunk random_vector(formula_plan_pointer plan, uint32_t at, int64_t offset, uint32_t size,
                              uint32_t width, bool straddles) {
  uint64_t position = plan_word(plan, at) + (uint64_t)offset;
  chunk c = random_chunk(plan, at, position, size),
        next = straddles ? random_chunk(plan, at, position + CHUNK_BYTES / size, size) : 0;
  uint32_t skip = (uint32_t)position * size % CHUNK_BYTES & -(straddles ? size : size * width);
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

#pragma omp end declare target
