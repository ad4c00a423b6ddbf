/* The CPU's threads. They come from the OpenMP runtime that the process has, so that only one set
   of them ever spins: the program's own, else the one that CBLAS will load, else LLVM's libomp. */
#pragma once

/* Calls `work` once on each thread, this one among them, and returns after all have. It gets
   the default floating-point mode. */
void run_on_threads(void (*work)(void *context), void *context);
/* The path of the runtime. NULL if there is none, and the caller's thread does all. */
const char *threads_runtime(void);

/* For work that calls a library which starts OpenMP threads. They get the default floating-point
   mode. In a forked process GCC's runtime would wait for ever for its parent's threads, so there
   the library gets one. */
void run_threaded_library(void (*work)(void *context), void *context);
