#include "kernels/copy/pieces.h"
#include "base/dtype.h"
#include "kernels/copy/copy.h"

#include <stdlib.h>

/* Sees the whole as rows that hold the axis and all after it. `step` is the bytes for each index
   of the axis. False if the strides do not allow that, or the interleave kernel would not pay. */
static bool as_matrix(const copy_tuning *tuned, const view *whole, int axis, whole_matrix *matrix,
                      int64_t *step) {
  const layout *l = &whole->layout;
  layout shape = {.rank = 2, .dims = {1, 1}}, flat;
  for (int i = 0; i < l->rank; i++)
    shape.dims[i >= axis] *= l->dims[i];
  flat = shape;
  int64_t size = dtype_size(whole->dtype);
  if (shape.dims[0] < 4 || element_count(l) * size < tuned->min_interleaved_bytes ||
      !reshape_layout(l, &flat) || flat.strides[1] != 1)
    return false;
  *matrix = (whole_matrix){(uintptr_t)first_element(whole), shape.dims[0], flat.strides[0] * size,
                           extent_of(whole)};
  *step = shape.dims[1] / l->dims[axis] * size;
  return true;
}

static bool is_narrow(const piece *p, int64_t step) {
  return p->first && p->length && p->length * step <= MAX_INTERLEAVED_WIDTH &&
         (!p->layout || is_dense(p->layout));
}

/* The interleave kernel takes the narrow pieces if they are all there is, or enough for a launch of
 * their own. */
static int64_t count_interleaved(const copy_tuning *tuned, const piece *pieces, int64_t count,
                                 int64_t rows, int64_t step) {
  int64_t narrows = 0, others = 0, bytes = 0;
  for (int64_t i = 0; i < count; i++) {
    bool narrow = is_narrow(&pieces[i], step);
    narrows += narrow;
    others += !narrow && pieces[i].first && pieces[i].length;
    bytes += narrow ? pieces[i].length * step * rows : 0;
  }
  return !others || bytes >= tuned->min_own_launch_bytes ? narrows : 0;
}

static void add_piece(copy_batch *batch, interleave_direction direction, const view *whole,
                      int axis, const piece *p, int64_t start) {
  view slot = *whole, part = *whole;
  slot.layout.dims[axis] = part.layout.dims[axis] = p->length;
  slot.layout.offset += start * slot.layout.strides[axis];
  part.base = p->first;
  if (p->layout)
    part.layout = *p->layout;
  else
    make_dense(&part.layout);
  if (part.layout.rank < slot.layout.rank)
    insert_axis(&part.layout, axis, 1, 0);
  part.layout.offset = 0;
  add_views(batch, direction == TO_WHOLE ? &part : &slot, direction == TO_WHOLE ? &slot : &part);
}

bool move_pieces(stream *s, interleave_direction direction, const view *whole, int axis,
                 const piece *pieces, int64_t count, failure *error) {
  whole_matrix matrix;
  int64_t step = 0, interleaved = 0, taken = 0;
  if (as_matrix(&s->tuning.copy, whole, axis, &matrix, &step))
    interleaved = count_interleaved(&s->tuning.copy, pieces, count, matrix.rows, step);
  narrow_piece *narrows = interleaved ? malloc((size_t)interleaved * sizeof *narrows) : NULL;
  if (interleaved && !narrows)
    return fail_host_memory(error);
  copy_batch batch = {.stream = s, .error = error};
  for (int64_t i = 0, start = 0; i < count; start += pieces[i++].length) {
    const piece *p = &pieces[i];
    if (interleaved && is_narrow(p, step))
      narrows[taken++] = (narrow_piece){(uintptr_t)p->first, start * step, p->length * step};
    else if (p->first)
      add_piece(&batch, direction, whole, axis, p, start);
  }
  bool done =
      finish_batch(&batch) &&
      (!interleaved || interleave_pieces(s, direction, &matrix, narrows, interleaved, error));
  free(narrows);
  return done;
}
