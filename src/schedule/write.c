#include "schedule/write.h"
#include "graph/lineage.h"
#include "schedule/evaluate.h"

#include <stdlib.h>

/* A breadth-first walk, threaded through the storages so that it needs no memory. */
typedef struct {
  uint64_t stamp;
  storage *first, **end;
  int64_t written_count; /* so many come first, and are not dependents */
} walk;

static void start_walk(walk *w, ot_queue *q) { *w = (walk){++q->visit, NULL, &w->first, 0}; }

static bool visit(walk *w, storage *st) {
  if (st->visit == w->stamp)
    return false;
  st->visit = w->stamp;
  st->next_visited = NULL;
  *w->end = st;
  w->end = &st->next_visited;
  return true;
}

static void visit_written(storage *st, void *context) {
  walk *w = context;
  w->written_count += visit(w, st);
}

/* Returns the list of the dependents that are still alive, with a reference to each. */
static storage *finish_walk(walk *w, int64_t *count) {
  storage *alive = NULL;
  int64_t position = 0;
  *count = 0;
  for (storage *st = w->first, *next; st; st = next) {
    for (dependency *d = st->lineage[DEPENDENTS].first; d; d = d->next[DEPENDENTS])
      visit(w, d->end[DEPENDENTS]);
    next = st->next_visited;
    if (position++ < w->written_count || !st->references)
      continue;
    st->references++;
    st->next_visited = alive;
    alive = st;
    ++*count;
  }
  return alive;
}

static void conclude(storage *st, bool written) {
  if (written && st->wanted_by && !st->producer)
    forget_sources(st);
  else if (written)
    make_stale(st);
  release_storage(st);
}

static void conclude_all(dependents *affected, bool written) {
  for (int64_t i = 0; i < affected->count; i++)
    conclude(affected->storages[i], written);
  free((void *)affected->storages);
}

void end_write(dependents *affected, bool written) {
  conclude_all(affected, written);
  resume_callbacks(affected->queue);
}

/* With `unstoppable`, the write happens even if this fails, so what could not run goes stale. */
static bool evaluate_wanted(walk *w, dependents *affected, bool unstoppable, failure *error) {
  int64_t count;
  storage *alive = finish_walk(w, &count);
  if (!alive)
    return true;
  storage **storages = (storage **)malloc((size_t)count * sizeof(storage *));
  int64_t others = count;
  for (storage *st; (st = alive);) {
    alive = st->next_visited;
    if (storages)
      storages[st->wanted_by ? affected->wanted_count++ : --others] = st;
    else
      conclude(st, unstoppable);
  }
  if (!storages)
    return fail_host_memory(error);
  affected->storages = storages;
  affected->count = count;
  if (evaluate(storages, affected->wanted_count, error))
    return true;
  /* The one that failed has kept those after it from running. */
  for (int64_t i = 0; unstoppable && i < affected->wanted_count; i++)
    evaluate(&storages[i], 1, error);
  conclude_all(affected, unstoppable);
  return false;
}

bool begin_write(ot_tensor *target, dependents *affected, failure *error) {
  *affected = (dependents){.queue = defer_callbacks(target->storage->queue)};
  if (evaluate_and_keep(target, error)) {
    walk w;
    start_walk(&w, affected->queue);
    visit_written(target->storage, &w);
    /* The same memory may have been wrapped more than once. */
    if (target->storage->exposed)
      each_watched_in(&affected->queue->watched, target->storage->exposed_extent, visit_written,
                      &w);
    if (evaluate_wanted(&w, affected, false, error))
      return true;
  }
  resume_callbacks(affected->queue);
  return false;
}

void treat_borrowed_as_written(ot_queue *q, const ot_scope *wrapper, failure *error) {
  walk w;
  start_walk(&w, q);
  for (storage *st = wrapper ? NULL : q->watched.first[BORROWED]; st; st = st->watch.next[BORROWED])
    visit_written(st, &w);
  for (ot_tensor *x = wrapper ? wrapper->newest : NULL; x; x = x->next_in_scope)
    if (x->storage->wrapper == wrapper)
      visit_written(x->storage, &w);
  dependents affected = {.queue = q};
  if (evaluate_wanted(&w, &affected, true, error))
    conclude_all(&affected, true);
}

void surrender_borrowed(ot_queue *q, const ot_scope *wrapper, failure *error) {
  treat_borrowed_as_written(q, wrapper, error);
  stream_wait(&q->stream, error);
  for (ot_tensor *x = wrapper ? wrapper->newest : NULL; x; x = x->next_in_scope)
    if (x->storage->wrapper == wrapper) {
      check_faults(x->storage, error);
      x->storage->wrapper = NULL;
    }
}
