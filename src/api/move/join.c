/* concat and pack. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "graph/index_node.h"
#include "kernels/copy/pieces.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>
#include <stdlib.h>

static bool run_join(const node *n, const view *destination, failure *error) {
  piece *pieces = malloc((size_t)n->input_count * sizeof *pieces);
  if (!pieces)
    return fail_host_memory(error);
  int64_t size = dtype_size(n->dtype);
  for (int64_t i = 0; i < n->input_count; i++) {
    const layout *l = &n->inputs[i]->layout;
    char *data = n->inputs[i]->storage->data;
    pieces[i] = (piece){data ? data + l->offset * size : NULL, length_of_piece(n, i), l};
  }
  bool done = move_pieces(&n->queue->stream, TO_WHOLE, destination, axis_of_join(n), pieces,
                          n->input_count, error);
  free(pieces);
  return done;
}

static const node_kind join_kind = {.run = run_join, .index_op = JOIN};

static bool begin_join(ot_scope *s, const char *name, ot_tensor *const *tensors, int64_t count) {
  return begin_call(s, name) && check_operands(s, tensors, count) &&
         (count > 0 || refuse(s, "there are no tensors to join"));
}

/* Every dim but `free_axis` must be that of the first tensor. */
static bool check_shapes(ot_scope *s, ot_tensor *const *tensors, int64_t count, int free_axis) {
  const layout *first = &tensors[0]->layout;
  for (int64_t i = 1; i < count; i++) {
    const layout *l = &tensors[i]->layout;
    if (l->rank != first->rank)
      return refuse(s, "tensor %lld has rank %d, but tensor 0 has rank %d", (long long)i, l->rank,
                    first->rank);
    for (int axis = 0; axis < l->rank; axis++)
      if (axis != free_axis && l->dims[axis] != first->dims[axis])
        return refuse(s, "tensor %lld has shape %s, but tensor 0 has %s: they differ on axis %d",
                      (long long)i, format_dims(l).text, format_dims(first).text, axis);
  }
  return true;
}

static ot_tensor *new_join(ot_scope *s, ot_tensor *const *tensors, int64_t count, int axis,
                           const layout *shape) {
  if (!check_shape(s, shape))
    return NULL;
  ot_dtype dtype = shared_dtype(tensors, count);
  ot_tensor **inputs = (ot_tensor **)malloc((size_t)count * sizeof(ot_tensor *));
  bool valid = inputs || fail_host_memory(&s->error);
  for (int64_t i = 0; i < count && valid; i++) {
    inputs[i] = adapt_scalar(s, tensors[i], dtype);
    valid = inputs[i] && (inputs[i]->dtype == dtype ||
                          refuse(s, "tensor %lld is %s, but those before it are %s; use ot_cast",
                                 (long long)i, dtype_name(inputs[i]->dtype), dtype_name(dtype)));
  }
  node_request request = {&join_kind, inputs, count, &axis, sizeof axis};
  ot_tensor *result = valid ? new_result(s, &request, dtype, shape) : NULL;
  free((void *)inputs);
  return result;
}

ot_tensor *ot_concat(ot_scope *s, ot_tensor *const *tensors, int64_t count, int64_t axis) {
  if (!begin_join(s, __func__, tensors, count))
    return NULL;
  layout shape = tensors[0]->layout;
  int a;
  if (!shape.rank) {
    refuse(s, "tensor 0 has rank 0; use ot_pack to join scalars");
    return NULL;
  }
  if (!read_axis(s, axis, shape.rank, &a) || !check_shapes(s, tensors, count, a))
    return NULL;
  for (int64_t i = 1; i < count; i++)
    if (__builtin_add_overflow(shape.dims[a], tensors[i]->layout.dims[a], &shape.dims[a])) {
      refuse(s, "the sizes of axis %d overflow at tensor %lld", a, (long long)i);
      return NULL;
    }
  return new_join(s, tensors, count, a, &shape);
}

ot_tensor *ot_pack(ot_scope *s, ot_tensor *const *tensors, int64_t count, int64_t axis) {
  if (!begin_join(s, __func__, tensors, count))
    return NULL;
  layout shape = tensors[0]->layout;
  int a;
  if (!check_rank(s, shape.rank + 1) || !read_axis(s, axis, shape.rank + 1, &a) ||
      !check_shapes(s, tensors, count, -1))
    return NULL;
  insert_axis(&shape, a, count, 0);
  return new_join(s, tensors, count, a, &shape);
}
