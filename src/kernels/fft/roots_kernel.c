/* Tables of roots of unity. Integers reduce each angle to an eighth of a turn, so an entry is right
   to about one rounding of f64 whatever the order. */
#include "kernels/fft/fft_plan.h"

#pragma omp begin declare target

/* Taylor's series, whose terms are x^n / n! from the first or the second on. */
OT_INLINE double alternating_series(double square, int first) {
  double sum = 1;
  OT_ALWAYS_UNROLL
  for (int n = 18; n > 0; n -= 2)
    sum = __builtin_fma(sum * square, -1.0 / ((n + first) * (n + first - 1)), 1);
  return sum;
}

OT_INLINE void store_root(uint64_t address, uint64_t i, bool is_double, uint64_t power,
                          uint64_t order, double size) {
  uint64_t quarters = (4 * power + order / 2) / order;
  double x =
      (double)(int64_t)(4 * power - quarters * order) / (double)order * 1.57079632679489661923;
  double cosine = size * alternating_series(x * x, 0),
         sine = size * x * alternating_series(x * x, 1);
  double re = quarters & 1 ? -sine : cosine, im = quarters & 1 ? -cosine : -sine;
  re = quarters & 2 ? -re : re;
  im = quarters & 2 ? -im : im;
  if (is_double)
    store_bytes(address + 16 * i, 16, as_chunk(make_complex(OT_C128, from_f64(re), from_f64(im))));
  else
    store_bytes(address + 8 * i, 8,
                as_chunk(make_complex(OT_C64, from_f32((float)re), from_f32((float)im))));
}

OT_INLINE void fill_entry(const OT_CONSTANT root_table *t, uint64_t i, bool is_double) {
  uint64_t folded = t->powers == WRAPPED_SQUARES && t->count - i < i ? t->count - i : i;
  uint64_t power = t->powers == MULTIPLES  ? i * t->parameter
                   : t->powers == PRODUCTS ? (uint64_t)((uint32_t)i / (uint32_t)t->parameter *
                                                        ((uint32_t)i % (uint32_t)t->parameter))
                                           : folded * folded % t->order;
  store_root(t->address, i, is_double, power, t->order,
             t->powers != WRAPPED_SQUARES || 2 * folded < t->order);
}

OT_INLINE void fill_roots(const void *argument, uint32_t team) {
  const OT_CONSTANT roots_plan *plan = IN_PLAN(roots_plan, argument, 0);
  for (uint32_t turn = 0; turn < FFT_THREADS / OT_TEAM_SIZE(FFT_THREADS); turn++) {
    uint64_t i = (uint64_t)team * FFT_THREADS + turn + ot_thread();
    uint32_t table = 0;
    OT_NO_UNROLL
    for (; table < MAX_ROOT_TABLES && i >= plan->tables[table].count; table++)
      i -= plan->tables[table].count;
    if (table < MAX_ROOT_TABLES)
      fill_entry(&plan->tables[table], i, plan->is_double);
  }
}

#pragma omp end declare target

static void fft_roots_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  fill_roots(plan, first_tile + ot_team());
}

const kernel fft_roots_kernel = {"fft_roots", fft_roots_region, FFT_THREADS};
