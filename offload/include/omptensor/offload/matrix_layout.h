/* Which elements of a tile each lane holds, for every matrix unit. Include matrix.h. On a GPU the
   unit is a constant, and all of this folds; the lane emulator chooses it at run time. */
#ifndef OMPTENSOR_OFFLOAD_MATRIX_LAYOUT_H
#define OMPTENSOR_OFFLOAD_MATRIX_LAYOUT_H

/* Counts to `count`, which is at most `most`. Every index becomes a constant. */
#define OT_EACH_UNROLLED(i, count, most)                                                           \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t i = 0; i < (most); i++)                                                            \
    for (bool counts_##i = i < (count); counts_##i; counts_##i = false)
/* The same, but a plain loop on the CPU. */
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define OT_EACH_BELOW OT_EACH_UNROLLED
#else
#define OT_EACH_BELOW(i, count, most) for (uint32_t i = 0, end_##i = (count); i < end_##i; i++)
#endif
#define OT_EACH_SLOT(slot, count) OT_EACH_BELOW (slot, count, OT_FRAGMENT_SLOTS)

/* A CPU thread keeps a row of sums in registers over several k. */
enum { OT_PLAIN_K = OT_SIMT ? 1 : 8 };

/* In an operand, `column` is k. */
typedef struct {
  uint32_t row, column;
} ot_position;

#pragma omp begin declare target

OT_INLINE bool ot_is_half_mma(ot_mma_type type) { return type <= OT_MMA_BF16; }

OT_INLINE ot_unit ot_mma_unit(ot_mma_type type) {
  if (type >= OT_MMA_U32 || (OT_UNIT == OT_UNIT_MMA && type == OT_MMA_F32) ||
      (OT_UNIT == OT_UNIT_WMMA && !ot_is_half_mma(type)))
    return OT_UNIT_PLAIN;
  return OT_UNIT;
}

OT_INLINE bool ot_is_mma(ot_mma_type type) {
  return ot_mma_unit(type) == OT_UNIT_MMA || ot_mma_unit(type) == OT_UNIT_MMA_WIDE;
}

/* Of an element in a shared tile. The plain unit takes halves as f32. */
OT_INLINE uint32_t ot_mma_size(ot_mma_type type) {
  if (ot_is_half_mma(type) && ot_mma_unit(type) != OT_UNIT_PLAIN)
    return 2;
  return type == OT_MMA_F64 || type == OT_MMA_U64 ? 8 : 4;
}

/* The wide unit multiplies f32 as f64, which is exact, and quicker than fma. */
OT_INLINE uint32_t ot_sum_size(ot_mma_type type) {
  return ot_mma_size(type) == 8 || (type == OT_MMA_F32 && ot_is_mma(type)) ? 8 : 4;
}

OT_INLINE uint32_t ot_mma_k(ot_mma_type type) {
  if (ot_mma_unit(type) == OT_UNIT_PLAIN)
    return OT_PLAIN_K;
  return ot_is_half_mma(type) ? 16 : ot_is_mma(type) ? 8 : 4;
}

/* On the plain unit a lane sums a block of so many rows (left) by so many columns (right). */
OT_INLINE uint32_t ot_plain_share(ot_side side) {
  return !OT_SIMT ? OT_TILE : side == OT_RIGHT_FACTOR && OT_WAVE == 32 ? 2 : OT_WAVE == 32 ? 4 : 2;
}

OT_INLINE uint32_t ot_plain_first(ot_side side, uint32_t lane) {
  uint32_t across = OT_TILE / ot_plain_share(OT_RIGHT_FACTOR);
  return ot_plain_share(side) * (side == OT_LEFT_FACTOR ? lane / across : lane % across);
}

OT_INLINE uint32_t ot_operand_slots(ot_mma_type type, ot_side side) {
  switch (ot_mma_unit(type)) {
  case OT_UNIT_PLAIN: return ot_plain_share(side) * OT_PLAIN_K;
  case OT_UNIT_MFMA: return ot_is_half_mma(type) ? 2 : 1;
  case OT_UNIT_WMMA: return 8;
  default: return 4;
  }
}

OT_INLINE ot_position ot_operand_position(ot_mma_type type, ot_side side, uint32_t lane,
                                          uint32_t slot) {
  uint32_t per_slot = ot_is_half_mma(type) ? 2 : 1, share = ot_plain_share(side);
  switch (ot_mma_unit(type)) {
  case OT_UNIT_PLAIN: return (ot_position){ot_plain_first(side, lane) + slot % share, slot / share};
  case OT_UNIT_MFMA:
    return (ot_position){lane % 16, (lane / 16 * ot_operand_slots(type, side) + slot) * per_slot};
  case OT_UNIT_WMMA: return (ot_position){lane % 16, slot * per_slot};
  default: {
    /* The right operand is two instructions' worth, each in neighbouring slots. */
    uint32_t lower = side == OT_LEFT_FACTOR ? slot % 2 : slot / 2;
    uint32_t deeper = side == OT_LEFT_FACTOR ? slot / 2 : slot % 2;
    return (ot_position){lane / 4 + 8 * lower, (lane % 4 + 4 * deeper) * per_slot};
  }
  }
}

OT_INLINE uint32_t ot_sum_slots(void) { return OT_TILE * OT_TILE / OT_WAVE; }

OT_INLINE ot_position ot_sum_position(ot_mma_type type, uint32_t lane, uint32_t slot) {
  uint32_t share = ot_plain_share(OT_RIGHT_FACTOR);
  switch (ot_mma_unit(type)) {
  case OT_UNIT_PLAIN:
    return (ot_position){ot_plain_first(OT_LEFT_FACTOR, lane) + slot / share,
                         ot_plain_first(OT_RIGHT_FACTOR, lane) + slot % share};
  case OT_UNIT_MFMA:
    return (ot_position){type == OT_MMA_F64 ? lane / 16 + 4 * slot : lane / 16 * 4 + slot,
                         lane % 16};
  case OT_UNIT_WMMA: return (ot_position){2 * slot + lane / 16, lane % 16};
  default:
    return (ot_position){lane / 4 + slot / 2 % 2 * 8, slot / 4 * 8 + lane % 4 * 2 + slot % 2};
  }
}

/* A CPU with no such instruction would fuse in software. */
#if defined(__x86_64__) && !defined(__FMA__) && !OT_SIMT
#define OT_HAS_FMA 0
#else
#define OT_HAS_FMA 1
#endif

OT_INLINE float ot_multiply_add_f32(float a, float b, float c) {
  return OT_HAS_FMA ? __builtin_fmaf(a, b, c) : a * b + c;
}

OT_INLINE double ot_multiply_add_f64(double a, double b, double c) {
  return OT_HAS_FMA ? __builtin_fma(a, b, c) : a * b + c;
}

#pragma omp end declare target

#endif
