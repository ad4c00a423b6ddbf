/* The geometry of a halo: which cells go to each neighbour, and which come from it. */
#pragma once

#include "call.h"

/* The cells of one message, as runs of neighbouring elements of the row-major tensor. */
typedef struct {
  int rank;
  int64_t runs, run;
} face;

/* In the order of the directions that data travels in, which is the same on every rank. */
typedef struct {
  face *faces;
  int count;
  int64_t *starts; /* of all the runs */
  int64_t runs, elements;
} face_list;

enum { SENT, RECEIVED };

/* Collective. Fills both lists, or fails on every rank. They must be freed either way. */
bool omptensor_find_faces(const mpi_call *c, const ot_tensor *like, const int64_t *axes,
                          const int64_t *widths, int64_t count, face_list *lists);
void omptensor_free_faces(face_list *lists);
