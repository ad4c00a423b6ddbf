/* Queues launches and copies on a stream of NVIDIA's driver, in the primary context. */
#pragma once

#include "stream.h"

bool cuda_backend_open(stream *s, int ordinal, failure *error);
