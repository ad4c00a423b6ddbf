#include "schedule/lower.h"
#include "graph/index_node.h"
#include "graph/map_node.h"
#include "graph/reduce_node.h"
#include "schedule/fuse_product.h"
#include "schedule/lower_index.h"
#include "schedule/lower_product.h"
#include "schedule/lower_reduction.h"

#include <math.h>

/* In op_cost's instructions. Less work than the first is repeated for each element of a consumer,
   and less than the second along a short axis. */
enum { MIN_HOISTED_COST = 4, MIN_UNROLLED_COST = 16 };

const char READ_MANY_TIMES[] = "read many times over";

void mark_needed(storage *st, const char *why) {
  if (st->notes.needed == st->queue->evaluation)
    return;
  st->notes.needed = st->queue->evaluation;
  st->notes.why = why;
}

bool can_fuse_inputs(const storage *st) {
  return is_elementwise(st) || is_reduction(st) || index_op_of(st) || is_small_product(st) ||
         has_own_shell(st);
}

visit *last_visit(builder *b, const storage *st) {
  int i = st->notes.last_visit;
  return i >= 0 && i < b->now.visit_count && b->visits[i].result == st ? &b->visits[i] : NULL;
}

void add_blocker(builder *b, storage *st, const char *why) {
  for (int i = 0; i < b->now.blocker_count; i++)
    if (b->blockers[i].st == st)
      return;
  /* The next try finds the others. */
  if (b->now.blocker_count < MAX_BLOCKERS)
    b->blockers[b->now.blocker_count++] = (blocker){st, why};
}

static uint32_t axes_where(const builder *b, const element_map *map, bool moves) {
  uint32_t axes = 0;
  for (int axis = 0; axis < shape_of(b)->rank; axis++)
    axes |= (uint32_t)(shape_of(b)->dims[axis] > 1 && !map->affine.strides[axis] != moves) << axis;
  return axes;
}

uint32_t moving_axes(const builder *b, const element_map *map) { return axes_where(b, map, true); }

uint32_t idle_axes(const builder *b, const element_map *map) { return axes_where(b, map, false); }

bool wish_unrolled(builder *b, uint32_t axes) {
  int64_t copies = 1;
  for (int axis = 0; axis < b->first_rank; axis++)
    copies *= (axes | b->unrolled | b->now.wants_unrolled) >> axis & 1 ? b->dims[axis] : 1;
  if (!axes || axes >> b->first_rank || axes & b->f.e.row_axes || copies > MAX_STORES)
    return false;
  b->now.wants_rows |= !b->may_have_rows;
  b->now.wants_unrolled |= b->may_unroll ? axes : 0;
  return b->may_unroll;
}

/* Kept out of the recursion's frames. A blocker stands for the input that it will be. */
__attribute__((noinline)) static int lower_load(builder *b, storage *st, ot_dtype dtype,
                                                const element_map *map) {
  return add_leaf(b, (expression_input){.op = OP_INPUT, .dtype = dtype, .base = st->data}, map,
                  NULL, st);
}

__attribute__((noinline)) static int lower_generator(builder *b, const node *n,
                                                     const element_map *map) {
  const map_parameters *p = n->parameters;
  if (p->op == OP_CONSTANT)
    return add_constant(b, n->dtype, p->constant);
  expression_input input = {p->op == OP_RANDOM_AT ? OP_RANDOM_BITS : p->op,
                            n->dtype,
                            NULL,
                            p->constant.low,
                            p->constant.high,
                            {0},
                            0};
  if (p->op != OP_RANDOM_AT)
    return add_leaf(b, input, map, NULL, NULL);
  const ot_tensor *offset = n->inputs[0];
  int index = lower_storage(b, offset->storage, offset->dtype,
                            &(element_map){.affine.offset = offset->layout.offset});
  index = add_cast(b, index, OT_I64);
  return add_leaf(b, input, map, &index, NULL);
}

/* As lower_storage for `x`, seen as `l`, whose row-major positions `map` picks. It may give
   DECLINED. */
static int lower_view(builder *b, const ot_tensor *x, const layout *l, const element_map *map) {
  if (is_pending_on(x->storage, OP_CONSTANT))
    return lower_generator(b, x->storage->producer, map);
  element_map composed;
  return compose_maps(shape_of(b), map, l, &composed)
             ? lower_storage(b, x->storage, x->dtype, &composed)
             : DECLINED;
}

/* The deepest operand goes first, which keeps the fewest values alive. */
static int deepest_unvisited(const node *n, uint32_t visited) {
  int deepest = -1;
  for (int i = 0; i < n->input_count; i++)
    if (!(visited >> i & 1) &&
        (deepest < 0 || n->inputs[i]->storage->depth > n->inputs[deepest]->storage->depth))
      deepest = i;
  return deepest;
}

/* Gives 0 unless `st` is a constant power of two whose reciprocal is exact too. */
static double exact_reciprocal(const storage *st) {
  enum { MAX_EXPONENT = 14 };
  if (!is_pending_on(st, OP_CONSTANT) || is_complex(st->producer->dtype))
    return 0;
  const map_parameters *p = st->producer->parameters;
  double x = as_f64(cast_element(st->producer->dtype, OT_F64, p->constant));
  int exponent;
  return fabs(frexp(x, &exponent)) == 0.5 && abs(exponent - 1) <= MAX_EXPONENT ? 1 / x : 0;
}

static int lower_elementwise(builder *b, const node *n, const element_map *map) {
  operation op = ((const map_parameters *)n->parameters)->op;
  if (op == OP_RANDOM_AT)
    return lower_generator(b, n, map);
  double factor = op == OP_DIVIDE ? exact_reciprocal(n->inputs[1]->storage) : 0;
  int operands[3] = {0};
  uint32_t visited = factor != 0 ? 2 : 0;
  for (int i; (i = deepest_unvisited(n, visited)) >= 0; visited |= 1U << i) {
    layout stretched;
    broadcast_layout(&n->inputs[i]->layout, &n->layout, &stretched);
    if ((operands[i] = lower_view(b, n->inputs[i], &stretched, map)) < 0)
      return operands[i];
  }
  if (factor != 0)
    return ADD_OP(b, OP_MULTIPLY, operands[0], add_real(b, n->dtype, factor));
  return op == OP_CAST ? add_cast(b, operands[0], n->dtype) : add_op(b, op, operands);
}

/* A product's last store scales it and adds a bias for nothing. A whole addend is as well read
 * here.
 */
__attribute__((noinline)) static bool ends_a_product(const storage *st) {
  scaled_product found;
  return match_scaled_product(st, &found) &&
         (!found.addend ||
          element_count(&found.addend->layout) < element_count(&st->producer->layout));
}

static int lower_node(builder *b, storage *st, const element_map *map) {
  if (is_elementwise(st))
    return ends_a_product(st) ? DECLINED : lower_elementwise(b, st->producer, map);
  if (is_reduction(st))
    return lower_reduction(b, st, map);
  if (is_small_product(st))
    return lower_small_product(b, st->producer, map);
  return index_op_of(st) ? lower_index_op(b, st, map) : DECLINED;
}

/* A thread computes a value that is the same all along its row only once. */
static uint32_t repeating_axes(const builder *b, const element_map *map) {
  return map->term_count ? 0 : idle_axes(b, map) & ~b->f.e.row_axes;
}

static double computed_elements(const builder *b, const element_map *map) {
  uint32_t rows = b->f.e.row_axes;
  bool is_per_row = !map->term_count && (idle_axes(b, map) & rows) == rows;
  return (double)count_along(shape_of(b), is_per_row ? ~rows : ~0U);
}

/* Whether loads in place of all its visits would save more than storing it costs: a write, a read,
   and at least one input that its own launch reads too. */
static bool is_read_many_times(const builder *b, const visit *v) {
  const node *n = v->result->producer;
  double saved = v->work - v->elements * work_of_loads(b, dtype_size(n->dtype));
  return saved * (1 - (double)element_count(&n->layout) / v->elements) >
         3 * (double)v->result->bytes;
}

/* Why the result is better stored than computed as often as this, or NULL. The last visit has added
   so many instructions. */
static const char *why_store_first(builder *b, const visit *v, const element_map *reader,
                                   int cost) {
  const storage *st = v->result;
  double storing = 2 * (double)st->bytes;
  uint32_t repeats = repeating_axes(b, &v->map);
  if (!repeats)
    return is_read_many_times(b, v) ? READ_MANY_TIMES : NULL;
  /* Only the last of the small operands is judged, so that all of them share a launch. */
  if (!reader || repeating_axes(b, reader) == repeats || cost < MIN_HOISTED_COST)
    return NULL;
  int64_t copies = count_along(shape_of(b), repeats);
  if (copies <= MAX_UNROLLED && (cost < MIN_UNROLLED_COST || wish_unrolled(b, repeats)))
    return NULL;
  double wasted =
      computed_elements(b, &v->map) * (1 - 1 / (double)copies) * worth_in_bytes(b, cost);
  return wasted > storing + b->queue->stream.tuning.fused.launch_bytes ? "a small operand" : NULL;
}

static int visit_node(builder *b, storage *st, ot_dtype dtype, const element_map *map) {
  const element_map *reader = b->reader;
  int values = b->f.e.value_count, cost = b->now.cost, blockers = b->now.blocker_count;
  double loads = b->now.loads;
  b->reader = map;
  int result = lower_node(b, st, map);
  b->reader = reader;
  b->now.is_full |= b->now.visit_count == MAX_VISITS;
  if (b->now.is_full)
    return NO_VALUE;
  const visit *previous = last_visit(b, st);
  visit *v = &b->visits[st->notes.last_visit = b->now.visit_count++];
  double elements = computed_elements(b, map),
         work = work_of_loads(b, b->now.loads - loads) + worth_in_bytes(b, b->now.cost - cost);
  v->result = st;
  v->map = *map;
  v->previous = previous ? (int)(previous - b->visits) : -1;
  v->weight = b->f.e.value_count - values;
  v->elements = elements + (previous ? previous->elements : 0);
  v->work = elements * work + (previous ? previous->work : 0);
  const char *why = result == DECLINED ? "it does not fuse into its reader"
                                       : why_store_first(b, v, reader, b->now.cost - cost);
  if ((v->why_blocked = why)) {
    /* Its own launch finds what is in its way. */
    b->now.blocker_count = blockers;
    add_blocker(b, st, why);
    result = lower_load(b, st, dtype, map);
  }
  return v->value = result;
}

int lower_storage(builder *b, storage *st, ot_dtype dtype, const element_map *map) {
  if (b->now.is_full)
    return NO_VALUE;
  if (st->producer && !st->producer->input_count && is_elementwise(st))
    return lower_generator(b, st->producer, map);
  const visit *v = st->producer ? last_visit(b, st) : NULL;
  if (v && v->why_blocked)
    add_blocker(b, st, v->why_blocked);
  if (!st->producer || (v && v->why_blocked))
    return lower_load(b, st, dtype, map);
  for (; v; v = earlier_visit(b, v))
    if (same_map(&v->map, map, shape_of(b)))
      return v->value;
  return visit_node(b, st, dtype, map);
}

storage *best_cut(const builder *b, const storage *root, int max_weight) {
  storage *best = NULL;
  int best_score = 0;
  for (const visit *v = b->visits; v < b->visits + b->now.visit_count; v++) {
    int score = v->weight <= max_weight ? MAX_VALUES + v->weight : MAX_VALUES - v->weight;
    if (v->result != root && score >= best_score) {
      best = v->result;
      best_score = score;
    }
  }
  return best;
}
