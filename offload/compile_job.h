/* The making of one kernel: from its IR to code that is loaded, and to the files of a dump. */
#pragma once

#include "compiler_process.h"
#include "kernel_cache.h"

/* The first line of a kernel's IR, from which omptensor-compile can repeat the compile. */
#define IR_HEADING "; omptensor kernel: threads %d, min_teams %d, plan_bytes %zu, name "

typedef struct compile_job {
  TAILQ_ENTRY(compile_job) in_queue;
  specialised_kernel *kernel;
  kernel_options options;
  char *ir;
  size_t ir_bytes;
  char *library_path; /* read here, since a worker's getenv could race with the program's setenv */
  char *dump_stem;    /* the dump's path without its ending, or NULL */
  compiled_code result;
} compile_job;

/* Prints the IR, and dumps it if the stream asks for that. NULL on failure. */
compile_job *prepare_job(const stream *s, const kernel_request *r, specialised_kernel *k,
                         failure *error);
/* Compiles in a process that has been started, and fills in the kernel's `loaded`. */
bool run_job(compile_job *job, compiler_process *compiler, failure *error);
void free_job(compile_job *job);
