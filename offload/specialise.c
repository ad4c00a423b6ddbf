#include "specialise.h"
#include "compile_workers.h"
#include "tape.h"
#include "trust.h"

#include <math.h>
#include <time.h>

/* A key is compiled once its uses add up to this much. Each counts for the host's work too, so that
   small launches which repeat are compiled as well. */
static const double WORTH_COMPILING_SECONDS = 400e-6, HOST_SECONDS_A_USE = 50e-6;
/* Waiting is plainly quicker once the prebuilt work would take this many compiles' time. */
static const double COMPILES_WORTH_WAITING = 2;
/* A wait that was only meant to save time ends, should the compiler be stuck. */
static const double PATIENCE_SECONDS = 2;

static const char NO_MEMORY[] = "the host is out of memory";

static const char *obstacle(const stream *s) {
  if (!s->backend->loader)
    return "stock launches";
  if (why_distrusted(s))
    return "the first compiled kernel failed";
  return missing_compiler() || !s->has_bitcode ? "no compiler" : NULL;
}

bool can_specialise(const stream *s, const char **why) {
  *why = s->compile_mode == COMPILE_NEVER    ? "OMPTENSOR_COMPILE=never"
         : s->compile_mode == COMPILE_ALWAYS ? NULL
                                             : obstacle(s);
  return !*why;
}

static bool refuse(const stream *s, failure *error) {
  const char *cause = !s->backend->loader
                          ? "stock launches cannot run compiled kernels; unset OMPTENSOR_LAUNCH"
                      : why_distrusted(s) ? why_distrusted(s)
                                          : missing_compiler();
  return fail(error, OT_NO_DEVICE,
              "OMPTENSOR_COMPILE is always, but %s. With auto the prebuilt kernels run",
              cause ? cause : "the library was built with no bitcode");
}

/* From here to find_specialised, cache_lock is held and so is the kernel. */

static bool start_compile(stream *s, const kernel_request *r, specialised_kernel *k,
                          failure *error) {
  pthread_mutex_unlock(&cache_lock);
  if (r->before_compile)
    r->before_compile(s);
  compile_job *job = prepare_job(s, r, k, error);
  pthread_mutex_lock(&cache_lock);
  if (job && k->state == KERNEL_COUNTED)
    return submit_job(job, error);
  /* Another thread may have started it meanwhile. */
  free_job(job);
  return error->status == OT_OK;
}

/* The host may have more room, or the dump's folder be mended, by the next time. */
static bool report_failure(const stream *s, const kernel_request *r, specialised_kernel *k,
                           failure *error) {
  const char *problem = k->problem ? k->problem : NO_MEMORY;
  bool may_pass = k->status == OT_OUT_OF_MEMORY || k->status == OT_IO_ERROR;
  if (may_pass) {
    k->used_seconds = 0;
    set_kernel_state(k, KERNEL_COUNTED);
  } else if (r->is_trial && !missing_compiler()) {
    conclude_trial(s->card, problem);
  }
  if (s->compile_mode == COMPILE_AUTO && k->status != OT_IO_ERROR)
    return true;
  if (may_pass)
    return fail(error, k->status, "%s", problem);
  if (missing_compiler())
    return refuse(s, error);
  return fail(error, OT_NO_DEVICE,
              "OMPTENSOR_COMPILE is always, but a %s kernel failed to compile: %s. With auto the "
              "prebuilt kernel runs",
              k->name, problem);
}

static bool compile_now(stream *s, const kernel_request *r, specialised_kernel *k, failure *error) {
  while (k->state == KERNEL_COUNTED || k->state == KERNEL_COMPILING) {
    if (k->state == KERNEL_COUNTED && !start_compile(s, r, k, error))
      return false;
    await_kernel(k, INFINITY);
  }
  return true;
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

/* When the device would finish, were this launch prebuilt too. The CPU has no work queued. */
static double prebuilt_end(const stream *s, const kernel_request *r, double time) {
  return (s->is_gpu ? fmax(s->busy_until, time) : time) + r->prebuilt_seconds;
}

static bool compile_if_worthwhile(stream *s, const kernel_request *r, specialised_kernel *k,
                                  failure *error) {
  double time = now(), backlog = prebuilt_end(s, r, time) - time;
  bool should_wait = backlog > COMPILES_WORTH_WAITING * r->compile_seconds;
  k->used_seconds += r->prebuilt_seconds + HOST_SECONDS_A_USE;
  if (k->state == KERNEL_COUNTED && k->used_seconds >= WORTH_COMPILING_SECONDS &&
      (should_wait || !workers_are_swamped())) {
    failure trouble = {0};
    if (!start_compile(s, r, k, &trouble) && trouble.status != OT_OUT_OF_MEMORY)
      return fail(error, trouble.status, "%s", trouble.message);
  }
  if (should_wait && k->state == KERNEL_COMPILING)
    await_kernel(k, backlog + PATIENCE_SECONDS);
  if (k->state != KERNEL_READY)
    s->busy_until = prebuilt_end(s, r, now());
  return true;
}

static const char *reason(const specialised_kernel *k) {
  if (k->state == KERNEL_FAILED)
    return missing_compiler()              ? "no compiler"
           : k->status == OT_OUT_OF_MEMORY ? NO_MEMORY
                                           : "the compile failed";
  if (k->state == KERNEL_COMPILING)
    return "compiling";
  if (k->used_seconds < WORTH_COMPILING_SECONDS)
    return "too small to compile";
  return workers_are_swamped() ? "the compiler is busy" : NO_MEMORY;
}

static bool advance(stream *s, const kernel_request *r, specialised_kernel *k, const char **why,
                    failure *error) {
  if (!(s->compile_mode == COMPILE_ALWAYS ? compile_now(s, r, k, error)
                                          : compile_if_worthwhile(s, r, k, error)))
    return false;
  *why = k->state == KERNEL_READY ? NULL : reason(k);
  return k->state != KERNEL_FAILED || report_failure(s, r, k, error);
}

bool find_specialised(stream *s, const kernel_request *r, specialised_kernel **found,
                      const char **why, failure *error) {
  *found = NULL;
  bool always = s->compile_mode == COMPILE_ALWAYS;
  if (!can_specialise(s, why))
    return true;
  if (always && obstacle(s))
    return refuse(s, error);
  if (!always && r->prebuilt_is_fast) {
    *why = "the prebuilt kernel is as fast";
    return true;
  }
  uint64_t hash = hash_key(r->key, r->key_bytes);
  prepare_workers();
  pthread_mutex_lock(&cache_lock);
  specialised_kernel *k = use_kernel(s, r, hash);
  bool done;
  if (k) {
    k->holders++;
    done = k->state == KERNEL_READY || advance(s, r, k, why, error);
    if (done && k->state == KERNEL_READY)
      *found = k;
    else
      k->holders--;
  } else {
    *why = NO_MEMORY;
    done = !always || fail_host_memory(error);
  }
  pthread_mutex_unlock(&cache_lock);
  return done;
}

void release_specialised(specialised_kernel *k) { k->holders--; }

bool launch_specialised(stream *s, specialised_kernel *k, int64_t tiles, const void *plan,
                        const char *detail, failure *error) {
  if (s->tape && tiles) {
    k->holders++;
    add_to_tape(s, (tape_entry){.name = k->name, .specialised = k, .tiles = tiles}, plan,
                k->loaded.plan_bytes);
  }
  bool done = stream_launch_loaded(s, k->name, &k->loaded, tiles, plan, detail, error);
  release_specialised(k);
  return done;
}
