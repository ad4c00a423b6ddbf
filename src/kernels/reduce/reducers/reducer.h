/* A plan's account of a reduction or a scan: each element becomes an input, a reducer combines the
   inputs in an accumulator, and some steps finalize that into the result. */
#pragma once

#include "base/element.h"

typedef enum {
  SUM,
  SCALED_SUM,
  PRODUCT,
  MAXIMUM,
  MAXIMUM_NUMBER, /* quicker, for where a NaN shows anyway */
  ARGMAX,
  WELFORD,
  ONLINE_SOFTMAX
} reducer_kind;

typedef enum {
  AS_IS,
  SQUARED, /* its magnitude, once it is scaled */
  NONZERO,
  KEYED,      /* xor the mask, so that the wanted extreme is the largest signed or float value */
  SCALED,     /* by a power of two */
  DEVIATION,  /* of that from a pivot, with its square as the imaginary part */
  EXPONENTIAL /* of its difference from a shift */
} input_kind;

/* The steps that finalize, in their order. */
enum { KEEPS_ACCUMULATOR = 1, COMPARES = 2, DIVIDES = 4, ROOTS = 8, TAKES_LOG = 16 };

typedef struct {
  uint32_t kind, input, finalize;
  ot_dtype accumulator_dtype;
  /* Has the elements' size, and stands for every dtype that gives the same inputs. */
  ot_dtype reads;
  ot_dtype gives;
  uint64_t mask; /* for KEYED; for NONZERO, the bits that count */
  /* The least count that COMPARES true; or the divisor, as it is accumulated. */
  uint64_t finalize_with;
} reducer;

enum { MAX_ACCUMULATOR_WORDS = 4, PACKED_REDUCER_BITS = 16 };

/* X(kind, accumulator's dtype) */
/* clang-format off */
#define EACH_INEXACT(X, k) X(k, OT_F32) X(k, OT_F64) X(k, OT_C64) X(k, OT_C128)
#define EACH_ARITHMETIC(X, k) X(k, OT_I64) EACH_INEXACT(X, k)
#define EACH_ORDER(X, k) X(k, OT_I32) X(k, OT_I64) X(k, OT_F32) X(k, OT_F64)
#define EACH_SCAN_REDUCER(X) EACH_ARITHMETIC(X, SUM) EACH_ARITHMETIC(X, PRODUCT)
#define EACH_REDUCER(X)                                                                            \
  EACH_SCAN_REDUCER(X) EACH_INEXACT(X, SCALED_SUM) EACH_ORDER(X, MAXIMUM) EACH_ORDER(X, ARGMAX)    \
  X(WELFORD, OT_F32) X(WELFORD, OT_F64) X(ONLINE_SOFTMAX, OT_F32) X(ONLINE_SOFTMAX, OT_F64)
/* clang-format on */
#define PAIR_CODE(kind, dtype) ((uint32_t)(kind) * 16 + (uint32_t)(dtype))

#pragma omp begin declare target

OT_INLINE ot_dtype accumulator_dtype(reducer_kind kind, input_kind input, ot_dtype reads) {
  if (input == NONZERO)
    return OT_I64;
  if (is_floating(reads))
    return is_half(reads) ? OT_F32 : input == SQUARED ? part_dtype(reads) : reads;
  return kind >= MAXIMUM && dtype_size(reads) <= 4 ? OT_I32 : OT_I64;
}

/* An accumulator of dtype `t` uses so many words, each of 64 bits in memory. */
OT_INLINE uint32_t accumulator_words(reducer_kind kind, ot_dtype t) {
  bool has_exponent = kind == SCALED_SUM || (kind == PRODUCT && is_floating(t));
  return kind == WELFORD ? 4 : kind >= ARGMAX ? 2 : 1U + is_complex(t) + has_exponent;
}

/* Whether a word uses more than its low 32 bits. */
OT_INLINE bool is_wide_word(reducer_kind kind, ot_dtype t, uint32_t word) {
  if (word == 1 && (kind == SCALED_SUM || kind == PRODUCT || kind == ARGMAX))
    return kind != SCALED_SUM;
  return dtype_size(part_dtype(t)) == 8 || (kind == WELFORD && word == 3);
}

/* How many halves of words are in use. */
OT_INLINE uint32_t accumulator_halves(reducer_kind kind, ot_dtype t) {
  uint32_t count = 0;
  OT_ALWAYS_UNROLL
  for (uint32_t w = 0; w < MAX_ACCUMULATOR_WORDS; w++)
    count += w < accumulator_words(kind, t) ? 1U + is_wide_word(kind, t, w) : 0;
  return count;
}

/* From one accumulator to the next in the device's memory: a power of two. */
OT_INLINE uint32_t accumulator_pitch(reducer_kind kind, ot_dtype t) {
  uint32_t words = accumulator_words(kind, t);
  return (words == 3 ? 4 : words) * (uint32_t)sizeof(uint64_t);
}

OT_INLINE int64_t accumulator_bytes(const reducer *r) {
  return accumulator_pitch((reducer_kind)r->kind, r->accumulator_dtype);
}

/* The part of a reducer that its code depends on, as one number that is never 0. */
OT_INLINE uint64_t pack_reducer(const reducer *r) {
  return r->kind | r->input << 4 | (uint32_t)r->accumulator_dtype << 8 | (uint32_t)r->reads << 12;
}

OT_INLINE reducer_kind packed_kind(uint64_t packed) { return (reducer_kind)(packed & 15); }
OT_INLINE input_kind packed_input(uint64_t packed) { return (input_kind)(packed >> 4 & 15); }
OT_INLINE ot_dtype packed_accumulator(uint64_t packed) { return (ot_dtype)(packed >> 8 & 15); }
OT_INLINE ot_dtype packed_reads(uint64_t packed) { return (ot_dtype)(packed >> 12 & 15); }

#pragma omp end declare target
