/* Random tensors: an elementwise function of a Philox stream, read as an array of some dtype. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"

#include <omptensor/random.h>

/* Where a draw starts in its stream: at `offset`, or at the value of `at`. */
typedef struct {
  const char *function;
  uint64_t seed, offset;
  bool is_at;
  ot_tensor *at;
} draw;

static bool check_offset(ot_scope *s, draw *d) {
  if (!d->is_at)
    return check_not_recording(s);
  if (!check_operand(s, d->at, "the offset") || !(d->at = adapt_scalar(s, d->at, OT_U64)))
    return false;
  return (d->at->dtype == OT_U64 && !d->at->layout.rank) ||
         refuse(s, "the offset must be u64 of rank 0, but is %s %s", dtype_name(d->at->dtype),
                format_dims(&d->at->layout).text);
}

static bool begin_random(ot_scope *s, draw *d, ot_dtype dtype, uint32_t dtypes) {
  return begin_call(s, d->function) && check_dtype(s, dtype) &&
         (has_dtype(dtypes, dtype) || refuse(s, "it cannot give %s", dtype_name(dtype))) &&
         check_offset(s, d);
}

static ot_tensor *random_bits(ot_scope *s, draw d, ot_dtype dtype, const int64_t *dims,
                              int64_t rank) {
  layout shape;
  if (!read_shape(s, dims, rank, &shape))
    return NULL;
  map_parameters bits = {d.is_at ? OP_RANDOM_AT : OP_RANDOM_BITS, {d.seed, d.offset}};
  return new_map_result(s, &bits, &d.at, d.is_at, dtype, &shape);
}

static ot_tensor *uniform(ot_scope *s, draw d, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  if (!begin_random(s, &d, dtype, INEXACT))
    return NULL;
  return APPLY(s, OP_UNIFORM, random_bits(s, d, dtype, dims, rank));
}

static ot_tensor *normal(ot_scope *s, draw d, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  if (!begin_random(s, &d, dtype, FLOATS))
    return NULL;
  ot_tensor *bits = random_bits(s, d, is_half(dtype) ? OT_F32 : dtype, dims, rank);
  return new_cast(s, APPLY(s, OP_NORMAL, bits), dtype);
}

static ot_tensor *integers(ot_scope *s, draw d, int64_t low, int64_t high, ot_dtype dtype,
                           const int64_t *dims, int64_t rank) {
  if (!begin_random(s, &d, dtype, BITS) ||
      !(low < high || refuse(s, "[%lld, %lld) is empty", (long long)low, (long long)high)) ||
      !check_fits(s, low, dtype) || !check_fits(s, high - 1, dtype))
    return NULL;
  ot_tensor *bits = random_bits(s, d, OT_U64, dims, rank);
  uint64_t width = (uint64_t)high - (uint64_t)low;
  ot_tensor *range = integer_constant(s, width, OT_U64);
  ot_tensor *above_low = APPLY(s, OP_MULTIPLY_HIGH, bits, range);
  /* With 64 bits some values of a wide range would be likelier. 64 more can carry into it. */
  if (width >> 32 && width & (width - 1)) {
    ot_tensor *fraction = APPLY(s, OP_MULTIPLY, bits, range);
    d.seed = ~d.seed;
    ot_tensor *more = random_bits(s, d, OT_U64, dims, rank);
    ot_tensor *sum = APPLY(s, OP_ADD, fraction, APPLY(s, OP_MULTIPLY_HIGH, more, range));
    above_low = APPLY(s, OP_ADD, above_low, new_cast(s, APPLY(s, OP_LESS, sum, fraction), OT_U64));
  }
  return new_cast(s, APPLY(s, OP_ADD, above_low, integer_constant(s, (uint64_t)low, OT_U64)),
                  dtype);
}

ot_tensor *ot_random_uniform(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                             const int64_t *dims, int64_t rank) {
  return uniform(s, (draw){__func__, seed, offset, false, NULL}, dtype, dims, rank);
}

ot_tensor *ot_random_uniform_at(ot_scope *s, uint64_t seed, ot_tensor *offset, ot_dtype dtype,
                                const int64_t *dims, int64_t rank) {
  return uniform(s, (draw){__func__, seed, 0, true, offset}, dtype, dims, rank);
}

ot_tensor *ot_random_normal(ot_scope *s, uint64_t seed, uint64_t offset, ot_dtype dtype,
                            const int64_t *dims, int64_t rank) {
  return normal(s, (draw){__func__, seed, offset, false, NULL}, dtype, dims, rank);
}

ot_tensor *ot_random_normal_at(ot_scope *s, uint64_t seed, ot_tensor *offset, ot_dtype dtype,
                               const int64_t *dims, int64_t rank) {
  return normal(s, (draw){__func__, seed, 0, true, offset}, dtype, dims, rank);
}

ot_tensor *ot_random_integers(ot_scope *s, uint64_t seed, uint64_t offset, int64_t low,
                              int64_t high, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  return integers(s, (draw){__func__, seed, offset, false, NULL}, low, high, dtype, dims, rank);
}

ot_tensor *ot_random_integers_at(ot_scope *s, uint64_t seed, ot_tensor *offset, int64_t low,
                                 int64_t high, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  return integers(s, (draw){__func__, seed, 0, true, offset}, low, high, dtype, dims, rank);
}
