#include "kernels/fused/expression.h"
#include "base/divisor.h"

int count_tile_outputs(const expression *e) {
  int count = 0;
  while (count < e->output_count && e->outputs[count].kind == IN_TILE)
    count++;
  return count;
}

void place_in_tile_at(expression *e, int output, uint32_t byte) {
  view *v = &e->outputs[output].destination;
  v->base = (char *)(uintptr_t)byte;
  make_dense(&v->layout);
}

int64_t own_elements(const layout *shape, const int64_t *strides) {
  int64_t count = 1;
  for (int axis = 0; axis < shape->rank; axis++)
    count *= strides[axis] ? shape->dims[axis] : 1;
  return count;
}

static int64_t loaded_elements(const expression *e, const expression_input *in) {
  return in->op == OP_INPUT ? own_elements(&e->shape, in->map.strides) : 0;
}

static int innermost_axis(const expression *e, const expression_input *in) {
  int axes[OT_MAX_RANK];
  return order_by_strides(&e->shape, in->map.strides, axes) ? axes[0] : 0;
}

/* The order is that of an input with the most elements of its own. Of several, it is one whose
   innermost axis is that of the most. */
static const expression_input *largest_input(const expression *e) {
  const expression_input *largest = NULL, *end = e->inputs + e->input_count;
  int64_t most = 1;
  for (const expression_input *in = e->inputs; in < end; in++)
    most = max_i64(most, loaded_elements(e, in));
  int votes[OT_MAX_RANK] = {0}, most_votes = 0;
  for (const expression_input *in = e->inputs; in < end; in++) {
    int count = loaded_elements(e, in) == most ? ++votes[innermost_axis(e, in)] : 0;
    if (count > most_votes) {
      most_votes = count;
      largest = in;
    }
  }
  return largest;
}

int order_in_memory(const expression *e, int *axes) {
  const expression_input *in = largest_input(e);
  return order_by_strides(&e->shape, in ? in->map.strides : NULL, axes);
}

view input_view(const expression *e, const expression_input *input) {
  view v = {input->base, input->dtype, e->shape};
  v.layout.offset = input->map.offset;
  for (int axis = 0; axis < e->shape.rank; axis++)
    v.layout.strides[axis] = input->map.strides[axis];
  return v;
}

const expression_input *copied_input(const expression *e) {
  bool copies = e->value_count == 1 && e->output_count == 1 && e->values[0].op == OP_INPUT;
  return copies ? &e->inputs[0] : NULL;
}

void describe_expression(const expression *e, buffer *text) {
  buffer_print(text, "%s", format_dims(&e->shape).text);
  for (int i = 0; i < e->value_count; i++) {
    const value *v = &e->values[i];
    buffer_print(text, " v%d:%s=%s", i, dtype_name(v->dtype), operations[v->op].name);
    for (int k = 0, count = operations[v->op].operands; k < count; k++)
      buffer_print(text, "%sv%d%s", k ? "," : "(", v->operands[k], k == count - 1 ? ")" : "");
  }
  for (int i = 0; i < e->output_count; i++)
    buffer_print(text, "%s v%d", i ? "" : " ->", e->outputs[i].value);
}
