/* Plans the rearrange kernel, which passes a copy through shared memory a unit at a time. It suits
   any order of short axes, flips, and rolls or margins on short rows. */
#pragma once

#include "kernels/copy/strided_copy.h"
#include "stream.h"

/* What happens to an axis besides the copy. The destination view leaves the margins out. */
typedef struct {
  int64_t shift, margins[2];
} axis_change;

typedef enum { TILED_DONE, TILED_FAILED, TILED_DECLINED } tiled_outcome;

/* Whether a simplified copy has short runs, but long stretches of memory on both sides. */
bool suits_rearranging(const copy_tuning *tuned, const strided_copy *c);
tiled_outcome rearrange_copy(stream *s, const strided_copy *c, failure *error);
/* `changes` has an entry for each axis. `filler` is the address of the margins' value, or NULL. */
tiled_outcome rearrange_view(stream *s, const view *from, const view *to,
                             const axis_change *changes, const char *filler, failure *error);
