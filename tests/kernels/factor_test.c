/* Factorisations of any size and dtype, by their residuals in long double. */
#include "harness/lines.h"
#include "harness/products.h"

#include <math.h>

static const ot_dtype solved[] = {OT_F32, OT_F64, OT_C64, OT_C128};

/* One of a batch, or made by the functions below, whose results are c128. */
typedef struct {
  array of;
  int64_t first, rows, columns;
} matrix;

#define EACH_ENTRY(i, j, m)                                                                        \
  for (int64_t i = 0; i < (m).rows; i++)                                                           \
    for (int64_t j = 0; j < (m).columns; j++)

static matrix matrix_of(array a, int64_t index) {
  int64_t rows = a.shape.dims[a.shape.rank - 2], columns = a.shape.dims[a.shape.rank - 1];
  return (matrix){a, index * rows * columns, rows, columns};
}

static number at(matrix m, int64_t i, int64_t j) {
  return get_number(m.of, m.first + i * m.columns + j);
}
static void put(matrix m, int64_t i, int64_t j, number x) {
  set_number(m.of, m.first + i * m.columns + j, x);
}
static matrix zeros(int64_t rows, int64_t columns) {
  return matrix_of(zero_array(OT_C128, SHAPE(rows, columns)), 0);
}

/* Of ones if `values` is NULL, and else of its line `index`. */
static matrix diagonal(int64_t rows, int64_t columns, const array *values, int64_t index) {
  matrix m = zeros(rows, columns);
  for (int64_t i = 0, k = rows < columns ? rows : columns; i < k; i++)
    put(m, i, i, values ? get_number(*values, index * k + i) : 1);
  return m;
}

static matrix adjoint(matrix m) {
  matrix result = zeros(m.columns, m.rows);
  EACH_ENTRY (i, j, m)
    put(result, j, i, conjl(at(m, i, j)));
  return result;
}

static matrix times(matrix a, matrix b) {
  assert_int_equal(a.columns, b.rows);
  matrix c = zeros(a.rows, b.columns), left = adjoint(adjoint(a)), right = adjoint(b);
  const double complex *x = (void *)left.of.data, *y = (void *)right.of.data;
  EACH_ENTRY (i, j, c) {
    number sum = 0;
    for (int64_t k = 0; k < a.columns; k++)
      sum += (number)x[i * a.columns + k] * conj(y[j * a.columns + k]);
    put(c, i, j, sum);
  }
  return c;
}

static long double distance(matrix a, const matrix *b) {
  long double sum = 0;
  EACH_ENTRY (i, j, a) {
    number x = at(a, i, j) - (b ? at(*b, i, j) : 0);
    sum += creall(x * conjl(x));
  }
  return sqrtl(sum);
}
static long double norm(matrix m) { return distance(m, NULL); }

static long double tolerance;

static void begin_case(ot_dtype dtype, int64_t rows, int64_t columns) {
  next_scope();
  describe_case("%s, %lld x %lld", ot_dtype_name(dtype), (long long)rows, (long long)columns);
  tolerance = (16 + 2 * fmaxl(rows, columns)) * unit_in_last_place(dtype, 1);
}

static void expect_close(const char *what, matrix found, matrix expected, long double scale) {
  assert_true(found.rows == expected.rows && found.columns == expected.columns);
  if (!(distance(found, &expected) <= tolerance * scale))
    fail_case("%s is off by %Lg, above %Lg", what, distance(found, &expected), tolerance * scale);
}

static void expect_orthonormal_columns(matrix m) {
  expect_close("the orthogonality", times(adjoint(m), m), diagonal(m.columns, m.columns, NULL, 0),
               sqrtl(m.columns));
}

static ot_tensor *anywhere(array a) { return place(a, any_placement()); }

static array random_matrices(ot_dtype dtype, int64_t rows, int64_t columns) {
  return operand_array(dtype,
                       SHAPE(rows * columns > 5000 ? 1 : random_between(1, 9), rows, columns));
}

#define EACH_MATRIX(index, a) for (int64_t index = 0; index < (a).shape.dims[0]; index++)

static array positive_matrices(ot_dtype dtype, int64_t side) {
  array a = random_matrices(dtype, side, side);
  EACH_MATRIX(n, a) {
    matrix m = matrix_of(a, n), square = times(m, adjoint(m));
    EACH_ENTRY (i, j, m)
      put(m, i, j, i == j ? creall(at(square, i, i)) + 1 : at(square, i, j));
  }
  return a;
}

/* A copy with `filler` outside a triangle. */
static array triangle_of(array a, bool is_upper, number filler) {
  array copy = array_of(a.dtype, a.shape, a.data);
  EACH_MATRIX(n, a)
  EACH_ENTRY (i, j, matrix_of(a, n))
    if (is_upper ? i > j : i < j)
      put(matrix_of(copy, n), i, j, filler);
  return copy;
}

static void for_each_shape(void (*check)(ot_dtype dtype, int64_t rows, int64_t columns)) {
  static const int sides[][2] = {{1, 1},   {3, 5},   {9, 4},   {32, 3},  {2, 32},  {20, 31},
                                 {32, 32}, {33, 33}, {100, 4}, {5, 100}, {70, 41}, {140, 150}};
  EACH(dtype, solved)
  for (int i = 0; i < (largest_size == SMALL    ? 3
                       : is_emulated()          ? 9
                       : largest_size == NORMAL ? 11
                                                : 12);
       i++) {
    begin_case(*dtype, sides[i][0], sides[i][1]);
    check(*dtype, sides[i][0], sides[i][1]);
  }
}

static void check_hermitian(ot_dtype dtype, int64_t side, int64_t columns) {
  array a = positive_matrices(dtype, side);
  bool is_upper = columns % 2;
  ot_tensor *x = anywhere(triangle_of(a, false, NAN)), *values, *vectors;
  assert_int_equal(ot_eigh(s, x, &values, &vectors), OT_OK);
  array w = fetch(values), v = fetch(vectors), alone = fetch_or_assign(ot_eigvalsh(s, x));
  array l = fetch_or_assign(
      ot_cholesky(s, anywhere(triangle_of(a, is_upper, NAN)), is_upper ? OT_UPPER : 0));
  expect_values(place(l, ROW_MAJOR), triangle_of(l, is_upper, 0));
  assert_false(dtype_is_complex(w.dtype));
  for (int64_t i = 1; i < w.count; i++)
    assert_true(i % side == 0 || creall(get_number(w, i) - get_number(w, i - 1)) >= 0);
  EACH_MATRIX(n, a) {
    matrix m = matrix_of(a, n), basis = matrix_of(v, n), spectrum = diagonal(side, side, &w, n);
    expect_orthonormal_columns(basis);
    expect_close("v w v'", times(times(basis, spectrum), adjoint(basis)), m, norm(m));
    expect_close("eigvalsh", diagonal(side, side, &alone, n), spectrum, norm(m));
    matrix lower = is_upper ? adjoint(matrix_of(l, n)) : matrix_of(l, n);
    expect_close("l l'", times(lower, adjoint(lower)), m, norm(m));
  }
}

TEST(SMALL, eigh_and_cholesky) { for_each_shape(check_hermitian); }

static void check_rectangles(ot_dtype dtype, int64_t rows, int64_t columns) {
  array a = random_matrices(dtype, rows, columns);
  int64_t k = rows < columns ? rows : columns;
  ot_tensor *x = anywhere(a), *f[6];
  /* A card's solver uses Jacobi's method, which rounds in each of several sweeps. */
  tolerance *= is_on_gpu() ? 5 : 1;
  array alone = fetch_or_assign(ot_svdvals(s, x));
  for (int is_thin = 0; is_thin < 2; is_thin++) {
    assert_int_equal(ot_svd(s, x, is_thin ? OT_THIN : 0, &f[0], &f[1], &f[2]), OT_OK);
    assert_int_equal(ot_qr(s, x, is_thin ? OT_THIN : 0, &f[3], &f[4]), OT_OK);
    assert_int_equal(ot_qr(s, x, is_thin ? OT_THIN : 0, NULL, &f[5]), OT_OK);
    array u = fetch(f[0]), w = fetch(f[1]), vh = fetch(f[2]), basis = fetch(f[3]), r = fetch(f[4]);
    expect_values(f[5], triangle_of(r, true, 0));
    for (int64_t i = 1; i < w.count; i++)
      assert_true(i % k == 0 || creall(get_number(w, i) - get_number(w, i - 1)) <= 0);
    EACH_MATRIX(n, a) {
      matrix m = matrix_of(a, n),
             values = diagonal(is_thin ? k : rows, is_thin ? k : columns, &w, n);
      expect_orthonormal_columns(matrix_of(u, n));
      expect_orthonormal_columns(adjoint(matrix_of(vh, n)));
      expect_close("u s vh", times(times(matrix_of(u, n), values), matrix_of(vh, n)), m, norm(m));
      expect_close("svdvals", diagonal(values.rows, values.columns, &alone, n), values, norm(m));
      assert_int_equal(matrix_of(basis, n).columns, values.rows);
      expect_orthonormal_columns(matrix_of(basis, n));
      expect_close("q r", times(matrix_of(basis, n), matrix_of(r, n)), m, norm(m));
    }
  }
}

TEST(SMALL, svd_and_qr) { for_each_shape(check_rectangles); }

TEST(SMALL, no_singular_value_is_a_negative_zero) {
  EACH(dtype, solved)
  for (int64_t side = 3; side <= rounds(3, 40); side += 37) {
    begin_case(*dtype, side, side);
    array a = zero_array(*dtype, SHAPE(side, side));
    for (int64_t i = 0; i < side; i++)
      put(matrix_of(a, 0), i, i, i ? -0.0L : 1);
    ot_tensor *x = place(a, ROW_MAJOR), *u, *values;
    assert_int_equal(ot_svd(s, x, 0, &u, &values, NULL), OT_OK);
    for (int has_vectors = 0; has_vectors < 2; has_vectors++) {
      array found = fetch(has_vectors ? values : ot_svdvals(s, x));
      for (int64_t i = 0; i < side; i++)
        assert_false(signbit(creall(get_number(found, i))));
    }
  }
}

static void expect_solved(matrix a, matrix x, matrix b) {
  assert_true(isfinite(norm(x)));
  expect_close("a x", times(a, x), b, norm(a) * norm(x));
}

static void check_systems(ot_dtype dtype, int64_t side, int64_t columns) {
  array a = random_matrices(dtype, side, side), b = operand_array(dtype, SHAPE(side, columns));
  ot_tensor *x = anywhere(a), *y = anywhere(b);
  array solution = fetch_or_assign(ot_solve(s, x, y)), inverse = fetch_or_assign(ot_inv(s, x));
  EACH_MATRIX(n, a) {
    expect_solved(matrix_of(a, n), matrix_of(solution, n), matrix_of(b, 0));
    expect_solved(matrix_of(a, n), matrix_of(inverse, n), diagonal(side, side, NULL, 0));
  }
  for (int form = 0; form < 4; form++) {
    array t = triangle_of(a, form & 1, 0);
    EACH_MATRIX(n, t)
    for (int64_t i = 0; i < side; i++)
      put(matrix_of(t, n), i, i, 2 + at(matrix_of(t, n), i, i));
    solution =
        fetch(ot_solve_triangular(s, anywhere(triangle_of(t, form & 1, NAN)), y,
                                  (form & 1 ? OT_UPPER : 0) | (form & 2 ? OT_UNIT_DIAGONAL : 0)));
    EACH_MATRIX(n, t) {
      for (int64_t i = 0; i < side && form & 2; i++)
        put(matrix_of(t, n), i, i, 1);
      expect_solved(matrix_of(t, n), matrix_of(solution, n), matrix_of(b, 0));
    }
  }
}

TEST(SMALL, solves_and_inverses) { for_each_shape(check_systems); }

/* Of l u with its first and last rows swapped, whose factors are near their diagonals. */
static void check_determinant(ot_dtype dtype, int64_t side, int64_t columns) {
  (void)columns;
  array a = operand_array(dtype, SHAPE(side, side));
  matrix m = matrix_of(a, 0), l = diagonal(side, side, NULL, 0), u = zeros(side, side);
  number expected = side > 1 ? -1 : 1;
  EACH_ENTRY (i, j, m)
    put(i > j ? l : u, i, j, i != j ? at(m, i, j) / side : at(m, i, j) / 4 + (i % 3 ? 1 : -1));
  for (int64_t i = 0; i < side; i++)
    expected *= at(u, i, i);
  matrix product = times(l, u);
  EACH_ENTRY (i, j, m)
    put(m, i == 0 ? side - 1 : i == side - 1 ? 0 : i, j, at(product, i, j));
  ot_tensor *x = anywhere(a), *sign, *logarithm;
  assert_true(cabsl(get_number(fetch(ot_det(s, x)), 0) / expected - 1) <= tolerance);
  assert_int_equal(ot_slogdet(s, ot_multiply(s, x, ot_scalar(s, 0x1p40)), &sign, &logarithm),
                   OT_OK);
  assert_true(cabsl(get_number(fetch(sign), 0) - expected / cabsl(expected)) <= tolerance);
  assert_true(cabsl(get_number(fetch(logarithm), 0) - logl(cabsl(expected)) -
                    side * logl(0x1p40)) <= 30 * tolerance);
}

TEST(SMALL, determinants) { for_each_shape(check_determinant); }

/* Penrose's conditions, on matrices whose last row and column repeat their first. */
static void check_pseudo_inverse(ot_dtype dtype, int64_t rows, int64_t columns) {
  array a = operand_array(dtype, SHAPE(rows, columns)), b = operand_array(dtype, SHAPE(rows, 2));
  matrix m = matrix_of(a, 0);
  EACH_ENTRY (i, j, m)
    put(m, i, j, at(m, i == rows - 1 ? 0 : i, j == columns - 1 ? 0 : j));
  ot_tensor *x = anywhere(a);
  matrix p = matrix_of(fetch(ot_pinv(s, x, -1)), 0), left = times(p, m), right = times(m, p);
  long double condition = norm(m) * norm(p);
  expect_close("a p a", times(right, m), m, condition * norm(m));
  expect_close("p a p", times(left, p), p, condition * norm(p));
  expect_close("(a p)'", adjoint(right), right, condition);
  expect_close("(p a)'", adjoint(left), left, condition);
  assert_true(condition < 1e5);
  expect_close("lstsq", matrix_of(fetch(ot_lstsq(s, x, anywhere(b), -1)), 0),
               times(p, matrix_of(b, 0)), norm(p) * norm(matrix_of(b, 0)));
}

TEST(SMALL, pseudo_inverses) { for_each_shape(check_pseudo_inverse); }

enum { ALL_RESULTS = 13, RESULTS_IF_SINGULAR = 10 };

static void build_every_op(ot_tensor *x, ot_tensor **all) {
  ot_eigh(s, x, &all[0], &all[1]);
  ot_svd(s, x, 0, &all[2], &all[3], &all[4]);
  ot_qr(s, x, 0, &all[5], NULL);
  all[6] = ot_pinv(s, x, -1);
  all[7] = ot_det(s, x);
  ot_slogdet(s, x, &all[8], &all[9]);
  all[10] = ot_inv(s, x);
  all[11] = ot_solve(s, x, ot_full(s, 1, ot_dtype_of(x), OT_LIST(ot_dim(x, -1))));
  all[12] = ot_cholesky(s, x, 0);
}

TEST(SMALL, a_bad_matrix_spoils_only_its_own_results) {
  EACH(dtype, solved)
  for (int64_t side = 3; side <= rounds(3, 40); side += 37) {
    begin_case(*dtype, side, side);
    array a = zero_array(*dtype, SHAPE(4, side, side));
    for (int64_t n = 0; n < 3; n++)
      EACH_ENTRY (i, j, matrix_of(a, n))
        put(matrix_of(a, n), i, j, i == j ? 2 : 1.0L / side);
    put(matrix_of(a, 0), side - 1, 0, NAN);
    put(matrix_of(a, 2), 1, 1, INFINITY);
    ot_tensor *all[ALL_RESULTS];
    build_every_op(place(a, ROW_MAJOR), all);
    for (int r = 0; r < ALL_RESULTS; r++) {
      array found = fetch(all[r]);
      for (int64_t i = 0; i < found.count; i++) {
        int64_t n = i / (found.count / 4);
        long double x = creall(get_number(found, i));
        if (n == 3 && r >= 7 && r < RESULTS_IF_SINGULAR ? x != (r == 9 ? -INFINITY : 0)
            : n == 1 || (n == 3 && r < 7)               ? !isfinite(x)
                                                        : !isnan(x))
          fail_case("result %d of matrix %lld has %Lg", r, (long long)n, x);
      }
    }
  }
}

static ot_status invert(ot_scope *step, void *context) {
  ot_tensor **tensors = (ot_tensor **)context;
  return ot_assign(step, tensors[0], ot_inv(step, tensors[1]));
}

TEST(NORMAL, a_recorded_solve_reads_the_matrix_of_each_replay) {
  begin_case(OT_F64, 50, 50);
  ot_tensor *a = place(operand_array(OT_F64, SHAPE(50, 50)), ROW_MAJOR);
  ot_tensor *inverse = place(zero_array(OT_F64, SHAPE(50, 50)), ROW_MAJOR);
  ot_recording *step = ot_record(s, invert, (void *)(ot_tensor *[]){inverse, a});
  assert_non_null(step);
  for (int turn = 0; turn < 2; turn++) {
    array next = operand_array(OT_F64, SHAPE(50, 50));
    ot_assign(s, a, place(next, ROW_MAJOR));
    assert_int_equal(ot_replay(s, step, 1), OT_OK);
    expect_solved(matrix_of(next, 0), matrix_of(fetch(inverse), 0), diagonal(50, 50, NULL, 0));
  }
  ot_recording_release(step);
}
