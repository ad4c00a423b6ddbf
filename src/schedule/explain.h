/* Tells the counters and the trace what the next op moves, and why its results are stored. The
   bytes are the least that it must: each element that it reads or writes, once. end_traffic follows
   the op's last launch. */
#pragma once

#include "schedule/builder.h"

void explain_formula(const builder *b);
/* For a node that runs on its own kernel. `addend` may be NULL. */
void explain_node(const storage *result, const node *n, const ot_tensor *addend, const char *why);
/* `st` names what is stored. */
void explain_step(const storage *st, int64_t read, int64_t written, const char *why);
