/* Copies between the host and a card, through pinned memory. Each returns a result of the driver's,
   and needs the card entered. */
#pragma once

#include "driver.h"

enum { PINNED_BYTES = 8 << 20, UNPINNED_BYTES = 64 << 10, SMALL_DOWNLOAD_BYTES = 4 << 10 };
/* The host fills one of two stages while the other travels. */
enum { STAGE_BYTES = PINNED_BYTES / 2 - SMALL_DOWNLOAD_BYTES };

typedef struct {
  const driver *driver;
  void *stream;
  char *pinned; /* from the first copy that needs it */
  void *stage_done[2];
  size_t stage, used; /* where the next upload goes */
  char unpinned[UNPINNED_BYTES];
  void *arrivals; /* pinned, for small downloads */
} staging;

/* `from` may be reused on return. It waits only if both stages are in flight. */
int staged_upload(staging *st, char *to, const char *from, size_t bytes);
/* Waits for the stream. */
int staged_download(staging *st, char *to, const char *from, size_t bytes);
/* Sets `arrival` to NULL if it does not take this one. */
int start_small_download(staging *st, const char *from, size_t bytes, const void **arrival);
void close_staging(staging *st);
