/* Data moves in rounds of at most a window, so that every count fits an int and the buffers stay
   small. Where MPI cannot be given a tensor's own memory, one round's copies overlap the next's
   messages. */
#pragma once

#include "call.h"

enum { WINDOW_BYTES = 16 << 20 };

/* Memory that MPI can be given, and a flat tensor of it. */
typedef struct {
  ot_tensor *tensor;
  char *data;
} buffer;

/* In elements. */
typedef struct {
  int64_t first, count;
} span;

typedef struct transfer transfer;
struct transfer {
  const mpi_call *call;
  ot_tensor *from, *to; /* flat, or NULL */
  int64_t size;         /* of an element */
  int64_t rounds, most; /* elements in a round, each way */
  int spans;            /* of each tensor in a round, which MPI gets end to end */
  void *context;
  /* Its lists are zeros at first. */
  void (*plan)(const transfer *t, int64_t round, span *out, span *in);
  /* Gives MPI's code. */
  int (*move)(const transfer *t, int64_t round, void *out, void *in);

  buffer outgoing[2], incoming[2];
  bool is_in_place;
  span *lists;
  ot_tensor **views;
};

/* A buffer of the call's scope. Pinned ones of one `stage` share their memory. */
buffer omptensor_stage(const mpi_call *c, int stage, ot_dtype dtype, int64_t count);
/* Waits for the queue, so that MPI may read and write the buffer. */
void omptensor_hand_over(ot_scope *s, const buffer *b);
ot_tensor *omptensor_flatten(ot_scope *s, ot_tensor *x);
ot_tensor *omptensor_span_of(ot_scope *s, ot_tensor *flat, span range);

/* All that can fail on one rank alone. If the ranks then agree, they run it. It must be ended. */
void omptensor_prepare(transfer *t);
void omptensor_run(const transfer *t);
void omptensor_end_transfer(transfer *t);
/* All of those. */
void omptensor_transfer(transfer *t);

/* A transfer of `count` elements, a window at a time. */
transfer omptensor_in_windows(const mpi_call *c, ot_dtype dtype, int64_t count);
/* What of `range` is in the round's window. */
span omptensor_overlap(const transfer *t, int64_t round, span range);
/* A plan for one tensor or the other, whole. */
void omptensor_plan_whole(const transfer *t, int64_t round, span *out, span *in);
int omptensor_bytes_of_whole(const transfer *t, int64_t round);
