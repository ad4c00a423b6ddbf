/* A note is one MPI_Allreduce that tells whether any rank has failed, whether all were given the
   same arguments, and the reduction of a few numbers. */
#pragma once

#include "call.h"

enum { NOTE_WORDS = 13 };

/* Numbers are reduced in 64 bits. */
typedef enum { REALS, COMPLEXES, SIGNED, UNSIGNED } number_kind;

typedef union {
  double real;
  int64_t integer;
  uint64_t bits;
} word;

typedef struct {
  uint64_t signature;
  int64_t culprit;
  uint8_t differs, kind, reduction, count;
  word words[NOTE_WORDS];
} note;

void omptensor_open_notes(comm_state *state);
void omptensor_close_notes(comm_state *state);
/* As omptensor_match. */
bool omptensor_pass_note(const mpi_call *c, note *n, const char *what);
/* For more words than a note holds, once the ranks have agreed. */
void omptensor_reduce_words(const mpi_call *c, number_kind kind, ot_mpi_reduction reduction,
                            word *words, int count);
