/* Large and complex matrices, by a solver's library. It takes them column-major, and sees none that
   is not finite: such a one goes in as zeros, and its results become NaN. */
#include "api/linalg/routes.h"
#include "api/linalg/solver_node.h"

#include <math.h>

typedef struct {
  ot_tensor *columns;  /* the transposed matrices */
  ot_tensor *is_sound; /* of the batch's shape */
  solver_call call;
} screened;

/* So that a value of the batch's shape broadcasts to `x`. */
static ot_tensor *for_each_of(ot_scope *s, ot_tensor *flags, const ot_tensor *x) {
  while (flags && ot_rank(flags) < ot_rank(x))
    flags = ot_expand_dims(s, flags, -1);
  return flags;
}

static screened screen(ot_scope *s, ot_tensor *x, routine r) {
  ot_tensor *is_sound = ot_all(s, ot_isfinite(s, x), OT_LIST(-2, -1), 0);
  return (screened){ot_where(s, for_each_of(s, is_sound, x), transposed(s, x), INTEGER(s, 0)),
                    is_sound,
                    {r, .m = (int)ot_dim(x, -2), .n = (int)ot_dim(x, -1)}};
}

static solver_arrays factorise(ot_scope *s, const screened *x) {
  return call_solver(s, x->call, (solver_arrays){{x->columns}});
}

static void require_success(ot_scope *s, screened *x, const solver_arrays *made) {
  x->is_sound = ot_bitwise_and(s, x->is_sound, ot_equal(s, made->at[SOLVER_INFO], INTEGER(s, 0)));
}

static ot_tensor *or_nan(ot_scope *s, const screened *x, ot_tensor *result) {
  return result ? ot_where(s, for_each_of(s, x->is_sound, result), result,
                           ot_multiply(s, real_constant(s, NAN, result->dtype), INTEGER(s, 1)))
                : NULL;
}

static factors eigh(ot_scope *s, ot_tensor *given, bool has_vectors) {
  screened x = screen(s, triangle(s, given, false), HEEVD);
  x.call.has_vectors = has_vectors;
  solver_arrays made = factorise(s, &x);
  require_success(s, &x, &made);
  return (factors){or_nan(s, &x, made.at[1]),
                   has_vectors ? or_nan(s, &x, transposed(s, made.at[0])) : NULL, NULL};
}

static factors svd(ot_scope *s, ot_tensor *given, bool has_vectors, bool is_thin) {
  screened x = screen(s, given, GESVD);
  x.call.has_vectors = has_vectors;
  x.call.is_thin = is_thin || !has_vectors;
  solver_arrays made = factorise(s, &x);
  require_success(s, &x, &made);
  /* LAPACK may give a singular value of -0. */
  return (factors){or_nan(s, &x, transposed(s, made.at[2])), or_nan(s, &x, ot_abs(s, made.at[1])),
                   or_nan(s, &x, transposed(s, adjoint(s, made.at[3])))};
}

static factors qr(ot_scope *s, ot_tensor *given, bool has_q, bool is_thin) {
  screened x = screen(s, given, GEQRF);
  solver_arrays made = factorise(s, &x);
  int m = x.call.m, k = (int)min_i64(m, x.call.n), columns = is_thin ? k : m;
  ot_tensor *r =
      or_nan(s, &x, triangle(s, first_along(s, transposed(s, made.at[0]), -2, columns), true));
  ot_tensor *reflectors = first_along(s, made.at[0], -2, k);
  if (!has_q || !reflectors)
    return (factors){NULL, r, NULL};
  int64_t widths[2 * OT_MAX_RANK] = {0}, rank = ot_rank(given);
  widths[2 * rank - 3] = columns - k;
  if (columns > k)
    reflectors = ot_pad(s, reflectors, widths, 2 * rank, INTEGER(s, 0));
  made = call_solver(s, (solver_call){UNGQR, .m = m, .n = columns, .k = k},
                     (solver_arrays){{reflectors, made.at[1]}});
  return (factors){or_nan(s, &x, transposed(s, made.at[0])), r, NULL};
}

static ot_tensor *unswapped_rows(ot_scope *s, int64_t n) {
  return ot_arange_int(s, 1, n + 1, 1, OT_I32);
}

/* The pivots, each with the sign of its swap. A singular matrix has zeros. */
static ot_tensor *signed_pivots(ot_scope *s, const screened *x) {
  solver_arrays made = factorise(s, x);
  ot_tensor *pivots = ot_diagonal(s, made.at[0], 0, -2, -1);
  pivots = ot_where(s, ot_equal(s, made.at[1], unswapped_rows(s, x->call.n)), pivots,
                    ot_negative(s, pivots));
  return ot_where(s, ot_expand_dims(s, ot_equal(s, made.at[SOLVER_INFO], INTEGER(s, 0)), -1),
                  pivots, INTEGER(s, 0));
}

static ot_tensor *det(ot_scope *s, ot_tensor *given) {
  screened x = screen(s, given, GETRF);
  return or_nan(s, &x, ot_prod(s, signed_pivots(s, &x), OT_LIST(-1), 0));
}

static factors slogdet(ot_scope *s, ot_tensor *given) {
  screened x = screen(s, given, GETRF);
  ot_tensor *pivots = signed_pivots(s, &x);
  return (factors){or_nan(s, &x, ot_sign(s, ot_prod(s, ot_sign(s, pivots), OT_LIST(-1), 0))),
                   or_nan(s, &x, ot_sum(s, ot_log(s, ot_abs(s, pivots)), OT_LIST(-1), 0)), NULL};
}

/* One matrix takes the right-hand sides of the whole batch as its own. */
static ot_tensor *substitute(ot_scope *s, ot_tensor *lu, ot_tensor *pivots, ot_tensor *b,
                             const layout *batch) {
  int64_t n = ot_dim(b, -2), k = ot_dim(b, -1), count = element_count(batch);
  layout sides = with_sides(*batch, k, n), own = *batch;
  b = stretch_to(s, transposed(s, b), &sides);
  if (ot_size(lu) == n * n && count * k <= INT32_MAX) {
    own.rank = 0;
    lu = ot_reshape(s, lu, OT_LIST(n, n));
    pivots = flatten(s, pivots);
    b = ot_reshape(s, b, OT_LIST(k *= count, n));
  }
  layout squares = with_sides(own, n, n), lists = with_sides(own, -1, n);
  solver_arrays given = {{b, stretch_to(s, lu, &squares), stretch_to(s, pivots, &lists)}};
  return transposed(
      s,
      with_dims(
          s,
          call_solver(s, (solver_call){GETRS, .m = (int)n, .n = (int)n, .k = (int)k}, given).at[0],
          &sides));
}

/* An upper triangle is its own LU factorisation. */
static ot_tensor *solve(ot_scope *s, ot_tensor *a, ot_tensor *b, const layout *batch,
                        bool is_upper_triangular) {
  screened x = screen(s, a, GETRF);
  solver_arrays made = {{x.columns, unswapped_rows(s, x.call.n)}};
  if (is_upper_triangular) {
    x.is_sound =
        ot_bitwise_and(s, x.is_sound, ot_all(s, ot_diagonal(s, a, 0, -2, -1), OT_LIST(-1), 0));
  } else {
    made = factorise(s, &x);
    require_success(s, &x, &made);
  }
  x.is_sound = stretch_to(s, x.is_sound, batch);
  return b ? or_nan(s, &x, substitute(s, made.at[0], made.at[1], b, batch)) : NULL;
}

static ot_tensor *inv(ot_scope *s, ot_tensor *x) {
  layout batch = batch_of(x);
  return solve(s, x, identity(s, &batch, ot_dim(x, -1), ot_dim(x, -1), x->dtype), &batch, false);
}

static ot_tensor *cholesky(ot_scope *s, ot_tensor *given, bool is_upper) {
  screened x = screen(s, triangle(s, is_upper ? adjoint(s, given) : given, false), POTRF);
  solver_arrays made = factorise(s, &x);
  require_success(s, &x, &made);
  ot_tensor *lower = transposed(s, made.at[0]);
  return or_nan(s, &x, triangle(s, is_upper ? adjoint(s, lower) : lower, is_upper));
}

const linalg_route large_route = {eigh, svd, qr, slogdet, det, inv, cholesky, solve};
