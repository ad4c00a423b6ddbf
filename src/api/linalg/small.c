/* Small real matrices, on our own kernels. */
#include "api/linalg/routes.h"
#include "kernels/linalg/launch.h"

#include <math.h>

enum { MAX_RESULTS = 3 };

typedef struct {
  int tensor;
  int64_t rows, columns; /* -1 for an axis that it lacks: rows, and then columns too */
  bool is_transposed;    /* for the kernel */
} matrix_result;

typedef struct {
  matrix_op op;
  int result_count;
  matrix_result results[MAX_RESULTS];
  layout batch;
} matrix_call;

/* Gives an operand the whole batch. */
static view operand_view(const matrix_call *c, const ot_tensor *x) {
  view v = view_of(x);
  layout shape = with_sides(c->batch, ot_dim(x, -2), ot_dim(x, -1));
  broadcast_layout(&x->layout, &shape, &v.layout);
  return v;
}

static bool run_matrices(const node *n, const view *destination, failure *error) {
  const matrix_call *c = n->parameters;
  view tensors[MATRIX_TENSORS] = {operand_view(c, n->inputs[0])};
  if (c->op == SOLVE)
    tensors[EXTRA] = operand_view(c, n->inputs[1]);
  for (int i = 0; i < c->result_count; i++) {
    const matrix_result *r = &c->results[i];
    view *v = &tensors[r->tensor];
    *v = (view){n->outputs[i] ? n->outputs[i]->data : NULL, n->dtype,
                with_sides(c->batch, r->rows, r->columns)};
    make_dense(&v->layout);
    if (!i)
      *v = *destination;
    while (v->layout.rank < c->batch.rank + 2)
      insert_axis(&v->layout, c->batch.rank, 1, 0);
    if (r->is_transposed)
      reposition_axis(&v->layout, v->layout.rank - 1, v->layout.rank - 2);
  }
  return launch_matrices(&n->queue->stream, c->op, tensors, error);
}

/* The batch is that of `x`, unless there is a `b`. */
static factors run_small(ot_scope *s, matrix_call c, ot_tensor *x, ot_tensor *b) {
  static const node_kind kinds[] = {{.run = run_matrices, .has_several_outputs = false},
                                    {.run = run_matrices, .has_several_outputs = true}};
  ot_tensor *made[MAX_RESULTS] = {0};
  if (!x)
    return (factors){0};
  c.batch = b ? c.batch : batch_of(x);
  for (int i = 0; i < MAX_RESULTS && i < c.result_count; i++) {
    layout shape = with_sides(c.batch, c.results[i].rows, c.results[i].columns);
    if (!check_shape(s, &shape) || !(made[i] = new_tensor(s, x->dtype, &shape)))
      return (factors){0};
  }
  node_request request = {&kinds[c.result_count > 1], (ot_tensor *[]){x, b}, b ? 2 : 1, &c,
                          sizeof c};
  return add_node(s, &request, made, c.result_count) ? (factors){made[0], made[1], made[2]}
                                                     : (factors){0};
}

static factors eigh(ot_scope *s, ot_tensor *x, bool has_vectors) {
  int64_t n = ot_dim(x, -1);
  return run_small(s,
                   (matrix_call){EIGH, 1 + has_vectors,
                                 .results = {{EXTRA, -1, n, false}, {FIRST, n, n, false}}},
                   x, NULL);
}

static factors qr(ot_scope *s, ot_tensor *x, bool has_q, bool is_thin) {
  int64_t m = ot_dim(x, -2), n = ot_dim(x, -1), k = is_thin ? min_i64(m, n) : m;
  factors f = run_small(
      s, (matrix_call){QR, 1 + has_q, .results = {{FIRST, k, n, false}, {SECOND, m, k, false}}}, x,
      NULL);
  return (factors){f.second, f.first, NULL};
}

/* A rectangle's is that of its square R. */
static factors svd(ot_scope *s, ot_tensor *x, bool has_vectors, bool is_thin) {
  int64_t m = ot_dim(x, -2), n = ot_dim(x, -1);
  if (m < n) {
    factors f = svd(s, transposed(s, x), has_vectors, is_thin);
    return (factors){transposed(s, f.third), f.second, transposed(s, f.first)};
  }
  factors tall = m > n ? qr(s, x, has_vectors, is_thin) : (factors){NULL, x, NULL};
  matrix_call c = {SVD, has_vectors ? 3 : 1,
                   .results = {{EXTRA, -1, n, false}, {FIRST, n, n, false}, {SECOND, n, n, true}}};
  factors f = run_small(s, c, first_along(s, tall.second, -2, n), NULL);
  ot_tensor *u = f.second;
  if (tall.first)
    u = ot_matmul(s, first_along(s, tall.first, -1, n), u, NULL);
  if (tall.first && !is_thin)
    u = ot_concat(s, OT_TENSORS(u, ot_slice(s, tall.first, -1, n, m, 1)), -1);
  return (factors){u, f.first, f.third};
}

static ot_tensor *det(ot_scope *s, ot_tensor *x) {
  return run_small(s, (matrix_call){DET, 1, .results = {{EXTRA, -1, -1, false}}}, x, NULL).first;
}

static factors slogdet(ot_scope *s, ot_tensor *x) {
  factors f = run_small(
      s,
      (matrix_call){DET_IN_PARTS, 2, .results = {{EXTRA, -1, -1, false}, {FIRST, -1, -1, false}}},
      x, NULL);
  return (factors){
      ot_sign(s, f.first),
      ot_add(s, ot_log(s, ot_abs(s, f.first)), ot_multiply(s, f.second, ot_scalar(s, M_LN2))),
      NULL};
}

static ot_tensor *inv(ot_scope *s, ot_tensor *x) {
  int64_t n = ot_dim(x, -1);
  return run_small(s, (matrix_call){INV, 1, .results = {{SECOND, n, n, false}}}, x, NULL).first;
}

static ot_tensor *cholesky(ot_scope *s, ot_tensor *x, bool is_upper) {
  int64_t n = ot_dim(x, -1);
  return run_small(s, (matrix_call){CHOLESKY, 1, .results = {{FIRST, n, n, is_upper}}},
                   is_upper ? transposed(s, x) : x, NULL)
      .first;
}

/* An upper triangle's pivots are its diagonal, so elimination only substitutes. */
static ot_tensor *solve(ot_scope *s, ot_tensor *a, ot_tensor *b, const layout *batch,
                        bool is_upper_triangular) {
  (void)is_upper_triangular;
  return b ? run_small(
                 s,
                 (matrix_call){SOLVE, 1, {{SECOND, ot_dim(b, -2), ot_dim(b, -1), false}}, *batch},
                 a, b)
                 .first
           : NULL;
}

const linalg_route small_route = {eigh, svd, qr, slogdet, det, inv, cholesky, solve};
