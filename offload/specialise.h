/* Kernels that are compiled at run time, and the policy of when to compile them and when to wait.
   They are shared by all streams of a device. */
#pragma once

#include "stream.h"

#include <stdio.h>

/* The IR has no triple or data layout. It declares what it calls in the bitcode, defines what the
   bitcode leaves extern, and defines `void @run_tile(ptr %plan, i32 %tile)`. */
typedef struct {
  const void *key; /* equal keys mean equal IR, threads and plan_bytes */
  size_t key_bytes;
  /* Called on this thread, and only when a compile starts. */
  void (*print_ir)(const void *context, FILE *ir);
  /* If set, writes words that tell the kernel from others of its name in a profiler. */
  void (*print_label)(const void *context, char *text, size_t size);
  const void *context;
  const char *name; /* for the trace, dumps and the kernel's symbol */
  int threads;
  int min_teams; /* that should fit a multiprocessor; 0 for no hint */
  size_t plan_bytes;
  double prebuilt_seconds; /* an estimate of this launch in the prebuilt form */
  double compile_seconds;  /* and of the compile */
  bool prebuilt_is_fast;   /* only OMPTENSOR_COMPILE=always compiles these */
  bool is_trial;           /* see trust.h */
  /* If set, it is called before a compile starts, and may itself find a kernel. */
  void (*before_compile)(stream *s);
} kernel_request;

typedef struct specialised_kernel specialised_kernel;

/* False, with a short static reason, if the prebuilt form must always run on this stream. Under
   OMPTENSOR_COMPILE=always it is true, so that find_specialised reports the obstacle. */
bool can_specialise(const stream *s, const char **why);

/* Sets *found to the kernel, or to NULL and *why to a short static reason for the trace. False only
   on an error. */
bool find_specialised(stream *s, const kernel_request *r, specialised_kernel **found,
                      const char **why, failure *error);

/* One of these must follow each find that gave a kernel. The second is as stream_launch. */
void release_specialised(specialised_kernel *k);
bool launch_specialised(stream *s, specialised_kernel *k, int64_t tiles, const void *plan,
                        const char *detail, failure *error);
