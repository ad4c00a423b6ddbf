#include "pinned.h"
#include "card.h"

#include <stdlib.h>

/* Holds the card, or NULL for the CPU. */
enum { HEADER_BYTES = 256 };

void *allocate_pinned(const stream *s, size_t bytes, failure *error) {
  const card *c = s->card;
  void *memory = NULL;
  size_t whole = (bytes / HEADER_BYTES + 2) * HEADER_BYTES;
  if (whole > bytes && c) {
    int entered = enter_card(c);
    if (handled(c->driver, c->driver->call.allocate_pinned(&memory, whole)))
      memory = NULL;
    leave_card(c, entered);
  } else if (whole > bytes) {
    memory = aligned_alloc(HEADER_BYTES, whole);
  }
  if (!memory)
    return fail(error, OT_OUT_OF_MEMORY, "the host cannot pin %zu bytes", bytes), NULL;
  *(const card **)memory = c;
  return (char *)memory + HEADER_BYTES;
}

void release_pinned(void *data) {
  if (!data)
    return;
  void *memory = (char *)data - HEADER_BYTES;
  const card *c = *(const card **)memory;
  if (!c) {
    free(memory);
    return;
  }
  int entered = enter_card(c);
  handled(c->driver, c->driver->call.release_pinned(memory));
  leave_card(c, entered);
}
