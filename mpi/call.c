#include "call.h"
#include "note.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void omptensor_fail(const mpi_call *c, ot_status status, const char *format, ...) {
  char message[MESSAGE_BYTES];
  int used = snprintf(message, sizeof message, "%s: ", c->name);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
  va_end(arguments);
  ot_scope_fail(c->s, status, message);
}

void omptensor_check_code(const mpi_call *c, int code) {
  if (code == MPI_SUCCESS)
    return;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length;
  MPI_Error_string(code, text, &length);
  omptensor_fail(c, OT_IO_ERROR, "MPI failed: %s", text);
}

void *omptensor_allocate(const mpi_call *c, int64_t count, size_t size) {
  void *data = calloc((size_t)greater(count, 1), size);
  if (!data)
    omptensor_fail(c, OT_OUT_OF_MEMORY, "the host has no room for %lld items", (long long)count);
  return data;
}

bool omptensor_check_operand(const mpi_call *c, const ot_tensor *x) {
  if (!x)
    omptensor_fail(c, OT_BAD_ARGUMENT, "x is NULL");
  return is_well(c);
}

int64_t omptensor_read_axis(const mpi_call *c, const ot_tensor *x, int64_t axis) {
  int64_t rank = ot_rank(x);
  if (omptensor_check_operand(c, x) && (axis < -rank || axis >= rank))
    omptensor_fail(c, OT_BAD_ARGUMENT, "axis %lld is outside rank %lld", (long long)axis,
                   (long long)rank);
  return !is_well(c) ? 0 : axis < 0 ? axis + rank : axis;
}

outline omptensor_outline_of(const ot_tensor *x, int64_t choice) {
  outline o = {ot_dtype_of(x), greater(ot_rank(x), 0), {choice}, {0}};
  for (int64_t axis = 0; axis < o.rank; axis++)
    o.dims[axis] = ot_dim(x, axis);
  return o;
}

uint64_t omptensor_sign(uint64_t signature, const int64_t *words, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    signature = (signature + (uint64_t)words[i] + 1) * 0x9e3779b97f4a7c15U;
    signature ^= signature >> 29;
  }
  return signature;
}

uint64_t omptensor_sign_outline(const outline *o) {
  int64_t head[] = {o->dtype, o->rank, o->choices[0], o->choices[1]};
  return omptensor_sign(omptensor_sign(0, head, 4), o->dims, o->rank);
}

void omptensor_release_pinned(pinned_buffers *pinned) {
  for (int i = 0; i < STAGES; i++)
    ot_pinned_release(pinned->data[i]);
  *pinned = (pinned_buffers){0};
}

static int forget_state(MPI_Comm comm, int key, void *attribute, void *extra) {
  (void)comm, (void)key, (void)extra;
  comm_state *state = attribute;
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (!has_ended) {
    omptensor_close_notes(state);
    MPI_Comm_free(&state->duplicate);
  }
  omptensor_release_pinned(&state->pinned);
  free(state);
  return MPI_SUCCESS;
}

static int state_key(void) {
  static _Atomic int shared = MPI_KEYVAL_INVALID;
  int key = shared, own;
  if (key == MPI_KEYVAL_INVALID &&
      MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_state, &own, NULL) == MPI_SUCCESS &&
      !atomic_compare_exchange_strong(&shared, &key, own))
    MPI_Comm_free_keyval(&own);
  return shared;
}

static comm_state *new_state(const mpi_call *c) {
  comm_state made = {0}, *state = omptensor_allocate(c, 1, sizeof *state);
  int all_have_room = state != NULL;
  int code = MPI_Allreduce(MPI_IN_PLACE, &all_have_room, 1, MPI_INT, MPI_MIN, c->comm);
  if (code != MPI_SUCCESS || !all_have_room || !state ||
      (code = MPI_Comm_dup(c->comm, &made.duplicate)) != MPI_SUCCESS) {
    omptensor_check_code(c, code);
    omptensor_fail(c, OT_OUT_OF_MEMORY, "a rank's host has no room");
    free(state);
    return NULL;
  }
  MPI_Comm_rank(c->comm, &made.rank);
  MPI_Comm_size(c->comm, &made.size);
  omptensor_open_notes(&made);
  *state = made;
  MPI_Comm_set_attr(c->comm, state_key(), state);
  return state;
}

static bool check_communicator(const mpi_call *c) {
  int has_begun = 0, has_ended = 0, joins_two = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_begun && !has_ended && c->comm != MPI_COMM_NULL &&
      MPI_Comm_test_inter(c->comm, &joins_two) == MPI_SUCCESS && !joins_two)
    return true;
  omptensor_fail(c, OT_BAD_ARGUMENT, "it needs an intracommunicator of a running MPI");
  return false;
}

bool omptensor_enter(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm) {
  *c = (mpi_call){s, s, name, comm, 0, 0, NULL, NULL};
  int is_kept = 0;
  if (!check_communicator(c))
    return false;
  MPI_Comm_get_attr(comm, state_key(), (void *)&c->state, &is_kept);
  if (!is_kept && !(c->state = new_state(c)))
    return false;
  *c = (mpi_call){
      s, s, name, c->state->duplicate, c->state->rank, c->state->size, c->state, &c->state->pinned};
  return true;
}

bool omptensor_begin(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm) {
  if (!omptensor_enter(c, s, name, comm))
    return false;
  c->s = ot_scope_open_in(s);
  return true;
}

/* For the calls that are not collective. Each takes it, since threads may share a communicator. */
static pinned_buffers *_Atomic spare_buffers;

bool omptensor_begin_alone(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm) {
  *c = (mpi_call){s, s, name, comm, 0, 0, NULL, NULL};
  if (!check_communicator(c))
    return false;
  MPI_Comm_size(comm, &c->size);
  c->s = ot_scope_open_in(s);
  if (!(c->pinned = atomic_exchange(&spare_buffers, NULL)))
    c->pinned = omptensor_allocate(c, 1, sizeof *c->pinned);
  return true;
}

ot_tensor *omptensor_leave(mpi_call *c, ot_tensor *result) {
  result = result && is_well(c) ? ot_section(c->caller, result, NULL, NULL, 0) : NULL;
  ot_status status = ot_scope_close(c->s);
  if (!c->state && (c->pinned = atomic_exchange(&spare_buffers, c->pinned))) {
    omptensor_release_pinned(c->pinned);
    free(c->pinned);
  }
  return status == OT_OK ? result : NULL;
}

ot_tensor *omptensor_end(mpi_call *c, ot_tensor *result) {
  if (result)
    ot_eval(c->s, &result, 1);
  omptensor_agree(c);
  return omptensor_leave(c, result);
}

ot_status ot_mpi_check(ot_scope *s, MPI_Comm comm) {
  mpi_call c;
  if (omptensor_enter(&c, s, __func__, comm))
    omptensor_agree(&c);
  return ot_scope_status(s);
}
