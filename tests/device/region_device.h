#pragma once

#include "harness/harness.h"

/* For a `device` clause, which would take -1 for the host, and run a GPU's test there. */
static inline int region_device(void) {
  int device = ot_queue_omp_device(q);
  if (device < 0)
    fail_case("this program's regions cannot run on %s", ot_queue_device_name(q));
  return device;
}
