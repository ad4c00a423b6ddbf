#pragma once

#include "base/buffer.h"
#include "graph/deep_stack.h"
#include "graph/deferred_error.h"
#include "graph/demanded.h"
#include "graph/recycler.h"
#include "graph/watch.h"
#include "stream.h"

#include <omptensor/queue.h>

typedef enum {
  NEWLY_PINNED, /* that the scheduler has yet to look at */
  MADE_IN_STEP, /* that is being recorded */
  UNINDEXED,    /* watched, and not yet in the treap */
  BORROWED,     /* and watched */
  STORAGE_LISTS
} storage_list;

struct ot_queue {
  int64_t references; /* the caller's, and one for each scope and storage */
  bool opened, is_closed;
  failure error;           /* of opening, or of the last wait */
  struct storage *watched; /* the root of their treap */
  uint64_t visit;          /* stamps the storages that a graph walk has seen */
  uint64_t link_stamp;     /* and the sources of a lineage that is being joined */
  uint64_t evaluation;     /* and the scheduler's notes */
  int64_t serial;          /* of the newest storage */
  struct storage *lists[STORAGE_LISTS];
  struct ot_recording *recording; /* of the step that is running */
  int64_t callback_deferrals;
  ot_trace_function *trace;
  void *trace_context;
  buffer trace_lines; /* that await the callback, each with its zero byte */
  bool is_tracing;    /* the callback is running */
  ot_interrupt_function *should_stop;
  void *stop_context;
  bool may_stop; /* between launches: the call only evaluates */
  deep_stack stack;
  struct builder *builder; /* the scheduler's, from its first expression on */
  struct memo *memo;       /* likewise */
  error_slots errors;
  recycler tensors, storages, dependencies;
  stream stream;
  demanded_graph demanded;
};

void release_queue(ot_queue *q);
void set_trace(ot_queue *q, ot_trace_function *trace, void *context);

/* Both fail with OT_INTERRUPTED if the caller's function says so. The second asks it until the
   launched work has ended, so that the wait which follows is short. */
bool carry_on(ot_queue *q, failure *error);
bool poll_queue(ot_queue *q, failure *error);

/* A DLPack deleter or a trace callback may call the library, so it must find the graph consistent.
   Whatever may free a storage or launch goes between these two, which nest and keep the queue
   alive. The outermost resume_callbacks gives the trace its lines, and runs the deleters whose
   kernels have ended. */
ot_queue *defer_callbacks(ot_queue *q);
void resume_callbacks(ot_queue *q);

/* All planning and launching goes through this, which does not nest. It defers the callbacks, and
   gives `work` a deep stack and the default floating-point mode. */
bool run_on_queue(ot_queue *q, bool (*work)(void *context), void *context, failure *error);
