/* The threads that run compile jobs, each with a compiler of its own. They start on need, and end
   when idle and at exit. */
#pragma once

#include "compile_job.h"

/* Call it before cache_lock or fork_guard is first taken. */
void prepare_workers(void);
/* Why the compiler never will start; NULL until that has been seen. */
const char *missing_compiler(void);
/* Exit handlers run newest first, so call this after loading a library that a worker will run. */
void stop_workers_at_exit(void);

/* The rest need cache_lock. */

/* Whether so many jobs wait that one which nobody needs should not be added. */
bool workers_are_swamped(void);
/* Takes over the job, also on failure. Its kernel is KERNEL_COMPILING until it ends. */
bool submit_job(compile_job *job, failure *error);
/* Puts the kernel's job first, and waits for its end. `seconds` may be INFINITY. */
void await_kernel(const specialised_kernel *k, double seconds);
