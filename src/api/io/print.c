/* Lays a tensor out in brackets and lines, as NumPy does. */
#include "api/checks.h"
#include "api/io/number_text.h"
#include "cpu/float_mode.h"
#include "kernels/copy/copy.h"
#include "schedule/evaluate.h"

#include <errno.h>
#include <omptensor/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUMMARY_THRESHOLD = 1000, EDGE_ITEMS = 3, SHOWN_ITEMS = 2 * EDGE_ITEMS, LINE_WIDTH = 75 };

typedef struct {
  layout shown;
  bool is_cut[OT_MAX_RANK];
  number_style style;
  const element *next;
  buffer text, word;
  size_t line_start;
} printer;

typedef struct {
  ot_tensor *x;
  const printer *p;
  element *values;
  failure *error;
} fetch;

/* Only the elements that are shown leave the device, each widened to an `element`. */
static bool fetch_shown(void *context) {
  const fetch *f = context;
  ot_tensor *x = f->x;
  const printer *p = f->p;
  element *values = f->values;
  failure *error = f->error;
  stream *s = &x->storage->queue->stream;
  size_t bytes = (size_t)element_count(&p->shown) * sizeof *values;
  block *memory = pool_acquire(s, bytes, error);
  if (!memory)
    return false;
  view from = view_of(x);
  strided_copy c;
  copy_between(&from, &from, &c);
  c.to = (uintptr_t)memory->data;
  for (int axis = 0; axis < p->shown.rank; axis++) {
    copy_axis *a = &c.axes[axis];
    a->to_stride = p->shown.strides[axis] * (int64_t)sizeof *values;
    if (p->is_cut[axis]) {
      c.axes[c.rank++] =
          (copy_axis){2, (a->size - EDGE_ITEMS) * a->from_stride, EDGE_ITEMS * a->to_stride};
      a->size = EDGE_ITEMS;
    }
  }
  bool done = launch_copy(s, &c, error) && stream_download(s, values, memory->data, bytes, error);
  pool_release(s, memory);
  return done;
}

static void start_line(printer *p, int blank_lines, int indent) {
  for (int i = 0; i <= blank_lines; i++)
    buffer_print(&p->text, "\n");
  p->line_start = p->text.size;
  buffer_print(&p->text, "%*s", indent, "");
}

static void add_word(printer *p, const char *word, bool first) {
  int rank = p->shown.rank;
  buffer_print(&p->text, "%s", first ? "" : " ");
  if (!first && p->text.size - p->line_start + strlen(word) > (size_t)(LINE_WIDTH - rank)) {
    while (!p->text.failed && p->text.data[p->text.size - 1] == ' ')
      p->text.size--;
    start_line(p, 0, rank);
  }
  buffer_print(&p->text, "%s", word);
}

static void print_axis(printer *p, int axis) {
  int inner_axes = p->shown.rank - axis - 1;
  buffer_print(&p->text, "[");
  for (int64_t i = 0; i < p->shown.dims[axis]; i++) {
    bool after_gap = p->is_cut[axis] && i == EDGE_ITEMS;
    if (!inner_axes) {
      if (after_gap)
        add_word(p, "...", false);
      p->word.size = 0;
      print_number(&p->style, *p->next++, &p->word);
      add_word(p, p->word.failed ? "" : p->word.data, i == 0);
      continue;
    }
    if (after_gap) {
      start_line(p, inner_axes - 1, axis + 1);
      buffer_print(&p->text, "...");
    }
    if (i)
      start_line(p, inner_axes - 1, axis + 1);
    print_axis(p, axis + 1);
  }
  buffer_print(&p->text, "]");
}

static bool format(ot_tensor *x, printer *p, failure *error) {
  if (!evaluate_to_read(x, error))
    return false;
  p->shown = x->layout;
  for (int axis = 0; axis < x->layout.rank && ot_size(x) > SUMMARY_THRESHOLD; axis++)
    if ((p->is_cut[axis] = x->layout.dims[axis] > SHOWN_ITEMS))
      p->shown.dims[axis] = SHOWN_ITEMS;
  make_dense(&p->shown);
  size_t count = (size_t)element_count(&p->shown);
  element *values = calloc(count + 1, sizeof *values);
  if (!values)
    return fail_host_memory(error);
  if (!count) {
    buffer_print(&p->text, "[]");
  } else if (run_on_queue(x->storage->queue, fetch_shown, &(fetch){x, p, values, error}, error)) {
    USE_DEFAULT_FLOATS;
    p->style = choose_style(x->dtype, values, count);
    p->next = values;
    if (x->layout.rank)
      print_axis(p, 0);
    else
      print_scalar(x->dtype, *values, &p->text);
  }
  free(values);
  buffer_append(&p->text, "", 1);
  if (p->text.failed || p->word.failed)
    fail_host_memory(error);
  buffer_free(&p->word);
  return error->status == OT_OK;
}

ot_status ot_print(ot_scope *s, ot_tensor *x) {
  printer p = {0};
  if (begin_call_on(s, __func__, x) && check_not_recording(s) && format(x, &p, &s->error) &&
      puts(p.text.data) == EOF)
    fail(&s->error, OT_IO_ERROR, "stdout: %s", strerror(errno));
  buffer_free(&p.text);
  return ot_scope_status(s);
}

static void free_text(owned_object *text) { free(text); }

const char *ot_format(ot_scope *s, ot_tensor *x) {
  printer p = {0};
  /* The buffer becomes the scope's, so it starts with room for the link. */
  buffer_append(&p.text, &(owned_object){0}, sizeof(owned_object));
  p.line_start = p.text.size;
  if (!begin_call_on(s, __func__, x) || !check_not_recording(s) || !format(x, &p, &s->error)) {
    buffer_free(&p.text);
    return NULL;
  }
  give_to_scope(s, (owned_object *)p.text.data, free_text);
  return p.text.data + sizeof(owned_object);
}
