/* Gaussian elimination with partial pivoting, and Cholesky's factorisation, by a team. */
#pragma once

#include "ops/linalg/team_memory.h"

#pragma omp begin declare target

/* A thread for each row finds the pivot, and the multiple of its row that the row must lose. The
   pivots collect in `values`. Nothing reads column k afterwards, so it is never swapped. */
OT_INLINE void find_ratios(const team_work *w, uint32_t k) {
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, row = peel(&matrix, &w->batch.plan->side), chosen = k;
    if (row < k)
      continue;
    REAL pivot = *element_of(w->a, matrix, k, k);
    for (uint32_t i = k + 1; i < w->side; i++) {
      REAL x = *element_of(w->a, matrix, i, k);
      chosen = ot_real_abs(x) > ot_real_abs(pivot) ? i : chosen;
      pivot = ot_real_abs(x) > ot_real_abs(pivot) ? x : pivot;
    }
    REAL x = *element_of(w->a, matrix, row == chosen ? k : row, k);
    w->memory->by_row[line] = pivot == 0 ? 0 : x / pivot;
    if (row == k) {
      w->memory->values[line] = pivot;
      w->memory->rows[line] = (uint8_t)chosen;
    }
  }
  ot_barrier();
}

/* A thread for each column of [a | b]. */
OT_INLINE void clear_below(const team_work *w, uint32_t k) {
  const OT_CONSTANT divisor *columns = &w->batch.plan->system_columns;
  EACH_OF_TEAM (item, w->batch.count * columns->value) {
    uint32_t matrix = item, j = peel(&matrix, columns), line = matrix * w->side;
    if (j <= k)
      continue;
    plane column = {j < w->side ? element_of(w->a, matrix, 0, j)
                                : element_of(w->b, matrix, 0, j - w->side),
                    0, w->a.pitch};
    OT_LOCAL REAL *chosen = element_of(column, 0, w->memory->rows[line + k], 0);
    REAL x = *chosen;
    *chosen = *element_of(column, 0, k, 0);
    *element_of(column, 0, k, 0) = x;
    for (uint32_t i = k + 1; i < w->side; i++)
      *element_of(column, 0, i, 0) -= w->memory->by_row[line + i] * x;
  }
  ot_barrier();
}

OT_INLINE void substitute_back(const team_work *w) {
  const OT_CONSTANT divisor *columns = &w->batch.plan->tensors[SECOND].columns;
  EACH_OF_TEAM (item, w->batch.count * columns->value) {
    uint32_t matrix = item, j = peel(&matrix, columns);
    bool is_valid = is_sound(w, matrix);
    for (uint32_t i = 0; i < w->side; i++)
      is_valid &= w->memory->values[matrix * w->side + i] != 0;
    for (uint32_t i = w->side; i--;) {
      REAL x = *element_of(w->b, matrix, i, j);
      for (uint32_t k = w->side - 1; k > i; k--)
        x -= *element_of(w->a, matrix, i, k) * *element_of(w->b, matrix, k, j);
      *element_of(w->b, matrix, i, j) =
          ot_real_or_nan(is_valid, x / w->memory->values[matrix * w->side + i]);
    }
  }
}

OT_INLINE void multiply_pivots(const team_work *w) {
  EACH_OF_TEAM (matrix, w->batch.count) {
    uint32_t line = matrix * w->side;
    long_product product = {1, 0};
    for (uint32_t i = 0; i < w->side; i++) {
      REAL pivot = w->memory->values[line + i];
      ot_long_product_multiply(&product, w->memory->rows[line + i] == i ? pivot : -pivot);
    }
    w->memory->values[line] = ot_real_or_nan(is_sound(w, matrix), ot_long_product_value(product));
  }
}

OT_INLINE void eliminate(const team_work *w, matrix_op op) {
  EACH_OF_TEAM (line, op == INV ? w->lines : 0) {
    uint32_t matrix = line, j = peel(&matrix, &w->batch.plan->side);
    for (uint32_t i = 0; i < w->side; i++)
      *element_of(w->b, matrix, i, j) = i == j ? 1 : 0;
  }
  find_largest(w, false);
  for (uint32_t k = 0; k < w->side; k++) {
    find_ratios(w, k);
    clear_below(w, k);
  }
  if (op == DET)
    multiply_pivots(w);
  else
    substitute_back(w);
}

/* A thread for each row. The diagonal stays in `values` until the end, since all of them read the
   old one. Whatever goes wrong reaches the last of it as NaN. */
OT_INLINE void factor_cholesky(const team_work *w) {
  for (uint32_t k = 0; k < w->side; k++) {
    EACH_OF_TEAM (line, w->lines) {
      uint32_t matrix = line, row = peel(&matrix, &w->batch.plan->side);
      if (row < k)
        continue;
      REAL square = *element_of(w->a, matrix, k, k), x = *element_of(w->a, matrix, row, k);
      for (uint32_t j = 0; j < k; j++) {
        REAL known = *element_of(w->a, matrix, k, j);
        square -= known * known;
        x -= known * *element_of(w->a, matrix, row, j);
      }
      REAL root = ot_real_or_nan(square > 0 && ot_real_is_finite(square), ot_real_sqrt(square));
      *(row == k ? &w->memory->values[line] : element_of(w->a, matrix, row, k)) =
          row == k ? root : x / root;
    }
    ot_barrier();
  }
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, row = peel(&matrix, &w->batch.plan->side);
    bool is_valid = ot_real_is_finite(w->memory->values[line - row + w->side - 1]);
    for (uint32_t j = 0; j < w->side; j++) {
      OT_LOCAL REAL *x = element_of(w->a, matrix, row, j);
      *x = ot_real_or_nan(is_valid, j < row ? *x : j == row ? w->memory->values[line] : 0);
    }
  }
}

#pragma omp end declare target
