/* The map shell, with each of the formulas of one_op_plan.h. */
#include "kernels/fused/kernels.h"
#include "kernels/fused/map_shell.h"
#include "kernels/fused/one_op_plan.h"
#include "kernels/fused/ops/arithmetic.h"

#pragma omp begin declare target

typedef const OT_CONSTANT one_op_plan *plan_pointer;

#define EACH_OPERAND(k, operands)                                                                  \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(k) = 0; (k) < 3; (k)++)                                                            \
    if ((k) < (operands))

OT_INLINE uint32_t operand_size(ot_dtype t, uint32_t k) { return k == 2 ? 1 : dtype_size(t); }

/* These and the formulas are macros, so that each op is folded before it is inlined. */
#define ELEMENT_RESULT(op, t, gives, a, b, c)                                                      \
  ((op) == OP_CAST ? cast_element(t, gives, a) : apply_arithmetic(op, t, a, b, c))

#if OT_SIMT
typedef struct {
  chunk of[ONE_OP_UNROLL][3];
} vectors;

OT_INLINE void load_operands(const frame *f, uint32_t operands, ot_dtype t, uint32_t width,
                             vectors *x) {
  plan_pointer plan = (plan_pointer)f->plan;
  EACH_OPERAND (k, operands) {
    chunk given = *IN_PLAN(chunk, plan->operands[k], 0);
    OT_ALWAYS_UNROLL
    for (uint32_t u = 0; u < ONE_OP_UNROLL; u++)
      x->of[u][k] = plan->constants >> k & 1
                        ? given
                        : load_vector(f->places[u], as_element(given).low, f->places[u].first,
                                      operand_size(t, k), width, true);
  }
}

#define DEFINE_FORMULA(op, operands, t, gives)                                                     \
  OT_INLINE chunk op##_##t##_##gives##_vector(chunk a, chunk b, chunk c) {                         \
    chunk result = 0;                                                                              \
    bool pairs = is_half(gives) && ((op) != OP_CAST || (t) == OT_F32);                             \
    uint32_t size = dtype_size(t), count = one_op_width(t, gives) >> pairs;                        \
    EACH_VECTOR (i, count) {                                                                       \
      if (pairs && (op) == OP_CAST)                                                                \
        result[i] = ot_round_x2(gives, as_f32(t, get_element(a, size, 2 * i)),                     \
                                as_f32(t, get_element(a, size, 2 * i + 1)));                       \
      else if (pairs)                                                                              \
        result[i] = apply_arithmetic_to_pair(op, t, a[i], b[i], 0);                                \
      else                                                                                         \
        result = put_element(result, dtype_size(gives), i,                                         \
                             ELEMENT_RESULT(op, t, gives, get_element(a, size, i),                 \
                                            get_element(b, size, i), get_element(c, 1, i)));       \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
  OT_INLINE void op##_##t##_##gives(const frame *f) {                                              \
    vectors x = {0};                                                                               \
    uint64_t output = ((plan_pointer)f->plan)->output;                                             \
    load_operands(f, operands, t, one_op_width(t, gives), &x);                                     \
    OT_ALWAYS_UNROLL                                                                               \
    for (uint32_t u = 0; u < ONE_OP_UNROLL; u++)                                                   \
      store_vector(f->places[u], output, f->places[u].first, dtype_size(gives),                    \
                   one_op_width(t, gives), true,                                                   \
                   op##_##t##_##gives##_vector(x.of[u][0], x.of[u][1], x.of[u][2]));               \
  }
#else
OT_INLINE int64_t index_of(const frame *f) {
  return (int64_t)(f->places[0].first + f->places[0].step);
}

OT_INLINE element load_operand(const frame *f, uint32_t operands, ot_dtype t, uint32_t k) {
  plan_pointer plan = (plan_pointer)f->plan;
  if (k >= operands || plan->constants >> k & 1)
    return (element){plan->operands[k][0], plan->operands[k][1]};
  return load_element(plan->operands[k][0], index_of(f), operand_size(t, k));
}

#define DEFINE_FORMULA(op, operands, t, gives)                                                     \
  OT_INLINE void op##_##t##_##gives(const frame *f) {                                              \
    store_element(f->places[0], ((plan_pointer)f->plan)->output, index_of(f), dtype_size(gives),   \
                  ELEMENT_RESULT(op, t, gives, load_operand(f, operands, t, 0),                    \
                                 load_operand(f, operands, t, 1),                                  \
                                 load_operand(f, operands, t, 2)));                                \
  }
#endif

EACH_ONE_OP(DEFINE_FORMULA)

OT_INLINE void run_one_op(const void *argument, uint32_t tile) {
  plan_pointer plan = IN_PLAN(one_op_plan, (uintptr_t)argument, 0);
#define RUN_CASE(op, operands, t, gives)                                                           \
  case ONE_OP_CODE(op, t, gives):                                                                  \
    run_map(&plan->formula, tile, one_op_width(t, gives) << !OT_SIMT, ONE_OP_UNROLL, false,        \
            op##_##t##_##gives);                                                                   \
    break;
  switch (plan->code) {
    EACH_ONE_OP(RUN_CASE)
  default: __builtin_unreachable();
  }
}

#pragma omp end declare target

static void one_op_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  run_one_op(plan, first_tile + ot_team());
}

const kernel one_op_kernel = {"map", one_op_region, MAP_THREADS};
