#include "graph/watch.h"
#include "graph/lineage.h"

static uint64_t priority_of(const storage *st) {
  uint64_t hash = (uintptr_t)st * 0x9e3779b97f4a7c15U;
  return (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9U;
}

/* Which child of `at` leads to `st`. */
static int side_of(const storage *st, const storage *at) {
  uintptr_t own = st->exposed_extent.begin, other = at->exposed_extent.begin;
  return own != other ? own > other : (uintptr_t)st > (uintptr_t)at;
}

static storage *refresh(storage *st) {
  watch_links *links = &st->watch;
  links->highest_end = st->exposed_extent.end;
  for (int side = 0; side < 2; side++)
    if (links->children[side] && links->children[side]->watch.highest_end > links->highest_end)
      links->highest_end = links->children[side]->watch.highest_end;
  return st;
}

/* Each of these three returns the new root. */
static storage *insert(storage *root, storage *st) {
  if (!root) {
    st->watch.children[0] = st->watch.children[1] = NULL;
    return refresh(st);
  }
  int side = side_of(st, root);
  storage *child = root->watch.children[side] = insert(root->watch.children[side], st);
  if (priority_of(child) <= priority_of(root))
    return refresh(root);
  root->watch.children[side] = child->watch.children[!side];
  child->watch.children[!side] = refresh(root);
  return refresh(child);
}

static storage *join(storage *low, storage *high) {
  if (!low || !high)
    return low ? low : high;
  if (priority_of(low) > priority_of(high)) {
    low->watch.children[1] = join(low->watch.children[1], high);
    return refresh(low);
  }
  high->watch.children[0] = join(low, high->watch.children[0]);
  return refresh(high);
}

static storage *erase(storage *root, const storage *st) {
  if (root == st)
    return join(st->watch.children[0], st->watch.children[1]);
  storage **child = &root->watch.children[side_of(st, root)];
  *child = erase(*child, st);
  return refresh(root);
}

void update_watch(storage *st) {
  ot_queue *q = st->queue;
  bool is_watched = st->exposed && st->lineage[DEPENDENTS].count;
  if (is_watched != st->watch.is_watched) {
    if (!is_watched && !st->links[UNINDEXED].link)
      q->watched = erase(q->watched, st);
    set_listed_in(st, UNINDEXED, is_watched);
  }
  st->watch.is_watched = is_watched;
  set_listed_in(st, BORROWED, is_watched && st->borrowed);
}

static void search(storage *at, extent addresses, void (*visit)(storage *, void *), void *context) {
  for (; at && at->watch.highest_end > addresses.begin; at = at->watch.children[1]) {
    search(at->watch.children[0], addresses, visit, context);
    if (at->exposed_extent.begin >= addresses.end)
      return;
    if (extents_overlap(at->exposed_extent, addresses))
      visit(at, context);
  }
}

void each_watched_in(ot_queue *q, extent addresses, void (*visit)(storage *, void *),
                     void *context) {
  for (storage *st; (st = q->lists[UNINDEXED]);) {
    set_listed_in(st, UNINDEXED, false);
    q->watched = insert(q->watched, st);
  }
  search(q->watched, addresses, visit, context);
}
