/* Functions of matrices. Include small.h. Strides count elements. NaN wins in every extreme. */

OT_SMALL OT_VEC ot_mat_row(OT_MAT_IN m, int row) { OT_RETURN_VEC(m.at[row][i]); }
OT_SMALL OT_VEC ot_mat_column(OT_MAT_IN m, int column) { OT_RETURN_VEC(m.at[i][column]); }
OT_SMALL OT_VEC ot_mat_diagonal(OT_MAT_IN m) { OT_RETURN_VEC(m.at[i][i]); }
OT_SMALL OT_MAT ot_mat_transpose(OT_MAT_IN m) { OT_RETURN_MAT(m.at[j][i]); }

OT_SMALL OT_MAT ot_mat_from_diagonal(OT_VEC_IN v) { OT_RETURN_MAT(i == j ? v.at[i] : 0); }
OT_SMALL OT_MAT ot_mat_repeat_row(OT_VEC_IN v) { OT_RETURN_MAT(v.at[j]); }
OT_SMALL OT_MAT ot_mat_repeat_column(OT_VEC_IN v) { OT_RETURN_MAT(v.at[i]); }
OT_SMALL OT_MAT ot_vec_outer(OT_VEC_IN a, OT_VEC_IN b) { OT_RETURN_MAT(a.at[i] * b.at[j]); }

/* The argument gives only the type: ot_mat_identity((ot_mat3f){0}). */
OT_SMALL OT_MAT ot_mat_identity(OT_MAT_IN like) {
  (void)like;
  OT_RETURN_MAT(i == j ? 1 : 0);
}

OT_SMALL void ot_mat_load(OT_MAT *m, const OT_REAL *first, int64_t row_stride,
                          int64_t column_stride) {
  OT_EACH_INDEX (i)
    OT_EACH_INDEX (j)
      m->at[i][j] = first[i * row_stride + j * column_stride];
}

OT_SMALL void ot_mat_store(OT_MAT_IN m, OT_REAL *first, int64_t row_stride, int64_t column_stride) {
  OT_EACH_INDEX (i)
    ot_vec_store(ot_mat_row(m, i), first + i * row_stride, column_stride);
}

/* Stores `down` by `across` copies. */
OT_SMALL void ot_mat_replicate(OT_MAT_IN m, int64_t down, int64_t across, OT_REAL *first,
                               int64_t row_stride, int64_t column_stride) {
  for (int64_t i = 0; i < down; i++)
    for (int64_t j = 0; j < across; j++)
      ot_mat_store(m, first + OT_N * (i * row_stride + j * column_stride), row_stride,
                   column_stride);
}

/* Element by element. */
OT_SMALL OT_MAT ot_mat_add(OT_MAT_IN a, OT_MAT_IN b) { OT_RETURN_MAT(a.at[i][j] + b.at[i][j]); }
OT_SMALL OT_MAT ot_mat_subtract(OT_MAT_IN a, OT_MAT_IN b) {
  OT_RETURN_MAT(a.at[i][j] - b.at[i][j]);
}
OT_SMALL OT_MAT ot_mat_multiply(OT_MAT_IN a, OT_MAT_IN b) {
  OT_RETURN_MAT(a.at[i][j] * b.at[i][j]);
}
OT_SMALL OT_MAT ot_mat_divide(OT_MAT_IN a, OT_MAT_IN b) { OT_RETURN_MAT(a.at[i][j] / b.at[i][j]); }
OT_SMALL OT_MAT ot_mat_scale(OT_MAT_IN m, OT_REAL factor) { OT_RETURN_MAT(m.at[i][j] * factor); }
OT_SMALL OT_MAT ot_mat_add_scalar(OT_MAT_IN m, OT_REAL term) { OT_RETURN_MAT(m.at[i][j] + term); }
OT_SMALL OT_MAT ot_mat_negative(OT_MAT_IN m) { OT_RETURN_MAT(-m.at[i][j]); }
OT_SMALL OT_MAT ot_mat_abs(OT_MAT_IN m) { OT_RETURN_MAT(ot_real_abs(m.at[i][j])); }
OT_SMALL OT_MAT ot_mat_sqrt(OT_MAT_IN m) { OT_RETURN_MAT(ot_real_sqrt(m.at[i][j])); }

OT_SMALL OT_MAT ot_mat_maximum(OT_MAT_IN a, OT_MAT_IN b) {
  OT_RETURN_MAT(ot_real_maximum(a.at[i][j], b.at[i][j]));
}

OT_SMALL OT_MAT ot_mat_minimum(OT_MAT_IN a, OT_MAT_IN b) {
  OT_RETURN_MAT(ot_real_minimum(a.at[i][j], b.at[i][j]));
}

OT_SMALL OT_REAL ot_mat_sum(OT_MAT_IN m) { return ot_vec_sum(OT_MAT_ROWWISE(ot_vec_sum, m)); }
OT_SMALL OT_REAL ot_mat_prod(OT_MAT_IN m) { return ot_vec_prod(OT_MAT_ROWWISE(ot_vec_prod, m)); }
OT_SMALL OT_REAL ot_mat_max(OT_MAT_IN m) { return ot_vec_max(OT_MAT_ROWWISE(ot_vec_max, m)); }
OT_SMALL OT_REAL ot_mat_min(OT_MAT_IN m) { return ot_vec_min(OT_MAT_ROWWISE(ot_vec_min, m)); }
OT_SMALL OT_REAL ot_mat_sum_abs(OT_MAT_IN m) { return ot_mat_sum(ot_mat_abs(m)); }
OT_SMALL OT_REAL ot_mat_mean(OT_MAT_IN m) { return ot_mat_sum(m) / (OT_N * OT_N); }
OT_SMALL OT_REAL ot_mat_trace(OT_MAT_IN m) { return ot_vec_sum(ot_mat_diagonal(m)); }

OT_SMALL OT_REAL ot_mat_max_abs(OT_MAT_IN m) {
  return ot_vec_max_abs(OT_MAT_ROWWISE(ot_vec_max_abs, m));
}

/* These two are Frobenius's. */
OT_SMALL OT_REAL ot_mat_squared_norm(OT_MAT_IN m) {
  return ot_vec_sum(OT_MAT_ROWWISE(ot_vec_squared_norm, m));
}

OT_SMALL OT_REAL ot_mat_norm(OT_MAT_IN m) { return ot_vec_norm(OT_MAT_ROWWISE(ot_vec_norm, m)); }

/* Matrix products. */
OT_SMALL OT_MAT ot_mat_matmul(OT_MAT_IN a, OT_MAT_IN b) {
  OT_RETURN_MAT(ot_vec_dot(ot_mat_row(a, i), ot_mat_column(b, j)));
}

OT_SMALL OT_VEC ot_mat_matmul(OT_MAT_IN a, OT_VEC_IN column) {
  OT_RETURN_VEC(ot_vec_dot(ot_mat_row(a, i), column));
}

OT_SMALL OT_VEC ot_mat_matmul(OT_VEC_IN row, OT_MAT_IN b) {
  OT_RETURN_VEC(ot_vec_dot(row, ot_mat_column(b, i)));
}
