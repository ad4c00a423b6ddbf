/* split and unpack. */
#include "api/checks.h"
#include "kernels/copy/pieces.h"
#include "schedule/add_node.h"

#include <omptensor/move.h>
#include <stdlib.h>

/* The node's parameters are the axis, then each part's length along it. */
static bool run_split(const node *n, const view *destination, failure *error) {
  (void)destination;
  const int64_t *parameters = n->parameters;
  piece *pieces = malloc((size_t)n->output_count * sizeof *pieces);
  if (!pieces)
    return fail_host_memory(error);
  for (int64_t i = 0; i < n->output_count; i++)
    pieces[i] = (piece){n->outputs[i] ? n->outputs[i]->data : NULL, parameters[1 + i], NULL};
  view whole = view_of(n->inputs[0]);
  bool done = move_pieces(&n->queue->stream, TO_PIECES, &whole, (int)parameters[0], pieces,
                          n->output_count, error);
  free(pieces);
  return done;
}

static const node_kind split_kind = {.run = run_split, .has_several_outputs = true};

typedef struct {
  int axis;
  const int64_t *sizes; /* may be NULL */
  int64_t default_size; /* for NULL sizes, and for -1 */
  bool drops_axis, copies;
} cuts;

static bool make_parts(ot_scope *s, ot_tensor *x, const cuts *c, int64_t count, ot_tensor **parts) {
  size_t bytes = (size_t)(count + 1) * sizeof(int64_t);
  int64_t *parameters = malloc(bytes), start = 0, made = 0;
  if (!parameters)
    return fail_host_memory(&s->error);
  parameters[0] = c->axis;
  layout l = x->layout;
  if (c->drops_axis)
    remove_axis(&l, c->axis);
  for (; made < count; made++) {
    int64_t size = c->sizes && c->sizes[made] >= 0 ? c->sizes[made] : c->default_size;
    if (!c->drops_axis)
      l.dims[c->axis] = size;
    l.offset = x->layout.offset + start * x->layout.strides[c->axis];
    start += parameters[1 + made] = size;
    if (!(parts[made] = c->copies ? new_tensor(s, x->dtype, &l) : new_view(s, x, &l)))
      break;
  }
  bool done = made == count &&
              (!c->copies || !count ||
               add_node(s, &(node_request){&split_kind, &x, 1, parameters, bytes}, parts, count));
  for (int64_t i = 0; i < made && !done; i++)
    parts[i] = NULL;
  free(parameters);
  return done;
}

static bool read_sizes(ot_scope *s, int64_t dim, int64_t count, cuts *c) {
  if (count < 1)
    return refuse(s, "the count of parts is %lld", (long long)count);
  if (!c->sizes) {
    c->default_size = dim / count;
    return dim % count == 0 || refuse(s, "axis %d, of size %lld, does not divide into %lld parts",
                                      c->axis, (long long)dim, (long long)count);
  }
  int64_t left = dim, unknown = -1;
  for (int64_t i = 0; i < count; i++) {
    int64_t size = c->sizes[i];
    if (size < -1)
      return refuse(s, "size %lld is %lld", (long long)i, (long long)size);
    if (size == -1 && unknown >= 0)
      return refuse(s, "sizes %lld and %lld are both -1", (long long)unknown, (long long)i);
    if (size > left)
      return refuse(s, "size %lld is %lld, but only %lld of the %lld of axis %d are left",
                    (long long)i, (long long)size, (long long)left, (long long)dim, c->axis);
    if (size == -1)
      unknown = i;
    else
      left -= size;
  }
  c->default_size = left;
  return unknown >= 0 || !left ||
         refuse(s, "the sizes add up to %lld, but axis %d has size %lld", (long long)(dim - left),
                c->axis, (long long)dim);
}

static bool begin_split(ot_scope *s, const char *name, ot_tensor *x, int64_t axis, int64_t count,
                        uint32_t flags, ot_tensor **parts, cuts *c) {
  c->copies = flags & OT_COPY;
  return begin_call_on(s, name, x) && check_flags(s, flags, OT_COPY) &&
         check_list(s, (const void *)parts, count, "parts") &&
         read_axis(s, axis, x->layout.rank, &c->axis) &&
         (count < (int64_t)1 << 40 || refuse(s, "%lld parts are too many", (long long)count));
}

ot_status ot_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes, int64_t count,
                   uint32_t flags, ot_tensor **parts) {
  cuts c = {.sizes = sizes};
  if (begin_split(s, __func__, x, axis, count, flags, parts, &c) &&
      read_sizes(s, x->layout.dims[c.axis], count, &c))
    make_parts(s, x, &c, count, parts);
  return ot_scope_status(s);
}

ot_status ot_unpack(ot_scope *s, ot_tensor *x, int64_t axis, int64_t count, uint32_t flags,
                    ot_tensor **parts) {
  cuts c = {.default_size = 1, .drops_axis = true};
  if (!begin_split(s, __func__, x, axis, count, flags, parts, &c))
    return ot_scope_status(s);
  if (count != x->layout.dims[c.axis])
    refuse(s, "the count is %lld, but axis %d has size %lld", (long long)count, c.axis,
           (long long)x->layout.dims[c.axis]);
  else
    make_parts(s, x, &c, count, parts);
  return s->error.status;
}
