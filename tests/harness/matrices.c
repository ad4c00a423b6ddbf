#include "harness/matrices.h"

#include <math.h>

enum { MAX_ROWS = 32, MAX_COLUMNS = 72 };

typedef long double real;

typedef struct {
  int rows, columns;
  real at[MAX_ROWS][MAX_COLUMNS];
} matrix;

#define EACH_ENTRY(i, j, m)                                                                        \
  for (int i = 0; i < (m)->rows; i++)                                                              \
    for (int j = 0; j < (m)->columns; j++)

static real epsilon(ot_dtype dtype) { return unit_in_last_place(dtype, 1); }
static real random_real(void) { return ldexpl((int64_t)random_bits(), -63); }
static int dim_from_end(array a, int place) { return (int)a.shape.dims[a.shape.rank - place]; }
static int64_t batch_of(array a) { return a.count / dim_from_end(a, 1) / dim_from_end(a, 2); }

static void set_diagonal(matrix *m, int rows, int columns, const real *values) {
  m->rows = rows;
  m->columns = columns;
  EACH_ENTRY (i, j, m)
    m->at[i][j] = i != j ? 0 : values ? values[i] : 1;
}

static void read_matrix(array a, int64_t index, int rows, int columns, matrix *m) {
  m->rows = rows;
  m->columns = columns;
  EACH_ENTRY (i, j, m)
    m->at[i][j] = creall(get_number(a, (index * rows + i) * columns + j));
}

static void read_own(array a, int64_t index, matrix *m) {
  read_matrix(a, index, dim_from_end(a, 2), dim_from_end(a, 1), m);
}

static void transpose(const matrix *m, matrix *result) {
  result->rows = m->columns;
  result->columns = m->rows;
  EACH_ENTRY (i, j, m)
    result->at[j][i] = m->at[i][j];
}

/* Over the first `depth` columns of `a`, each times its weight if there are any. */
static void multiply(const matrix *a, const real *weights, int depth, const matrix *b, matrix *c) {
  c->rows = a->rows;
  c->columns = b->columns;
  EACH_ENTRY (i, j, c) {
    real sum = 0;
    for (int k = 0; k < depth; k++)
      sum += a->at[i][k] * (weights ? weights[k] : 1) * b->at[k][j];
    c->at[i][j] = sum;
  }
}

static real norm(const matrix *m) {
  real sum = 0;
  EACH_ENTRY (i, j, m)
    sum += m->at[i][j] * m->at[i][j];
  return sqrtl(sum);
}

static void random_orthogonal(int side, matrix *m) {
  set_diagonal(m, side, side, NULL);
  for (int turn = 0; turn < 6 * side && side > 1; turn++) {
    int p = turn % side, q = (p + (int)random_between(1, side - 1)) % side;
    real t = 2 * random_real(), c = (1 - t * t) / (1 + t * t), s = 2 * t / (1 + t * t);
    for (int j = 0; j < side; j++) {
      real x = m->at[p][j], y = m->at[q][j];
      m->at[p][j] = c * x - s * y;
      m->at[q][j] = s * x + c * y;
    }
  }
}

static real spectrum(ot_dtype dtype, matrix_kind kind, int i, int count) {
  switch (kind) {
  case ILL_CONDITIONED: return powl(30 * count * epsilon(dtype), (real)i / fmaxl(count - 1, 1));
  case REPEATED: return random_between(1, 2);
  case CLUSTERED: return 1 + 9 * epsilon(dtype) * random_real();
  case LOW_RANK: return i < count / 2;
  default: return 1.1 + random_real();
  }
}

static real entry_of_kind(ot_dtype dtype, matrix_kind kind, int i, int j, int count, real x) {
  bool is_f32 = dtype == OT_F32;
  switch (kind) {
  case GRADED:
    return ldexpl(x, -(i * (is_f32 ? 20 : 100) / count + j * (is_f32 ? 20 : 100) / count));
  case NEAR_OVERFLOW: return ldexpl(x, is_f32 ? 120 : 1016);
  case NEAR_UNDERFLOW: return ldexpl(x, is_f32 ? -100 : -960);
  case SUBNORMAL: return ldexpl(x, is_f32 ? -135 : -1040);
  case IDENTITY: return i == j;
  case HILBERT: return 1.0L / (i + j + 1);
  case ALL_ONES: return 1;
  case ZEROS: return 0;
  default: return x;
  }
}

array awkward_matrices(ot_dtype dtype, matrix_form form, shape dims, int kinds) {
  array a = zero_array(dtype, dims);
  int rows = dim_from_end(a, 2), columns = dim_from_end(a, 1);
  int count = rows < columns ? rows : columns, longer = rows + columns - count;
  static matrix left, right, m;
  for (int64_t index = 0; index < batch_of(a); index++) {
    matrix_kind kind = (matrix_kind)(index % kinds);
    real values[MAX_ROWS];
    for (int i = 0; i < count; i++)
      values[i] = spectrum(dtype, kind, i, count) *
                  (form == POSITIVE || kind == CLUSTERED || random_between(0, 2) ? 1 : -1);
    random_orthogonal(rows, &left);
    form == GENERAL ? random_orthogonal(columns, &right) : transpose(&left, &right);
    multiply(&left, values, count, &right, &m);
    EACH_ENTRY (i, j, &m)
      set_number(a, (index * rows + i) * columns + j,
                 entry_of_kind(dtype, kind, i, j, longer,
                               form != GENERAL && j > i ? m.at[j][i] : m.at[i][j]));
  }
  return a;
}

array without_upper_triangles(array a) {
  array copy = array_of(a.dtype, a.shape, a.data);
  int side = dim_from_end(a, 1);
  for (int64_t i = 0; i < a.count; i++)
    if (i % side > i / side % side)
      set_number(copy, i, NAN);
  return copy;
}

/* In Frobenius's norm, to a few roundings of `scale` for each row, or of the least subnormal. */
static void expect_close(const char *what, array of, int64_t index, const matrix *found,
                         const matrix *expected, real scale) {
  static matrix difference;
  difference.rows = expected->rows;
  difference.columns = expected->columns;
  EACH_ENTRY (i, j, expected)
    difference.at[i][j] = found->at[i][j] - expected->at[i][j];
  real side = fmaxl(dim_from_end(of, 1), dim_from_end(of, 2));
  real bound = (8 + 2 * side) * (epsilon(of.dtype) * scale + unit_in_last_place(of.dtype, 0));
  if (!(norm(&difference) <= bound))
    fail_case("%s of matrix %lld is off by %Lg, above %Lg", what, (long long)index,
              norm(&difference), bound);
}

static void expect_orthonormal_columns(array of, int64_t index, const matrix *m) {
  static matrix rows, product, identity;
  transpose(m, &rows);
  multiply(&rows, NULL, m->rows, m, &product);
  set_diagonal(&identity, m->columns, m->columns, NULL);
  expect_close("the orthogonality", of, index, &product, &identity, norm(&identity));
}

static void read_ordered(array values, int64_t index, int count, int direction, matrix *m) {
  read_matrix(values, index, 1, count, m);
  for (int i = 1; i < count; i++)
    if (!(direction * m->at[0][i] >= direction * m->at[0][i - 1]))
      fail_case("the values of matrix %lld are out of order", (long long)index);
}

void expect_eigh(array a, array values, array vectors) {
  static matrix m, w, v, rows, product;
  for (int64_t i = 0; i < batch_of(a); i++) {
    read_own(a, i, &m);
    read_own(vectors, i, &v);
    read_ordered(values, i, m.rows, 1, &w);
    expect_orthonormal_columns(a, i, &v);
    transpose(&v, &rows);
    multiply(&v, w.at[0], m.rows, &rows, &product);
    expect_close("v w v'", a, i, &product, &m, norm(&m));
  }
}

void expect_svd(array a, array u, array values, array vh) {
  static matrix m, left, w, right, columns, product;
  int count = dim_from_end(values, 1);
  for (int64_t i = 0; i < batch_of(a); i++) {
    read_own(a, i, &m);
    read_own(u, i, &left);
    read_own(vh, i, &right);
    read_ordered(values, i, count, -1, &w);
    assert_false(signbit(w.at[0][count - 1]));
    transpose(&right, &columns);
    expect_orthonormal_columns(a, i, &left);
    expect_orthonormal_columns(a, i, &columns);
    multiply(&left, w.at[0], count, &right, &product);
    expect_close("u s vh", a, i, &product, &m, norm(&m));
  }
}

static void expect_residual(array a, int64_t index, const matrix *b, array x) {
  static matrix m, found, product;
  read_own(a, index, &m);
  read_matrix(x, index, b->rows, b->columns, &found);
  multiply(&m, NULL, m.rows, &found, &product);
  if (!isfinite(norm(&found)))
    fail_case("the solution for matrix %lld is not finite", (long long)index);
  real least = unit_in_last_place(a.dtype, 0) / epsilon(a.dtype);
  expect_close("a x", a, index, &product, b, norm(&m) * (norm(&found) + least));
}

void expect_solution(array a, array b, array x) {
  static matrix sides;
  for (int64_t i = 0; i < batch_of(a); i++) {
    read_own(b, i, &sides);
    expect_residual(a, i, &sides, x);
  }
}

void expect_inverse(array a, array inverse) {
  static matrix identity;
  set_diagonal(&identity, dim_from_end(a, 1), dim_from_end(a, 1), NULL);
  for (int64_t i = 0; i < batch_of(a); i++)
    expect_residual(a, i, &identity, inverse);
}

void expect_cholesky(array a, array l) {
  static matrix m, lower, upper, product;
  for (int64_t index = 0; index < batch_of(a); index++) {
    read_own(a, index, &m);
    read_own(l, index, &lower);
    EACH_ENTRY (i, j, &lower)
      assert_true(j < i || (j == i ? lower.at[i][j] > 0 : lower.at[i][j] == 0));
    transpose(&lower, &upper);
    multiply(&lower, NULL, m.rows, &upper, &product);
    expect_close("l l'", a, index, &product, &m, norm(&m));
  }
}

/* By Gauss and Jordan on [m | 1], which leaves the inverse on the right. The result is scaled by
   2^-exponent, since even a long double could overflow. */
static real determinant_and_inverse(matrix *m, int *exponent) {
  int side = m->rows;
  m->columns = 2 * side;
  EACH_ENTRY (i, j, m)
    m->at[i][j] = j < side ? m->at[i][j] : j - side == i;
  real fraction = 1;
  for (int k = 0; k < side; k++) {
    int best = k, more;
    for (int i = k; i < side; i++)
      best = fabsl(m->at[i][k]) > fabsl(m->at[best][k]) ? i : best;
    real pivot = m->at[best][k], row[MAX_COLUMNS];
    fraction = frexpl(fraction * (best == k ? pivot : -pivot), &more);
    *exponent += more;
    for (int j = 0; j < m->columns; j++) {
      row[j] = m->at[best][j] / pivot;
      m->at[best][j] = m->at[k][j];
    }
    for (int i = 0; i < side; i++) {
      real factor = m->at[i][k];
      for (int j = 0; j < m->columns; j++)
        m->at[i][j] = i == k ? row[j] : m->at[i][j] - factor * row[j];
    }
  }
  return fraction;
}

/* Partial pivoting changes each entry by some roundings of the largest in its column. */
void expect_determinant(array a, array found) {
  static matrix m, reduced;
  for (int64_t index = 0; index < batch_of(a); index++) {
    read_own(a, index, &m);
    reduced = m;
    int exponent = 0;
    real expected = determinant_and_inverse(&reduced, &exponent), sensitivity = 0;
    real largest[MAX_ROWS] = {0};
    EACH_ENTRY (i, j, &m)
      largest[j] = fmaxl(largest[j], fabsl(m.at[i][j]));
    EACH_ENTRY (i, j, &m)
      sensitivity += largest[j] * fabsl(reduced.at[j][m.rows + i]);
    expected = ldexpl(expected, exponent);
    real x = creall(get_number(found, index));
    real bound =
        4 * epsilon(a.dtype) * sensitivity * fabsl(expected) + unit_in_last_place(a.dtype, 0);
    bool overflows = isinf(a.dtype == OT_F32 ? (float)expected : (double)expected);
    if (overflows ? x != copysignl(INFINITY, expected) : !(fabsl(x - expected) <= bound))
      fail_case("determinant %lld is %Lg, not %Lg", (long long)index, x, expected);
  }
}
