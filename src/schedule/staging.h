/* The writes that cannot go straight to their destinations. */
#pragma once

#include "schedule/run.h"

typedef struct {
  goal g;
  storage *target;
  view destination;
  deferred_errors errors; /* of the source */
  int64_t last_reader;    /* the last write of the call whose source may read the target, or -1 */
  bool is_staged, is_read;
  bool can_swap; /* the temporary is laid out as the target is */
  view source;   /* once it is read */
  block *temporary;
} assignment;

/* Whether the destination is all of the target. */
bool covers_storage(const assignment *w);
/* Makes the sources of the staged writes before `end` safe from all `count` writes. */
bool read_staged(evaluation *ev, assignment *all, int64_t count, int64_t end);
/* Copies them in one launch, or gives a target its temporary to keep. Where two overlap, the later
   wins. */
bool write_staged(evaluation *ev, assignment *all, int64_t count);
/* Writes a pending target's constant wherever the destination, which is a box in it, is not. */
bool fill_around(evaluation *ev, const assignment *w);
