/* Tensors of one value, which fuse into whatever reads them. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "cpu/float_mode.h"

#include <omptensor/create.h>

static const layout scalar_shape = {0};

bool check_fits(ot_scope *s, int64_t value, ot_dtype dtype) {
  if (is_floating(dtype) ||
      (value < 0 ? value >= integer_min(dtype) : (uint64_t)value <= integer_max(dtype)))
    return true;
  return refuse(s, "%lld is out of range for %s", (long long)value, dtype_name(dtype));
}

static ot_tensor *new_constant(ot_scope *s, ot_dtype from, element value, ot_dtype dtype,
                               const layout *shape) {
  USE_DEFAULT_FLOATS;
  if (from == OT_I64 && !check_fits(s, (int64_t)value.low, dtype))
    return NULL;
  return new_map_result(s, &(map_parameters){OP_CONSTANT, cast_element(from, dtype, value)}, NULL,
                        0, dtype, shape);
}

ot_tensor *real_constant(ot_scope *s, double value, ot_dtype dtype) {
  return new_constant(s, OT_F64, from_f64(value), dtype, &scalar_shape);
}

ot_tensor *integer_constant(ot_scope *s, uint64_t value, ot_dtype dtype) {
  return new_constant(s, OT_U64, from_bits(value), dtype, &scalar_shape);
}

static ot_tensor *full(ot_scope *s, ot_dtype from, element value, ot_dtype dtype,
                       const int64_t *dims, int64_t rank) {
  layout shape;
  if (!check_dtype(s, dtype) || !read_shape(s, dims, rank, &shape))
    return NULL;
  return new_constant(s, from, value, dtype, &shape);
}

ot_tensor *ot_full(ot_scope *s, double value, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  return begin_call(s, __func__) ? full(s, OT_F64, from_f64(value), dtype, dims, rank) : NULL;
}

ot_tensor *ot_full_int(ot_scope *s, int64_t value, ot_dtype dtype, const int64_t *dims,
                       int64_t rank) {
  return begin_call(s, __func__) ? full(s, OT_I64, from_bits((uint64_t)value), dtype, dims, rank)
                                 : NULL;
}

static ot_tensor *new_scalar(ot_scope *s, ot_dtype dtype, element value) {
  ot_tensor *x = new_constant(s, dtype, value, dtype, &scalar_shape);
  if (x) {
    x->adaptable = x->read_only = true;
    x->scalar_bits = value.low;
  }
  return x;
}

ot_tensor *ot_scalar(ot_scope *s, double value) {
  return begin_call(s, __func__) ? new_scalar(s, OT_F64, from_f64(value)) : NULL;
}

ot_tensor *ot_scalar_int(ot_scope *s, int64_t value) {
  return begin_call(s, __func__) ? new_scalar(s, OT_I64, from_bits((uint64_t)value)) : NULL;
}

ot_tensor *adapt_scalar(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  if (!x->adaptable || x->dtype == dtype)
    return x;
  USE_DEFAULT_FLOATS;
  if (x->dtype == OT_F64 && !is_floating(dtype)) {
    refuse(s, "ot_scalar(%g) cannot be %s; use ot_scalar_int, or ot_cast the tensor",
           as_f64(from_bits(x->scalar_bits)), dtype_name(dtype));
    return NULL;
  }
  return new_constant(s, x->dtype, from_bits(x->scalar_bits), dtype, &scalar_shape);
}

ot_dtype shared_dtype(ot_tensor *const *tensors, int64_t count) {
  ot_dtype dtype = OT_I64;
  for (int64_t i = 0; i < count; i++) {
    if (!tensors[i]->adaptable)
      return tensors[i]->dtype;
    if (tensors[i]->dtype == OT_F64)
      dtype = OT_F64;
  }
  return dtype;
}
