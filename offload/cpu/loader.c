#include "cpu/loader.h"
#include "compiler_process.h"
#include "cpu/host_teams.h"
#include "libraries.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PATH_BYTES = 192 };

/* dlopen answers a name that it has seen with the old object. Spelling a serial number into the
   path, in steps that lead nowhere, saves keeping a descriptor open for each kernel. */
static void spell_new_path(char path[PATH_BYTES], int file) {
  static uint64_t serial; /* under fork_guard */
  char *end = spell_descriptor_folder(path);
  for (uint64_t bits = ++serial; bits; bits >>= 1)
    end = stpcpy(end, bits & 1 ? "./" : "/");
  snprintf(end, (size_t)(path + PATH_BYTES - end), "%d", file);
}

static bool open_object(int file, const char *symbol, loaded_kernel *k, failure *error) {
  char path[PATH_BYTES];
  spell_new_path(path, file);
  errno = 0;
  k->module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (k->module && (k->function = dlsym(k->module, symbol)))
    return true;
  ot_status status = errno == ENOMEM || errno == EMFILE ? OT_OUT_OF_MEMORY : OT_BAD_ARGUMENT;
  const char *cause = dlerror();
  record_failure(error, status, "the kernel does not load: %s", cause ? cause : "no memory");
  if (k->module)
    dlclose(k->module);
  return false;
}

static bool load(struct card *c, const char *code, size_t bytes, const char *symbol,
                 loaded_kernel *k, failure *error) {
  (void)c;
  pthread_mutex_lock(&fork_guard);
  int file = memfd_create(symbol, MFD_CLOEXEC);
  bool loaded = file >= 0 && write(file, code, bytes) == (ssize_t)bytes
                    ? open_object(file, symbol, k, error)
                    : fail(error, OT_OUT_OF_MEMORY, "the host has no room for a kernel");
  if (file >= 0)
    close(file);
  pthread_mutex_unlock(&fork_guard);
  return loaded;
}

static void unload(struct card *c, const loaded_kernel *k) {
  (void)c;
  pthread_mutex_lock(&fork_guard);
  dlclose(k->module);
  pthread_mutex_unlock(&fork_guard);
}

typedef struct {
  void (*entry)(const void *plan, uint32_t tile);
  const void *plan;
} kernel_call;

/* UBSan would read a signature from before the entry, which has none. */
__attribute__((no_sanitize("function"))) static void run_team(int32_t *global_thread,
                                                              int32_t *bound_thread,
                                                              const void *argument,
                                                              uintptr_t first_tile) {
  (void)global_thread, (void)bound_thread;
  const kernel_call *call = argument;
  call->entry(call->plan, (uint32_t)first_tile + host_team());
}

static void launch(stream *s, const loaded_kernel *k, const void *plan, uint32_t first_tile,
                   int teams) {
  (void)s;
  kernel_call call = {.plan = plan};
  *(void **)&call.entry = k->function;
  run_teams_on_host(run_team, &call, first_tile, (uint32_t)teams, (uint32_t)k->threads);
}

const kernel_loader cpu_loader = {load, unload, launch};
