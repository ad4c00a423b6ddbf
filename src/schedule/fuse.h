/* Makes one launch of some goals, with all that can be fused into it. It never evaluates anything
   else: it names what is in the way, and the caller tries again. */
#pragma once

#include "schedule/outputs.h"
#include "schedule/partners.h"

typedef enum {
  FUSED,
  FUSE_FAILED,
  FUSE_BLOCKED,   /* the blockers must be evaluated first */
  FUSE_WAITS,     /* the same, for the sake of a partner */
  FUSE_TOO_LARGE, /* only for several goals */
  FUSE_OVERLAPS,  /* a destination overlaps an input */
  FUSE_DECLINED,  /* the one goal's node must run on its own kernel */
  FUSE_AGAIN      /* only inside fuse */
} fuse_outcome;

typedef struct {
  goal *const *goals; /* of one shape, unless that is `padded` */
  int count;
  const layout *padded;
  bool is_whole; /* the one goal is all of a pending result, in its own order */
  /* The destinations may be memory that results were made from. The doomed ones then go stale, and
     these must be evaluated first. */
  bool is_write;
  upcoming first;
  /* For a goal that is a result's own. */
  upcoming next;
  bool may_wait;
} fuse_request;

/* How to build the launch. Each try that does not end changes one of these, for good. */
typedef struct {
  uint32_t unrolled;
  bool in_tiles; /* the one goal is a reduction, a scatter or the like, that its own shell does */
  bool no_unrolling, no_rows, no_partners;
} fuse_choices;

/* Each has a reference. */
typedef struct {
  int count;
  bool stops_short; /* the search ended before it had found all */
  storage *results[MAX_BLOCKERS];
} blockers;

fuse_outcome fuse(const fuse_request *request, blockers *found, failure *error);
