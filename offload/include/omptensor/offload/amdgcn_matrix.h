/* MFMA on CDNA 2 and 3, and WMMA on RDNA 3. Include matrix.h. */
#ifndef OMPTENSOR_OFFLOAD_AMDGCN_MATRIX_H
#define OMPTENSOR_OFFLOAD_AMDGCN_MATRIX_H

#define OT_VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define OT_GATHER4(x) {(x)[0], (x)[1], (x)[2], (x)[3]}
#define OT_GATHER8(x) {(x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]}

#pragma omp begin declare target

#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) ||    \
    defined(__gfx950__)
#define OT_UNIT OT_UNIT_MFMA

OT_INLINE void ot_matrix_instruction(ot_mma_type type, const ot_fragment *left,
                                     const ot_fragment *right, ot_fragment *sums) {
  typedef OT_VECTOR(uint32_t, 2) words;
  typedef OT_VECTOR(_Float16, 4) halves;
  typedef OT_VECTOR(short, 4) shorts;
  typedef OT_VECTOR(float, 4) singles;
  typedef OT_VECTOR(double, 4) doubles;
  if (type == OT_MMA_F64) {
    doubles d = OT_GATHER4(sums->doubles);
    d = __builtin_amdgcn_mfma_f64_16x16x4f64(left->doubles[0], right->doubles[0], d, 0, 0, 0);
    OT_ALWAYS_UNROLL
    for (int i = 0; i < 4; i++)
      sums->doubles[i] = d[i];
    return;
  }
  singles d = OT_GATHER4(sums->singles);
  words a = {left->words[0], left->words[1]}, b = {right->words[0], right->words[1]};
  if (type == OT_MMA_F16)
    d = __builtin_amdgcn_mfma_f32_16x16x16f16((halves)a, (halves)b, d, 0, 0, 0);
  else if (type == OT_MMA_BF16)
    d = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k((shorts)a, (shorts)b, d, 0, 0, 0);
  else
    d = __builtin_amdgcn_mfma_f32_16x16x4f32(left->singles[0], right->singles[0], d, 0, 0, 0);
  OT_ALWAYS_UNROLL
  for (int i = 0; i < 4; i++)
    sums->singles[i] = d[i];
}

#elif defined(__GFX11__) && OT_AMDGCN_WAVE == 32
#define OT_UNIT OT_UNIT_WMMA

OT_INLINE void ot_matrix_instruction(ot_mma_type type, const ot_fragment *left,
                                     const ot_fragment *right, ot_fragment *sums) {
  typedef OT_VECTOR(uint32_t, 8) words;
  typedef OT_VECTOR(_Float16, 16) halves;
  typedef OT_VECTOR(short, 16) shorts;
  typedef OT_VECTOR(float, 8) singles;
  words a = OT_GATHER8(left->words), b = OT_GATHER8(right->words);
  singles d = OT_GATHER8(sums->singles);
  if (type == OT_MMA_F16)
    d = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32((halves)a, (halves)b, d);
  else
    d = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32((shorts)a, (shorts)b, d);
  OT_ALWAYS_UNROLL
  for (int i = 0; i < 8; i++)
    sums->singles[i] = d[i];
}

#else
#define OT_UNIT OT_UNIT_PLAIN
#define ot_matrix_instruction(...) __builtin_unreachable()
#endif

#pragma omp end declare target

#undef OT_VECTOR
#undef OT_GATHER4
#undef OT_GATHER8

#endif
