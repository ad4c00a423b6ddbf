/* Finds where a line kernel gets its elements, and the order of their axes in memory. */
#pragma once

#include "ops/lines/line_work.h"
#include "ops/lines/tiling.h"
#include "ops/map/encode.h"

typedef struct {
  const kernel *kernel;
  size_t program_bytes;
  line_plan plan;
  encoded_program program; /* is moved up to the end of the plan's tables */
} line_launch;

/* The expression's axes that are longer than 1, innermost first. Returns their number. */
int order_in_memory(const expression *e, int *axes);
/* False if the expression is a tensor that the kernel can copy as it is. */
bool needs_program(const line_work *w);
/* Starts the plan, encodes any program, and fills the tiling in for choose_tile. */
void start_line_launch(const line_work *w, line_launch *launch, tiling *t);
