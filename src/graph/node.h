/* An op that has been asked for and has not run. */
#pragma once

#include "graph/tensor.h"

/* The ops that only choose elements of their inputs. index_node.h has their parameters. */
typedef enum { NOT_AN_INDEX_OP, TAKE, ROLL, PAD, EXTEND, TILE, JOIN } index_op;

typedef struct formula formula;

typedef struct {
  /* Launches the op on evaluated inputs. A node of one output writes `destination`, which may be
     any view that overlaps no input; one of several writes its `outputs`. NULL for elementwise
     nodes, reductions and scans, which the scheduler fuses. */
  bool (*run)(const node *n, const view *destination, failure *error);
  /* In place of that, for an op with a shell of its own. The formula has an IN_TILE output for each
     of the first `fused_inputs`, which have one shape, and the others are evaluated. It may call
     defer_error once, for `errors`. */
  bool (*run_fused)(const node *n, formula *f, const view *destination, deferred_errors *errors,
                    failure *error);
  int fused_inputs;
  bool has_several_outputs;
  bool needs_own_memory; /* it writes no other destination */
  index_op index_op;
} node_kind;

/* An entry in a storage's list of the pending nodes that read it. */
typedef struct use {
  node *reader;
  struct use *next, **link;
} use;

struct node {
  const node_kind *kind;
  ot_queue *queue;
  int64_t input_count, output_count, pending_outputs;
  ot_tensor **inputs;
  use *uses;         /* one for each input */
  storage **outputs; /* NULL where nobody can read one any more */
  void *parameters;
  size_t parameter_bytes;
  ot_dtype dtype; /* of the first output, as is the layout */
  layout layout;
};

typedef struct {
  const node_kind *kind;
  ot_tensor *const *inputs;
  int64_t input_count;
  const void *parameters; /* copied */
  size_t parameter_bytes;
} node_request;

/* Makes the outputs, which come from new_tensor, pending on a new node. */
bool link_node(ot_scope *s, const node_request *request, ot_tensor *const *outputs, int64_t count);
/* Frees the node with its last output. */
void detach_output(node *n, int64_t index);
/* Whether `x` is the whole of a pending result, in its own order. */
bool is_whole_result(const ot_tensor *x);

static inline bool has_own_shell(const storage *st) {
  return st->producer && st->producer->kind->run_fused;
}
