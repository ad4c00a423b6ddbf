/* How a CPU thread plays the lanes of a reduction, as the elements of vectors. Columns are lines
   that lie side by side, or one line, in evenly spaced rows. These loops are in a file of their
   own, so that the kernels that reduce share one build of them. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/cpu.h"
#include "kernels/reduce/reducers/accumulator.h"

/* A team has room for the accumulator of each column. */
enum { MAX_COLUMNS = CPU_ACCUMULATORS };

typedef struct {
  uint32_t rows, period; /* the elements from one row to the next */
  uint32_t width;        /* its lines, up to MAX_COLUMNS */
} columns;

/* Values are packed at the accumulator's size. */
typedef struct {
  _Alignas(CPU_CACHE_LINE) uint64_t values[MAX_COLUMNS];
  union {
    uint32_t rows[MAX_COLUMNS];     /* of an ARGMAX */
    int32_t exponents[MAX_COLUMNS]; /* of a PRODUCT */
  };
} column_accumulators;

OT_INLINE accumulator column_accumulator(reducer_kind kind, ot_dtype t,
                                         const column_accumulators *accumulators, size_t i) {
  accumulator x = accumulator_of(kind, t, element_at(accumulators->values, dtype_size(t), i),
                                 kind == ARGMAX ? accumulators->rows[i] : 0);
  if (kind == PRODUCT)
    x.product.exponent = (uint64_t)accumulators->exponents[i];
  return x;
}

/* False for a reducer with no vector loop, and for columns that would waste most of each vector. */
bool suits_vectors(reducer_kind kind, input_kind input, ot_dtype reads, const columns *s);
/* Gives the accumulator of each line. `first` is the first element. */
void fold_columns(reducer_kind kind, input_kind input, ot_dtype reads, uint64_t mask,
                  const columns *s, char *first, column_accumulators *accumulators);
