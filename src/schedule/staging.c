#include "schedule/staging.h"
#include "base/overlap.h"
#include "kernels/copy/displace.h"
#include "schedule/explain.h"

/* Sources of several shapes share a launch, if padding them to one makes them no more than so many
   times as large. */
static const double MAX_PADDING = 4;

bool covers_storage(const assignment *w) {
  extent whole = extent_of_storage(w->target);
  return extent_of(&w->destination).begin == whole.begin &&
         (size_t)bytes_in(&w->destination.layout, w->g.dtype) == whole.end - whole.begin;
}

/* Nobody else knows its address. */
static bool can_swap_memory(const assignment *w) {
  const storage *st = w->target;
  return st->block && !st->exposed && !st->recordings && !st->queue->recording && covers_storage(w);
}

static bool is_safe(const assignment *w, const assignment *all, int64_t count) {
  view source = {w->g.st->data, w->g.dtype, w->g.from};
  for (const assignment *other = all; other < all + count && !w->g.st->producer; other++)
    if ((other->target == w->g.st || (other->target->exposed && w->g.st->exposed)) &&
        find_overlap(&source, &other->destination, NULL) != DISJOINT)
      return false;
  return !w->g.st->producer;
}

/* Drops the axes of size 1 from both sides, and puts the others in the order of their sizes. */
static void order_by_size(layout *from, layout *to) {
  for (int axis = to->rank - 1; axis >= 0; axis--)
    if (to->dims[axis] == 1) {
      remove_axis(from, axis);
      remove_axis(to, axis);
    }
  for (int axis = 1; axis < to->rank; axis++) {
    int place = axis;
    while (place && to->dims[place - 1] > to->dims[axis])
      place--;
    reposition_axis(from, axis, place);
    reposition_axis(to, axis, place);
  }
}

/* Finds a shape that holds each source, once their axes are sorted. */
static bool find_padding(const ot_queue *q, assignment *const *group, int count, layout *shape) {
  bool differ = false;
  double bytes = 0, padded = 0;
  *shape = (layout){.rank = MAX_INDEX_TERMS};
  for (int axis = 0; axis < shape->rank; axis++)
    shape->dims[axis] = 1;
  for (int i = 0; i < count; i++) {
    layout from = group[i]->g.from, to = from;
    differ |= !same_dims(&from, &group[0]->g.from);
    order_by_size(&from, &to);
    if (from.rank > shape->rank)
      return false;
    for (int axis = 0, own = shape->rank - from.rank; axis < from.rank; axis++, own++)
      shape->dims[own] = max_i64(shape->dims[own], from.dims[axis]);
    bytes += (double)bytes_in(&from, group[i]->g.dtype);
  }
  if (is_too_large(shape))
    return false;
  for (int i = 0; i < count; i++)
    padded += (double)bytes_in(shape, group[i]->g.dtype);
  make_dense(shape);
  return differ && padded <= MAX_PADDING * bytes + q->stream.tuning.fused.launch_bytes;
}

/* `padded` may be NULL. It leaves the goal's destination in `place`. */
static bool give_temporary(assignment *w, const layout *padded, view *place, failure *error) {
  layout *to = &w->destination.layout;
  if (padded) {
    order_by_size(&w->g.from, to);
    raise_rank(&w->g.from, padded->rank);
    raise_rank(to, padded->rank);
  }
  *place = (view){NULL, w->g.dtype, padded ? *padded : *to};
  if (!padded && !can_swap_memory(w))
    make_dense(&place->layout);
  size_t bytes = (size_t)bytes_in(&place->layout, place->dtype);
  if (!(w->temporary = pool_acquire(&w->target->queue->stream, bytes, error)))
    return false;
  place->base = w->temporary->data;
  w->source = *place;
  for (int axis = 0; axis < to->rank; axis++)
    w->source.layout.dims[axis] = to->dims[axis];
  w->can_swap = !padded && can_swap_memory(w);
  return true;
}

static bool read_group(evaluation *ev, assignment *const *group, int count) {
  goal goals[MAX_STORES], *pointers[MAX_STORES];
  view places[MAX_STORES];
  bool has_pending = false;
  for (int i = 0; i < count; i++)
    has_pending |= group[i]->g.st->producer != NULL;
  layout shape;
  const layout *padded =
      has_pending && find_padding(ev->queue, group, count, &shape) ? &shape : NULL;
  for (int i = 0; i < count; i++) {
    if (!give_temporary(group[i], padded, &places[i], ev->error))
      return false;
    goals[i] = group[i]->g;
    goals[i].destination = &places[i];
    pointers[i] = &goals[i];
  }
  return padded ? fill_together(ev, pointers, count, padded) : fill_goals(ev, goals, count);
}

bool read_staged(evaluation *ev, assignment *all, int64_t count, int64_t end) {
  assignment *group[MAX_STORES];
  int size = 0;
  for (assignment *w = all; w < all + end; w++) {
    if (!w->is_staged || w->is_read)
      continue;
    w->is_read = true;
    if (is_safe(w, all, count)) {
      w->source = (view){w->g.st->data, w->g.dtype, w->g.from};
      inherit_deferred_errors(ev->queue, &w->errors, &w->g.st->deferred);
      continue;
    }
    group[size++] = w;
    if (size == MAX_STORES && !read_group(ev, group, size))
      return false;
    size %= MAX_STORES;
  }
  return !size || read_group(ev, group, size);
}

/* Adds the parts of a copy that no staged write from `later` to `end` overwrites. Returns false if
   it has added more, so that those must wait for it. */
static bool add_uncovered(copy_batch *batch, view from, view to, const assignment *later,
                          const assignment *end) {
  bool is_exact = true;
  for (; later < end; later++) {
    index_box shared;
    overlap found = later->is_staged ? find_overlap(&to, &later->destination, &shared) : DISJOINT;
    is_exact &= found != MAY_OVERLAP;
    if (found != SHARE_A_BOX)
      continue;
    for (int axis = 0; axis < to.layout.rank; axis++) {
      const int64_t edges[] = {0, shared.starts[axis], shared.stops[axis], to.layout.dims[axis]};
      for (int part = 0; part <= 2; part += 2) {
        view part_from = from, part_to = to;
        if (edges[part] == edges[part + 1])
          continue;
        narrow(&part_from, axis, edges[part], edges[part + 1] - edges[part]);
        narrow(&part_to, axis, edges[part], edges[part + 1] - edges[part]);
        is_exact &= add_uncovered(batch, part_from, part_to, later + 1, end);
      }
      narrow(&from, axis, edges[1], edges[2] - edges[1]);
      narrow(&to, axis, edges[1], edges[2] - edges[1]);
    }
    return is_exact;
  }
  add_views(batch, &from, &to);
  return is_exact;
}

static bool is_only_write_to_target(const assignment *w, const assignment *all, int64_t count) {
  for (const assignment *other = all; other < all + count; other++)
    if (other != w && other->target == w->target)
      return false;
  return true;
}

static void swap_memory(assignment *w) {
  block *old = w->target->block;
  w->target->block = w->temporary;
  w->target->data = w->temporary->data;
  w->temporary = old;
}

bool write_staged(evaluation *ev, assignment *all, int64_t count) {
  const storage *named = NULL;
  int64_t bytes = 0;
  for (assignment *w = all; w < all + count; w++) {
    if (w->is_staged && w->temporary && w->can_swap && is_only_write_to_target(w, all, count)) {
      swap_memory(w);
      w->is_staged = !(w->g.is_done = true);
    } else if (w->is_staged) {
      named = w->g.st;
      bytes += bytes_in(&w->destination.layout, w->g.dtype);
    }
  }
  if (!named)
    return true;
  explain_step(named, bytes, bytes, "copied into place");
  copy_batch batch = {.stream = &ev->queue->stream, .error = ev->error};
  for (assignment *w = all; w < all + count; w++) {
    if (!w->is_staged || add_uncovered(&batch, w->source, w->destination, w + 1, all + count))
      continue;
    bool failed = !finish_batch(&batch);
    batch = (copy_batch){.stream = batch.stream, .error = batch.error, .failed = failed};
  }
  bool done = finish_batch(&batch);
  end_traffic(&ev->queue->stream);
  return done;
}

bool fill_around(evaluation *ev, const assignment *w) {
  storage *st = w->target;
  if (covers_storage(w))
    return true;
  stream *s = &ev->queue->stream;
  block *one = pool_acquire(s, dtype_size(w->g.dtype), ev->error);
  if (!one)
    return false;
  view constant = {one->data, w->g.dtype, {0}},
       whole = {st->data, w->g.dtype, st->producer->layout};
  bool done = fill_goals(ev, &(goal){st, w->g.dtype, {0}, &constant, &st->deferred, false}, 1);
  if (done) {
    assignment written = {.destination = w->destination, .is_staged = true};
    copy_batch batch = {.stream = s, .error = ev->error};
    broadcast_layout(&(layout){0}, &whole.layout, &constant.layout);
    explain_step(st, 0, (int64_t)st->bytes - bytes_in(&w->destination.layout, whole.dtype),
                 "around a write");
    add_uncovered(&batch, constant, whole, &written, &written + 1);
    done = finish_batch(&batch);
    end_traffic(s);
  }
  pool_release(s, one);
  return done;
}
