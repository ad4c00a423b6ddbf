/* The steps of a collective call. Between two agreements a rank may fail alone, so it must not
   communicate until the next has passed. */
#pragma once

#include <omptensor/mpi.h>
#include <stdbool.h>

typedef struct {
  ot_scope *s;
  const char *name;
  MPI_Comm comm; /* a duplicate, so that no message meets the program's */
  int rank, size;
} mpi_call;

/* If this succeeds, omptensor_end must follow. */
bool omptensor_begin(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm);
/* Returns `result`, or NULL if any rank has failed. */
ot_tensor *omptensor_end(mpi_call *c, ot_tensor *result);
/* Whether no rank has failed. If one has, all have now. */
bool omptensor_agree(const mpi_call *c);

__attribute__((format(printf, 3, 4))) void omptensor_fail(const mpi_call *c, ot_status status,
                                                          const char *format, ...);
/* Records the failure of an MPI function, under an error handler that returns. */
void omptensor_note(const mpi_call *c, int code);
/* NULL, with the error, if there is no room. */
void *omptensor_allocate(const mpi_call *c, int64_t bytes);
