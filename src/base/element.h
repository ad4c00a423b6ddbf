/* One value of any dtype, as raw bits, and the casts between dtypes. It is the one form of a
   scalar, on the host and in every kernel. */
#pragma once

#include "base/dtype.h"

#include <omptensor/device/half.h>

/* Bits beyond the dtype's size are unspecified. */
typedef struct {
  uint64_t low, high;
} element;

#pragma omp begin declare target

OT_INLINE element from_bits(uint64_t bits) { return (element){bits, 0}; }
OT_INLINE element from_f32(float x) { return from_bits(OT_BITCAST(uint32_t, x)); }
OT_INLINE element from_f64(double x) { return from_bits(OT_BITCAST(uint64_t, x)); }
OT_INLINE double as_f64(element x) { return OT_BITCAST(double, x.low); }

/* `t` is f16, bf16 or f32. */
OT_INLINE float as_f32(ot_dtype t, element x) {
  if (t == OT_F16)
    return ot_widen_f16((ot_f16){(uint16_t)x.low});
  if (t == OT_BF16)
    return ot_widen_bf16((ot_bf16){(uint16_t)x.low});
  return OT_BITCAST(float, (uint32_t)x.low);
}

/* `t` is f16, bf16 or f32. */
OT_INLINE element round_f32(ot_dtype t, float x) {
  if (t == OT_F16)
    return from_bits(ot_round_f16(x).bits);
  if (t == OT_BF16)
    return from_bits(ot_round_bf16(x).bits);
  return from_f32(x);
}

/* `t` is any real float dtype. */
OT_INLINE element round_f64(ot_dtype t, double x) {
  if (t == OT_F64)
    return from_f64(x);
  return round_f32(t, t == OT_F32 ? (float)x : ot_round_to_odd(x));
}

/* A bool or an integer, extended by its sign if it has one. Any nonzero byte is true. */
OT_INLINE uint64_t as_integer(ot_dtype t, element x) {
  uint32_t unused = 64 - 8 * dtype_size(t);
  /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): an integer has at most 8 bytes. */
  uint64_t top = x.low << unused;
  if (t == OT_BOOL)
    return top != 0;
  return is_signed(t) ? (uint64_t)((int64_t)top >> unused) : top >> unused;
}

OT_INLINE element real_part(element x) { return from_bits(x.low); }

/* `t` is complex. */
OT_INLINE element imaginary_part(ot_dtype t, element x) {
  return from_bits(t == OT_C64 ? x.low >> 32 : x.high);
}

OT_INLINE element make_complex(ot_dtype t, element real, element imaginary) {
  if (t == OT_C64)
    return from_bits((real.low & UINT32_MAX) | imaginary.low << 32);
  return (element){real.low, imaginary.low};
}

/* The bits of each part, with none beyond them. A number that is not complex is its real part. */
OT_INLINE uint64_t real_bits(ot_dtype t, element x) {
  return t == OT_C64 ? (uint32_t)x.low : x.low;
}

OT_INLINE uint64_t imaginary_bits(ot_dtype t, element x) {
  return is_complex(t) ? imaginary_part(t, x).low : 0;
}

OT_INLINE element from_parts(ot_dtype t, uint64_t real, uint64_t imaginary) {
  return is_complex(t) ? make_complex(t, from_bits(real), from_bits(imaginary)) : from_bits(real);
}

OT_INLINE uint64_t integer_max(ot_dtype t) {
  return t == OT_BOOL ? 1 : UINT64_MAX >> (64 - 8 * dtype_size(t) + is_signed(t));
}

OT_INLINE int64_t integer_min(ot_dtype t) { return is_signed(t) ? ~(int64_t)integer_max(t) : 0; }

/* The bounds are powers of two, and so exact in either type. */
#define DEFINE_TRUNCATE(name, real)                                                                \
  OT_INLINE uint64_t name(ot_dtype to, real x) {                                                   \
    uint64_t half_range = integer_max(to) / 2 + 1;                                                 \
    if (x >= (real)half_range * 2)                                                                 \
      return integer_max(to);                                                                      \
    if (!(x > (real)integer_min(to)))                                                              \
      return x != x ? 0 : (uint64_t)integer_min(to);                                               \
    if (dtype_size(to) == 8)                                                                       \
      return is_signed(to) ? (uint64_t)(int64_t)x : (uint64_t)x;                                   \
    return to == OT_U32 ? (uint32_t)x : (uint32_t)(int32_t)x;                                      \
  }
DEFINE_TRUNCATE(truncate_f32, float)
DEFINE_TRUNCATE(truncate_f64, double)
#undef DEFINE_TRUNCATE

OT_INLINE element integer_to_float(ot_dtype from, ot_dtype to, uint64_t x) {
  if (to == OT_F64)
    return from_f64(is_signed(from) ? (double)(int64_t)x : (double)x);
  /* What f32 rounds is beyond f16's range, so only bf16 could be rounded twice. */
  if (to != OT_BF16 || dtype_size(from) <= 2)
    return round_f32(to, is_signed(from) ? (float)(int64_t)x : (float)x);
  bool negative = is_signed(from) && (int64_t)x < 0;
  uint64_t magnitude = negative ? -x : x;
  if (magnitude >> 53)
    magnitude = (magnitude & ~(uint64_t)0x7ff) | (magnitude & 0x7ff ? 0x800 : 0);
  return round_f64(to, negative ? -(double)magnitude : (double)magnitude);
}

OT_INLINE element cast_real(ot_dtype from, ot_dtype to, element x) {
  if (from == to)
    return x;
  if (from == OT_F64) {
    if (is_floating(to))
      return round_f64(to, as_f64(x));
    return from_bits(to == OT_BOOL ? as_f64(x) != 0 : truncate_f64(to, as_f64(x)));
  }
  if (is_floating(from)) {
    float value = as_f32(from, x);
    if (is_floating(to))
      return to == OT_F64 ? from_f64(value) : round_f32(to, value);
    return from_bits(to == OT_BOOL ? value != 0 : truncate_f32(to, value));
  }
  uint64_t value = as_integer(from, x);
  if (is_floating(to))
    return integer_to_float(from, to, value);
  return from_bits(to == OT_BOOL ? value != 0 : value);
}

OT_INLINE element cast_element(ot_dtype from, ot_dtype to, element x) {
  element real = cast_real(part_dtype(from), part_dtype(to), real_part(x)), imaginary = {0, 0};
  if (is_complex(from) && (is_complex(to) || to == OT_BOOL))
    imaginary = cast_real(part_dtype(from), part_dtype(to), imaginary_part(from, x));
  if (is_complex(to))
    return make_complex(to, real, imaginary);
  return from_bits(real.low | imaginary.low);
}

#pragma omp end declare target
