#include "agreement.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 1024 };

void omptensor_fail(const mpi_call *c, ot_status status, const char *format, ...) {
  char message[MESSAGE_BYTES];
  int used = snprintf(message, sizeof message, "%s: ", c->name);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
  va_end(arguments);
  ot_scope_fail(c->s, status, message);
}

void omptensor_note(const mpi_call *c, int code) {
  char text[MPI_MAX_ERROR_STRING] = "";
  int length;
  if (code == MPI_SUCCESS)
    return;
  MPI_Error_string(code, text, &length);
  omptensor_fail(c, OT_IO_ERROR, "MPI failed: %s", text);
}

void *omptensor_allocate(const mpi_call *c, int64_t bytes) {
  void *data = malloc(bytes > 0 ? (size_t)bytes : 1);
  if (!data)
    omptensor_fail(c, OT_OUT_OF_MEMORY, "the host has no room for %lld bytes", (long long)bytes);
  return data;
}

bool omptensor_agree(const mpi_call *c) {
  struct {
    ot_status status;
    char message[MESSAGE_BYTES];
  } report = {ot_scope_status(c->s), ""};
  int first = report.status == OT_OK ? c->size : c->rank;
  omptensor_note(c, MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, c->comm));
  if (first < c->size) {
    snprintf(report.message, sizeof report.message, "rank %d: %s", first, ot_scope_message(c->s));
    omptensor_note(c, MPI_Bcast(&report, (int)sizeof report, MPI_BYTE, first, c->comm));
    ot_scope_fail(c->s, report.status, report.message);
  }
  return ot_scope_status(c->s) == OT_OK;
}

bool omptensor_begin(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm) {
  *c = (mpi_call){s, name, MPI_COMM_NULL, 0, 0};
  int has_begun = 0, has_ended = 0, joins_two = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (!has_begun || has_ended || comm == MPI_COMM_NULL ||
      MPI_Comm_test_inter(comm, &joins_two) != MPI_SUCCESS || joins_two) {
    omptensor_fail(c, OT_BAD_ARGUMENT, "it needs an intracommunicator of a running MPI");
    return false;
  }
  MPI_Comm_rank(comm, &c->rank);
  MPI_Comm_size(comm, &c->size);
  int code = MPI_Comm_dup(comm, &c->comm);
  omptensor_note(c, code);
  return code == MPI_SUCCESS;
}

ot_tensor *omptensor_end(mpi_call *c, ot_tensor *result) {
  bool all_are_well = omptensor_agree(c);
  MPI_Comm_free(&c->comm);
  return all_are_well ? result : NULL;
}

ot_status ot_mpi_check(ot_scope *s, MPI_Comm comm) {
  mpi_call c;
  if (omptensor_begin(&c, s, __func__, comm))
    omptensor_end(&c, NULL);
  return ot_scope_status(s);
}
