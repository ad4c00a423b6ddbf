/* Symmetric eigenproblems and the SVD. Include small.h. A matrix that is not finite gives NaN
   throughout. No pointer may be NULL: on AMD, testing one would keep what it points at in memory.
 */

/* Helpers, which may change. */
OT_SMALL void ot_mat_rotate_rows(OT_ROTATION r, OT_MAT *m, int p, int q) {
  OT_EACH_INDEX (j)
    ot_rotate(r, &m->at[p][j], &m->at[q][j]);
}

/* Divides `m` by 2^e, and returns the factor that undoes it, or NaN. */
OT_SMALL OT_REAL ot_mat_rescale(OT_MAT *m, OT_REAL largest, int e) {
  OT_REAL one = 1;
  *m = ot_mat_scale(*m, ot_real_shifted(one, -e));
  return ot_real_or_nan(ot_real_is_finite(largest), ot_real_shifted(one, e));
}

OT_SMALL OT_REAL ot_mat_to_unit_scale(OT_MAT *m) {
  OT_REAL largest = ot_mat_max_abs(*m);
  return ot_mat_rescale(m, largest, ot_real_exponent(largest));
}

OT_SMALL OT_REAL ot_mat_to_jacobi_scale(OT_MAT *m) {
  OT_REAL largest = ot_mat_max_abs(*m);
  return ot_mat_rescale(m, largest, ot_jacobi_exponent(largest));
}

/* Sorts upwards or downwards, and moves the rows of `a` and `b` with the values. */
OT_SMALL void ot_vec_sort_with_rows(bool ascends, OT_VEC *v, OT_MAT *a, OT_MAT *b) {
  OT_EACH_INDEX (p)
    OT_EACH_INDEX (q) {
      bool swaps = q > p && (ascends ? v->at[q] < v->at[p] : v->at[q] > v->at[p]);
      ot_real_swap_if(swaps, &v->at[p], &v->at[q]);
      ot_mat_swap_rows_if(swaps, a, p, q);
      ot_mat_swap_rows_if(swaps, b, p, q);
    }
}

OT_SMALL OT_VEC ot_mat_finish_eigh(OT_VEC values, OT_MAT rows, OT_REAL scale, OT_MAT *vectors) {
  OT_MAT unused = rows;
  ot_vec_sort_with_rows(true, &values, &rows, &unused);
  *vectors = ot_mat_or_nan(scale == scale, ot_mat_transpose(rows));
  return ot_vec_scale(values, scale);
}

/* Clears a[p][q] of a symmetric matrix. Returns whether it had to. */
OT_SMALL bool ot_mat_rotate_symmetric(OT_MAT *a, OT_MAT *rows, int p, int q) {
  if (!ot_jacobi_is_needed(a->at[p][p], a->at[p][q], a->at[q][q]))
    return false;
  OT_JACOBI_STEP step = ot_jacobi_symmetric(a->at[p][p], a->at[p][q], a->at[q][q]);
  ot_mat_rotate_rows(step.of_rows, rows, p, q);
  ot_mat_rotate_rows(step.of_rows, a, p, q);
  a->at[p][p] = step.first;
  a->at[q][q] = step.second;
  a->at[p][q] = a->at[q][p] = 0;
  OT_EACH_INDEX (i) {
    a->at[i][p] = a->at[p][i];
    a->at[i][q] = a->at[q][i];
  }
  return true;
}

OT_SMALL bool ot_mat_rotate_general(OT_MAT *a, OT_MAT *left, OT_MAT *right, int p, int q) {
  if (!ot_jacobi_is_needed(a->at[p][p], ot_real_larger(a->at[p][q], a->at[q][p]), a->at[q][q]))
    return false;
  OT_JACOBI_STEP step = ot_jacobi_general(a->at[p][p], a->at[p][q], a->at[q][p], a->at[q][q]);
  ot_mat_rotate_rows(step.of_rows, left, p, q);
  ot_mat_rotate_rows(step.of_columns, right, p, q);
  ot_mat_rotate_rows(step.of_rows, a, p, q);
  OT_EACH_INDEX (i)
    ot_rotate(step.of_columns, &a->at[i][p], &a->at[i][q]);
  a->at[p][p] = step.first;
  a->at[q][q] = step.second;
  a->at[p][q] = a->at[q][p] = 0;
  return true;
}

/* The functions. */

/* Returns the eigenvalues, ascending; the eigenvectors are columns. Only the lower triangle is
   read. By Jacobi's method. */
OT_SMALL OT_VEC ot_mat_eigh(OT_MAT_IN m, OT_MAT *vectors) {
  OT_MAT a = ot_mat_mirror_lower(m), rows = ot_mat_identity(m);
  OT_REAL scale = ot_mat_to_jacobi_scale(&a);
  bool goes_on = true;
  OT_NO_UNROLL
  for (int sweep = 0; sweep < OT_MAX_SWEEPS && goes_on; sweep++) {
    goes_on = false;
    OT_EACH_INDEX (p)
      OT_EACH_INDEX (q)
        goes_on |= q > p && ot_mat_rotate_symmetric(&a, &rows, p, q);
  }
  return ot_mat_finish_eigh(ot_mat_diagonal(a), rows, scale, vectors);
}

#if OT_N == 3
/* The eigenvalue that lies farthest from the other two, for a matrix of trace 0 and a scale near 1.
   It is well conditioned even when they coincide. */
OT_SMALL OT_REAL ot_mat_isolated_eigenvalue(OT_MAT_IN b) {
  OT_REAL radius = ot_real_sqrt(ot_mat_squared_norm(b) / 6);
  OT_REAL det = ot_vec_dot(ot_mat_row(b, 0), ot_vec_cross(ot_mat_row(b, 1), ot_mat_row(b, 2)));
  OT_REAL r = ot_real_abs(det) / (2 * radius * radius * radius);
  r = r < 1 ? r : 1;
  /* cos(acos(r) / 3) to 5e-4, and then by Newton's method on 4 y^3 - 3 y = r. */
  OT_REAL y = (OT_REAL)0.8665 + r * ((OT_REAL)0.1590 - r * (OT_REAL)0.0259);
  OT_ALWAYS_UNROLL
  for (int i = 0; i < (sizeof y == 4 ? 2 : 3); i++)
    y -= ((4 * y * y - 3) * y - r) / (12 * y * y - 3);
  return __builtin_elementwise_copysign(2 * radius * y, det);
}

/* A unit vector that a matrix of rank 2 takes to 0. */
OT_SMALL OT_VEC ot_mat_null_vector(OT_MAT_IN m) {
  OT_VEC best = {{1, 0, 0}};
  OT_REAL most = 0;
  OT_EACH_INDEX (i) {
    OT_VEC normal = ot_vec_cross(ot_mat_row(m, i), ot_mat_row(m, (i + 1) % 3));
    OT_REAL square = ot_vec_squared_norm(normal);
    OT_EACH_INDEX (j)
      ot_real_swap_if(square > most, &best.at[j], &normal.at[j]);
    most = ot_real_larger(most, square);
  }
  return ot_vec_normalize(best);
}

/* Orthonormal rows, the first of which is the unit vector `v`. */
OT_SMALL OT_MAT ot_vec_complete_basis(OT_VEC_IN v) {
  OT_REAL along_first = ot_real_abs(v.at[0]) < ot_real_abs(v.at[1]) ? 1 : 0;
  OT_VEC u = ot_vec_normalize(ot_vec_cross(v, (OT_VEC){{along_first, 1 - along_first, 0}}));
  OT_VEC w = ot_vec_cross(v, u);
  OT_RETURN_MAT(i == 0 ? v.at[j] : i == 1 ? u.at[j] : w.at[j]);
}
#endif

/* The same in closed form, with no loop. Each eigenvalue is right to a few roundings of the
   largest. A 4 x 4 matrix goes to ot_mat_eigh. */
OT_SMALL OT_VEC ot_mat_eigh_direct(OT_MAT_IN m, OT_MAT *vectors) {
#if OT_N == 4
  return ot_mat_eigh(m, vectors);
#else
  OT_MAT a = ot_mat_mirror_lower(m), rows = ot_mat_identity(m);
  OT_REAL scale = ot_mat_to_unit_scale(&a);
#if OT_N == 3
  OT_MAT b = ot_mat_subtract(a, ot_mat_scale(rows, ot_mat_trace(a) / 3));
  ot_mat_to_unit_scale(&b);
  b = ot_mat_subtract(b, ot_mat_scale(rows, ot_mat_isolated_eigenvalue(b)));
  rows = ot_vec_complete_basis(ot_mat_null_vector(b));
  a = ot_mat_matmul(rows, ot_mat_matmul(a, ot_mat_transpose(rows)));
#endif
  ot_mat_rotate_symmetric(&a, &rows, OT_N - 2, OT_N - 1);
  return ot_mat_finish_eigh(ot_mat_diagonal(a), rows, scale, vectors);
#endif
}

/* Returns the singular values, descending, with given = u diag(values) vh. Both factors are
   orthogonal whatever the rank. By the two-sided Jacobi method. */
OT_SMALL OT_VEC ot_mat_svd(OT_MAT_IN given, OT_MAT *u, OT_MAT *vh) {
  OT_MAT m = OT_VALUE_OF(given), left = ot_mat_identity(m), right = left;
  OT_REAL scale = ot_mat_to_jacobi_scale(&m);
  bool goes_on = true;
  OT_NO_UNROLL
  for (int sweep = 0; sweep < OT_MAX_SWEEPS && goes_on; sweep++) {
    goes_on = false;
    OT_EACH_INDEX (p)
      OT_EACH_INDEX (q)
        goes_on |= q > p && ot_mat_rotate_general(&m, &left, &right, p, q);
  }
  OT_EACH_INDEX (i)
    OT_EACH_INDEX (j)
      left.at[i][j] *= m.at[i][i] < 0 ? -1 : 1;
  OT_VEC values = ot_vec_abs(ot_mat_diagonal(m));
  ot_vec_sort_with_rows(false, &values, &left, &right);
  *u = ot_mat_or_nan(scale == scale, ot_mat_transpose(left));
  *vh = ot_mat_or_nan(scale == scale, right);
  return ot_vec_scale(values, scale);
}

/* The values alone. */
OT_SMALL OT_VEC ot_mat_eigvalsh(OT_MAT_IN m) {
  OT_MAT unused;
  return ot_mat_eigh(m, &unused);
}
OT_SMALL OT_VEC ot_mat_eigvalsh_direct(OT_MAT_IN m) {
  OT_MAT unused;
  return ot_mat_eigh_direct(m, &unused);
}
OT_SMALL OT_VEC ot_mat_svdvals(OT_MAT_IN m) {
  OT_MAT unused;
  return ot_mat_svd(m, &unused, &unused);
}
