/* Broadcast, concat and split: a window of the whole tensor moves in each round. */
#include "pieces.h"

typedef struct {
  pieces p;
  int64_t slice;
  span own; /* in the whole */
  int root;
} division;

static span own_in_round(const transfer *t, int64_t round) {
  const division *d = t->context;
  span s = omptensor_overlap(t, round, d->own);
  return (span){s.count ? s.first - d->own.first : 0, s.count};
}

static span whole_in_round(const transfer *t, int64_t round, const ot_tensor *whole) {
  return omptensor_overlap(t, round, (span){0, ot_size(whole)});
}

static void count_bytes(const transfer *t, int64_t round) {
  const division *d = t->context;
  for (int r = 0; r < t->call->size; r++) {
    span s =
        omptensor_overlap(t, round, (span){d->p.starts[r] * d->slice, d->p.lengths[r] * d->slice});
    d->p.counts[r] = (int)(s.count * t->size);
    d->p.offsets[r] = (int)((s.first - round * t->most) * t->size);
  }
}

static void plan_concat(const transfer *t, int64_t round, span *out, span *in) {
  *out = own_in_round(t, round);
  *in = whole_in_round(t, round, t->to);
}

static int move_concat(const transfer *t, int64_t round, void *out, void *in) {
  const division *d = t->context;
  count_bytes(t, round);
  return MPI_Allgatherv(out, d->p.counts[t->call->rank], MPI_BYTE, in, d->p.counts, d->p.offsets,
                        MPI_BYTE, t->call->comm);
}

ot_tensor *ot_mpi_concat(ot_scope *s, ot_tensor *x, int64_t axis, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  axis = omptensor_read_axis(&c, x, axis);
  x = omptensor_turn(c.s, x, axis);
  outline o = omptensor_outline_of(x, axis);
  o.dims[0] = 0;
  division d = {.slice = omptensor_slice_size(&o)};
  bool has_room = omptensor_new_pieces(&c, &d.p);
  ot_tensor *whole = NULL;
  if (omptensor_match(&c, omptensor_sign_outline(&o), "the dtype, the axis or another dim") &&
      has_room) {
    omptensor_gather_lengths(&c, ot_dim(x, 0), &d.p);
    o.dims[0] = d.p.starts[c.size];
    whole = ot_empty(c.s, (ot_dtype)o.dtype, o.dims, o.rank);
    d.own = (span){whole ? d.p.starts[c.rank] * d.slice : 0, ot_size(x)};
    transfer t = omptensor_in_windows(&c, (ot_dtype)o.dtype, ot_size(whole));
    t.from = omptensor_flatten(c.s, x);
    t.to = omptensor_flatten(c.s, whole);
    t.context = &d;
    t.plan = plan_concat;
    t.move = move_concat;
    omptensor_transfer(&t);
  }
  omptensor_free_pieces(&d.p);
  return omptensor_end(&c, omptensor_turn_back(c.s, whole, axis));
}

/* Gives every rank the root's outline. */
static bool hear_root(const mpi_call *c, int root, outline *o) {
  if (root < 0 || root >= c->size)
    omptensor_fail(c, OT_BAD_ARGUMENT, "root %d is not one of %d ranks", root, c->size);
  if (!omptensor_match(c, (uint64_t)root, "the root"))
    return false;
  omptensor_check_code(c, MPI_Bcast(o, (int)sizeof *o, MPI_BYTE, root, c->comm));
  return true;
}

static void plan_split(const transfer *t, int64_t round, span *out, span *in) {
  *out = whole_in_round(t, round, t->from);
  *in = own_in_round(t, round);
}

static int move_split(const transfer *t, int64_t round, void *out, void *in) {
  const division *d = t->context;
  if (t->from)
    count_bytes(t, round);
  return MPI_Scatterv(out, d->p.counts, d->p.offsets, MPI_BYTE, in,
                      (int)(own_in_round(t, round).count * t->size), MPI_BYTE, d->root,
                      t->call->comm);
}

ot_tensor *ot_mpi_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes,
                        int64_t count, int root, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  outline o = {0};
  division d = {.root = root};
  if (c.rank == root && omptensor_new_pieces(&c, &d.p)) {
    axis = omptensor_read_axis(&c, x, axis);
    x = omptensor_turn(c.s, x, axis);
    o = omptensor_outline_of(x, axis);
    omptensor_cut(&c, o.dims[0], sizes, count, &d.p);
  }
  ot_tensor *part = NULL;
  if (hear_root(&c, root, &o)) {
    d.slice = omptensor_slice_size(&o);
    transfer t = omptensor_in_windows(&c, (ot_dtype)o.dtype, o.dims[0] * d.slice);
    omptensor_check_code(
        &c, MPI_Scatter(d.p.starts, 1, MPI_INT64_T, &d.own.first, 1, MPI_INT64_T, root, c.comm));
    omptensor_check_code(
        &c, MPI_Scatter(d.p.lengths, 1, MPI_INT64_T, o.dims, 1, MPI_INT64_T, root, c.comm));
    d.own = (span){d.own.first * d.slice, o.dims[0] * d.slice};
    part = ot_empty(c.s, (ot_dtype)o.dtype, o.dims, o.rank);
    t.from = c.rank == root ? omptensor_flatten(c.s, x) : NULL;
    t.to = omptensor_flatten(c.s, part);
    t.context = &d;
    t.plan = plan_split;
    t.move = move_split;
    omptensor_transfer(&t);
  }
  omptensor_free_pieces(&d.p);
  return omptensor_end(&c, omptensor_turn_back(c.s, part, o.choices[0]));
}

static int move_broadcast(const transfer *t, int64_t round, void *out, void *in) {
  return MPI_Bcast(t->from ? out : in, omptensor_bytes_of_whole(t, round), MPI_BYTE,
                   *(int *)t->context, t->call->comm);
}

ot_tensor *ot_mpi_broadcast(ot_scope *s, ot_tensor *x, int root, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  outline o =
      c.rank == root && omptensor_check_operand(&c, x) ? omptensor_outline_of(x, 0) : (outline){0};
  if (!hear_root(&c, root, &o))
    return omptensor_leave(&c, NULL);
  ot_tensor *own =
      c.rank == root ? ot_copy(c.s, x) : ot_empty(c.s, (ot_dtype)o.dtype, o.dims, o.rank);
  transfer t = omptensor_in_windows(&c, (ot_dtype)o.dtype, ot_size(own));
  *(c.rank == root ? &t.from : &t.to) = omptensor_flatten(c.s, own);
  t.context = &root;
  t.plan = omptensor_plan_whole;
  t.move = move_broadcast;
  omptensor_transfer(&t);
  return omptensor_end(&c, own);
}
