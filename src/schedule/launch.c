#include "schedule/launch.h"
#include "base/overlap.h"
#include "graph/index_node.h"
#include "kernels/fused/map.h"
#include "kernels/fused/rows.h"
#include "schedule/explain.h"
#include "schedule/extra_outputs.h"
#include "schedule/lower_reduction.h"
#include "schedule/outputs.h"

#include <string.h>

static const index_fault *kind_of_check(const index_check *check) {
  return &((const take_parameters *)check->take->producer->parameters)->kind;
}

/* Takes that check the same indices in the same way share an output. */
void add_reports(builder *b) {
  expression *e = &b->f.e;
  index_check *end = b->checks + b->now.check_count;
  for (index_check *check = b->checks; check < end; check++)
    check->output = -1;
  for (index_check *check = b->checks; check < end && !b->now.is_full; check++) {
    if (check->output >= 0)
      continue;
    int bad = check->bad, last = bad;
    for (const index_check *other = check; other < end; other++)
      if (other->take == check->take && other->bad != last && other->bad != check->bad)
        bad = ADD_OP(b, OP_MAXIMUM, bad, last = other->bad);
    int output = e->output_count;
    for (const index_check *other = b->checks; other < check; other++)
      if (e->outputs[other->output].value == bad &&
          is_same_check(kind_of_check(other), kind_of_check(check)))
        output = other->output;
    if (output == e->output_count) {
      b->roles[output] = (output_role){0};
      e->outputs[e->output_count++] =
          (expression_output){bad, {.dtype = OT_U64, .layout = e->shape}, REPORTED};
      layout *word = &e->outputs[output].destination.layout;
      memset(word->strides, 0, sizeof word->strides);
      word->offset = 0;
    }
    for (index_check *other = check; other < end; other++)
      other->output = other->take == check->take ? output : other->output;
  }
}

/* With `in_step`, a thread reads an element before it writes the same one. */
static bool clashes(builder *b, const view *destination, bool in_step) {
  expression *e = &b->f.e;
  extent written = extent_of(destination);
  for (int i = 0; i < e->input_count; i++) {
    if (!b->sources[i] || !extents_overlap(extent_of_storage(b->sources[i]), written))
      continue;
    view input = input_view(e, &e->inputs[i]);
    if (e->inputs[i].index_step)
      return true;
    if (in_step && is_same_view(&input, destination))
      e->is_in_place = true;
    else if (find_overlap(&input, destination, NULL) != DISJOINT)
      return true;
  }
  return false;
}

bool reads_what_it_writes(builder *b, const view *reduced) {
  const expression *e = &b->f.e;
  for (int i = count_tile_outputs(e); i < e->output_count; i++)
    if (b->roles[i].base && clashes(b, &e->outputs[i].destination, e->outputs[i].kind == STORED))
      return true;
  return reduced && clashes(b, reduced, false);
}

static void pass_on(builder *b, bool *reached, const deferred_errors *errors) {
  const expression *e = &b->f.e;
  spread_forward(e, reached);
  for (int i = 0; i < e->output_count; i++)
    if (b->roles[i].errors && reached[e->outputs[i].value])
      inherit_deferred_errors(b->queue, b->roles[i].errors, errors);
}

static void pass_on_errors_of_inputs(builder *b) {
  const expression *e = &b->f.e;
  bool reached[MAX_VALUES];
  for (int i = 0; i < e->input_count; i++) {
    if (!b->sources[i] || !b->sources[i]->deferred.link)
      continue;
    for (int v = 0; v < e->value_count; v++)
      reached[v] = e->values[v].op <= OP_GATHER && place_of_leaf(&e->values[v]) == i;
    pass_on(b, reached, &b->sources[i]->deferred);
  }
}

/* The node whose own shell the launch runs, or NULL. */
static const node *shell_node(const builder *b) {
  const storage *st = b->roles[0].source;
  return b->f.e.outputs[0].kind == IN_TILE && has_own_shell(st) ? st->producer : NULL;
}

/* The reports are the outputs from `first` on. */
static bool give_error_words(builder *b, int first, failure *error) {
  expression *e = &b->f.e;
  int words = e->output_count - first + (shell_node(b) != NULL);
  if (words && !reserve_error_words(b->queue, words, error))
    return false;
  for (int i = first; i < e->output_count; i++) {
    bool reached[MAX_VALUES] = {0};
    const index_fault *kind = NULL;
    for (const index_check *check = b->checks; check < b->checks + b->now.check_count; check++)
      if (check->output == i) {
        reached[check->taken] = true;
        kind = kind_of_check(check);
      }
    deferred_errors found = {0};
    e->outputs[i].destination.base = (char *)(uintptr_t)defer_error(b->queue, kind, &found);
    pass_on(b, reached, &found);
    clear_deferred_errors(&found);
  }
  return true;
}

/* A result that the launch evaluates. */
typedef struct {
  storage *st;
  uint32_t row_axes; /* as in its role */
  block *partials;
} result;

static layout partials_of(const result *r) {
  layout l = reduced_layout(&r->st->producer->inputs[0]->layout, r->row_axes, true);
  make_dense(&l);
  return l;
}

static bool allocate_result(result *r, failure *error) {
  if (!allocate_storage(r->st, error))
    return false;
  if (!r->row_axes)
    return true;
  layout l = partials_of(r);
  size_t bytes = (size_t)bytes_in(&l, r->st->producer->dtype);
  return (r->partials = pool_acquire(&r->st->queue->stream, bytes, error));
}

/* Each gets a reference, since evaluating one may drop the last reader of another. */
static bool allocate_results(builder *b, result *results, int *count, failure *error) {
  for (int i = 0; i < b->f.e.output_count; i++) {
    storage *st = b->roles[i].result;
    if (!st)
      continue;
    block *partials = NULL;
    if (!st->data) {
      st->references++;
      results[*count] = (result){st, b->roles[i].row_axes, NULL};
      if (!allocate_result(&results[(*count)++], error))
        return false;
      partials = results[*count - 1].partials;
    }
    b->f.e.outputs[i].destination.base = partials ? partials->data : st->data;
  }
  return true;
}

static view own_view(const storage *st) {
  return (view){st->data, st->producer->dtype, st->producer->layout};
}

static bool launch_formula(builder *b, const view *reduced, failure *error) {
  stream *s = &b->queue->stream;
  int count = count_tile_outputs(&b->f.e);
  if (!count)
    return (b->f.e.row_axes ? launch_rows : launch_map)(s, &b->f, error);
  storage *results[MAX_REDUCERS] = {b->roles[0].source};
  for (int i = 1; i < count; i++)
    results[i] = b->roles[i].source;
  view destination = reduced ? *reduced : own_view(results[0]);
  const node *n = shell_node(b);
  for (int64_t i = count; n && i < n->input_count; i++)
    inherit_deferred_errors(b->queue, b->roles[0].errors, &n->inputs[i]->storage->deferred);
  if (n)
    return n->kind->run_fused(n, &b->f, &destination, b->roles[0].errors, error);
  return launch_reduce_nodes(results, reduce_op_of(results[0]), &b->f, &destination, error);
}

static bool launch_second_stage(const result *r, failure *error) {
  storage *st = r->st;
  const layout *input = &st->producer->inputs[0]->layout;
  layout partials = partials_of(r);
  view destination = own_view(st);
  builder *b = start_expression(st->queue, &partials, 0, error);
  element_map map = {0};
  memcpy(map.affine.strides, partials.strides, (size_t)partials.rank * sizeof *partials.strides);
  expression_input in = {.op = OP_INPUT, .dtype = destination.dtype, .base = r->partials->data};
  add_output(b, add_leaf(b, in, &map, NULL, NULL), in.dtype, &map.affine, (output_role){0});
  b->f.e.outputs[0].kind = IN_TILE;
  seal_outputs(b);
  make_program(&b->f.e, &b->f.program);
  reduce_op op = second_stage(st, element_count(input) / element_count(&partials));
  explain_step(st, bytes_in(&partials, in.dtype), (int64_t)st->bytes, "from its rows' results");
  return launch_reduce_nodes(&st, &op, &b->f, &destination, error);
}

bool launch_built(builder *b, const view *reduced, failure *error) {
  ot_queue *q = b->queue;
  result results[MAX_STORES];
  int count = 0, first_report = b->f.e.output_count;
  while (b->f.e.outputs[first_report - 1].kind == REPORTED)
    first_report--;
  bool done =
      allocate_results(b, results, &count, error) && give_error_words(b, first_report, error);
  if (done) {
    pass_on_errors_of_inputs(b);
    explain_formula(b);
    done = launch_formula(b, reduced, error);
  }
  if (done)
    note_computed(b);
  for (const result *r = results; r < results + count; r++) {
    done = done && (!r->partials || launch_second_stage(r, error));
    pool_release(&q->stream, r->partials);
  }
  end_traffic(&q->stream);
  for (const result *r = results; r < results + count; r++)
    (done ? drop_producer : deallocate_storage)(r->st);
  for (const result *r = results; r < results + count; r++)
    release_storage(r->st);
  return done;
}
