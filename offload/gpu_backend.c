#include "gpu_backend.h"
#include "cpu/float_mode.h"
#include "graphs.h"
#include "modules.h"
#include "omptarget.h"
#include "staging.h"

#include <stdlib.h>

enum { KNOWN_KERNELS = 128, MAX_CAPTURES = 4 };

/* The start of LLVM 19's KernelArgsTy. */
typedef struct {
  uint32_t version, count;
  void **bases, **values;
} region_arguments;

typedef struct {
  struct {
    const void *region;
    void *function;
  } known[KNOWN_KERNELS];
  staging staging;
} gpu_state;

static staging *staging_of(const stream *s) { return &((gpu_state *)s->driver_state)->staging; }

bool check_driver(stream *s, int result, const char *action) {
  const driver *d = s->card->driver;
  if (handled(d, result) == DRIVER_OK)
    return true;
  if (s->lost.status == OT_OK)
    s->lost_result = result;
  return fail(&s->lost, OT_DEVICE_LOST, "the GPU failed to %s: %s", action,
              driver_error_text(d, result));
}

static void *allocate(stream *s, size_t bytes) {
  void *data = NULL;
  int entered = enter_card(s->card);
  int result = handled(s->card->driver, driver_calls(s)->allocate(&data, bytes));
  if (result == DRIVER_OUT_OF_MEMORY || !check_driver(s, result, "allocate memory"))
    data = NULL;
  leave_card(s->card, entered);
  return data;
}

static void release(stream *s, void *data) {
  int entered = enter_card(s->card);
  handled(s->card->driver, driver_calls(s)->release(data));
  leave_card(s->card, entered);
}

static void upload(stream *s, void *to, const void *from, size_t bytes) {
  int entered = enter_card(s->card);
  check_driver(s, staged_upload(staging_of(s), to, from, bytes), "receive a copy");
  leave_card(s->card, entered);
}

static void download(stream *s, void *to, const void *from, size_t bytes) {
  int entered = enter_card(s->card);
  check_driver(s, staged_download(staging_of(s), to, from, bytes), "finish its work");
  leave_card(s->card, entered);
}

static const void *start_download(stream *s, const void *from, size_t bytes) {
  USE_DEFAULT_FLOATS; /* the driver computes with floats */
  const void *arrival = NULL;
  int entered = enter_card(s->card);
  check_driver(s, start_small_download(staging_of(s), from, bytes, &arrival), "send a copy");
  leave_card(s->card, entered);
  return arrival;
}

static void wait(stream *s) {
  USE_DEFAULT_FLOATS;
  int entered = enter_card(s->card);
  check_driver(s, driver_calls(s)->await_stream(s->native), "finish its work");
  leave_card(s->card, entered);
}

/* A module and a kernel's private memory need room that the pool may be holding idle. */
static bool makes_room(stream *s, int result) {
  if (handled(s->card->driver, result) != DRIVER_OUT_OF_MEMORY || !s->pool.idle)
    return false;
  pool_trim(s);
  return true;
}

static int find_function(stream *s, const void *region, void **function) {
  gpu_state *state = s->driver_state;
  int i = 0, result = DRIVER_OK;
  while (i < KNOWN_KERNELS - 1 && state->known[i].region && state->known[i].region != region)
    i++;
  if (state->known[i].region != region) {
    do
      result = find_prebuilt_function(s->card, region, &state->known[i].function);
    while (makes_room(s, result));
    state->known[i].region = result == DRIVER_OK ? region : NULL;
  }
  *function = state->known[i].function;
  return result;
}

static void launch_function(stream *s, void *function, int teams, int threads, void **parameters) {
  if (s->draft.graph) {
    add_graph_node(s, function, teams, threads, parameters);
    return;
  }
  int result;
  do
    result = driver_calls(s)->launch(function, (unsigned)teams, 1, 1, (unsigned)threads, 1, 1, 0,
                                     s->native, parameters, NULL);
  while (makes_room(s, result));
  check_driver(s, result, "launch a kernel");
}

static void launch(stream *s, const region_call *call) {
  /* Clang gives each kernel a leading launch environment, which a bare one never reads, and then
     the region's captured values, each in 64 bits. */
  const region_arguments *arguments = call->arguments;
  void *function = NULL, *environment = NULL,
       *parameters[1 + MAX_CAPTURES] = {(void *)&environment};
  for (uint32_t i = 0; i < arguments->count && i < MAX_CAPTURES; i++)
    parameters[1 + i] = (void *)&arguments->values[i];
  int entered = enter_card(s->card);
  if (check_driver(s, find_function(s, call->region, &function), "load a kernel"))
    launch_function(s, function, call->teams, call->threads, parameters);
  leave_card(s->card, entered);
}

static void launch_loaded(stream *s, const loaded_kernel *k, const void *plan, uint32_t first_tile,
                          int teams) {
  int entered = enter_card(s->card);
  launch_function(s, k->function, teams, k->threads, (void *[]){(void *)plan, &first_tile});
  leave_card(s->card, entered);
}

static void launch_by_omptarget(stream *s, const region_call *call) {
  wait(s);
  int entered = enter_card(s->card);
  if (s->lost.status == OT_OK && !launch_stock(s->card, call))
    fail(&s->lost, OT_DEVICE_LOST, "libomptarget could not run a kernel on the device");
  leave_card(s->card, entered);
}

static void close_stream(stream *s) {
  int entered = enter_card(s->card);
  close_staging(staging_of(s));
  handled(s->card->driver, driver_calls(s)->destroy_stream(s->native));
  leave_card(s->card, entered);
  free(s->driver_state);
}

static const kernel_loader loader = {load_compiled_kernel, unload_compiled_kernel, launch_loaded};
static const backend queued_backend = {close_stream,   allocate, release, upload, download,
                                       start_download, wait,     launch,  &loader};
const backend stock_backend = {close_stream, allocate,       release, upload,
                               download,     start_download, wait,    launch_by_omptarget,
                               NULL};

int open_gpu_backend(stream *s, card *c) {
  gpu_state *state = calloc(1, sizeof *state);
  if (!state)
    return DRIVER_OUT_OF_MEMORY;
  int entered = enter_card(c);
  int result = handled(c->driver, c->driver->call.create_stream(&s->native, STREAM_NON_BLOCKING));
  leave_card(c, entered);
  if (result != DRIVER_OK) {
    free(state);
    return result;
  }
  state->staging.driver = c->driver;
  state->staging.stream = s->native;
  s->card = c;
  s->driver_state = state;
  s->backend = &queued_backend;
  return DRIVER_OK;
}
