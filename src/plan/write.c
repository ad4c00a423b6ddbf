#include "plan/write.h"
#include "core/lineage.h"
#include "plan/evaluate.h"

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

/* The same memory may have been wrapped more than once. */
static void visit_written(walk *w, storage *st) {
  w->written_count += visit(w, st);
  for (storage *other = st->exposed ? st->queue->exposed : NULL; other; other = other->next_exposed)
    if (extents_overlap(st->exposed_extent, other->exposed_extent))
      w->written_count += visit(w, other);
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
  resume_deleters(affected->queue);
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
  conclude_all(affected, unstoppable);
  return false;
}

bool begin_write(ot_tensor *target, dependents *affected, failure *error) {
  *affected = (dependents){.queue = defer_deleters(target->storage->queue)};
  if (evaluate_and_keep(target, error)) {
    walk w;
    start_walk(&w, affected->queue);
    visit_written(&w, target->storage);
    if (evaluate_wanted(&w, affected, false, error))
      return true;
  }
  resume_deleters(affected->queue);
  return false;
}

void treat_borrowed_as_written(ot_queue *q, const ot_scope *wrapper, failure *error) {
  walk w;
  start_walk(&w, q);
  for (storage *st = q->exposed; st; st = st->next_exposed)
    if (st->borrowed && (!wrapper || st->wrapper == wrapper))
      w.written_count += visit(&w, st);
  dependents affected = {.queue = q};
  if (evaluate_wanted(&w, &affected, true, error))
    conclude_all(&affected, true);
}

void surrender_borrowed(ot_queue *q, const ot_scope *wrapper, failure *error) {
  treat_borrowed_as_written(q, wrapper, error);
  stream_wait(&q->stream, error);
  for (storage *st = wrapper ? q->exposed : NULL; st; st = st->next_exposed)
    if (st->wrapper == wrapper) {
      check_faults(st, error);
      st->wrapper = NULL;
    }
}
