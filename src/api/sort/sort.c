/* sort, argsort and searchsorted. */
#include "api/sort/sort.h"
#include "kernels/sort/sort.h"

static uint64_t address_of(const ot_tensor *x) {
  view v = view_of(x);
  return (uintptr_t)first_element(&v);
}

static bool run_sort(const node *n, const view *destination, failure *error) {
  (void)destination;
  const sort_options *options = n->parameters;
  const ot_tensor *keys = n->inputs[0], *payload = n->input_count > 1 ? n->inputs[1] : NULL;
  const storage *first = n->outputs[0], *last = n->outputs[n->output_count - 1];
  int64_t length = ot_dim(keys, -1);
  sort_work w = {keys->dtype,
                 options->descends,
                 payload ? dtype_size(payload->dtype) : sizeof(int64_t),
                 options->range_bits,
                 ot_size(keys) / length,
                 length,
                 options->kept,
                 {address_of(keys), payload ? address_of(payload) : 0},
                 {options->wanted & SORTS_KEYS && first ? (uintptr_t)first->data : 0,
                  options->wanted & SORTS_PAYLOAD && last ? (uintptr_t)last->data : 0}};
  return launch_sort(&n->queue->stream, &w, error);
}

sorted_lines sort_lines(ot_scope *s, ot_tensor *keys, ot_tensor *payload, sort_options options) {
  static const node_kind kind = {.run = run_sort, .has_several_outputs = true};
  ot_tensor *inputs[] = {as_dense(s, keys), as_dense(s, payload)}, *made[2] = {0};
  sorted_lines result = {0};
  int count = 0;
  if (!keys || s->error.status != OT_OK)
    return result;
  layout shape = keys->layout;
  int last = shape.rank - 1;
  int64_t kept = options.kept ? options.kept : shape.dims[last];
  options.kept = shape.dims[last] = sorted_length(shape.dims[last], kept);
  if (options.wanted & SORTS_KEYS)
    made[count++] = result.keys = new_tensor(s, keys->dtype, &shape);
  if (options.wanted & SORTS_PAYLOAD)
    made[count++] = result.payload = new_tensor(s, payload ? payload->dtype : OT_I64, &shape);
  node_request request = {&kind, inputs, payload ? 2 : 1, &options, sizeof options};
  if (!count || s->error.status != OT_OK || !add_node(s, &request, made, count))
    return (sorted_lines){0};
  return kept == options.kept ? result
                              : (sorted_lines){first_along(s, result.keys, last, kept),
                                               first_along(s, result.payload, last, kept)};
}

static ot_tensor *sort_axis(ot_scope *s, const char *function, ot_tensor *x, int64_t axis,
                            uint32_t flags, uint32_t wanted) {
  int along;
  if (!begin_unary(s, function, x, ORDERED) || !read_axis(s, axis, x->layout.rank, &along) ||
      !check_flags(s, flags, OT_REVERSE) || !(s = begin_parts(s)))
    return NULL;
  int last = x->layout.rank - 1;
  sorted_lines sorted = sort_lines(s, move_axis(s, x, along, last), NULL,
                                   (sort_options){wanted, .descends = flags & OT_REVERSE});
  return end_parts(s,
                   move_axis(s, wanted == SORTS_KEYS ? sorted.keys : sorted.payload, last, along));
}

ot_tensor *ot_sort(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return sort_axis(s, __func__, x, axis, flags, SORTS_KEYS);
}

ot_tensor *ot_argsort(ot_scope *s, ot_tensor *x, int64_t axis, uint32_t flags) {
  return sort_axis(s, __func__, x, axis, flags, SORTS_PAYLOAD);
}

static bool run_search(const node *n, const view *destination, failure *error) {
  view sorted = view_of(n->inputs[0]), values = view_of(n->inputs[1]);
  return launch_search(&n->queue->stream, &sorted, &values, *(const uint32_t *)n->parameters,
                       destination->base, error);
}

ot_tensor *ot_searchsorted(ot_scope *s, ot_tensor *sorted, ot_tensor *values, uint32_t flags) {
  static const node_kind kind = {.run = run_search, .needs_own_memory = true};
  ot_tensor *inputs[] = {sorted, values};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, inputs, (const char *const[]){"sorted", "values"}, 2, ORDERED) ||
      !check_flags(s, flags, OT_RIGHT))
    return NULL;
  if (sorted->layout.rank != 1)
    return refuse(s, "sorted has shape %s, but must have rank 1",
                  format_dims(&sorted->layout).text),
           NULL;
  if (!(s = begin_parts(s)))
    return NULL;
  bool is_ready = (inputs[0] = as_dense(s, inputs[0])) && (inputs[1] = as_dense(s, inputs[1]));
  node_request request = {&kind, inputs, 2, &flags, sizeof flags};
  return end_parts(s, is_ready ? new_result(s, &request, OT_I64, &values->layout) : NULL);
}
