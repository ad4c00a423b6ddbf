#include "schedule/builder.h"

#include <string.h>

builder *start_expression(ot_queue *q, const layout *shape, uint32_t unrolled, failure *error) {
  if (!q->builder && !(q->builder = malloc(sizeof(builder)))) {
    fail_host_memory(error);
    return NULL;
  }
  builder *b = q->builder;
  expression *e = &b->f.e;
  copy_layout(&e->shape, shape);
  for (int axis = 0; axis < shape->rank; axis++) {
    b->dims[axis] = shape->dims[axis];
    e->shape.dims[axis] = unrolled >> axis & 1 ? 1 : shape->dims[axis];
  }
  e->value_count = e->input_count = e->constant_count = e->output_count = 0;
  e->row_axes = 0;
  e->is_in_place = b->may_have_rows = b->may_add_axes = b->may_unroll = false;
  b->queue = q;
  b->unrolled = unrolled;
  b->first_rank = shape->rank;
  b->now = (progress){0};
  b->reader = NULL;
  b->open_takes = 0;
  memset(b->first_value, 0, sizeof b->first_value);
  return b;
}

static uint16_t *bucket_of(builder *b, value v) {
  return &b->first_value[(OT_BITCAST(uint64_t, v) * 0x9e3779b97f4a7c15U >> 40) % BUCKETS];
}

checkpoint save_progress(const builder *b) {
  const expression *e = &b->f.e;
  return (checkpoint){b->now,          e->value_count, e->input_count, e->constant_count,
                      e->output_count, e->row_axes};
}

void roll_back(builder *b, const checkpoint *saved) {
  expression *e = &b->f.e;
  for (int i = e->value_count - 1; i >= saved->value_count; i--)
    *bucket_of(b, e->values[i]) = b->next_value[i];
  for (int i = b->now.visit_count - 1; i >= saved->then.visit_count; i--)
    b->visits[i].result->notes.last_visit = b->visits[i].previous;
  b->now = saved->then;
  e->value_count = saved->value_count;
  e->input_count = saved->input_count;
  e->constant_count = saved->constant_count;
  e->output_count = saved->output_count;
  e->row_axes = saved->row_axes;
}

static int overflow(builder *b) {
  b->now.is_full = true;
  return NO_VALUE;
}

static int add_value(builder *b, value v, ot_dtype reads) {
  expression *e = &b->f.e;
  uint16_t *bucket = bucket_of(b, v);
  for (int i = *bucket - 1; i >= 0; i = b->next_value[i] - 1)
    if (!memcmp(&e->values[i], &v, sizeof v))
      return i;
  b->now.cost += op_cost(v.op, reads);
  if (e->value_count == MAX_VALUES || b->now.cost > MAX_COST)
    return overflow(b);
  b->now.loads += v.op <= OP_GATHER ? dtype_size(v.dtype) : 0;
  b->now.row_op_count += is_row_op(v.op);
  b->now.prefix_count += v.op == OP_ROW_PREFIX;
  b->next_value[e->value_count] = *bucket;
  *bucket = (uint16_t)(e->value_count + 1);
  e->values[e->value_count] = v;
  return e->value_count++;
}

int add_op(builder *b, operation op, const int *operands) {
  if (b->now.is_full)
    return NO_VALUE;
  ot_dtype reads = b->f.e.values[operands[0]].dtype;
  value v = {(uint8_t)op, (uint8_t)result_dtype(operations[op].result, reads), {0}};
  for (int k = 0; k < operations[op].operands; k++)
    v.operands[k] = (uint16_t)operands[k];
  return add_value(b, v, reads);
}

int add_cast(builder *b, int x, ot_dtype dtype) {
  if (b->now.is_full)
    return NO_VALUE;
  ot_dtype reads = b->f.e.values[x].dtype;
  return reads == dtype ? x : add_value(b, (value){OP_CAST, (uint8_t)dtype, {(uint16_t)x}}, reads);
}

int add_constant(builder *b, ot_dtype dtype, element bits) {
  expression *e = &b->f.e;
  int i = 0;
  while (i < e->constant_count &&
         (e->constants[i].dtype != dtype || memcmp(&e->constants[i].bits, &bits, sizeof bits) != 0))
    i++;
  if (i == MAX_CONSTANTS || b->now.is_full)
    return overflow(b);
  if (i == e->constant_count)
    e->constants[e->constant_count++] = (expression_constant){bits, dtype};
  return add_value(b, (value){OP_CONSTANT, (uint8_t)dtype, {(uint16_t)i}}, dtype);
}

int add_real(builder *b, ot_dtype dtype, double x) {
  return add_constant(b, dtype, cast_element(OT_F64, dtype, from_f64(x)));
}

int add_integer(builder *b, ot_dtype dtype, int64_t x) {
  return add_constant(b, dtype, cast_element(OT_I64, dtype, from_bits((uint64_t)x)));
}

static bool same_input(const expression_input *a, const expression_input *b, const layout *shape) {
  return a->base == b->base && a->map.offset == b->map.offset && a->op == b->op &&
         a->dtype == b->dtype && a->seed == b->seed && a->first_position == b->first_position &&
         a->index_step == b->index_step && same_strides(a->map.strides, b->map.strides, shape);
}

/* `index` may be NULL. */
static int add_input(builder *b, const expression_input *input, const int *index, storage *source) {
  expression *e = &b->f.e;
  int i = 0;
  while (i < e->input_count &&
         !(b->sources[i] == source && same_input(&e->inputs[i], input, &e->shape)))
    i++;
  if (i == MAX_INPUTS || b->now.is_full)
    return overflow(b);
  if (i == e->input_count) {
    b->sources[i] = source;
    e->inputs[e->input_count++] = *input;
  }
  value v = {(uint8_t)input->op, (uint8_t)input->dtype, {(uint16_t)i}};
  if (index)
    v = (value){
        input->op == OP_INPUT ? OP_GATHER : OP_RANDOM_AT, v.dtype, {(uint16_t)*index, (uint16_t)i}};
  return add_value(b, v, input->dtype);
}

/* `sum` may be NULL. */
static int add_terms(builder *b, const element_map *map, ot_dtype dtype, const int *sum) {
  int total = sum ? *sum : NO_VALUE;
  for (int i = 0; i < map->term_count; i++) {
    int term = add_cast(b, map->terms[i].value, dtype);
    if (map->terms[i].stride != 1)
      term = ADD_OP(b, OP_MULTIPLY, term, add_integer(b, dtype, map->terms[i].stride));
    total = sum || i ? ADD_OP(b, OP_ADD, total, term) : term;
  }
  return total;
}

int add_position(builder *b, const element_map *map, ot_dtype dtype) {
  expression_input steps = {.op = OP_POSITION, .dtype = OT_I64, .map = map->affine};
  steps.map.offset = 0;
  int sum = add_integer(b, dtype, map->affine.offset);
  if (own_elements(shape_of(b), steps.map.strides) > 1)
    sum = ADD_OP(b, OP_ADD, add_cast(b, add_input(b, &steps, NULL, NULL), dtype), sum);
  return add_terms(b, map, dtype, &sum);
}

int add_leaf(builder *b, expression_input input, const element_map *map, const int *index,
             storage *source) {
  input.map = map->affine;
  if (!map->term_count && !index)
    return add_input(b, &input, NULL, source);
  if (input.op == OP_POSITION) {
    int position = add_cast(b, add_input(b, &input, NULL, NULL), OT_I64);
    return add_cast(b, add_terms(b, map, OT_I64, &position), input.dtype);
  }
  int64_t bits = index != NULL, reach = 0;
  for (const index_term *t = map->terms; t < map->terms + map->term_count; t++) {
    bits |= t->stride;
    reach += llabs(t->stride) * t->dim;
  }
  input.index_step = bits & -bits;
  int offset = add_cast(b, add_terms(b, map, index ? OT_I64 : index_dtype(reach), index), OT_I64);
  return add_input(b, &input, &offset, source);
}

void spread_forward(const expression *e, bool *flags) {
  for (int i = 0; i < e->value_count; i++)
    for (int k = 0; k < operations[e->values[i].op].operands; k++)
      flags[i] |= flags[e->values[i].operands[k]];
}
