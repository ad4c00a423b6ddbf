/* On the host, a tensor travels with the axis in question outermost, so each piece is one run. */
#include "agreement.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE = 1 << 30 };

/* Has no padding. */
typedef struct {
  int64_t dtype, rank, choice; /* the axis or the reduction */
  int64_t dims[OT_MAX_RANK];
} outline;

static outline outline_of(const ot_tensor *x, int64_t choice) {
  outline o = {ot_dtype_of(x), ot_rank(x), choice, {0}};
  for (int64_t axis = 0; axis < o.rank; axis++)
    o.dims[axis] = ot_dim(x, axis);
  return o;
}

/* At one position of the outermost axis. */
static int64_t slice_bytes(const outline *o) {
  int64_t bytes = ot_dtype_size((ot_dtype)o->dtype);
  for (int64_t axis = 1; axis < o->rank; axis++)
    bytes *= o->dims[axis];
  return bytes;
}

/* Exchanges `axis` with the outermost, which also undoes that. */
static ot_tensor *turned(ot_scope *s, ot_tensor *x, int64_t axis) {
  int64_t order[OT_MAX_RANK], rank = ot_rank(x);
  for (int64_t i = 0; i < rank; i++)
    order[i] = i == axis ? 0 : i ? i : axis;
  return ot_permute_dims(s, x, order, rank);
}

static int64_t read_axis(const mpi_call *c, const ot_tensor *x, int64_t axis) {
  int64_t rank = ot_rank(x);
  if (!x)
    omptensor_fail(c, OT_BAD_ARGUMENT, "x is NULL");
  else if (axis < -rank || axis >= rank)
    omptensor_fail(c, OT_BAD_ARGUMENT, "axis %lld is outside rank %lld", (long long)axis,
                   (long long)rank);
  return axis < 0 && axis >= -rank ? axis + rank : axis;
}

static int next_length(int64_t left) {
  return left <= 0 ? 0 : left < MAX_MESSAGE ? (int)left : MAX_MESSAGE;
}

/* Either side may be MPI_PROC_NULL, with no bytes. */
static void exchange(const mpi_call *c, const char *out, int64_t out_bytes, int to, char *in,
                     int64_t in_bytes, int from) {
  for (int64_t at = 0; at < out_bytes || at < in_bytes; at += MAX_MESSAGE) {
    int sent = next_length(out_bytes - at), received = next_length(in_bytes - at);
    omptensor_note(c, MPI_Sendrecv(sent ? out + at : out, sent, MPI_BYTE, sent ? to : MPI_PROC_NULL,
                                   0, received ? in + at : in, received, MPI_BYTE,
                                   received ? from : MPI_PROC_NULL, 0, c->comm, MPI_STATUS_IGNORE));
  }
}

static bool all_match(const mpi_call *c, outline own, const char *what) {
  outline first = own;
  omptensor_note(c, MPI_Bcast(&first, (int)sizeof first, MPI_BYTE, 0, c->comm));
  if (memcmp(&first, &own, sizeof own) != 0)
    omptensor_fail(c, OT_BAD_ARGUMENT, "rank %d and rank 0 differ in %s", c->rank, what);
  return omptensor_agree(c);
}

/* Joins on the outermost axis, which is all that the ranks differ in. */
static ot_tensor *gather(const mpi_call *c, ot_tensor *x) {
  outline o = outline_of(x, 0);
  int64_t *lengths = omptensor_allocate(c, c->size * (int64_t)sizeof *lengths);
  if (!omptensor_agree(c) || !lengths) {
    free(lengths);
    return NULL;
  }
  omptensor_note(c, MPI_Allgather(o.dims, 1, MPI_INT64_T, lengths, 1, MPI_INT64_T, c->comm));
  int64_t slice = slice_bytes(&o), own = 0, bytes = 0;
  bool overflows = false;
  o.dims[0] = 0;
  for (int r = 0; r < c->size; r++) {
    own = r == c->rank ? o.dims[0] : own;
    overflows |= __builtin_add_overflow(o.dims[0], lengths[r], &o.dims[0]);
  }
  overflows |= __builtin_mul_overflow(o.dims[0], slice, &bytes);
  char *all = omptensor_allocate(c, overflows ? INT64_MAX : bytes);
  if (all)
    ot_to_host(c->s, x, all + own * slice, (size_t)(lengths[c->rank] * slice));
  if (omptensor_agree(c) && all) {
    char *piece = all;
    for (int r = 0; r < c->size; piece += lengths[r++] * slice)
      for (int64_t at = 0; at < lengths[r] * slice; at += MAX_MESSAGE)
        omptensor_note(
            c, MPI_Bcast(piece + at, next_length(lengths[r] * slice - at), MPI_BYTE, r, c->comm));
  }
  ot_tensor *whole = ot_from_host(c->s, all, (ot_dtype)o.dtype, o.dims, o.rank);
  free(all);
  free(lengths);
  return whole;
}

/* Row-major, as every result is. */
static ot_tensor *turned_back(ot_scope *s, ot_tensor *x, int64_t axis) {
  return axis ? ot_copy(s, turned(s, x, axis)) : x;
}

ot_tensor *ot_mpi_concat(ot_scope *s, ot_tensor *x, int64_t axis, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  axis = read_axis(&c, x, axis);
  x = turned(s, x, axis);
  outline others = outline_of(x, axis);
  others.dims[0] = 0;
  bool fits = omptensor_agree(&c) && all_match(&c, others, "the dtype, the axis or another dim");
  return omptensor_end(&c, fits ? turned_back(s, gather(&c, x), axis) : NULL);
}

static int64_t even_share(int64_t length, int ranks, int rank) {
  return length / ranks + (rank < length % ranks);
}

static int64_t even_start(int64_t length, int ranks, int rank) {
  return length / ranks * rank + (rank < length % ranks ? rank : length % ranks);
}

/* On the root. ot_split checks the sizes, and resolves a -1. */
static void find_lengths(const mpi_call *c, ot_tensor *x, const int64_t *sizes, int64_t count,
                         int64_t *lengths) {
  if (!count) {
    for (int r = 0; r < c->size; r++)
      lengths[r] = even_share(ot_dim(x, 0), c->size, r);
    return;
  }
  if (count != c->size)
    omptensor_fail(c, OT_BAD_ARGUMENT, "there are %lld sizes for %d ranks", (long long)count,
                   c->size);
  ot_tensor **parts = (ot_tensor **)omptensor_allocate(c, c->size * (int64_t)sizeof(ot_tensor *));
  if (parts && ot_split(c->s, x, 0, sizes, count, 0, parts) == OT_OK)
    for (int r = 0; r < c->size; r++)
      lengths[r] = ot_dim(parts[r], 0);
  free((void *)parts);
}

static ot_tensor *scatter(const mpi_call *c, ot_tensor *x, outline o, const int64_t *lengths,
                          int root) {
  omptensor_note(c, MPI_Bcast(&o, (int)sizeof o, MPI_BYTE, root, c->comm));
  int64_t slice = slice_bytes(&o), all_bytes = o.dims[0] * slice;
  omptensor_note(c, MPI_Scatter(lengths, 1, MPI_INT64_T, o.dims, 1, MPI_INT64_T, root, c->comm));
  char *data = omptensor_allocate(c, c->rank == root ? all_bytes : o.dims[0] * slice), *own = data;
  if (c->rank == root && data)
    ot_to_host(c->s, x, data, (size_t)all_bytes);
  bool goes_on = omptensor_agree(c) && data;
  if (goes_on && c->rank != root)
    exchange(c, NULL, 0, MPI_PROC_NULL, data, o.dims[0] * slice, root);
  char *piece = data;
  for (int r = 0; r < c->size && goes_on && lengths; piece += lengths[r++] * slice)
    if (r == root)
      own = piece;
    else
      exchange(c, piece, lengths[r] * slice, r, NULL, 0, MPI_PROC_NULL);
  ot_tensor *part = ot_from_host(c->s, own, (ot_dtype)o.dtype, o.dims, o.rank);
  free(data);
  return turned_back(c->s, part, o.choice);
}

ot_tensor *ot_mpi_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes,
                        int64_t count, int root, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  if (root < 0 || root >= c.size)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "root %d is not one of %d ranks", root, c.size);
  outline o = {0};
  int64_t *lengths = NULL;
  if (c.rank == root && (lengths = omptensor_allocate(&c, c.size * (int64_t)sizeof *lengths))) {
    axis = read_axis(&c, x, axis);
    x = turned(s, x, axis);
    o = outline_of(x, axis);
    find_lengths(&c, x, sizes, count, lengths);
  }
  ot_tensor *part = NULL;
  if (omptensor_agree(&c) && all_match(&c, (outline){.choice = root}, "the root"))
    part = scatter(&c, x, o, lengths, root);
  free(lengths);
  return omptensor_end(&c, part);
}

/* A sum or a product of integers would take 64 bits for each, only to be cut back. */
static ot_tensor *reduce_rows(ot_scope *s, ot_tensor *terms, ot_mpi_reduction reduction) {
  ot_dtype dtype = ot_dtype_of(terms);
  if (reduction == OT_MPI_MAX || (dtype == OT_BOOL && reduction == OT_MPI_SUM))
    return ot_max(s, terms, OT_LIST(0), 0);
  if (reduction == OT_MPI_MIN || dtype == OT_BOOL)
    return ot_min(s, terms, OT_LIST(0), 0);
  if (dtype >= OT_F16)
    return (reduction == OT_MPI_SUM ? ot_sum : ot_prod)(s, terms, OT_LIST(0), 0);
  ot_tensor *result = ot_chip(s, terms, 0, 0);
  for (int64_t row = 1; row < ot_dim(terms, 0); row++)
    result = (reduction == OT_MPI_SUM ? ot_add : ot_multiply)(s, result, ot_chip(s, terms, 0, row));
  return result;
}

/* Each rank reduces its own share of the elements. */
static ot_tensor *reduce_share(const mpi_call *c, ot_tensor *x, ot_mpi_reduction reduction) {
  ot_dtype dtype = ot_dtype_of(x);
  int64_t count = ot_size(x), size = ot_dtype_size(dtype);
  int64_t share = even_share(count, c->size, c->rank);
  char *out = omptensor_allocate(c, count * size),
       *in = omptensor_allocate(c, share * c->size * size);
  if (out)
    ot_to_host(c->s, x, out, (size_t)(count * size));
  bool goes_on = omptensor_agree(c) && in && out;
  for (int step = 0; step < c->size && goes_on; step++) {
    int to = (c->rank + step) % c->size, from = (c->rank + c->size - step) % c->size;
    exchange(c, out + even_start(count, c->size, to) * size, even_share(count, c->size, to) * size,
             to, in + from * share * size, share * size, from);
  }
  free(out);
  ot_tensor *terms = ot_from_host(c->s, in, dtype, OT_LIST(c->size, share));
  free(in);
  return reduce_rows(c->s, terms, reduction);
}

ot_tensor *ot_mpi_all_reduce(ot_scope *s, ot_tensor *x, ot_mpi_reduction reduction, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_begin(&c, s, __func__, comm))
    return NULL;
  if (!x)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "x is NULL");
  if (reduction < OT_MPI_SUM || reduction > OT_MPI_MIN)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "%d is no reduction", reduction);
  outline o = outline_of(x, reduction);
  ot_tensor *result = NULL;
  if (omptensor_agree(&c) && all_match(&c, o, "the dtype, the shape or the reduction"))
    result = ot_reshape(s, gather(&c, reduce_share(&c, x, reduction)), o.dims, o.rank);
  return omptensor_end(&c, result);
}
