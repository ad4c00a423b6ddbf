/* Each op and cast in each dtype, under the name that a formula calls: op_add_f32, op_cast_f32_f16,
   and for two halves at once op_add_f16_pair, whose operands come lane by lane. */
#include "kernels/fused/bitcode.h"
#include "kernels/fused/ops/apply.h"

/* EACH_DTYPE cannot be nested in itself. */
/* clang-format off */
#define WITH_EACH_DTYPE(X, ...)                                                                    \
  X(OT_BOOL, _bool, __VA_ARGS__) X(OT_I8, _i8, __VA_ARGS__) X(OT_I16, _i16, __VA_ARGS__)           \
  X(OT_I32, _i32, __VA_ARGS__) X(OT_I64, _i64, __VA_ARGS__) X(OT_U8, _u8, __VA_ARGS__)             \
  X(OT_U16, _u16, __VA_ARGS__) X(OT_U32, _u32, __VA_ARGS__) X(OT_U64, _u64, __VA_ARGS__)           \
  X(OT_F16, _f16, __VA_ARGS__) X(OT_BF16, _bf16, __VA_ARGS__) X(OT_F32, _f32, __VA_ARGS__)         \
  X(OT_F64, _f64, __VA_ARGS__) X(OT_C64, _c64, __VA_ARGS__) X(OT_C128, _c128, __VA_ARGS__)
/* clang-format on */

#pragma omp begin declare target

OT_INLINE uint32_t join_halves(ir_value low, ir_value high) {
  return (uint16_t)low.x | (uint32_t)high.x << 16;
}

ir_value op_high_half(ir_value pair) { return to_ir(from_bits((uint32_t)pair.x >> 16)); }

#define DEFINE_OP(t, suffix, op, function, dtypes)                                                 \
  ir_value function##suffix(ir_value a, ir_value b, ir_value c) {                                  \
    if (!((dtypes) >> (t) & 1))                                                                    \
      __builtin_unreachable();                                                                     \
    return to_ir(apply_op(op, t, from_ir(a), from_ir(b), from_ir(c)));                             \
  }
#define DEFINE_PAIR(t, suffix, op, function, dtypes, result)                                       \
  ir_value function##suffix(ir_value a0, ir_value a1, ir_value b0, ir_value b1, ir_value c0,       \
                            ir_value c1) {                                                         \
    if (!((dtypes) >> (t) & 1) || (result) == GIVES_BOOL || (op) == OP_WHERE)                      \
      __builtin_unreachable();                                                                     \
    return to_ir(from_bits(                                                                        \
        apply_op_to_pair(op, t, join_halves(a0, a1), join_halves(b0, b1), join_halves(c0, c1))));  \
  }
#define DEFINE_OPS(op, name, operands, result, dtypes, ...)                                        \
  WITH_EACH_DTYPE(DEFINE_OP, op, op_##name, dtypes)                                                \
  DEFINE_PAIR(OT_F16, _f16_pair, op, op_##name, dtypes, result)                                    \
  DEFINE_PAIR(OT_BF16, _bf16_pair, op, op_##name, dtypes, result)
EACH_COMPUTED(DEFINE_OPS)

#define DEFINE_CAST(to, suffix, from, from_name)                                                   \
  ir_value cast_##from##suffix(ir_value a, ir_value b,                                             \
                               ir_value c) __asm__("op_cast_" from_name #suffix);                  \
  ir_value cast_##from##suffix(ir_value a, ir_value b, ir_value c) {                               \
    (void)b, (void)c;                                                                              \
    return to_ir(cast_element(from, to, from_ir(a)));                                              \
  }
#define DEFINE_CASTS(from, name, ...) WITH_EACH_DTYPE(DEFINE_CAST, from, name)
EACH_DTYPE(DEFINE_CASTS)

#define DEFINE_ROUNDING(to, function)                                                              \
  ir_value function(ir_value a0, ir_value a1, ir_value b0, ir_value b1, ir_value c0,               \
                    ir_value c1) {                                                                 \
    (void)b0, (void)b1, (void)c0, (void)c1;                                                        \
    return to_ir(                                                                                  \
        from_bits(ot_round_x2(to, as_f32(OT_F32, from_ir(a0)), as_f32(OT_F32, from_ir(a1)))));     \
  }
DEFINE_ROUNDING(OT_F16, op_cast_f32_f16_pair)
DEFINE_ROUNDING(OT_BF16, op_cast_f32_bf16_pair)

#pragma omp end declare target
