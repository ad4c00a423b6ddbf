#include "schedule/cheap_blockers.h"
#include "graph/map_node.h"
#include "schedule/lower.h"

#include <string.h>

enum { MAX_LOADS = 8, MAX_STEPS = 64 };

/* A walk down elementwise nodes, to what is in memory or is to be. */
typedef struct {
  const builder *b;
  double budget; /* the work that is left, in bytes an element */
  int steps, load_count;
  const ot_tensor *loads[MAX_LOADS];
} walk;

static bool add_load(walk *w, const ot_tensor *x) {
  for (int i = 0; i < w->load_count; i++)
    if (w->loads[i]->storage == x->storage && w->loads[i]->layout.offset == x->layout.offset)
      return true;
  if (w->load_count == MAX_LOADS)
    return false;
  w->loads[w->load_count++] = x;
  w->budget -= work_of_loads(w->b, dtype_size(x->dtype));
  return true;
}

static bool is_cheap(walk *w, const storage *st) {
  if (!is_elementwise(st) || ++w->steps > MAX_STEPS)
    return false;
  const node *n = st->producer;
  operation op = ((const map_parameters *)n->parameters)->op;
  w->budget -= worth_in_bytes(w->b, op_cost(op, n->input_count ? n->inputs[0]->dtype : n->dtype));
  for (int64_t i = 0; i < n->input_count && w->budget > 0; i++) {
    const storage *input = n->inputs[i]->storage;
    double budget = w->budget;
    int load_count = w->load_count;
    if (input->producer && is_cheap(w, input))
      continue;
    w->budget = budget;
    w->load_count = load_count;
    if ((input->producer && !input->uses->next) || !add_load(w, n->inputs[i]))
      return false;
  }
  return w->budget > 0;
}

static bool gives_way(builder *b, const blocker *old, bool gives_way_to_any) {
  walk w = {.b = b, .budget = dtype_size(old->st->producer->dtype)};
  if (old->why != READ_MANY_TIMES || old->st->notes.needed == b->queue->evaluation ||
      !is_cheap(&w, old->st))
    return false;
  bool has_pending = false;
  for (int i = 0; i < w.load_count; i++)
    if (w.loads[i]->storage->producer) {
      add_blocker(b, w.loads[i]->storage, READ_MANY_TIMES);
      has_pending = true;
    }
  return has_pending || gives_way_to_any;
}

void replace_cheap_blockers(builder *b, bool stops_short) {
  blocker old[MAX_BLOCKERS];
  int count = b->now.blocker_count;
  memcpy(old, b->blockers, (size_t)count * sizeof *old);
  b->now.blocker_count = 0;
  for (int i = 0; i < count; i++)
    if (!gives_way(b, &old[i], stops_short && (b->now.blocker_count || i + 1 < count)))
      add_blocker(b, old[i].st, old[i].why);
}
