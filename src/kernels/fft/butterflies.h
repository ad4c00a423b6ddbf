/* Transforms of a few complex numbers in registers. The including file defines REAL. */
#pragma once

#include "kernels/fft/fft_plan.h"

#pragma clang fp contract(on)

typedef REAL pair __attribute__((ext_vector_type(2), may_alias));

enum { MAX_RADIX = BUTTERFLY_BYTES / sizeof(pair) };

#define EACH_POINT(j, radix)                                                                       \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(j) = 0; (j) < MAX_RADIX; (j)++)                                                    \
    if ((j) < (radix))

#pragma omp begin declare target

OT_INLINE pair times(pair a, pair b) {
  return (pair){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
OT_INLINE pair conjugate(pair a) { return (pair){a.x, -a.y}; }
OT_INLINE pair over_i(pair a) { return (pair){a.y, -a.x}; }

/* Times exp(-2 pi i n / 16), for a constant n below 10. */
OT_INLINE pair turned(pair a, uint32_t n) {
  const REAL cosine = (REAL)0.92387953251128675613, sine = (REAL)0.38268343236508977173,
             diagonal = (REAL)0.70710678118654752440;
  a = n >= 8 ? -a : n >= 4 ? over_i(a) : a;
  switch (n % 4) {
  case 0: return a;
  case 1: return times(a, (pair){cosine, -sine});
  case 2: return (a + over_i(a)) * diagonal;
  default: return times(a, (pair){sine, -cosine});
  }
}

OT_INLINE void transform_2(pair *a, pair *b) {
  pair sum = *a + *b;
  *b = *a - *b;
  *a = sum;
}

OT_INLINE void transform_4(pair *x, size_t step) {
  pair even = x[0] + x[2 * step], odd = x[step] + x[3 * step];
  pair first = x[0] - x[2 * step], second = over_i(x[step] - x[3 * step]);
  x[0] = even + odd;
  x[step] = first + second;
  x[2 * step] = even - odd;
  x[3 * step] = first - second;
}

/* As a matrix of 4 rows. */
OT_INLINE void transform_8_or_16(pair *x, uint32_t radix) {
  uint32_t columns = radix / 4;
  pair y[MAX_RADIX];
  EACH_POINT (j, columns)
    transform_4(x + j, columns);
  EACH_POINT (j, radix)
    y[j] = turned(x[j], j / columns * (j % columns) * (16 / radix));
  EACH_POINT (row, 4) {
    if (columns == 4)
      transform_4(y + (size_t)row * columns, 1);
    else
      transform_2(y + (size_t)row * columns, y + (size_t)row * columns + 1);
  }
  EACH_POINT (j, radix)
    x[j] = y[j % 4 * columns + j / 4];
}

/* The cosine and the sine of 2 pi n / radix, for constants with 0 < n <= radix / 2. */
OT_INLINE pair odd_root(uint32_t radix, uint32_t n) {
  switch (10 * radix + n) {
  case 31: return (pair){(REAL)-0.5, (REAL)0.86602540378443864676};
  case 51: return (pair){(REAL)0.30901699437494742410, (REAL)0.95105651629515357212};
  case 52: return (pair){(REAL)-0.80901699437494742410, (REAL)0.58778525229247312917};
  case 71: return (pair){(REAL)0.62348980185873353053, (REAL)0.78183148246802980871};
  case 72: return (pair){(REAL)-0.22252093395631440429, (REAL)0.97492791218182360702};
  default: return (pair){(REAL)-0.90096886790241912624, (REAL)0.43388373911755812048};
  }
}

/* Points j and radix - j have conjugate roots, and so share their products. */
OT_INLINE void transform_odd(pair *x, uint32_t radix) {
  pair y[MAX_RADIX];
  EACH_POINT (j, radix)
    y[j] = x[j];
  EACH_POINT (j, radix / 2) {
    transform_2(&y[j + 1], &y[radix - 1 - j]);
    x[0] += y[j + 1];
  }
  EACH_POINT (k, radix / 2) {
    pair cosines = y[0], sines = 0;
    EACH_POINT (j, radix / 2) {
      uint32_t n = (j + 1) * (k + 1) % radix;
      pair root = 2 * n < radix ? odd_root(radix, n) : conjugate(odd_root(radix, radix - n));
      cosines = y[j + 1] * root.x + cosines;
      sines = j ? y[radix - 1 - j] * root.y + sines : y[radix - 1] * root.y;
    }
    x[k + 1] = cosines + over_i(sines);
    x[radix - 1 - k] = cosines - over_i(sines);
  }
}

/* Twice an odd radix needs no twiddles, by Good's and Thomas's order. */
OT_INLINE void transform_twice_odd(pair *x, uint32_t radix) {
  uint32_t odd = radix / 2;
  pair sums[MAX_RADIX], differences[MAX_RADIX];
  EACH_POINT (j, odd) {
    sums[j] = x[2 * j % radix];
    differences[j] = x[(2 * j + odd) % radix];
    transform_2(&sums[j], &differences[j]);
  }
  transform_odd(sums, odd);
  transform_odd(differences, odd);
  EACH_POINT (k, radix)
    x[k] = k % 2 ? differences[k % odd] : sums[k % odd];
}

/* `radix` is a constant. */
OT_INLINE void transform(pair *x, uint32_t radix) {
  if (radix == 2)
    transform_2(x, x + 1);
  else if (radix == 4)
    transform_4(x, 1);
  else if (radix % 2)
    transform_odd(x, radix);
  else if (radix % 4)
    transform_twice_odd(x, radix);
  else
    transform_8_or_16(x, radix);
}

#pragma omp end declare target
