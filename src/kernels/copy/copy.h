/* Plans strided copies. No source may overlap a destination. */
#pragma once

#include "base/buffer.h"
#include "kernels/copy/strided_copy.h"
#include "stream.h"

/* Copies that share a launch. Start with the first two fields set and the rest zero. */
typedef struct {
  stream *stream;
  failure *error;
  buffer plan, axes;
  uint32_t tiles, piece_count;
  bool failed;
} copy_batch;

/* Changes the copy. A large one that transposes is launched at once, on its own. */
void add_copy(copy_batch *batch, strided_copy *c);
void add_views(copy_batch *batch, const view *from, const view *to);
/* Launches the batch, and frees it. */
bool finish_batch(copy_batch *batch);

bool launch_copy(stream *s, strided_copy *c, failure *error);
bool copy_view(stream *s, const view *from, const view *to, failure *error);
