/* What pad and roll share: each is a few strided copies of one tensor. */
#pragma once

#include "kernels/copy/copy.h"
#include "kernels/copy/rearrange.h"

/* How far each axis of the input moves up. */
typedef struct {
  int64_t by[OT_MAX_RANK];
} displacement;

void narrow(view *v, int axis, int64_t start, int64_t length);
/* The first of the inner axes whose rows are so short that cutting them up would waste sectors. */
int first_short_axis(const copy_batch *batch, const view *v);
/* False if the batch is to take this part itself. */
bool add_in_tiles(copy_batch *batch, const view *from, const view *to, const axis_change *changes,
                  const char *filler);
