#include "schedule/explain.h"
#include "graph/index_node.h"

#include <stdio.h>
#include <string.h>

/* Products of sizes that are allowed can pass any counter. */
static int64_t bytes_of(int64_t elements, ot_dtype dtype) {
  return min_i64(elements, (int64_t)1 << 48) * dtype_size(dtype);
}

static int64_t bytes_of_input(const expression *e, const expression_input *in) {
  return bytes_of(in->index_step ? element_count(&e->shape)
                                 : own_elements(&e->shape, in->map.strides),
                  in->dtype);
}

/* The shifted views of a stencil share their elements. */
static int64_t bytes_read(const builder *b) {
  const expression *e = &b->f.e;
  bool is_counted[MAX_INPUTS] = {0};
  int64_t total = 0;
  for (int i = 0; i < e->input_count; i++) {
    if (!b->sources[i] || is_counted[i])
      continue;
    int64_t bytes = 0;
    for (int j = i; j < e->input_count; j++)
      if (b->sources[j] == b->sources[i]) {
        bytes += bytes_of_input(e, &e->inputs[j]);
        is_counted[j] = true;
      }
    total += min_i64(bytes, (int64_t)b->sources[i]->bytes);
  }
  return total;
}

static void name_store(traffic *t, const storage *st, const char *why) {
  size_t used = strlen(t->stores);
  snprintf(t->stores + used, sizeof t->stores - used, "%s%s (%s)", used ? ", " : "",
           st->made_by ? st->made_by : "a tensor", why);
}

void explain_formula(const builder *b) {
  const expression *e = &b->f.e;
  stream *s = &b->queue->stream;
  int64_t written = 0;
  for (int i = 0; i < e->output_count; i++) {
    const view *v = &e->outputs[i].destination;
    const storage *st = b->roles[i].source;
    if (e->outputs[i].kind == IN_TILE && has_own_shell(st))
      written =
          min_i64((int64_t)st->bytes, bytes_of(element_count(&e->shape), st->producer->dtype));
    else if (e->outputs[i].kind == IN_TILE)
      written += (int64_t)st->bytes;
    else if (e->outputs[i].kind != REPORTED)
      written += bytes_of(own_elements(&e->shape, v->layout.strides), v->dtype);
  }
  begin_traffic(s, bytes_read(b), written);
  for (int i = 0; i < e->output_count && wants_detail(s); i++)
    if (b->roles[i].source && (!i || b->roles[i].source != b->roles[i - 1].source))
      name_store(&s->traffic, b->roles[i].source, b->roles[i].why);
}

void explain_step(const storage *st, int64_t read, int64_t written, const char *why) {
  stream *s = &st->queue->stream;
  begin_traffic(s, read, written);
  if (wants_detail(s))
    name_store(&s->traffic, st, why);
}

static int64_t bytes_in_view(const ot_tensor *x) {
  return min_i64(bytes_of(own_elements(&x->layout, x->layout.strides), x->dtype),
                 (int64_t)x->storage->bytes);
}

void explain_node(const storage *result, const node *n, const ot_tensor *addend, const char *why) {
  int64_t read = addend ? bytes_in_view(addend) : 0, written = 0;
  for (int64_t i = 0; i < n->output_count; i++)
    written += n->outputs[i] ? (int64_t)n->outputs[i]->bytes : 0;
  for (int64_t i = 0; i < n->input_count; i++)
    read += min_i64(bytes_in_view(n->inputs[i]),
                    n->kind->index_op == TAKE && i == SOURCE ? written : INT64_MAX);
  explain_step(result, read, written, why);
}
