#include "schedule/extra_outputs.h"
#include "schedule/lower.h"
#include "schedule/lower_reduction.h"
#include "schedule/outputs.h"

#include <math.h>
#include <string.h>

enum {
  MAX_READERS = 16,  /* the newest so many are looked at */
  MAX_RECURRING = 8, /* values that a launch carries for a loop */
  MIN_HISTORY = 8    /* values, of a small result that is worth a launch of its own */
};

/* A value that is computed twice is likely in a loop, whose own ops leave little time for more. */
static const double LOOP_WEIGHT = 8;

/* What it would take to compute a value again, given the launch's outputs. */
typedef struct {
  __uint128_t inputs;
  float bytes, instructions; /* an element. The bytes are those of the outputs that it reads */
} effort;

typedef struct {
  builder *b;
  bool is_write;
  double elements, budget; /* in bytes, for the values that are stored on a guess */
  int known;               /* so many values have their effort */
  bool is_stored[MAX_VALUES];
  effort efforts[MAX_VALUES];
  /* For a result's last visit: it stays pending after the launch, for the program to use again. */
  bool lasts[MAX_VISITS];
} chooser;

static effort effort_of(const chooser *c, int value) {
  if (c->is_stored[value])
    return (effort){0, (float)dtype_size(c->b->f.e.values[value].dtype), 0};
  return c->efforts[value];
}

static void add_effort(effort *total, effort more) {
  total->inputs |= more.inputs;
  total->bytes += more.bytes;
  total->instructions += more.instructions;
}

static void find_efforts(chooser *c, int end) {
  const expression *e = &c->b->f.e;
  for (; c->known < end; c->known++) {
    const value *v = &e->values[c->known];
    effort own = {v->op <= OP_GATHER ? (__uint128_t)1 << place_of_leaf(v) : 0, 0, 0};
    for (int k = 0; k < operations[v->op].operands; k++) {
      effort operand = effort_of(c, v->operands[k]);
      if (!k || v->operands[k] != v->operands[0])
        add_effort(&own, operand);
    }
    ot_dtype reads = v->op > OP_CONSTANT ? e->values[v->operands[0]].dtype : v->dtype;
    own.instructions += v->op == OP_INPUT ? 0 : (float)op_cost(v->op, reads);
    c->efforts[c->known] = own;
  }
}

static double bytes_of_inputs(const chooser *c, __uint128_t inputs) {
  const expression *e = &c->b->f.e;
  double bytes = 0;
  for (int i = 0; i < e->input_count; i++) {
    const expression_input *in = &e->inputs[i];
    if (inputs >> i & 1 && in->op == OP_INPUT)
      bytes += dtype_size(in->dtype) * (in->index_step ? c->elements / CACHED_LOADS_A_LOAD : 0) +
               dtype_size(in->dtype) * (double)own_elements(&e->shape, in->map.strides);
  }
  return bytes;
}

/* The visits that have each element of a result once. */
typedef struct {
  int count;
  const visit *visits[MAX_STORES];
} cover;

static bool can_be_stored(const builder *b, const visit *v) {
  uint32_t idle = idle_axes(b, &v->map);
  return !v->map.term_count && (!idle || idle == b->f.e.row_axes);
}

static bool find_cover(const builder *b, const visit *last, cover *found) {
  int64_t offsets[MAX_STORES], count = element_count(&last->result->producer->layout);
  int room = MAX_STORES - b->f.e.output_count;
  const int64_t *strides = last->map.affine.strides;
  found->count = 0;
  bool may_join = true;
  for (const visit *v = last; v && room; v = earlier_visit(b, v)) {
    const index_map *map = &v->map.affine;
    if (can_be_stored(b, v) &&
        covers_once(shape_of(b), map->strides, &(int64_t){map->offset}, 1, count)) {
      *found = (cover){1, {v}};
      return true;
    }
    may_join &= found->count < room && can_be_stored(b, v) &&
                same_strides(map->strides, strides, shape_of(b));
    if (may_join) {
      offsets[found->count] = map->offset;
      found->visits[found->count++] = v;
    }
  }
  return may_join && found->count &&
         covers_once(shape_of(b), strides, offsets, found->count, count);
}

/* Its ops count `times` over. */
static double bytes_to_recompute(chooser *c, const cover *all, double times) {
  effort total = {0};
  for (int i = 0; i < all->count; i++) {
    find_efforts(c, all->visits[i]->value + 1);
    add_effort(&total, effort_of(c, all->visits[i]->value));
  }
  return bytes_of_inputs(c, total.inputs) +
         (total.bytes + worth_in_bytes(c->b, times * total.instructions)) * c->elements;
}

static void store(chooser *c, const cover *all, const char *why) {
  storage *st = all->visits[0]->result;
  output_role role = {.result = st, .source = st, .errors = &st->deferred, .why = why};
  for (int i = 0; i < all->count; i++) {
    const visit *v = all->visits[i];
    add_output(c->b, v->value, st->producer->dtype, &v->map.affine, role);
    c->is_stored[v->value] = true;
  }
}

/* The pending nodes that read a result. */
typedef struct {
  bool has_new;     /* one that no launch has computed, or there are none */
  bool has_outside; /* such a one, which this launch does not compute either */
  bool has_unfused; /* such a one, which can only read memory */
  bool has_lasting; /* one in this launch that lasts */
} readers;

static bool is_in_launch(builder *b, const storage *st) {
  if (last_visit(b, st) || st->notes.is_running)
    return true;
  for (int i = 0; i < b->f.e.output_count; i++)
    if (b->roles[i].source == st)
      return true;
  return false;
}

static readers find_readers(const chooser *c, const storage *st) {
  readers found = {.has_new = !st->uses};
  int left = MAX_READERS;
  for (const use *u = st->uses; u && left--; u = u->next) {
    const storage *reader = u->reader->kind->has_several_outputs ? NULL : u->reader->outputs[0];
    if (reader && reader->notes.computed > 0)
      continue;
    found.has_new = true;
    const visit *inside = reader ? last_visit(c->b, reader) : NULL;
    found.has_lasting |= inside && c->lasts[inside - c->b->visits];
    if (reader && (is_in_launch(c->b, reader) ||
                   (c->is_write && reader->notes.doomed == st->queue->evaluation)))
      continue;
    found.has_outside = true;
    found.has_unfused |= !reader || !can_fuse_inputs(reader);
  }
  return found;
}

static bool is_computed_again(const visit *last) {
  const storage *st = last->result;
  double count = (double)element_count(&st->producer->layout);
  return st->notes.computed > 0 && st->notes.computed + fmin(last->elements, count) > 1.5 * count;
}

static bool may_be_extra(const chooser *c, const visit *v) {
  const storage *st = v->result;
  return last_visit(c->b, st) == v && !st->notes.is_running &&
         !(c->is_write && st->notes.doomed == st->queue->evaluation) && !evaluates(c->b, st);
}

/* A value that a loop carries is made in the same way on each turn. So where one turn's had to be
   stored, the launch stores the next that it derives from that, before a later launch computes it
   again. `reached` flags the older value. */
static bool store_successor(chooser *c, const storage *older, bool *reached) {
  builder *b = c->b;
  spread_forward(&b->f.e, reached);
  for (int i = b->now.visit_count - 1; i >= 0; i--) {
    const visit *v = &b->visits[i];
    cover all;
    if (v->result != older && v->result->notes.signature == older->notes.signature &&
        reached[v->value] && v->result->handles && may_be_extra(c, v) && find_cover(b, v, &all)) {
      store(c, &all, "carried by a loop");
      return v->result->notes.recurs = true;
    }
  }
  return false;
}

static void store_successors_of_inputs(chooser *c) {
  const expression *e = &c->b->f.e;
  const storage *seen[MAX_RECURRING];
  int count = 0;
  for (int i = 0; i < e->input_count && count < MAX_RECURRING; i++) {
    const storage *st = c->b->sources[i];
    bool is_new = st && st->notes.recurs, reached[MAX_VALUES];
    for (int j = 0; j < count; j++)
      is_new &= seen[j] != st;
    if (!is_new)
      continue;
    seen[count++] = st;
    for (int v = 0; v < e->value_count; v++)
      reached[v] =
          e->values[v].op <= OP_GATHER && c->b->sources[place_of_leaf(&e->values[v])] == st;
    store_successor(c, st, reached);
  }
}

static void store_again(chooser *c, const cover *all, readers r) {
  storage *st = all->visits[0]->result;
  bool reached[MAX_VALUES] = {0};
  reached[all->visits[0]->value] = true;
  if (!r.has_outside && store_successor(c, st, reached))
    return;
  store(c, all, "computed a second time");
  st->notes.recurs = true;
}

/* It costs next to nothing to store, and would pin its input. */
static bool is_wanted_row_result(const storage *st) {
  return st->wanted_by && is_reduction(st) && reduce_op_of(st)->job == REDUCE &&
         line_length(st) > 1 &&
         (lowering_of(st) == IN_ROWS || element_count(&st->producer->layout) == 1);
}

/* A partner's operand may be made from the launch's own goal, and the two would wait for each
 * other.
 */
static bool may_go_first(const builder *b, const storage *st) {
  const storage *goal = b->roles[0].result;
  return !goal || st->serial < goal->serial;
}

static void choose(chooser *c, const visit *v) {
  builder *b = c->b;
  storage *st = v->result;
  bool is_needed = st->notes.needed == b->queue->evaluation, again = is_computed_again(v);
  readers r = find_readers(c, st);
  again = again && r.has_new && (st->handles || r.has_outside || r.has_lasting);
  cover all;
  if (!is_needed && !again && !r.has_outside && !is_wanted_row_result(st))
    return;
  if (!find_cover(b, v, &all)) {
    if (again && may_go_first(b, st) &&
        (v->weight >= MIN_HISTORY ||
         v->work > (double)st->bytes + b->queue->stream.tuning.fused.launch_bytes))
      add_blocker(b, st, "computed a second time");
    return;
  }
  double bytes = (double)st->bytes;
  if (is_needed || r.has_unfused) {
    store(c, &all, is_needed ? st->notes.why : "read by an op that does not fuse");
  } else if (is_wanted_row_result(st)) {
    store(c, &all, "a reduction that the program holds");
  } else if (again && bytes_to_recompute(c, &all, LOOP_WEIGHT) > bytes) {
    store_again(c, &all, r);
  } else if (r.has_outside && bytes <= c->budget && bytes_to_recompute(c, &all, 1) >= 2 * bytes) {
    store(c, &all, "cheaper for a later op to read than to compute");
    c->budget -= bytes;
  }
}

/* One with a reader outside is likely to be stored. */
static void find_lasting(chooser *c) {
  builder *b = c->b;
  bool any_again = false;
  memset(c->lasts, 0, (size_t)b->now.visit_count);
  for (int i = 0; i < b->now.visit_count; i++)
    any_again |= b->visits[i].result->notes.computed > 0;
  for (int i = b->now.visit_count - 1; i >= 0 && any_again; i--) {
    const storage *st = b->visits[i].result;
    if (!may_be_extra(c, &b->visits[i]) || st->notes.needed == b->queue->evaluation)
      continue;
    readers r = find_readers(c, st);
    c->lasts[i] = !r.has_outside && (st->handles || r.has_lasting);
  }
}

void add_extra_outputs(builder *b, bool is_write) {
  const expression *e = &b->f.e;
  chooser c;
  c.b = b;
  c.is_write = is_write;
  c.known = 0;
  c.elements = (double)element_count(&e->shape);
  c.budget = bytes_of_inputs(&c, ~(__uint128_t)0) + c.elements * worth_in_bytes(b, b->now.cost);
  memset(c.is_stored, 0, (size_t)e->value_count);
  for (int i = 0; i < e->output_count; i++)
    c.is_stored[e->outputs[i].value] |= b->roles[i].result && e->outputs[i].kind != IN_TILE;
  find_lasting(&c);
  store_successors_of_inputs(&c);
  for (const visit *v = b->visits; v < b->visits + b->now.visit_count; v++)
    if (may_be_extra(&c, v))
      choose(&c, v);
}

void note_computed(const builder *b) {
  for (int i = 0; i < b->now.visit_count; i++) {
    storage *st = b->visits[i].result;
    if (st->notes.last_visit == i)
      st->notes.computed +=
          fmin(b->visits[i].elements, (double)element_count(&st->producer->layout));
  }
}
