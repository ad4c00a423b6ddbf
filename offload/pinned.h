/* Host memory that a stream's device can reach. It does not depend on the stream. */
#pragma once

#include "stream.h"

void *allocate_pinned(const stream *s, size_t bytes, failure *error);
void release_pinned(void *data);
