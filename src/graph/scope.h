#pragma once

#include "graph/queue.h"

/* The start of something other than a tensor that lives as long as a scope. */
typedef struct owned_object {
  struct owned_object *next;
  void (*release)(struct owned_object *self);
} owned_object;

struct ot_scope {
  ot_queue *queue;
  ot_tensor *newest; /* heads the list of the tensors that it owns */
  owned_object *objects;
  ot_scope *parent;   /* that gets its error, or NULL */
  int64_t references; /* its own until it closes, and its children's */
  bool has_wrapped;
  bool holds_parts;     /* of a composite op, whose name its errors and results bear */
  int64_t last_outside; /* then, the serial of the newest storage that is older than it */
  failure error;
};

static inline void give_to_scope(ot_scope *s, owned_object *object,
                                 void (*release)(owned_object *self)) {
  *object = (owned_object){s->objects, release};
  s->objects = object;
}
