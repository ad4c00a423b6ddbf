/* The public calls on batches of matrices: their checks, their empty cases, and the choice of a
 * route. */
#include "api/linalg/routes.h"
#include "cpu/float_mode.h"
#include "solver.h"

#include <float.h>
#include <math.h>

/* On the CPU, LAPACK finds the SVD of a rectangle with a longer short side sooner than Jacobi's
 * method. */
enum { MAX_CPU_JACOBI_SIDE = 10 };
enum { SOLVED_DTYPES = 1 << OT_F32 | 1 << OT_F64 | COMPLEXES };

static bool check_matrices(ot_scope *s, const ot_tensor *x, const char *name, bool are_square) {
  if (!check_operand(s, x, name))
    return false;
  if (!has_dtype(SOLVED_DTYPES, x->dtype))
    return refuse(s, "%s is %s, but must be f32 or f64, or complex; use ot_cast", name,
                  dtype_name(x->dtype));
  if (x->layout.rank < 2 || (are_square && ot_dim(x, -1) != ot_dim(x, -2)))
    return refuse(s, "%s has shape %s, but must end in %s", name, format_dims(&x->layout).text,
                  are_square ? "two equal axes" : "two axes");
  return max_i64(ot_dim(x, -1), ot_dim(x, -2)) < INT32_MAX ||
         refuse(s, "%s has shape %s, but a matrix's sides must be below 2^31", name,
                format_dims(&x->layout).text);
}

/* Gives the scope of the parts, or NULL. */
static ot_scope *begin_matrices(ot_scope *s, const char *function, const ot_tensor *x,
                                bool are_square, uint32_t flags, uint32_t allowed) {
  return begin_call(s, function) && check_matrices(s, x, "x", are_square) &&
                 check_flags(s, flags, allowed)
             ? begin_parts(s)
             : NULL;
}

static const linalg_route *route_for(const ot_tensor *x) {
  return !is_complex(x->dtype) && max_i64(ot_dim(x, -1), ot_dim(x, -2)) <= OT_MAX_MATRIX_SIDE
             ? &small_route
             : &large_route;
}

static bool has_empty_matrices(const ot_tensor *x) { return !ot_dim(x, -1) || !ot_dim(x, -2); }

/* For each matrix of `x`. The dims are as for with_sides. */
static ot_tensor *filled(ot_scope *s, const ot_tensor *x, double value, ot_dtype dtype,
                         int64_t rows, int64_t columns) {
  layout shape = with_sides(batch_of(x), rows, columns);
  return ot_full(s, value, dtype, shape.dims, shape.rank);
}

static ot_tensor *any_basis(ot_scope *s, const ot_tensor *x, int64_t rows, int64_t columns) {
  layout batch = batch_of(x);
  return identity(s, &batch, rows, columns, x->dtype);
}

static ot_status end_with_factors(ot_scope *s, ot_scope *parts, factors f, ot_tensor **first,
                                  ot_tensor **second, ot_tensor **third) {
  return s ? end_parts_with(s, parts, (ot_tensor *[]){f.first, f.second, f.third},
                            (ot_tensor * *[]){first, second, third}, 3)
           : (clear_places((ot_tensor **[]){first, second, third}, 3), OT_BAD_ARGUMENT);
}

static factors eigh(ot_scope *s, ot_tensor *x, bool has_vectors) {
  if (!s)
    return (factors){0};
  if (has_empty_matrices(x))
    return (factors){filled(s, x, 0, part_dtype(x->dtype), -1, 0), x, NULL};
  return route_for(x)->eigh(s, x, has_vectors);
}

ot_status ot_eigh(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **vectors) {
  ot_scope *p = begin_matrices(s, __func__, x, true, 0, 0);
  return end_with_factors(s, p, eigh(p, x, vectors), values, vectors, NULL);
}

ot_tensor *ot_eigvalsh(ot_scope *s, ot_tensor *x) {
  s = begin_matrices(s, __func__, x, true, 0, 0);
  return end_parts(s, eigh(s, x, false).first);
}

static factors svd(ot_scope *s, ot_tensor *x, bool has_vectors, bool is_thin) {
  if (!s)
    return (factors){0};
  int64_t m = ot_dim(x, -2), n = ot_dim(x, -1);
  if (has_empty_matrices(x))
    return (factors){any_basis(s, x, m, is_thin ? 0 : m),
                     filled(s, x, 0, part_dtype(x->dtype), -1, 0),
                     any_basis(s, x, is_thin ? 0 : n, n)};
  bool suits_lapack =
      m != n && min_i64(m, n) > MAX_CPU_JACOBI_SIDE && !s->queue->stream.is_simt && has_lapack();
  return (suits_lapack ? &large_route : route_for(x))
      ->svd(s, x, has_vectors, is_thin || !has_vectors);
}

ot_status ot_svd(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **u, ot_tensor **values,
                 ot_tensor **vh) {
  ot_scope *p = begin_matrices(s, __func__, x, false, flags, OT_THIN);
  return end_with_factors(s, p, svd(p, x, u || vh, flags), u, values, vh);
}

ot_tensor *ot_svdvals(ot_scope *s, ot_tensor *x) {
  s = begin_matrices(s, __func__, x, false, 0, 0);
  return end_parts(s, svd(s, x, false, true).second);
}

ot_status ot_qr(ot_scope *s, ot_tensor *x, uint32_t flags, ot_tensor **q, ot_tensor **r) {
  ot_scope *p = begin_matrices(s, __func__, x, false, flags, OT_THIN);
  factors f = {0};
  if (p && has_empty_matrices(x)) {
    int64_t m = ot_dim(x, -2), k = flags ? 0 : m;
    f = (factors){any_basis(p, x, m, k), filled(p, x, 0, x->dtype, k, ot_dim(x, -1)), NULL};
  } else if (p) {
    f = route_for(x)->qr(p, x, q, flags);
  }
  return end_with_factors(s, p, f, q, r, NULL);
}

ot_tensor *ot_det(ot_scope *s, ot_tensor *x) {
  if (!(s = begin_matrices(s, __func__, x, true, 0, 0)))
    return NULL;
  return end_parts(s, has_empty_matrices(x) ? filled(s, x, 1, x->dtype, -1, -1)
                                            : route_for(x)->det(s, x));
}

ot_status ot_slogdet(ot_scope *s, ot_tensor *x, ot_tensor **sign, ot_tensor **logarithm) {
  ot_scope *p = begin_matrices(s, __func__, x, true, 0, 0);
  factors f = {0};
  if (p && has_empty_matrices(x))
    f = (factors){filled(p, x, 1, x->dtype, -1, -1), filled(p, x, 0, part_dtype(x->dtype), -1, -1),
                  NULL};
  else if (p)
    f = route_for(x)->slogdet(p, x);
  return end_with_factors(s, p, f, sign, logarithm, NULL);
}

ot_tensor *ot_inv(ot_scope *s, ot_tensor *x) {
  if (!(s = begin_matrices(s, __func__, x, true, 0, 0)))
    return NULL;
  return end_parts(s, has_empty_matrices(x) ? x : route_for(x)->inv(s, x));
}

ot_tensor *ot_cholesky(ot_scope *s, ot_tensor *x, uint32_t flags) {
  if (!(s = begin_matrices(s, __func__, x, true, flags, OT_UPPER)))
    return NULL;
  return end_parts(s, has_empty_matrices(x) ? x : route_for(x)->cholesky(s, x, flags));
}

/* A checked call, whose `b` has matrices. */
typedef struct {
  ot_scope *s; /* of the parts */
  ot_tensor *b;
  layout batch;
  bool is_vector;
} system_of_equations;

static bool begin_system(ot_scope *s, const char *function, ot_tensor *a, ot_tensor *b,
                         bool is_square, system_of_equations *e) {
  if (!begin_call(s, function) || !check_matrices(s, a, "a", is_square) ||
      !check_operand(s, b, "b"))
    return false;
  if (a->dtype != b->dtype)
    return refuse(s, "a is %s and b is %s; use ot_cast", dtype_name(a->dtype),
                  dtype_name(b->dtype));
  e->is_vector = b->layout.rank == 1;
  if (!b->layout.rank || ot_dim(b, e->is_vector ? -1 : -2) != ot_dim(a, -2) ||
      ot_dim(b, -1) >= INT32_MAX)
    return refuse(s, "b has shape %s, which does not fit the rows of a, of shape %s",
                  format_dims(&b->layout).text, format_dims(&a->layout).text);
  layout own = e->is_vector ? (layout){0} : batch_of(b);
  e->batch = batch_of(a);
  if (!broadcast_with(s, &e->batch, &own) || !(e->s = begin_parts(s)))
    return false;
  e->b = e->is_vector ? ot_expand_dims(e->s, b, 1) : b;
  return true;
}

static ot_tensor *end_system(const system_of_equations *e, ot_tensor *x) {
  return end_parts(e->s, e->is_vector ? ot_chip(e->s, x, -1, 0) : x);
}

static ot_tensor *solve(const system_of_equations *e, ot_tensor *a, ot_tensor *b,
                        bool is_upper_triangular) {
  layout shape = with_sides(e->batch, ot_dim(b, -2), ot_dim(b, -1));
  if (!a || !b)
    return NULL;
  return element_count(&shape) ? route_for(a)->solve(e->s, a, b, &e->batch, is_upper_triangular)
                               : stretch_to(e->s, b, &shape);
}

ot_tensor *ot_solve(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  system_of_equations e;
  return begin_system(s, __func__, a, b, true, &e) ? end_system(&e, solve(&e, a, e.b, false))
                                                   : NULL;
}

/* A lower triangle is an upper one with both its axes reversed. */
ot_tensor *ot_solve_triangular(ot_scope *s, ot_tensor *a, ot_tensor *b, uint32_t flags) {
  system_of_equations e;
  if (!begin_system(s, __func__, a, b, true, &e))
    return NULL;
  check_flags(s = e.s, flags, OT_UPPER | OT_UNIT_DIAGONAL);
  int64_t n = ot_dim(a, -1), flips = !(flags & OT_UPPER);
  a = triangle(s, ot_flip(s, a, (int64_t[]){-2, -1}, 2 * flips), true);
  if (flags & OT_UNIT_DIAGONAL)
    a = ot_where(s, ot_equal(s, diagonal_numbers(s, n, n), INTEGER(s, 0)), INTEGER(s, 1), a);
  ot_tensor *x = solve(&e, a, ot_flip(s, e.b, &(int64_t){-2}, flips), true);
  return end_system(&e, ot_flip(s, x, &(int64_t){-2}, flips));
}

/* v diag(1 / values) u' b, where a NULL `b` stands for the identity. */
static ot_tensor *apply_pseudo_inverse(ot_scope *s, ot_tensor *a, ot_tensor *b, double rtol) {
  USE_DEFAULT_FLOATS;
  if (isnan(rtol))
    return refuse(s, "rtol is NaN"), NULL;
  if (rtol < 0)
    rtol = (double)max_i64(ot_dim(a, -2), ot_dim(a, -1)) *
           (part_dtype(a->dtype) == OT_F32 ? FLT_EPSILON : DBL_EPSILON);
  factors f = svd(s, a, true, true);
  ot_tensor *values = ot_expand_dims(s, f.second, -1), *projected = adjoint(s, f.first);
  ot_tensor *is_dropped =
      ot_less_equal(s, values, ot_multiply(s, first_along(s, values, -2, 1), ot_scalar(s, rtol)));
  projected = b ? ot_matmul(s, projected, b, NULL) : projected;
  projected = ot_where(s, is_dropped, INTEGER(s, 0),
                       ot_divide(s, projected, as_dtype(s, values, a->dtype)));
  return ot_matmul(s, adjoint(s, f.third), projected, NULL);
}

ot_tensor *ot_pinv(ot_scope *s, ot_tensor *x, double rtol) {
  s = begin_matrices(s, __func__, x, false, 0, 0);
  return s ? end_parts(s, apply_pseudo_inverse(s, x, NULL, rtol)) : NULL;
}

ot_tensor *ot_lstsq(ot_scope *s, ot_tensor *a, ot_tensor *b, double rtol) {
  system_of_equations e;
  return begin_system(s, __func__, a, b, false, &e)
             ? end_system(&e, apply_pseudo_inverse(e.s, a, e.b, rtol))
             : NULL;
}
