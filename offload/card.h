/* A GPU, as its driver tells of it. */
#pragma once

#include "driver.h"
#include "images.h"
#include "tuning.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

enum { MAX_CARDS = 64, REASON_BYTES = 400 };

/* Whether the run-time compiler's kernels have been seen to work on a card. */
typedef enum { COMPILER_UNTRIED, COMPILER_TRUSTED, COMPILER_DISTRUSTED } compiler_trust;

typedef struct card {
  const driver *driver; /* NULL if it did not start */
  int vendor, ordinal;
  resources resources;
  bool is_integrated;
  char name[160];
  char arch[16];               /* what the run-time compiler makes code for */
  int image;                   /* as for image_of */
  char obstacle[REASON_BYTES]; /* why it never will open, and the cure; else "" */

  /* Set by the first stream that opens. */
  atomic_bool is_open;
  char last_failure[REASON_BYTES];
  void *context;
  uint64_t owner; /* see owner_of */
  bool has_gemm_override;
  int team_shared_bytes;

  void *modules[MAX_BINARIES];
  _Atomic compiler_trust trust;
  char why_distrusted[REASON_BYTES];
  /* In libomptarget. */
  bool has_omp_device, has_registered_images;
  int omp_device;
} card;

/* Every call of the driver on a card goes between these two, which keep the caller's current one.
 */
static inline int enter_card(const card *c) { return c->driver->enter(c); }
static inline void leave_card(const card *c, int entered) { c->driver->leave(c, entered); }

/* The cards that the machine has, whether or not the library can use them. */
typedef struct {
  card cards[MAX_CARDS];
  int count;
  pid_t process; /* that started the drivers */
} survey;

/* A full survey overwrites its last card. */
static inline card *add_card(survey *found, int vendor) {
  found->count += found->count < MAX_CARDS;
  card *added = &found->cards[found->count - 1];
  added->vendor = vendor;
  *added->obstacle = '\0';
  return added;
}

#define SET_OBSTACLE(c, ...) snprintf((c)->obstacle, sizeof(c)->obstacle, __VA_ARGS__)

/* Each starts its driver, touches no card, and appends to `found`. `root` is put before the paths
   under /dev and /sys. */
void survey_nvidia(survey *found, const char *root);
void survey_amd(survey *found, const char *root);

/* For those two. It is 0 if the driver refuses. */
int attribute_of(const card *c, int attribute);
/* A batch system hides the cards from a job that asked for none. */
bool hides_all_cards(const char *variable);
bool is_accessible(const char *root, const char *path, int mode);
