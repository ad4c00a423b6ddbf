/* Householder's QR factorisation by a team, with LAPACK's signs. Plane a becomes R, and b becomes
   Q. Each column is scaled by a power of two meanwhile, so that nothing overflows. */
#pragma once

#include "kernels/linalg/team_memory.h"

#pragma omp begin declare target

OT_INLINE int exponent_below(const team_work *w, uint32_t matrix, uint32_t first, uint32_t j) {
  REAL largest = 0;
  for (uint32_t i = first; i < w->rows; i++)
    largest = ot_real_larger(largest, *element_of(w->a, matrix, i, j));
  return ot_real_exponent(largest);
}

/* Leaves the reflector below the diagonal, without its leading 1, and its factor in `values`. */
OT_INLINE void make_reflector(const team_work *w, uint32_t matrix, uint32_t k) {
  int e = exponent_below(w, matrix, k, k);
  OT_LOCAL REAL *diagonal = element_of(w->a, matrix, k, k);
  REAL head = ot_real_shifted(*diagonal, -e), rest = 0;
  for (uint32_t i = k + 1; i < w->rows; i++) {
    REAL x = ot_real_shifted(*element_of(w->a, matrix, i, k), -e);
    rest += x * x;
  }
  REAL length = ot_real_sqrt(head * head + rest), target = head < 0 ? length : -length;
  w->memory->values[matrix * w->side + k] = rest == 0 ? 0 : (target - head) / target;
  if (rest == 0)
    return;
  *diagonal = ot_real_shifted(target, e);
  for (uint32_t i = k + 1; i < w->rows; i++)
    *element_of(w->a, matrix, i, k) =
        ot_real_shifted(*element_of(w->a, matrix, i, k), -e) / (head - target);
}

OT_INLINE void reflect_column(const team_work *w, uint32_t matrix, uint32_t k, plane p,
                              uint32_t j) {
  REAL share = *element_of(p, matrix, k, j);
  for (uint32_t i = k + 1; i < w->rows; i++)
    share += *element_of(w->a, matrix, i, k) * *element_of(p, matrix, i, j);
  share *= w->memory->values[matrix * w->side + k];
  *element_of(p, matrix, k, j) -= share;
  for (uint32_t i = k + 1; i < w->rows; i++)
    *element_of(p, matrix, i, j) -= share * *element_of(w->a, matrix, i, k);
}

#define EACH_COLUMN(w, matrix, j, count)                                                           \
  EACH_OF_TEAM (line, (w)->lines)                                                                  \
    for (uint32_t(matrix) = line, (j) = divmod(&(matrix), &(w)->batch.plan->side); (j) < (count);  \
         (j) = UINT32_MAX)

/* A thread for each column. */
OT_INLINE void factor_qr(const team_work *w) {
  const uint32_t steps = min_u32(w->rows, w->columns);
  find_largest(w, false);
  EACH_COLUMN (w, matrix, j, w->columns) {
    int e = w->memory->scaling.of_columns[line] = exponent_below(w, matrix, 0, j);
    for (uint32_t i = 0; i < w->rows; i++)
      *element_of(w->a, matrix, i, j) = ot_real_shifted(*element_of(w->a, matrix, i, j), -e);
    if (!j)
      make_reflector(w, matrix, 0);
  }
  for (uint32_t k = 0; k < steps; k++) {
    ot_barrier();
    EACH_COLUMN (w, matrix, j, w->columns) {
      if (j > k)
        reflect_column(w, matrix, k, w->a, j);
      if (j == k + 1 && j < steps)
        make_reflector(w, matrix, j);
    }
  }
  ot_barrier();
  EACH_COLUMN (w, matrix, j, w->batch.plan->right_sides) {
    for (uint32_t i = 0; i < w->rows; i++)
      *element_of(w->b, matrix, i, j) = ot_real_or_nan(is_sound(w, matrix), (REAL)(i == j));
    for (uint32_t k = min_u32(j + 1, steps); k--;)
      reflect_column(w, matrix, k, w->b, j);
  }
  ot_barrier();
  EACH_COLUMN (w, matrix, j, w->columns)
    for (uint32_t i = 0; i < w->rows; i++) {
      OT_LOCAL REAL *x = element_of(w->a, matrix, i, j);
      *x = ot_real_or_nan(is_sound(w, matrix),
                          i > j ? 0 : ot_real_shifted(*x, w->memory->scaling.of_columns[line]));
    }
}

#pragma omp end declare target
