/* Included once for each SIDE, which the type of `a` selects. Results replace the operands. */
#define WITH_SIDE(name, side) PASTED(name, side)
#define PASTED(name, side) OF_REAL(name##side)
#define EACH_ELEMENT(i)                                                                            \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t i = 0; i < SIDE * SIDE; i++)

OT_INLINE __attribute__((overloadable)) void
work_on_matrix(const OT_CONSTANT matrix_plan *plan, WITH_SIDE(ot_mat, SIDE) a, OT_LOCAL REAL *first,
               OT_LOCAL REAL *second, OT_LOCAL REAL *values) {
  WITH_SIDE(ot_mat, SIDE) b = ot_mat_identity(a);
  WITH_SIDE(ot_vec, SIDE) v = {{0}};
  EACH_ELEMENT (i) {
    a.at[i / SIDE][i % SIDE] = first[i];
    if (plan->op == SOLVE && i % SIDE < plan->right_sides)
      b.at[i / SIDE][i % SIDE] = second[i];
  }
  switch (plan->op) {
  case EIGH: v = ot_mat_eigh(a, &a); break;
  case SVD:
    v = ot_mat_svd(a, &a, &b);
    b = ot_mat_transpose(b);
    break;
  case DET: v.at[0] = ot_mat_det(a); break;
  case CHOLESKY: a = ot_mat_cholesky(a); break;
  case INV: b = ot_mat_inv(a); break;
  default:
    b = plan->right_sides == 1 ? ot_mat_repeat_column(ot_mat_solve(a, ot_mat_column(b, 0)))
                               : ot_mat_solve(a, b);
  }
  EACH_ELEMENT (i) {
    first[i] = a.at[i / SIDE][i % SIDE];
    second[i] = b.at[i / SIDE][i % SIDE];
    if (i < SIDE)
      values[i] = v.at[i % SIDE];
  }
}

#undef WITH_SIDE
#undef PASTED
#undef EACH_ELEMENT
#undef SIDE
