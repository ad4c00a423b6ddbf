/* Philox4x32-10 (Salmon et al., SC 2011), and the maps from its bits to numbers. They are
   permanent: docs/elementwise.md says which bits an element takes. */
#ifndef OMPTENSOR_DEVICE_RANDOM_H
#define OMPTENSOR_DEVICE_RANDOM_H

#include <omptensor/device/erf.h>

#pragma omp begin declare target

typedef struct {
  uint32_t words[4];
} ot_random_block;

OT_INLINE ot_random_block ot_philox(uint32_t key0, uint32_t key1, ot_random_block counter) {
  OT_ALWAYS_UNROLL
  for (int round = 0; round < 10; round++, key0 += 0x9e3779b9U, key1 += 0xbb67ae85U) {
    const uint32_t first = 0xd2511f53U, second = 0xcd9e8d57U, *words = counter.words;
    counter =
        (ot_random_block){{ot_multiply_high(second, words[2]) ^ words[1] ^ key0, second * words[2],
                           ot_multiply_high(first, words[0]) ^ words[3] ^ key1, first * words[0]}};
  }
  return counter;
}

OT_INLINE ot_random_block ot_philox_block(uint64_t seed, uint64_t index) {
  return ot_philox((uint32_t)seed, (uint32_t)(seed >> 32),
                   (ot_random_block){{(uint32_t)index, (uint32_t)(index >> 32), 0, 0}});
}

/* In [0, 1), from the top bits: as many as the dtype holds exactly. */
OT_INLINE float ot_uniform_f16(uint16_t bits) { return (float)(bits >> 5) * 0x1p-11F; }
OT_INLINE float ot_uniform_bf16(uint16_t bits) { return (float)(bits >> 8) * 0x1p-8F; }
OT_INLINE float ot_uniform_f32(uint32_t bits) { return (float)(bits >> 8) * 0x1p-24F; }
OT_INLINE double ot_uniform_f64(uint64_t bits) { return (double)(bits >> 11) * 0x1p-53; }

/* ndtri((bits + 0.5) / 2^32). The nearer end is measured from, so both tails keep every bit. */
OT_INLINE float ot_normal_f32(uint32_t bits) {
  bool upper = bits >> 31;
  float tails = __builtin_fmaf((float)(upper ? ~bits : bits), 0x1p-31F, 0x1p-32F);
  return ot_erfinv_quotient_f32(tails) * (1 - tails) * (float)(upper ? OT_SQRT2 : -OT_SQRT2);
}

/* ndtri((bits + 0.5) / 2^64). */
OT_INLINE double ot_normal_f64(uint64_t bits) {
  bool upper = bits >> 63;
  double tails = __builtin_fma((double)(upper ? ~bits : bits), 0x1p-63, 0x1p-64);
  return ot_erfinv_with_complement_f64(1 - tails, tails) * (upper ? OT_SQRT2 : -OT_SQRT2);
}

/* The top half of the product: for random `bits`, an integer in [0, range). */
OT_INLINE uint64_t ot_random_below(uint64_t bits, uint64_t range) {
  return (uint64_t)((unsigned __int128)bits * range >> 64);
}

#pragma omp end declare target

#endif
