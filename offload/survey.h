/* The GPUs that the machine has, as their drivers tell it, whether or not the library can use them.
 */
#pragma once

#include <stdbool.h>

enum { MAX_GPUS = 64 };

typedef struct {
  int vendor;
  char name[128];
  char obstacle[320]; /* a known cause that makes it unusable, and the cure; else "" */
} card;

typedef struct {
  card cards[MAX_GPUS];
  int count;
} survey;

/* Both append to `found`. `root` is put before the paths under /dev and /sys. */
void survey_nvidia(survey *found, const char *root);
void survey_amd(survey *found, const char *root);
