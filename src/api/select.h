#pragma once

#include "api/composite.h"

/* The row-major positions of the elements of a mask that are true, as i32 where that holds them. It
   waits. It takes NULL, from an earlier failure. */
ot_tensor *true_positions(ot_scope *s, ot_tensor *mask);
