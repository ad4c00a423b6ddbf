#include "schedule/run.h"
#include "base/overlap.h"
#include "graph/index_node.h"
#include "graph/reduce_node.h"
#include "schedule/explain.h"
#include "schedule/fuse_product.h"
#include "schedule/lower.h"

/* A join of more pieces reads them from memory. Nor is the work before them noted until then. */
enum { MAX_FUSED_PIECES = 64 };

static const char NOT_FUSED[] = "read by an op that does not fuse";

evaluation begin_evaluation(ot_queue *q, failure *error) {
  q->evaluation++;
  q->demanded.hash = 0;
  q->demanded.hashed = q->demanded.count = q->demanded.evaluated = 0;
  return (evaluation){.queue = q, .error = error};
}

void demand(storage *st) {
  const node *n = st->producer;
  if (!n || st->notes.demanded == st->queue->evaluation)
    return;
  st->notes.demanded = st->queue->evaluation;
  demanded_graph *graph = &st->queue->demanded;
  if ((st->notes.place = graph->count++) < MAX_LISTED_RESULTS)
    graph->results[st->notes.place] = st;
  int64_t fused = has_own_shell(st)     ? n->kind->fused_inputs
                  : can_fuse_inputs(st) ? n->input_count
                                        : 0;
  for (int64_t i = 0; i < n->input_count && n->input_count <= MAX_FUSED_PIECES; i++) {
    demand(n->inputs[i]->storage);
    if (i >= fused)
      mark_needed(n->inputs[i]->storage, NOT_FUSED);
  }
}

bool run_results(evaluation *ev, upcoming all) {
  for (int64_t i = 0; i < all.count; i++)
    if (!run_result(ev, all.results[i], (upcoming){all.results + i + 1, all.count - i - 1}))
      return false;
  return true;
}

/* Each is let go of at once, so that its memory lasts no longer than its readers. */
static bool run_blockers(evaluation *ev, blockers *found) {
  bool done = true;
  for (int i = 0; i < found->count; i++)
    demand(found->results[i]);
  for (int i = 0; i < found->count; i++) {
    storage *st = found->results[i];
    done = done && (st->references == 1 ||
                    run_result(ev, st, (upcoming){found->results + i + 1, found->count - i - 1}));
    release_storage(st);
  }
  found->count = 0;
  return done;
}

static void add_if_pending(blockers *found, storage *st) {
  if (!st->producer)
    return;
  mark_needed(st, NOT_FUSED);
  (found->results[found->count++] = st)->references++;
}

/* It may evaluate `st` too, as a partner of something else. */
static bool run_inputs(evaluation *ev, const storage *st) {
  blockers found;
  found.count = 0;
  for (int64_t i = 0; st->producer && i < st->producer->input_count; i++) {
    add_if_pending(&found, st->producer->inputs[i]->storage);
    if (found.count == MAX_BLOCKERS && !run_blockers(ev, &found))
      return false;
  }
  return run_blockers(ev, &found);
}

static void inherit_from_inputs(const node *n, deferred_errors *heir) {
  for (int64_t i = 0; i < n->input_count && n->queue->errors.marked; i++)
    inherit_deferred_errors(n->queue, heir, &n->inputs[i]->storage->deferred);
}

/* Its inputs are evaluated. */
static bool run_node(storage *st, failure *error) {
  node *n = st->producer;
  bool done = true, has_elements = false;
  for (int64_t i = 0; i < n->output_count && done; i++)
    if (n->outputs[i]) {
      done = allocate_storage(n->outputs[i], error);
      has_elements |= n->outputs[i]->bytes > 0;
    }
  view destination = {n->outputs[0] ? n->outputs[0]->data : NULL, n->dtype, n->layout};
  if (done && has_elements) {
    explain_node(st, n, NULL, st->notes.why);
    done = n->kind->run(n, &destination, error);
    end_traffic(&st->queue->stream);
  }
  for (int64_t i = 0; i < n->output_count; i++)
    if (n->outputs[i])
      inherit_from_inputs(n, &n->outputs[i]->deferred);
  /* Dropping the last output frees the node. */
  for (int64_t i = 0, left = n->pending_outputs; left; i++)
    if (n->outputs[i]) {
      left--;
      (done ? drop_producer : deallocate_storage)(n->outputs[i]);
    }
  return done;
}

static bool inputs_overlap(const node *n, const view *destination) {
  for (int64_t i = 0; i < n->input_count; i++) {
    view input = view_of(n->inputs[i]);
    if (find_overlap(&input, destination, NULL) != DISJOINT)
      return true;
  }
  return false;
}

static bool has_pending(upcoming all) {
  for (int64_t i = 0; i < all.count; i++)
    if (all.results[i]->producer)
      return true;
  return false;
}

/* From here on, a function that gives FUSE_BLOCKED has evaluated something, and so changed the
   graph under any match. */
static fuse_outcome blocked_unless_failed(bool done) { return done ? FUSE_BLOCKED : FUSE_FAILED; }

static fuse_outcome launched(const goal *g, bool done) {
  if (done && g->destination)
    g->st->notes.computed += (double)element_count(&g->from);
  return done ? FUSED : FUSE_FAILED;
}

static fuse_outcome run_own_kernel(evaluation *ev, const fuse_request *r) {
  const goal *g = r->goals[0];
  if (!run_inputs(ev, g->st) || !run_results(ev, r->first))
    return FUSE_FAILED;
  const node *n = g->st->producer;
  if (!n)
    return FUSE_BLOCKED;
  if (!g->destination)
    return launched(g, run_node(g->st, ev->error));
  if (inputs_overlap(n, g->destination))
    return FUSE_OVERLAPS;
  explain_node(g->st, n, NULL, why_written(g));
  bool done = n->kind->run(n, g->destination, ev->error);
  end_traffic(&ev->queue->stream);
  inherit_from_inputs(n, g->errors);
  inherit_deferred_errors(ev->queue, g->errors, &g->st->deferred);
  return launched(g, done);
}

static bool clashes_with_addend(const ot_tensor *addend, const view *destination) {
  view v = view_of(addend);
  return !is_same_view(&v, destination) && find_overlap(&v, destination, NULL) != DISJOINT;
}

static fuse_outcome run_scaled_product(evaluation *ev, const fuse_request *r,
                                       const scaled_product *match, blockers *found) {
  const goal *g = r->goals[0];
  const node *n = match->product->producer;
  for (int side = LEFT; side <= RIGHT; side++)
    add_if_pending(found, n->inputs[side]->storage);
  if (match->addend)
    add_if_pending(found, match->addend->storage);
  if (found->count || has_pending(r->first))
    return blocked_unless_failed(run_blockers(ev, found) && run_results(ev, r->first));
  if (g->destination && (inputs_overlap(n, g->destination) ||
                         (match->addend && clashes_with_addend(match->addend, g->destination))))
    return FUSE_OVERLAPS;
  if (!g->destination && !allocate_storage(g->st, ev->error))
    return FUSE_FAILED;
  view to = g->destination ? *g->destination : (view){g->st->data, g->dtype, g->from};
  explain_node(g->st, n, match->addend, why_written(g));
  bool done = launch_scaled_product(match, &to, ev->error);
  end_traffic(&ev->queue->stream);
  inherit_from_inputs(n, g->errors);
  if (match->addend)
    inherit_deferred_errors(ev->queue, g->errors, &match->addend->storage->deferred);
  if (!g->destination)
    (done ? drop_producer : deallocate_storage)(g->st);
  return launched(g, done);
}

/* Each pending piece is written by its own launch. */
static bool fill_join(evaluation *ev, const goal *whole, const view *destination) {
  const node *n = whole->st->producer;
  struct piece_goals {
    goal goals[MAX_FUSED_PIECES];
    view places[MAX_FUSED_PIECES];
  } *pieces = malloc(sizeof *pieces);
  if (!pieces)
    return fail_host_memory(ev->error);
  for (int64_t i = 0, start = 0; i < n->input_count; i++) {
    view *place = &pieces->places[i];
    *place = *destination;
    int64_t length = length_of_piece(n, i);
    narrow(place, axis_of_join(n), start, length);
    start += length;
    if (n->inputs[i]->layout.rank < n->layout.rank)
      remove_axis(&place->layout, axis_of_join(n));
    pieces->goals[i] = (goal){n->inputs[i]->storage, n->dtype, n->inputs[i]->layout, place,
                              whole->errors,         !length};
  }
  bool was_waiting = ev->is_waiting;
  ev->is_waiting = whole->st->notes.is_running = true;
  bool done = fill_goals(ev, pieces->goals, n->input_count);
  ev->is_waiting = was_waiting;
  whole->st->notes.is_running = false;
  free(pieces);
  return done;
}

static fuse_outcome run_join(evaluation *ev, const goal *g) {
  if (g->destination)
    return launched(g, fill_join(ev, g, g->destination));
  bool done = allocate_storage(g->st, ev->error) &&
              fill_join(ev, g, &(view){g->st->data, g->dtype, g->from});
  (done ? drop_producer : deallocate_storage)(g->st);
  return launched(g, done);
}

/* A scalar costs a kernel nothing to read. */
static bool has_input_to_fuse(const node *n) {
  for (int64_t i = 0; i < n->input_count; i++) {
    const storage *st = n->inputs[i]->storage;
    if (st->producer && !(n->kind->index_op == PAD && i))
      return true;
  }
  return false;
}

/* The ways to run a whole result other than by a formula. FUSE_DECLINED if none applies. */
static fuse_outcome run_unfused(evaluation *ev, const fuse_request *r, blockers *found) {
  const goal *g = r->goals[0];
  const node *n = g->st->producer;
  scaled_product match;
  if (match_scaled_product(g->st, &match))
    return run_scaled_product(ev, r, &match, found);
  if (!n->kind->run)
    return FUSE_DECLINED;
  if (!can_fuse_inputs(g->st) || !has_input_to_fuse(n) || n->input_count > MAX_FUSED_PIECES)
    return run_own_kernel(ev, r);
  return index_op_of(g->st) == JOIN && !r->is_write ? run_join(ev, g) : FUSE_DECLINED;
}

/* Whether a pending result may be written to the goal's destination in place of its own memory.
   Anything else that read it would have to run it again. */
static bool can_redirect(const goal *g) {
  const storage *st = g->st;
  const node *n = st->producer;
  const use *other =
      st->uses && st->uses->reader->kind->index_op == JOIN ? st->uses->next : st->uses;
  return n && !n->kind->has_several_outputs && !n->kind->needs_own_memory && !st->wanted_by &&
         !other && st->notes.computed == 0 && st->notes.needed != st->queue->evaluation &&
         same_dims(&n->layout, &g->from) && is_dense(&g->from);
}

static fuse_outcome try_goals(evaluation *ev, fuse_request *r, blockers *found) {
  const goal *g = r->goals[0];
  r->is_whole = r->count == 1 && !r->padded && (!g->destination || can_redirect(g));
  r->may_wait = !ev->is_waiting;
  fuse_outcome outcome = r->is_whole ? run_unfused(ev, r, found) : FUSE_DECLINED;
  if (outcome != FUSE_DECLINED)
    return outcome;
  outcome = fuse(r, found, ev->error);
  if (outcome == FUSE_DECLINED)
    return run_own_kernel(ev, r);
  if (outcome != FUSE_BLOCKED && outcome != FUSE_WAITS)
    return outcome;
  bool was_waiting = ev->is_waiting;
  ev->is_waiting |= outcome == FUSE_WAITS;
  bool done = run_blockers(ev, found);
  ev->is_waiting = was_waiting;
  return blocked_unless_failed(done);
}

fuse_outcome run_goals(evaluation *ev, fuse_request request) {
  const goal *first = request.goals[0];
  blockers found;
  found.count = 0;
  fuse_outcome outcome = FUSE_BLOCKED;
  while (outcome == FUSE_BLOCKED)
    outcome = first->destination || first->st->producer ? try_goals(ev, &request, &found) : FUSED;
  return outcome;
}

bool run_result(evaluation *ev, storage *st, upcoming next) {
  if (!st->producer)
    return true;
  if (!st->bytes && !st->producer->kind->has_several_outputs) {
    drop_producer(st);
    return true;
  }
  goal own = own_goal(st), *g = &own;
  bool is_last = ev->last_depth && st->depth >= ev->last_depth && !ev->is_waiting;
  return run_goals(ev, (fuse_request){.goals = &g, .count = 1, .next = next}) == FUSED &&
         !is_last && (!ev->queue->may_stop || carry_on(ev->queue, ev->error));
}

bool fill_together(evaluation *ev, goal *const *goals, int count, const layout *padded) {
  fuse_outcome outcome =
      run_goals(ev, (fuse_request){.goals = goals, .count = count, .padded = padded});
  return outcome == FUSE_TOO_LARGE
             ? fill_together(ev, goals, count / 2, padded) &&
                   fill_together(ev, goals + count / 2, count - count / 2, padded)
             : outcome == FUSED;
}

static bool is_formula(const goal *g) {
  scaled_product match;
  return !g->st->producer ||
         (can_fuse_inputs(g->st) && !is_reduction(g->st) && !has_own_shell(g->st) &&
          !match_scaled_product(g->st, &match)) ||
         !can_redirect(g);
}

static bool copy_stored_goals(evaluation *ev, goal *goals, int64_t count) {
  copy_batch batch = {.stream = &ev->queue->stream, .error = ev->error};
  const storage *named = NULL;
  int64_t bytes = 0;
  for (const goal *g = goals; g < goals + count; g++)
    if (!g->is_done) {
      named = g->st;
      bytes += bytes_in(&g->from, g->dtype);
    }
  if (bytes)
    explain_step(named, bytes, bytes, "copied");
  for (const goal *g = goals; g < goals + count; g++)
    if (!g->is_done) {
      add_views(&batch, &(view){g->st->data, g->dtype, g->from}, g->destination);
      inherit_deferred_errors(ev->queue, g->errors, &g->st->deferred);
    }
  bool done = finish_batch(&batch);
  end_traffic(&ev->queue->stream);
  return done;
}

bool fill_goals(evaluation *ev, goal *goals, int64_t count) {
  for (goal *g = goals; g < goals + count; g++) {
    if (g->is_done || !g->st->producer)
      continue;
    goal *group[MAX_STORES] = {g};
    int size = 1;
    for (goal *other = goals; other < goals + count && size < MAX_STORES && is_formula(g); other++)
      if (other != g && !other->is_done && same_dims(&other->from, &g->from) && is_formula(other))
        group[size++] = other;
    if (!fill_together(ev, group, size, NULL))
      return false;
    for (int i = 0; i < size; i++)
      group[i]->is_done = true;
  }
  return copy_stored_goals(ev, goals, count);
}
