/* A program over a space, as the bytes that a machine reads. */
#pragma once

#include "core/buffer.h"
#include "ops/map/compile.h"
#include "ops/map/space.h"

/* The machine's indices have 31 bits, and run past the count by up to a tile. */
#define MAX_MACHINE_ELEMENTS ((int64_t)1 << 30)

typedef struct {
  map_plan plan;
  map_step steps[MAX_STEPS];
  char room[OT_MAX_RANK * (sizeof(divisor) + MAX_OPERANDS * sizeof(int64_t))];
} encoded_program;

/* Returns the bytes that it used. `machine` is the least map kernel that can run it. */
size_t encode_program(const program *p, const space *sp, int64_t count, encoded_program *all,
                      const kernel **machine);
/* For the trace. */
void describe_expression(const expression *e, buffer *text);
