/* cuSOLVER's dense functions and hipSOLVER's have the same parameters, and differ in their prefix
   and their constants. One caller drives both, on the stream. */
#pragma once

#include "card.h"
#include "solver.h"

#include <omptensor/offload/primitives.h>

typedef struct {
  const char *name, *prefix;
  const char *stem, *versions[3]; /* of its file's name */
  const char *root_variable, *default_root, *folder;
  int lower, as_it_is, values_only, with_vectors;
} solver_library;

extern const solver_library cusolver, hipsolver;

static inline const solver_library *solver_of(const card *c) {
  return c->vendor == OT_VENDOR_NVIDIA ? &cusolver : &hipsolver;
}

/* NULL if it is not installed. */
void *open_solver_library(const solver_library *library);
/* False if it is not installed, or gets a small known result wrong. */
bool open_card_solver(stream *s);
void close_card_solver(stream *s);
bool measure_card_work(stream *s, const solver_call *c, int *count, size_t *bytes, failure *error);
bool run_card_solver(stream *s, const solver_call *c, void *work, int count, failure *error);
