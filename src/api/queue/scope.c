#include "api/checks.h"
#include "schedule/write.h"

#include <stdio.h>
#include <stdlib.h>

ot_scope *ot_scope_open(ot_queue *q) {
  ot_scope *s = q ? malloc(sizeof *s) : NULL;
  if (!s)
    return NULL;
  s->queue = q;
  s->newest = NULL;
  s->objects = NULL;
  s->parent = NULL;
  s->references = 1;
  s->has_wrapped = s->holds_parts = false;
  s->error.status = OT_OK;
  if (!q->opened)
    s->error = q->error;
  q->references++;
  return s;
}

ot_scope *ot_scope_open_in(ot_scope *parent) {
  if (!parent)
    return NULL;
  ot_scope *s = ot_scope_open(parent->queue);
  if (!s) {
    if (begin_call(parent, __func__))
      fail_host_memory(&parent->error);
    return NULL;
  }
  if (parent->error.status != OT_OK)
    s->error = parent->error;
  (s->parent = parent)->references++;
  return s;
}

static void release_scope(ot_scope *s) {
  if (s && !--s->references)
    free(s);
}

ot_status ot_scope_close(ot_scope *s) {
  if (!s)
    return OT_BAD_ARGUMENT;
  ot_queue *q = defer_callbacks(s->queue);
  if (s->has_wrapped) {
    /* What only this scope could have read must not run. */
    for (ot_tensor **link = &s->newest, *x; (x = *link);)
      if (x->storage->wrapper == s) {
        mark_taken(x);
        link = &x->next_in_scope;
      } else {
        *link = x->next_in_scope;
        disown_tensor(x);
      }
    s->error.context = __func__;
    surrender_borrowed(s->queue, s, &s->error);
  }
  for (ot_tensor *x; (x = s->newest);) {
    s->newest = x->next_in_scope;
    disown_tensor(x);
  }
  for (owned_object *object; (object = s->objects); object->release(object))
    s->objects = object->next;
  ot_status status = s->error.status;
  if (status != OT_OK && s->parent && s->parent->error.status == OT_OK)
    s->parent->error = s->error;
  release_queue(q);
  release_scope(s->parent);
  release_scope(s);
  resume_callbacks(q);
  return status;
}

ot_queue *ot_scope_queue(const ot_scope *s) { return s ? s->queue : NULL; }

ot_status ot_scope_status(const ot_scope *s) { return s ? s->error.status : OT_BAD_ARGUMENT; }

const char *ot_scope_message(const ot_scope *s) {
  if (!s)
    return "the scope is NULL";
  return s->error.status == OT_OK ? "" : s->error.message;
}

ot_status ot_scope_fail(ot_scope *s, ot_status status, const char *message) {
  if (!begin_call(s, __func__))
    return ot_scope_status(s);
  if (status <= OT_OK || status > OT_INTERRUPTED || !message) {
    refuse(s, "it takes the status of an error, and a message");
  } else {
    s->error.status = status;
    snprintf(s->error.message, sizeof s->error.message, "%s", message);
  }
  return s->error.status;
}
