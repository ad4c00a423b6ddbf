/* A step that is recorded once and replayed many times, with almost no work on the host. */
#ifndef OMPTENSOR_RECORD_H
#define OMPTENSOR_RECORD_H

#include <omptensor/types.h>

OT_BEGIN_C

typedef struct ot_recording ot_recording;
/* It reads tensors that were made outside it, and leaves its results in them with ot_assign or
   ot_assign_all. */
typedef ot_status ot_step_function(ot_scope *s, void *context);

/* Runs `step` once, in a scope of its own, and keeps its launches and their temporaries. The
   tensors from outside are evaluated first, and held. ot_from_host is recorded by value. The step
   may not read a value to the host, load a file, wrap or export memory, or draw random numbers but
   with the calls that end in _at. Returns NULL on an error, which is the step's own if it has one.
 */
ot_recording *ot_record(ot_scope *s, ot_step_function *step, void *context);
/* Does what `count` more calls of the step would, with the scalars that it had. It is a write to
   the step's destinations (see ot_assign). */
ot_status ot_replay(ot_scope *s, ot_recording *recording, int64_t count);
/* Takes NULL. It waits for the replays that are under way. */
void ot_recording_release(ot_recording *recording);

OT_END_C

#endif
