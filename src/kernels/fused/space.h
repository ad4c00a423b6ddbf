/* The order in which a launch visits its elements, and where each input and output has them. */
#pragma once

#include "kernels/fused/expression.h"
#include "kernels/fused/formula_plan.h"

enum { MAX_TENSORS = MAX_OUTPUTS + MAX_INPUTS };

typedef struct {
  uint64_t address; /* of the first element; a generator has a position */
  uint32_t size;
  uint16_t strides; /* which of the space's */
  uint8_t op;       /* OP_INPUT for all that are in memory */
  /* 0 unless an offset is added to it. Else the widest vector, to 16, that the offset leaves whole
     and aligned. */
  uint8_t indexed_width;
  bool is_in_tile;
} space_tensor;

/* Innermost axis first; a row is a run along that. The outputs are the first tensors. Tensors
   with the same strides share them, and so the arithmetic that finds an element. */
typedef struct {
  int rank, tensor_count, strides_count;
  bool in_patches;
  int64_t dims[OT_MAX_RANK];
  space_tensor tensors[MAX_TENSORS];
  int64_t strides[MAX_TENSORS][OT_MAX_RANK];
} space;

/* In the order of the first output's strides, or with the row axes first. */
void lay_out(const expression *e, space *sp);
/* The first tensor that is contiguous along an outer axis and not along rows, or NULL. */
const space_tensor *find_transposed(const space *sp, int *axis);
/* If there is one, its axis becomes axis 1, and a map goes in patches of the first two. */
void choose_patches(space *sp);
int64_t space_count(const space *sp);
/* Calls `launch` with the space narrowed to each part that a formula can index, in order. */
bool launch_in_parts(space *sp, bool (*launch)(void *context), void *context);
/* Never TRANSPOSED. It says nothing of alignment. */
access_kind access_of(const space *sp, const int64_t *strides);
