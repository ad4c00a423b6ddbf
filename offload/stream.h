/* A stream is one device and an order of work on it. This is all that the library sees of one. */
#pragma once

#include "failure.h"
#include "kernel.h"
#include "lent_memory.h"
#include "plan_cache.h"
#include "pool.h"
#include "tuning.h"

#include <linux/limits.h>
#include <omptensor/device/custom/op.h>

typedef struct backend backend;

typedef enum { COMPILE_AUTO, COMPILE_ALWAYS, COMPILE_NEVER } compile_mode;

typedef struct {
  int64_t all, specialised, interpreted, bytes;
} launch_counts;

/* What the op that is being launched moves. Its first launch tells it. */
typedef struct {
  enum { NO_TRAFFIC, UNTOLD, TOLD } state;
  int64_t read, written;
  char stores[640]; /* for the trace: what it stores, and why */
} traffic;

/* See graphs.h. */
typedef struct {
  void *graph, *last_node; /* the first is NULL unless one is being built */
  bool has_failed;
} graph_draft;

typedef struct stream {
  const backend *backend;
  struct card *card; /* NULL on the CPU, as are the next two */
  void *driver_state;
  void *native; /* the driver's stream */
  int vendor;
  bool is_gpu;
  bool is_simt; /* a team is many threads, as on a GPU and in the lane emulator */
  const struct profiler_ranges *ranges; /* NULL unless a profiler is present */
  bool has_portable_products;           /* neither an override nor CBLAS may be used */
  bool has_gemm_override;               /* and may use it */
  int team_shared_bytes;                /* OT_SHARED_BYTES, as its kernels were built */
  struct card_solver *solver;           /* NULL until it is first needed */
  tuning tuning;
  char name[192];
  failure lost;    /* set once the device has failed */
  int lost_result; /* the driver's, then */
  pool pool;
  plan_cache plans;
  lending lent;
  launch_counts counts;
  traffic traffic;
  struct tape *tape; /* that takes down the launches, or NULL */
  graph_draft draft;
  compile_mode compile_mode;
  char arch[16]; /* what the compiler makes code for */
  bool has_bitcode;
  double busy_until; /* when the prebuilt work that could have been specialised should end */
  double backlog;    /* the work queued since the last wait, roughly, in bytes */
  void (*trace)(void *context, const char *line);
  void *trace_context;
  char dump_folder[PATH_MAX]; /* or "" */
} stream;

/* Whether OMPTENSOR_LAUNCH asks for libomptarget's launches. */
bool wants_stock_launches(void);
/* Reads OMPTENSOR_COMPILE. */
bool choose_compile_mode(compile_mode *mode, failure *error);

/* `device` is as for ot_queue_open. A stream that failed to open needs no closing. */
bool stream_open(stream *s, const char *device, failure *error);
void stream_close(stream *s);
/* The number that a `device` clause takes, or -1. */
int stream_omp_device(const stream *s, failure *error);
/* False, with the cause, once the device has failed. */
static inline bool stream_is_healthy(const stream *s, failure *error) {
  return s->lost.status == OT_OK || fail(error, s->lost.status, "%s", s->lost.message);
}

/* Whether anybody reads the `detail` of a launch. */
static inline bool wants_detail(const stream *s) { return s->trace || s->ranges; }

static inline void begin_traffic(stream *s, int64_t read, int64_t written) {
  s->traffic.state = UNTOLD;
  s->traffic.read = read;
  s->traffic.written = written;
  *s->traffic.stores = '\0';
}

static inline void end_traffic(stream *s) { s->traffic.state = NO_TRAFFIC; }

/* Memory outside the pool and its counters, or NULL. The work that uses it must end before it is
   freed. */
void *stream_allocate_aside(stream *s, size_t bytes);
void stream_free_aside(stream *s, void *data);

/* `from` may be reused on return. */
bool stream_upload(stream *s, void *to, const void *from, size_t bytes, failure *error);
/* Waits for the work before it. */
bool stream_download(stream *s, void *to, const void *from, size_t bytes, failure *error);
/* Queues the download of a few bytes, and gives where they are after the next wait. NULL if it
   cannot, which is no failure. */
const void *stream_start_download(stream *s, const void *from, size_t bytes);
bool stream_wait(stream *s, failure *error);

/* Copies the plan to the device and runs the kernel on tiles [0, tiles). `detail` is for the
   trace, and may be NULL. */
bool stream_launch(stream *s, const kernel *k, int64_t tiles, const void *plan, size_t plan_bytes,
                   const char *detail, failure *error);

/* A kernel that was compiled at run time. */
typedef struct {
  void *module, *function;
  int threads;
  size_t plan_bytes;
} loaded_kernel;

bool stream_launch_loaded(stream *s, const char *name, const loaded_kernel *k, int64_t tiles,
                          const void *plan, const char *detail, failure *error);

/* As stream_launch, for a region that is compiled into the program. libomptarget launches that, so
   this waits both for the work before it and for its end. */
bool stream_launch_custom(stream *s, const ot_custom_op *op, int64_t items,
                          const ot_custom_plan *plan, size_t plan_bytes, failure *error);

/* Runs a call of another library, as a launch. It may only read its plan. */
typedef void host_function(const void *plan);
void stream_run_on_host(stream *s, const char *name, host_function *function, int64_t tiles,
                        const void *plan, size_t plan_bytes, const char *detail);

/* Counts a launch, and traces it. */
void announce_launch(stream *s, const char *name, int64_t tiles, const char *detail,
                     bool opens_range);
/* These two only give the device the work. The first takes the device's copy of a plan, and the
   second the kernel's first argument. */
void submit_prebuilt(stream *s, const kernel *k, int64_t tiles, const void *device_plan);
void submit_loaded(stream *s, const loaded_kernel *k, int64_t tiles, const void *argument);

/* See ot_gpu_count and ot_device_report. */
int gpu_count(void);
size_t device_report(char *text, size_t size);
