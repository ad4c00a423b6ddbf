#include "graph/deep_stack.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { NEEDED_BYTES = 3 << 19, STACK_BYTES = 8 << 20, GUARD_BYTES = 1 << 20 };

/* A coroutine's stack lies outside its thread's, and may be of any size. */
static bool has_room(void) {
  static _Thread_local void *lowest;
  static _Thread_local size_t bytes;
  pthread_attr_t attributes;
  if (!bytes && !pthread_getattr_np(pthread_self(), &attributes)) {
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
  }
  size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
  return left >= NEEDED_BYTES && left < bytes;
}

typedef struct {
  bool (*work)(void *context);
  void *context;
  bool result;
} call;

/* makecontext passes only ints. */
static _Thread_local call *starting;

static void start(void) {
  call *c = starting;
  c->result = c->work(c->context);
}

static bool map_stack(deep_stack *stack) {
  char *memory = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return false;
  mprotect(memory, GUARD_BYTES, PROT_NONE);
  return (stack->memory = memory);
}

__attribute__((noinline)) static bool switch_stacks(const deep_stack *stack, call c) {
  ucontext_t inner, outer;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack->memory + GUARD_BYTES, .ss_size = STACK_BYTES};
  inner.uc_link = &outer;
  makecontext(&inner, start, 0);
  starting = &c;
  swapcontext(&outer, &inner);
  starting = NULL;
  return c.result;
}

bool run_on_deep_stack(deep_stack *stack, bool (*work)(void *context), void *context,
                       failure *error) {
  if (has_room())
    return work(context);
  if (!stack->memory && !map_stack(stack))
    return fail_host_memory(error);
  return switch_stacks(stack, (call){work, context, false});
}

void free_deep_stack(deep_stack *stack) {
  if (stack->memory)
    munmap(stack->memory, GUARD_BYTES + STACK_BYTES);
}
