#pragma once

#include "core/queue.h"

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

/* Starts a public call. False if the scope is NULL or has failed. */
bool begin_call(ot_scope *s, const char *name);
/* Records a bad argument, and returns false. */
#define refuse(s, ...) fail(&(s)->error, OT_BAD_ARGUMENT, __VA_ARGS__)
