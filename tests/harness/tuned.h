/* The thresholds of the device under test, so that cases can lie on both sides of each. */
#pragma once

#include "kernel_shapes.h"
#include "tuning.h"

tuning tuned(void);
