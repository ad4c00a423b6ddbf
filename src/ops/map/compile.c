#include "ops/map/compile.h"
#include "ops/map/hot_actions.h"
#include "tuning.h"

#include <string.h>

enum { NOTHING = -1 };

typedef struct {
  const expression *e;
  program *p;
  bool keeps_leaves; /* in spare slots; otherwise they are fetched again for each use */
  bool overflowed;
  int in_accumulator;
  uint32_t free_slots;
  int16_t uses[MAX_VALUES]; /* that are still to come */
  uint8_t slot[MAX_VALUES];
} compiler;

static int operand_count(const value *v) { return operations[v->op].operands; }

static uint8_t claim_slot(compiler *c, int index) {
  c->overflowed |= !c->free_slots;
  c->slot[index] = (uint8_t)(c->free_slots ? __builtin_ctz(c->free_slots) : 0);
  c->free_slots &= c->free_slots - 1;
  return c->slot[index];
}

static void count_use(compiler *c, int index) {
  if (!--c->uses[index] && c->slot[index] != NO_SLOT)
    c->free_slots |= 1U << c->slot[index];
}

static map_step *new_step(compiler *c, int action) {
  c->p->memory[c->p->step_count] = NO_MEMORY;
  map_step *step = &c->p->steps[c->p->step_count++];
  *step = (map_step){.action = (uint16_t)action, .operand_slot = NO_SLOT, .result_slot = NO_SLOT};
  return step;
}

static void spread_constant(const value *v, map_step *step) {
  size_t size = dtype_size(v->dtype);
  for (size_t at = 0; at < sizeof step->data; at += size)
    memcpy((char *)step->data + at, &v->constant, size);
}

/* Makes the newest step fetch a value. */
static void fetch_into(compiler *c, map_step *step, int index) {
  const value *v = &c->e->values[index];
  if (index == c->in_accumulator && c->slot[index] == NO_SLOT) {
    step->fetch = FETCH_ACCUMULATOR;
  } else if (c->slot[index] != NO_SLOT) {
    step->fetch = FETCH_SLOT;
    step->fetch_slot = c->slot[index];
  } else if (v->op == OP_CONSTANT) {
    step->fetch = FETCH_CONSTANT;
    spread_constant(v, step);
  } else {
    step->fetch = v->op == OP_INPUT      ? FETCH_MEMORY
                  : v->op == OP_POSITION ? FETCH_POSITION
                                         : FETCH_RANDOM;
    step->data[1] = v->constant.low;
    step->size = (uint8_t)dtype_size(v->dtype);
    c->p->memory[c->p->step_count - 1] = (int16_t)index;
    if (c->keeps_leaves && c->uses[index] > 1 && c->free_slots)
      step->operand_slot = claim_slot(c, index);
  }
}

static void take(compiler *c, int index) {
  if (index != c->in_accumulator)
    fetch_into(c, new_step(c, TAKE_OPERAND), index);
  c->in_accumulator = index;
}

/* Computed values that are needed from a slot are there already; this puts a leaf there. */
static void put_in_slot(compiler *c, int index) {
  if (c->slot[index] != NO_SLOT)
    return;
  map_step *step = new_step(c, KEEP_ACCUMULATOR);
  fetch_into(c, step, index);
  if (c->slot[index] == NO_SLOT)
    step->operand_slot = claim_slot(c, index);
}

static void store_outputs(compiler *c, int index) {
  for (int i = 0; i < c->e->output_count; i++)
    if (c->e->outputs[i].value == index) {
      take(c, index);
      new_step(c, STORE_ACCUMULATOR)->size = (uint8_t)dtype_size(c->e->values[index].dtype);
      c->p->memory[c->p->step_count - 1] = (int16_t)i;
    }
}

static bool is_output(const expression *e, int index) {
  for (int i = 0; i < e->output_count; i++)
    if (e->outputs[i].value == index)
      return true;
  return false;
}

/* How many of a value's uses the next computed value can take from the accumulator. */
static int uses_in_accumulator(const expression *e, int index) {
  for (int next = index + 1; next < e->value_count; next++) {
    const value *v = &e->values[next];
    if (operand_count(v))
      return (v->operands[0] == index) + (operand_count(v) > 1 && v->operands[1] == index);
    if (is_output(e, next))
      break;
  }
  return 0;
}

static bool is_light(const expression *e, const value *v) {
  return !operand_count(v) || has_dtype(operations[v->op].light, e->values[v->operands[0]].dtype);
}

static bool is_commutative(operation op) {
  return op == OP_ADD || op == OP_MULTIPLY || op == OP_FMA || op == OP_MAXIMUM || op == OP_MINIMUM;
}

static int action_of(const expression *e, const value *v) {
  ot_dtype from = e->values[v->operands[0]].dtype;
  return v->op == OP_CAST ? CAST_ACTION(from, v->dtype) : ACTION((int)v->op, from);
}

static void compute(compiler *c, int index) {
  const value *v = &c->e->values[index];
  int count = operand_count(v), first = v->operands[0], second = v->operands[1];
  if (count == 3)
    put_in_slot(c, v->operands[2]);
  bool swap = count > 1 && second == c->in_accumulator && first != second;
  if (!swap)
    take(c, first);
  map_step *step = new_step(c, action_of(c->e, v));
  step->flags = (swap && !is_commutative(v->op) ? SWAPS : 0) | (is_light(c->e, v) ? LIGHT : 0);
  step->gives = (uint8_t)v->dtype;

  if (count > 1)
    fetch_into(c, step, swap ? first : second);
  if (count == 3)
    step->third_slot = c->slot[v->operands[2]];
  for (int i = 0; i < count; i++)
    count_use(c, v->operands[i]);
  c->in_accumulator = index;
  if (c->uses[index] > uses_in_accumulator(c->e, index))
    step->result_slot = claim_slot(c, index);
}

/* Puts the first value that is needed in the accumulator, and every other input in a slot. */
static void preload(compiler *c) {
  const expression *e = c->e;
  int first = 0;
  while (!operand_count(&e->values[first]) && !is_output(e, first))
    first++;
  int wanted = operand_count(&e->values[first]) ? e->values[first].operands[0] : first;
  take(c, wanted);
  bool lasts = c->uses[wanted] + is_output(e, wanted) == 1;
  if (!lasts && c->slot[wanted] == NO_SLOT && is_placed(e->values[wanted].op))
    c->p->steps[0].operand_slot = claim_slot(c, wanted);
  for (int i = 0; i < e->value_count; i++) {
    if (is_placed(e->values[i].op) && i != wanted)
      put_in_slot(c, i);
    /* An input that is also an output keeps its slot until it has been stored. */
    if (is_placed(e->values[i].op) && is_output(e, i))
      c->uses[i]++;
  }
  c->p->preloads = c->p->step_count - 1;
}

typedef enum { PRELOAD_LEAVES, KEEP_LEAVES, REFETCH_LEAVES } leaf_policy;

static bool try_compiling(const expression *e, program *p, int slots, leaf_policy policy) {
  compiler c = {e, p, policy != REFETCH_LEAVES, false, NOTHING, (1U << slots) - 1, {0}, {0}};
  memset(c.slot, NO_SLOT, sizeof c.slot);
  p->step_count = p->preloads = 0;
  for (int i = 0; i < e->value_count; i++)
    for (int k = 0; k < operand_count(&e->values[i]); k++)
      c.uses[e->values[i].operands[k]]++;
  if (policy == PRELOAD_LEAVES)
    preload(&c);
  for (int i = 0; i < e->value_count; i++) {
    if (operand_count(&e->values[i]))
      compute(&c, i);
    store_outputs(&c, i);
  }
  return !c.overflowed;
}

static int hot_code_of_action(int action) {
#define CAST_CASE(from, to)                                                                        \
  case CAST_ACTION(from, to): return HOT_CODE(from, to);
#define OPERATION_CASE(op, t)                                                                      \
  case ACTION(op, t): return HOT_CODE(op, t);
  switch (action) {
    EACH_HOT_ACTION(CAST_CASE, OPERATION_CASE, OPERATION_CASE)
    EACH_WARM_ACTION(OPERATION_CASE, OPERATION_CASE)
  case TAKE_OPERAND: return HOT_TAKE_SLOT;
  case STORE_ACCUMULATOR: return HOT_STORE;
  default: return END_OF_WARM;
  }
}

/* Gives the steps their hot codes; false if one has none below `end`. */
static bool encode_hot(program *p, int end) {
  for (int i = 0; i < p->step_count; i++) {
    map_step *step = &p->steps[i];
    if (step->fetch == FETCH_POSITION || (i && step->fetch == FETCH_RANDOM))
      return false;
    if (i <= p->preloads)
      continue;
    int code = hot_code_of_action(step->action);
    bool squares = step->fetch == FETCH_ACCUMULATOR;
    if (code >= end || (squares && step->action / 16 != ACTION(OP_MULTIPLY, 0) / 16))
      return false;
    step->hot_code = (uint8_t)(code + (step->fetch == FETCH_CONSTANT ? WITH_CONSTANT : 0) +
                               (squares || step->flags & SWAPS ? SPECIAL_WITH_SLOT : 0));
  }
  return true;
}

/* A light expression with too many live values is cut: a second pass is quicker than the general
   kernel. */
bool compile_expression(const expression *e, program *p) {
  bool light = true;
  for (const value *v = e->values; v < e->values + e->value_count; v++)
    light = light && is_light(e, v);
  p->kernel = &hot_kernel;
  if (light && try_compiling(e, p, HOT_SLOTS, PRELOAD_LEAVES) && encode_hot(p, END_OF_HOT))
    return true;
  p->kernel = &spaced_kernel;
  if (light && try_compiling(e, p, SPACED_SLOTS, PRELOAD_LEAVES) && encode_hot(p, END_OF_WARM))
    return true;
  p->kernel = light ? &light_kernel : &general_kernel;
  int slots = light ? LIGHT_SLOTS : GENERAL_SLOTS;
  return try_compiling(e, p, slots, KEEP_LEAVES) || try_compiling(e, p, slots, REFETCH_LEAVES);
}
