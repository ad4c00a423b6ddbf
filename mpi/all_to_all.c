/* With the new axis outermost, a rank has one block for each other. Every round moves the same
   share of every block. */
#include "pieces.h"

#include <stdlib.h>

typedef struct {
  pieces old, new;
  int64_t rest; /* elements of the other axes */
} blocks;

/* Of the block for rank `r`, or from it. */
static span share_of(const transfer *t, int64_t round, int r, bool is_incoming) {
  const blocks *b = t->context;
  const pieces *cut = is_incoming ? &b->old : &b->new, *kept = is_incoming ? &b->new : &b->old;
  int64_t unit = kept->lengths[t->call->rank] * b->rest, whole = cut->lengths[r] * unit;
  int64_t each = (whole + t->rounds - 1) / t->rounds, first = lesser(round * each, whole);
  return (span){cut->starts[r] * unit + first, lesser(each, whole - first)};
}

static void plan(const transfer *t, int64_t round, span *out, span *in) {
  if (t->rounds == 1) {
    out->count = ot_size(t->from);
    in->count = ot_size(t->to);
    return;
  }
  for (int r = 0; r < t->spans; r++) {
    out[r] = share_of(t, round, r, false);
    in[r] = share_of(t, round, r, true);
  }
}

static int move(const transfer *t, int64_t round, void *out, void *in) {
  const blocks *b = t->context;
  int ranks = t->call->size, *counts = b->old.counts, *offsets = b->old.offsets;
  for (int i = 0; i < 2 * ranks; i++) {
    counts[i] = (int)(share_of(t, round, i % ranks, i >= ranks).count * t->size);
    offsets[i] = i % ranks ? offsets[i - 1] + counts[i - 1] : 0;
  }
  return MPI_Alltoallv(out, counts, offsets, MPI_BYTE, in, counts + ranks, offsets + ranks,
                       MPI_BYTE, t->call->comm);
}

/* The most that any rank sends or receives. */
static int64_t largest_piece(const mpi_call *c, const blocks *b) {
  double largest = 0;
  for (int r = 0; r < c->size; r++) {
    double sent = (double)b->old.lengths[r] * (double)b->new.starts[c->size],
           received = (double)b->new.lengths[r] * (double)b->old.starts[c->size];
    largest = sent > largest ? sent : largest;
    largest = received > largest ? received : largest;
  }
  largest *= (double)b->rest;
  return largest < 0x1p62 ? (int64_t)largest : 0;
}

/* `x` has the new axis outermost, and the old one at `axis`. */
static ot_tensor *exchange(const mpi_call *c, ot_tensor *x, int64_t axis, blocks *b) {
  outline o = omptensor_outline_of(x, 0);
  omptensor_gather_lengths(c, o.dims[axis], &b->old);
  o.dims[0] = b->new.lengths[c->rank];
  o.dims[axis] = 1;
  b->rest = omptensor_slice_size(&o);
  o.dims[axis] = b->old.starts[c->size];
  transfer t = omptensor_in_windows(c, (ot_dtype)o.dtype, largest_piece(c, b));
  t.from = omptensor_flatten(c->s, x);
  t.to = omptensor_flatten(c->s, ot_empty(c->s, (ot_dtype)o.dtype, o.dims, o.rank));
  t.most += c->size;
  t.spans = t.rounds > 1 ? c->size : 1;
  t.context = b;
  t.plan = plan;
  t.move = move;
  omptensor_transfer(&t);
  ot_tensor **parts = (ot_tensor **)omptensor_allocate(c, c->size, sizeof(ot_tensor *));
  for (int r = 0; r < c->size && parts && is_well(c); r++) {
    int64_t unit = o.dims[0] * b->rest;
    o.dims[axis] = b->old.lengths[r];
    parts[r] = ot_reshape(
        c->s, omptensor_span_of(c->s, t.to, (span){b->old.starts[r] * unit, o.dims[axis] * unit}),
        o.dims, o.rank);
  }
  ot_tensor *joined = ot_concat(c->s, parts, c->size, axis);
  free((void *)parts);
  return joined;
}

ot_tensor *ot_mpi_all_to_all(ot_scope *s, ot_tensor *x, int64_t from_axis, int64_t to_axis,
                             const int64_t *sizes, int64_t count, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  from_axis = omptensor_read_axis(&c, x, from_axis);
  to_axis = omptensor_read_axis(&c, x, to_axis);
  if (from_axis == to_axis)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "the two axes must differ");
  outline o = omptensor_outline_of(x, from_axis);
  o.choices[1] = to_axis;
  o.dims[from_axis] = 0;
  blocks b = {0};
  uint64_t signature = 0;
  if (omptensor_new_pieces(&c, &b.old) && omptensor_new_pieces(&c, &b.new)) {
    omptensor_cut(&c, o.dims[to_axis], sizes, count, &b.new);
    signature = omptensor_sign(omptensor_sign_outline(&o), b.new.lengths, c.size);
  }
  ot_tensor *result = NULL;
  if (omptensor_match(&c, signature, "the dtype, the axes, the sizes or another dim") &&
      b.new.lengths)
    result = exchange(&c, omptensor_turn(c.s, x, to_axis), from_axis ? from_axis : to_axis, &b);
  omptensor_free_pieces(&b.old);
  omptensor_free_pieces(&b.new);
  return omptensor_end(&c, omptensor_turn_back(c.s, result, to_axis));
}
