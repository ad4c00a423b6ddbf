/* Sharing tensors with other libraries through DLPack 1, with no copy. Include <dlpack/dlpack.h> to
   look inside the struct; this header does not need it. */
#ifndef OMPTENSOR_DLPACK_H
#define OMPTENSOR_DLPACK_H

#include <omptensor/types.h>

OT_BEGIN_C

struct DLManagedTensorVersioned;

/* The queue's DLDeviceType and device number. */
ot_status ot_queue_dlpack_device(const ot_queue *q, int32_t *type, int32_t *id);
/* The N of the "gpu:N" that can address memory of that DLDeviceType and number, or -1. */
int64_t ot_dlpack_gpu(int32_t type, int32_t id);
/* The CUstream or hipStream_t that a producer must make wait for its work before ot_from_dlpack;
   NULL on the CPU. On AMD, and with stock launches, ot_from_dlpack also waits for the whole
   device. */
void *ot_queue_stream(const ot_queue *q);

/* Takes over `managed`, which must be on the queue's device, even if the call fails. Its deleter
   runs once no tensor or kernel needs the memory, at the end of the call that finds so, and at the
   latest in ot_queue_wait or ot_queue_close. It may call the library, but must not release or write
   that call's operands, or close its scope. Call ot_queue_wait or ot_queue_hand_to before the
   producer changes the memory. */
ot_tensor *ot_from_dlpack(ot_scope *s, struct DLManagedTensorVersioned *managed);

/* Evaluates `x` and waits, as ot_data does with these flags, so any stream may use it. It is marked
   read-only unless OT_WRITE is given. Its deleter may run on any thread, and after the queue has
   closed. From now on ot_queue_wait treats its memory as wrapped. Memory from ot_wrap stays the
   caller's to keep alive. With OT_NO_WAIT it still waits for a take whose indices are unchecked,
   since the consumer could not be told later. */
struct DLManagedTensorVersioned *ot_to_dlpack(ot_scope *s, ot_tensor *x, uint32_t flags);

/* 1 if the memory of `x` was imported or has been exported; else 0. */
int32_t ot_is_shared(const ot_tensor *x);

OT_END_C

#endif
