/* The usable GPUs: those that libomptarget offers and the probe kernel confirms. */
#pragma once

#include "failure.h"

typedef struct {
  int omp_device;
  int vendor;
  int cuda_ordinal; /* -1 on another vendor's card */
  unsigned wave;
  int pipeline_teams; /* 0 if its image has no pipeline */
  char name[128];
} gpu;

/* True for one that is present and unusable, too. */
bool machine_has_gpu(void);
/* NULL, with the cause and the cure, when there is no such usable GPU. */
const gpu *find_gpu(long index, failure *error);
