/* Results that can be represented are right, however large or small the numbers on the way. */
#include "harness/matrices.h"
#include "harness/products.h"
#include "harness/reductions.h"

#include <math.h>

static const ot_dtype inexact[] = {OT_F32, OT_F64, OT_BF16, OT_C64, OT_F16, OT_C128};
static const ot_dtype reals[] = {OT_F32, OT_F64};

static int highest_exponent(ot_dtype dtype) {
  return dtype == OT_F16 ? 15 : rounding_of(dtype) < 1e-10 ? 1023 : 127;
}

/* Real numbers go down into the subnormals. */
static int any_exponent(ot_dtype dtype) {
  int highest = highest_exponent(dtype), lowest = -highest + (dtype_is_complex(dtype) ? 30 : -4);
  int64_t choice = random_between(0, 7);
  return choice == 0 ? highest : choice == 1 ? lowest : (int)random_between(lowest, highest);
}

typedef enum {
  ALIKE,
  FIRST_APART,
  LAST_APART,
  ALONE,
  HALVES_APART,
  ALL_APART,
  NEARLY_EQUAL
} spread;

static number spread_out(spread how, number x, int64_t i, int64_t n, const int *exponents) {
  bool is_apart = how == FIRST_APART  ? i == 0
                  : how == LAST_APART ? i == n - 1
                  : how == ALONE      ? i == n / 3
                                      : how == HALVES_APART && 2 * i < n;
  x = how == NEARLY_EQUAL ? 0.75L + x / 128 : how == ALONE && !is_apart ? 0 : x;
  return x * ldexpl(1, how == ALL_APART ? exponents[2] : exponents[is_apart]);
}

/* Each line has its own spread and exponents. */
static array spread_array(ot_dtype dtype, shape dims, uint32_t axes) {
  array a = uniform_array(dtype, dims, -1, 1);
  lines l = gather_lines(a, axes);
  for (int64_t line = 0; line < l.count; line++) {
    spread how = (spread)random_between(ALIKE, NEARLY_EQUAL);
    int exponents[] = {random_between(0, 3) ? any_exponent(dtype) : 0, any_exponent(dtype), 0};
    for (int64_t i = 0, at = line * l.length; i < l.length; i++, at++) {
      exponents[2] = any_exponent(dtype);
      set_number(a, l.places[at], spread_out(how, l.values[at], i, l.length, exponents));
    }
  }
  return a;
}

/* Short lines, long ones, columns, and lines that several teams share. */
static const struct {
  shape dims;
  uint32_t axes;
} layouts[] = {{DIMS(40, 3), 2},   {DIMS(9, 130), 2},  {DIMS(20, 33), 1},
               {DIMS(5, 2100), 2}, {DIMS(300, 70), 1}, {DIMS(2, 40000), 2}};

static void check_over_the_range(const reduction *cases, int count) {
  int turn = 0;
  for (int i = 0; i < rounds(3, COUNT(layouts)); i++)
    for (int d = 0; d < (i < 3 ? rounds(4, COUNT(inexact)) : 2); d++) {
      array a = spread_array(inexact[d], layouts[i].dims, layouts[i].axes);
      ot_tensor *x = place(a, i % 2 ? any_placement() : ROW_MAJOR);
      for (int c = 0; c < count; c++) {
        reduction r = {cases[c].kind, layouts[i].axes, cases[c].parameter, false};
        describe_case("%s (%g) of %s %s", reduction_names[r.kind], r.parameter,
                      ot_dtype_name(a.dtype), shape_text(a.shape));
        expect_reduction(r, a,
                         call_reduction(r, from_source(x, ++turn % 7 ? FROM_TENSOR : FROM_ONE_OP)));
      }
      next_scope();
    }
}

TEST(SMALL, means_variances_norms_and_products_over_the_whole_range) {
  static const reduction cases[] = {{.kind = MEAN},
                                    {.kind = VAR},
                                    {.kind = STD, .parameter = 1},
                                    {.kind = NORM, .parameter = 2},
                                    {.kind = PROD}};
  check_over_the_range(cases, COUNT(cases));
}

TEST(SMALL, norms_of_other_orders_over_the_whole_range) {
  static const double orders[] = {3, -2, 11.5, 0.75, -9};
  for (int i = 0; i < rounds(2, 2 * COUNT(orders)); i++) {
    array a = spread_array(reals[(i + 1) % 2], SHAPE(30, 21), 2);
    reduction r = {NORM, 2, orders[i % COUNT(orders)], i % 3 == 0};
    describe_case("order %g of %s", r.parameter, ot_dtype_name(a.dtype));
    expect_reduction(r, a, call_reduction(r, place(a, any_placement())));
  }
}

/* Each running product is a factor near 1 times a power of two that wanders over half the range,
   so products of neighbours overflow. Then it leaves the range, and comes back. */
static array wandering_factors(ot_dtype dtype, shape dims, uint32_t axes) {
  array a = factor_array(dtype, dims, dims.dims[axes >> 1]);
  lines l = gather_lines(a, axes);
  int reach = highest_exponent(dtype) * 2 / 3;
  for (int64_t line = 0; line < l.count; line++)
    for (int64_t i = 0, at = line * l.length, level = 0; i < l.length; i++, at++) {
      int64_t goal = i / 8 % 4 == 1 ? (line % 2 ? 4L : -4L) * reach : random_between(-reach, reach);
      int64_t step = goal - level > reach ? reach : goal - level < -reach ? -reach : goal - level;
      set_number(a, l.places[at], l.values[at] * ldexpl(1, (int)step));
      level += step;
    }
  return a;
}

TEST(SMALL, running_products_leave_the_range_and_come_back) {
  for (int i = 0; i < rounds(3, COUNT(layouts)); i++)
    for (int d = 0; d < (i < 3 ? 4 : 2); d++) {
      uint32_t axes = layouts[i].axes;
      array a =
          wandering_factors(inexact[(d + 4 * (i % 2)) % COUNT(inexact)], layouts[i].dims, axes);
      describe_case("%s %s", ot_dtype_name(a.dtype), shape_text(a.shape));
      ot_tensor *x = place(a, ROW_MAJOR);
      array found = fetch(ot_cumulative_prod(s, x, axes >> 1, 0));
      lines l = gather_lines(a, axes);
      number product = 1;
      for (int64_t at = 0; at < a.count; at++) {
        product = at % l.length ? product * l.values[at] : l.values[at];
        expect_near(found, l.places[at], product,
                    3 * (at % l.length) * rounding_of(a.dtype) * cabsl(product));
      }
      reduction r = {.kind = PROD, .axes = axes};
      expect_reduction(r, a, call_reduction(r, x));
      next_scope();
    }
}

/* `first`, and then `rest` over and over. */
static ot_tensor *line_of(ot_dtype dtype, int64_t length, double first, double rest) {
  array a = zero_array(dtype, SHAPE(length));
  for (int64_t i = 0; i < length; i++)
    set_number(a, i, i ? rest : first);
  return place(a, ROW_MAJOR);
}

static void expect_about(ot_tensor *x, int64_t position, long double expected) {
  array found = fetch(x);
  expect_near(found, position, expected, 8 * rounding_of(found.dtype) * fabsl(expected));
}

TEST(SMALL, known_reductions) {
  expect_about(ot_var(s, line_of(OT_F32, 128, 1000, 0.1), OT_ALL_AXES, 0, 0), 0, 7749.9146);
  expect_about(ot_var(s, line_of(OT_F32, 1000, 5e18, 0), OT_ALL_AXES, 0, 0), 0, 2.4975e34);
  expect_about(ot_var(s, line_of(OT_F32, 2, 2e38, -2e38), OT_ALL_AXES, 0, 0), 0, INFINITY);
  expect_about(ot_std(s, line_of(OT_F32, 2, 2e38, -2e38), OT_ALL_AXES, 0, 0), 0, 2e38);
  expect_about(ot_mean(s, line_of(OT_F32, 3, 3e38, 3e38), OT_ALL_AXES, 0), 0, 3e38);
  expect_bits(ot_mean(s, line_of(OT_F64, 777, __DBL_MAX__, __DBL_MAX__), OT_ALL_AXES, 0),
              array_of(OT_F64, (shape){0}, (double[]){__DBL_MAX__}));
  expect_about(ot_vector_norm(s, line_of(OT_F32, 3, 1e20, 1), OT_ALL_AXES, 2, 0), 0, 1e20);
  expect_about(ot_vector_norm(s, line_of(OT_F64, 4, 1e-200, 1e-200), OT_ALL_AXES, 2, 0), 0, 2e-200);
  expect_about(ot_vector_norm(s, line_of(OT_F32, 9, 3, 2), OT_ALL_AXES, 1000, 0), 0, 3);
  ot_tensor *pairs = ot_broadcast_to(s, line_of(OT_F64, 2, 2, 0.5), OT_LIST(2000, 2));
  expect_about(ot_prod(s, ot_copy(s, pairs), OT_ALL_AXES, 0), 0, 1);
  ot_tensor *counting = ot_arange(s, 0, 1000, 1, OT_F64);
  expect_about(ot_prod(s, counting, OT_ALL_AXES, 0), 0, 0);
  expect_bits(ot_cumulative_prod(s, counting, 0, 0), zero_array(OT_F64, SHAPE(1000)));
}

/* Entry (i, j) of each matrix is multiplied by 2^(of_rows[i] + sign of_columns[j]). */
static array scaled(array a, const int *of_rows, int sign, const int *of_columns) {
  array result = zero_array(a.dtype, a.shape);
  int64_t rows = a.shape.dims[1], columns = a.shape.dims[2];
  for (int64_t i = 0; i < a.count; i++)
    set_number(result, i,
               get_number(a, i) *
                   ldexpl(1, of_rows[i / columns % rows] + sign * of_columns[i % columns]));
  return result;
}

/* The system is scaled exactly, so its results, scaled back, must solve the first. */
static void check_scaled_system(ot_dtype dtype, int side) {
  int reach = highest_exponent(dtype) - 20, of_rows[32], of_columns[32], none[32] = {0}, total = 0;
  int row_reach = (int)random_between(0, reach);
  for (int i = 0; i < side; i++) {
    of_rows[i] = (int)random_between(-row_reach, row_reach);
    of_columns[i] = (int)random_between(row_reach - reach, reach - row_reach);
  }
  for (int i = 0; i + 1 < side; i += 2) {
    of_rows[i + 1] = -of_rows[i];
    of_columns[i + 1] = -of_columns[i];
  }
  for (int i = 0; i < side; i++)
    total += of_rows[i] + of_columns[i];
  describe_case("%s, side %d", ot_dtype_name(dtype), side);
  array a = awkward_matrices(dtype, GENERAL, SHAPE(2, side, side), 1);
  array b = operand_array(dtype, SHAPE(2, side, 3));
  ot_tensor *x = place(scaled(a, of_rows, 1, of_columns), ROW_MAJOR);
  ot_tensor *solution = ot_solve(s, x, place(scaled(b, of_rows, 0, none), ROW_MAJOR));
  expect_solution(a, b, scaled(fetch(solution), of_columns, 0, none));
  expect_inverse(a, scaled(fetch(ot_inv(s, x)), of_columns, 1, of_rows));
  array det = fetch(ot_det(s, x));
  for (int64_t i = 0; i < det.count; i++)
    set_number(det, i, get_number(det, i) * ldexpl(1, -total));
  expect_determinant(a, det);
}

TEST(SMALL, systems_with_rows_and_columns_of_any_scale) {
  static const int sides[] = {1, 2, 3, 4, 5, 8, 32};
  for (int round = 0; round < rounds(1, 4); round++)
    EACH(dtype, reals)
  for (int i = 0; i < rounds(5, COUNT(sides)); i++)
    check_scaled_system(*dtype, sides[i]);
}

/* A 3 x 3 matrix, and after it `rest` on the diagonal. */
static ot_tensor *bordered(ot_dtype dtype, int64_t side, const double *corner, double rest) {
  array a = zero_array(dtype, SHAPE(side, side));
  for (int64_t i = 0; i < side; i++)
    for (int64_t j = 0; j < side; j++)
      set_number(a, i * side + j, i < 3 && j < 3 ? corner[3 * i + j] : i == j ? rest : 0);
  return place(a, ROW_MAJOR);
}

TEST(SMALL, known_factorisations) {
  for (int64_t side = 3; side <= 6; side += 3) {
    const double wide[] = {1e308, 1e308, 0, -1e308, 1e308, 0, 0, 0, 1e-310};
    expect_about(ot_det(s, bordered(OT_F64, side, wide, 1)), 0, 2 * 1e308L * 1e308 * 1e-310);
    const double triangular[] = {1, 1e300, 0, 0, 1e-300, 1e300, 0, 0, 1};
    expect_about(ot_det(s, bordered(OT_F64, side, triangular, 1)), 0, 1e-300);
    const double uneven[] = {1e30, 1e30, 0, 1e-30, 3e-30, 0, 0, 0, 1};
    expect_about(ot_det(s, bordered(OT_F32, side, uneven, 1)), 0, 2);
    const double turning[] = {4, 4, 0, 4, -4, 0, 0, 0, 0.5};
    ot_tensor *x =
        ot_solve(s, bordered(OT_F32, side, turning, 1), line_of(OT_F32, side, -3e38, 3e38));
    expect_about(x, 1, -7.5e37);
    expect_about(x, 2, INFINITY);
    EACH(dtype, reals) {
      double large = *dtype == OT_F32 ? 1e20 : 1e300, small = *dtype == OT_F32 ? 1e-15 : 1e-300;
      ot_tensor *m = bordered(*dtype, side,
                              (double[]){large, 0, 0, 0, 2 * small, small, 0, small, 2 * small}, 1);
      expect_about(ot_eigvalsh(s, m), 0, small);
      expect_about(ot_eigvalsh(s, m), 1, 3 * small);
      expect_about(ot_svdvals(s, m), side - 1, small);
      expect_about(ot_svdvals(s, m), 0, large);
    }
    const double apart[] = {1e20, 0, 0, 0, 2, 1, 0, 1, 2};
    expect_about(ot_eigvalsh(s, bordered(OT_F32, side, apart, 9)), 0, 1);
  }
}

/* After the first, no term changes a running sum. */
TEST(SMALL, a_long_convolution_keeps_its_small_terms) {
  static const ot_dtype dtypes[] = {OT_F32, OT_C64, OT_F64, OT_BF16};
  for (int i = 0; i < rounds(1, COUNT(dtypes)); i++) {
    int64_t taps = rounds(5000, 70000);
    double small = (double)rounding_of(dtypes[i]) / 2;
    ot_tensor *ones = ot_full(s, 1, dtypes[i], OT_LIST(taps + 2));
    array found = fetch(ot_convolve(s, ones, line_of(dtypes[i], taps, 1, small), OT_LIST(0), NULL));
    for (int64_t at = 0; at < 3; at++)
      expect_near(found, at, 1 + (taps - 1) * (long double)small, 1026 * small);
  }
}

TEST(HUGE, convolutions_of_very_many_ones) {
  ot_tensor *ones = ot_full(s, 1, OT_F32, OT_LIST(1 << 25));
  expect_about(ot_convolve(s, ones, ones, OT_LIST(0), NULL), 0, 1 << 25);
  ot_tensor *y = ot_convolve(s, ones, ot_full(s, 1, OT_F32, OT_LIST(3000)), OT_LIST(0), NULL);
  expect_about(ot_min(s, y, OT_ALL_AXES, 0), 0, 3000);
  expect_about(ot_max(s, y, OT_ALL_AXES, 0), 0, 3000);
}
