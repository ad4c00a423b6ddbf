#pragma once

#include "base/dtype.h"
#include "graph/scope.h"
#include "graph/storage.h"

#include <omptensor/tensor.h>

struct ot_tensor {
  int64_t references; /* its scope's, ot_retain's and the graph's */
  int64_t retains;
  storage *storage;
  ot_tensor *next_in_scope;
  ot_dtype dtype;
  bool is_owned;  /* its scope is open */
  bool taken;     /* as an operand, or its scope has closed */
  bool read_only; /* a scalar, or the copy that a reshape made */
  bool adaptable; /* a scalar, which takes its partner's dtype */
  uint64_t scalar_bits;
  layout layout;
};

/* All three make a tensor that `s` owns, or fail in `s`. */
/* Dense, with the dims of `shape`, on a new storage that has no memory yet. */
ot_tensor *new_tensor(ot_scope *s, ot_dtype dtype, const layout *shape);
/* The same, with memory. */
ot_tensor *new_allocated_tensor(ot_scope *s, ot_dtype dtype, const layout *shape);
ot_tensor *new_view(ot_scope *s, ot_tensor *x, const layout *l);

/* Makes a new result one that a write evaluates first. Takes NULL. */
static inline ot_tensor *as_snapshot(ot_tensor *x) {
  if (x)
    x->storage->is_snapshot = true;
  return x;
}

void release_tensor(ot_tensor *x);
/* Its scope lets go of it. */
void disown_tensor(ot_tensor *x);
/* Call it when neither a scope nor a retain holds `x` any more. */
void drop_handle(ot_tensor *x);
void mark_taken(ot_tensor *x);
/* `x` must be evaluated. */
view view_of(const ot_tensor *x);
