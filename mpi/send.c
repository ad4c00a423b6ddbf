/* A heading, the windows, and the sender's status once more, in case it has failed meanwhile. Only
   a collective call can make a duplicate, so these use the program's own communicator. */
#include "transfer.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int64_t status, count;
  outline shape;
  char message[MESSAGE_BYTES / 2];
} heading;

typedef struct {
  int rank, tag;
} peer;

static int move(const transfer *t, int64_t round, void *out, void *in) {
  const peer *p = t->context;
  int bytes = omptensor_bytes_of_whole(t, round);
  return t->from ? MPI_Send(out, bytes, MPI_BYTE, p->rank, p->tag, t->call->comm)
                 : MPI_Recv(in, bytes, MPI_BYTE, p->rank, p->tag, t->call->comm, MPI_STATUS_IGNORE);
}

static transfer prepare(const mpi_call *c, ot_tensor *x, bool is_incoming, peer *p) {
  transfer t = omptensor_in_windows(c, ot_dtype_of(x), ot_size(x));
  *(is_incoming ? &t.to : &t.from) = omptensor_flatten(c->s, x);
  t.context = p;
  t.plan = omptensor_plan_whole;
  t.move = move;
  omptensor_prepare(&t);
  return t;
}

static bool begin(mpi_call *c, ot_scope *s, const char *name, peer p, bool takes_any,
                  MPI_Comm comm) {
  if (p.rank == MPI_PROC_NULL || !omptensor_begin_alone(c, s, name, comm))
    return false;
  if ((p.rank < 0 || p.rank >= c->size) && !(takes_any && p.rank == MPI_ANY_SOURCE))
    omptensor_fail(c, OT_BAD_ARGUMENT, "%d is not one of %d ranks", p.rank, c->size);
  else if (p.tag < 0 && !(takes_any && p.tag == MPI_ANY_TAG))
    omptensor_fail(c, OT_BAD_ARGUMENT, "the tag is %d", p.tag);
  else
    return true;
  omptensor_leave(c, NULL);
  return false;
}

ot_status ot_mpi_send(ot_scope *s, ot_tensor *x, int to, int tag, MPI_Comm comm) {
  mpi_call c;
  peer p = {to, tag};
  if (!begin(&c, s, __func__, p, false, comm))
    return ot_scope_status(s);
  omptensor_check_operand(&c, x);
  transfer t = prepare(&c, x, false, &p);
  heading h = {ot_scope_status(c.s), ot_size(x), omptensor_outline_of(x, 0), ""};
  snprintf(h.message, sizeof h.message, "%s", ot_scope_message(c.s));
  omptensor_check_code(&c, MPI_Send(&h, (int)sizeof h, MPI_BYTE, to, tag, comm));
  if (h.status == OT_OK) {
    omptensor_run(&t);
    omptensor_check_code(
        &c, MPI_Send(&(ot_status){ot_scope_status(c.s)}, 1, MPI_INT32_T, to, tag, comm));
  }
  omptensor_end_transfer(&t);
  omptensor_leave(&c, NULL);
  return ot_scope_status(s);
}

/* So that the sender does not wait for ever on a rank that has failed. */
static void discard(const mpi_call *c, const heading *h, peer p) {
  transfer t = omptensor_in_windows(c, (ot_dtype)h->shape.dtype, h->count);
  int bytes = (int)(lesser(t.most, h->count) * t.size);
  void *bin = omptensor_allocate(c, bytes, 1);
  for (int64_t round = 0; round < t.rounds; round++)
    MPI_Recv(bin, bin ? bytes : 0, MPI_BYTE, p.rank, p.tag, c->comm, MPI_STATUS_IGNORE);
  free(bin);
}

ot_tensor *ot_mpi_receive(ot_scope *s, int from, int tag, MPI_Comm comm) {
  mpi_call c;
  if (!begin(&c, s, __func__, (peer){from, tag}, true, comm))
    return NULL;
  heading h = {.status = OT_IO_ERROR, .message = "it sent no tensor"};
  MPI_Status found = {0};
  int bytes = 0;
  omptensor_check_code(&c, MPI_Recv(&h, (int)sizeof h, MPI_BYTE, from, tag, comm, &found));
  MPI_Get_count(&found, MPI_BYTE, &bytes);
  peer p = {found.MPI_SOURCE, found.MPI_TAG};
  if (bytes != sizeof h || h.status != OT_OK) {
    omptensor_fail(&c, bytes == sizeof h ? (ot_status)h.status : OT_IO_ERROR, "rank %d: %.*s",
                   p.rank, (int)sizeof h.message,
                   bytes == sizeof h ? h.message : "its message is not from ot_mpi_send");
    return omptensor_leave(&c, NULL);
  }
  ot_tensor *x = ot_empty(c.s, (ot_dtype)h.shape.dtype, h.shape.dims, h.shape.rank);
  transfer t = prepare(&c, x, true, &p);
  is_well(&c) ? omptensor_run(&t) : discard(&c, &h, p);
  omptensor_end_transfer(&t);
  ot_status status = OT_OK;
  omptensor_check_code(&c,
                       MPI_Recv(&status, 1, MPI_INT32_T, p.rank, p.tag, comm, MPI_STATUS_IGNORE));
  if (status != OT_OK)
    omptensor_fail(&c, status, "rank %d failed while it sent", p.rank);
  return omptensor_leave(&c, x);
}
