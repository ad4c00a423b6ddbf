/* Moves between a tensor and its pieces along an axis: chooses the interleave kernel or the strided
 * kernel. */
#pragma once

#include "kernels/copy/interleave.h"
#include "stream.h"

typedef struct {
  char *first;          /* element zero; NULL to leave the piece out */
  int64_t length;       /* along the axis */
  const layout *layout; /* NULL if dense; it lacks the axis if its rank is lower than the whole's */
} piece;

bool move_pieces(stream *s, interleave_direction direction, const view *whole, int axis,
                 const piece *pieces, int64_t count, failure *error);
