/* States, and how two of them merge. The monoid and the accumulator `t` must be constants. Every
   merge but that of MOMENTS gives the same bits with its operands swapped. */
#pragma once

#include "ops/common/chunk.h"
#include "ops/lines/reducer.h"

#include <omptensor/device/math.h>

enum { MAX_FIELDS = 4 };

/* Each field is the bits of a scalar of the accumulator's type, or an index. */
typedef struct {
  uint64_t fields[MAX_FIELDS];
} state;

#define EACH_FIELD(f, m, t)                                                                        \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t(f) = 0; (f) < MAX_FIELDS; (f)++)                                                   \
    if ((f) < field_count(m, t))

#define F32(bits) OT_BITCAST(float, (uint32_t)(bits))
#define F64(bits) OT_BITCAST(double, (uint64_t)(bits))

#pragma omp begin declare target

OT_INLINE uint64_t f32_bits(float x) { return OT_BITCAST(uint32_t, x); }
OT_INLINE uint64_t f64_bits(double x) { return OT_BITCAST(uint64_t, x); }

OT_INLINE uint64_t real_of(ot_dtype t, double x) {
  return t == OT_F32 ? f32_bits((float)x) : f64_bits(x);
}

#define DEFINE_OPERATOR(name, op)                                                                  \
  OT_INLINE uint64_t name(ot_dtype t, uint64_t a, uint64_t b) {                                    \
    return t == OT_F32   ? f32_bits(F32(a) op F32(b))                                              \
           : t == OT_F64 ? f64_bits(F64(a) op F64(b))                                              \
                         : a op b;                                                                 \
  }
DEFINE_OPERATOR(plus, +)
DEFINE_OPERATOR(minus, -)
DEFINE_OPERATOR(times, *)
#undef DEFINE_OPERATOR

OT_INLINE uint64_t over(ot_dtype t, uint64_t a, uint64_t b) {
  return t == OT_F32 ? f32_bits(F32(a) / F32(b)) : f64_bits(F64(a) / F64(b));
}

/* To an ulp, for a count or a sum of exponentials. A division would be a call, which spills
   registers. */
OT_INLINE uint64_t reciprocal(ot_dtype t, uint64_t a) {
  float estimate = ot_fast_reciprocal(t == OT_F32 ? F32(a) : (float)F64(a));
  if (t == OT_F32)
    return f32_bits(__builtin_fmaf(estimate, __builtin_fmaf(-F32(a), estimate, 1), estimate));
  double error = __builtin_fma(-F64(a), estimate, 1);
  return f64_bits(__builtin_fma(estimate, __builtin_fma(error, error, error), estimate));
}

OT_INLINE uint64_t square_root(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(__builtin_sqrtf(F32(a))) : f64_bits(__builtin_sqrt(F64(a)));
}

/* Keeps what is computed from it inside its branch. LLVM thinks that a division is cheap. */
OT_INLINE uint64_t pinned_scalar(ot_dtype t, uint64_t a) {
  return (t == OT_F32 ? 0 : a >> 32 << 32) | ot_pin((uint32_t)a);
}

OT_INLINE bool equals(ot_dtype t, uint64_t a, uint64_t b) {
  return t == OT_F32 ? F32(a) == F32(b) : F64(a) == F64(b);
}

OT_INLINE bool is_finite(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? __builtin_isfinite(F32(a)) : __builtin_isfinite(F64(a));
}

OT_INLINE uint64_t logarithm(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(logf(F32(a))) : f64_bits(log(F64(a)));
}

/* Has no branch, so that a thread can have several under way. Within a few ulp. */
OT_INLINE double straight_exp(double x) {
  static const double inverse_factorials[] = {1 / 479001600.0,
                                              1 / 39916800.0,
                                              1 / 3628800.0,
                                              1 / 362880.0,
                                              1 / 40320.0,
                                              1 / 5040.0,
                                              1 / 720.0,
                                              1 / 120.0,
                                              1 / 24.0,
                                              1 / 6.0,
                                              0.5,
                                              1,
                                              1};
  double bounded = __builtin_fabs(x) > 800 ? __builtin_copysign(800, x) : x;
  double shifted = __builtin_fma(bounded, 1 / OT_LN2, 0x1.8p52), power = shifted - 0x1.8p52;
  double rest =
      __builtin_fma(power, -0x1.abc9e3b39803fp-56, __builtin_fma(power, -OT_LN2, bounded));
  double sum = inverse_factorials[0];
  OT_ALWAYS_UNROLL
  for (size_t i = 1; i < sizeof inverse_factorials / sizeof(double); i++)
    sum = __builtin_fma(sum, rest, inverse_factorials[i]);
  /* Two factors reach the subnormals. */
  uint32_t twice_biased = (uint32_t)f64_bits(shifted) + 2 * 1023, half = twice_biased / 2;
  return sum * F64((uint64_t)(half << 20) << 32) *
         F64((uint64_t)((twice_biased - half) << 20) << 32);
}

/* In f32 the relative error grows with |a|, where a term is too small to matter to a sum. */
OT_INLINE uint64_t quick_exponential(ot_dtype t, uint64_t a) {
  return t == OT_F32 ? f32_bits(ot_fast_exp2(F32(a) * (float)(1 / OT_LN2)))
                     : f64_bits(straight_exp(F64(a)));
}

/* What to subtract before exponentiating. An infinity would make NaN of itself. */
OT_INLINE uint64_t shift_for(ot_dtype t, uint64_t largest) {
  return is_finite(t, largest) ? largest : 0;
}

/* A NaN beats every number. */
OT_INLINE bool beats(ot_dtype t, uint64_t a, uint64_t b) {
  switch (t) {
  case OT_F32: return !(F32(a) <= F32(b)) & (F32(b) == F32(b));
  case OT_F64: return !(F64(a) <= F64(b)) & (F64(b) == F64(b));
  case OT_I32: return (int32_t)a > (int32_t)b;
  default: return (int64_t)a > (int64_t)b;
  }
}

OT_INLINE uint64_t larger(ot_dtype t, uint64_t a, uint64_t b) {
  switch (t) {
  case OT_F32: return f32_bits(ot_maximum_f32(F32(a), F32(b)));
  case OT_F64: return f64_bits(ot_maximum_f64(F64(a), F64(b)));
  case OT_I32: return (uint32_t)((int32_t)a > (int32_t)b ? (int32_t)a : (int32_t)b);
  default: return beats(t, a, b) ? a : b;
  }
}

OT_INLINE state identity(monoid m, ot_dtype t) {
  uint64_t lowest =
      is_floating(t) ? real_of(t, -OT_INFINITY) : (uint64_t)1 << (t == OT_I32 ? 31 : 63);
  uint64_t zero = is_floating(t) ? real_of(part_dtype(t), -0.0) : 0;
  switch (m) {
  case ADD: return (state){{zero, zero}};
  case MULTIPLY: return (state){{is_floating(t) ? real_of(part_dtype(t), 1) : 1}};
  case FIRST_LARGEST: return (state){{lowest, UINT64_MAX}};
  case MOMENTS: return (state){{0}};
  default: return (state){{lowest}};
  }
}

/* Chan, Golub and LeVeque's update. The pivots hold the means' leading digits. */
OT_INLINE state merge_moments(ot_dtype t, state x, state y) {
  const uint64_t *a = x.fields, *b = y.fields;
  uint64_t gap = plus(t, minus(t, b[0], a[0]), minus(t, b[1], a[1])), count = plus(t, a[3], b[3]);
  uint64_t move = times(t, gap, times(t, b[3], reciprocal(t, count)));
  state both = {{a[0], plus(t, a[1], move),
                 plus(t, plus(t, a[2], b[2]), times(t, times(t, gap, move), a[3])), count}};
  return !a[3] ? y : !b[3] ? x : both;
}

/* The sum of a state of EXPONENTIALS, as if its largest term were this one. */
OT_INLINE uint64_t rescaled_sum(ot_dtype t, state x, uint64_t largest) {
  uint64_t gap = equals(t, x.fields[0], largest) ? 0 : minus(t, x.fields[0], largest);
  return times(t, x.fields[1], quick_exponential(t, gap));
}

OT_INLINE state merge_exponentials(ot_dtype t, state x, state y) {
  bool swaps = beats(t, y.fields[0], x.fields[0]);
  state high = swaps ? y : x, low = swaps ? x : y;
  return (state){{high.fields[0], plus(t, high.fields[1], rescaled_sum(t, low, high.fields[0]))}};
}

OT_INLINE state merge(monoid m, ot_dtype t, state x, state y) {
  const uint64_t *a = x.fields, *b = y.fields;
  ot_dtype part = part_dtype(t);
  switch (m) {
  case ADD: return (state){{plus(part, a[0], b[0]), is_complex(t) ? plus(part, a[1], b[1]) : 0}};
  case MULTIPLY:
    if (!is_complex(t))
      return (state){{times(t, a[0], b[0])}};
    return (state){{minus(part, times(part, a[0], b[0]), times(part, a[1], b[1])),
                    plus(part, times(part, a[0], b[1]), times(part, a[1], b[0]))}};
  case LARGEST: return (state){{larger(t, a[0], b[0])}};
  case LARGEST_NUMBER:
    return (state){{t == OT_F64 ? (F64(a[0]) > F64(b[0]) ? a[0] : b[0]) : larger(t, a[0], b[0])}};
  case FIRST_LARGEST: return beats(t, b[0], a[0]) || (!beats(t, a[0], b[0]) && b[1] < a[1]) ? y : x;
  case MOMENTS: return merge_moments(t, x, y);
  default: return merge_exponentials(t, x, y);
  }
}

/* Merges a sequence as a binary counter does, so that its error is that of a tree. It is for the
   CPU, where one thread has all of a tile. */
typedef struct {
  uint32_t count;
  state carries[16];
} cascade;

OT_INLINE void cascade_add(monoid m, ot_dtype t, cascade *c, state x) {
  uint32_t level = 0;
  for (uint32_t carries = c->count++; carries & 1; carries >>= 1)
    x = merge(m, t, c->carries[level++], x);
  c->carries[level] = x;
}

OT_INLINE state cascade_total(monoid m, ot_dtype t, const cascade *c) {
  state x = identity(m, t);
  for (uint32_t left = c->count; left; left &= left - 1)
    x = merge(m, t, c->carries[__builtin_ctz(left)], x);
  return x;
}

OT_INLINE state load_state(monoid m, ot_dtype t, uint64_t address) {
  state x = {{0}};
  EACH_FIELD (f, m, t)
    x.fields[f] =
        as_element(load_bytes(address + f * sizeof(uint64_t), is_wide_field(m, t, f) ? 8 : 4)).low;
  return x;
}

#pragma omp end declare target
