#include "api/linalg/routes.h"

layout batch_of(const ot_tensor *x) {
  layout batch = x->layout;
  batch.rank -= 2;
  return batch;
}

layout with_sides(layout batch, int64_t rows, int64_t columns) {
  if (rows >= 0)
    insert_axis(&batch, batch.rank, rows, 0);
  if (columns >= 0)
    insert_axis(&batch, batch.rank, columns, 0);
  return batch;
}

ot_tensor *transposed(ot_scope *s, ot_tensor *x) {
  return x ? move_axis(s, x, x->layout.rank - 1, x->layout.rank - 2) : NULL;
}

ot_tensor *adjoint(ot_scope *s, ot_tensor *x) {
  return transposed(s, x && is_complex(x->dtype) ? ot_conj(s, x) : x);
}

ot_tensor *diagonal_numbers(ot_scope *s, int64_t rows, int64_t columns) {
  return ot_subtract(s, ot_arange_int(s, 0, columns, 1, OT_I32),
                     ot_expand_dims(s, ot_arange_int(s, 0, rows, 1, OT_I32), 1));
}

ot_tensor *triangle(ot_scope *s, ot_tensor *x, bool is_upper) {
  ot_tensor *numbers = diagonal_numbers(s, ot_dim(x, -2), ot_dim(x, -1)), *zero = INTEGER(s, 0);
  return ot_where(s, is_upper ? ot_less(s, numbers, zero) : ot_less(s, zero, numbers), zero, x);
}

ot_tensor *identity(ot_scope *s, const layout *batch, int64_t rows, int64_t columns,
                    ot_dtype dtype) {
  layout shape = with_sides(*batch, rows, columns);
  return stretch_to(
      s, ot_cast(s, ot_equal(s, diagonal_numbers(s, rows, columns), INTEGER(s, 0)), dtype), &shape);
}
