/* Links objects with lld, through files that are only in memory. */
#include "compiler.h"
#include "embed.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* compiler-rt's, which the prebuilt kernels use: libgcc lacks some and rounds others its own way.
 */
EMBED(builtins, BUILTINS_ARCHIVE);

enum { MAX_ARGUMENTS = 16 };

typedef struct {
  int descriptor;
  char path[32];
} memory_file;

static memory_file open_memory_file(const char *data, size_t bytes) {
  memory_file file = {.descriptor = memfd_create("link", 0)};
  if (file.descriptor < 0 || write(file.descriptor, data, bytes) != (ssize_t)bytes)
    give_up("the compiler cannot make a file in memory");
  snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
  return file;
}

/* Takes over the object. `further` ends with NULL. */
static LLVMMemoryBufferRef link_with(LLVMMemoryBufferRef object, const char *const *further) {
  memory_file input = open_memory_file(LLVMGetBufferStart(object), LLVMGetBufferSize(object));
  memory_file output = open_memory_file("", 0);
  LLVMDisposeMemoryBuffer(object);
  /* lld would write any other output under a temporary name first. */
  dup2(output.descriptor, STDOUT_FILENO);
  const char *arguments[MAX_ARGUMENTS] = {"ld.lld", "-shared", "--threads=1",
                                          "-o",     "-",       input.path};
  size_t count = 0;
  while (arguments[count])
    count++;
  while (*further)
    arguments[count++] = *further++;
  char message[320], *problem;
  if (!run_lld(arguments, count, message, sizeof message))
    give_up("the link failed: %s", message);
  LLVMMemoryBufferRef linked;
  if (LLVMCreateMemoryBufferWithContentsOfFile(output.path, &linked, &problem))
    give_up("the link's output cannot be read: %s", problem);
  close(input.descriptor);
  close(output.descriptor);
  return linked;
}

LLVMMemoryBufferRef link_code_object(LLVMMemoryBufferRef object) {
  return link_with(object, (const char *const[]){"--no-undefined", NULL});
}

static const char *path_of_library(const char *soname) {
  void *library = dlopen(soname, RTLD_LAZY);
  struct link_map *map;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map))
    give_up("%s", dlerror());
  return map->l_name;
}

/* Without the real libm, calls would bind to the oldest version of each function. Symbols may stay
   undefined, for the lane emulator's sake: loading finds them or fails. */
LLVMMemoryBufferRef link_shared_object(LLVMMemoryBufferRef object) {
  static memory_file archive;
  if (!*archive.path)
    archive = open_memory_file(builtins, (size_t)(builtins_end - builtins));
  return link_with(object,
                   (const char *const[]){"-Bsymbolic", "--as-needed", path_of_library(LIBM_SO),
                                         path_of_library(LIBC_SO), archive.path, NULL});
}
