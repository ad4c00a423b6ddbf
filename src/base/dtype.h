/* The one list of dtypes, and their traits. Usable in kernels, where a constant dtype folds. */
#pragma once

#include <omptensor/offload/primitives.h>
#include <omptensor/types.h>

/* X(dtype, name, log2 of its size, NumPy's kind letter) */
#define EACH_DTYPE(X)                                                                              \
  X(OT_BOOL, "bool", 0, 'b')                                                                       \
  X(OT_I8, "i8", 0, 'i')                                                                           \
  X(OT_I16, "i16", 1, 'i')                                                                         \
  X(OT_I32, "i32", 2, 'i')                                                                         \
  X(OT_I64, "i64", 3, 'i')                                                                         \
  X(OT_U8, "u8", 0, 'u')                                                                           \
  X(OT_U16, "u16", 1, 'u')                                                                         \
  X(OT_U32, "u32", 2, 'u')                                                                         \
  X(OT_U64, "u64", 3, 'u')                                                                         \
  X(OT_F16, "f16", 1, 'f')                                                                         \
  X(OT_BF16, "bf16", 1, 0)                                                                         \
  X(OT_F32, "f32", 2, 'f')                                                                         \
  X(OT_F64, "f64", 3, 'f')                                                                         \
  X(OT_C64, "c64", 3, 'c')                                                                         \
  X(OT_C128, "c128", 4, 'c')

#pragma omp begin declare target

OT_INLINE bool is_dtype(ot_dtype t) { return t >= OT_BOOL && t <= OT_C128; }
OT_INLINE bool is_signed(ot_dtype t) { return t >= OT_I8 && t <= OT_I64; }
OT_INLINE bool is_integer(ot_dtype t) { return t >= OT_I8 && t <= OT_U64; }
OT_INLINE bool is_half(ot_dtype t) { return t == OT_F16 || t == OT_BF16; }
OT_INLINE bool is_real_float(ot_dtype t) { return t >= OT_F16 && t <= OT_F64; }
OT_INLINE bool is_complex(ot_dtype t) { return t >= OT_C64; }
OT_INLINE bool is_floating(ot_dtype t) { return t >= OT_F16; }

/* The dtype of a complex number's parts; any other is its own. */
OT_INLINE ot_dtype part_dtype(ot_dtype t) { return is_complex(t) ? t - OT_C64 + OT_F32 : t; }

OT_INLINE uint32_t dtype_size(ot_dtype t) {
#define NIBBLE(dtype, name, shift, kind) | (uint64_t)(shift) << 4 * (dtype)
  return 1U << ((0 EACH_DTYPE(NIBBLE)) >> 4 * t & 15);
#undef NIBBLE
}

OT_INLINE uint64_t sign_bit(ot_dtype t) { return (uint64_t)1 << (8 * dtype_size(t) - 1); }

#pragma omp end declare target

static inline const char *dtype_name(ot_dtype t) {
#define NAME(value, name, shift, kind) [value] = (name),
  static const char *const names[] = {EACH_DTYPE(NAME)};
#undef NAME
  return is_dtype(t) ? names[t] : "unknown";
}
