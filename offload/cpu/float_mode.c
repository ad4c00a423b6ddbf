#include "cpu/float_mode.h"

static _Thread_local float_state callers;
static _Thread_local int depth;

float_state take_float_state(void) {
  float_state state = {.raised = fetestexcept(FE_ALL_EXCEPT)};
  fegetmode(&state.mode);
  fesetmode(FE_DFL_MODE);
  return state;
}

/* The flags go first: the x87 would trap on one that is raised. */
void restore_float_state(const float_state *state) {
  int ours = fetestexcept(FE_ALL_EXCEPT) & ~state->raised;
  if (ours)
    feclearexcept(ours);
  fesetmode(&state->mode);
}

int enter_default_floats(void) {
  if (!depth)
    callers = take_float_state();
  return depth++;
}

void leave_default_floats(const int *entered) {
  if (!(depth = *entered))
    restore_float_state(&callers);
}

bool caller_has_default_floats(void) {
  /* The low bits of MXCSR are its flags. */
  femode_t standard;
  fegetmode(&standard);
  return standard.__control_word == callers.mode.__control_word &&
         standard.__mxcsr >> 6 == callers.mode.__mxcsr >> 6;
}

int enter_callers_floats(void) {
  int entered = depth;
  if (entered)
    leave_default_floats(&(int){0});
  return entered;
}

void leave_callers_floats(int entered) {
  if (entered)
    enter_default_floats();
  depth = entered;
}
