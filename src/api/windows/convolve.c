/* The public call, and its node. */
#include "kernels/conv/convolve.h"
#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "api/windows/window.h"
#include "schedule/add_node.h"

static bool run_convolve(const node *n, const view *destination, failure *error) {
  view x = view_of(n->inputs[0]), kernel = view_of(n->inputs[1]);
  return convolve(&n->queue->stream, n->parameters, &x, kernel, destination, error);
}

ot_tensor *ot_convolve(ot_scope *s, ot_tensor *x, ot_tensor *kernel, const int64_t *axes,
                       int64_t count, const ot_convolve_options *options) {
  static const node_kind kind = {.run = run_convolve};
  ot_tensor *operands[] = {x, kernel};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands, (const char *const[]){"x", "the kernel"}, 2, NUMBERS))
    return NULL;
  const layout *taps = &operands[1]->layout;
  if (count != taps->rank) {
    refuse(s, "%lld axes were given for a kernel of shape %s", (long long)count,
           format_dims(taps).text);
    return NULL;
  }
  window w;
  layout shape = operands[0]->layout;
  if (!read_window(s, &shape, axes, taps->dims, count, options, &w))
    return NULL;
  for (int axis = 0; axis < shape.rank; axis++)
    shape.dims[axis] = w.along[axis].positions;
  node_request request = {&kind, operands, 2, &w, sizeof w};
  return check_shape(s, &shape) ? new_result(s, &request, operands[0]->dtype, &shape) : NULL;
}
