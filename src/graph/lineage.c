#include "graph/lineage.h"

/* These bounds keep the time for each retired storage constant, or logarithmic over a chain. */
enum { MAX_BYPASS = 256, FEW_DEPENDENTS = 16, DUPLICATE_SEARCH = 32 };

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
  if (source->exposed)
    update_watch(source);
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
    if (d->end[SOURCES]->exposed)
      update_watch(d->end[SOURCES]);
    schedule_cleanup(d->end[list], cleanup);
    recycler_give(&st->queue->dependencies, d);
  }
}

/* If it would take many links, it lingers. It then joins those after it once they linger too and
   have about as many sources, so a loop keeps few, however long it runs. */
static bool is_worth_bypassing(const storage *st) {
  int64_t sources = st->lineage[SOURCES].count, dependents = st->lineage[DEPENDENTS].count;
  if (sources * dependents <= MAX_BYPASS)
    return true;
  if (dependents > FEW_DEPENDENTS)
    return false;
  for (const dependency *d = st->lineage[DEPENDENTS].first; d; d = d->next[DEPENDENTS])
    if (d->end[DEPENDENTS]->references || 2 * d->end[DEPENDENTS]->lineage[SOURCES].count < sources)
      return false;
  return true;
}

/* Of a dependent with far more sources, only the newest are searched for a duplicate. */
static bool pass_on_sources(const storage *st, storage *dependent) {
  uint64_t stamp = ++st->queue->link_stamp;
  int64_t left = DUPLICATE_SEARCH + 4 * st->lineage[SOURCES].count;
  for (dependency *d = dependent->lineage[SOURCES].first; d && left--; d = d->next[SOURCES])
    d->end[SOURCES]->link_stamp = stamp;
  for (dependency *d = st->lineage[SOURCES].first; d; d = d->next[SOURCES]) {
    if (d->end[SOURCES]->link_stamp != stamp && !add_dependency(d->end[SOURCES], dependent))
      return false;
    d->end[SOURCES]->link_stamp = stamp;
  }
  return true;
}

static bool bypass(const storage *st) {
  if (!is_worth_bypassing(st))
    return false;
  for (dependency *d = st->lineage[DEPENDENTS].first; d && st->lineage[SOURCES].count;
       d = d->next[DEPENDENTS])
    if (!pass_on_sources(st, d->end[DEPENDENTS]))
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
  if (st->is_snapshot)
    cut(st, SOURCES, &cleanup);
  for (dependency *d = is_worth_bypassing(st) ? NULL : st->lineage[SOURCES].first; d;
       d = d->next[SOURCES])
    schedule_cleanup(d->end[SOURCES], &cleanup);
  clean_up(cleanup);
}
