/* Each elementwise op, in each dtype, against its definition. */
#include "harness/operations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EACH_OPERATION(op)                                                                         \
  for (const operation *(op) = operations; (op) < operations + operation_count; (op)++)

static bool is(const operation *op, const char *name) { return !strcmp(op->name, name); }

static number reference(const operation *op, const array *in, int64_t i) {
  number a = get_number(in[0], i), b = get_number(in[op->operands > 1], i);
  if (dtype_is_complex(in->dtype))
    return op->of_complex(a, b);
  return op->of_reals(creall(a), creall(b), creall(get_number(in[op->operands - 1], i)), in->dtype);
}

static void check_integers(const operation *op, const array *in, ot_tensor *result) {
  array expected = zero_array(dtype_of_result(op, in->dtype), in->shape);
  for (int64_t i = 0; i < in->count; i++) {
    wide x[3] = {0};
    for (int k = 0; k < op->operands; k++)
      x[k] = (wide)creall(get_number(in[k], i));
    set_wrapped(expected, i,
                op->of_integers(x[0], x[1], x[2], in->dtype == OT_BOOL ? 1 : 8 * (int)in->size));
  }
  expect_bits(result, expected);
}

/* `exact` has 64 bits, so a tie in it may hide a nearer side: half an ulp, and a hair, is correct.
 */
static bool is_close(long double found, long double exact, long double rounded, long double unit,
                     double ulps, bool zeros_have_signs) {
  if (isnan(exact) || isnan(found))
    return isnan(exact) && isnan(found);
  if (exact == 0 && found == 0)
    return !zeros_have_signs || !signbit(exact) == !signbit(found);
  return found == rounded || fabsl(found - exact) <= fmax(ulps, 0.5 + 0x1p-10) * unit;
}

/* Where the result is the small difference of larger terms, the error is that of the terms. */
static long double error_scale(const operation *op, const array *in, int64_t i, number exact) {
  number a = get_number(in[0], i), b = get_number(in[op->operands > 1], i);
  if (is(op, "logaddexp"))
    return fmaxl(cabsl(exact), fminl(1, fminl(cabsl(a), cabsl(b))));
  if (is(op, "pow") && dtype_is_complex(in->dtype) && a != 0)
    return cabsl(exact) * fmaxl(1, cabsl(b * clogl(a)));
  return fmaxl(isfinite(creall(exact)) ? fabsl(creall(exact)) : 0,
               isfinite(cimagl(exact)) ? fabsl(cimagl(exact)) : 0);
}

static void check_floats(const operation *op, const array *in, ot_tensor *result) {
  array rounded = zero_array(dtype_of_result(op, in->dtype), in->shape), found = fetch(result);
  expect_shape(result, rounded.dtype, in->shape);
  bool complex_input = dtype_is_complex(in->dtype);
  double ulps = complex_input ? 4 : op->ulps;
  for (int64_t i = 0; i < in->count; i++) {
    number exact = reference(op, in, i), got = get_number(found, i);
    set_number(rounded, i, exact);
    number nearest = get_number(rounded, i);
    long double unit =
        rounded.dtype == OT_BOOL ? 0 : unit_in_last_place(in->dtype, error_scale(op, in, i, exact));
    if (!is_close(creall(got), creall(exact), creall(nearest), unit, ulps, !complex_input) ||
        !is_close(cimagl(got), cimagl(exact), cimagl(nearest), unit, ulps, false)) {
      number a = get_number(in[0], i), b = get_number(in[op->operands > 1], i);
      report_mismatch(
          "(%.17Lg%+.17Lgi, %.17Lg%+.17Lgi) gives %.17Lg%+.17Lgi, expected %.17Lg%+.17Lgi",
          creall(a), cimagl(a), creall(b), cimagl(b), creall(got), cimagl(got), creall(exact),
          cimagl(exact));
      return;
    }
  }
}

static void check(const operation *op, const array *in, placement how) {
  describe_case("%s of %s", op->name, ot_dtype_name(in->dtype));
  ot_tensor *operands[3] = {0};
  for (int k = 0; k < op->operands; k++)
    operands[k] = place(in[k], how);
  (dtype_is_float(in->dtype) ? check_floats : check_integers)(op, in, call_operation(op, operands));
  next_scope();
}

/* Complex arithmetic is the plain formula, which does not recover from overflow. */
static array input_for(ot_dtype dtype, int64_t count) {
  if (!dtype_is_complex(dtype))
    return interesting_array(dtype, SHAPE(count));
  array a = uniform_array(dtype, SHAPE(count), -1, 1);
  for (int64_t i = 0; i < count; i++) {
    number z = get_number(a, i);
    set_number(a, i,
               (i % 5 == 0) + ldexpl(creall(z), (int)random_between(-12, 3)) +
                   ldexpl(cimagl(z), (int)random_between(-12, 3)) * I);
  }
  return a;
}

TEST(SMALL, every_op_in_every_dtype) {
  EACH_OPERATION(op) {
    for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++) {
      int64_t count = rounds(dtype_is_complex(dtype) ? 9 : 55, 3001);
      array in[] = {input_for(dtype, count), input_for(dtype, count), input_for(dtype, count)};
      ot_tensor *x = ot_empty(s, dtype, OT_LIST(1));
      if (takes_dtype(op, dtype))
        check(op, in, ROW_MAJOR);
      else
        EXPECT_REFUSED(call_operation(op, (ot_tensor *[]){x, x, x}), "but must be one of");
    }
  }
}

TEST(NORMAL, all_65536_inputs_of_each_one_argument_op) {
  EACH_OPERATION(op) {
    for (ot_dtype half = OT_F16; half <= OT_BF16 && op->operands == 1 && op->of_reals; half++) {
      array all = every_half(half);
      check(op, &all, ROW_MAJOR);
    }
  }
}

/* f32 has more than twice f16's digits, so its quotient rounds to the correct one. */
static void check_f16_quotients(int64_t divisor_step) {
  ot_tensor *a = place(every_half(OT_F16), ROW_MAJOR);
  ot_tensor *b = ot_reshape(s, ot_slice(s, a, 0, 0, 65536, divisor_step), OT_LIST(-1, 1));
  ot_tensor *found = ot_divide(s, a, b),
            *wanted =
                ot_cast(s, ot_divide(s, ot_cast(s, a, OT_F32), ot_cast(s, b, OT_F32)), OT_F16);
  ot_tensor *same = ot_logical_and(s, ot_equal(s, found, wanted),
                                   ot_equal(s, ot_signbit(s, found), ot_signbit(s, wanted)));
  ot_tensor *right = ot_where(s, ot_isnan(s, wanted), ot_isnan(s, found), same);
  assert_int_equal(get_number(fetch(ot_count_nonzero(s, right, OT_ALL_AXES, 0)), 0),
                   ot_size(found));
}

/* The divisors include 0, an infinity, NaN, and some whose quotients can be ties. */
TEST(NORMAL, f16_quotients_round_correctly) { check_f16_quotients(1536); }
TEST(HUGE, every_f16_quotient_rounds_correctly) { check_f16_quotients(1); }

/* The step is a prime near 2^15. In f64, every other element has an exponent near zero. */
TEST(NORMAL, each_one_argument_op_across_every_exponent) {
  EACH_OPERATION(op) {
    for (ot_dtype dtype = OT_F32; dtype <= OT_F64 && op->operands == 1 && op->of_reals; dtype++) {
      array spread = zero_array(dtype, SHAPE(UINT32_MAX / 32749 / (dtype == OT_F64 ? 4 : 1)));
      for (int64_t i = 0; i < spread.count; i++)
        if (dtype == OT_F32)
          ((uint32_t *)spread.data)[i] = i * 32749;
        else if (i % 2)
          ((uint64_t *)spread.data)[i] = random_bits();
        else
          set_number(spread, i, ldexpl((int64_t)random_bits(), (int)random_between(-70, -52)));
      check(op, &spread, ROW_MAJOR);
    }
  }
}

TEST(NORMAL, real_ops_on_every_pair_of_edges_and_where_they_bend) {
  static const long double edges[] = {0, -0.0L,   1,     -1,       0.5,       -2,
                                      3, 0x1p-24, 65504, INFINITY, -INFINITY, NAN};
  enum { N = COUNT(edges), PAIRS = N * N };
  EACH_OPERATION(op) {
    for (ot_dtype dtype = OT_F16; dtype <= OT_F64 && op->of_reals; dtype++) {
      array in[3];
      for (int k = 0; k < 3; k++) {
        in[k] = uniform_array(dtype, SHAPE(40, 100), -3, 3);
        for (int i = 0; i < PAIRS; i++)
          set_number(in[k], i, edges[k == 0 ? i / N : (i + k / 2) % N]);
      }
      check(op, in, COLUMN_MAJOR);
    }
  }
}

static void check_complex_functions(array (*make)(ot_dtype)) {
  static const char *const names[] = {
      "abs",  "sqrt", "exp",  "log",   "sin",   "cos",   "tan",   "sinh",  "cosh",    "tanh",
      "asin", "acos", "atan", "asinh", "acosh", "atanh", "isnan", "isinf", "isfinite"};
  EACH_OPERATION(op) {
    EACH(name, names) {
      for (ot_dtype dtype = OT_C64; dtype <= OT_C128 && is(op, *name); dtype++) {
        array z = make(dtype);
        for (int64_t i = 0; i < z.count; i++) {
          number exact = op->of_complex(get_number(z, i), 0);
          /* C leaves open the sign of an infinity that stands beside a NaN. */
          if (isinf(cabsl(exact)) && (isnan(creall(exact)) || isnan(cimagl(exact))))
            set_number(z, i, 1 + I);
        }
        check(op, &z, ROW_MAJOR);
      }
    }
  }
}

static array complex_edges(ot_dtype dtype) {
  bool is_wide = dtype == OT_C128;
  const long double parts[] = {0,
                               1,
                               0.5,
                               2,
                               25,
                               is_wide ? 710 : 89,
                               is_wide ? 1e-300L : 1e-37L,
                               1e-9L,
                               1e10L,
                               is_wide ? 1e300L : 1e37L,
                               INFINITY,
                               NAN};
  enum { N = 2 * COUNT(parts), PAIRS = N * N };
  array z = zero_array(dtype, SHAPE(PAIRS));
  for (int i = 0; i < PAIRS; i++)
    set_number(z, i,
               __builtin_complex(parts[i / N / 2] * (i / N % 2 ? -1 : 1),
                                 parts[i % N / 2] * (i % 2 ? -1 : 1)));
  return z;
}

TEST(NORMAL, complex_functions_on_cuts_at_infinity_and_at_extremes) {
  check_complex_functions(complex_edges);
}

static array complex_spread(ot_dtype dtype) {
  array z = uniform_array(dtype, SHAPE(6000), -1, 1);
  for (int64_t i = 0; i < z.count; i++) {
    int reach = i % 2 ? 8 : dtype == OT_C128 ? 1023 : 127;
    number parts = get_number(z, i);
    set_number(z, i,
               __builtin_complex(ldexpl(creall(parts), (int)random_between(-reach - 20, reach)),
                                 ldexpl(cimagl(parts), (int)random_between(-reach - 20, reach))));
  }
  return z;
}

TEST(NORMAL, complex_functions_across_every_exponent) { check_complex_functions(complex_spread); }

static void check_power(const operation *op, ot_dtype dtype, int halves) {
  describe_case("pow of %s to %g", ot_dtype_name(dtype), halves / 2.0);
  int64_t count = rounds(40, 1500);
  array in[] = {input_for(dtype, count), zero_array(dtype, SHAPE(count))};
  static const long double edges[] = {0, -0.0L, 1, -1, -2, INFINITY, -INFINITY, NAN};
  int range = dtype == OT_F64 ? 1080 : dtype == OT_F16 ? 26 : 152;
  for (int64_t i = 0; i < count; i++) {
    set_number(in[1], i, halves / 2.0);
    /* Results that lie about the ends of the dtype's range. */
    long double exponent = range * (1 - random_between(0, 1000) / 5e3L) * (i % 4 < 2 ? 2 : -2);
    if (dtype_is_float(dtype) && !dtype_is_complex(dtype) && (i < COUNT(edges) || i % 2))
      set_number(in[0], i, i < COUNT(edges) ? edges[i] : exp2l(exponent / (halves + !halves)));
  }
  ot_tensor *e = halves % 2 ? ot_scalar(s, halves / 2.0) : ot_scalar_int(s, halves / 2);
  ot_tensor *result = ot_pow(s, place(in[0], ROW_MAJOR), e);
  take_trace();
  (dtype_is_float(dtype) ? check_floats : check_integers)(op, in, result);
  if (halves == 4 || halves == 6 || (abs(halves) == 1 && !dtype_is_complex(dtype)))
    assert_null(strstr(take_trace(), "=pow"));
  next_scope();
}

TEST(SMALL, small_scalar_powers_are_products_with_the_edges_of_pow) {
  const operation *op = operations;
  while (!is(op, "pow"))
    op++;
  const ot_dtype dtypes[] = {OT_I8, OT_I64, OT_F16, OT_BF16, OT_F32, OT_F64, OT_C64};
  int reach = rounds(4, 34);
  EACH(dtype, dtypes) {
    for (int halves = -reach; halves <= reach; halves++)
      if (halves % 2 == 0 || dtype_is_float(*dtype))
        check_power(op, *dtype, halves);
  }
}

TEST(SMALL, half_fma_rounds_once) {
  /* The product is a tie, which an addend far below f64's precision must break. */
  array a = uniform_array(OT_BF16, SHAPE(2), 1.0625, 1.0625), c = zero_array(OT_BF16, SHAPE(2));
  set_number(c, 0, 0x1p-100);
  set_number(c, 1, -0x1p-100);
  ot_tensor *x = place(a, ROW_MAJOR);
  expect_bits(ot_fma(s, x, x, place(c, ROW_MAJOR)),
              array_of(OT_BF16, SHAPE(2), (uint16_t[]){0x3f91, 0x3f90}));
}

TEST(SMALL, a_shift_sees_all_64_bits_of_its_count) {
  int64_t counts[] = {0, 3, 63, 64, (int64_t)1 << 32, ((int64_t)1 << 32) + 3, INT64_MIN, -1};
  int64_t left[COUNT(counts)] = {25, 200, INT64_MIN}, right[COUNT(counts)] = {25, 3};
  const ot_dtype dtypes[] = {OT_I64, OT_U64};
  EACH(dtype, dtypes) {
    shape dims = SHAPE(COUNT(counts));
    ot_tensor *x = place(uniform_array(*dtype, dims, 25, 25), ROW_MAJOR),
              *by = place(array_of(*dtype, dims, counts), ROW_MAJOR);
    expect_bits(ot_bitwise_left_shift(s, x, by), array_of(*dtype, dims, left));
    expect_bits(ot_bitwise_right_shift(s, x, by), array_of(*dtype, dims, right));
  }
}

TEST(SMALL, where_in_every_dtype) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++) {
    shape dims = SHAPE(3, 37);
    array condition = random_array(OT_BOOL, dims), a = random_array(dtype, dims),
          b = random_array(dtype, SHAPE(37));
    ot_tensor *result =
        ot_where(s, place(condition, ROW_MAJOR), place(a, PITCHED), place(b, OFFSET));
    for (int64_t i = 0; i < a.count; i++)
      if (!condition.data[i])
        memcpy(element_at(a, i), element_at(b, i % 37), a.size);
    expect_bits(result, a);
  }
}

TEST(NORMAL, expressions_and_assignments_from_eigens_tests) {
  for (ot_dtype dtype = OT_F16; dtype <= OT_F32; dtype++)
    for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++, next_scope()) {
      shape dims = SHAPE(72, 53, 97);
      array a = uniform_array(dtype, dims, -1, 1), b = uniform_array(dtype, dims, -1, 1);
      array c = uniform_array(dtype, dims, -1, 1), sum = zero_array(dtype, dims);
      ot_tensor *x = place(a, how), *y = place(b, how), *product = ot_multiply(s, y, place(c, how));
      for (int64_t i = 0; i < a.count; i++) {
        set_number(sum, i, get_number(b, i) * get_number(c, i));
        set_number(sum, i, creall(get_number(a, i)) + creall(get_number(sum, i)));
      }
      ot_tensor *fused = ot_add(s, x, product);
      expect_one_launch(fused, "map");
      expect_values(fused, sum);
      ot_eval(s, &product, 1);
      destination unaligned = new_destination(dtype, dims, OFFSET);
      ot_assign(s, unaligned.view, ot_add(s, x, product));
      expect_values(unaligned.view, sum);
      ot_tensor *flat = ot_empty(s, dtype, OT_LIST(72 * 53 * 100));
      ot_tensor *slice = ot_slice(s, ot_reshape(s, flat, OT_LIST(72, 53, 100)), 2, 1, 98, 1);
      ot_assign(s, slice, ot_scalar(s, -0.0));
      ot_assign(s, slice, ot_add(s, slice, fused));
      expect_values(slice, sum);
    }
}

TEST(SMALL, half_functions_in_place) {
  ot_tensor *(*const functions[])(ot_scope *, ot_tensor *) = {ot_abs, ot_exp, ot_log, ot_log1p,
                                                              ot_expm1};
  EACH(function, functions) {
    ot_tensor *x = place(uniform_array(OT_F16, SHAPE(101), 0, 4), OFFSET);
    array expected = fetch((*function)(s, x));
    take_trace();
    ot_assign(s, x, (*function)(s, x));
    assert_string_equal(strchr(take_trace(), '\n'), "\n");
    expect_bits(x, expected);
  }
}

TEST(SMALL, sequences) {
  expect_bits(ot_arange(s, 1, 2.1, 0.5, OT_F32), array_of(OT_F32, SHAPE(3), (float[]){1, 1.5F, 2}));
  expect_bits(ot_arange(s, 1, 0, 1, OT_F32), zero_array(OT_F32, SHAPE(0)));
  expect_bits(ot_arange_int(s, 5, -4, -3, OT_I8), array_of(OT_I8, SHAPE(3), (int8_t[]){5, 2, -1}));
  expect_bits(ot_arange_int(s, INT64_MIN, INT64_MAX, INT64_MAX, OT_I64),
              array_of(OT_I64, SHAPE(3), (int64_t[]){INT64_MIN, -1, INT64_MAX - 1}));
  expect_bits(ot_linspace(s, 0, 1, 4, OT_EXCLUSIVE, OT_F64),
              array_of(OT_F64, SHAPE(4), (double[]){0, 0.25, 0.5, 0.75}));
  expect_bits(ot_linspace(s, 3, 9, 1, 0, OT_I32), array_of(OT_I32, SHAPE(1), &(int32_t){3}));
  expect_bits(ot_chip(s, ot_linspace(s, 0, 1, 50, 0, OT_F64), 0, -1),
              array_of(OT_F64, (shape){0}, &(double){1}));
  ot_tensor *far = ot_slice(s, ot_arange_int(s, 0, (int64_t)1 << 40, 1, OT_I64), 0, -2, OT_END, 1);
  expect_bits(ot_copy(s, far), array_of(OT_I64, SHAPE(2), (int64_t[]){0xfffffffffe, 0xffffffffff}));
  expect_bits(ot_linspace(s, -0x1p1023, 0x1p1023, 5, 0, OT_F64),
              array_of(OT_F64, SHAPE(5), (double[]){-0x1p1023, -0x1p1022, 0, 0x1p1022, 0x1p1023}));
  expect_bits(ot_arange(s, -0x1.8p1023, 0x1.8p1023, 0x1p1023, OT_F64),
              array_of(OT_F64, SHAPE(3), (double[]){-0x1.8p1023, -0x1p1022, 0x1p1022}));
  expect_bits(ot_linspace(s, 0, 0x1p-1073, 4, 0, OT_F64),
              array_of(OT_F64, SHAPE(4), (double[]){0, 0x1p-1074, 0x1p-1074, 0x1p-1073}));
  expect_bits(ot_arange(s, 0, 1e-300, 1e300, OT_F64), zero_array(OT_F64, SHAPE(1)));
  EXPECT_REFUSED(ot_arange(s, 0, 1, 0, OT_F32), "cannot be counted");
  EXPECT_REFUSED(ot_arange(s, 0, NAN, 1, OT_F32), "cannot be counted");
  EXPECT_REFUSED(ot_arange_int(s, 0, 1, 0, OT_I8), "cannot be counted");
  EXPECT_REFUSED(ot_arange_int(s, 0, 130, 1, OT_I8), "129 is out of range for i8");
  EXPECT_REFUSED(ot_linspace(s, 0, 1, -1, 0, OT_F32), "negative");
}

TEST(SMALL, operands_must_agree) {
  expect_shape(ot_add(s, ot_scalar_int(s, 1), ot_scalar_int(s, 2)), OT_I64, (shape){0});
  expect_shape(ot_add(s, ot_scalar_int(s, 1), ot_scalar(s, 2)), OT_F64, (shape){0});
  expect_shape(ot_add(s, ot_empty(s, OT_U8, OT_LIST(0, 1)), ot_empty(s, OT_U8, OT_LIST(3))), OT_U8,
               SHAPE(0, 3));
  EXPECT_REFUSED(ot_add(s, ot_empty(s, OT_I8, OT_NONE), ot_empty(s, OT_F32, OT_NONE)),
                 "ot_add: a is i8 and b is f32");
  EXPECT_REFUSED(ot_add(s, ot_empty(s, OT_I8, OT_LIST(2)), ot_empty(s, OT_I8, OT_LIST(3))),
                 "(2) and (3) do not broadcast");
  EXPECT_REFUSED(ot_add(s, ot_empty(s, OT_I8, OT_NONE), ot_scalar(s, 1)), "cannot be i8");
  EXPECT_REFUSED(ot_add(s, ot_scalar_int(s, 200), ot_empty(s, OT_I8, OT_NONE)),
                 "200 is out of range");
  EXPECT_REFUSED(ot_greater(s, ot_scalar(s, 1), NULL), "ot_greater: b is NULL");
  EXPECT_REFUSED(ot_where(s, ot_scalar(s, 1), ot_scalar(s, 1), ot_scalar(s, 1)),
                 "the condition is f64");
}
