#include "api/linalg/solver_node.h"
#include "api/linalg/routes.h"
#include "base/divisor.h"
#include "kernels/copy/copy.h"

static bool is_output(const solver_call *c, int array) {
  return !array || (array > last_read_array(c->routine) && c->bytes[array]);
}

/* The library needs room for an output that nobody reads, too. */
static bool run_solver(const node *n, const view *destination, failure *error) {
  solver_call c = *(const solver_call *)n->parameters;
  stream *s = &n->queue->stream;
  block *unread[SOLVER_ARRAYS] = {0};
  bool done = true;
  for (int i = 0, output = 0; i < SOLVER_ARRAYS && done; i++) {
    if (!is_output(&c, i)) {
      view v = i < n->input_count ? view_of(n->inputs[i]) : (view){0};
      c.arrays[i] = v.base ? first_element(&v) : NULL;
    } else if (n->outputs[output++]) {
      c.arrays[i] = n->outputs[output - 1]->data;
    } else if ((done = (unread[i] = pool_acquire(s, c.bytes[i] * (size_t)c.batch, error)))) {
      c.arrays[i] = unread[i]->data;
    }
  }
  view input = view_of(n->inputs[0]),
       worked_on = {c.arrays[0], destination->dtype, destination->layout};
  done = done && copy_view(s, &input, &worked_on, error) && launch_solver(s, &c, error);
  for (int i = 0; i < SOLVER_ARRAYS; i++)
    pool_release(s, unread[i]);
  return done;
}

/* Its dims are -1 where it has none, and its dtype 0 if there is no such array. */
typedef struct {
  ot_dtype dtype;
  int64_t rows, columns;
} array_shape;

static array_shape shape_of_result(const solver_call *c, int array) {
  int64_t k = min_i64(c->m, c->n);
  if (array == SOLVER_INFO)
    return (array_shape){OT_I32, -1, -1};
  if (array == 1 && c->routine != POTRF)
    return (array_shape){c->routine == GETRF   ? OT_I32
                         : c->routine == GEQRF ? c->dtype
                                               : part_dtype(c->dtype),
                         -1, k};
  int64_t side = array == 2 ? c->m : c->n;
  /* A card's solver writes to the vectors of a tall matrix, whether or not they are wanted. */
  return (array_shape){c->routine == GESVD ? c->dtype : 0, c->is_thin ? k : side, side};
}

solver_arrays call_solver(ot_scope *s, solver_call c, solver_arrays given) {
  static const node_kind kind = {.run = run_solver, .has_several_outputs = true};
  int inputs = last_read_array(c.routine) + 1, count = 0;
  for (int i = 1; i < inputs; i++)
    given.at[i] = as_dense(s, given.at[i]);
  if (!given.at[0] || s->error.status != OT_OK)
    return (solver_arrays){0};
  layout batch = batch_of(given.at[0]);
  c.dtype = given.at[0]->dtype;
  c.batch = element_count(&batch);
  solver_arrays made = {0};
  ot_tensor *outputs[SOLVER_ARRAYS];
  for (int i = 0; i < SOLVER_ARRAYS; i++) {
    array_shape own = i < inputs ? (array_shape){0} : shape_of_result(&c, i);
    layout shape = i ? with_sides(batch, own.rows, own.columns) : given.at[0]->layout;
    if ((!i || own.dtype) &&
        !(check_shape(s, &shape) &&
          (outputs[count++] = made.at[i] = new_tensor(s, i ? own.dtype : c.dtype, &shape))))
      return (solver_arrays){0};
    const ot_tensor *x = i < inputs ? given.at[i] : made.at[i];
    c.bytes[i] = x ? (size_t)(ot_size(x) / max_i64(c.batch, 1)) * dtype_size(x->dtype) : 0;
  }
  return !c.batch ||
                 add_node(s, &(node_request){&kind, given.at, inputs, &c, sizeof c}, outputs, count)
             ? made
             : (solver_arrays){0};
}
