/* Determinants, solutions and Cholesky factors. Include small.h. A matrix that is not finite, or
   that has no such result, gives NaN throughout. */

/* Helpers, which may change. */
OT_SMALL OT_MAT ot_mat_or_nan(bool is_valid, OT_MAT_IN m) {
  OT_RETURN_MAT(ot_real_or_nan(is_valid, m.at[i][j]));
}

OT_SMALL OT_MAT ot_mat_mirror_lower(OT_MAT_IN m) {
  OT_RETURN_MAT(j <= i ? m.at[i][j] : m.at[j][i]);
}

OT_SMALL void ot_mat_swap_rows_if(bool swaps, OT_MAT *m, int first, int second) {
  OT_EACH_INDEX (j)
    ot_real_swap_if(swaps, &m->at[first][j], &m->at[second][j]);
}

OT_SMALL bool ot_mat_is_extreme(OT_MAT_IN m) {
  bool is_extreme = false;
  OT_EACH_INDEX (i)
    OT_EACH_INDEX (j)
      is_extreme |= ot_real_is_extreme(m.at[i][j]);
  return is_extreme;
}

OT_SMALL void ot_mat_row_exponents(OT_MAT_IN m, int *of_rows) {
  OT_EACH_INDEX (i)
    of_rows[i] = ot_real_exponent(ot_vec_max_abs(ot_mat_row(m, i)));
}

OT_SMALL void ot_mat_column_exponents(OT_MAT_IN m, const int *of_rows, int *of_columns) {
  OT_EACH_INDEX (j) {
    of_columns[j] = OT_LOWEST_EXPONENT;
    OT_EACH_INDEX (i)
      of_columns[j] = ot_column_exponent(of_columns[j], m.at[i][j], of_rows[i]);
  }
}

/* Multiplies each entry by 2^(sign of_columns[j] - of_rows[i]). */
OT_SMALL OT_MAT ot_mat_ldexp(OT_MAT_IN m, const int *of_rows, int sign, const int *of_columns) {
  OT_RETURN_MAT(ot_real_ldexp(m.at[i][j], sign * of_columns[j] - of_rows[i]));
}

/* Makes `a` upper triangular, with partial pivoting, and does the same to the rows of `b`. Returns
   the sign of the permutation. */
OT_SMALL OT_REAL ot_mat_eliminate(OT_MAT *a, OT_MAT *b) {
#pragma clang fp contract(off)
  OT_REAL sign = 1;
  OT_EACH_INDEX (k) {
    OT_EACH_INDEX (i) {
      bool swaps = i > k && ot_real_abs(a->at[i][k]) > ot_real_abs(a->at[k][k]);
      ot_mat_swap_rows_if(swaps, a, k, i);
      ot_mat_swap_rows_if(swaps, b, k, i);
      sign = swaps ? -sign : sign;
    }
    OT_EACH_INDEX (i) {
      if (i <= k)
        continue;
      OT_REAL ratio = a->at[k][k] == 0 ? 0 : a->at[i][k] / a->at[k][k];
      OT_EACH_INDEX (j) {
        a->at[i][j] -= ratio * a->at[k][j];
        b->at[i][j] -= ratio * b->at[k][j];
      }
    }
  }
  return sign;
}

/* The functions. */
OT_SMALL OT_REAL ot_mat_det(OT_MAT_IN m) {
  OT_MAT upper = OT_VALUE_OF(m), unused = upper;
  OT_LONG_PRODUCT product = {0, 0};
  bool is_valid = true;
  if (__builtin_expect(ot_mat_is_extreme(m), 0)) {
    is_valid = ot_real_is_finite(ot_mat_max_abs(m));
    int of_rows[OT_N], of_columns[OT_N];
    ot_mat_row_exponents(m, of_rows);
    ot_mat_column_exponents(m, of_rows, of_columns);
    OT_EACH_INDEX (i) {
      of_columns[i] -= ot_det_headroom(product.fraction, OT_N);
      product.exponent += of_rows[i] + of_columns[i];
    }
    upper = ot_mat_ldexp(m, of_rows, -1, of_columns);
  }
  product.fraction = ot_mat_eliminate(&upper, &unused);
  OT_EACH_INDEX (i)
    ot_long_product_multiply(&product, upper.at[i][i]);
  return ot_real_or_nan(is_valid, ot_long_product_value(product));
}

/* The x with m x = sides. */
OT_SMALL OT_MAT ot_mat_solve(OT_MAT_IN m, OT_MAT_IN sides) {
  OT_MAT a = OT_VALUE_OF(m), b = OT_VALUE_OF(sides);
  bool is_valid = true, is_extreme = ot_mat_is_extreme(a) || ot_mat_is_extreme(b);
  int of_rows[OT_N], of_columns[OT_N] = {0}, of_sides[OT_N] = {0};
  if (__builtin_expect(is_extreme, 0)) {
    is_valid = ot_real_is_finite(ot_mat_max_abs(a));
    ot_mat_row_exponents(a, of_rows);
    ot_mat_column_exponents(a, of_rows, of_columns);
    ot_mat_column_exponents(b, of_rows, of_sides);
    OT_EACH_INDEX (j)
      of_sides[j] = ot_side_exponent(b.at[0][j], of_sides[j]);
    a = ot_mat_ldexp(a, of_rows, -1, of_columns);
    b = ot_mat_ldexp(b, of_rows, -1, of_sides);
  }
  ot_mat_eliminate(&a, &b);
  OT_EACH_INDEX (from_end) {
    int k = OT_N - 1 - from_end;
    is_valid &= a.at[k][k] != 0;
    OT_EACH_INDEX (j) {
      b.at[k][j] /= a.at[k][k];
      OT_EACH_INDEX (i)
        if (i < k)
          b.at[i][j] -= a.at[i][k] * b.at[k][j];
    }
  }
  if (__builtin_expect(is_extreme, 0))
    b = ot_mat_ldexp(b, of_columns, 1, of_sides);
  return ot_mat_or_nan(is_valid, b);
}

OT_SMALL OT_VEC ot_mat_solve(OT_MAT_IN a, OT_VEC_IN b) {
  return ot_mat_column(ot_mat_solve(a, ot_mat_repeat_column(b)), 0);
}

OT_SMALL OT_MAT ot_mat_inv(OT_MAT_IN m) { return ot_mat_solve(m, ot_mat_identity(m)); }

/* The lower triangular l with l l' = m. Only the lower triangle of `m` is read. */
OT_SMALL OT_MAT ot_mat_cholesky(OT_MAT_IN m) {
  OT_MAT l = {{{0}}};
  bool is_valid = true;
  OT_EACH_INDEX (k) {
    OT_VEC known = ot_mat_row(l, k);
    OT_REAL square = m.at[k][k] - ot_vec_dot(known, known);
    is_valid &= square > 0 && ot_real_is_finite(square);
    l.at[k][k] = ot_real_sqrt(square);
    OT_EACH_INDEX (i)
      if (i > k)
        l.at[i][k] = (m.at[i][k] - ot_vec_dot(ot_mat_row(l, i), known)) / l.at[k][k];
  }
  return ot_mat_or_nan(is_valid, l);
}
