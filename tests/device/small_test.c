/* Small vectors and matrices, in an ordinary region and in host code. */
#include "harness/lines.h"
#include "harness/matrices.h"
#include "harness/products.h"
#include "region_device.h"

#include <omptensor/device/small.h>

/* clang-format off */
enum { M_ADD, M_SUBTRACT, M_MULTIPLY, M_DIVIDE, M_SCALE, M_SHIFT, M_NEGATIVE, M_ROOT, M_MAXIMUM,
       M_MINIMUM, M_APPLY, ELEMENTWISE, M_TRANSPOSE = ELEMENTWISE, M_MATMUL, M_OUTER, M_DIAGONAL,
       M_ROWS, M_COLUMNS, M_IDENTITY, MATRIX_RESULTS };
enum { V_TIMES_COLUMN = ELEMENTWISE, V_ROW_TIMES, V_DIAGONAL, V_NORMALIZE, V_CROSS, VECTOR_RESULTS };
enum { SUM, PROD, MAX, MIN, MAX_ABS, SUM_ABS, MEAN, SQUARED_NORM, NORM, REDUCTIONS };
enum { EIGH, DIRECT, U, VH, INVERSE, SOLUTION, CHOLESKY, FACTORS };
enum { OF_EIGH, OF_DIRECT, OF_SVD, OF_VALUES_ALONE, OF_DIRECT_ALONE, OF_SVD_ALONE, OF_SOLUTION,
       FACTOR_VECTORS };
/* clang-format on */

static long double elementwise(int op, long double a, long double b) {
  const long double all[] = {a + b, a - b,           a * b,       a / b,       a * 3,    a + 3,
                             -a,    sqrtl(fabsl(a)), fmaxl(a, b), fminl(a, b), a * a * a};
  return all[op];
}

static long double reduced(int op, const long double *x, int count, int step) {
  long double all[REDUCTIONS] = {[PROD] = 1, [MAX] = *x, [MIN] = *x};
  for (int i = 0; i < count; i++, x += step) {
    all[SUM] += *x;
    all[PROD] *= *x;
    all[MAX] = fmaxl(all[MAX], *x);
    all[MIN] = fminl(all[MIN], *x);
    all[MAX_ABS] = fmaxl(all[MAX_ABS], fabsl(*x));
    all[SUM_ABS] += fabsl(*x);
    all[SQUARED_NORM] += *x * *x;
  }
  all[MEAN] = all[SUM] / count;
  all[NORM] = sqrtl(all[SQUARED_NORM]);
  return all[op];
}

static long double dot(const long double *a, int a_step, const long double *b, int b_step, int n) {
  long double total = 0;
  for (; n--; a += a_step, b += b_step)
    total += *a * *b;
  return total;
}

/* Results are compared in the order of their members. */
typedef struct {
  array found;
  int64_t next;
} reader;

static void expect_next(reader *r, long double expected) {
  expect_near(r->found, r->next++, expected,
              16 * rounding_of(r->found.dtype) * (1 + fabsl(expected)));
}

static void expect_matrices(reader *r, int n, const long double *a, const long double *b) {
  for (int op = 0; op < MATRIX_RESULTS; op++)
    for (int at = 0; at < n * n; at++) {
      int i = at / n, j = at % n, row = i * n;
      const long double others[] = {
          a[j * n + i], dot(a + row, 1, b + j, n, n), a[i] * b[j], (i == j) * a[i], a[j], a[i],
          i == j};
      expect_next(r, op < ELEMENTWISE ? elementwise(op, a[at], b[at]) : others[op - ELEMENTWISE]);
    }
}

/* The vectors are the first rows of the matrices. */
static void expect_basics(reader *r, int n, const long double *a, const long double *b) {
  expect_matrices(r, n, a, b);
  for (int op = 0; op < VECTOR_RESULTS; op++)
    for (int i = 0, row = 0; i < n; i++, row += n) {
      int j = (i + 1) % 3, k = (i + 2) % 3;
      const long double others[] = {dot(a + row, 1, b, 1, n), dot(a, 1, b + i, n, n), a[row + i],
                                    a[i] / reduced(NORM, a, n, 1),
                                    n == 3 ? a[j] * b[k] - a[k] * b[j] : 0};
      expect_next(r, op < ELEMENTWISE ? elementwise(op, a[i], b[i]) : others[op - ELEMENTWISE]);
    }
  for (int op = 0; op < REDUCTIONS; op++) {
    for (int row = 0; row < n * n; row += n)
      expect_next(r, reduced(op, a + row, n, 1));
    for (int j = 0; j < n; j++)
      expect_next(r, reduced(op, a + j, n, n));
    expect_next(r, reduced(op, a, n * n, 1));
  }
  expect_next(r, dot(a, 1, b, 1, n));
  expect_next(r, reduced(SUM, a, n, n + 1));
  for (int i = 0; i < 2 * n; i++)
    for (int j = 0; j < 3 * n; j++)
      expect_next(r, a[i % n * n + j % n]);
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 2 * n; i++)
      expect_next(r, a[i % n]);
}

static void expect_all_basics(array found, array operands, int n) {
  reader r = {found, 0};
  for (int64_t first = 0; first < operands.count; first += 2LL * n * n) {
    long double x[32] = {0};
    for (int i = 0; i < 2 * n * n; i++)
      x[i] = creall(get_number(operands, first + i));
    expect_basics(&r, n, x, &x[(ptrdiff_t)n * n]);
  }
  assert_int_equal(r.next, found.count);
}

/* `count` values from `first` on, of each row of `all`. */
static array member(array all, int first, int count, shape dims) {
  array part = zero_array(all.dtype, dims);
  for (int64_t i = 0; i < part.count; i++)
    set_number(part, i, get_number(all, i / count * all.shape.dims[1] + first + i % count));
  return part;
}

typedef struct {
  array symmetric, general, invertible, positive, sides;
} factor_inputs;

static factor_inputs make_inputs(ot_dtype dtype, int n) {
  shape dims = SHAPE(rounds(MATRIX_KINDS, 100 * MATRIX_KINDS), n, n);
  return (factor_inputs){awkward_matrices(dtype, SYMMETRIC, dims, MATRIX_KINDS),
                         awkward_matrices(dtype, GENERAL, dims, MATRIX_KINDS),
                         awkward_matrices(dtype, GENERAL, dims, INVERTIBLE_KINDS),
                         awkward_matrices(dtype, POSITIVE, dims, INVERTIBLE_KINDS),
                         operand_array(dtype, dims)};
}

static void expect_factors(array found, const factor_inputs *in, int n) {
  int64_t count = found.shape.dims[0];
  array m[FACTORS], v[FACTOR_VECTORS];
  for (int i = 0; i < FACTORS; i++)
    m[i] = member(found, i * n * n, n * n, in->general.shape);
  for (int i = 0; i < FACTOR_VECTORS; i++)
    v[i] = member(found, (FACTORS * n + i) * n, n, SHAPE(count, n));
  expect_eigh(in->symmetric, v[OF_EIGH], m[EIGH]);
  expect_eigh(in->symmetric, v[OF_DIRECT], m[DIRECT]);
  expect_eigh(in->symmetric, v[OF_VALUES_ALONE], m[EIGH]);
  expect_svd(in->general, m[U], v[OF_SVD], m[VH]);
  expect_eigh(in->symmetric, v[OF_DIRECT_ALONE], m[DIRECT]);
  expect_svd(in->general, m[U], v[OF_SVD_ALONE], m[VH]);
  expect_inverse(in->invertible, m[INVERSE]);
  expect_solution(in->invertible, in->sides, m[SOLUTION]);
  array sides = in->sides;
  sides.shape = SHAPE(count, (int64_t)n * n);
  expect_solution(in->invertible, member(sides, 0, n, SHAPE(count, n, 1)), v[OF_SOLUTION]);
  expect_cholesky(in->positive, m[CHOLESKY]);
  expect_determinant(in->invertible,
                     member(found, (FACTORS * n + FACTOR_VECTORS) * n, 1, SHAPE(count)));
}

#define CUBE(x) ((x) * (x) * (x))
#define HAS_CROSS_3f 1
#define HAS_CROSS_3d 1

#define REAL float
#define SIZE 2f
#include "small_cases.h"
#define SIZE 3f
#include "small_cases.h"
#define SIZE 4f
#include "small_cases.h"
#undef REAL
#define REAL double
#define SIZE 2d
#include "small_cases.h"
#define SIZE 3d
#include "small_cases.h"
#define SIZE 4d
#include "small_cases.h"

#define FOR_EACH_TYPE(check)                                                                       \
  check##2f(), check##3f(), check##4f(), check##2d(), check##3d(), check##4d()

TEST(SMALL, arithmetic_reductions_and_products) { FOR_EACH_TYPE(check_basics_); }
TEST(SMALL, decompositions) { FOR_EACH_TYPE(check_factors_); }

TEST(SMALL, extremes_and_failures) {
  assert_true(ot_vec_norm((ot_vec2f){{0x3p120F, 0x4p120F}}) == 0x5p120F);
  assert_true(ot_mat_norm((ot_mat2d){{{0x3p-1000, 0}, {0, 0x4p-1000}}}) == 0x5p-1000);
  assert_true(ot_vec_normalize((ot_vec3f){{0, 0x1p-140F, 0}}).at[1] == 1);
  assert_true(ot_vec_normalize((ot_vec3f){0}).at[1] == 0);
  ot_vec3f has_nan = {{1, NAN, 2}};
  assert_true(isnan(ot_vec_max(has_nan)) && isnan(ot_vec_min(has_nan)));
  assert_true(signbit(ot_vec_min((ot_vec2d){{0.0, -0.0}})) &&
              signbit(ot_vec_min((ot_vec2f){{-0.0F, 0}})));
  assert_true(isnan(ot_vec_max_abs(has_nan)) && isnan(ot_vec_norm(has_nan)));
  ot_mat3f vectors;
  assert_true(isnan(ot_mat_eigh_direct(ot_mat_from_diagonal(has_nan), &vectors).at[0]));
  assert_true(isnan(vectors.at[2][2]));
}
