/* The public elementwise calls. */
#include "api/checks.h"
#include "api/create/scalar.h"
#include "api/elementwise/apply.h"
#include "api/elementwise/power.h"

#include <omptensor/elementwise.h>
#include <omptensor/special.h>

#define NAMES(...)                                                                                 \
  (const char *const[]) { __VA_ARGS__ }

static ot_tensor *call_for(ot_scope *s, const char *function, operation op, uint32_t dtypes,
                           ot_tensor **operands, const char *const *names) {
  const ot_tensor *exponent = op == OP_POW ? operands[1] : NULL;
  if (!begin_call(s, function) ||
      !unify_operands(s, operands, names, operations[op].operands, dtypes))
    return NULL;
  if (exponent && is_small_power(operands[0]->dtype, exponent))
    return small_power(s, operands[0], exponent);
  return apply(s, op, operands);
}

static ot_tensor *call(ot_scope *s, const char *function, operation op, ot_tensor **operands,
                       const char *const *names) {
  return call_for(s, function, op, operations[op].dtypes, operands, names);
}

ot_tensor *ot_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype) {
  return begin_call_on(s, __func__, x) && check_dtype(s, dtype) ? new_cast(s, x, dtype) : NULL;
}

ot_tensor *ot_positive(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? new_cast(s, x, x->dtype) : NULL;
}

ot_tensor *ot_real(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? new_cast(s, x, part_dtype(x->dtype)) : NULL;
}

ot_tensor *ot_square(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS) ? APPLY(s, OP_MULTIPLY, x, x) : NULL;
}

ot_tensor *ot_cube(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, NUMBERS)
             ? APPLY(s, OP_MULTIPLY, APPLY(s, OP_MULTIPLY, x, x), x)
             : NULL;
}

ot_tensor *ot_reciprocal(ot_scope *s, ot_tensor *x) {
  return begin_unary(s, __func__, x, INEXACT)
             ? APPLY(s, OP_DIVIDE, real_constant(s, 1, x->dtype), x)
             : NULL;
}

ot_tensor *ot_clip(ot_scope *s, ot_tensor *x, ot_tensor *low, ot_tensor *high) {
  ot_tensor *operands[] = {x, low, high};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands, NAMES("x", "low", "high"), 3, ORDERED))
    return NULL;
  return APPLY(s, OP_MINIMUM, APPLY(s, OP_MAXIMUM, operands[0], operands[1]), operands[2]);
}

ot_tensor *ot_where(ot_scope *s, ot_tensor *condition, ot_tensor *a, ot_tensor *b) {
  ot_tensor *operands[] = {a, b, condition};
  if (!begin_call(s, __func__) ||
      !unify_operands(s, operands + 2, NAMES("the condition"), 1, BOOLS) ||
      !unify_operands(s, operands, NAMES("a", "b"), 2, ALL_DTYPES))
    return NULL;
  return apply(s, OP_WHERE, operands);
}

ot_tensor *ot_greater(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call(s, __func__, OP_LESS, (ot_tensor *[]){b, a}, NAMES("b", "a"));
}

ot_tensor *ot_greater_equal(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call(s, __func__, OP_LESS_EQUAL, (ot_tensor *[]){b, a}, NAMES("b", "a"));
}

ot_tensor *ot_logical_and(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_AND, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_or(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_OR, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_xor(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return call_for(s, __func__, OP_BITWISE_XOR, BOOLS, (ot_tensor *[]){a, b}, NAMES("a", "b"));
}

ot_tensor *ot_logical_not(ot_scope *s, ot_tensor *x) {
  return call_for(s, __func__, OP_BITWISE_INVERT, BOOLS, &x, NAMES("x"));
}

/* The table's calls. Their headers declare them. */
#define CALL_OF_1(function, op, x)                                                                 \
  ot_tensor *function(ot_scope *s, ot_tensor *(x)) {                                               \
    return call(s, __func__, op, &(x), NAMES(#x));                                                 \
  }
#define CALL_OF_2(function, op, a, b)                                                              \
  ot_tensor *function(ot_scope *s, ot_tensor *(a), ot_tensor *(b)) {                               \
    return call(s, __func__, op, (ot_tensor *[]){a, b}, NAMES(#a, #b));                            \
  }
#define CALL_OF_3(function, op, a, b, c)                                                           \
  ot_tensor *function(ot_scope *s, ot_tensor *(a), ot_tensor *(b), ot_tensor *(c)) {               \
    return call(s, __func__, op, (ot_tensor *[]){a, b, c}, NAMES(#a, #b, #c));                     \
  }
#define FORM_OF_CALL(...) DEFINE_CALL, __VA_ARGS__
#define FORM_OF_NO_CALL DEFINE_NOTHING, unused
#define DEFINE_CALL(maker, ...) maker(__VA_ARGS__)
#define DEFINE_NOTHING(...)
#define IN_FORM(maker, function, op, form, ...) form(maker, function, op, __VA_ARGS__)
#define WITH_EXPANDED(macro, ...) macro(__VA_ARGS__)
#define DEFINE_ROW(op, name, operands, result, dtypes, f32, f64, c128, public)                     \
  WITH_EXPANDED(IN_FORM, CALL_OF_##operands, ot_##name, op, FORM_OF_##public)

#pragma clang diagnostic error "-Wmissing-prototypes"
EACH_COMPUTED(DEFINE_ROW)
