#include "pinned.h"
#include "api/checks.h"

#include <omptensor/queue.h>

void *ot_pinned_allocate(ot_scope *s, size_t bytes) {
  return begin_call(s, __func__) ? allocate_pinned(&s->queue->stream, bytes, &s->error) : NULL;
}

void ot_pinned_release(void *data) { release_pinned(data); }
