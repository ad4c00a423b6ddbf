/* Batches of small matrices. */
#include "harness/lines.h"
#include "harness/matrices.h"
#include "harness/products.h"

#include <math.h>

static const ot_dtype reals[] = {OT_F32, OT_F64};

static ot_tensor *anywhere(array a) { return place(a, any_placement()); }

static ot_tensor *transposed(ot_tensor *x) { return ot_permute_dims(s, x, OT_LIST(0, 2, 1)); }

/* Every kind, unless the run is a small one. */
static array matrices(ot_dtype dtype, matrix_form form, int rows, int columns, int kinds) {
  int64_t count = rows > 8 || columns > 8 ? rounds(1, kinds) : rounds(kinds, 3 * kinds);
  describe_case("%s, %d x %d", ot_dtype_name(dtype), rows, columns);
  return awkward_matrices(dtype, form, SHAPE(count, rows, columns), kinds);
}

static void for_each_side(void (*check)(ot_dtype dtype, int side)) {
  EACH(dtype, reals)
  for (int side = 1; side <= OT_MAX_MATRIX_SIDE; side++)
    if (side <= 6 || side == 9 || (largest_size > SMALL && (!is_emulated() || side > 30))) {
      check(*dtype, side);
      next_scope();
    }
}

static void check_eigh(ot_dtype dtype, int side) {
  array a = matrices(dtype, SYMMETRIC, side, side, MATRIX_KINDS);
  ot_tensor *x = anywhere(without_upper_triangles(a)), *values, *vectors;
  assert_int_equal(ot_eigh(s, x, &values, &vectors), OT_OK);
  expect_shape(values, dtype, SHAPE(a.shape.dims[0], side));
  expect_shape(vectors, dtype, a.shape);
  expect_eigh(a, fetch(values), fetch(vectors));
  if (side < 10)
    expect_bits(values, fetch_or_assign(ot_eigvalsh(s, x)));
}

TEST(SMALL, eigh) { for_each_side(check_eigh); }

static void check_rectangles(ot_dtype dtype, int rows, int columns, uint32_t flags) {
  array a = matrices(dtype, GENERAL, rows, columns, MATRIX_KINDS);
  int64_t count = a.shape.dims[0], k = rows < columns ? rows : columns;
  ot_tensor *x = anywhere(a), *u, *values, *vh;
  assert_int_equal(ot_svd(s, x, flags, &u, &values, &vh), OT_OK);
  expect_shape(u, dtype, SHAPE(count, rows, flags ? k : rows));
  expect_shape(values, dtype, SHAPE(count, k));
  expect_shape(vh, dtype, SHAPE(count, flags ? k : columns, columns));
  expect_svd(a, fetch(u), fetch(values), fetch(vh));
  if (rows + columns < 20)
    expect_bits(values, fetch_or_assign(ot_svdvals(s, x)));
}

static void check_svd(ot_dtype dtype, int side) {
  int other = (int)random_between(1, side);
  check_rectangles(dtype, side, side, 0);
  if (random_between(0, 1))
    check_rectangles(dtype, side, other, random_between(0, 1) ? OT_THIN : 0);
  else
    check_rectangles(dtype, other, side, random_between(0, 1) ? OT_THIN : 0);
}

TEST(SMALL, svd) { for_each_side(check_svd); }

static void check_elimination(ot_dtype dtype, int side) {
  array a = matrices(dtype, GENERAL, side, side, INVERTIBLE_KINDS);
  array b = operand_array(dtype, SHAPE(a.shape.dims[0], side, random_between(1, rounds(7, 70))));
  ot_tensor *x = anywhere(a), *solution = ot_solve(s, x, anywhere(b));
  expect_shape(solution, dtype, b.shape);
  expect_solution(a, b, fetch_or_assign(solution));
  expect_determinant(a, fetch_or_assign(ot_det(s, x)));
  expect_inverse(a, fetch_or_assign(ot_inv(s, x)));
}

TEST(SMALL, det_inv_and_solve) { for_each_side(check_elimination); }

static void check_cholesky(ot_dtype dtype, int side) {
  array a = matrices(dtype, POSITIVE, side, side, INVERTIBLE_KINDS);
  ot_tensor *x = anywhere(without_upper_triangles(a));
  array lower = fetch_or_assign(ot_cholesky(s, x, 0));
  expect_cholesky(a, lower);
  expect_bits(transposed(ot_cholesky(s, transposed(x), OT_UPPER)), lower);
}

TEST(SMALL, cholesky) { for_each_side(check_cholesky); }

enum { ALL_RESULTS = 9 };

/* Each is flattened to a row for each matrix. The first six exist for a singular one. */
static void run_every_op(ot_tensor *x, array *results) {
  ot_tensor *all[ALL_RESULTS];
  ot_eigh(s, x, &all[0], &all[1]);
  ot_svd(s, x, 0, &all[2], &all[3], &all[4]);
  all[5] = ot_det(s, x);
  all[6] = ot_inv(s, x);
  all[7] = ot_solve(s, x, ot_full(s, 1, ot_dtype_of(x), OT_LIST(ot_dim(x, -1))));
  all[8] = ot_cholesky(s, x, 0);
  for (int i = 0; i < ALL_RESULTS; i++)
    results[i] = fetch(ot_reshape(s, all[i], OT_LIST(ot_dim(x, 0), -1)));
}

static void spoil(array a, int side) {
  int64_t size = (int64_t)side * side, last_row = size - side;
  set_number(a, size + last_row, NAN);
  set_number(a, 3 * size + size - 1, INFINITY);
  set_number(a, 5 * size + last_row, -INFINITY);
  for (int64_t i = 0; i < size; i++)
    set_number(a, 7 * size + i, side > 1 ? 49 : 0);
}

TEST(SMALL, a_bad_matrix_spoils_only_its_own_slot) {
  static const int sides[] = {1, 3, 4, 5};
  EACH(side, sides) {
    array a = awkward_matrices(reals[*side / 4 % 2], POSITIVE, SHAPE(9, *side, *side), 1);
    array sound[ALL_RESULTS], spoiled[ALL_RESULTS];
    run_every_op(place(a, ROW_MAJOR), sound);
    spoil(a, *side);
    run_every_op(place(a, ROW_MAJOR), spoiled);
    for (int r = 0; r < ALL_RESULTS; r++)
      for (int64_t i = 0; i < sound[r].count; i++) {
        int64_t slot = i / sound[r].shape.dims[1];
        long double x = creall(get_number(spoiled[r], i));
        if (slot % 2 == 0         ? x != get_number(sound[r], i)
            : slot == 7 && r == 5 ? x != 0
            : slot == 7 && r < 5  ? !isfinite(x)
                                  : !isnan(x))
          fail_case("side %d, result %d, matrix %lld has %Lg", *side, r, (long long)slot, x);
      }
  }
}

TEST(NORMAL, long_batches_of_any_rank) {
  static const int sides[] = {2, 3, 5};
  EACH(side, sides) {
    array a = awkward_matrices(OT_F32, SYMMETRIC, SHAPE(3, 7, 31, *side, *side), INVERTIBLE_KINDS);
    ot_tensor *x = place(a, SCATTERED), *values, *vectors;
    ot_eigh(s, x, &values, &vectors);
    expect_eigh(a, fetch(values), fetch(vectors));
    expect_inverse(a, fetch(ot_inv(s, x)));
  }
}

TEST(SMALL, solve_broadcasts) {
  for (int side = 3; side < 6; side += 2) {
    array a = awkward_matrices(OT_F64, GENERAL, SHAPE(2, 1, side, side), 1);
    array b = operand_array(OT_F64, SHAPE(3, side, 2)), vector = operand_array(OT_F64, SHAPE(side));
    ot_tensor *x = anywhere(a), *y = anywhere(b), *solution = ot_solve(s, x, y);
    expect_shape(solution, OT_F64, SHAPE(2, 3, side, 2));
    expect_solution(fetch(ot_broadcast_to(s, x, OT_LIST(2, 3, side, side))),
                    fetch(ot_broadcast_to(s, y, OT_LIST(2, 3, side, 2))), fetch(solution));
    y = place(vector, SCATTERED);
    solution = ot_solve(s, x, y);
    expect_shape(solution, OT_F64, SHAPE(2, 1, side));
    y = ot_broadcast_to(s, ot_reshape(s, y, OT_LIST(side, 1)), OT_LIST(2, side, 1));
    expect_solution(a, fetch(y), fetch_or_assign(solution));
  }
}

TEST(SMALL, known_values) {
  array identity = array_of(OT_F32, SHAPE(3, 3), (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1});
  ot_tensor *values, *vectors;
  ot_eigh(s, place(identity, ROW_MAJOR), &values, &vectors);
  expect_bits(values, array_of(OT_F32, SHAPE(3), (float[]){1, 1, 1}));
  expect_bits(vectors, identity);
  ot_tensor *x = ot_from_host(s, (double[]){4, 2, 2, 10}, OT_F64, OT_LIST(2, 2));
  expect_bits(ot_det(s, x), array_of(OT_F64, (shape){0}, (double[]){36}));
  expect_bits(ot_cholesky(s, x, 0), array_of(OT_F64, SHAPE(2, 2), (double[]){2, 0, 1, 3}));
  ot_assign(s, x, ot_cholesky(s, x, OT_UPPER));
  expect_bits(x, array_of(OT_F64, SHAPE(2, 2), (double[]){2, 1, 0, 3}));
}

TEST(SMALL, a_determinant_overflows_only_at_its_end) {
  for (int64_t side = 4; side <= 8; side += 4) {
    array a = zero_array(OT_F32, SHAPE(side, side));
    for (int64_t i = 0; i < side; i++)
      set_number(a, i * side + i, i < side / 2 ? 0x1p100 : 0x1p-100);
    expect_bits(ot_det(s, place(a, ROW_MAJOR)), array_of(OT_F32, (shape){0}, (float[]){1}));
  }
}

/* With entries 2^-8(i + j) (1 + [i = j]), eigenvalue k is close to 2^-16k (k + 2) / (k + 1). */
TEST(SMALL, small_eigenvalues_of_a_graded_matrix_keep_their_digits) {
  for (int64_t side = 3; side <= 4; side++) {
    array a = zero_array(OT_F32, SHAPE(side, side));
    for (int64_t i = 0; i < a.count; i++)
      set_number(a, i, ldexpl(1 + (i / side == i % side), (int)(-8 * (i / side + i % side))));
    array values = fetch(ot_eigvalsh(s, place(a, ROW_MAJOR)));
    for (int k = 0; k < side; k++) {
      long double expected = ldexpl((k + 2.0L) / (k + 1), -16 * k);
      expect_near(values, side - 1 - k, expected, 1e-5 * expected);
    }
  }
}

#define F32(...) ot_full(s, 1, OT_F32, OT_LIST(__VA_ARGS__))

TEST(SMALL, empty_batches_and_matrices) {
  expect_bits(ot_inv(s, F32(0, 3, 3)), zero_array(OT_F32, SHAPE(0, 3, 3)));
  expect_bits(ot_eigvalsh(s, F32(2, 0, 0)), zero_array(OT_F32, SHAPE(2, 0)));
  expect_bits(ot_solve(s, F32(3, 3), F32(3, 0)), zero_array(OT_F32, SHAPE(3, 0)));
  expect_bits(ot_det(s, F32(2, 0, 0)), fetch(F32(2)));
  ot_tensor *u, *values, *vh;
  ot_svd(s, F32(0, 2), 0, &u, &values, &vh);
  expect_shape(u, OT_F32, SHAPE(0, 0));
  expect_bits(vh, array_of(OT_F32, SHAPE(2, 2), (float[]){1, 0, 0, 1}));
}

TEST(SMALL, a_result_outlives_its_siblings) {
  array a = awkward_matrices(OT_F32, GENERAL, SHAPE(2, 6, 6), 1);
  ot_tensor *x = place(a, ROW_MAJOR), *all[3], *kept[3];
  ot_svd(s, x, 0, &all[0], &all[1], &all[2]);
  for (int i = 0; i < 3; i++) {
    ot_scope *inner = ot_scope_open(q);
    ot_svd(inner, x, 0, &kept[0], &kept[1], &kept[2]);
    ot_retain(kept[i]);
    ot_scope_close(inner);
    expect_bits(kept[i], fetch(all[i]));
    ot_release(kept[i]);
  }
}

TEST(HUGE, a_batch_past_2_to_the_32_elements) {
  const int64_t count = (1LL << 30) + 3;
  ot_tensor *one = ot_from_host(s, (float[]){2, 0, 0, 4}, OT_F32, OT_LIST(2, 2));
  ot_tensor *inverses = ot_inv(s, ot_broadcast_to(s, one, OT_LIST(count, 2, 2)));
  array expected = array_of(OT_F32, SHAPE(2, 2), (float[]){0.5F, 0, 0, 0.25F});
  expect_values(ot_abs(s, ot_min(s, inverses, OT_LIST(0), 0)), expected);
  expect_values(ot_abs(s, ot_max(s, inverses, OT_LIST(0), 0)), expected);
}

TEST(SMALL, refusals) {
  ot_tensor *x = F32(2, 2), *values = x, *vectors = x;
  EXPECT_REFUSED(ot_eigh(s, F32(2, 3), &values, &vectors),
                 "(2, 3), but must end in two equal axes");
  assert_true(!values && !vectors);
  EXPECT_REFUSED(ot_svdvals(s, F32(2)), "must end in two axes");
  EXPECT_REFUSED(ot_svdvals(s, F32(INT32_MAX, 2)), "sides must be below 2^31");
  EXPECT_REFUSED(ot_pinv(s, F32(2, 2), NAN), "rtol is NaN");
  EXPECT_REFUSED(ot_solve_triangular(s, F32(2, 2), F32(2), OT_THIN), "flag");
  EXPECT_REFUSED(ot_svd(s, F32(2, 2), OT_UPPER, &x, &values, &vectors), "flag");
  EXPECT_REFUSED(ot_cholesky(s, F32(2, 2), OT_THIN), "flag");
  EXPECT_REFUSED(ot_det(s, ot_cast(s, F32(2, 2), OT_F16)), "x is f16, but must be f32 or f64");
  EXPECT_REFUSED(ot_inv(s, NULL), "x is NULL");
  EXPECT_REFUSED(ot_solve(s, F32(2, 2), NULL), "b is NULL");
  EXPECT_REFUSED(ot_solve(s, F32(2, 2), F32(3, 2)), "b has shape (3, 2), which does not fit");
  EXPECT_REFUSED(ot_solve(s, F32(2, 2), ot_cast(s, F32(2), OT_F64)), "a is f32 and b is f64");
  EXPECT_REFUSED(ot_solve(s, F32(2, 2, 2), F32(3, 2, 2)), "do not broadcast");
  assert_int_equal(ot_eigh(NULL, NULL, NULL, NULL), OT_BAD_ARGUMENT);
}
