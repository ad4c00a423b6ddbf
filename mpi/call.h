/* The steps of a collective call. Between two agreements a rank may fail alone, so what it sends
   meanwhile must not depend on that. */
#pragma once

#include <omptensor/mpi.h>
#include <stdbool.h>

enum { MESSAGE_BYTES = 1024, REDUCTIONS = 4, STAGES = 4 };

/* Pinning is slow, so these are kept between calls. */
typedef struct {
  void *data[STAGES];
  int64_t bytes[STAGES];
  char device[8]; /* the start of its name */
} pinned_buffers;

/* What a communicator keeps between calls, as an attribute. */
typedef struct {
  MPI_Comm duplicate; /* so that no message meets the program's */
  int rank, size;
  MPI_Datatype note_type;
  MPI_Op note_op, ops[REDUCTIONS];
  pinned_buffers pinned;
} comm_state;

typedef struct {
  ot_scope *caller, *s; /* the second holds the temporaries */
  const char *name;
  MPI_Comm comm;
  int rank, size;
  comm_state *state; /* NULL in a call that is not collective */
  pinned_buffers *pinned;
} mpi_call;

/* A tensor's type, with room for the call's other arguments. Has no padding. */
typedef struct {
  int64_t dtype, rank, choices[2];
  int64_t dims[OT_MAX_RANK];
} outline;

/* Marks an error that a rank only heard of, so that a check reports the cause. */
#define HEARSAY "had failed before the exchange"

/* If one of these succeeds, omptensor_end or omptensor_leave must follow. */
bool omptensor_begin(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm);
bool omptensor_begin_alone(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm);
/* As omptensor_begin, with no scope for temporaries, and so no end. */
bool omptensor_enter(mpi_call *c, ot_scope *s, const char *name, MPI_Comm comm);
/* Gives the caller `result`, or NULL if this rank has failed. */
ot_tensor *omptensor_leave(mpi_call *c, ot_tensor *result);
/* The same after an agreement. */
ot_tensor *omptensor_end(mpi_call *c, ot_tensor *result);

/* Whether no rank has failed. If one has, all have now. */
bool omptensor_agree(const mpi_call *c);
/* The same, and all must also give one signature, or they fail for differing in `what`. */
bool omptensor_match(const mpi_call *c, uint64_t signature, const char *what);
uint64_t omptensor_sign(uint64_t signature, const int64_t *words, int64_t count);
uint64_t omptensor_sign_outline(const outline *o);
outline omptensor_outline_of(const ot_tensor *x, int64_t choice);

__attribute__((format(printf, 3, 4))) void omptensor_fail(const mpi_call *c, ot_status status,
                                                          const char *format, ...);
/* Records the failure of an MPI function, under an error handler that returns. */
void omptensor_check_code(const mpi_call *c, int code);
/* Zeros, or NULL with the error. */
void *omptensor_allocate(const mpi_call *c, int64_t count, size_t size);
void omptensor_release_pinned(pinned_buffers *pinned);
bool omptensor_check_operand(const mpi_call *c, const ot_tensor *x);
/* From 0. It is 0 after an error. */
int64_t omptensor_read_axis(const mpi_call *c, const ot_tensor *x, int64_t axis);

static inline bool is_well(const mpi_call *c) { return ot_scope_status(c->s) == OT_OK; }
static inline int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
