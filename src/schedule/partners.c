#include "schedule/partners.h"
#include "schedule/lower.h"
#include "schedule/lower_index.h"
#include "schedule/lower_reduction.h"
#include "schedule/outputs.h"

/* These bound the host's time for a launch. */
enum { MAX_SEARCHED = 192, MAX_CANDIDATES = 48, MAX_REFUSALS = 6 };
/* A result is small if the launch has so many elements for each of its bytes. */
enum { SMALL_SHARE = 2 };

typedef struct {
  builder *b;
  uint64_t stamp;
  int searched, count, refusals;
  storage *found[MAX_SEARCHED], *candidates[MAX_CANDIDATES], *refused[MAX_REFUSALS];
} search;

/* A reduction that fits rows is left to the launch of what reads it. */
static bool will_be_stored(const storage *st) {
  return st->notes.needed == st->queue->evaluation ||
         (is_reduction(st) && lowering_of(st) == IN_NO_FORMULA);
}

static void reach(search *s, storage *st) {
  if (s->searched == MAX_SEARCHED || st->visit == s->stamp || !st->producer ||
      st->notes.demanded != st->queue->evaluation || st->notes.is_running || last_visit(s->b, st) ||
      !can_fuse_inputs(st) || has_own_shell(st))
    return;
  st->visit = s->stamp;
  s->found[s->searched++] = st;
  if (s->count < MAX_CANDIDATES && st->bytes && will_be_stored(st) && !evaluates(s->b, st))
    s->candidates[s->count++] = st;
}

static void reach_readers(search *s, const storage *st) {
  int left = MAX_CANDIDATES;
  for (const use *u = st->uses; u && left--; u = u->next)
    if (!u->reader->kind->has_several_outputs)
      reach(s, u->reader->outputs[0]);
}

static bool is_small(const builder *b, const storage *st) {
  return (int64_t)st->bytes <= element_count(shape_of(b)) / SMALL_SHARE;
}

/* The upcoming results, and those that read what the launch does. */
static void find_candidates(search *s, upcoming next) {
  const builder *b = s->b;
  for (int64_t i = 0; i < next.count && i < MAX_CANDIDATES / 2; i++)
    reach(s, next.results[i]);
  int first = s->searched;
  for (int i = 0; i < first; i++)
    reach_readers(s, s->found[i]);
  for (int i = b->now.visit_count - 1; i >= 0; i--)
    reach_readers(s, b->visits[i].result);
  for (int i = 0; i < b->f.e.input_count; i++)
    if (b->sources[i] && !is_small(b, b->sources[i]))
      reach_readers(s, b->sources[i]);
  for (int i = first; i < s->searched; i++)
    reach_readers(s, s->found[i]);
}

/* Maps go first, since a reduction's tile rules out rows. */
static int compare_candidates(const void *a, const void *b) {
  const storage *x = *(storage *const *)a, *y = *(storage *const *)b;
  if (is_reduction(x) != is_reduction(y))
    return is_reduction(x) ? 1 : -1;
  return (x->serial > y->serial) - (x->serial < y->serial);
}

static bool add_to_tile(builder *b, storage *st) {
  storage *group[MAX_REDUCERS];
  int count = 0;
  for (int i = 0; i < b->f.e.output_count; i++)
    if (b->f.e.outputs[i].kind == IN_TILE)
      group[count++] = b->roles[i].source;
  if (b->unrolled || !same_dims(&st->producer->inputs[0]->layout, shape_of(b)) ||
      !can_share_pass(group, count, st))
    return false;
  b->may_have_rows = false;
  goal g = own_goal(st);
  add_tile_goal(b, &g, 0);
  return true;
}

/* False if it has no place in the launch. */
static bool add_partner(builder *b, storage *st) {
  bool reduces = is_reduction(st), fuses = !reduces || lowering_of(st) == IN_UNROLLED_LINES ||
                                           (lowering_of(st) == IN_ROWS && b->may_have_rows);
  uint32_t axes;
  if (fuses && find_axes(b, &st->producer->layout, &axes)) {
    goal g = own_goal(st);
    add_goal(b, &g, axes);
    return true;
  }
  return reduces && (b->f.e.row_axes ? add_first_stage(b, st) : add_to_tile(b, st));
}

static bool awaits_small_results(const builder *b, const storage *st) {
  for (int i = 0; i < b->now.blocker_count; i++)
    if (b->blockers[i].st == st || !is_small(b, b->blockers[i].st))
      return false;
  return b->now.blocker_count;
}

static bool reaches_refused(search *s, storage *st) {
  if (s->searched == MAX_SEARCHED || st->visit == s->stamp || !st->producer ||
      st->serial < s->refused[0]->serial || is_small(s->b, st))
    return false;
  st->visit = s->stamp;
  s->searched++;
  for (int i = 0; i < s->refusals; i++)
    if (s->refused[i] == st)
      return true;
  for (int64_t i = 0; i < st->producer->input_count; i++)
    if (reaches_refused(s, st->producer->inputs[i]->storage))
      return true;
  return false;
}

/* Such a one would be refused too. In a loop it is a later turn, and lowering it would lower all
   those between. */
static bool is_made_from_refused(search *s, storage *st) {
  s->stamp = ++s->b->queue->visit;
  s->searched = 0;
  return s->refusals && reaches_refused(s, st);
}

bool add_partners(builder *b, upcoming next, bool may_wait) {
  search s;
  s.b = b;
  s.stamp = ++b->queue->visit;
  s.searched = s.count = s.refusals = 0;
  find_candidates(&s, next);
  qsort((void *)s.candidates, (size_t)s.count, sizeof(storage *), compare_candidates);
  b->may_add_axes = b->may_unroll = false;
  int first = b->f.e.output_count;
  for (int i = 0; i < s.count && s.refusals < MAX_REFUSALS; i++) {
    storage *st = s.candidates[i];
    checkpoint saved = save_progress(b);
    mark_needed(st, "it does not fuse into its reader");
    bool may_have_rows = b->may_have_rows;
    if (last_visit(b, st))
      continue;
    if (is_made_from_refused(&s, st)) {
      s.refused[s.refusals++] = st;
      continue;
    }
    if (!add_partner(b, st))
      continue;
    if (!b->now.is_full && may_wait && awaits_small_results(b, st))
      return true;
    if (!b->now.is_full && b->now.check_count > saved.then.check_count)
      block_unchecked_takes(b);
    if (b->now.is_full || b->now.blocker_count || !make_program(&b->f.e, &b->f.program)) {
      roll_back(b, &saved);
      b->may_have_rows = may_have_rows;
      s.refused[s.refusals++] = st;
    }
  }
  return b->f.e.output_count > first;
}
