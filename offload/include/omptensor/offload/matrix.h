/* Products of 16 x 16 tiles by one wave, on whichever matrix unit the machine has:

     sums[row][column] += left[row][k] * right[column][k]     for k below ot_mma_k

   A fragment is a lane's share of a tile. matrix_layout.h says which elements it holds. A target's
   file defines OT_UNIT and ot_matrix_instruction, and may define
   OT_NATIVE_LOAD_TILES. The whole wave must make every call. */
#ifndef OMPTENSOR_OFFLOAD_MATRIX_H
#define OMPTENSOR_OFFLOAD_MATRIX_H

#include <omptensor/offload/primitives.h>

/* The type of the operands. Halves are summed in f32, and integers wrap. TF32 is f32 that may lose
   all but 10 bits of its fraction. */
typedef enum {
  OT_MMA_F16,
  OT_MMA_BF16,
  OT_MMA_TF32,
  OT_MMA_F32,
  OT_MMA_F64,
  OT_MMA_U32,
  OT_MMA_U64
} ot_mma_type;

/* MMA_WIDE is mma.sync where f64 is as fast as f32. */
typedef enum { OT_UNIT_PLAIN, OT_UNIT_MMA, OT_UNIT_MMA_WIDE, OT_UNIT_MFMA, OT_UNIT_WMMA } ot_unit;
typedef enum { OT_LEFT_FACTOR, OT_RIGHT_FACTOR } ot_side;

enum { OT_TILE = 16, OT_FRAGMENT_SLOTS = OT_SIMT ? 8 : OT_TILE * OT_TILE };

/* A slot of a half operand is a word of two, at neighbouring k. */
typedef union {
  uint32_t words[OT_FRAGMENT_SLOTS];
  float singles[OT_FRAGMENT_SLOTS];
  uint64_t longs[OT_FRAGMENT_SLOTS];
  double doubles[OT_FRAGMENT_SLOTS];
} ot_fragment;

#if defined(__NVPTX__)
#include <omptensor/offload/nvptx_matrix.h>
#elif defined(__AMDGCN__)
#include <omptensor/offload/amdgcn_matrix.h>
#else
#include <omptensor/offload/host_matrix.h>
#endif

#include <omptensor/offload/matrix_layout.h>

#pragma omp begin declare target

/* A tile in shared memory. Pitches are in bytes, and one of them is ot_mma_size. The other, and
   the address, are multiples of 16. The plain unit takes only tiles whose rows are adjacent. */
typedef struct {
  const OT_LOCAL char *first;
  uint32_t row_pitch, k_pitch;
} ot_shared_tile;

#define OT_IN_SHARED(type, address)                                                                \
  __extension__({                                                                                  \
    typedef type ot_aliased __attribute__((may_alias));                                            \
    *(const OT_LOCAL ot_aliased *)(address);                                                       \
  })

OT_INLINE const OT_LOCAL char *ot_tile_element(const ot_shared_tile *t, ot_position at) {
  return t->first + (uint32_t)(at.row * t->row_pitch + at.column * t->k_pitch);
}

OT_INLINE void ot_load_halves(ot_mma_type type, ot_side side, const ot_shared_tile *t,
                              ot_fragment *f) {
  uint32_t lane = ot_thread() % OT_WAVE, slots = ot_operand_slots(type, side);
#ifdef OT_NATIVE_LOAD_TILES
  if (ot_is_mma(type)) {
    /* Each eight lanes name the lines of the 8 x 8 block that fills one slot. */
    ot_position at = ot_operand_position(type, side, 0, lane / 8);
    bool transposes = t->k_pitch != 2;
    at.row += transposes ? 0 : lane % 8;
    at.column += transposes ? lane % 8 : 0;
    ot_native_load_tiles(ot_tile_element(t, at), transposes, f);
    return;
  }
#endif
  const OT_LOCAL char *first = ot_tile_element(t, ot_operand_position(type, side, lane, 0));
  if (t->k_pitch == 2) {
    first = __builtin_align_down(first, 8);
    OT_EACH_SLOT (slot, slots)
      f->words[slot] = OT_IN_SHARED(uint32_t, first + (uint32_t)(4 * slot));
    return;
  }
  OT_EACH_SLOT (slot, slots) {
    const OT_LOCAL char *low = first + (uint32_t)(2 * slot * t->k_pitch);
    f->words[slot] =
        OT_IN_SHARED(uint16_t, low) | (uint32_t)OT_IN_SHARED(uint16_t, low + t->k_pitch) << 16;
  }
}

OT_INLINE void ot_load_fragment(ot_mma_type type, ot_side side, const ot_shared_tile *t,
                                ot_fragment *f) {
  uint32_t size = ot_mma_size(type), lane = ot_thread() % OT_WAVE;
  if (size == 2) {
    ot_load_halves(type, side, t, f);
    return;
  }
  /* Slots lie alike in every lane, so one register addresses them all. */
  ot_shared_tile own = *t;
  own.first = ot_tile_element(t, ot_operand_position(type, side, lane, 0));
  OT_EACH_SLOT (slot, ot_operand_slots(type, side)) {
    const OT_LOCAL char *at = ot_tile_element(&own, ot_operand_position(type, side, 0, slot));
    if (type == OT_MMA_U64)
      f->longs[slot] = OT_IN_SHARED(uint64_t, at);
    else if (ot_sum_size(type) == 8)
      f->doubles[slot] = size == 8 ? OT_IN_SHARED(double, at) : OT_IN_SHARED(float, at);
    else
      f->words[slot] = OT_IN_SHARED(uint32_t, at);
  }
}

OT_INLINE void ot_clear_sums(ot_mma_type type, ot_fragment *sums) {
  OT_EACH_SLOT (slot, ot_sum_slots())
    if (type == OT_MMA_U64)
      sums->longs[slot] = 0;
    else if (type == OT_MMA_U32)
      sums->words[slot] = 0;
    else if (ot_sum_size(type) == 8)
      sums->doubles[slot] = 0;
    else
      sums->singles[slot] = 0;
}

OT_INLINE void ot_multiply_slots(ot_mma_type type, const ot_fragment *left, uint32_t l,
                                 const ot_fragment *right, uint32_t r, ot_fragment *sums,
                                 uint32_t s) {
  if (type == OT_MMA_U64)
    sums->longs[s] += left->longs[l] * right->longs[r];
  else if (type == OT_MMA_U32)
    sums->words[s] += left->words[l] * right->words[r];
  else if (type == OT_MMA_F64)
    sums->doubles[s] = ot_multiply_add_f64(left->doubles[l], right->doubles[r], sums->doubles[s]);
  else
    sums->singles[s] = ot_multiply_add_f32(left->singles[l], right->singles[r], sums->singles[s]);
}

OT_INLINE void ot_multiply_fragments(ot_mma_type type, const ot_fragment *left,
                                     const ot_fragment *right, ot_fragment *sums) {
  if (ot_mma_unit(type) != OT_UNIT_PLAIN) {
    ot_matrix_instruction(type, left, right, sums);
    return;
  }
  uint32_t rows = ot_plain_share(OT_LEFT_FACTOR), columns = ot_plain_share(OT_RIGHT_FACTOR);
  OT_EACH_SLOT (row, rows)
    for (uint32_t k = 0; k < OT_PLAIN_K; k++)
      OT_EACH_SLOT (column, columns)
        ot_multiply_slots(type, left, k * rows + row, right, k * columns + column, sums,
                          row * columns + column);
}

#pragma omp end declare target

#endif
