/* A tensor that is cut among the ranks. It travels with that axis outermost, so each piece is one
   run. */
#pragma once

#include "transfer.h"

typedef struct {
  int64_t *lengths, *starts; /* along the axis; the last start is its end */
  int *counts, *offsets;     /* room for MPI's arguments, for two directions */
} pieces;

/* Either way, omptensor_free_pieces must follow. */
bool omptensor_new_pieces(const mpi_call *c, pieces *p);
void omptensor_free_pieces(pieces *p);
/* Collective, after an agreement. */
void omptensor_gather_lengths(const mpi_call *c, int64_t own, pieces *p);
/* As ot_mpi_split does. */
void omptensor_cut(const mpi_call *c, int64_t length, const int64_t *sizes, int64_t count,
                   pieces *p);

/* Exchanges `axis` with the outermost, which also undoes that. */
ot_tensor *omptensor_turn(ot_scope *s, ot_tensor *x, int64_t axis);
/* The same, and row-major, as every result is. */
ot_tensor *omptensor_turn_back(ot_scope *s, ot_tensor *x, int64_t axis);
/* The elements at one position of the outermost axis. */
int64_t omptensor_slice_size(const outline *o);
