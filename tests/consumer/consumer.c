/* A user's program, valid as C and as C++, with or without OpenMP of its own. */
#include <omptensor/omptensor.h>
#include <stdio.h>

enum { ROWS = 300000 };
static int32_t left[ROWS], joined[ROWS][2];

int main(void) {
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int i = 0; i < ROWS; i++)
    left[i] = i;
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  int rows = ROWS;
  ot_tensor *x = ot_from_host(s, left, OT_I32, OT_LIST(rows));
  ot_to_host(s, ot_pack(s, OT_TENSORS(x, ot_negative(s, x)), -1), joined, sizeof joined);
  printf("%s%s\n", ot_queue_device_name(q), ot_scope_message(s));
  int wrong = ot_scope_close(s) != OT_OK;
  ot_queue_close(q);
  for (int i = 0; i < ROWS; i++)
    wrong |= joined[i][0] != i || joined[i][1] != -i;
  return wrong;
}
