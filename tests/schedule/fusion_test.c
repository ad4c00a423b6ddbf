/* Fusion never changes a result, and costs what it should. */
#include "harness/operations.h"

#include <string.h>
#include <time.h>

enum { MAX_NODES = 200 };

/* The same graph twice: left pending, and evaluated as each node is made. */
typedef struct {
  ot_tensor *fused[MAX_NODES], *stepped[MAX_NODES];
  int count;
  int64_t side;
} twin_graph;

static int pick(const twin_graph *g) {
  return (int)random_between(g->count > 3 && random_between(0, 2) ? g->count - 3 : 0, g->count - 1);
}

static void add_leaf(twin_graph *g, ot_dtype dtype) {
  const shape shapes[] = {
      DIMS(g->side, g->side), DIMS(g->side, g->side), DIMS(g->side), DIMS(g->side, 1), {0}};
  array a = uniform_array(dtype, shapes[random_between(0, COUNT(shapes) - 1)], -3, 5);
  g->fused[g->count] = g->stepped[g->count] =
      place(a, random_between(0, 2) ? ROW_MAJOR : any_placement());
  g->count++;
}

static ot_tensor *make_node(ot_tensor *const *nodes, const operation *op, const int *picks,
                            ot_dtype dtype, int view, bool evaluates) {
  ot_tensor *operands[3] = {0};
  for (int k = 0; k < 3; k++) {
    ot_tensor *x = ot_cast(s, nodes[picks[k]], dtype);
    if (evaluates)
      ot_eval(s, &x, 1);
    if (k == 0 && view == 0)
      x = ot_flip(s, x, OT_ALL_AXES);
    else if (k == 0 && view == 1 && ot_rank(x) == 2)
      x = ot_permute_dims(s, x, OT_LIST(1, 0));
    operands[k] = x;
  }
  ot_tensor *result = op ? call_operation(op, operands)
                         : ot_where(s, ot_cast(s, operands[2], OT_BOOL), operands[0], operands[1]);
  if (evaluates)
    ot_eval(s, &result, 1);
  return result;
}

/* Ops that show the sign of a NaN are left out, since a NaN's bits are not promised. */
static const operation *random_operation(ot_dtype dtype, int variety) {
  for (;;) {
    const operation *op = &operations[random_between(0, variety - 1)];
    if (takes_dtype(op, dtype) && !strstr("signbit copysign", op->name))
      return op;
  }
}

TEST(SMALL, random_graphs_give_the_same_bits_fused_and_node_by_node) {
  const int varieties[] = {3, 4, 12, operation_count};
  for (int round = 0; round < rounds(9, 400); round++, next_scope()) {
    describe_case("round %d", round);
    twin_graph g = {.side = round % 4 ? random_between(1, rounds(9, 70))
                                      : 8 * random_between(1, rounds(1, 9))};
    ot_dtype dtype = (ot_dtype)random_between(round % 2 ? OT_F16 : OT_I8, OT_C128);
    int size = (int)random_between(3, round % 10 ? 16 : rounds(16, MAX_NODES));
    for (add_leaf(&g, dtype); g.count < size;) {
      if (random_between(0, 9) == 0)
        dtype = (ot_dtype)random_between(OT_I8, OT_C128);
      if (random_between(0, 3) == 0) {
        add_leaf(&g, dtype);
        continue;
      }
      const operation *op =
          random_between(0, 15) ? random_operation(dtype, varieties[round / 2 % 4]) : NULL;
      int picks[] = {pick(&g), pick(&g), pick(&g)}, view = (int)random_between(0, 15);
      g.fused[g.count] = make_node(g.fused, op, picks, dtype, view, false);
      g.stepped[g.count] = make_node(g.stepped, op, picks, dtype, view, true);
      g.count++;
    }
    int outputs = (int)random_between(1, 3);
    ot_eval(s, g.fused + g.count - outputs, outputs);
    for (int i = g.count - outputs; i < g.count; i++)
      expect_values(g.fused[i], fetch(g.stepped[i]));
  }
}

static ot_tensor *numbers(shape dims) {
  return place(uniform_array(OT_F32, dims, 1, 2), ROW_MAJOR);
}

TEST(SMALL, outputs_share_a_launch_and_their_subexpressions) {
  ot_tensor *a = numbers(SHAPE(40)), *b = numbers(SHAPE(40));
  ot_tensor *shared = ot_exp(s, a), *made_again = ot_exp(s, a);
  ot_eval(s, OT_TENSORS(ot_add(s, shared, b), ot_less(s, made_again, b), shared));
  const char *trace = take_trace();
  assert_int_equal(occurrences(trace, "\n"), 1);
  assert_int_equal(occurrences(trace, "=exp("), 1);
  assert_int_equal(occurrences(trace, "=input"), 2);
}

/* A thread's vector may run on into the next row, or past the end. */
TEST(SMALL, operands_of_any_placement_beside_a_dense_one) {
  const shape shapes[] = {DIMS(1027), DIMS(33, 3), DIMS(9, 131), DIMS(5, 7, 2), DIMS(12, 40)};
  EACH(dims, shapes)
  for (int i = 0; i < rounds(2, 2 * PLACEMENTS); i++, next_scope()) {
    ot_dtype dtype = i % 2 ? OT_I16 : OT_I32;
    placement how = rounds(any_placement(), i / 2);
    describe_case("%s of %s, placement %d", shape_text(*dims), ot_dtype_name(dtype), how);
    shape column_dims = *dims;
    int64_t row = dims->dims[dims->rank - 1];
    column_dims.dims[dims->rank - 1] = 1;
    array a = uniform_array(dtype, *dims, -99, 99), b = uniform_array(dtype, *dims, -99, 99),
          column = uniform_array(dtype, column_dims, -99, 99), expected = zero_array(dtype, *dims);
    for (int64_t at = 0; at < a.count; at++)
      set_number(expected, at,
                 get_number(a, at) * get_number(b, at) - get_number(column, at / row));
    expect_bits(ot_subtract(s, ot_multiply(s, place(a, ROW_MAJOR), place(b, how)),
                            place(column, ROW_MAJOR)),
                expected);
  }
}

TEST(SMALL, views_of_pending_results_and_casts_fuse) {
  ot_tensor *sum = ot_add(s, numbers(SHAPE(6, 8)), numbers(SHAPE(8)));
  ot_tensor *view =
      ot_slice(s, ot_permute_dims(s, ot_cast(s, sum, OT_F64), OT_LIST(1, 0)), 0, 7, 0, -2);
  ot_tensor *noise = ot_random_normal(s, 1, 0, OT_F64, OT_LIST(24));
  expect_one_launch(
      ot_multiply(s, ot_reshape(s, view, OT_LIST(2, 2, 6)), ot_reshape(s, noise, OT_LIST(2, 2, 6))),
      "map");
}

/* The collision of a lattice with 27 velocities: every output needs every input. */
TEST(SMALL, a_lattice_update_is_one_launch) {
  enum { VELOCITIES = 27, CELLS = 37 };
  array before[VELOCITIES];
  ot_tensor *f[VELOCITIES], *after[VELOCITIES], *density = ot_scalar(s, 0), *flow = density;
  for (int i = 0; i < VELOCITIES; i++) {
    f[i] = place(before[i] = uniform_array(OT_F64, SHAPE(CELLS), 1, 2), ROW_MAJOR);
    density = ot_add(s, density, f[i]);
    flow = ot_add(s, flow, ot_multiply(s, f[i], ot_scalar(s, i % 3 - 1)));
  }
  ot_tensor *speed = ot_divide(s, flow, density);
  for (int i = 0; i < VELOCITIES; i++) {
    ot_tensor *weight = ot_add(s, ot_scalar(s, 1), ot_multiply(s, speed, ot_scalar(s, i + 0.5)));
    ot_tensor *gap = ot_subtract(s, ot_multiply(s, density, weight), f[i]);
    after[i] = ot_add(s, f[i], ot_multiply(s, gap, ot_scalar(s, 0.7)));
  }
  take_trace();
  ot_eval(s, after, VELOCITIES);
  assert_int_equal(occurrences(take_trace(), "\n"), 1);
  for (int i = 0; i < VELOCITIES; i++) {
    double expected[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
      double sum = 0, moment = 0, own = ((double *)before[i].data)[cell];
      for (int k = 0; k < VELOCITIES; k++) {
        sum += ((double *)before[k].data)[cell];
        moment += ((double *)before[k].data)[cell] * (k % 3 - 1);
      }
      expected[cell] = own + (sum * (1 + moment / sum * (i + 0.5)) - own) * 0.7;
    }
    expect_bits(after[i], array_of(OT_F64, SHAPE(CELLS), expected));
  }
}

static void expect_integer(ot_tensor *x, int64_t value) {
  expect_bits(x, array_of(OT_I64, (shape){0}, &value));
}

static ot_tensor *integer(int64_t value) { return ot_from_host(s, &value, OT_I64, OT_NONE); }

/* Evaluates `x`, and tells whether that took one launch. */
static bool is_one_launch(ot_tensor *x) {
  int64_t before = ot_queue_counter(q, OT_LAUNCHES);
  ot_eval(s, &x, 1);
  return ot_queue_counter(q, OT_LAUNCHES) == before + 1;
}

TEST(SMALL, more_than_128_inputs_are_cut) {
  for (int count = 128; count <= 129; count++) {
    ot_tensor *sum = integer(0);
    for (int i = 1; i < count; i++)
      sum = ot_add(s, sum, integer(i));
    assert_int_equal(is_one_launch(sum), count == 128);
    expect_integer(sum, count * (count - 1) / 2);
  }
}

TEST(SMALL, more_than_64_live_values_are_cut) {
  for (int count = 62; count <= 65; count += 3) {
    ot_tensor *x = integer(3), *terms[65], *total = x;
    for (int i = 0; i < count; i++)
      terms[i] = ot_add(s, x, ot_scalar_int(s, i));
    for (int i = 0; i < 2 * count; i++)
      total = ot_add(s, total, terms[i % count]);
    assert_int_equal(is_one_launch(total), count == 62);
    expect_integer(total, 3 + count * (6 + count - 1));
  }
}

static ot_tensor *sum_of_multiples(ot_tensor *x, int first, int count, int distinct) {
  if (count > 1)
    return ot_add(s, sum_of_multiples(x, first, count / 2, distinct),
                  sum_of_multiples(x, first + count / 2, count - count / 2, distinct));
  ot_tensor *shifted = ot_add(s, x, ot_scalar_int(s, first / distinct));
  return ot_multiply(s, shifted, ot_scalar_int(s, first % distinct));
}

TEST(SMALL, more_than_1024_values_or_256_constants_are_cut) {
  const struct {
    int terms, constants;
    bool fits;
  } cases[] = {{256, 256, true}, {257, 257, false}, {480, 20, true}, {520, 20, false}};
  EACH(c, cases) {
    ot_tensor *sum = sum_of_multiples(integer(3), 0, c->terms, c->constants);
    assert_int_equal(is_one_launch(sum), c->fits);
    int64_t expected = 0;
    for (int64_t i = 0; i < c->terms; i++)
      expected += (3 + i / c->constants) * (i % c->constants);
    expect_integer(sum, expected);
  }
}

static double seconds_for_chain(int length) {
  clock_t start = clock();
  ot_tensor *one = integer(1), *x = integer(0);
  for (int i = 0; i < length; i++)
    x = i % 3 ? ot_add(s, x, one) : ot_maximum(s, x, x);
  expect_integer(x, length - (length + 2) / 3);
  next_scope();
  return (double)(clock() - start) / CLOCKS_PER_SEC;
}

TEST(NORMAL, a_chain_of_a_million_ops_takes_linear_time) {
  double tenth = seconds_for_chain(100000), whole = seconds_for_chain(1000000);
  if (whole > 40 * tenth + 1)
    fail_case("%g s, after %g s for a tenth of it", whole, tenth);
}
