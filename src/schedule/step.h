/* Records a step, and replays it: see ot_record. */
#pragma once

#include "graph/recording.h"
#include "graph/tensor.h"

/* From now on the queue's launches are recorded. NULL on failure. */
ot_recording *begin_step(ot_queue *q, failure *error);
/* Ends that. It frees the recording and gives false, unless `has_run` and all is well. */
bool end_step(ot_recording *r, bool has_run, failure *error);
bool replay_step(ot_recording *r, int64_t count, failure *error);
void free_recording(ot_recording *r);

/* Evaluates an operand from outside the step, unrecorded, and makes the recording hold it. */
bool hold_for_step(const ot_tensor *x, failure *error);
/* It follows that, for a destination. Outside a step it does nothing. */
void note_step_writes(storage *st);
/* Fills an allocated storage from the host. A step is recorded as doing so from a copy. */
bool upload_storage(storage *st, const void *data, failure *error);
