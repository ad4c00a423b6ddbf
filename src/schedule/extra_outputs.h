/* Store or recompute: which of the results that a launch computes on its way become outputs. */
#pragma once

#include "schedule/builder.h"

/* One that should be stored, and that the launch computes only in part, becomes a blocker.
   `is_write` says that the doomed results go stale after this launch. */
void add_extra_outputs(builder *b, bool is_write);
/* Once the launch has run. */
void note_computed(const builder *b);
