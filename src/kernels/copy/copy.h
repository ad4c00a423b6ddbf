/* Plans strided copies. No source may overlap a destination. */
#pragma once

#include "base/buffer.h"
#include "kernels/copy/strided_copy.h"
#include "stream.h"

/* Boxes that share a launch. Start with the first two fields set and the rest zero. */
typedef struct {
  stream *stream;
  failure *error;
  buffer plan, axes;
  uint32_t tiles, piece_count;
  bool failed;
} copy_batch;

/* Changes the box. A large one that transposes is launched at once, on its own. */
void add_box(copy_batch *batch, box *b);
void add_views(copy_batch *batch, const view *from, const view *to);
/* Launches the batch, and frees it. */
bool finish_batch(copy_batch *batch);

bool copy_box(stream *s, box *b, failure *error);
bool copy_view(stream *s, const view *from, const view *to, failure *error);
