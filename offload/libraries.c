#include "libraries.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* There a library would bring a second C library, which crashes as it starts a thread. */
void *open_library(const char *name) {
  return dlsym(RTLD_DEFAULT, "dlopen") ? dlopen(name, RTLD_NOW | RTLD_LOCAL) : NULL;
}

typedef struct {
  const char *prefix;
  char path[PATH_MAX];
} library_search;

static int match_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  library_search *search = context;
  return !strncmp(basename(library->dlpi_name), search->prefix, strlen(search->prefix)) &&
         snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
}

void *loaded_library(const char *prefix) {
  library_search search = {.prefix = prefix};
  return dl_iterate_phdr(match_library, &search) ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD)
                                                 : NULL;
}

void *open_library_in(const char *root, const char *separator, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s%s%s", root, separator, name);
  return open_library(path);
}

int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

char *spell_descriptor_folder(char path[DESCRIPTOR_FOLDER_BYTES]) {
  /* getpid would be wrong where /proc is that of another namespace. */
  char process[16];
  ssize_t length = readlink("/proc/self", process, sizeof process - 1);
  process[length < 0 ? 0 : length] = '\0';
  return path + snprintf(path, DESCRIPTOR_FOLDER_BYTES, "/proc/self/task/%s/fd/", process);
}

/* The descriptor stays open, since the loader knows the library by its name. */
void *open_embedded_library(const embedded_file *file) {
  static _Atomic int kept = -1;
  ssize_t bytes = file->end - file->begin;
  int own = -1, none = -1;
  if (bytes && kept < 0)
    own = above_standard_streams(memfd_create("omptensor-library", MFD_CLOEXEC));
  if (own >= 0 && (write(own, file->begin, (size_t)bytes) != bytes ||
                   !atomic_compare_exchange_strong(&kept, &none, own)))
    close(own);
  char path[DESCRIPTOR_FOLDER_BYTES + 16];
  snprintf(spell_descriptor_folder(path), 16, "%d", kept);
  return kept < 0 ? NULL : open_library(path);
}

static bool holds(const char *folder, const char *name, char found[PATH_MAX]) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return !access(path, R_OK) && snprintf(found, PATH_MAX, "%s", folder);
}

/* Sets `found` if the library is on the program's LD_LIBRARY_PATH or run path, or in the system's
   folders. A plain dlopen from a shared library would miss the run path. False if the host is out
   of memory. */
static bool search_programs_path(const char *soname, char found[PATH_MAX]) {
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_serinfo size, *path;
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) || !(path = malloc(size.dls_size)))
    return false;
  *path = size;
  dlinfo(program, RTLD_DI_SERINFO, path);
  for (unsigned i = 0; i < path->dls_cnt && !holds(path->dls_serpath[i].dls_name, soname, found);
       i++) {
  }
  free(path);
  return true;
}

static bool is_in_named_folder(const char *soname, char found[PATH_MAX]) {
  const char *named = getenv("OMPTENSOR_LLVM");
  return named && *named && holds(named, soname, found);
}

void *open_llvm_library(const char *soname) {
  char folder[PATH_MAX] = OMPTENSOR_LLVM_LIBDIR;
  void *library = dlopen(soname, RTLD_NOW | RTLD_NOLOAD);
  if (library)
    return library;
  if (!is_in_named_folder(soname, folder))
    search_programs_path(soname, folder);
  return open_library_in(folder, "/", soname);
}

/* The rest of the program's run path stays out, since it may hold an older libstdc++. An empty
   entry would mean the working folder. */
char *llvm_search_path(void) {
  char named[PATH_MAX], other[PATH_MAX] = OMPTENSOR_LLVM_LIBDIR, *joined;
  const char *inherited = getenv("LD_LIBRARY_PATH");
  bool has_named = is_in_named_folder(OMPTENSOR_LIBLLVM, named), inherits = inherited && *inherited;
  if (!search_programs_path(OMPTENSOR_LIBLLVM, other))
    return NULL;
  return asprintf(&joined, "%s%s%s%s%s", has_named ? named : "", has_named ? ":" : "",
                  inherits ? inherited : "", inherits ? ":" : "", other) < 0
             ? NULL
             : joined;
}
