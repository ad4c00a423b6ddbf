#include "schedule/fuse.h"
#include "kernels/fused/rows.h"
#include "schedule/cheap_blockers.h"
#include "schedule/extra_outputs.h"
#include "schedule/launch.h"
#include "schedule/lower.h"
#include "schedule/lower_index.h"
#include "schedule/lower_reduction.h"
#include "schedule/memo.h"
#include "schedule/write.h"

typedef struct {
  const fuse_request *request;
  storage *root; /* if the goal is whole */
  fuse_choices how;
  bool has_partners;
  uint64_t key; /* in the memo, until the search has an outcome */
} attempt;

/* A prebuilt kernel reads a stored tensor best. Rows serve a softmax or a scan of anything else
   better than tiles do. */
static bool starts_in_tiles(const storage *st) {
  if (!is_reduction(st))
    return false;
  lowering how = lowering_of(st);
  return !st->producer->inputs[0]->storage->producer || how == IN_NO_FORMULA ||
         (how == IN_ROWS && reduce_op_of(st)->job == REDUCE);
}

static fuse_choices first_choices(const storage *root) {
  if (root && has_own_shell(root))
    return (fuse_choices){.in_tiles = true, .no_rows = true, .no_partners = true};
  return (fuse_choices){.in_tiles = root && starts_in_tiles(root)};
}

static void add_shell_inputs(builder *b, const goal *g) {
  const node *n = g->st->producer;
  for (int i = 0; i < n->input_count; i++)
    if (i < n->kind->fused_inputs)
      add_tile_goal(b, g, i);
    else if (n->inputs[i]->storage->producer)
      add_blocker(b, n->inputs[i]->storage, NULL);
}

/* A scatter's destination may be far larger than its inputs, so those are staged and it is not. */
static bool block_shell_inputs(builder *b, const storage *root) {
  for (int i = 0; root && i < root->producer->kind->fused_inputs; i++)
    if (root->producer->inputs[i]->storage->producer)
      add_blocker(b, root->producer->inputs[i]->storage, BEFORE_A_WRITE);
  return b->now.blocker_count;
}

static builder *add_goals(const attempt *a, failure *error) {
  const fuse_request *r = a->request;
  const goal *first = r->goals[0];
  const layout *shape = a->how.in_tiles ? &first->st->producer->inputs[0]->layout
                        : r->padded     ? r->padded
                                        : &first->from;
  builder *b =
      start_expression(first->st->queue, shape, a->how.in_tiles ? 0 : a->how.unrolled, error);
  if (!b)
    return NULL;
  if (a->root && has_own_shell(a->root)) {
    add_shell_inputs(b, first);
    return b;
  }
  if (a->how.in_tiles) {
    const ot_tensor *x = first->st->producer->inputs[0];
    if (x->storage->producer && !can_fuse_reduction(reduce_op_of(first->st), &x->layout))
      add_blocker(b, x->storage, "too long to fuse");
    add_tile_goal(b, first, 0);
    return b;
  }
  b->may_have_rows = b->may_add_axes = !a->how.no_rows && !r->padded;
  b->may_unroll = !a->how.no_unrolling && !r->padded;
  for (int i = 0; i < r->count; i++)
    if (r->padded)
      add_padded_goal(b, r->goals[i]);
    else
      add_goal(b, r->goals[i], (1U << b->first_rank) - 1);
  return b;
}

/* In the program's order, in which each needs only those before it. */
static fuse_outcome give_blockers(const builder *b, blockers *found, fuse_outcome outcome) {
  found->count = b->now.blocker_count;
  for (int i = 0; i < found->count; i++) {
    (found->results[i] = b->blockers[i].st)->references++;
    mark_needed(b->blockers[i].st, b->blockers[i].why);
  }
  sort_by_serial(found->results, found->count);
  return outcome;
}

static fuse_outcome decline_root(attempt *a) {
  if (!is_reduction(a->root) || a->how.in_tiles)
    return FUSE_DECLINED;
  a->how.in_tiles = a->how.no_rows = true;
  return FUSE_AGAIN;
}

static fuse_outcome cut(attempt *a, builder *b, blockers *found) {
  if (a->has_partners) {
    a->how.no_partners = true;
    return FUSE_AGAIN;
  }
  if (a->request->count > 1)
    return FUSE_TOO_LARGE;
  storage *place =
      best_cut(b, a->request->goals[0]->st, b->now.is_full ? MAX_VALUES : b->f.e.value_count / 2);
  if (!place && a->how.unrolled) {
    a->how.unrolled = 0;
    a->how.no_unrolling = true;
    return FUSE_AGAIN;
  }
  if (!place && a->root && !a->how.in_tiles)
    return decline_root(a);
  place = place             ? place
          : a->how.in_tiles ? a->request->goals[0]->st->producer->inputs[0]->storage
                            : a->request->goals[0]->st;
  add_blocker(b, place, "what reads it is too large for one launch");
  return give_blockers(b, found, FUSE_BLOCKED);
}

/* Gives FUSED if the goals are ready to launch. */
static fuse_outcome judge_goals(attempt *a, builder *b, blockers *found) {
  if (b->now.wants_unrolled & ~a->how.unrolled) {
    a->how.unrolled |= b->now.wants_unrolled;
    return FUSE_AGAIN;
  }
  if (a->how.in_tiles && b->now.wants_rows && !a->how.no_rows &&
      lowering_of(a->root) != IN_NO_FORMULA) {
    a->how.in_tiles = false;
    return FUSE_AGAIN;
  }
  if (!b->now.is_full && !b->now.blocker_count)
    block_unchecked_takes(b);
  for (int i = 0; i < b->now.blocker_count; i++)
    if (b->blockers[i].st == a->root)
      return decline_root(a);
  found->stops_short = b->now.is_full || b->now.blocker_count == MAX_BLOCKERS;
  replace_cheap_blockers(b, found->stops_short);
  if (b->now.blocker_count)
    return give_blockers(b, found, FUSE_BLOCKED);
  return b->now.is_full ? cut(a, b, found) : FUSED;
}

static void require_first(builder *b, upcoming first) {
  for (int64_t i = 0; i < first.count; i++)
    if (first.results[i]->producer && !evaluates(b, first.results[i]))
      add_blocker(b, first.results[i], NULL);
}

static fuse_outcome try_launch(attempt *a, blockers *found, failure *error) {
  const fuse_request *r = a->request;
  const view *destination = r->goals[0]->destination,
             *reduced = a->how.in_tiles ? destination : NULL;
  a->has_partners = false;
  builder *b = add_goals(a, error);
  fuse_outcome outcome = b ? judge_goals(a, b, found) : FUSE_FAILED;
  /* What follows depends on more than the graph. */
  if (outcome == FUSED || outcome == FUSE_BLOCKED) {
    remember(b->queue, a->key, a->how, found);
    a->key = 0;
  }
  if (outcome != FUSED)
    return outcome;
  if (!destination && !a->how.no_partners &&
      (!a->how.in_tiles || reduce_op_of(r->goals[0]->st)->job == REDUCE))
    a->has_partners = add_partners(b, r->next, r->may_wait);
  if (b->now.blocker_count)
    return give_blockers(b, found, FUSE_WAITS);
  add_extra_outputs(b, r->is_write);
  require_first(b, r->first);
  if (b->now.blocker_count)
    return give_blockers(b, found, FUSE_BLOCKED);
  seal_outputs(b);
  if (r->is_write && reads_what_it_writes(b, reduced))
    return block_shell_inputs(b, a->root) ? give_blockers(b, found, FUSE_BLOCKED) : FUSE_OVERLAPS;
  add_reports(b);
  if (b->now.is_full || !make_program(&b->f.e, &b->f.program))
    return cut(a, b, found);
  if (b->f.e.row_axes && !suits_rows(&b->queue->stream, &b->f)) {
    *(a->has_partners ? &a->how.no_partners : &a->how.no_rows) = true;
    return FUSE_AGAIN;
  }
  return launch_built(b, reduced, error) ? FUSED : FUSE_FAILED;
}

static fuse_outcome give_known_blockers(const ot_queue *q, const decision *known, blockers *found) {
  found->count = known->blocker_count;
  found->stops_short = known->stops_short;
  for (int i = 0; i < found->count; i++) {
    (found->results[i] = q->demanded.results[known->blockers[i]])->references++;
    mark_needed(found->results[i], known->reasons[i]);
  }
  return FUSE_BLOCKED;
}

static fuse_outcome recall_or_search(const fuse_request *request, blockers *found, failure *error) {
  storage *root = request->is_whole ? request->goals[0]->st : NULL;
  const ot_queue *q = request->goals[0]->st->queue;
  uint64_t key = memo_key(request);
  const decision *known = recall(q, key);
  if (known && known->blocker_count)
    return give_known_blockers(q, known, found);
  attempt a = {.request = request, .root = root, .key = known ? 0 : key};
  a.how = known ? known->choices : first_choices(root);
  fuse_outcome outcome;
  do
    outcome = try_launch(&a, found, error);
  while (outcome == FUSE_AGAIN);
  return outcome;
}

/* A list that stops short may have only some of a loop's last turn, whose results would then take
   two launches. So its newer half waits for the next try. */
static void postpone_newer_blockers(blockers *found) {
  enum { FEW = 8 };
  if (found->stops_short && found->count > FEW)
    for (int kept = found->count / 2; found->count > kept;)
      release_storage(found->results[--found->count]);
}

fuse_outcome fuse(const fuse_request *request, blockers *found, failure *error) {
  fuse_outcome outcome = recall_or_search(request, found, error);
  if (outcome == FUSE_BLOCKED)
    postpone_newer_blockers(found);
  return outcome;
}
