/* The order in which a launch visits its elements, and where each operand has them. */
#pragma once

#include "ops/map/expression.h"
#include "ops/map/machine.h"

enum { MAX_OPERANDS = MAX_OUTPUTS + MAX_INPUTS };

typedef struct {
  uint64_t address;
  int64_t size;
  int64_t strides[OT_MAX_RANK]; /* in bytes */
} operand;

/* The elements to visit, innermost axis first. The outputs are the first operands. */
typedef struct {
  int rank, operand_count;
  bool in_patches;
  uint32_t lanes;
  int64_t dims[OT_MAX_RANK];
  operand operands[MAX_OPERANDS];
  uint8_t operand_of_value[MAX_VALUES];
} space;

/* In the order of the first output's strides. */
void lay_out(const expression *e, space *sp);
/* An operand that is contiguous along an outer axis is read in patches of that axis and axis 0. */
void choose_patches(space *sp);
access_kind access_of(const space *sp, const operand *o, bool in_memory);
