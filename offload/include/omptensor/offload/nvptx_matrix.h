/* mma.sync, whose tiles are 16 x 8. Include matrix.h. */
#ifndef OMPTENSOR_OFFLOAD_NVPTX_MATRIX_H
#define OMPTENSOR_OFFLOAD_NVPTX_MATRIX_H

#define OT_UNIT (__CUDA_ARCH__ == 900 ? OT_UNIT_MMA_WIDE : OT_UNIT_MMA)

#pragma omp begin declare target

#define OT_NATIVE_LOAD_TILES 1
OT_INLINE void ot_native_load_tiles(const OT_LOCAL char *line, bool transposes, ot_fragment *f) {
#define OT_LDMATRIX(how)                                                                           \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];"       \
                   : "=r"(f->words[0]), "=r"(f->words[1]), "=r"(f->words[2]), "=r"(f->words[3])    \
                   : "r"((uint32_t)(uintptr_t)line))
  if (transposes)
    OT_LDMATRIX(".trans");
  else
    OT_LDMATRIX("");
#undef OT_LDMATRIX
}

#define OT_MMA(shape_and_types, in, a, b, out, d)                                                  \
  __asm__ volatile("mma.sync.aligned." shape_and_types                                             \
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"              \
                   : out((d)[0]), out((d)[1]), out((d)[2]), out((d)[3])                            \
                   : in((a)[0]), in((a)[1]), in((a)[2]), in((a)[3]), in((b)[0]), in((b)[1]))

OT_INLINE void ot_mma_f64(const double *a, const double *b, double *d) {
#if __CUDA_ARCH__ >= 900
  OT_MMA("m16n8k8.row.col.f64.f64.f64.f64", "d", a, b, "+d", d);
#else
  OT_ALWAYS_UNROLL
  for (int i = 0; i < 4; i++)
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(d[i % 2 * 2]), "+d"(d[i % 2 * 2 + 1])
        : "d"(a[i]), "d"(b[i / 2]));
#endif
}

/* The instruction would truncate. */
OT_INLINE uint32_t ot_round_tf32(uint32_t bits) {
#if __CUDA_ARCH__ >= 900
  __asm__("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(OT_BITCAST(float, bits)));
#else
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(OT_BITCAST(float, bits)));
#endif
  return bits;
}

OT_INLINE void ot_mma_tf32(const uint32_t *a, const uint32_t *b, float *d) {
  uint32_t x[] = {ot_round_tf32(a[0]), ot_round_tf32(a[1]), ot_round_tf32(a[2]),
                  ot_round_tf32(a[3])};
  uint32_t y[] = {ot_round_tf32(b[0]), ot_round_tf32(b[1])};
  OT_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "r", x, y, "+f", d);
}

OT_INLINE void ot_matrix_instruction(ot_mma_type type, const ot_fragment *left,
                                     const ot_fragment *right, ot_fragment *sums) {
  OT_ALWAYS_UNROLL
  for (int half = 0; half < 2; half++) {
    const uint32_t *b = right->words + 2 * half;
    float *d = sums->singles + 4 * half;
    if (type == OT_MMA_F16)
      OT_MMA("m16n8k16.row.col.f32.f16.f16.f32", "r", left->words, b, "+f", d);
    else if (type == OT_MMA_BF16)
      OT_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "r", left->words, b, "+f", d);
    else if (type == OT_MMA_TF32)
      ot_mma_tf32(left->words, b, d);
    else
      ot_mma_f64(left->doubles, right->doubles + 2 * half, sums->doubles + 4 * half);
  }
}

#undef OT_MMA
#pragma omp end declare target

#endif
