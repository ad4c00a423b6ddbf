/* An einsum as views, sums and products of two. */
#include "api/checks.h"
#include "api/contract/einsum_order.h"
#include "api/contract/einsum_spec.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "api/reduce/reduce.h"
#include "cpu/float_mode.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  contraction c;
  labelled *operands;
  int64_t count;
  label_list result;
  int64_t uses[MAX_LABELS]; /* by the operands and the result */
} einsum;

static label_set set_of(const label_list *labels) {
  label_set set = 0;
  for (int i = 0; i < labels->count; i++)
    set |= only_label(labels->items[i]);
  return set;
}

static void count_uses(int64_t *uses, const label_list *labels, int change) {
  for (int i = 0; i < labels->count; i++)
    uses[labels->items[i]] += change;
}

/* A view with these labels: the diagonal where one repeats, and stride 0 where it is absent. */
static bool relabel(const einsum *e, labelled *x, const label_list *labels) {
  if (!x->tensor)
    return false;
  const layout *from = &x->tensor->layout;
  layout l = {.rank = labels->count, .offset = from->offset};
  for (int axis = 0; axis < l.rank; axis++) {
    l.dims[axis] = e->c.dims[labels->items[axis]];
    for (int old = 0; old < from->rank; old++)
      if (x->labels.items[old] == labels->items[axis] && from->dims[old] > 1)
        l.strides[axis] += from->strides[old];
  }
  *x = (labelled){new_view(e->c.scope, x->tensor, &l), *labels};
  return x->tensor;
}

/* Leaves each label once, and no axis of size 1. */
static bool simplify_operand(const einsum *e, labelled *x) {
  label_list distinct = {0};
  for (int axis = 0; axis < x->labels.count; axis++)
    if (x->tensor->layout.dims[axis] != 1 &&
        !memchr(distinct.items, x->labels.items[axis], (size_t)distinct.count))
      distinct.items[distinct.count++] = x->labels.items[axis];
  return distinct.count == x->labels.count || relabel(e, x, &distinct);
}

/* Sums over the labels that nothing else has. */
static bool sum_unshared_labels(einsum *e, labelled *x) {
  label_list kept = {0};
  uint32_t axes = 0;
  for (int axis = 0; axis < x->labels.count; axis++)
    if (e->uses[x->labels.items[axis]] == 1)
      axes |= 1U << axis;
    else
      kept.items[kept.count++] = x->labels.items[axis];
  if (!axes)
    return true;
  ot_scope *s = e->c.scope;
  ot_dtype dtype = e->c.step_dtype;
  ot_tensor *terms = is_floating(dtype) ? as_dtype(s, x->tensor, dtype) : x->tensor;
  *x = (labelled){as_dtype(s, sum_over(s, terms, axes), dtype), kept};
  return x->tensor;
}

/* Shared labels go first, as a batch, and each operand's keep their order. */
static bool order_labels(const einsum *e, const labelled *a, const labelled *b, label_set kept,
                         label_list *labels) {
  const label_list *sources[] = {&a->labels, &a->labels, &b->labels};
  label_set wanted[] = {kept & set_of(&b->labels), kept & ~set_of(&b->labels),
                        kept & ~set_of(&a->labels)};
  labels->count = 0;
  for (int part = 0; part < 3; part++)
    for (int i = 0; i < sources[part]->count; i++) {
      if (!(wanted[part] & only_label(sources[part]->items[i])))
        continue;
      if (labels->count == OT_MAX_RANK)
        return refuse(e->c.scope, "a step would have more than the limit of %d axes", OT_MAX_RANK);
      labels->items[labels->count++] = sources[part]->items[i];
    }
  return true;
}

/* Replaces two of the operands by their product. */
static bool multiply_a_pair(einsum *e) {
  USE_DEFAULT_FLOATS;
  pairing_problem problem = {e->c.dims, {0}, (int)min_i64(e->count, MAX_CANDIDATES), 0};
  int64_t other_uses[MAX_LABELS];
  memcpy(other_uses, e->uses, sizeof other_uses);
  for (int i = 0; i < problem.count; i++) {
    problem.operands[i] = set_of(&e->operands[i].labels);
    count_uses(other_uses, &e->operands[i].labels, -1);
  }
  for (int label = 0; label < MAX_LABELS; label++)
    problem.wanted |= other_uses[label] ? only_label(label) : 0;
  int pair[2];
  label_set kept = choose_pair(&problem, pair);
  labelled *a = &e->operands[pair[0]], *b = &e->operands[pair[1]], made;
  if (!order_labels(e, a, b, kept, &made.labels))
    return false;
  made.tensor = new_product(&e->c, a, b, &made.labels, e->c.step_dtype);
  count_uses(e->uses, &a->labels, -1);
  count_uses(e->uses, &b->labels, -1);
  count_uses(e->uses, &made.labels, 1);
  *b = made;
  *a = *e->operands++;
  e->count--;
  return made.tensor;
}

static ot_tensor *evaluate_spec(einsum *e) {
  count_uses(e->uses, &e->result, 1);
  for (int64_t i = 0; i < e->count; i++) {
    if (!simplify_operand(e, &e->operands[i]))
      return NULL;
    count_uses(e->uses, &e->operands[i].labels, 1);
  }
  for (int64_t i = 0; i < e->count; i++)
    if (!sum_unshared_labels(e, &e->operands[i]))
      return NULL;
  while (e->count > 2)
    if (!multiply_a_pair(e))
      return NULL;
  labelled *x = e->operands;
  if (e->count == 2)
    return new_product(&e->c, &x[0], &x[1], &e->result, e->c.result_dtype);
  return relabel(e, x, &e->result) ? new_cast(e->c.scope, x->tensor, e->c.result_dtype) : NULL;
}

ot_tensor *ot_einsum(ot_scope *s, const char *spec, ot_tensor *const *tensors, int64_t count,
                     const ot_contract_options *options) {
  if (!begin_call(s, __func__) || !check_operands(s, tensors, count))
    return NULL;
  if (!spec || !count) {
    refuse(s, "%s", spec ? "there are no tensors" : "the spec is NULL");
    return NULL;
  }
  einsum e = {.operands = calloc((size_t)count, sizeof *e.operands), .count = count};
  labelled *memory = e.operands;
  bool ready = memory || fail_host_memory(&s->error);
  ot_dtype dtype = shared_dtype(tensors, count);
  for (int64_t i = 0; i < count && ready; i++) {
    ot_tensor *x = memory[i].tensor = adapt_scalar(s, tensors[i], dtype);
    ready = x && (x->dtype == dtype ||
                  refuse(s, "tensor %lld is %s, but an earlier one is %s; use ot_cast",
                         (long long)i, dtype_name(x->dtype), dtype_name(dtype)));
  }
  ready = ready &&
          unify_operands(s, &memory->tensor, (const char *const[]){"tensor 0"}, 1, NUMBERS) &&
          begin_contraction(s, dtype, options, &e.c) &&
          read_einsum_spec(&e.c, spec, memory, count, &e.result);
  ot_tensor *result = ready ? evaluate_spec(&e) : NULL;
  free(memory);
  return result;
}
