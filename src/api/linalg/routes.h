/* The two ways to factorise. Operands are checked and have no empty matrices, and the scope is that
   of a composite op. A tensor that is given or returned is NULL after a failure. */
#pragma once

#include "api/composite.h"
#include "base/divisor.h"

typedef struct {
  ot_tensor *first, *second, *third;
} factors;

typedef struct {
  /* Their results are those of the public calls, in order. Without `has_vectors` only the values
   * count. */
  factors (*eigh)(ot_scope *s, ot_tensor *x, bool has_vectors);
  factors (*svd)(ot_scope *s, ot_tensor *x, bool has_vectors, bool is_thin);
  factors (*qr)(ot_scope *s, ot_tensor *x, bool has_q, bool is_thin);
  factors (*slogdet)(ot_scope *s, ot_tensor *x);
  ot_tensor *(*det)(ot_scope *s, ot_tensor *x);
  ot_tensor *(*inv)(ot_scope *s, ot_tensor *x);
  ot_tensor *(*cholesky)(ot_scope *s, ot_tensor *x, bool is_upper);
  /* `b` has matrices, and `batch` is what both broadcast to. */
  ot_tensor *(*solve)(ot_scope *s, ot_tensor *a, ot_tensor *b, const layout *batch,
                      bool is_upper_triangular);
} linalg_route;

/* Our own kernels, for small real matrices, and the solvers' libraries. */
extern const linalg_route small_route, large_route;

/* matrices.c */
layout batch_of(const ot_tensor *x);
/* The batch with these axes after it. A dim of -1 is left out. */
layout with_sides(layout batch, int64_t rows, int64_t columns);
ot_tensor *transposed(ot_scope *s, ot_tensor *x);
ot_tensor *adjoint(ot_scope *s, ot_tensor *x);
/* Each element's column less its row, for matrices of this size. */
ot_tensor *diagonal_numbers(ot_scope *s, int64_t rows, int64_t columns);
/* With zeros outside that triangle. */
ot_tensor *triangle(ot_scope *s, ot_tensor *x, bool is_upper);
ot_tensor *identity(ot_scope *s, const layout *batch, int64_t rows, int64_t columns,
                    ot_dtype dtype);
