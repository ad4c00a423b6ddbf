#pragma once

#include <stdbool.h>

enum { MAX_THREADS = 256, POISON = 0xff };

/* For a new team: what the last one left in flight never arrives. */
void reset_copies(bool ignores_waits);
