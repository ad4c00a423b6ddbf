#pragma once

#include "core/doubt.h"
#include "core/recycler.h"
#include "stream.h"

#include <omptensor/queue.h>

struct ot_queue {
  int64_t references; /* the caller's, and one for each scope and storage */
  bool opened, is_closed;
  failure error;           /* of opening, or of the last wait */
  struct storage *exposed; /* those whose address the caller knows, and may have wrapped again */
  uint64_t visit;          /* stamps the storages that a graph walk has seen */
  int64_t deleter_deferrals;
  struct builder *builder; /* the planner's, from its first expression on */
  doubt_ledger ledger;
  recycler tensors, storages, dependencies;
  stream stream;
};

void release_queue(ot_queue *q);

/* A DLPack deleter may call the library, so it must find the graph consistent. Whatever may free a
   storage goes between these two, which nest and keep the queue alive. The outermost
   resume_deleters runs those whose kernels have ended. */
ot_queue *defer_deleters(ot_queue *q);
void resume_deleters(ot_queue *q);
