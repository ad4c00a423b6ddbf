/* Included once for each SIZE, which ends the names of its types. */
#define PASTED(name, size) name##size
#define WITH(name, size) PASTED(name, size)
#define SIZED(name) WITH(name, SIZE)
#define VEC SIZED(ot_vec)
#define MAT SIZED(ot_mat)
#define N ((int)(sizeof(VEC) / sizeof(REAL)))
#define DTYPE (sizeof(REAL) == 4 ? OT_F32 : OT_F64)

typedef struct {
  MAT matrices[MATRIX_RESULTS];
  VEC vectors[VECTOR_RESULTS];
  struct {
    VEC of_rows, of_columns;
    REAL of_all;
  } reductions[REDUCTIONS];
  REAL dot, trace, tiled[2 * N][3 * N], tiled_vector[3][2 * N];
} SIZED(basics_);

#define APPLY_ALL(kind, apply, results, a, b)                                                      \
  results[M_ADD] = kind##_add(a, b);                                                               \
  results[M_SUBTRACT] = kind##_subtract(a, b);                                                     \
  results[M_MULTIPLY] = kind##_multiply(a, b);                                                     \
  results[M_DIVIDE] = kind##_divide(a, b);                                                         \
  results[M_SCALE] = kind##_scale(a, 3);                                                           \
  results[M_SHIFT] = kind##_add_scalar(a, 3);                                                      \
  results[M_NEGATIVE] = kind##_negative(a);                                                        \
  results[M_ROOT] = kind##_sqrt(kind##_abs(a));                                                    \
  results[M_MAXIMUM] = kind##_maximum(a, b);                                                       \
  results[M_MINIMUM] = kind##_minimum(a, b);                                                       \
  results[M_APPLY] = apply(CUBE, a)

#define REDUCE(op, name)                                                                           \
  out->reductions[op].of_rows = OT_MAT_ROWWISE(ot_vec_##name, a);                                  \
  out->reductions[op].of_columns = OT_MAT_COLUMNWISE(ot_vec_##name, a);                            \
  out->reductions[op].of_all = ot_mat_##name(a)

OT_FORCE_INLINE void SIZED(do_basics_)(const REAL *operands, SIZED(basics_) * out) {
  MAT a, b;
  VEC x, y;
  ot_mat_load(&a, operands, N, 1);
  ot_mat_load(&b, operands + (ptrdiff_t)N * N, N, 1);
  ot_vec_load(&x, operands, 1);
  y = ot_mat_row(b, 0);
  APPLY_ALL(ot_mat, OT_MAT_APPLY, out->matrices, a, b);
  APPLY_ALL(ot_vec, OT_VEC_APPLY, out->vectors, x, y);
  out->matrices[M_TRANSPOSE] = ot_mat_transpose(a);
  out->matrices[M_MATMUL] = ot_mat_matmul(a, b);
  out->matrices[M_OUTER] = ot_vec_outer(x, y);
  out->matrices[M_DIAGONAL] = ot_mat_from_diagonal(x);
  out->matrices[M_ROWS] = ot_mat_repeat_row(x);
  out->matrices[M_COLUMNS] = ot_mat_repeat_column(x);
  out->matrices[M_IDENTITY] = ot_mat_identity(a);
  out->vectors[V_TIMES_COLUMN] = ot_mat_matmul(a, y);
  out->vectors[V_ROW_TIMES] = ot_mat_matmul(x, b);
  out->vectors[V_DIAGONAL] = ot_mat_diagonal(a);
  out->vectors[V_NORMALIZE] = ot_vec_normalize(x);
#if SIZED(HAS_CROSS_)
  out->vectors[V_CROSS] = ot_vec_cross(x, y);
#else
  out->vectors[V_CROSS] = (VEC){0};
#endif
  REDUCE(SUM, sum);
  REDUCE(PROD, prod);
  REDUCE(MAX, max);
  REDUCE(MIN, min);
  REDUCE(MAX_ABS, max_abs);
  REDUCE(SUM_ABS, sum_abs);
  REDUCE(MEAN, mean);
  REDUCE(SQUARED_NORM, squared_norm);
  REDUCE(NORM, norm);
  out->dot = ot_vec_dot(x, y);
  out->trace = ot_mat_trace(a);
  ot_mat_replicate(a, 2, 3, (REAL *)out->tiled, 3 * N, 1);
  ot_vec_replicate(x, 2, 3, (REAL *)out->tiled_vector, 1, 2 * N);
}

static void SIZED(check_basics_)(void) {
  describe_case("%s, size %d", ot_dtype_name(DTYPE), N);
  const int count = rounds(3, 200);
  array operands = uniform_array(DTYPE, SHAPE(count, 2, N, N), -1, 1);
  array on_host = zero_array(DTYPE, SHAPE(count, sizeof(SIZED(basics_)) / sizeof(REAL)));
  ot_tensor *found = ot_empty(s, DTYPE, on_host.shape.dims, 2);
  const REAL *in = ot_data(s, place(operands, ROW_MAJOR), 0);
  SIZED(basics_) *out = ot_data(s, found, OT_WRITE);
#pragma omp target teams distribute parallel for device(region_device()) is_device_ptr(in, out)    \
    thread_limit(128)
  for (int64_t i = 0; i < count; i++)
    SIZED(do_basics_)(in + i * 2 * N * N, out + i);
  expect_all_basics(fetch(found), operands, N);
  for (int64_t i = 0; i < count; i++)
    SIZED(do_basics_)((REAL *)operands.data + i * 2 * N * N, (SIZED(basics_) *)on_host.data + i);
  expect_all_basics(on_host, operands, N);
}

typedef struct {
  MAT matrices[FACTORS];
  VEC vectors[FACTOR_VECTORS];
  REAL det;
} SIZED(factors_);

/* `in` has the members of factor_inputs, in order. */
OT_FORCE_INLINE void SIZED(do_factors_)(const MAT *in, SIZED(factors_) * out) {
  out->vectors[OF_EIGH] = ot_mat_eigh(in[0], &out->matrices[EIGH]);
  out->vectors[OF_DIRECT] = ot_mat_eigh_direct(in[0], &out->matrices[DIRECT]);
  out->vectors[OF_VALUES_ALONE] = ot_mat_eigvalsh(in[0]);
  out->vectors[OF_DIRECT_ALONE] = ot_mat_eigvalsh_direct(in[0]);
  out->vectors[OF_SVD_ALONE] = ot_mat_svdvals(in[1]);
  out->vectors[OF_SVD] = ot_mat_svd(in[1], &out->matrices[U], &out->matrices[VH]);
  out->matrices[INVERSE] = ot_mat_inv(in[2]);
  out->matrices[SOLUTION] = ot_mat_solve(in[2], in[4]);
  out->vectors[OF_SOLUTION] = ot_mat_solve(in[2], ot_mat_row(in[4], 0));
  out->det = ot_mat_det(in[2]);
  out->matrices[CHOLESKY] = ot_mat_cholesky(in[3]);
}

static void SIZED(check_factors_)(void) {
  describe_case("%s, size %d", ot_dtype_name(DTYPE), N);
  factor_inputs inputs = make_inputs(DTYPE, N);
  int64_t count = inputs.general.shape.dims[0];
  ot_tensor *packed =
      ot_pack(s,
              OT_TENSORS(place(without_upper_triangles(inputs.symmetric), ROW_MAJOR),
                         place(inputs.general, ROW_MAJOR), place(inputs.invertible, ROW_MAJOR),
                         place(without_upper_triangles(inputs.positive), ROW_MAJOR),
                         place(inputs.sides, ROW_MAJOR)),
              1);
  ot_tensor *found = ot_empty(s, DTYPE, OT_LIST(count, sizeof(SIZED(factors_)) / sizeof(REAL)));
  const MAT *in = ot_data(s, packed, 0);
  SIZED(factors_) *out = ot_data(s, found, OT_WRITE);
#pragma omp target teams distribute parallel for device(region_device()) is_device_ptr(in, out)    \
    thread_limit(128)
  for (int64_t i = 0; i < count; i++)
    SIZED(do_factors_)(in + 5 * i, out + i);
  expect_factors(fetch(found), &inputs, N);
}

#undef SIZE
