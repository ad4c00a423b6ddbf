/* Random tensors: an elementwise function of a Philox stream, read as an array of some dtype. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"

#include <omptensor/random.h>

static bool begin_random(ot_scope *s, const char *function, ot_dtype dtype, uint32_t dtypes) {
  return begin_call(s, function) && check_dtype(s, dtype) &&
         (has_dtype(dtypes, dtype) || refuse(s, "it cannot give %s", dtype_name(dtype)));
}

static ot_tensor *random_bits(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                              const int64_t *dims, int64_t rank) {
  layout shape;
  if (!read_shape(s, dims, rank, &shape))
    return NULL;
  return new_map_result(s, &(map_parameters){OP_RANDOM_BITS, {seed, offset}}, NULL, 0, dtype,
                        &shape);
}

ot_tensor *ot_random_uniform(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                             const int64_t *dims, int64_t rank) {
  if (!begin_random(s, __func__, dtype, INEXACT))
    return NULL;
  return APPLY(s, OP_UNIFORM, random_bits(s, seed, offset, dtype, dims, rank));
}

ot_tensor *ot_random_normal(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                            const int64_t *dims, int64_t rank) {
  if (!begin_random(s, __func__, dtype, FLOATS))
    return NULL;
  ot_tensor *bits = random_bits(s, seed, offset, is_half(dtype) ? OT_F32 : dtype, dims, rank);
  return new_cast(s, APPLY(s, OP_NORMAL, bits), dtype);
}

ot_tensor *ot_random_integers(ot_scope *s, uint64_t seed, uint64_t offset, int64_t low,
                              int64_t high, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  if (!begin_random(s, __func__, dtype, BITS) ||
      !(low < high || refuse(s, "[%lld, %lld) is empty", (long long)low, (long long)high)) ||
      !check_fits(s, low, dtype) || !check_fits(s, high - 1, dtype))
    return NULL;
  ot_tensor *bits = random_bits(s, seed, offset, OT_U64, dims, rank);
  uint64_t width = (uint64_t)high - (uint64_t)low;
  ot_tensor *range = integer_constant(s, width, OT_U64);
  ot_tensor *above_low = APPLY(s, OP_MULTIPLY_HIGH, bits, range);
  /* With 64 bits some values of a wide range would be likelier. 64 more can carry into it. */
  if (width >> 32 && width & (width - 1)) {
    ot_tensor *fraction = APPLY(s, OP_MULTIPLY, bits, range);
    ot_tensor *more = random_bits(s, ~seed, offset, OT_U64, dims, rank);
    ot_tensor *sum = APPLY(s, OP_ADD, fraction, APPLY(s, OP_MULTIPLY_HIGH, more, range));
    above_low = APPLY(s, OP_ADD, above_low, new_cast(s, APPLY(s, OP_LESS, sum, fraction), OT_U64));
  }
  return new_cast(s, APPLY(s, OP_ADD, above_low, integer_constant(s, (uint64_t)low, OT_U64)),
                  dtype);
}
