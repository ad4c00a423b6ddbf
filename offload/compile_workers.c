#include "compile_workers.h"

#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef IDLE_SECONDS
#define IDLE_SECONDS 5
#endif
enum { MAX_WORKERS = 4, MAX_WAITING_JOBS = 256 };

typedef struct {
  bool exists;
  compile_job *job;
  compiler_process compiler;
} worker;

/* All under cache_lock. */
static worker workers[MAX_WORKERS];
static int worker_count, busy_count, waiting_count;
static TAILQ_HEAD(, compile_job) waiting = TAILQ_HEAD_INITIALIZER(waiting);
static pthread_cond_t job_added = PTHREAD_COND_INITIALIZER;
static uint32_t progress; /* counts the jobs and workers that have ended */
static bool is_stopping, stops_at_exit;

static int max_workers;
static failure why_missing;
static atomic_bool is_missing;

const char *missing_compiler(void) { return is_missing ? why_missing.message : NULL; }

bool workers_are_swamped(void) { return waiting_count >= MAX_WAITING_JOBS; }

static struct timespec time_after(double seconds) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  long nanoseconds = t.tv_nsec + (long)(fmin(seconds, 1e9) * 1e9);
  return (struct timespec){t.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

/* A futex, since a condition variable jams if a signal handler calls exit in one of its waiters.
   False once the deadline, which may be NULL, has passed. */
static bool await_progress(const struct timespec *deadline) {
  uint32_t seen = progress;
  pthread_mutex_unlock(&cache_lock);
  bool in_time = !syscall(SYS_futex, &progress, FUTEX_WAIT_BITSET_PRIVATE, seen, deadline, NULL,
                          FUTEX_BITSET_MATCH_ANY) ||
                 errno != ETIMEDOUT;
  pthread_mutex_lock(&cache_lock);
  return in_time;
}

static void announce_progress(void) {
  progress++;
  syscall(SYS_futex, &progress, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static compile_job *take_job(void) {
  compile_job *job = TAILQ_FIRST(&waiting);
  if (job) {
    TAILQ_REMOVE(&waiting, job, in_queue);
    waiting_count--;
  }
  return job;
}

static void end_job(compile_job *job, kernel_state state) {
  set_kernel_state(job->kernel, state);
  free_job(job);
}

static void cancel_waiting_jobs(void) {
  for (compile_job *job; (job = take_job());)
    end_job(job, KERNEL_COUNTED);
}

static void record_outcome(compile_job *job, const failure *error) {
  if (error->status == OT_OK || is_stopping) {
    end_job(job, error->status == OT_OK ? KERNEL_READY : KERNEL_COUNTED);
    return;
  }
  specialised_kernel *k = job->kernel;
  k->status = error->status;
  free(k->problem);
  k->problem = strdup(error->message);
  end_job(job, KERNEL_FAILED);
}

static void unload_surplus(void) {
  for (specialised_kernel *k; !is_stopping && (k = evict_loaded_kernel());) {
    pthread_mutex_unlock(&cache_lock);
    k->loader->unload(k->card, &k->loaded);
    free(k);
    pthread_mutex_lock(&cache_lock);
  }
}

static void do_job(worker *w) {
  failure error = {0};
  busy_count++;
  pthread_mutex_unlock(&cache_lock);
  bool started = is_missing ? fail(&error, OT_NO_DEVICE, "%s", why_missing.message)
                            : start_compiler(&w->compiler, w->job->library_path, &error);
  pthread_mutex_lock(&cache_lock);
  if (error.status == OT_NO_DEVICE && !is_missing) {
    why_missing = error;
    is_missing = true;
  }
  /* A stop cannot have interrupted a compiler that was not yet started. */
  if (is_stopping) {
    record_failure(&error, OT_DEVICE_LOST, "the program is ending");
  } else if (started) {
    pthread_mutex_unlock(&cache_lock);
    run_job(w->job, &w->compiler, &error);
    pthread_mutex_lock(&cache_lock);
  }
  record_outcome(w->job, &error);
  w->job = NULL;
  announce_progress();
  unload_surplus();
  busy_count--;
}

static bool has_work(void) { return waiting_count && !is_stopping; }

static void *work(void *argument) {
  worker *w = argument;
  pthread_setname_np(pthread_self(), "omptensor-jit");
  pthread_mutex_lock(&cache_lock);
  while (has_work() || w->compiler.pid) {
    struct timespec deadline = {time(NULL) + IDLE_SECONDS + 1, 0};
    while (!waiting_count && !is_stopping &&
           !pthread_cond_timedwait(&job_added, &cache_lock, &deadline)) {
    }
    if (has_work()) {
      w->job = take_job();
      do_job(w);
    } else {
      pthread_mutex_unlock(&cache_lock);
      end_compiler(&w->compiler);
      pthread_mutex_lock(&cache_lock);
    }
  }
  w->exists = false;
  worker_count--;
  announce_progress();
  pthread_mutex_unlock(&cache_lock);
  return NULL;
}

/* It leaves all as at the start, since a later exit handler may use the library. */
static void stop_workers(void) {
  /* A signal handler may have called exit while this thread held the lock. */
  struct timespec deadline = {time(NULL) + 2, 0};
  if (pthread_mutex_timedlock(&cache_lock, &deadline))
    return;
  is_stopping = true;
  pthread_cond_broadcast(&job_added);
  for (int i = 0; i < MAX_WORKERS; i++)
    interrupt_compiler(&workers[i].compiler);
  while (worker_count)
    await_progress(NULL);
  cancel_waiting_jobs();
  is_stopping = stops_at_exit = false;
  announce_progress();
  pthread_mutex_unlock(&cache_lock);
}

void stop_workers_at_exit(void) { atexit(stop_workers); }

/* The program's signals must go to its own threads. */
static void start_worker(void) {
  if (!stops_at_exit)
    stops_at_exit = !atexit(stop_workers);
  worker *w = workers;
  while (w->exists)
    w++;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  w->exists = !pthread_create(&thread, NULL, work, w);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (w->exists) {
    pthread_detach(thread);
    worker_count++;
  }
}

bool submit_job(compile_job *job, failure *error) {
  set_kernel_state(job->kernel, KERNEL_COMPILING);
  TAILQ_INSERT_TAIL(&waiting, job, in_queue);
  waiting_count++;
  if (is_stopping)
    return true;
  if (busy_count + waiting_count > worker_count && worker_count < max_workers)
    start_worker();
  pthread_cond_signal(&job_added);
  if (!worker_count)
    cancel_waiting_jobs();
  return worker_count || fail(error, OT_OUT_OF_MEMORY, "the host has no room for a thread");
}

void await_kernel(const specialised_kernel *k, double seconds) {
  compile_job *job = TAILQ_FIRST(&waiting);
  while (job && job->kernel != k)
    job = TAILQ_NEXT(job, in_queue);
  if (job) {
    TAILQ_REMOVE(&waiting, job, in_queue);
    TAILQ_INSERT_HEAD(&waiting, job, in_queue);
  }
  struct timespec deadline = time_after(seconds);
  while (k->state == KERNEL_COMPILING && await_progress(&deadline)) {
  }
}

static void before_fork(void) {
  pthread_mutex_lock(&cache_lock);
  pthread_mutex_lock(&fork_guard);
}

static void after_fork(void) {
  pthread_mutex_unlock(&fork_guard);
  pthread_mutex_unlock(&cache_lock);
}

/* The workers' threads are not copied. */
static void after_fork_in_child(void) {
  for (worker *w = workers; w < workers + MAX_WORKERS; w++) {
    disown_compiler(&w->compiler);
    if (w->job)
      end_job(w->job, KERNEL_COUNTED);
    *w = (worker){0};
  }
  cancel_waiting_jobs();
  worker_count = busy_count = 0;
  is_stopping = false;
  pthread_cond_init(&job_added, NULL);
  after_fork();
}

static void prepare(void) {
  cpu_set_t cores;
  int half = sched_getaffinity(0, sizeof cores, &cores) ? MAX_WORKERS : CPU_COUNT(&cores) / 2;
  max_workers = half < 1 ? 1 : half > MAX_WORKERS ? MAX_WORKERS : half;
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

void prepare_workers(void) {
  static pthread_once_t prepared = PTHREAD_ONCE_INIT;
  pthread_once(&prepared, prepare);
}
