/* Requests for the kernel of shell_bitcode.c. */
#pragma once

#include "specialise.h"
#include "test_plan.h"

#undef fail /* cmocka has its own */
#include "harness/asserts.h"

typedef struct {
  int serial;  /* makes the key new */
  int steps;   /* of x * scale + 1 */
  int sines;   /* after each step; thousands take a long time to compile */
  int mistake; /* one of those below */
} formula;

enum { BAD_SYNTAX = 1, UNKNOWN_OP, WRONG_TYPE, NO_STEPS };

/* How many formulas have been printed, and so how many compiles have started. */
extern _Atomic int printed_count;

formula new_formula(int steps);
/* For a launch of no time. */
kernel_request request_for(const formula *f);
/* On the CPU, in this mode. */
void open_stream(stream *s, const char *mode);
double seconds_now(void);
