/* The library computes in IEEE's default mode, whatever traps, rounding or flushing of subnormals
   its caller has set. It leaves the mode and the flags as they were. */
#pragma once

#include <fenv.h>
#include <stdbool.h>

typedef struct {
  femode_t mode;
  int raised;
} float_state;

/* These nest. */
int enter_default_floats(void);
void leave_default_floats(const int *entered);
/* Holds until the end of the block. */
#define USE_DEFAULT_FLOATS                                                                         \
  __attribute__((cleanup(leave_default_floats), unused)) int default_floats = enter_default_floats()

/* Inside such a block: whether the caller's mode is the default too. */
bool caller_has_default_floats(void);

/* Code that is the caller's, or that may start threads for it, goes between these two. */
int enter_callers_floats(void);
void leave_callers_floats(int entered);

/* For a thread that is lent to us. The first sets the default mode. */
float_state take_float_state(void);
void restore_float_state(const float_state *state);
