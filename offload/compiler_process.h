/* A compiler's process, as the library sees it. One thread uses each. */
#pragma once

#include "compiler/protocol.h"
#include "embedded.h"
#include "failure.h"

#include <pthread.h>
#include <sys/types.h>

/* Held while a fork would be unsafe: a socket is not yet recorded, or an object is half loaded. */
extern pthread_mutex_t fork_guard;

typedef struct {
  pid_t pid;  /* 0 when none runs */
  int socket; /* both change under fork_guard */
} compiler_process;

typedef struct {
  char *code; /* PTX or a linked object, then a zero byte; it holds the assembly too */
  const char *assembly;
  size_t code_bytes, assembly_bytes;
} compiled_code;

/* "cpu", or a GPU's. NULL if the library has none for it. */
const embedded_file *bitcode_for(const char *arch);
enum { MAX_KERNEL_NAME = sizeof((kernel_options){0}.symbol) - sizeof "omptensor_" };
kernel_options name_kernel(const char *arch, const char *name);

/* Does nothing if it runs. `library_path` is its LD_LIBRARY_PATH, or NULL. OT_NO_DEVICE means that
   it never will start. */
bool start_compiler(compiler_process *p, const char *library_path, failure *error);
/* The caller frees result->code, also on failure, after which the process has ended. */
bool run_compiler(compiler_process *p, const kernel_options *options, const char *ir,
                  size_t ir_bytes, compiled_code *result, failure *error);
void end_compiler(compiler_process *p);

/* Compiles an empty kernel in a process of its own, on the first call. NULL if that worked, and
   else why not. */
const char *try_compiler(void);

/* From another thread: makes a compile fail at once. */
void interrupt_compiler(const compiler_process *p);
/* In a forked process: lets go of the parent's compiler. */
void disown_compiler(compiler_process *p);
