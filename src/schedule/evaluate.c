#include "schedule/evaluate.h"
#include "graph/lineage.h"
#include "schedule/lower.h"
#include "schedule/pins.h"
#include "schedule/run.h"

static const char ASKED_FOR[] = "asked for";

typedef struct {
  upcoming targets;
  const char *why;
  failure *error;
  int last_depth;
} request;

static bool is_scalar(const storage *st) {
  return st->producer && element_count(&st->producer->layout) == 1;
}

/* The scalars come last, so that their reductions can share the passes of the others. */
static bool run_request(void *context) {
  const request *r = context;
  upcoming all = r->targets;
  evaluation ev = begin_evaluation(all.results[0]->queue, r->error);
  ev.last_depth = r->last_depth;
  for (int64_t i = 0; i < all.count; i++)
    mark_needed(all.results[i], r->why);
  for (int64_t i = 0; i < all.count; i++)
    demand(all.results[i]);
  for (int64_t i = 0; i < all.count; i++)
    if (!is_scalar(all.results[i]) &&
        !run_result(&ev, all.results[i], (upcoming){all.results + i + 1, all.count - i - 1}))
      return false;
  return run_results(&ev, all);
}

bool evaluate(storage *const *targets, int64_t count, const char *why, failure *error) {
  return !count || run_on_queue(targets[0]->queue, run_request,
                                &(request){{targets, count}, why, error, 0}, error);
}

bool evaluate_to_depth(storage *st, int depth, const char *why, failure *error) {
  return run_on_queue(st->queue, run_request, &(request){{&st, 1}, why, error, depth}, error) ||
         error->status == OT_OK;
}

bool evaluate_tensors(ot_tensor *const *tensors, int64_t count, failure *error) {
  enum { FEW = 32 };
  storage *few[FEW],
      **targets = count <= FEW ? few : (storage **)malloc((size_t)count * sizeof(storage *));
  if (!targets)
    return fail_host_memory(error);
  int64_t pending = 0;
  for (int64_t i = 0; i < count; i++) {
    storage *st = tensors[i]->storage;
    /* One output of a node brings the others with it. */
    if (st->producer && !(pending && targets[pending - 1]->producer == st->producer))
      targets[pending++] = st;
  }
  bool done = evaluate(targets, pending, ASKED_FOR, error);
  if (targets != few)
    free((void *)targets);
  if (done && count)
    relieve_pins(tensors[0]->storage->queue);
  return done;
}

bool evaluate_and_keep(storage *st, failure *error) {
  ot_queue *q = defer_callbacks(st->queue);
  bool done = !st->producer || evaluate(&st, 1, ASKED_FOR, error);
  if (done)
    forget_sources(st);
  resume_callbacks(q);
  return done;
}

bool evaluate_to_read(ot_tensor *x, failure *error) {
  storage *st = x->storage;
  return evaluate_and_keep(st, error) && check_faults(st->queue, &st->deferred, error);
}
