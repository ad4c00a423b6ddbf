/* pic FIELD.npy [STEPS]: two beams of electrons pass through each other on a ring, and the wave
   between them grows. A particle-in-cell step deposits their charge on a grid, finds the field, and
   pushes them. It saves the last field. */
#include "count.h"

#include <omptensor/omptensor.h>
#include <stdio.h>

enum { CELLS = 128, PARTICLES = 1 << 16 };
static const double PI = 3.14159265358979323846, LENGTH = 10, DT = 0.1;

typedef struct {
  ot_tensor *x, *v, *field; /* positions are in cells */
} plasma;

static ot_tensor *scaled(ot_scope *s, ot_tensor *x, double factor) {
  return ot_multiply(s, x, ot_scalar(s, factor));
}

static ot_status step(ot_scope *s, void *context) {
  const plasma *p = context;
  const double dx = LENGTH / (double)CELLS;
  ot_tensor *cell = ot_floor(s, p->x), *right_share = ot_subtract(s, p->x, cell);
  ot_tensor *shares =
      ot_pack(s, OT_TENSORS(ot_subtract(s, ot_scalar(s, 1), right_share), right_share), 0);
  ot_tensor *sides = ot_reshape(s, ot_arange_int(s, 0, 2, 1, OT_I32), OT_LIST(2, 1));
  ot_tensor *cells =
      ot_remainder(s, ot_add(s, ot_cast(s, cell, OT_I32), sides), ot_scalar_int(s, CELLS));

  /* The ions are a fixed background. The sums have the same bits on every run. */
  ot_tensor *charge = ot_full(s, 1, OT_F64, OT_LIST(CELLS));
  ot_scatter(s, charge, cells, scaled(s, shares, -(double)CELLS / (double)PARTICLES), 0,
             OT_COMBINE_ADD, 0);

  ot_tensor *field =
      scaled(s, ot_subtract(s, ot_cumulative_sum(s, charge, 0, 0), scaled(s, charge, 0.5)), dx);
  field = ot_subtract(s, field, ot_mean(s, field, OT_ALL_AXES, 0));
  ot_tensor *felt = ot_sum(s, ot_multiply(s, shares, ot_take(s, field, cells, 0)), OT_LIST(0), 0);
  ot_tensor *v = ot_subtract(s, p->v, scaled(s, felt, DT));
  ot_tensor *x = ot_remainder(s, ot_add(s, p->x, scaled(s, v, DT / dx)), ot_scalar(s, CELLS));
  return ot_assign_all(s, (ot_tensor *[]){p->x, p->v, p->field}, OT_TENSORS(x, v, field));
}

int main(int argc, char **argv) {
  long steps = argc == 3 ? read_count(argv[2]) : 200;
  if (argc < 2 || argc > 3 || steps < 0) {
    fprintf(stderr, "usage: pic FIELD.npy [STEPS]\n");
    return 2;
  }
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  ot_tensor *even = ot_linspace(s, 0, CELLS, PARTICLES, OT_EXCLUSIVE, OT_F64);
  ot_tensor *beams = ot_from_host(s, (double[]){1, -1}, OT_F64, OT_LIST(2));
  plasma p = {ot_add(s, even, scaled(s, ot_sin(s, scaled(s, even, 2 * PI / (double)CELLS)), 0.01)),
              ot_tile(s, beams, OT_LIST(PARTICLES / 2)), ot_full(s, 0, OT_F64, OT_LIST(CELLS))};
  if (steps) {
    ot_recording *recorded = ot_record(s, step, &p);
    ot_replay(s, recorded, steps - 1);
    ot_recording_release(recorded);
  }
  if (ot_save_npy(s, p.field, argv[1]) != OT_OK)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  ot_status status = ot_scope_close(s);
  ot_queue_close(q);
  return status != OT_OK;
}
