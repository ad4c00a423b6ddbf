/* The public calls on batches of small matrices. */
#include "api/checks.h"
#include "kernels/linalg/launch.h"
#include "schedule/add_node.h"

#include <omptensor/create.h>

enum { MAX_RESULTS = 3 };

typedef struct {
  int tensor;
  layout shape;
  int missing_axes;   /* of the two that a matrix has: rows, and then columns too */
  bool is_transposed; /* for the kernel */
} matrix_result;

typedef struct {
  matrix_op op;
  bool transposes; /* the input */
  bool has_one_side;
  layout batch;
  int result_count;
  matrix_result results[MAX_RESULTS];
} matrix_call;

static void swap_matrix_axes(layout *l) {
  int64_t dim = l->dims[l->rank - 1], stride = l->strides[l->rank - 1];
  l->rank--;
  insert_axis(l, l->rank - 1, dim, stride);
}

/* Gives an operand the whole batch. */
static view operand_view(const matrix_call *c, const ot_tensor *x, bool is_column) {
  view v = view_of(x);
  layout own = v.layout, shape = c->batch;
  if (is_column)
    insert_axis(&own, 1, 1, 0);
  for (int axis = own.rank - 2; axis < own.rank; axis++)
    insert_axis(&shape, shape.rank, own.dims[axis], 0);
  broadcast_layout(&own, &shape, &v.layout);
  return v;
}

static bool run_matrices(const node *n, const view *destination, failure *error) {
  const matrix_call *c = n->parameters;
  view tensors[MATRIX_TENSORS] = {operand_view(c, n->inputs[0], false)};
  if (c->transposes)
    swap_matrix_axes(&tensors[MATRIX].layout);
  if (c->op == SOLVE)
    tensors[EXTRA] = operand_view(c, n->inputs[1], c->has_one_side);
  for (int i = 0; i < c->result_count; i++) {
    const matrix_result *r = &c->results[i];
    view *v = &tensors[r->tensor];
    *v = i ? (view){n->outputs[i] ? n->outputs[i]->data : NULL, n->dtype, r->shape} : *destination;
    for (int added = 0; added < r->missing_axes; added++)
      insert_axis(&v->layout, c->batch.rank, 1, 0);
    if (r->is_transposed)
      swap_matrix_axes(&v->layout);
  }
  return launch_matrices(&n->queue->stream, c->op, tensors, error);
}

static int64_t dim_from_end(const ot_tensor *x, int place) {
  return x->layout.dims[x->layout.rank - place];
}

static bool check_matrices(ot_scope *s, const ot_tensor *x, const char *name, matrix_op op) {
  if (!check_operand(s, x, name))
    return false;
  if (x->dtype != OT_F32 && x->dtype != OT_F64)
    return refuse(s, "%s is %s, but must be f32 or f64; use ot_cast", name, dtype_name(x->dtype));
  dims_text shape = format_dims(&x->layout);
  if (x->layout.rank < 2 || (op != SVD && dim_from_end(x, 1) != dim_from_end(x, 2)))
    return refuse(s, "%s has shape %s, but must end in %s", name, shape.text,
                  op == SVD ? "two axes" : "two equal axes");
  return max_i64(dim_from_end(x, 1), dim_from_end(x, 2)) <= OT_MAX_MATRIX_SIDE ||
         refuse(s, "%s has shape %s, but matrices go up to %d x %d", name, shape.text,
                OT_MAX_MATRIX_SIDE, OT_MAX_MATRIX_SIDE);
}

static bool begin_matrices(ot_scope *s, const char *function, const ot_tensor *x, matrix_call *c) {
  if (!begin_call(s, function) || !check_matrices(s, x, c->op == SOLVE ? "a" : "x", c->op))
    return false;
  c->batch = x->layout;
  c->batch.rank -= 2;
  return true;
}

static void add_result(matrix_call *c, int tensor, const int64_t *dims, int64_t rank,
                       bool is_transposed) {
  matrix_result *r = &c->results[c->result_count++];
  *r = (matrix_result){tensor, c->batch, 2 - (int)rank, is_transposed};
  for (int i = 0; i < rank; i++)
    insert_axis(&r->shape, r->shape.rank, dims[i], 0);
}

/* Sets all of `results`, or none. */
static bool add_matrix_node(ot_scope *s, matrix_call *c, ot_tensor *const *inputs,
                            ot_tensor **const *results) {
  static const node_kind kinds[] = {{.run = run_matrices, .has_several_outputs = false},
                                    {.run = run_matrices, .has_several_outputs = true}};
  ot_tensor *made[MAX_RESULTS] = {0};
  for (int i = 0; i < MAX_RESULTS && i < c->result_count; i++) {
    if (!results[i]) {
      refuse(s, "the pointer for result %d is NULL", i);
      return false;
    }
    if (!check_shape(s, &c->results[i].shape) ||
        !(made[i] = new_tensor(s, inputs[0]->dtype, &c->results[i].shape)))
      return false;
    c->results[i].shape = made[i]->layout;
  }
  node_request request = {&kinds[c->result_count > 1], inputs, c->op == SOLVE ? 2 : 1, c,
                          sizeof *c};
  if (!add_node(s, &request, made, c->result_count))
    return false;
  for (int i = 0; i < MAX_RESULTS && made[i] && results[i]; i++)
    *results[i] = made[i];
  return true;
}

static ot_tensor *only_result(ot_scope *s, matrix_call *c, ot_tensor *const *inputs) {
  ot_tensor *result = NULL;
  add_matrix_node(s, c, inputs, (ot_tensor * *[MAX_RESULTS]){&result});
  return result;
}

static void clear_results(ot_tensor **const *results) {
  for (int i = 0; i < MAX_RESULTS; i++)
    if (results[i])
      *results[i] = NULL;
}

ot_status ot_eigh(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **vectors) {
  ot_tensor **results[MAX_RESULTS] = {values, vectors};
  matrix_call c = {.op = EIGH};
  clear_results(results);
  if (begin_matrices(s, __func__, x, &c)) {
    int64_t side = dim_from_end(x, 1);
    add_result(&c, EXTRA, OT_LIST(side), false);
    add_result(&c, FIRST, OT_LIST(side, side), false);
    add_matrix_node(s, &c, &x, results);
  }
  return ot_scope_status(s);
}

ot_tensor *ot_eigvalsh(ot_scope *s, ot_tensor *x) {
  matrix_call c = {.op = EIGH};
  if (!begin_matrices(s, __func__, x, &c))
    return NULL;
  add_result(&c, EXTRA, OT_LIST(dim_from_end(x, 1)), false);
  return only_result(s, &c, &x);
}

/* A wide matrix is transposed, which exchanges its factors. */
ot_status ot_svd(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **u, ot_tensor **values,
                 ot_tensor **vh) {
  ot_tensor **results[MAX_RESULTS] = {u, values, vh};
  matrix_call c = {.op = SVD};
  clear_results(results);
  if (begin_matrices(s, __func__, x, &c) && check_flags(s, flags, OT_THIN)) {
    int64_t m = dim_from_end(x, 2), n = dim_from_end(x, 1), k = min_i64(m, n);
    c.transposes = m < n;
    add_result(&c, m < n ? SECOND : FIRST, OT_LIST(m, flags & OT_THIN ? k : m), false);
    add_result(&c, EXTRA, OT_LIST(k), false);
    add_result(&c, m < n ? FIRST : SECOND, OT_LIST(flags & OT_THIN ? k : n, n), true);
    add_matrix_node(s, &c, &x, results);
  }
  return ot_scope_status(s);
}

ot_tensor *ot_svdvals(ot_scope *s, ot_tensor *x) {
  matrix_call c = {.op = SVD};
  if (!begin_matrices(s, __func__, x, &c))
    return NULL;
  c.transposes = dim_from_end(x, 2) < dim_from_end(x, 1);
  add_result(&c, EXTRA, OT_LIST(min_i64(dim_from_end(x, 2), dim_from_end(x, 1))), false);
  return only_result(s, &c, &x);
}

ot_tensor *ot_det(ot_scope *s, ot_tensor *x) {
  matrix_call c = {.op = DET};
  if (!begin_matrices(s, __func__, x, &c))
    return NULL;
  if (!dim_from_end(x, 1))
    return ot_full(s, 1, x->dtype, c.batch.dims, c.batch.rank);
  add_result(&c, EXTRA, OT_NONE, false);
  return only_result(s, &c, &x);
}

ot_tensor *ot_inv(ot_scope *s, ot_tensor *x) {
  matrix_call c = {.op = INV};
  if (!begin_matrices(s, __func__, x, &c))
    return NULL;
  add_result(&c, SECOND, OT_LIST(dim_from_end(x, 2), dim_from_end(x, 1)), false);
  return only_result(s, &c, &x);
}

static bool check_right_sides(ot_scope *s, const ot_tensor *a, const ot_tensor *b, matrix_call *c) {
  if (!check_operand(s, b, "b"))
    return false;
  if (a->dtype != b->dtype)
    return refuse(s, "a is %s and b is %s; use ot_cast", dtype_name(a->dtype),
                  dtype_name(b->dtype));
  c->has_one_side = b->layout.rank == 1;
  if (!b->layout.rank || dim_from_end(b, c->has_one_side ? 1 : 2) != dim_from_end(a, 1))
    return refuse(s, "b has shape %s, which does not fit the rows of a, of shape %s",
                  format_dims(&b->layout).text, format_dims(&a->layout).text);
  layout batch = b->layout;
  batch.rank -= c->has_one_side ? 1 : 2;
  return broadcast_with(s, &c->batch, &batch);
}

ot_tensor *ot_solve(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  matrix_call c = {.op = SOLVE};
  if (!begin_matrices(s, __func__, a, &c) || !check_right_sides(s, a, b, &c))
    return NULL;
  if (c.has_one_side)
    add_result(&c, SECOND, OT_LIST(dim_from_end(b, 1)), true);
  else
    add_result(&c, SECOND, OT_LIST(dim_from_end(b, 2), dim_from_end(b, 1)), false);
  return only_result(s, &c, (ot_tensor *[]){a, b});
}

ot_tensor *ot_cholesky(ot_scope *s, ot_tensor *x, uint32_t flags) {
  matrix_call c = {.op = CHOLESKY, .transposes = flags & OT_UPPER};
  if (!begin_matrices(s, __func__, x, &c) || !check_flags(s, flags, OT_UPPER))
    return NULL;
  add_result(&c, FIRST, OT_LIST(dim_from_end(x, 2), dim_from_end(x, 1)), c.transposes);
  return only_result(s, &c, &x);
}
