#include "schedule/pins.h"
#include "schedule/evaluate.h"

/* The walks are bounded. Past that, only a graph's depth makes it run. */
enum { MAX_WALKED = 512, MAX_HOLDERS = 32 };

typedef struct {
  uint64_t stamp;
  int left, count;
  storage *holders[MAX_HOLDERS]; /* the nearest pending results that the program can still name */
} walk;

static bool is_new(walk *w, storage *st) {
  if (st->visit == w->stamp || w->left <= 0)
    return false;
  w->left--;
  st->visit = w->stamp;
  return true;
}

static void find_holders(walk *w, const storage *st) {
  for (const use *u = st->uses; u && w->left-- > 0; u = u->next)
    for (int64_t i = 0; i < u->reader->output_count; i++) {
      storage *reader = u->reader->outputs[i];
      if (!reader || !is_new(w, reader))
        continue;
      if (!reader->handles)
        find_holders(w, reader);
      else if (w->count < MAX_HOLDERS)
        w->holders[w->count++] = reader;
    }
}

static double pinned_bytes(walk *w, storage *st) {
  if (!is_new(w, st))
    return 0;
  double bytes = is_pinned(st) ? (double)st->bytes : 0;
  for (int64_t i = 0; st->producer && i < st->producer->input_count && w->left > 0; i++)
    bytes += pinned_bytes(w, st->producer->inputs[i]->storage);
  return bytes;
}

static void relieve(ot_queue *q, const storage *pinned) {
  walk w = {.stamp = ++q->visit, .left = MAX_WALKED};
  find_holders(&w, pinned);
  w.stamp = ++q->visit;
  w.left = MAX_WALKED;
  double excess = 0;
  for (int i = 0; i < w.count; i++)
    excess += pinned_bytes(&w, w.holders[i]) - 2 * (double)w.holders[i]->bytes;
  if (excess > 0)
    evaluate(w.holders, w.count, "it pinned much memory", &(failure){0});
}

void relieve_pins(ot_queue *q) {
  for (storage *st; !q->recording && (st = q->lists[NEWLY_PINNED]);) {
    set_listed_in(st, NEWLY_PINNED, false);
    if (is_pinned(st))
      relieve(q, st);
  }
}
