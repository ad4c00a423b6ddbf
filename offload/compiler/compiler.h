/* The parts of the compiler: a program of its own, since LLVM ends its process on any trouble. */
#pragma once

#include "cxx_calls.h"
#include "protocol.h"

#include <llvm-c/Core.h>
#include <stdio.h>

/* Tells the library why the kernel failed, and ends the process. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

typedef struct {
  const char *pipeline;
  const char *const *llvm_options; /* ends with NULL */
  const char *features;
  bool is_gpu;
  /* Prints the IR of the kernel's entry, which calls run_tile. */
  void (*print_entry)(FILE *ir, const kernel_options *options);
  /* Mends what vendor-neutral IR cannot say. May be NULL. */
  void (*adapt)(LLVMModuleRef module);
  /* Works on the optimised module. May be NULL. */
  void (*refine)(LLVMModuleRef module);
  bool loads_assembly; /* and else an object */
  /* Turns that into what can be loaded, and takes it over. */
  LLVMMemoryBufferRef (*finish)(LLVMMemoryBufferRef emitted);
} target;

/* Starts LLVM's back end for it too. */
const target *target_of(const char *arch);

typedef struct {
  LLVMMemoryBufferRef code, assembly; /* the assembly is NULL unless it is wanted */
} compiled;

/* Takes over `bitcode`. */
compiled compile(const kernel_options *options, LLVMMemoryBufferRef bitcode, const char *ir);

void pool_double_literals(LLVMModuleRef module);

LLVMMemoryBufferRef narrow_stores(LLVMMemoryBufferRef ptx);
LLVMMemoryBufferRef link_code_object(LLVMMemoryBufferRef object);
LLVMMemoryBufferRef link_shared_object(LLVMMemoryBufferRef object);
