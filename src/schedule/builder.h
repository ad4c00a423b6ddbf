/* Collects the expression of one launch, each subexpression once. A queue has one builder, and
   nothing is evaluated while it works: what is in its way becomes a blocker, which the caller
   evaluates before it tries again. */
#pragma once

#include "graph/node.h"
#include "kernels/fused/formula.h"
#include "schedule/index_map.h"

enum {
  NO_VALUE = -1,
  MAX_VISITS = 2 * MAX_VALUES,
  BUCKETS = 256,
  MAX_BLOCKERS = 32,
  MAX_CHECKS = 64,
  MAX_REPORTS = 16,
  MAX_STORES = MAX_OUTPUTS - MAX_REPORTS
};

/* So many loads that hit a cache cost as much as one that does not. */
#define CACHED_LOADS_A_LOAD 3.0

/* A pending result, as the launch computes it at the elements that a map picks. */
typedef struct {
  storage *result;
  element_map map;
  int value;
  int previous;            /* visit of the same result, or -1 */
  int weight;              /* the values that it added */
  const char *why_blocked; /* or NULL */
  double elements, work;   /* of this and the previous ones; the work is in bytes */
} visit;

/* A take's test of its indices. */
typedef struct {
  storage *take;
  int bad;       /* a bad index as a u64, or 0 */
  int taken;     /* the value that depends on it */
  index_map map; /* to the row-major positions of the indices */
  int64_t count; /* of those */
  int output;    /* that reports it */
} index_check;

typedef struct {
  storage *st;
  const char *why; /* it is stored, for the trace */
} blocker;

/* What an output is for. */
typedef struct {
  storage *result; /* that it evaluates, or NULL */
  storage *source; /* whose elements it has; NULL for a report */
  char *base;      /* of a destination that is not the result's */
  deferred_errors *errors;
  const char *why;
  /* If it has only each row's share of a reduction: the rows' axes in that one's input. */
  uint32_t row_axes;
} output_role;

/* All that a rollback restores, beside the counts of the expression. */
typedef struct {
  int cost, visit_count, blocker_count, check_count, take_count, row_op_count, prefix_count;
  double loads;    /* bytes an element */
  bool is_full;    /* the expression is too large, and incomplete */
  bool wants_rows; /* a row op would have saved a blocker */
  uint32_t wants_unrolled;
} progress;

typedef struct builder {
  formula f;
  ot_queue *queue;
  bool may_have_rows, may_add_axes, may_unroll;
  /* An unrolled axis has size 1 in the expression, and each output is repeated along it. */
  uint32_t unrolled;
  int64_t dims[OT_MAX_RANK]; /* before that */
  int first_rank;            /* the axes after so many were added for rows */
  progress now;
  int open_takes;            /* whose sources are being lowered */
  const element_map *reader; /* of the visit under way, if there is one */
  uint16_t first_value[BUCKETS], next_value[MAX_VALUES]; /* each 1 more than an index */
  storage *sources[MAX_INPUTS];                          /* of the inputs that are memory */
  output_role roles[MAX_OUTPUTS];
  blocker blockers[MAX_BLOCKERS];
  index_check checks[MAX_CHECKS];
  visit visits[MAX_VISITS];
} builder;

/* Empties the queue's builder, and gives it. NULL on failure. */
builder *start_expression(ot_queue *q, const layout *shape, uint32_t unrolled, failure *error);

typedef struct {
  progress then;
  int value_count, input_count, constant_count, output_count;
  uint32_t row_axes;
} checkpoint;

checkpoint save_progress(const builder *b);
/* The shape must not have grown since. */
void roll_back(builder *b, const checkpoint *saved);

/* Each of these gives a value, or NO_VALUE once the expression is full. They take NO_VALUE. */
int add_op(builder *b, operation op, const int *operands);
#define ADD_OP(b, op, ...) add_op(b, op, (const int[3]){__VA_ARGS__})
int add_cast(builder *b, int x, ot_dtype dtype);
int add_constant(builder *b, ot_dtype dtype, element bits);
int add_real(builder *b, ot_dtype dtype, double x);
int add_integer(builder *b, ot_dtype dtype, int64_t x);
/* The position that a map gives, in an integer dtype that holds it. */
int add_position(builder *b, const element_map *map, ot_dtype dtype);
/* The elements of `input` that a map picks, with `index` more on each position, unless that is
   NULL. `source` is the storage of an input that is memory. */
int add_leaf(builder *b, expression_input input, const element_map *map, const int *index,
             storage *source);

/* Sets a flag for each value that depends on one whose flag is set. */
void spread_forward(const expression *e, bool *flags);

/* The narrowest dtype for the indices of so many elements, with room to spare. */
static inline ot_dtype index_dtype(int64_t count) { return count < 1 << 30 ? OT_I32 : OT_I64; }
/* The bytes that the device could move in the time of so many instructions. */
static inline double worth_in_bytes(const builder *b, double instructions) {
  return instructions / b->queue->stream.tuning.fused.instructions_a_byte;
}

/* The same for loads. A stencil's are its neighbours' too, and hit the nearest cache. */
static inline double work_of_loads(const builder *b, double bytes) {
  return bytes / (b->open_takes ? CACHED_LOADS_A_LOAD : 2 * CACHED_LOADS_A_LOAD);
}

static inline const visit *earlier_visit(const builder *b, const visit *v) {
  return v->previous < 0 ? NULL : &b->visits[v->previous];
}

static inline const layout *shape_of(const builder *b) { return &b->f.e.shape; }
