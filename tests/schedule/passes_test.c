/* Work that takes one pass over its data. Each case counts launches and bytes, and checks the
   values against loops on the host. */
#include "harness/lines.h"

#include <math.h>
#include <string.h>

static array data(shape dims) { return uniform_array(OT_F64, dims, 0.5, 2); }
static ot_tensor *put(array a) { return place(a, ROW_MAJOR); }
static double *at(array a) { return (double *)a.data; }
static ot_tensor *times(double factor, ot_tensor *x) {
  return ot_multiply(s, ot_scalar(s, factor), x);
}
static ot_tensor *plus(double term, ot_tensor *x) { return ot_add(s, ot_scalar(s, term), x); }

static void expect_close(ot_tensor *x, array expected) {
  array found = fetch(x);
  assert_int_equal(found.count, expected.count);
  for (int64_t i = 0; i < found.count; i++)
    expect_near(found, i, at(expected)[i], 1e-12 * (1 + fabs(at(expected)[i])));
}

/* The launches move `elements` of 8 bytes. Merges of partial sums do not count as launches. */
static void expect_passes(int launches, int64_t elements, ot_tensor *const *results,
                          int64_t count) {
  take_trace();
  int64_t before = ot_queue_counter(q, OT_BYTES_MOVED);
  ot_eval(s, results, count);
  int64_t bytes = ot_queue_counter(q, OT_BYTES_MOVED) - before;
  const char *trace = take_trace();
  int found = 0;
  for (const char *line = trace; *line; line = strchr(line, '\n') + 1)
    found += strncmp(line, "merge", 5) != 0;
  if (found != launches || bytes != 8 * elements)
    fail_case("expected %d launches and %lld bytes, got %lld in:\n%s%s", launches,
              8 * (long long)elements, (long long)bytes, trace, ot_scope_message(s));
}

TEST(SMALL, layer_norm_and_rms_norm) {
  for (int centres = 0; centres < 2; centres++) {
    int64_t rows = 5, n = rounds(96, 768);
    array x = data(SHAPE(rows, n)), g = data(SHAPE(n)), expected = zero_array(OT_F64, x.shape);
    for (int64_t i = 0; i < rows * n; i += n) {
      double mean = 0, squares = 0;
      for (int64_t j = 0; j < n && centres; j++)
        mean += at(x)[i + j] / (double)n;
      for (int64_t j = 0; j < n; j++)
        squares += pow(at(x)[i + j] - mean, 2) / (double)n;
      for (int64_t j = 0; j < n; j++)
        at(expected)[i + j] = (at(x)[i + j] - mean) / sqrt(squares + 1e-5) * at(g)[j];
    }
    ot_tensor *t = put(x);
    ot_tensor *spread = centres ? ot_var(s, t, OT_LIST(-1), 0, OT_KEEP_DIMS)
                                : ot_mean(s, ot_square(s, t), OT_LIST(-1), OT_KEEP_DIMS);
    t = centres ? ot_subtract(s, t, ot_mean(s, t, OT_LIST(-1), OT_KEEP_DIMS)) : t;
    ot_tensor *y = ot_multiply(s, ot_divide(s, t, ot_sqrt(s, plus(1e-5, spread))), put(g));
    expect_passes(1, 2 * rows * n + n, &y, 1);
    expect_close(y, expected);
  }
}

TEST(SMALL, a_masked_scaled_softmax) {
  int64_t n = 24;
  array x = data(SHAPE(2, n, n)), mask = zero_array(OT_BOOL, SHAPE(n, n)),
        expected = zero_array(OT_F64, x.shape);
  for (int64_t row = 0; row < 2 * n; row++) {
    double sum = 0;
    for (int64_t j = 0; j <= row % n; j++) {
      mask.data[row % n * n + j] = 1;
      sum += at(expected)[row * n + j] = exp(at(x)[row * n + j] / 8);
    }
    for (int64_t j = 0; j < n; j++)
      at(expected)[row * n + j] /= sum;
  }
  ot_tensor *scores =
      ot_where(s, put(mask), ot_divide(s, put(x), ot_scalar(s, 8)), ot_scalar(s, -INFINITY));
  ot_tensor *y = ot_softmax(s, scores, -1);
  expect_passes(1, 4 * n * n + n * n / 8, &y, 1);
  expect_close(y, expected);
}

TEST(SMALL, adam_has_three_outputs) {
  int64_t n = 1001;
  array w = data(SHAPE(n)), m = data(w.shape), v = data(w.shape), g = data(w.shape);
  ot_tensor *gradient = put(g), *first = ot_add(s, times(0.9, put(m)), times(0.1, gradient));
  ot_tensor *second = ot_add(s, times(0.99, put(v)), times(0.01, ot_square(s, gradient)));
  ot_tensor *weights =
      ot_subtract(s, put(w), ot_divide(s, times(1e-3, first), plus(1e-8, ot_sqrt(s, second))));
  expect_passes(1, 7 * n, OT_TENSORS(first, weights, second));
  for (int64_t i = 0; i < n; i++) {
    at(m)[i] = 0.9 * at(m)[i] + 0.1 * at(g)[i];
    at(v)[i] = 0.99 * at(v)[i] + 0.01 * at(g)[i] * at(g)[i];
    at(w)[i] -= 1e-3 * at(m)[i] / (1e-8 + sqrt(at(v)[i]));
  }
  expect_close(weights, w);
  expect_close(first, m);
  expect_close(second, v);
}

TEST(SMALL, two_updates_and_a_dot_product_in_any_order) {
  for (int first = 0; first < 6; first++) {
    int64_t n = first < 3 ? 300 : rounds(4200, 50001);
    array x = data(SHAPE(n)), p = data(x.shape), r = data(x.shape), ap = data(x.shape),
          a = data((shape){0});
    ot_tensor *alpha = put(a),
              *results[] = {ot_add(s, put(x), ot_multiply(s, alpha, put(p))),
                            ot_subtract(s, put(r), ot_multiply(s, alpha, put(ap))), NULL};
    results[2] = ot_sum(s, ot_multiply(s, results[1], results[1]), OT_ALL_AXES, 0);
    expect_passes(
        1, 6 * n + 2,
        OT_TENSORS(results[first % 3], results[(first + 1) % 3], results[(first + 2) % 3]));
    array rr = zero_array(OT_F64, (shape){0});
    for (int64_t i = 0; i < n; i++) {
      at(x)[i] += *at(a) * at(p)[i];
      *at(rr) += pow(at(r)[i] -= *at(a) * at(ap)[i], 2);
    }
    expect_close(results[0], x);
    expect_close(results[1], r);
    expect_close(results[2], rr);
  }
}

TEST(SMALL, a_periodic_stencil) {
  int64_t rows = 13, n = 20;
  array u = data(SHAPE(rows, n)), expected = zero_array(OT_F64, u.shape);
  ot_tensor *t = put(u), *sum = times(-4, t);
  for (int k = 0; k < 4; k++)
    sum = ot_add(s, sum, ot_roll(s, t, OT_LIST(k % 2 ? 1 : -1), OT_LIST(k / 2)));
  expect_passes(1, 2 * rows * n, &sum, 1);
  for (int64_t i = 0; i < rows; i++)
    for (int64_t j = 0; j < n; j++)
      at(expected)[i * n + j] = at(u)[(i + 1) % rows * n + j] +
                                at(u)[(i + rows - 1) % rows * n + j] + at(u)[i * n + (j + 1) % n] +
                                at(u)[i * n + (j + n - 1) % n] - 4 * at(u)[i * n + j];
  expect_close(sum, expected);
}

TEST(SMALL, forces_from_a_list_of_neighbours) {
  const int64_t counts[] = {6, 20};
  EACH(k, counts) {
    int64_t n = 30;
    array x = data(SHAPE(n, 3)), near = zero_array(OT_I64, SHAPE(n, *k)),
          expected = zero_array(OT_F64, x.shape);
    for (int64_t pair = 0; pair < near.count; pair++) {
      int64_t i = pair / *k, j = ((int64_t *)near.data)[pair] = (i + random_between(1, n - 1)) % n;
      double d[3], r2 = 0;
      for (int c = 0; c < 3; c++)
        r2 += pow(d[c] = at(x)[3 * i + c] - at(x)[3 * j + c], 2);
      for (int c = 0; c < 3; c++)
        at(expected)[3 * i + c] += d[c] / sqrt(r2);
    }
    ot_tensor *t = put(x),
              *d = ot_subtract(s, ot_expand_dims(s, t, 1), ot_take(s, t, put(near), 0));
    ot_tensor *r = ot_sqrt(s, ot_sum(s, ot_square(s, d), OT_LIST(-1), OT_KEEP_DIMS));
    ot_tensor *force = ot_sum(s, ot_divide(s, d, r), OT_LIST(1), 0);
    expect_passes(1, 6 * n + near.count, &force, 1);
    expect_close(force, expected);
  }
}

TEST(SMALL, five_fields_are_packed_mixed_and_unpacked) {
  for (int axis = 0; axis < 2; axis++) {
    int64_t n = 100;
    array fields[5], matrix = data(SHAPE(5, 5));
    ot_tensor *given[5], *mixed[5], *m = put(matrix);
    for (int i = 0; i < 5; i++)
      given[i] = put(fields[i] = data(SHAPE(n)));
    ot_tensor *packed = ot_pack(s, given, 5, axis);
    ot_unpack(s,
              axis ? ot_matmul(s, packed, ot_permute_dims(s, m, OT_LIST(1, 0)), NULL)
                   : ot_matmul(s, m, packed, NULL),
              axis, 5, 0, mixed);
    expect_passes(1, 10 * n + 25, mixed, 5);
    for (int i = 0; i < 5; i++) {
      array expected = zero_array(OT_F64, SHAPE(n));
      for (int64_t j = 0; j < 5 * n; j++)
        at(expected)[j / 5] += at(matrix)[5L * i + j % 5] * at(fields[j % 5])[j / 5];
      expect_close(mixed[i], expected);
    }
  }
}

TEST(SMALL, pad_tile_and_concat_are_loads_and_a_join_is_written_by_its_pieces) {
  array a = data(SHAPE(10)), expected = zero_array(OT_F64, SHAPE(20));
  ot_tensor *x = put(a), *twice = ot_concat(s, OT_TENSORS(x, ot_flip(s, x, OT_ALL_AXES)), 0);
  ot_tensor *sum = ot_add(
      s, ot_add(s, ot_pad(s, x, OT_LIST(3, 7), ot_scalar(s, 9)), ot_tile(s, x, OT_LIST(2))), twice);
  expect_passes(1, 30, &sum, 1);
  for (int i = 0; i < 20; i++)
    at(expected)[i] =
        (i >= 3 && i < 13 ? at(a)[i - 3] : 9) + at(a)[i % 10] + at(a)[i < 10 ? i : 19 - i];
  expect_close(sum, expected);
  ot_tensor *joined = ot_concat(s, OT_TENSORS(times(2, x), plus(1, x)), 0);
  expect_passes(1, 30, &joined, 1);
  for (int i = 0; i < 20; i++)
    at(expected)[i] = i < 10 ? 2 * at(a)[i] : 1 + at(a)[i - 10];
  expect_close(joined, expected);
}

TEST(SMALL, a_value_is_stored_for_a_later_reader_only_if_that_is_cheaper) {
  int64_t n = 500;
  ot_tensor *a = put(data(SHAPE(n))), *b = put(data(SHAPE(n)));
  ot_tensor *cheap = ot_retain(times(2, a)), *dear = ot_add(s, cheap, b);
  ot_tensor *later[] = {ot_negative(s, cheap), ot_negative(s, dear)};
  expect_passes(1, 4 * n, OT_TENSORS(ot_abs(s, dear)));
  expect_passes(1, 2 * n, &later[1], 1);
  expect_passes(1, 3 * n, OT_TENSORS(ot_abs(s, ot_add(s, a, b))));
  ot_release(cheap);
}

TEST(NORMAL, a_small_operand_is_computed_once) {
  int64_t n = is_emulated() || is_on_gpu() ? 1 << 19 : 1 << 12;
  ot_tensor *x = ot_empty(s, OT_F64, OT_LIST(n / 16, 16)), *a = put(data((shape){0})),
            *row = put(data(SHAPE(16)));
  expect_passes(2, 2 * n + 3,
                OT_TENSORS(ot_multiply(s, x, ot_exp(s, ot_divide(s, a, plus(1, a))))));
  expect_passes(2, 2 * n + 48, OT_TENSORS(ot_multiply(s, x, ot_exp(s, row))));
}

TEST(SMALL, the_trace_says_what_moves_and_why) {
  ot_tensor *a = put(data(SHAPE(1000))), *sum = ot_add(s, a, put(data(SHAPE(1000))));
  ot_negative(s, sum);
  take_trace();
  ot_eval(s, OT_TENSORS(ot_exp(s, sum)));
  assert_non_null(strstr(take_trace(), "reads 16 kB, writes 16 kB for ot_exp (asked for), ot_add "
                                       "(cheaper for a later op to read than to compute)"));
}

TEST(SMALL, a_fused_take_reports_a_bad_index_to_its_own_results_alone) {
  const int64_t bad[] = {7, -8, INT64_MAX, INT64_MIN};
  EACH(index, bad)
  for (int is_read = 0; is_read < 2; is_read++) {
    array a = data(SHAPE(7));
    ot_tensor *x = put(a),
              *indices = put(array_of(OT_I64, SHAPE(7), (int64_t[]){0, 6, -7, 1, 2, *index, 3}));
    ot_tensor *taken = ot_negative(s, ot_take(s, x, indices, 0)), *clean = times(1, x);
    taken = is_read ? taken : ot_abs(s, ot_slice(s, taken, 0, 0, 2, 1));
    ot_eval(s, OT_TENSORS(clean, taken));
    expect_bits(clean, a);
    EXPECT_REFUSED(ot_data(s, ot_sum(s, taken, OT_ALL_AXES, 0), 0), "outside axis 0 of size 7");
  }
}
