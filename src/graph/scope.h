#pragma once

#include "graph/queue.h"

typedef struct owned_text {
  struct owned_text *next;
  char text[];
} owned_text;

struct ot_scope {
  ot_queue *queue;
  ot_tensor *newest; /* heads the list of the tensors that it owns */
  owned_text *texts;
  bool has_wrapped;
  failure error;
};
