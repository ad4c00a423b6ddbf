/* heat PICTURE.pgm [STEPS]: a plate whose top edge is held at 1 and whose other edges at 0, with a
   hot square in the middle, after so many explicit steps of the heat equation. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "count.h"
#include "picture.h"

#include <omptensor/omptensor.h>
#include <stdio.h>

enum { SIDE = 256 };

static ot_tensor *square(ot_scope *s, ot_tensor *plate, int64_t from, int64_t to) {
  return ot_slice(s, ot_slice(s, plate, 0, from, to, 1), 1, from, to, 1);
}

int main(int argc, char **argv) {
  long steps = argc == 3 ? read_count(argv[2]) : 2000;
  if (argc < 2 || argc > 3 || steps < 0) {
    fprintf(stderr, "usage: heat PICTURE.pgm [STEPS]\n");
    return 2;
  }
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  const float weights[] = {0, 0.2F, 0, 0.2F, 0.2F, 0.2F, 0, 0.2F, 0};
  ot_tensor *stencil = ot_from_host(s, weights, OT_F32, OT_LIST(3, 3)), *plates[2];
  for (int i = 0; i < 2; i++) {
    plates[i] = ot_full(s, 0, OT_F32, OT_LIST(SIDE, SIDE));
    ot_assign(s, ot_chip(s, plates[i], 0, 0), ot_scalar(s, 1));
    ot_assign(s, square(s, plates[i], 96, 160), ot_scalar(s, 1));
  }
  /* Each step is one launch, from one plate into the inside of the other. */
  long step = 0;
  for (; step < steps && ot_scope_status(s) == OT_OK; step++) {
    ot_scope *inner = ot_scope_open(q);
    ot_tensor *next = ot_convolve(inner, plates[step % 2], stencil, OT_LIST(0, 1), NULL);
    if (ot_assign(inner, square(inner, plates[1 - step % 2], 1, -1), next) != OT_OK)
      ot_scope_fail(s, ot_scope_status(inner), ot_scope_message(inner));
    ot_scope_close(inner);
  }
  static uint8_t pixels[SIDE * SIDE];
  ot_tensor *shades = ot_round(s, ot_multiply(s, plates[step % 2], ot_scalar(s, 255)));
  if (ot_to_host(s, ot_cast(s, shades, OT_U8), pixels, sizeof pixels) != OT_OK)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  ot_status status = ot_scope_close(s);
  ot_queue_close(q);
  return status != OT_OK || !write_picture(argv[1], pixels, SIDE);
}
