#include "core/lineage.h"

/* A retired storage is bypassed if that takes at most MAX_BYPASS links. Only the newest links are
   searched for a duplicate. Both bounds keep the time for each storage constant. */
enum { MAX_BYPASS = 256, DUPLICATE_SEARCH = 32 };

bool add_dependency(storage *source, storage *dependent) {
  dependency *d = recycler_take(&source->queue->dependencies, sizeof *d);
  if (!d)
    return false;
  d->end[SOURCES] = source;
  d->end[DEPENDENTS] = dependent;
  for (int side = SOURCES; side <= DEPENDENTS; side++) {
    storage *owner = d->end[!side];
    d->link[side] = &owner->lineage[side].first;
    if ((d->next[side] = *d->link[side]))
      d->next[side]->link[side] = &d->next[side];
    *d->link[side] = d;
    owner->lineage[side].count++;
  }
  return true;
}

static void schedule_cleanup(storage *st, storage **cleanup) {
  if (st->references || st->in_cleanup)
    return;
  st->in_cleanup = true;
  st->next_lingering = *cleanup;
  *cleanup = st;
}

static void cut(storage *st, int list, storage **cleanup) {
  for (dependency *d = st->lineage[list].first, *next; d; d = next) {
    next = d->next[list];
    for (int side = SOURCES; side <= DEPENDENTS; side++) {
      if ((*d->link[side] = d->next[side]))
        d->next[side]->link[side] = d->link[side];
      d->end[!side]->lineage[side].count--;
    }
    schedule_cleanup(d->end[list], cleanup);
    recycler_give(&st->queue->dependencies, d);
  }
}

static bool recently_linked(const storage *source, const storage *dependent) {
  int searched = 0;
  for (const dependency *d = dependent->lineage[SOURCES].first; d && searched++ < DUPLICATE_SEARCH;
       d = d->next[SOURCES])
    if (d->end[SOURCES] == source)
      return true;
  return false;
}

static bool bypass(const storage *st) {
  if (st->lineage[SOURCES].count * st->lineage[DEPENDENTS].count > MAX_BYPASS)
    return false;
  for (dependency *in = st->lineage[SOURCES].first; in; in = in->next[SOURCES])
    for (dependency *out = st->lineage[DEPENDENTS].first; out; out = out->next[DEPENDENTS])
      if (!recently_linked(in->end[SOURCES], out->end[DEPENDENTS]) &&
          !add_dependency(in->end[SOURCES], out->end[DEPENDENTS]))
        return false;
  return true;
}

static void clean_up(storage *cleanup) {
  for (storage *st; (st = cleanup);) {
    cleanup = st->next_lingering;
    st->in_cleanup = false;
    if (!bypass(st))
      continue;
    cut(st, SOURCES, &cleanup);
    cut(st, DEPENDENTS, &cleanup);
    recycler_give(&st->queue->storages, st);
  }
}

void forget_sources(storage *st) {
  storage *cleanup = NULL;
  cut(st, SOURCES, &cleanup);
  clean_up(cleanup);
}

void retire_storage(storage *st) {
  storage *cleanup = NULL;
  schedule_cleanup(st, &cleanup);
  clean_up(cleanup);
}
