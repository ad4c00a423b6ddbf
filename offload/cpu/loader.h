/* Loads a shared object from memory, and runs its kernel on the host's teams. */
#pragma once

#include "backend.h"

extern const kernel_loader cpu_loader;
