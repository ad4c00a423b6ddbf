/* What a reduction or a scan computes: each element becomes a term, a monoid merges the terms, and
   an ending turns its state into the result. */
#pragma once

#include "core/element.h"

typedef enum {
  ADD,
  MULTIPLY,
  LARGEST,
  LARGEST_NUMBER, /* quicker, for where a NaN shows anyway */
  FIRST_LARGEST,  /* and its index */
  MOMENTS,        /* a pivot, the mean less the pivot, the squared deviations, and the count */
  EXPONENTIALS    /* the largest term, and the sum of exp(term - largest) */
} monoid;

typedef enum {
  AS_IS,
  SQUARED, /* its magnitude */
  NONZERO,
  KEYED,      /* xor the mask, so that the wanted extreme is the largest signed or float value */
  DEVIATION,  /* from a pivot, beside its square */
  EXPONENTIAL /* of its difference from a shift */
} term_kind;

/* Applied in this order. */
enum { KEEPS_STATE = 1, COMPARES = 2, DIVIDES = 4, ROOTS = 8, TAKES_LOG = 16 };

typedef struct {
  uint32_t monoid, term, endings;
  ot_dtype accumulator;
  ot_dtype reads; /* has the elements' size, and stands for every dtype that gives the same terms */
  ot_dtype gives;
  uint64_t mask;    /* for KEYED; for NONZERO, the bits that count */
  uint64_t operand; /* the least count that COMPARES true; or the divisor, in the accumulator */
} reducer;

/* X(monoid, accumulator) */
/* clang-format off */
#define EACH_ARITHMETIC(X, m) X(m, OT_I64) X(m, OT_F32) X(m, OT_F64) X(m, OT_C64) X(m, OT_C128)
#define EACH_ORDER(X, m) X(m, OT_I32) X(m, OT_I64) X(m, OT_F32) X(m, OT_F64)
#define EACH_SCAN_MONOID(X) EACH_ARITHMETIC(X, ADD) EACH_ARITHMETIC(X, MULTIPLY)
#define EACH_MONOID(X)                                                                             \
  EACH_SCAN_MONOID(X) EACH_ORDER(X, LARGEST) EACH_ORDER(X, FIRST_LARGEST)                          \
  X(MOMENTS, OT_F32) X(MOMENTS, OT_F64) X(EXPONENTIALS, OT_F32) X(EXPONENTIALS, OT_F64)
/* clang-format on */
#define PAIR_CODE(kind, dtype) ((uint32_t)(kind) * 16 + (uint32_t)(dtype))

#pragma omp begin declare target

OT_INLINE ot_dtype accumulator_for(monoid m, term_kind term, ot_dtype t) {
  if (term == NONZERO)
    return OT_I64;
  if (is_floating(t))
    return is_half(t) ? OT_F32 : term == SQUARED ? part_dtype(t) : t;
  return m >= LARGEST && dtype_size(t) <= 4 ? OT_I32 : OT_I64;
}

/* A state has so many fields, each of 64 bits in memory. */
OT_INLINE uint32_t field_count(monoid m, ot_dtype accumulator) {
  return m == MOMENTS ? 4 : m >= FIRST_LARGEST || is_complex(accumulator) ? 2 : 1;
}

/* Whether a field uses more than its low 32 bits. */
OT_INLINE bool is_wide_field(monoid m, ot_dtype accumulator, uint32_t field) {
  return dtype_size(part_dtype(accumulator)) == 8 || (m == FIRST_LARGEST && field);
}

#pragma omp end declare target
