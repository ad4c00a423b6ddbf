/* cg SOLUTION.npy [SIDE]: solves Poisson's equation on a square, with a source of 1 and edges of 0,
   by conjugate gradients. One iteration is recorded, and the rest are replays of it. */
#include "count.h"

#include <omptensor/omptensor.h>
#include <stdio.h>

enum { ITERATIONS_A_CHECK = 10, MAX_SIDE = 1 << 15 };

typedef struct {
  ot_tensor *x, *r, *p, *rr; /* the solution, the residual, the direction, and r . r */
} solver;

static ot_tensor *dot(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return ot_sum(s, ot_multiply(s, a, b), OT_ALL_AXES, 0);
}

/* Four times each point, less its neighbours. */
static ot_tensor *apply_matrix(ot_scope *s, ot_tensor *p) {
  static const int64_t corners[4][2] = {{0, 1}, {2, 1}, {1, 0}, {1, 2}};
  int64_t side = ot_dim(p, 0);
  ot_tensor *padded = ot_pad(s, p, OT_LIST(1, 1, 1, 1), ot_scalar(s, 0));
  ot_tensor *result = ot_multiply(s, ot_scalar(s, 4), p);
  for (int i = 0; i < 4; i++) {
    ot_tensor *rows = ot_slice(s, padded, 0, corners[i][0], corners[i][0] + side, 1);
    result = ot_subtract(s, result, ot_slice(s, rows, 1, corners[i][1], corners[i][1] + side, 1));
  }
  return result;
}

/* 0 once the residual is, so that further iterations change nothing. */
static ot_tensor *ratio(ot_scope *s, ot_tensor *a, ot_tensor *b) {
  return ot_where(s, ot_greater(s, b, ot_scalar(s, 0)), ot_divide(s, a, b), ot_scalar(s, 0));
}

static ot_status iterate(ot_scope *s, void *context) {
  solver *old = context;
  ot_tensor *q = apply_matrix(s, old->p), *alpha = ratio(s, old->rr, dot(s, old->p, q));
  ot_tensor *x = ot_add(s, old->x, ot_multiply(s, alpha, old->p));
  ot_tensor *r = ot_subtract(s, old->r, ot_multiply(s, alpha, q)), *rr = dot(s, r, r);
  ot_tensor *p = ot_add(s, r, ot_multiply(s, ratio(s, rr, old->rr), old->p));
  ot_tensor *state[] = {old->x, old->r, old->p, old->rr}, *next[] = {x, r, p, rr};
  return ot_assign_all(s, state, next, 4);
}

int main(int argc, char **argv) {
  long side = argc == 3 ? read_count(argv[2]) : 256;
  if (argc < 2 || argc > 3 || side < 1 || side > MAX_SIDE) {
    fprintf(stderr, "usage: cg SOLUTION.npy [SIDE], with a SIDE from 1 to %d\n", MAX_SIDE);
    return 2;
  }
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  ot_tensor *b = ot_full(s, 1 / (double)((side + 1) * (side + 1)), OT_F64, OT_LIST(side, side));
  solver state = {ot_full(s, 0, OT_F64, OT_LIST(side, side)), ot_copy(s, b), ot_copy(s, b),
                  dot(s, b, b)};
  double first = 0, rr = 0;
  ot_to_host(s, state.rr, &first, sizeof first);
  ot_recording *iteration = ot_record(s, iterate, &state);
  long iterations = 1;
  while (ot_to_host(s, state.rr, &rr, sizeof rr) == OT_OK && rr > 1e-20 * first) {
    ot_replay(s, iteration, ITERATIONS_A_CHECK);
    iterations += ITERATIONS_A_CHECK;
  }
  ot_recording_release(iteration);
  if (ot_save_npy(s, state.x, argv[1]) == OT_OK)
    printf("%ld iterations\n", iterations);
  else
    fprintf(stderr, "%s\n", ot_scope_message(s));
  ot_status status = ot_scope_close(s);
  ot_queue_close(q);
  return status != OT_OK;
}
