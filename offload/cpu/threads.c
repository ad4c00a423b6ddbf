#include "cpu/threads.h"
#include "cpu/float_mode.h"
#include "libraries.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

/* GCC's entry for a parallel region, which LLVM's and Intel's runtimes have too. */
typedef void parallel_function(void (*work)(void *), void *context, unsigned threads,
                               unsigned flags);
static const char PARALLEL[] = "GOMP_parallel";

static parallel_function *_Atomic parallel;
/* libgomp, once a fork may have taken its threads away. */
static void *forked_runtime;
static _Thread_local void *runtime_at_fork;

static void run_alone(void (*work)(void *), void *context, unsigned threads, unsigned flags) {
  (void)threads, (void)flags;
  work(context);
}

static void *entry_of(void *library) { return library ? dlsym(library, PARALLEL) : NULL; }

static parallel_function *find_runtime(void) {
  parallel_function *known = parallel;
  if (known)
    return known;
  void *entry = forked_runtime ? NULL : dlsym(RTLD_DEFAULT, PARALLEL);
#ifdef OMPTENSOR_CBLAS_OPENMP
  if (!entry && !forked_runtime)
    entry = entry_of(open_library(OMPTENSOR_CBLAS_OPENMP));
#endif
  if (!entry)
    entry = entry_of(open_llvm_library(OMPTENSOR_LIBOMP));
  if (!entry)
    entry = entry_of(open_embedded_library(&embedded.libomp));
  return parallel = entry ? (parallel_function *)entry : run_alone;
}

typedef struct {
  void (*work)(void *context);
  void *context;
} task;

static void run_task(void *context) {
  const task *t = context;
  USE_DEFAULT_FLOATS;
  t->work(t->context);
}

/* A thread that starts here inherits its mode, and may later serve the program. */
static void run_region(void (*work)(void *context), void *context) {
  parallel_function *entry = find_runtime();
  int floats = enter_callers_floats();
  entry(work, context, 0, 0);
  leave_callers_floats(floats);
}

void run_on_threads(void (*work)(void *context), void *context) {
  run_region(run_task, &(task){work, context});
}

const char *threads_runtime(void) {
  parallel_function *entry = find_runtime();
  Dl_info library;
  return entry != run_alone && dladdr((const void *)entry, &library) ? library.dli_fname : NULL;
}

/* The folder has a link for each thread, and two more. */
static void before_fork(void) {
  struct stat threads;
  runtime_at_fork =
      stat("/proc/self/task", &threads) || threads.st_nlink != 3 ? loaded_library("libgomp") : NULL;
}

static void after_fork_in_child(void) {
  if (runtime_at_fork) {
    forked_runtime = runtime_at_fork;
    parallel = NULL;
  }
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, NULL, after_fork_in_child);
}

static void set_forked_threads(int count) {
  ((void (*)(int))dlsym(forked_runtime, "omp_set_num_threads"))(count);
}

static _Thread_local float_state lent_state;
static _Thread_local bool is_lent;

/* The caller's own thread has been dealt with. */
static void borrow_thread(void *callers_flag) {
  if (callers_flag == &is_lent)
    return;
  lent_state = take_float_state();
  is_lent = true;
}

static void return_thread(void *unused) {
  (void)unused;
  if (is_lent)
    restore_float_state(&lent_state);
  is_lent = false;
}

static void run_with_one_thread(void (*work)(void *context), void *context) {
  int before = ((int (*)(void))dlsym(forked_runtime, "omp_get_max_threads"))();
  set_forked_threads(1);
  work(context);
  set_forked_threads(before);
}

/* The runtime's threads have the mode that the program started them with, which is taken to be the
   caller's. */
void run_threaded_library(void (*work)(void *context), void *context) {
  if (forked_runtime) {
    run_with_one_thread(work, context);
  } else if (caller_has_default_floats()) {
    work(context);
  } else {
    run_region(borrow_thread, &is_lent);
    work(context);
    run_region(return_thread, NULL);
  }
}
