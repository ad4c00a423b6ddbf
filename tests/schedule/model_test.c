/* Long random programs against an eager model. Every value is a square matrix of i32, whose sums
   and products wrap, so each result is exact. A side of 4 is unrolled, and one of 16 is not. */
#include "../../src/api/dlpack/dlpack_layout.h"
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>

static int side;
#define CELLS (side * side)
#define TALL (side + 2)

enum {
  MAX_SIDE = 16,
  MAX_CELLS = MAX_SIDE * (MAX_SIDE + 2),
  STEPS = 150,
  SCOPES = 4,
  MAX_VALUES = 12
};
enum { MAX_MEMORIES = 4 * STEPS + 8 };

typedef struct {
  uint32_t cells[MAX_CELLS];
  bool sources[MAX_MEMORIES]; /* at least those whose writes can make it stale */
  bool is_imported;
} memory;

typedef struct {
  ot_tensor *tensor;
  int memory, places[MAX_CELLS];
  int scope; /* -1 once that has closed */
  bool is_retained, is_taken;
} value;

static struct {
  memory memories[MAX_MEMORIES];
  value values[MAX_VALUES + 4];
  ot_scope *scopes[SCOPES];
  int memory_count, value_count, scope, open_imports;
} m;

#define S m.scopes[m.scope]
#define EACH_CELL(i) for (int i = 0; i < CELLS; i++)
#define EACH_VALUE(v) for (value *v = m.values; v < m.values + m.value_count; v++)

static uint32_t cell(const value *v, int i) { return m.memories[v->memory].cells[v->places[i]]; }

/* The newer are likelier, which makes chains. */
static value *pick(void) {
  return &m.values[m.value_count - 1 - random_between(0, random_between(0, m.value_count - 1))];
}

static ot_tensor *operand(value *v) {
  v->is_taken = true;
  return v->tensor;
}

static value *add_value(ot_tensor *x, int on_memory) {
  if (!x)
    fail_case("%s", ot_scope_message(S));
  value *v = &m.values[m.value_count++];
  *v = (value){x, on_memory, .scope = m.scope};
  EACH_CELL(i) v->places[i] = i;
  return v;
}

/* `a` and `b` may be NULL. The caller sets the cells. */
static uint32_t *add_result(ot_tensor *x, const value *a, const value *b) {
  memory *made = &m.memories[add_value(x, m.memory_count++)->memory];
  for (int i = 0; i < 2; i++) {
    const value *source = i ? b : a;
    for (int k = 0; source && k < m.memory_count; k++)
      made->sources[k] |= k == source->memory || m.memories[source->memory].sources[k];
  }
  return made->cells;
}

static void drop(value *v) {
  ot_tensor *retained = v->is_retained ? v->tensor : NULL;
  memmove(v, v + 1, (m.values + --m.value_count - v) * sizeof *v);
  ot_release(retained);
}

static void note_kept(const value *v) { memset(m.memories[v->memory].sources, 0, MAX_MEMORIES); }

static void check(const value *v, bool may_be_stale) {
  uint32_t found[MAX_CELLS];
  ot_scope *reader = ot_scope_open(q);
  ot_status status = ot_to_host(reader, v->tensor, found, (size_t)CELLS * sizeof *found);
  if (status != OT_OK && !(may_be_stale && status == OT_STALE))
    fail_case("%s", ot_scope_message(reader));
  ot_scope_close(reader);
  EACH_CELL(i) {
    if (status == OT_OK && found[i] != cell(v, i))
      fail_case("cell %d is %u, not %u\n%s", i, found[i], cell(v, i), take_trace());
  }
}

static bool is_wanted(int which) {
  EACH_VALUE(v) {
    if (v->memory == which && (v->is_retained || !v->is_taken))
      return true;
  }
  return false;
}

/* What a write may have made stale is either stale or right, and is not used again. */
static void note_write(int written) {
  for (int i = m.value_count; i--;) {
    value *v = &m.values[i];
    if (!m.memories[v->memory].sources[written] || is_wanted(v->memory))
      continue;
    if (random_between(0, 1))
      check(v, true);
    drop(v);
  }
}

/* Two windows of a taller matrix, which overlap. */
static void create(void) {
  uint32_t *cells = m.memories[m.memory_count++].cells;
  for (int i = 0; i < TALL * side; i++)
    cells[i] = (uint32_t)random_bits();
  ot_tensor *tall = ot_from_host(S, cells, OT_I32, OT_LIST(TALL, side));
  for (int k = 0; k < 2; k++) {
    int first = (int)random_between(0, TALL - side);
    value *v = add_value(ot_slice(S, tall, 0, first, first + side, 1), m.memory_count - 1);
    EACH_CELL(i) v->places[i] = first * side + i;
  }
}

static void combine_with(value *a, value *b, int how) {
  __auto_type op = how == 0 ? ot_add : how == 1 ? ot_subtract : ot_multiply;
  uint32_t *cells = add_result(op(S, operand(a), operand(b)), a, b);
  EACH_CELL(i) {
    uint32_t x = cell(a, i), y = cell(b, i);
    cells[i] = how == 0 ? x + y : how == 1 ? x - y : x * y;
  }
}

static void combine(void) { combine_with(pick(), pick(), (int)random_between(0, 2)); }

static void scale(void) {
  value *a = pick();
  int factor = 2 * (int)random_between(-2, 2) + 1;
  uint32_t *cells = add_result(ot_multiply(S, ot_scalar_int(S, factor), operand(a)), a, NULL);
  EACH_CELL(i) cells[i] = cell(a, i) * (uint32_t)factor;
}

/* Often with one of its own operands added. */
static void multiply(void) {
  value *a = pick(), *b = pick();
  uint32_t *cells = add_result(ot_matmul(S, operand(a), operand(b), NULL), a, b);
  EACH_CELL(i) {
    for (int k = 0; k < side; k++)
      cells[i] += cell(a, i / side * side + k) * cell(b, k * side + i % side);
  }
  if (random_between(0, 1))
    combine_with(&m.values[m.value_count - 1], random_between(0, 1) ? a : b,
                 (int)random_between(0, 1));
}

static void add_column_sums(void) {
  value *a = pick(), *b = pick();
  ot_tensor *sums = ot_cast(S, ot_sum(S, operand(a), OT_LIST(0), OT_KEEP_DIMS), OT_I32);
  uint32_t *cells = add_result(ot_add(S, sums, operand(b)), NULL, b);
  EACH_CELL(i) {
    cells[i] = cell(b, i);
    for (int row = 0; row < side; row++)
      cells[i] += cell(a, row * side + i % side);
  }
}

static void join(void) {
  value *a = pick(), *b = pick();
  int cut = (int)random_between(0, side);
  ot_tensor *top = ot_slice(S, operand(a), 0, 0, cut, 1);
  uint32_t *cells =
      add_result(ot_concat(S, OT_TENSORS(top, ot_slice(S, operand(b), 0, cut, side, 1)), 0), a, b);
  EACH_CELL(i) cells[i] = cell(i / side < cut ? a : b, i);
}

static void subtract_row_maxima(void) {
  value *a = pick();
  ot_tensor *x = operand(a);
  uint32_t *cells = add_result(ot_subtract(S, x, ot_max(S, x, OT_LIST(1), OT_KEEP_DIMS)), a, NULL);
  EACH_CELL(i) {
    int32_t most = INT32_MIN;
    for (int k = i - i % side; k < i - i % side + side; k++)
      most = (int32_t)cell(a, k) > most ? (int32_t)cell(a, k) : most;
    cells[i] = cell(a, i) - (uint32_t)most;
  }
}

static void roll(void) {
  value *a = pick();
  int down = (int)random_between(0, 1), right = (int)random_between(0, 2);
  uint32_t *cells =
      add_result(ot_roll(S, operand(a), OT_LIST(down, right), OT_LIST(0, 1)), a, NULL);
  EACH_CELL(i) cells[(i / side + down) % side * side + (i + right) % side] = cell(a, i);
}

static void gather(void) {
  value *a = pick(), *b = pick();
  ot_tensor *indices = ot_bitwise_and(S, operand(b), ot_scalar_int(S, side - 1));
  uint32_t *cells = add_result(ot_take_along_axis(S, operand(a), indices, 1), a, b);
  EACH_CELL(i) cells[i] = cell(a, i - i % side + (int)(cell(b, i) % side));
}

/* No write makes it stale, so it has no sources. */
static void copy(void) {
  value *a = pick();
  uint32_t *cells = add_result(ot_copy(S, operand(a)), NULL, NULL);
  EACH_CELL(i) cells[i] = cell(a, i);
}

static void take_view(void) {
  value *a = pick();
  bool transposes = random_between(0, 1);
  ot_tensor *x = operand(a);
  value *v = add_value(
      transposes ? ot_permute_dims(S, x, OT_LIST(1, 0)) : ot_flip(S, x, OT_LIST(1)), a->memory);
  EACH_CELL(i) v->places[i] = a->places[transposes ? i % side * side + i / side : i ^ (side - 1)];
}

typedef struct {
  dl_tensor tensor;
  int64_t dims[2], strides[2];
} import;

static void delete_import(dl_tensor *t) {
  ot_release(t->context);
  m.open_imports--;
  free(t);
}

/* A second tensor on the same memory, which its deleter lets go of. */
static void import_again(void) {
  value *a = pick();
  import *made = malloc(sizeof *made);
  *made = (import){{.major = DL_MAJOR,
                    .context = ot_retain(a->tensor),
                    .deleter = delete_import,
                    .data = ot_data(S, a->tensor, 0),
                    .rank = 2,
                    .code = DL_INT,
                    .bits = 32,
                    .lanes = 1,
                    .dims = made->dims,
                    .strides = made->strides},
                   {side, side},
                   {ot_stride(a->tensor, 0), ot_stride(a->tensor, 1)}};
  ot_queue_dlpack_device(q, &made->tensor.device_type, &made->tensor.device_id);
  m.open_imports++;
  note_kept(a);
  m.memories[a->memory].is_imported = true;
  memcpy(add_value(ot_from_dlpack(S, &made->tensor), a->memory)->places, a->places,
         sizeof a->places);
}

static void assign(void) {
  enum { MOST = 3 };
  int count = (int)random_between(1, random_between(1, MOST)), written[MOST];
  value *to[MOST];
  ot_tensor *destinations[MOST], *sources[MOST];
  uint32_t cells[MOST][MAX_CELLS] = {0};
  for (int k = 0; k < count; k++) {
    value *from = pick();
    destinations[k] = (to[k] = &m.values[random_between(0, m.value_count - 1)])->tensor;
    sources[k] = operand(from);
    EACH_CELL(i) cells[k][i] = cell(from, i);
  }
  if (ot_assign_all(S, destinations, sources, count) != OT_OK)
    fail_case("%s", ot_scope_message(S));
  for (int k = 0; k < count; k++) {
    EACH_CELL(i) m.memories[to[k]->memory].cells[to[k]->places[i]] = cells[k][i];
    note_kept(to[k]);
    written[k] = to[k]->memory;
  }
  for (int k = 0; k < count; k++)
    note_write(written[k]);
}

static void evaluate(void) {
  value *a = pick(), *b = pick();
  ot_eval(S, OT_TENSORS(a->tensor, b->tensor));
  note_kept(a);
  note_kept(b);
}

static void read_back(void) {
  value *v = pick();
  check(v, false);
  note_kept(v);
}

static void wait_for_queue(void) {
  assert_int_equal(ot_queue_wait(q), OT_OK);
  for (int i = 0; i < m.memory_count; i++)
    if (m.memories[i].is_imported)
      note_write(i);
}

static void retain_or_release(void) {
  value *v = pick();
  if (v->scope < 0) {
    drop(v);
  } else if ((v->is_retained = !v->is_retained)) {
    ot_retain(v->tensor);
  } else {
    ot_release(v->tensor);
  }
}

static void close_scope(void) {
  if (ot_scope_status(S) != OT_OK)
    fail_case("%s", ot_scope_message(S));
  assert_int_equal(ot_scope_close(S), OT_OK);
  S = ot_scope_open(q);
  for (int i = m.value_count; i--;) {
    value *v = &m.values[i];
    if (v->scope == m.scope && !v->is_retained)
      drop(v);
    else if (v->scope == m.scope)
      v->scope = -1;
  }
}

static void run_program(int number) {
  static void (*const steps[])(void) = {create,
                                        combine,
                                        combine,
                                        combine,
                                        scale,
                                        scale,
                                        multiply,
                                        multiply,
                                        join,
                                        take_view,
                                        take_view,
                                        assign,
                                        assign,
                                        add_column_sums,
                                        evaluate,
                                        read_back,
                                        close_scope,
                                        close_scope,
                                        import_again,
                                        wait_for_queue,
                                        retain_or_release,
                                        retain_or_release,
                                        subtract_row_maxima,
                                        roll,
                                        gather,
                                        copy};
  memset(&m, 0, sizeof m);
  side = number % 2 ? 4 : MAX_SIDE;
  for (m.scope = 0; m.scope < SCOPES; m.scope++)
    S = ot_scope_open(q);
  for (int step = 0; step < STEPS; step++) {
    describe_case("program %d, step %d", number, step);
    m.scope = (int)random_between(0, SCOPES - 1);
    (m.value_count ? steps[random_between(0, COUNT(steps) - 1)] : create)();
    while (m.value_count > MAX_VALUES)
      drop(&m.values[random_between(0, m.value_count / 2)]);
  }
  for (; m.value_count; drop(m.values))
    check(m.values, false);
  for (m.scope = 0; m.scope < SCOPES; m.scope++)
    assert_int_equal(ot_scope_close(S), OT_OK);
  assert_int_equal(ot_queue_wait(q), OT_OK);
  assert_int_equal(m.open_imports, 0);
}

TEST(SMALL, random_programs_agree_with_an_eager_model) {
  for (int number = 0; number < rounds(2, is_emulated() || is_on_gpu() ? 20 : 300); number++) {
    take_trace();
    run_program(number);
  }
}
