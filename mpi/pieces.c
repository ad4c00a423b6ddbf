#include "pieces.h"

#include <stdlib.h>

bool omptensor_new_pieces(const mpi_call *c, pieces *p) {
  int64_t ranks = c->size;
  *p = (pieces){omptensor_allocate(c, ranks, sizeof(int64_t)),
                omptensor_allocate(c, ranks + 1, sizeof(int64_t)),
                omptensor_allocate(c, 2 * ranks, sizeof(int)),
                omptensor_allocate(c, 2 * ranks, sizeof(int))};
  return p->lengths && p->starts && p->counts && p->offsets;
}

void omptensor_free_pieces(pieces *p) {
  free(p->lengths);
  free(p->starts);
  free(p->counts);
  free(p->offsets);
}

/* A sum that overflows stays too large for any tensor. */
static void find_starts(const mpi_call *c, pieces *p) {
  for (int r = 0; r < c->size; r++)
    if (__builtin_add_overflow(p->starts[r], p->lengths[r], &p->starts[r + 1]))
      p->starts[r + 1] = INT64_MAX;
}

void omptensor_gather_lengths(const mpi_call *c, int64_t own, pieces *p) {
  omptensor_check_code(c, MPI_Allgather(&own, 1, MPI_INT64_T, p->lengths, 1, MPI_INT64_T, c->comm));
  find_starts(c, p);
}

void omptensor_cut(const mpi_call *c, int64_t length, const int64_t *sizes, int64_t count,
                   pieces *p) {
  if (count && (count != c->size || !sizes)) {
    omptensor_fail(c, OT_BAD_ARGUMENT, "there are %lld sizes for %d ranks",
                   sizes ? (long long)count : 0, c->size);
    return;
  }
  int64_t left = length, *open = NULL;
  bool fits = true;
  for (int r = 0; r < c->size && fits; r++) {
    p->lengths[r] = count ? sizes[r] : length / c->size + (r < length % c->size);
    if (p->lengths[r] == -1 && !open)
      open = &p->lengths[r];
    else if ((fits = p->lengths[r] >= 0 && p->lengths[r] <= left))
      left -= p->lengths[r];
  }
  if (open)
    *open = left;
  if (!fits || (left && !open))
    omptensor_fail(c, OT_BAD_ARGUMENT, "the sizes must add up to %lld, and only one may be -1",
                   (long long)length);
  find_starts(c, p);
}

ot_tensor *omptensor_turn(ot_scope *s, ot_tensor *x, int64_t axis) {
  int64_t order[OT_MAX_RANK], rank = ot_rank(x);
  for (int64_t i = 0; i < rank; i++)
    order[i] = i == axis ? 0 : i ? i : axis;
  return ot_permute_dims(s, x, order, rank);
}

ot_tensor *omptensor_turn_back(ot_scope *s, ot_tensor *x, int64_t axis) {
  return axis ? ot_copy(s, omptensor_turn(s, x, axis)) : x;
}

int64_t omptensor_slice_size(const outline *o) {
  uint64_t count = 1;
  for (int64_t axis = 1; axis < o->rank; axis++)
    count *= (uint64_t)o->dims[axis];
  return (int64_t)count;
}
