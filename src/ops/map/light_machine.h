/* The machine with the light actions, each compiled for each dtype. */
#pragma once

#include "ops/map/machine.h"
#include "tuning.h"

enum {
  THREADS = LIGHT_THREADS,
  SLOTS = LIGHT_SLOTS,
  CHUNKS = OT_HAS_LANES ? MAP_TILE_CHUNKS / THREADS : HOST_CHUNKS,
  ANY_ACCESS = true,
  SINGLY = true
};

#include "ops/map/chunk_math.h"
#include "ops/map/tile.h"

/* EACH_DTYPE cannot be nested in itself. */
/* clang-format off */
#define WITH_EACH_DTYPE(X, ...)                                                                    \
  X(OT_BOOL, __VA_ARGS__) X(OT_I8, __VA_ARGS__) X(OT_I16, __VA_ARGS__) X(OT_I32, __VA_ARGS__)      \
  X(OT_I64, __VA_ARGS__) X(OT_U8, __VA_ARGS__) X(OT_U16, __VA_ARGS__) X(OT_U32, __VA_ARGS__)       \
  X(OT_U64, __VA_ARGS__) X(OT_F16, __VA_ARGS__) X(OT_BF16, __VA_ARGS__) X(OT_F32, __VA_ARGS__)     \
  X(OT_F64, __VA_ARGS__) X(OT_C64, __VA_ARGS__) X(OT_C128, __VA_ARGS__)
/* clang-format on */

#pragma omp begin declare target

#define CAST_CASE(to, from)                                                                        \
  case CAST_ACTION(from, to): return cast_chunk(from, to, *a);
#define CAST_CASES(from, ...) WITH_EACH_DTYPE(CAST_CASE, from)

#define OPERATION_CASE(t, op, operands, rule, light)                                               \
  case ACTION(op, t):                                                                              \
    if ((light) >> (t) & 1)                                                                        \
      return apply_to_chunk(op, rule, t, *a, (operands) > 1 ? *b : 0, (operands) > 2 ? *c : 0);    \
    break;
#define OPERATION_CASES(op, name, operands, rule, dtypes, light)                                   \
  WITH_EACH_DTYPE(OPERATION_CASE, op, operands, rule, light)

OT_INLINE chunk act_on_chunk(uint32_t action, const chunk *a, const chunk *b,
                             const OT_LOCAL chunk *c) {
  switch (action) {
    EACH_DTYPE(CAST_CASES)
    EACH_COMPUTED(OPERATION_CASES)
  default: break;
  }
  __builtin_unreachable();
}

OT_INLINE void act(plan_pointer plan, const decoded_step *step, chunk *accumulator, chunk *operand,
                   const OT_LOCAL chunk *third) {
  (void)plan;

  /* One copy of the code serves every chunk. Lanes cannot index registers, so they rotate them. */
  OT_NO_UNROLL
  for (size_t pass = 0; pass < CHUNKS; pass++) {
    size_t at = OT_HAS_LANES ? 0 : pass;
    chunk result = act_on_chunk(step->action, accumulator + at, operand + at, third + pass * TEAM);
    for (size_t c = 1; OT_HAS_LANES && c < CHUNKS; c++) {
      accumulator[c - 1] = accumulator[c];
      operand[c - 1] = operand[c];
    }
    accumulator[OT_HAS_LANES ? CHUNKS - 1 : pass] = result;
  }
}

#pragma omp end declare target

#include "ops/map/interpreter.h"
