/* Products absorb the scalings and sums around them, whatever else those feed. */
#include "harness/number.h"

#include <stdlib.h>

/* Up to LARGEST, whole numbers and their products are exact in f32. */
enum { SIDE = 3, LARGEST = 2000, MAX_LIVE = 64 };

typedef struct {
  int64_t at[SIDE][SIDE];
} matrix;

/* A tensor, and the value that eager arithmetic gives it. */
typedef struct {
  ot_tensor *tensor;
  matrix expected;
  bool in_open_scope, is_retained;
} tracked;

typedef struct {
  ot_scope *scope;
  ot_dtype dtype;
  tracked live[MAX_LIVE];
  int count;
} graph;

#define EACH_ELEMENT(i, j)                                                                         \
  for (int i = 0; i < SIDE; i++)                                                                   \
    for (int j = 0; j < SIDE; j++)

static array array_of_matrix(ot_dtype dtype, matrix m) {
  array a = zero_array(dtype, SHAPE(SIDE, SIDE));
  EACH_ELEMENT (i, j)
    set_number(a, i * SIDE + j, m.at[i][j]);
  return a;
}

/* By value, since the sign of a zero depends on the order of a sum. */
static void expect_tracked(tracked x) {
  array found = fetch(x.tensor);
  EACH_ELEMENT (i, j)
    if (get_number(found, i * SIDE + j) != x.expected.at[i][j])
      fail_case("[%d, %d] is %Lg, not %lld", i, j, creall(get_number(found, i * SIDE + j)),
                (long long)x.expected.at[i][j]);
}

static tracked leaf(const graph *g) {
  tracked x = {0};
  EACH_ELEMENT (i, j)
    x.expected.at[i][j] = random_between(-2, 2);
  x.tensor = ot_from_host(g->scope, array_of_matrix(g->dtype, x.expected).data, g->dtype,
                          OT_LIST(SIDE, SIDE));
  return x;
}

static tracked product(const graph *g, tracked a, tracked b) {
  tracked x = {ot_matmul(g->scope, a.tensor, b.tensor, NULL)};
  EACH_ELEMENT (i, j)
    for (int k = 0; k < SIDE; k++)
      x.expected.at[i][j] += a.expected.at[i][k] * b.expected.at[k][j];
  return x;
}

static tracked scaled(const graph *g, tracked a) {
  int64_t by = (int64_t[]){-2, -1, 2, 3}[random_between(0, 3)];
  ot_tensor *factor = ot_scalar_int(g->scope, by);
  tracked x = {random_between(0, 1) ? ot_multiply(g->scope, factor, a.tensor)
                                    : ot_multiply(g->scope, a.tensor, factor)};
  EACH_ELEMENT (i, j)
    x.expected.at[i][j] = by * a.expected.at[i][j];
  return x;
}

/* Either one plus or minus the other. */
static tracked combined(const graph *g, tracked first, tracked second) {
  bool swaps = random_between(0, 1), subtracts = !random_between(0, 2);
  tracked a = swaps ? second : first, b = swaps ? first : second;
  tracked x = {(subtracts ? ot_subtract : ot_add)(g->scope, a.tensor, b.tensor)};
  EACH_ELEMENT (i, j)
    x.expected.at[i][j] = a.expected.at[i][j] + (subtracts ? -1 : 1) * b.expected.at[i][j];
  return x;
}

static tracked transposed(const graph *g, tracked a) {
  tracked x = {ot_permute_dims(g->scope, a.tensor, OT_LIST(1, 0))};
  EACH_ELEMENT (i, j)
    x.expected.at[i][j] = a.expected.at[j][i];
  return x;
}

/* A row, which `combined` broadcasts. */
static tracked column_sums(const graph *g, tracked a) {
  tracked x = {ot_sum(g->scope, a.tensor, OT_LIST(0), 0)};
  EACH_ELEMENT (i, j)
    for (int k = 0; k < SIDE; k++)
      x.expected.at[i][j] += a.expected.at[k][j];
  return x;
}

/* Mostly one of the newest, so that a value often meets its own operands. */
static tracked *pick(graph *g) {
  int first = g->count > 2 && random_between(0, 3) ? g->count - 2 : 0;
  return &g->live[random_between(first, g->count - 1)];
}

static tracked operand(graph *g) {
  tracked x = *pick(g);
  return random_between(0, 7) ? x : transposed(g, x);
}

static tracked perhaps_scaled(const graph *g, tracked x) {
  return random_between(0, 2) ? x : scaled(g, x);
}

static tracked random_result(graph *g) {
  tracked a = operand(g), b = operand(g), c = operand(g);
  switch (random_between(0, 7)) {
  case 0: return product(g, a, b);
  case 1:
  case 2: return scaled(g, a);
  case 3: return combined(g, a, b);
  case 4: return combined(g, perhaps_scaled(g, product(g, a, b)), column_sums(g, c));
  default: {
    tracked term = perhaps_scaled(g, product(g, a, b));
    return combined(g, term, perhaps_scaled(g, c));
  }
  }
}

static bool is_small(matrix m) {
  EACH_ELEMENT (i, j)
    if (llabs(m.at[i][j]) > LARGEST)
      return false;
  return true;
}

static void keep(graph *g, tracked x) {
  if (is_small(x.expected))
    g->live[g->count++] = (tracked){x.tensor, x.expected, .in_open_scope = true};
}

static void forget_dead(graph *g) {
  int kept = 0;
  for (int i = 0; i < g->count; i++)
    if (g->live[i].in_open_scope || g->live[i].is_retained)
      g->live[kept++] = g->live[i];
  g->count = kept;
}

static void set_retained(tracked *x, bool is_retained) {
  if (is_retained && !x->is_retained)
    ot_retain(x->tensor);
  if (!is_retained && x->is_retained)
    ot_release(x->tensor);
  x->is_retained = is_retained;
}

static void replace_scope(graph *g) {
  set_retained(&g->live[g->count - 1], true);
  assert_int_equal(ot_scope_close(g->scope), OT_OK);
  g->scope = ot_scope_open(q);
  for (int i = 0; i < g->count; i++)
    g->live[i].in_open_scope = false;
}

/* The retains keep what was made from the destination from going stale. */
static void assign_result(graph *g) {
  tracked source = random_result(g), *destination = pick(g);
  if (!is_small(source.expected))
    return;
  for (int i = 0; i < g->count; i++)
    ot_retain(g->live[i].tensor);
  assert_int_equal(ot_assign(g->scope, destination->tensor, source.tensor), OT_OK);
  destination->expected = source.expected;
  for (int i = 0; i < g->count; i++)
    ot_release(g->live[i].tensor);
}

static void take_step(graph *g) {
  switch (g->count ? random_between(0, 15) : 0) {
  case 0: keep(g, leaf(g)); break;
  case 1: set_retained(pick(g), true); break;
  case 2: set_retained(pick(g), false); break;
  case 3:
  case 4: replace_scope(g); break;
  case 5: expect_tracked(*pick(g)); break;
  case 6: assign_result(g); break;
  default: keep(g, random_result(g));
  }
  forget_dead(g);
}

TEST(SMALL, random_graphs_of_products_match_eager_arithmetic) {
  const ot_dtype dtypes[] = {OT_F32, OT_F64, OT_I64, OT_C64};
  for (int round = 0; round < rounds(40, 1000); round++, next_scope()) {
    describe_case("round %d", round);
    graph g = {ot_scope_open(q), dtypes[round % COUNT(dtypes)]};
    for (int steps = (int)random_between(4, 24); steps--;)
      take_step(&g);
    while (g.count--) {
      expect_tracked(g.live[g.count]);
      set_retained(&g.live[g.count], false);
    }
    assert_int_equal(ot_scope_close(g.scope), OT_OK);
  }
}

/* w @ a + w, where w = 5 * (a + a), and nothing but w holds a + a. */
static ot_tensor *product_plus_its_operand(void) {
  ot_tensor *a = ot_full(s, 1, OT_F32, OT_LIST(2, 2));
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *w = ot_multiply(s, ot_scalar(s, 5), ot_add(inner, a, a));
  assert_int_equal(ot_scope_close(inner), OT_OK);
  return ot_add(s, ot_matmul(s, w, a, NULL), w);
}

TEST(SMALL, a_scaled_addend_may_be_an_operand_of_the_product) {
  array thirty = uniform_array(OT_F32, SHAPE(2, 2), 30, 30);
  expect_bits(product_plus_its_operand(), thirty);
  destination d = new_destination(OT_F32, SHAPE(2, 2), PITCHED);
  ot_assign(s, d.view, product_plus_its_operand());
  expect_written(&d, thirty);
}
