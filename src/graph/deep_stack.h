/* Planning recurses through the graph, and a kernel on the CPU keeps its tile on the stack. Where
   the caller's stack is too small for that, the work moves to one of the queue's own. */
#pragma once

#include "failure.h"

typedef struct {
  char *memory; /* from its first need */
} deep_stack;

/* Returns what `work` does. It must not be called again from inside that. */
bool run_on_deep_stack(deep_stack *stack, bool (*work)(void *context), void *context,
                       failure *error);
void free_deep_stack(deep_stack *stack);
