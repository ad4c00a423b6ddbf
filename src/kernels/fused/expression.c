#include "kernels/fused/expression.h"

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
