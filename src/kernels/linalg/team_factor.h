/* Gaussian elimination with partial pivoting, and Cholesky's factorisation, by a team. */
#pragma once

#include "kernels/linalg/team_memory.h"

enum { ROWS_AT_ONCE = 4 };

#pragma omp begin declare target

/* Column j of [a | b], which lie side by side. */
OT_INLINE OT_LOCAL REAL *system_column(const team_work *w, uint32_t matrix, uint32_t j) {
  return element_of(w->a, matrix, 0, j);
}

/* As find_largest, and also finds the systems that have an extreme entry. */
OT_INLINE void measure_systems(const team_work *w, matrix_op op) {
  uint32_t sides = op == SOLVE ? w->batch.plan->tensors[SECOND].columns.value : 0;
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, row = divmod(&matrix, &w->batch.plan->side);
    REAL largest = 0;
    bool is_extreme = false;
    for (uint32_t j = 0; j < w->side; j++) {
      largest = ot_real_larger(largest, *element_of(w->a, matrix, row, j));
      is_extreme |= ot_real_is_extreme(*element_of(w->a, matrix, row, j));
    }
    OT_NO_UNROLL
    for (uint32_t j = 0; j < sides; j++)
      is_extreme |= ot_real_is_extreme(*element_of(w->b, matrix, row, j));
    w->memory->by_row[line] = is_extreme ? -largest : largest;
  }
  ot_barrier();
  EACH_OF_TEAM (matrix, w->batch.count) {
    REAL largest = 0;
    bool is_extreme = false;
    for (uint32_t i = 0; i < w->side; i++) {
      largest = ot_real_larger(largest, w->memory->by_row[matrix * w->side + i]);
      is_extreme |= __builtin_signbit(w->memory->by_row[matrix * w->side + i]) != 0;
    }
    w->memory->largest[matrix] = largest;
    w->memory->scaling.is_needed[matrix] = is_extreme;
  }
  ot_barrier();
}

/* Scales a column of [a | b] and the rows' shares of it, and returns its exponent. */
OT_INLINE int equilibrate_column(const team_work *w, matrix_op op, uint32_t matrix, uint32_t j) {
  const OT_LOCAL REAL *of_rows = w->memory->by_row + (uint32_t)(matrix * w->side);
  OT_LOCAL REAL *column = system_column(w, matrix, j);
  int e = OT_LOWEST_EXPONENT;
  OT_NO_UNROLL
  for (uint32_t i = 0; i < w->side; i++)
    e = ot_column_exponent(e, column[(uint32_t)(i * w->a.pitch)], ot_real_exponent(of_rows[i]));
  e = j >= w->side ? ot_side_exponent(*column, e)
      : op == DET  ? e - ot_det_headroom(*column, (int)w->side)
                   : e;
  OT_NO_UNROLL
  for (uint32_t i = 0, at = 0; i < w->side; i++, at += w->a.pitch)
    column[at] = ot_real_ldexp(column[at], -ot_real_exponent(of_rows[i]) - e);
  return op == DET ? e + ot_real_exponent(of_rows[j]) : e;
}

/* A thread for each column of the systems that need it. The exponents of b's go in the first row of
   plane c, and a determinant has each row's added to its column's. */
OT_INLINE void equilibrate(const team_work *w, matrix_op op) {
  const OT_CONSTANT divisor *columns = &w->batch.plan->system_columns;
  EACH_OF_TEAM (item, w->batch.count * columns->value) {
    uint32_t matrix = item, j = divmod(&matrix, columns);
    if (__builtin_expect(!w->memory->scaling.is_needed[matrix], 1))
      continue;
    int e = equilibrate_column(w, op, matrix, j);
    if (j < w->side)
      w->memory->scaling.of_columns[matrix * w->side + j] = e;
    else
      *element_of(w->c, matrix, 0, j - w->side) = (REAL)e;
  }
  ot_barrier();
}

/* A thread for each row finds the pivot, and the multiple of the pivot's row that its own must
   lose, and swaps its share of the columns. Column k is being read and is never needed again, so it
   stays as it is, and the pivots collect in `values`. */
OT_INLINE void choose_pivots(const team_work *w, uint32_t k) {
  uint32_t pitch = w->a.pitch, columns = w->batch.plan->system_columns.value;
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, row = divmod(&matrix, &w->batch.plan->side), chosen = k;
    REAL pivot = *element_of(w->a, matrix, k, k);
    for (uint32_t i = k + 1; i < w->side; i++) {
      REAL x = *element_of(w->a, matrix, i, k);
      chosen = ot_real_abs(x) > ot_real_abs(pivot) ? i : chosen;
      pivot = ot_real_abs(x) > ot_real_abs(pivot) ? x : pivot;
    }
    REAL own = *element_of(w->a, matrix, row == chosen ? k : row, k);
    w->memory->by_row[line] = pivot == 0 ? 0 : own / pivot;
    if (row == k) {
      w->memory->values[line] = pivot;
      w->memory->rows[line] = (uint8_t)chosen;
    }
    OT_NO_UNROLL
    for (uint32_t j = k + 1 + row; j < columns; j += w->side) {
      OT_LOCAL REAL *column = system_column(w, matrix, j);
      REAL x = column[(uint32_t)(k * pitch)];
      column[(uint32_t)(k * pitch)] = column[(uint32_t)(chosen * pitch)];
      column[(uint32_t)(chosen * pitch)] = x;
    }
  }
  ot_barrier();
}

/* Threads take the rows of each column in turn, and read a few before they write any. */
OT_INLINE void clear_below(const team_work *w, uint32_t k) {
  const OT_CONSTANT divisor *columns = &w->batch.plan->cleared_columns;
  uint32_t shift = OT_SIMT ? w->batch.plan->phase_shift : 0, pitch = w->a.pitch;
  EACH_OF_TEAM (item, w->batch.count * columns->value << shift) {
    uint32_t turn = item, j = 1 + divmod(&turn, columns), matrix = turn >> shift;
    if (j <= k)
      continue;
    OT_LOCAL REAL *column = system_column(w, matrix, j);
    REAL above = column[(uint32_t)(k * pitch)];
    const OT_LOCAL REAL *ratios = w->memory->by_row + (uint32_t)(matrix * w->side);
    OT_NO_UNROLL
    for (uint32_t first = k + 1 + turn - (matrix << shift); first < w->side;
         first += (uint32_t)ROWS_AT_ONCE << shift) {
      REAL x[ROWS_AT_ONCE] = {0};
      OT_ALWAYS_UNROLL
      for (uint32_t n = 0, i = first; n < ROWS_AT_ONCE; n++, i += 1U << shift)
        if (i < w->side)
          x[n] = column[(uint32_t)(i * pitch)] - ratios[i] * above;
      OT_ALWAYS_UNROLL
      for (uint32_t n = 0, i = first; n < ROWS_AT_ONCE; n++, i += 1U << shift)
        if (i < w->side)
          column[(uint32_t)(i * pitch)] = x[n];
    }
  }
  ot_barrier();
}

OT_INLINE void substitute_back(const team_work *w) {
  const OT_CONSTANT divisor *columns = &w->batch.plan->tensors[SECOND].columns;
  EACH_OF_TEAM (item, w->batch.count * columns->value) {
    uint32_t matrix = item, j = divmod(&matrix, columns);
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
    OT_NO_UNROLL
    for (uint32_t i = 0; i < (w->memory->scaling.is_needed[matrix] ? w->side : 0); i++)
      *element_of(w->b, matrix, i, j) = ot_real_ldexp(
          *element_of(w->b, matrix, i, j), (int)*element_of(w->c, matrix, 0, j) -
                                               w->memory->scaling.of_columns[matrix * w->side + i]);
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
    OT_NO_UNROLL
    for (uint32_t i = 0; i < (w->memory->scaling.is_needed[matrix] ? w->side : 0); i++)
      product.exponent += w->memory->scaling.of_columns[line + i];
    *element_of(w->a, matrix, 0, 0) = (REAL)product.exponent;
    w->memory->values[line] = ot_real_or_nan(
        is_sound(w, matrix),
        w->batch.plan->op == DET ? ot_long_product_value(product) : product.fraction);
  }
}

OT_INLINE void eliminate(const team_work *w, matrix_op op) {
  EACH_OF_TEAM (line, op == INV ? w->lines : 0) {
    uint32_t matrix = line, j = divmod(&matrix, &w->batch.plan->side);
    for (uint32_t i = 0; i < w->side; i++)
      *element_of(w->b, matrix, i, j) = i == j ? 1 : 0;
  }
  measure_systems(w, op);
  equilibrate(w, op);
  for (uint32_t k = 0; k < w->side; k++) {
    choose_pivots(w, k);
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
      uint32_t matrix = line, row = divmod(&matrix, &w->batch.plan->side);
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
    uint32_t matrix = line, row = divmod(&matrix, &w->batch.plan->side);
    bool is_valid = ot_real_is_finite(w->memory->values[line - row + w->side - 1]);
    for (uint32_t j = 0; j < w->side; j++) {
      OT_LOCAL REAL *x = element_of(w->a, matrix, row, j);
      *x = ot_real_or_nan(is_valid, j < row ? *x : j == row ? w->memory->values[line] : 0);
    }
  }
}

#pragma omp end declare target
