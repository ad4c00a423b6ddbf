/* Queues and scopes. One thread at a time may use a queue and all that belongs to it. */
#ifndef OMPTENSOR_QUEUE_H
#define OMPTENSOR_QUEUE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Opens a device, with an order of work and a memory pool of its own. `device` is "gpu:N", "gpu"
   for the first that opens, "cpu" or "auto"; NULL reads OMPTENSOR_DEVICE, else means "auto", which
   takes the CPU only on a machine with no GPU but an unsupported integrated one. A queue that
   failed to open gives scopes that carry its error. Returns NULL only when the host is out of
   memory. */
ot_queue *ot_queue_open(const char *device);
/* The queue lives on until its last scope and tensor have gone. */
void ot_queue_close(ot_queue *q);
/* Waits for all launched work. Every wrapped buffer is first treated as written (see ot_assign),
   so that the caller may then change or free it. */
ot_status ot_queue_wait(ot_queue *q);
/* Evaluates what ot_queue_wait would, and makes `stream` wait for the queue's work. It is a
   CUstream or a hipStream_t of the queue's GPU, or NULL for the default one. The host does not
   wait, so a bad index is reported only by a later read or ot_queue_wait. A CPU queue ignores the
   stream. */
ot_status ot_queue_hand_to(ot_queue *q, void *stream);
/* Makes the queue's later work wait for all that `stream` has been given. The host does not wait.
 */
ot_status ot_queue_take_from(ot_queue *q, void *stream);
/* Why the queue failed to open, or why the last of the three calls above failed; else "". */
const char *ot_queue_message(const ot_queue *q);
/* The number for a `device` clause; the initial device for a CPU queue. It is -1 for a failed
   queue, and for a GPU that the program's own regions cannot run on: ot_access says why. */
int ot_queue_omp_device(const ot_queue *q);
/* Such as "gpu:0 NVIDIA H100 (sm_90), queued launches" or "cpu"; "" for a failed queue. */
const char *ot_queue_device_name(const ot_queue *q);

/* Caps the device memory that the pool may hold; 0 lifts the cap. */
ot_status ot_queue_limit_memory(ot_queue *q, size_t bytes);
/* Gives the pool's idle memory back to the device. */
ot_status ot_queue_trim(ot_queue *q);

/* Host memory that the scope's device can reach too, so that ot_wrap takes it: for handing data to
   a network or a file. It lasts until it is released, once no work uses it. */
void *ot_pinned_allocate(ot_scope *s, size_t bytes);
void ot_pinned_release(void *data);

typedef int32_t ot_counter;
enum {
  OT_LAUNCHES = 1,
  OT_BYTES_IN_USE = 2,
  OT_BYTES_IDLE = 3,
  OT_PEAK_BYTES_IN_USE = 4,    /* since the queue was opened or last trimmed */
  OT_SPECIALISED_LAUNCHES = 5, /* of kernels that were compiled at run time */
  OT_INTERPRETED_LAUNCHES = 6, /* of fused kernels that ran in the interpreter */
  OT_BYTES_MOVED = 7           /* that launches have read and written, each element once an op */
};
/* -1 for a failed queue or an unknown counter. */
int64_t ot_queue_counter(const ot_queue *q, ot_counter counter);

/* Calls `trace` with a line of text for each launch, at the end of the call that made it; NULL
   stops it. It may call the library, as a DLPack deleter may, and its own launches are not traced.
   With OMPTENSOR_TRACE=1 a new queue prints each line on stderr before the launch. */
typedef void ot_trace_function(void *context, const char *line);
ot_status ot_queue_trace(ot_queue *q, ot_trace_function *trace, void *context);

/* ot_eval, ot_to_host and ot_queue_wait ask `should_stop` between launches, and again and again
   while they wait for a GPU. If it gives nonzero they fail with OT_INTERRUPTED: launched work goes
   on, and the rest stays pending. It must not call the library. NULL stops the asking. */
typedef int32_t ot_interrupt_function(void *context);
ot_status ot_queue_interrupt_when(ot_queue *q, ot_interrupt_function *should_stop, void *context);

/* How many visible GPUs the library has code for. They are numbered in their driver's order,
   NVIDIA's first. Neither this call nor the next touches one. */
int64_t ot_gpu_count(void);
/* Writes, as snprintf does, the images built in, the GPUs found and why any is unusable. Returns
   the length of the whole text. */
int64_t ot_device_report(char *text, size_t size);

/* A scope owns the tensors made in it, and keeps its first error: after one, every call on the
   scope returns NULL or that status. Scopes close in any order. */
ot_scope *ot_scope_open(ot_queue *q);
/* A scope for one turn of a loop, or for a function's temporaries. It starts with the error of
   `parent`, and closing it passes its own error to `parent`. */
ot_scope *ot_scope_open_in(ot_scope *parent);
/* Returns the scope's status. Buffers that it wrapped are treated as in ot_queue_wait. */
ot_status ot_scope_close(ot_scope *s);
/* The queue that it was opened on. It adds no reference. */
ot_queue *ot_scope_queue(const ot_scope *s);
ot_status ot_scope_status(const ot_scope *s);
/* Names the op, the operand and the values at fault; "" with no error. Lives as long as `s`. */
const char *ot_scope_message(const ot_scope *s);
/* Gives the scope an error of your own, unless it has one. Returns its status. */
ot_status ot_scope_fail(ot_scope *s, ot_status status, const char *message);

OT_END_C

#endif
