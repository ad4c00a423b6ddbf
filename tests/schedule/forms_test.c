/* Interpreted, prebuilt and specialised kernels give the same bits. The other suites compare each
   with a reference. */
#include "harness/operations.h"
#include "harness/reductions.h"

#include <string.h>

enum { MAX_RESULTS = 128 };

/* Makes pending results from random_bits, and returns their number. */
typedef int program(const void *argument, ot_tensor **results);

typedef struct {
  const char *mode;
  int batch; /* results that are evaluated together. Only one by itself can be prebuilt */
} form;

static ot_queue *outer_queue;
static ot_scope *outer_scope;

/* Puts a queue with this OMPTENSOR_COMPILE in the place of the test's own, until close_queue. */
static void open_queue_for(const char *mode) {
  outer_queue = q;
  outer_scope = s;
  q = open_queue_with(NULL, "OMPTENSOR_COMPILE", mode);
  s = ot_scope_open(q);
}

static void close_queue(void) {
  assert_int_equal(ot_scope_close(s), OT_OK);
  ot_queue_close(q);
  q = outer_queue;
  s = outer_scope;
}

static void compare_forms(program *make, const void *argument, const form *forms, int form_count) {
  uint64_t seed = random_bits();
  array first[MAX_RESULTS];
  for (const form *f = forms; f < forms + form_count; f++) {
    open_queue_for(f->mode);
    seed_random(seed);
    ot_tensor *results[MAX_RESULTS];
    int count = make(argument, results);
    for (int i = 0; i < count; i += f->batch)
      ot_eval(s, results + i, count - i < f->batch ? count - i : f->batch);
    for (int i = 0; i < count; i++)
      if (f == forms)
        first[i] = fetch(results[i]);
      else
        expect_values(results[i], first[i]);
    bool compiles = !strcmp(f->mode, "always");
    assert_int_equal(
        ot_queue_counter(q, compiles ? OT_INTERPRETED_LAUNCHES : OT_SPECIALISED_LAUNCHES), 0);
    close_queue();
  }
  next_scope();
}

/* A small batch leaves a thread room for several elements, and so for halves in pairs. */
static void compare_ops(program *make, ot_dtype dtype) {
  describe_case("%s", ot_dtype_name(dtype));
  bool is_half = dtype == OT_F16 || dtype == OT_BF16;
  const form forms[] = {{"never", 32}, {"never", 1}, {"always", is_half ? 5 : 16}};
  compare_forms(make, &dtype, forms, COUNT(forms));
}

static ot_tensor *edges_and_ordinary(ot_dtype dtype, long double low, long double high) {
  array a = interesting_array(dtype, SHAPE(rounds(67, 1003)));
  array ordinary = uniform_array(dtype, a.shape, low, high);
  for (int64_t i = random_between(0, 1); i < a.count; i += 2)
    memcpy(element_at(a, random_between(0, a.count - 1)), element_at(ordinary, i), a.size);
  return place(a, ROW_MAJOR);
}

static int every_op(const void *argument, ot_tensor **results) {
  ot_dtype dtype = *(const ot_dtype *)argument;
  ot_tensor *x[3];
  for (int k = 0; k < 3; k++)
    x[k] = edges_and_ordinary(dtype, -9, 9);
  int count = 0;
  for (const operation *op = operations; op < operations + operation_count; op++)
    if (takes_dtype(op, dtype))
      results[count++] = call_operation(op, x);
  results[count++] = ot_where(s, edges_and_ordinary(OT_BOOL, 0, 2), x[0], x[1]);
  for (ot_dtype to = OT_BOOL; to <= OT_C128; to++)
    results[count++] = ot_cast(s, x[0], to);
  return count;
}

TEST(SMALL, every_op_and_cast_in_every_dtype) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++)
    compare_ops(every_op, dtype);
}

/* A compiler can tell that these operands are 1, 3 and e, or have no imaginary part. */
static int ops_on_known_values(const void *argument, ot_tensor **results) {
  ot_dtype dtype = *(const ot_dtype *)argument;
  ot_tensor *i = edges_and_ordinary(OT_I32, 0, 9), *real = edges_and_ordinary(OT_F32, -9, 9);
  ot_tensor *one = ot_cast(s, ot_equal(s, i, i), dtype),
            *three = ot_add(s, one, ot_add(s, one, one));
  ot_tensor *known[] = {one, three, ot_exp(s, ot_exp(s, ot_cast(s, ot_imag(s, real), dtype))),
                        ot_cast(s, real, dtype)};
  int count = 0;
  EACH(x, known) {
    results[count++] = ot_tanh(s, *x);
    results[count++] = ot_log(s, *x);
    results[count++] = ot_exp(s, *x);
    results[count++] = ot_rsqrt(s, *x);
  }
  return count;
}

TEST(SMALL, functions_of_values_that_a_compiler_can_work_out) {
  for (ot_dtype dtype = OT_F16; dtype <= OT_C128; dtype++) {
    describe_case("%s", ot_dtype_name(dtype));
    compare_forms(ops_on_known_values, &dtype, (form[]){{"never", 16}, {"always", 16}}, 2);
  }
}

static int every_special_function(const void *argument, ot_tensor **results) {
  static ot_tensor *(*const unary[])(ot_scope *, ot_tensor *) = {
      ot_lgamma,    ot_digamma,    ot_erf,       ot_erfc,       ot_erfinv,    ot_ndtri,
      ot_bessel_i0, ot_bessel_i0e, ot_bessel_i1, ot_bessel_i1e, ot_bessel_j0, ot_bessel_j1,
      ot_bessel_k0, ot_bessel_k0e, ot_bessel_k1, ot_bessel_k1e, ot_bessel_y0, ot_bessel_y1};
  static ot_tensor *(*const binary[])(ot_scope *, ot_tensor *, ot_tensor *) = {
      ot_zeta, ot_igamma, ot_igammac, ot_igamma_der_a, ot_gamma_sample_der_alpha};
  ot_dtype dtype = *(const ot_dtype *)argument;
  ot_tensor *x = edges_and_ordinary(dtype, -1, 12), *a = edges_and_ordinary(dtype, 0, 12),
            *share = edges_and_ordinary(dtype, 0, 1);
  int count = 0;
  EACH(function, unary)
  results[count++] = (*function)(s, *function == ot_erfinv || *function == ot_ndtri ? share : x);
  EACH(function, binary)
  results[count++] = (*function)(s, a, x);
  results[count++] = ot_polygamma(s, ot_floor(s, a), x);
  results[count++] = ot_betainc(s, a, x, share);
  return count;
}

TEST(SMALL, every_special_function_in_every_dtype) {
  for (ot_dtype dtype = OT_F16; dtype <= OT_F64; dtype++)
    compare_ops(every_special_function, dtype);
}

static int generators(const void *argument, ot_tensor **results) {
  ot_dtype dtype = *(const ot_dtype *)argument;
  for (int offset = 0; offset < 2; offset++)
    results[offset] = ot_random_uniform(s, random_bits(), 16 + 3 * offset, dtype, OT_LIST(1001));
  results[2] = ot_linspace(s, -3, 7, 1001, 0, dtype);
  results[3] = dtype_is_complex(dtype) ? ot_random_integers(s, 5, 1, -9, 99, OT_I16, OT_LIST(1001))
                                       : ot_random_normal(s, 5, 1, dtype, OT_LIST(1001));
  return 4;
}

TEST(SMALL, random_numbers_and_positions) {
  for (ot_dtype dtype = OT_F16; dtype <= OT_C128; dtype++) {
    describe_case("%s", ot_dtype_name(dtype));
    compare_forms(generators, &dtype, (form[]){{"never", 1}, {"always", 2}}, 2);
  }
}

/* Half of them allow whole vectors along every axis. */
static shape random_dims(void) {
  shape dims = random_shape(1, 4, rounds(3000, 60000));
  if (random_bits() & 1) {
    dims.rank = (int)random_between(1, 3);
    for (int axis = 0; axis < dims.rank; axis++)
      dims.dims[axis] = 8 * random_between(1, dims.rank == 1 ? 900 : dims.rank == 2 ? 20 : 3);
  }
  for (int axis = 0; axis < dims.rank; axis++)
    dims.dims[axis] += !dims.dims[axis];
  return dims;
}

static ot_tensor *random_leaf(ot_dtype dtype, shape dims, bool may_broadcast) {
  for (int axis = 0; axis < dims.rank && may_broadcast; axis++)
    dims.dims[axis] = random_between(0, 2) ? dims.dims[axis] : 1;
  return place(uniform_array(dtype, dims, -3, 5), random_bits() & 1      ? any_placement()
                                                  : random_between(0, 3) ? ROW_MAJOR
                                                                         : COLUMN_MAJOR);
}

/* Ops that show the sign of a NaN are left out. Cheap ones, which come first, are commoner. */
static ot_tensor *random_op(ot_tensor *const *nodes, int count, ot_dtype dtype) {
  const operation *op;
  do
    op = &operations[random_between(0, random_between(0, 2) ? 3 : operation_count - 1)];
  while (!takes_dtype(op, dtype) || strstr("signbit copysign", op->name));
  ot_tensor *operands[3];
  for (int k = 0; k < 3; k++)
    operands[k] = ot_cast(s, nodes[k ? random_between(0, count - 1) : count - 1], dtype);
  if (!random_between(0, 4))
    operands[1] = ot_scalar_int(s, random_between(1, 3));
  return call_operation(op, operands);
}

static ot_tensor *random_reduction(ot_tensor *x, uint32_t axes) {
  reduction r = {0, axes, 2, false};
  do
    r.kind = (reduction_kind)random_between(0, REDUCTIONS - 1);
  while (!reduces_dtype(r.kind, ot_dtype_of(x)));
  r.axes = r.kind >= ARGMAX ? 1U << random_between(0, ot_rank(x) - 1) : axes;
  return call_reduction(r, x);
}

static int random_graph(const void *argument, ot_tensor **results) {
  enum { MAX_NODES = 14 };
  shape dims = random_dims();
  ot_dtype dtype = (ot_dtype)random_between(random_between(0, 3) ? OT_F16 : OT_I8, OT_C128);
  describe_case("round %d: %s of %s", *(const int *)argument, shape_text(dims),
                ot_dtype_name(dtype));
  ot_tensor *nodes[MAX_NODES] = {NULL};
  int count = 0, leaves = (int)random_between(1, 4),
      size = (int)random_between(leaves + 2, MAX_NODES);
  for (; count < leaves; count++)
    nodes[count] = random_leaf(dtype, dims, count + 1 < leaves && random_bits() & 1);
  for (; count < size; count++)
    nodes[count] = random_op(nodes, count, dtype);
  results[0] = nodes[size - 1];
  results[1] = nodes[size - 2];
  int64_t axis = random_between(0, dims.rank - 1);
  uint32_t axes = random_axes(dims.rank);
  switch (*(const int *)argument % 6) {
  case 0: return 2;
  case 1: {
    destination d = new_destination(ot_dtype_of(results[0]), dims, any_placement());
    ot_assign(s, d.view, results[0]);
    results[0] = d.memory;
    return 1;
  }
  case 2: results[0] = ot_cumulative_sum(s, results[0], axis, random_bits() & OT_REVERSE); return 1;
  case 3:
    results[0] =
        ot_softmax(s, ot_cast(s, results[0], (ot_dtype)random_between(OT_F16, OT_F64)), axis);
    return 1;
  default:
    for (int i = 0; i < 2; i++)
      results[i] = random_reduction(results[i], axes);
    return 1 + *(const int *)argument % 2;
  }
}

TEST(SMALL, random_graphs_with_reductions) {
  for (int round = 0; round < rounds(18, 120); round++)
    compare_forms(random_graph, &round, (form[]){{"never", 2}, {"always", 2}}, 2);
}

static void note_launch(void *trace, const char *line) { strncat(trace, line, 200); }

TEST(SMALL, the_trace_and_the_counters_name_the_form) {
  for (int compiles = 0; compiles < 2; compiles++) {
    char *trace = scratch(1000);
    open_queue_for(compiles ? "always" : "never");
    ot_tensor *x = place(uniform_array(OT_F32, SHAPE(100), 1, 2), ROW_MAJOR);
    ot_queue_trace(q, note_launch, trace);
    ot_eval(s, OT_TENSORS(ot_add(s, x, ot_scalar(s, 2))));
    ot_eval(s, OT_TENSORS(ot_exp(s, ot_add(s, x, x))));
    assert_int_equal(occurrences(trace, "specialised"), 2 * compiles);
    assert_int_equal(occurrences(trace, "prebuilt"), !compiles);
    assert_int_equal(occurrences(trace, "interpreted (OMPTENSOR_COMPILE=never)"), !compiles);
    assert_int_equal(ot_queue_counter(q, OT_SPECIALISED_LAUNCHES), 2 * compiles);
    assert_int_equal(ot_queue_counter(q, OT_INTERPRETED_LAUNCHES), !compiles);
    close_queue();
  }
}

static int rows_and_gathers(const void *argument, ot_tensor **results) {
  int64_t length = *(const int64_t *)argument;
  ot_dtype dtype = OT_F16 + (ot_dtype)(length % 7 % 4);
  ot_tensor *x =
      place(uniform_array(dtype, SHAPE(5, length), -3, 3), length % 5 ? ROW_MAJOR : OFFSET);
  x = ot_add(s, ot_take(s, x, ot_arange_int(s, 4, -5, -1, OT_I16), 0),
             ot_roll(s, ot_chip(s, x, 0, 1), OT_LIST(3), OT_LIST(0)));
  results[0] = ot_divide(s, ot_subtract(s, x, ot_mean(s, x, OT_LIST(1), OT_KEEP_DIMS)),
                         ot_std(s, x, OT_LIST(1), 1, OT_KEEP_DIMS));
  results[1] =
      ot_negative(s, ot_sum(s, ot_cumulative_sum(s, ot_log_softmax(s, x, 1), 1, 0), OT_LIST(1), 0));
  return 2;
}

TEST(SMALL, rows_add_up_in_one_order) {
  const int64_t lengths[] = {3, 17, 64, 200, 771, 2048};
  EACH(length, lengths) {
    describe_case("rows of %lld", (long long)*length);
    compare_forms(rows_and_gathers, length, (form[]){{"never", 1}, {"always", 1}}, 2);
  }
}

/* Its three launches are of the three shells, and the last has patches. */
static ot_status advance_step(ot_scope *t, void *x) {
  ot_assign(t, x, ot_softmax(t, ot_sin(t, x), 1));
  ot_tensor *sums = ot_sum(t, ot_cos(t, x), OT_LIST(0), 0);
  return ot_assign(t, x, ot_add(t, ot_add(t, x, sums), ot_permute_dims(t, x, OT_LIST(1, 0))));
}

TEST(SMALL, replays_move_to_specialised_kernels) {
  open_queue_for("auto");
  array a = uniform_array(OT_F32, SHAPE(40, 40), -1, 1);
  ot_tensor *start = place(a, ROW_MAJOR), *x = place(a, ROW_MAJOR);
  ot_recording *r = ot_record(s, advance_step, x);
  array expected = fetch(x);
  int64_t interpreted = 0;
  assert_true(ot_queue_counter(q, OT_INTERPRETED_LAUNCHES) > 0);
  for (int turn = 0; interpreted != ot_queue_counter(q, OT_INTERPRETED_LAUNCHES); turn++) {
    if (turn > 100000)
      fail_case("no kernel arrived");
    interpreted = ot_queue_counter(q, OT_INTERPRETED_LAUNCHES);
    ot_assign(s, x, start);
    ot_replay(s, r, 1);
    expect_bits(x, expected);
  }
  ot_recording_release(r);
  close_queue();
}

/* A growing cache and a changing time step. */
TEST(SMALL, a_loop_moves_to_one_kernel_whatever_its_sizes_and_scalars) {
  open_queue_for("auto");
  array a = uniform_array(OT_F64, SHAPE(4096), 1, 1);
  ot_tensor *x = place(a, ROW_MAJOR);
  int64_t interpreted = 0;
  for (int step = 0, specialised = 0; specialised < 50; step++) {
    if (step > 1000000)
      fail_case("no kernel arrived");
    ot_scope *turn = ot_scope_open(q);
    int64_t length = 16LL * (1 + step % 256);
    ot_tensor *part = ot_slice(turn, x, 0, 0, length, 1);
    ot_tensor *y =
        ot_add(turn, ot_multiply(turn, ot_abs(turn, part), ot_scalar(turn, step + 0.5)), part);
    double last;
    ot_to_host(turn, ot_chip(turn, (ot_eval(turn, &y, 1), y), 0, -1), &last, sizeof last);
    assert_true(last == step + 1.5);
    assert_int_equal(ot_scope_close(turn), OT_OK);
    interpreted = specialised ? interpreted : ot_queue_counter(q, OT_INTERPRETED_LAUNCHES);
    specialised = (int)ot_queue_counter(q, OT_SPECIALISED_LAUNCHES);
  }
  assert_true(interpreted > 0);
  assert_int_equal(ot_queue_counter(q, OT_INTERPRETED_LAUNCHES), interpreted);
  close_queue();
}
