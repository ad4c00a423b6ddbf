#include "backend.h"
#include "cpu/loader.h"
#include "kernel_shapes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static void *allocate(stream *s, size_t bytes) {
  (void)s;
  bool huge = bytes >= 2 * (size_t)HUGE_PAGE;
  void *data;
  if (posix_memalign(&data, huge ? HUGE_PAGE : CPU_CACHE_LINE, bytes))
    return NULL;
  if (huge)
    madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

static void release(stream *s, void *data) {
  (void)s;
  free(data);
}

static void copy(stream *s, void *to, const void *from, size_t bytes) {
  (void)s;
  memmove(to, from, bytes);
}

static void nothing(stream *s) { (void)s; }

const backend cpu_backend = {.close = nothing,
                             .allocate = allocate,
                             .release = release,
                             .upload = copy,
                             .download = copy,
                             .wait = nothing,
                             .loader = &cpu_loader};
