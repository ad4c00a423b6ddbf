/* Lets a launch that is ready do other work of the same evaluation, over the same elements. */
#pragma once

#include "schedule/builder.h"

/* Results that are to be evaluated next. Some may be already. */
typedef struct {
  storage *const *results;
  int64_t count;
} upcoming;

/* Returns whether any joined. With `may_wait`, one that only small results keep out makes those the
   launch's blockers. */
bool add_partners(builder *b, upcoming next, bool may_wait);
