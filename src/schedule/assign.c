/* A run of writes of one shape goes straight to its destinations, if nothing that is still to be
   read lies there. Any other write is staged: its source goes to a temporary, unless it is stored
   where nothing is written, and is copied at the end. */
#include "schedule/assign.h"
#include "base/overlap.h"
#include "graph/map_node.h"
#include "schedule/evaluate.h"
#include "schedule/lower.h"
#include "schedule/run.h"
#include "schedule/staging.h"
#include "schedule/write.h"

/* With more results than this to keep, the launch that writes does not store them too. */
enum { MAX_KEPT_IN_LAUNCH = 16 };
/* A write is a boundary's if its storage has so many times its elements. */
enum { BOUNDARY_SHARE = 4 };

typedef struct {
  evaluation ev;
  dependents affected;
  upcoming kept;
  assignment *all;
  int64_t count;
  int64_t last_exposed_reader; /* the last write whose source reads memory that may be aliased */
  bool fills_around; /* the one target is a constant that has memory, and is still pending */
  failure *error;
} assignments;

/* Sources are walked from the last, so each storage learns of the last one that reads it. */
static void note_reader(assignments *a, storage *st, int64_t reader, uint64_t stamp) {
  if (st->visit == stamp)
    return;
  st->visit = stamp;
  st->notes.last_reader = reader;
  if (st->exposed)
    a->last_exposed_reader = max_i64(a->last_exposed_reader, reader);
  for (int64_t i = 0; st->producer && i < st->producer->input_count; i++)
    note_reader(a, st->producer->inputs[i]->storage, reader, stamp);
}

static void find_last_readers(assignments *a) {
  uint64_t stamp = ++a->ev.queue->visit;
  a->last_exposed_reader = -1;
  for (int64_t i = a->count - 1; i >= 0 && a->count > 1; i--)
    note_reader(a, a->all[i].g.st, i, stamp);
  for (assignment *w = a->all; w < a->all + a->count; w++)
    w->last_reader = max_i64(w->target->visit == stamp ? w->target->notes.last_reader : -1,
                             w->target->exposed ? a->last_exposed_reader : -1);
}

static int64_t end_of_run(const assignments *a, int64_t first) {
  int64_t end = first + 1;
  while (end < a->count && end - first < MAX_STORES &&
         same_dims(&a->all[end].g.from, &a->all[first].g.from))
    end++;
  return end;
}

static bool is_small(const assignments *a, const assignment *w) {
  int64_t bytes = bytes_in(&w->g.from, w->g.dtype);
  return bytes <= a->ev.queue->stream.tuning.fused.launch_bytes / BOUNDARY_SHARE ||
         bytes <= (int64_t)w->target->bytes / BOUNDARY_SHARE;
}

/* Each would be a launch, where staging takes two for all. */
static bool has_many_small_runs(const assignments *a) {
  int small = 0;
  for (int64_t i = 0; i < a->count && small <= 2; i = end_of_run(a, i))
    small += is_small(a, &a->all[i]);
  return small > 2;
}

static bool can_write_directly(const assignments *a, int64_t first, int64_t end) {
  bool is_pending = false;
  for (const assignment *w = a->all + first; w < a->all + end; w++) {
    if (w->last_reader >= end)
      return false;
    for (const assignment *other = a->all; other < w; other++)
      if ((other->is_staged || other >= a->all + first) &&
          find_overlap(&w->destination, &other->destination, NULL) != DISJOINT)
        return false;
    is_pending |= w->g.st->producer != NULL;
  }
  /* Copies are quicker as such, and all share a launch. */
  return is_pending || a->count == 1;
}

static fuse_outcome write_directly(assignments *a, int64_t first, int64_t end) {
  if (!read_staged(&a->ev, a->all, a->count, first))
    return FUSE_FAILED;
  goal *goals[MAX_STORES];
  for (int64_t i = first; i < end; i++)
    goals[i - first] = &a->all[i].g;
  return run_goals(
      &a->ev, (fuse_request){
                  .goals = goals, .count = (int)(end - first), .is_write = true, .first = a->kept});
}

static bool write_runs(assignments *a) {
  bool stages_small = has_many_small_runs(a), has_staged = false;
  for (int64_t first = 0, end; first < a->count; first = end) {
    end = end_of_run(a, first);
    bool is_direct = !((stages_small || has_staged) && is_small(a, &a->all[first])) &&
                     can_write_directly(a, first, end);
    fuse_outcome outcome = is_direct ? write_directly(a, first, end) : FUSE_OVERLAPS;
    if (outcome == FUSE_FAILED)
      return false;
    has_staged |= outcome != FUSED;
    for (int64_t i = first; i < end; i++)
      a->all[i].is_staged = !(a->all[i].g.is_done = outcome == FUSED);
  }
  return read_staged(&a->ev, a->all, a->count, a->count) && run_results(&a->ev, a->kept) &&
         write_staged(&a->ev, a->all, a->count);
}

static bool run_assignments(void *context) {
  assignments *a = context;
  const dependents *affected = &a->affected;
  a->ev = begin_evaluation(affected->queue, a->error);
  a->kept = (upcoming){affected->storages, affected->kept_count};
  for (int64_t i = 0; i < affected->count; i++)
    if (i < affected->kept_count)
      mark_needed(affected->storages[i], BEFORE_A_WRITE);
    else
      affected->storages[i]->notes.doomed = affected->queue->evaluation;
  for (int64_t i = 0; i < affected->kept_count; i++)
    demand(affected->storages[i]);
  for (const assignment *w = a->all; w < a->all + a->count; w++)
    demand(w->g.st);
  if (a->kept.count > MAX_KEPT_IN_LAUNCH) {
    if (!run_results(&a->ev, a->kept))
      return false;
    a->kept.count = 0;
  }
  find_last_readers(a);
  return write_runs(a) && (!a->fills_around || fill_around(&a->ev, a->all));
}

/* A fault ends when all that it touched is overwritten. */
static void pass_on_errors(ot_queue *q, assignment *w) {
  if (covers_storage(w))
    clear_deferred_errors(&w->target->deferred);
  inherit_deferred_errors(q, &w->target->deferred, &w->errors);
}

/* Leaves out a write of nothing, and of a view to itself unless an earlier one may have changed it.
 */
static void add_assignment(assignments *a, const ot_tensor *destination, const ot_tensor *source) {
  assignment *w = &a->all[a->count];
  w->target = destination->storage;
  w->destination = view_of(destination);
  w->errors = (deferred_errors){0};
  w->temporary = NULL;
  w->is_staged = w->is_read = false;
  w->g = (goal){.st = source->storage,
                .dtype = source->dtype,
                .destination = &w->destination,
                .errors = &w->errors};
  broadcast_layout(&source->layout, &destination->layout, &w->g.from);
  a->count += element_count(&w->g.from) &&
              (a->count || source->storage != w->target ||
               !is_same_view(&(view){w->target->data, source->dtype, w->g.from}, &w->destination));
}

/* Whether the write replaces most of a large constant, which is then better filled in around it. */
static bool replaces_constant(const ot_tensor *destination, const ot_tensor *source) {
  enum { MIN_LAUNCHES_WORTH = 8 };
  const storage *st = destination->storage;
  if (!is_pending_on(st, OP_CONSTANT) || st->uses || st == source->storage ||
      2 * element_count(&destination->layout) < element_count(&st->producer->layout))
    return false;
  view whole = {NULL, destination->dtype, st->producer->layout}, part = view_of(destination);
  return st->bytes >=
             (size_t)MIN_LAUNCHES_WORTH * (size_t)st->queue->stream.tuning.fused.launch_bytes &&
         find_overlap(&whole, &part, NULL) == SHARE_A_BOX;
}

bool assign_all(ot_queue *q, ot_tensor *const *destinations, ot_tensor *const *sources,
                int64_t count, failure *error) {
  assignments a = {.error = error};
  if (!count)
    return true;
  if (!(a.all = malloc((size_t)count * (sizeof *a.all + sizeof(storage *)))))
    return fail_host_memory(error);
  storage **targets = (storage **)(a.all + count);
  for (int64_t i = 0; i < count; i++)
    targets[i] = destinations[i]->storage;
  a.fills_around = count == 1 && replaces_constant(destinations[0], sources[0]);
  defer_callbacks(q);
  bool done = true;
  for (int64_t i = 0; i < count && done; i++)
    done = a.fills_around || evaluate_and_keep(targets[i], error);
  if ((done = done && begin_write(q, targets, count, &a.affected, error))) {
    done = !a.fills_around || allocate_storage(targets[0], error);
    for (int64_t i = 0; i < count && done; i++)
      add_assignment(&a, destinations[i], sources[i]);
    done = done && run_on_queue(q, run_assignments, &a, error);
    if (a.fills_around)
      (done ? drop_producer : deallocate_storage)(targets[0]);
    bool has_written = done;
    for (assignment *w = a.all; w < a.all + a.count; w++) {
      has_written |= w->g.is_done;
      if (done || w->g.is_done)
        pass_on_errors(q, w);
      clear_deferred_errors(&w->errors);
      pool_release(&q->stream, w->temporary);
    }
    end_write(&a.affected, has_written);
  }
  free(a.all);
  resume_callbacks(q);
  return done;
}
