/* Two jobs as a user would write them in C. field_jobs.py has the same for the peers, and c_jobs.py
   calls these. */
#include <omptensor/omptensor.h>

/* Slices [start, stop) of both axes. */
static ot_tensor *part(ot_scope *s, ot_tensor *x, int64_t top, int64_t bottom, int64_t left,
                       int64_t right) {
  return ot_slice(s, ot_slice(s, x, 0, top, bottom, 1), 1, left, right, 1);
}

static ot_tensor *times(ot_scope *s, double factor, ot_tensor *x) {
  return ot_multiply(s, ot_scalar(s, factor), x);
}

static ot_tensor *difference(ot_scope *s, ot_tensor *x, int64_t axis) {
  return ot_subtract(s, ot_slice(s, x, axis, 1, OT_END, 1), ot_slice(s, x, axis, 0, -1, 1));
}

int64_t maxwell(ot_scope *s, ot_tensor *const *inputs, ot_tensor **results) {
  ot_tensor *ez = ot_copy(s, inputs[0]), *hx = ot_copy(s, inputs[1]), *hy = ot_copy(s, inputs[2]);
  for (int step = 0; step < 3; step++) {
    ot_assign(s, hx, ot_subtract(s, hx, times(s, 0.5, difference(s, ez, 1))));
    ot_assign(s, hy, ot_add(s, hy, times(s, 0.5, difference(s, ez, 0))));
    ot_tensor *curl = ot_subtract(s, difference(s, part(s, hy, 0, OT_END, 1, -1), 0),
                                  difference(s, part(s, hx, 1, -1, 0, OT_END), 1));
    ot_tensor *inside = part(s, ez, 1, -1, 1, -1), *loss = part(s, inputs[3], 1, -1, 1, -1);
    ot_assign(s, inside, ot_add(s, ot_multiply(s, loss, inside), times(s, 0.5, curl)));
  }
  results[0] = ez;
  results[1] = hx;
  results[2] = hy;
  results[3] = ot_sum(s, ot_multiply(s, ez, ez), OT_ALL_AXES, 0);
  return 4;
}

static ot_tensor *plus(ot_scope *s, double term, ot_tensor *x) {
  return ot_add(s, ot_scalar(s, term), x);
}

static ot_tensor *over(ot_scope *s, ot_tensor *x, double divisor) {
  return ot_divide(s, x, ot_scalar(s, divisor));
}

/* The current through channels of this conductance. */
static ot_tensor *towards(ot_scope *s, ot_tensor *conductance, double reversal, ot_tensor *v) {
  return ot_multiply(s, conductance, ot_subtract(s, ot_scalar(s, reversal), v));
}

static ot_tensor *open_share(ot_scope *s, ot_tensor *x) {
  return times(s, 0.5, plus(s, 1, ot_tanh(s, x)));
}

int64_t neurons(ot_scope *s, ot_tensor *const *inputs, ot_tensor **results) {
  ot_tensor *v = inputs[0], *w = inputs[1];
  for (int step = 0; step < 2; step++) {
    ot_tensor *released = ot_divide(s, ot_scalar(s, 1), plus(s, 1, ot_exp(s, over(s, v, -5))));
    ot_tensor *heard = ot_multiply(s, inputs[3], ot_take(s, released, inputs[2], 0));
    ot_tensor *current = plus(s, 90, towards(s, ot_sum(s, heard, OT_LIST(1), 0), 0, v));
    current = ot_add(
        s, current, towards(s, times(s, 4.4, open_share(s, over(s, plus(s, 1.2, v), 18))), 120, v));
    current = ot_add(s, current, towards(s, times(s, 8, w), -84, v));
    current = ot_add(s, current, towards(s, ot_scalar(s, 2), -60, v));
    ot_tensor *gate = over(s, plus(s, -2, v), 30),
              *rate = times(s, 0.002, ot_exp(s, over(s, gate, 2)));
    w = ot_add(s, w, ot_multiply(s, rate, ot_subtract(s, open_share(s, gate), w)));
    v = ot_add(s, v, times(s, 0.0025, current));
  }
  results[0] = v;
  results[1] = w;
  results[2] = ot_mean(s, v, OT_ALL_AXES, 0);
  return 3;
}
