#pragma once

#include "core/doubt.h"
#include "core/recycler.h"
#include "stream.h"

#include <omptensor/queue.h>

struct ot_queue {
  int64_t references; /* the caller's, and one for each scope and storage */
  bool opened;
  failure error;           /* of opening, or of the last wait */
  struct storage *exposed; /* those whose address the caller knows, and may have wrapped again */
  uint64_t visit;          /* stamps the storages that a graph walk has seen */
  doubt_ledger ledger;
  recycler tensors, storages, dependencies;
  stream stream;
};

void release_queue(ot_queue *q);
