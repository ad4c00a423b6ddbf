/* Keeps pending work from holding much more memory than its results would. */
#pragma once

#include "graph/queue.h"

/* Evaluates the results that pin more than twice their own size. If that fails they stay pending,
   for whoever reads them to find out. The caller defers the callbacks. */
void relieve_pins(ot_queue *q);
