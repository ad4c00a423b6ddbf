/* Turns an expression into steps for the machine. */
#pragma once

#include "ops/map/expression.h"
#include "ops/map/machine.h"

/* A value takes at most three steps. */
enum { MAX_STEPS = 3 * MAX_VALUES + 2 * MAX_OUTPUTS, NO_MEMORY = -1 };

typedef struct {
  const kernel *kernel;
  int step_count, preloads;
  map_step steps[MAX_STEPS]; /* without addresses and strides */
  int16_t memory[MAX_STEPS]; /* the value that a step loads, or the output that it stores */
} program;

/* False if more values are alive at once than the machine has slots for. */
bool compile_expression(const expression *e, program *p);
