/* matmul and tensordot, as labels on their operands' axes. */
#include "api/checks.h"
#include "api/contract/product.h"
#include "api/elementwise/apply.h"

static bool begin_pair(ot_scope *s, const char *function, ot_tensor *a, ot_tensor *b,
                       const ot_contract_options *options, contraction *c, labelled *operands) {
  ot_tensor *x[] = {a, b};
  if (!begin_call(s, function) ||
      !unify_operands(s, x, (const char *const[]){"a", "b"}, 2, NUMBERS))
    return false;
  for (int side = LEFT; side <= RIGHT; side++)
    operands[side] = (labelled){x[side], {x[side]->layout.rank, {0}}};
  return begin_contraction(s, x[LEFT]->dtype, options, c);
}

static void set_label(contraction *c, labelled *x, int axis, int label) {
  x->labels.items[axis] = (uint8_t)label;
  c->dims[label] = x->tensor->layout.dims[axis];
}

static bool pair_axes(contraction *c, labelled *x, int a_axis, int b_axis, int label) {
  const layout *a = &x[LEFT].tensor->layout, *b = &x[RIGHT].tensor->layout;
  set_label(c, &x[LEFT], a_axis, label);
  set_label(c, &x[RIGHT], b_axis, label);
  return a->dims[a_axis] == b->dims[b_axis] ||
         refuse(c->scope, "axis %d of a, of shape %s, does not match axis %d of b, of shape %s",
                a_axis, format_dims(a).text, b_axis, format_dims(b).text);
}

/* Label i is axis i of the result. */
static bool label_batch(contraction *c, labelled *x, label_list *result) {
  const layout *a = &x[LEFT].tensor->layout, *b = &x[RIGHT].tensor->layout;
  int rank = a->rank > b->rank ? a->rank : b->rank;
  for (; result->count < rank - 2; result->count++) {
    int label = result->count;
    int64_t dim = 1;
    for (int side = LEFT; side <= RIGHT; side++) {
      int axis = label - rank + x[side].labels.count;
      if (axis < 0)
        continue;
      set_label(c, &x[side], axis, label);
      if (dim != 1 && c->dims[label] != 1 && c->dims[label] != dim)
        return refuse(c->scope, "the batches of shapes %s and %s do not broadcast",
                      format_dims(a).text, format_dims(b).text);
      c->dims[label] = dim = dim == 1 ? c->dims[label] : dim;
    }
    result->items[label] = (uint8_t)label;
  }
  return true;
}

static void keep_axis(contraction *c, labelled *x, int axis, label_list *result) {
  set_label(c, x, axis, result->count);
  result->items[result->count] = (uint8_t)result->count;
  result->count++;
}

ot_tensor *ot_matmul(ot_scope *s, ot_tensor *a, ot_tensor *b, const ot_contract_options *options) {
  contraction c;
  labelled x[2];
  label_list result = {0};
  if (!begin_pair(s, __func__, a, b, options, &c, x))
    return NULL;
  int a_rank = x[LEFT].labels.count, b_rank = x[RIGHT].labels.count;
  if (!a_rank || !b_rank) {
    refuse(s, "%s has rank 0; use ot_multiply", a_rank ? "b" : "a");
    return NULL;
  }
  if (!pair_axes(&c, x, a_rank - 1, b_rank > 1 ? b_rank - 2 : 0, OT_MAX_RANK) ||
      !label_batch(&c, x, &result))
    return NULL;
  if (a_rank > 1)
    keep_axis(&c, &x[LEFT], a_rank - 2, &result);
  if (b_rank > 1)
    keep_axis(&c, &x[RIGHT], b_rank - 1, &result);
  return new_product(&c, &x[LEFT], &x[RIGHT], &result, c.result_dtype);
}

ot_tensor *ot_tensordot(ot_scope *s, ot_tensor *a, ot_tensor *b, const int64_t *a_axes,
                        const int64_t *b_axes, int64_t count, const ot_contract_options *options) {
  contraction c;
  labelled x[2];
  uint32_t summed[2];
  if (!begin_pair(s, __func__, a, b, options, &c, x) || !check_list(s, a_axes, count, "a_axes") ||
      !check_list(s, b_axes, count, "b_axes"))
    return NULL;
  int a_rank = x[LEFT].labels.count, b_rank = x[RIGHT].labels.count;
  if (!read_axes(s, a_axes, count, a_rank, &summed[LEFT]) ||
      !read_axes(s, b_axes, count, b_rank, &summed[RIGHT]) ||
      !check_rank(s, a_rank + b_rank - 2 * count))
    return NULL;
  for (int i = 0; i < count; i++)
    if (!pair_axes(&c, x, (int)(a_axes[i] + a_rank) % a_rank, (int)(b_axes[i] + b_rank) % b_rank,
                   OT_MAX_RANK + i))
      return NULL;
  label_list result = {0};
  for (int side = LEFT; side <= RIGHT; side++)
    for (int axis = 0; axis < x[side].labels.count; axis++)
      if (!(summed[side] >> axis & 1))
        keep_axis(&c, &x[side], axis, &result);
  return new_product(&c, &x[LEFT], &x[RIGHT], &result, c.result_dtype);
}
