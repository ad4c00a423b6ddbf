#include "cpu/blas_library.h"
#include "libraries.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* OpenBLAS's buffer, with the stack and the heap of the thread that uses it; and its code. */
static const size_t CALLER_BYTES = (size_t)208 << 20, LIBRARY_BYTES = (size_t)64 << 20;
/* The fewest buffers that any OpenBLAS has are 50. */
enum { FEWEST_CALLERS = 24, MOST_CALLERS = 1024 };

static cblas_functions functions;
static atomic_bool is_loaded, is_missing;
static int max_callers;
static sem_t free_places;

static bool has_room(size_t bytes) {
  void *trial =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && !munmap(trial, bytes);
}

static int64_t thread_count(void) {
  const char *asked = getenv("OMP_NUM_THREADS");
  cpu_set_t cores;
  int64_t count = asked ? strtol(asked, NULL, 10) : 0;
  if (count <= 0)
    count = sched_getaffinity(0, sizeof cores, &cores) ? MOST_CALLERS : CPU_COUNT(&cores);
  return count < MOST_CALLERS ? count : MOST_CALLERS;
}

/* OpenBLAS has two buffers for each thread that it is built for, and its own threads hold half. The
   program may be calling it too. */
static int most_callers(void *library) {
  static const char key[] = "MAX_THREADS=";
  const char *(*describe)(void);
  if (!(*(void **)&describe = dlsym(library, "openblas_get_config")))
    return MOST_CALLERS;
  const char *setting = strstr(describe(), key);
  long most = setting ? strtol(setting + sizeof key - 1, NULL, 10) * 3 / 4 : 0;
  return most > FEWEST_CALLERS ? (int)most : FEWEST_CALLERS;
}

/* The callers' threads are not copied by a fork. */
static void free_all_places(void) { sem_init(&free_places, 0, (unsigned)max_callers); }

static void load(void) {
#ifdef OMPTENSOR_CBLAS
  void *library = open_library(OMPTENSOR_CBLAS);
#else
  void *library = NULL;
#endif
#ifdef OMPTENSOR_CBLAS_PATH
  library = library ? library : open_library(OMPTENSOR_CBLAS_PATH);
#endif
#define LOAD(name) (*(void **)&functions.name = dlsym(library, "cblas_" #name))
  if (!(library && LOAD(sgemm) && LOAD(dgemm) && LOAD(cgemm) && LOAD(zgemm) && LOAD(sgemv) &&
        LOAD(dgemv) && LOAD(cgemv) && LOAD(zgemv))) {
    is_missing = true;
    return;
  }
  max_callers = most_callers(functions.library = library);
  free_all_places();
  pthread_atfork(NULL, NULL, free_all_places);
  is_loaded = true;
}

/* It takes a buffer for each of its threads as it loads. */
bool has_room_for_blas(void) {
  return has_room(LIBRARY_BYTES + (size_t)thread_count() * CALLER_BYTES);
}

const cblas_functions *open_cblas(void) {
  static pthread_once_t tried = PTHREAD_ONCE_INIT;
  if (!is_loaded && !is_missing && has_room_for_blas())
    pthread_once(&tried, load);
  return is_loaded ? &functions : NULL;
}

bool cblas_has_room(int64_t callers) {
  int64_t threads = callers > 1 ? thread_count() : 1;
  callers = callers < threads ? callers : threads;
  return has_room((size_t)(callers < max_callers ? callers : max_callers) * CALLER_BYTES);
}

bool become_cblas_caller(bool may_wait) {
  while (may_wait && sem_wait(&free_places)) {
  }
  return may_wait || !sem_trywait(&free_places);
}

void cease_cblas_caller(void) { sem_post(&free_places); }
