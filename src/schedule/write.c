#include "schedule/write.h"
#include "graph/lineage.h"
#include "graph/recording.h"
#include "schedule/evaluate.h"

#include <stdlib.h>

const char BEFORE_A_WRITE[] = "its input is about to be written";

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
    /* What is made from a snapshot no longer depends on that one's sources. */
    bool shields = position >= w->written_count && st->is_snapshot;
    for (dependency *d = shields ? NULL : st->lineage[DEPENDENTS].first; d; d = d->next[DEPENDENTS])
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

static bool is_kept(const storage *st) { return st->wanted_by || st->is_snapshot; }

/* `call` is NULL if the write did not take place. */
static void conclude(storage *st, const char *call) {
  if (call && is_kept(st) && !st->producer)
    forget_sources(st);
  else if (call)
    make_stale(st, call);
  release_storage(st);
}

static void conclude_all(dependents *affected, bool written) {
  for (int64_t i = 0; i < affected->count; i++)
    conclude(affected->storages[i], written ? affected->call : NULL);
  free((void *)affected->storages);
}

void end_write(dependents *affected, bool written) {
  conclude_all(affected, written);
  resume_callbacks(affected->queue);
}

/* With `unstoppable`, the write happens even if this fails, so all go stale. */
static bool list_dependents(walk *w, dependents *affected, bool unstoppable, failure *error) {
  int64_t count;
  storage *alive = finish_walk(w, &count);
  if (!alive)
    return true;
  storage **storages = (storage **)malloc((size_t)count * sizeof(storage *));
  int64_t others = count;
  for (storage *st; (st = alive);) {
    alive = st->next_visited;
    if (storages)
      storages[is_kept(st) ? affected->kept_count++ : --others] = st;
    else
      conclude(st, unstoppable ? affected->call : NULL);
  }
  if (!storages)
    return fail_host_memory(error);
  sort_by_serial(storages, affected->kept_count);
  affected->storages = storages;
  affected->count = count;
  return true;
}

bool evaluate_kept(const dependents *affected, failure *error) {
  return evaluate(affected->storages, affected->kept_count, BEFORE_A_WRITE, error);
}

/* A replay must not evaluate them again. */
static bool evaluate_kept_outside_step(const dependents *affected, failure *error) {
  int64_t count = 0;
  while (count < affected->kept_count && is_outside_step(affected->storages[count]))
    count++;
  tape *paused = pause_tape(&affected->queue->stream);
  bool done = evaluate(affected->storages, count, BEFORE_A_WRITE, error);
  resume_tape(&affected->queue->stream, paused);
  return done;
}

bool begin_write(ot_queue *q, storage *const *targets, int64_t count, dependents *affected,
                 failure *error) {
  *affected = (dependents){.queue = defer_callbacks(q), .call = error->context};
  walk w;
  start_walk(&w, q);
  for (int64_t i = 0; i < count; i++) {
    visit_written(targets[i], &w);
    /* The same memory may have been wrapped more than once. */
    if (targets[i]->exposed)
      each_watched_in(q, targets[i]->exposed_extent, visit_written, &w);
  }
  if (list_dependents(&w, affected, false, error) && evaluate_kept_outside_step(affected, error))
    return true;
  end_write(affected, false);
  return false;
}

void treat_borrowed_as_written(ot_queue *q, const ot_scope *wrapper, failure *error) {
  walk w;
  start_walk(&w, q);
  for (storage *st = wrapper ? NULL : q->lists[BORROWED]; st; st = st->links[BORROWED].next)
    visit_written(st, &w);
  for (ot_tensor *x = wrapper ? wrapper->newest : NULL; x; x = x->next_in_scope)
    if (x->storage->wrapper == wrapper)
      visit_written(x->storage, &w);
  dependents affected = {.queue = q, .call = error->context};
  if (!list_dependents(&w, &affected, true, error))
    return;
  /* One that fails keeps those after it from running, and what could not run goes stale. */
  if (!evaluate_kept_outside_step(&affected, error) || !evaluate_kept(&affected, error))
    for (int64_t i = 0; i < affected.kept_count; i++)
      evaluate(&affected.storages[i], 1, BEFORE_A_WRITE, error);
  conclude_all(&affected, true);
}

void surrender_borrowed(ot_queue *q, const ot_scope *wrapper, failure *error) {
  treat_borrowed_as_written(q, wrapper, error);
  stream_wait(&q->stream, error);
  for (ot_tensor *x = wrapper ? wrapper->newest : NULL; x; x = x->next_in_scope)
    if (x->storage->wrapper == wrapper) {
      check_faults(x->storage->queue, &x->storage->deferred, error);
      x->storage->wrapper = NULL;
    }
}
