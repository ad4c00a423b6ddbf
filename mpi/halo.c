/* A message's tag is its sender's status. Two ranks may be neighbours in several directions, and
   their messages then match by their order. */
#include "faces.h"
#include "transfer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct ot_mpi_halo {
  MPI_Comm comm;
  pinned_buffers pinned;
  ot_scope *s;
  outline shape;
  int64_t size; /* of an element */
  face_list lists[2];
  buffer buffers[2];
  ot_tensor *indices[2]; /* NULL where the host moves the cells itself */
  /* The sends, the receives, and the empty sends of a rank that has failed. */
  MPI_Request *requests;
  MPI_Status *statuses;
  int persistent_count;
  bool is_started;
};

static ot_tensor *index_cells(const mpi_call *c, const face_list *list, bool is_wide) {
  int64_t *cells = omptensor_allocate(c, list->elements, sizeof *cells), *next = cells;
  const int64_t *start = list->starts;
  for (const face *f = list->faces; cells && f < list->faces + list->count; f++)
    for (int64_t i = 0; i < f->runs; i++, start++)
      for (int64_t j = 0; j < f->run; j++)
        *next++ = *start + j;
  ot_scope *s = ot_scope_open_in(c->s);
  ot_tensor *indices =
      ot_cast(c->s, ot_from_host(s, cells, OT_I64, &list->elements, 1), is_wide ? OT_I64 : OT_I32);
  ot_eval(s, &indices, 1);
  ot_scope_close(s);
  free(cells);
  return indices;
}

static void make_requests(const mpi_call *c, ot_mpi_halo *h) {
  for (int side = SENT; side <= RECEIVED; side++) {
    char *data = h->buffers[side].data;
    for (const face *f = h->lists[side].faces; f < h->lists[side].faces + h->lists[side].count;
         f++) {
      int64_t bytes = f->runs * f->run * h->size;
      MPI_Request *r = &h->requests[h->persistent_count];
      if (bytes > INT_MAX)
        omptensor_fail(c, OT_BAD_ARGUMENT, "a face has %lld bytes, and must have fewer than 2^31",
                       (long long)bytes);
      else if (side == SENT)
        omptensor_check_code(c,
                             MPI_Send_init(data, (int)bytes, MPI_BYTE, f->rank, OT_OK, h->comm, r));
      else
        omptensor_check_code(
            c, MPI_Recv_init(data, (int)bytes, MPI_BYTE, f->rank, MPI_ANY_TAG, h->comm, r));
      if (!is_well(c))
        return;
      h->persistent_count++;
      data += bytes;
    }
  }
}

static void equip(const mpi_call *c, ot_mpi_halo *h, const ot_tensor *like) {
  ot_queue *q = ot_scope_queue(c->s);
  mpi_call own = *c;
  own.s = h->s = ot_scope_open(q);
  own.pinned = &h->pinned;
  h->shape = omptensor_outline_of(like, 0);
  h->size = ot_dtype_size(ot_dtype_of(like));
  bool is_on_host = !strcmp(ot_queue_device_name(q), "cpu") && ot_mpi_is_direct(q);
  for (int side = SENT; side <= RECEIVED; side++) {
    h->buffers[side] = omptensor_stage(&own, side, ot_dtype_of(like), h->lists[side].elements);
    if (!is_on_host)
      h->indices[side] = index_cells(&own, &h->lists[side], ot_size(like) > INT32_MAX);
  }
  int count = 2 * h->lists[SENT].count + h->lists[RECEIVED].count;
  h->requests = (MPI_Request *)omptensor_allocate(&own, count, sizeof(MPI_Request));
  h->statuses = omptensor_allocate(&own, count, sizeof(MPI_Status));
  for (int i = 0; i < count && h->requests; i++)
    h->requests[i] = MPI_REQUEST_NULL;
  if (is_well(&own) && h->requests)
    make_requests(&own, h);
  if (!is_well(&own))
    ot_scope_fail(c->s, ot_scope_status(h->s), ot_scope_message(h->s));
}

ot_mpi_halo *ot_mpi_halo_open(ot_scope *s, const ot_tensor *like, const int64_t *axes,
                              const int64_t *widths, int64_t count, MPI_Comm cartesian) {
  mpi_call c;
  if (!omptensor_enter(&c, s, __func__, cartesian))
    return NULL;
  ot_mpi_halo *h = omptensor_allocate(&c, 1, sizeof *h);
  if (h)
    h->comm = MPI_COMM_NULL;
  if (omptensor_find_faces(&c, like, axes, widths, count, h ? h->lists : NULL) && h) {
    omptensor_check_code(&c, MPI_Comm_dup(c.comm, &h->comm));
    equip(&c, h, like);
    if (omptensor_agree(&c))
      return h;
  }
  ot_mpi_halo_close(h);
  return NULL;
}

static int await_messages(ot_mpi_halo *h) {
  h->is_started = false;
  return MPI_Waitall(h->persistent_count + h->lists[SENT].count, h->requests, h->statuses);
}

void ot_mpi_halo_close(ot_mpi_halo *h) {
  int has_ended = 0;
  if (!h)
    return;
  MPI_Finalized(&has_ended);
  if (!has_ended && h->is_started)
    await_messages(h);
  for (int i = 0; i < h->persistent_count && !has_ended; i++)
    MPI_Request_free(&h->requests[i]);
  if (!has_ended && h->comm != MPI_COMM_NULL)
    MPI_Comm_free(&h->comm);
  ot_scope_close(h->s);
  omptensor_release_pinned(&h->pinned);
  omptensor_free_faces(h->lists);
  free((void *)h->requests);
  free(h->statuses);
  free(h);
}

/* Where `bytes` is a constant, a run is one load and one store. */
static inline void move_runs(char *cells, char *packed, const int64_t *starts, int64_t runs,
                             int64_t size, size_t bytes, bool unpacks) {
  for (int64_t i = 0; i < runs; i++, packed += bytes)
    unpacks ? memcpy(cells + starts[i] * size, packed, bytes)
            : memcpy(packed, cells + starts[i] * size, bytes);
}

static void move_on_host(const ot_mpi_halo *h, char *cells, int side) {
  const face_list *list = &h->lists[side];
  const int64_t *starts = list->starts;
  char *packed = h->buffers[side].data;
  for (const face *f = list->faces; f < list->faces + list->count; starts += f++->runs) {
    size_t bytes = (size_t)(f->run * h->size);
    switch (bytes) {
    case 4: move_runs(cells, packed, starts, f->runs, h->size, 4, side); break;
    case 8: move_runs(cells, packed, starts, f->runs, h->size, 8, side); break;
    case 16: move_runs(cells, packed, starts, f->runs, h->size, 16, side); break;
    default: move_runs(cells, packed, starts, f->runs, h->size, bytes, side);
    }
    packed += bytes * (size_t)f->runs;
  }
}

static bool is_row_major(const ot_tensor *x) {
  for (int64_t axis = ot_rank(x), stride = 1; axis--; stride *= ot_dim(x, axis))
    if (ot_dim(x, axis) > 1 && ot_stride(x, axis) != stride)
      return false;
  return true;
}

static void move_cells(ot_scope *caller, const ot_mpi_halo *h, ot_tensor *x, int side) {
  if (!h->lists[side].elements)
    return;
  ot_scope *s = ot_scope_open_in(caller);
  ot_tensor *dense = is_row_major(x) ? x : ot_copy(s, x), *packed = h->buffers[side].tensor;
  if (!h->indices[side]) {
    char *cells = ot_data(s, dense, side == RECEIVED ? OT_WRITE : 0);
    if (cells)
      move_on_host(h, cells, side);
  } else if (side == SENT) {
    ot_assign(s, packed, ot_take(s, omptensor_flatten(s, dense), h->indices[side], 0));
  } else {
    ot_scatter(s, omptensor_flatten(s, dense), h->indices[side], packed, 0, OT_COMBINE_SET,
               OT_ANY_ORDER);
  }
  if (dense != x && side == RECEIVED)
    ot_assign(s, x, dense);
  ot_scope_close(s);
}

static bool check_tensor(const mpi_call *c, const ot_mpi_halo *h, const ot_tensor *x) {
  outline o = omptensor_outline_of(x, 0);
  if (omptensor_check_operand(c, x) &&
      (memcmp(&o, &h->shape, sizeof o) != 0 || ot_scope_queue(c->s) != ot_scope_queue(h->s)))
    omptensor_fail(c, OT_BAD_ARGUMENT,
                   "x differs in its shape, dtype or queue from what the halo was opened for");
  return is_well(c);
}

static bool check_state(const mpi_call *c, const ot_mpi_halo *h, bool is_started) {
  if (h && h->is_started == is_started)
    return true;
  omptensor_fail(c, OT_BAD_ARGUMENT, "%s",
                 !h           ? "the halo is NULL"
                 : is_started ? "no exchange was started"
                              : "the last exchange was not finished");
  return false;
}

ot_status ot_mpi_halo_start(ot_scope *s, ot_mpi_halo *h, ot_tensor *x) {
  const mpi_call c = {.s = s, .name = __func__};
  if (!check_state(&c, h, false))
    return ot_scope_status(s);
  if (check_tensor(&c, h, x))
    move_cells(s, h, x, SENT);
  for (int side = SENT; side <= RECEIVED && h->indices[side]; side++)
    omptensor_hand_over(s, &h->buffers[side]);
  int sends = h->lists[SENT].count;
  for (int i = sends; i < h->persistent_count; i++)
    omptensor_check_code(&c, MPI_Start(&h->requests[i]));
  ot_status status = ot_scope_status(s);
  for (int i = 0; i < sends; i++)
    omptensor_check_code(
        &c, status == OT_OK ? MPI_Start(&h->requests[i])
                            : MPI_Isend(NULL, 0, MPI_BYTE, h->lists[SENT].faces[i].rank, status,
                                        h->comm, &h->requests[h->persistent_count + i]));
  h->is_started = true;
  return ot_scope_status(s);
}

ot_status ot_mpi_halo_finish(ot_scope *s, ot_mpi_halo *h, ot_tensor *x) {
  const mpi_call c = {.s = s, .name = __func__};
  if (!check_state(&c, h, true))
    return ot_scope_status(s);
  omptensor_check_code(&c, await_messages(h));
  for (int i = h->lists[SENT].count; i < h->persistent_count; i++)
    if (h->statuses[i].MPI_TAG != OT_OK)
      omptensor_fail(&c, h->statuses[i].MPI_TAG, "rank %d " HEARSAY, h->statuses[i].MPI_SOURCE);
  if (check_tensor(&c, h, x))
    move_cells(s, h, x, RECEIVED);
  return ot_scope_status(s);
}
