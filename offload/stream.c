#include "backend.h"
#include "compiler_process.h"
#include "cuda_backend.h"
#include "devices.h"
#include "host_teams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* AMD counts a grid's threads in 32 bits, and libomptarget assumes teams of 1,024. */
enum { MAX_TEAMS = (1 << 22) - 1, MAX_CUSTOM_ITEMS = 1 << 29 };

static bool healthy(const stream *s, failure *error) {
  return s->lost.status == OT_OK || fail(error, s->lost.status, "%s", s->lost.message);
}

bool wants_stock_launches(void) {
  const char *launch = getenv("OMPTENSOR_LAUNCH");
  return launch && !strcmp(launch, "stock");
}

static bool open_gpu(stream *s, long index, failure *error) {
  const char *launch = getenv("OMPTENSOR_LAUNCH");
  bool stock = wants_stock_launches();
  if (launch && *launch && !stock && strcmp(launch, "queued") != 0)
    return fail(error, OT_BAD_ARGUMENT, "OMPTENSOR_LAUNCH is '%s'; use queued or stock", launch);
  const gpu *device = find_gpu(index, error);
  if (!device)
    return false;
  s->is_gpu = true;
  s->omp_device = device->omp_device;
  s->vendor = device->vendor;
  s->cuda_ordinal = device->cuda_ordinal;
  s->pipeline_teams = s->has_portable_products ? 0 : device->pipeline_teams;
  s->backend = &stock_backend;
  bool queued = !stock && device->cuda_ordinal >= 0;
  snprintf(s->name, sizeof s->name, "gpu:%ld %s, %s launches", index, device->name,
           queued ? "queued" : "stock");
  return !queued || cuda_backend_open(s, device->cuda_ordinal, error);
}

static bool open_device(stream *s, const char *device, failure *error) {
  bool automatic = !strcmp(device, "auto");
  if (!strcmp(device, "cpu") || (automatic && !machine_has_gpu())) {
    s->backend = &cpu_backend;
    s->is_lone = !host_has_lanes;
    snprintf(s->name, sizeof s->name, "cpu");
    snprintf(s->arch, sizeof s->arch, "cpu");
    return true;
  }
  if (automatic || !strcmp(device, "gpu"))
    return open_gpu(s, 0, error);
  if (!strncmp(device, "gpu:", 4) && device[4] && !device[4 + strspn(device + 4, "0123456789")])
    return open_gpu(s, strtol(device + 4, NULL, 10), error);
  return fail(error, OT_BAD_ARGUMENT, "unknown device '%s'; use gpu, gpu:N, cpu or auto", device);
}

static void print_trace(void *context, const char *line) {
  (void)context;
  fprintf(stderr, "omptensor: %s\n", line);
}

static bool host_runs_kernels(failure *error) {
#ifdef OMPTENSOR_HOST_NEEDS_AVX2
  if (!__builtin_cpu_supports("x86-64-v3"))
    return fail(error, OT_NO_DEVICE, "this CPU lacks AVX2; build with OMPTENSOR_HOST_ARCH=x86-64");
#endif
  return error->status == OT_OK;
}

static bool choose_products(stream *s, failure *error) {
  const char *choice = getenv("OMPTENSOR_PRODUCTS");
  s->has_portable_products = choice && !strcmp(choice, "portable");
  return !choice || !*choice || s->has_portable_products || !strcmp(choice, "fastest") ||
         fail(error, OT_BAD_ARGUMENT, "OMPTENSOR_PRODUCTS is '%s'; use fastest or portable",
              choice);
}

bool choose_compile_mode(compile_mode *mode, failure *error) {
  const char *choice = getenv("OMPTENSOR_COMPILE");
  if (!choice || !*choice || !strcmp(choice, "auto"))
    *mode = COMPILE_AUTO;
  else if (!strcmp(choice, "always"))
    *mode = COMPILE_ALWAYS;
  else if (!strcmp(choice, "never"))
    *mode = COMPILE_NEVER;
  else
    return fail(error, OT_BAD_ARGUMENT, "OMPTENSOR_COMPILE is '%s'; use auto, always or never",
                choice);
  return true;
}

static bool choose_dump_folder(stream *s, failure *error) {
  const char *folder = getenv("OMPTENSOR_DUMP");
  if (!folder || !*folder)
    return true;
  /* The dot makes anything but a folder fail. */
  char inside[PATH_MAX + 2], cause[128];
  snprintf(inside, sizeof inside, "%s/.", folder);
  if ((!mkdir(folder, 0777) || errno == EEXIST) && !access(inside, W_OK) &&
      realpath(folder, s->dump_folder))
    return true;
  return fail(error, OT_IO_ERROR, "OMPTENSOR_DUMP is '%s', which is no folder to write in: %s",
              folder, strerror_r(errno, cause, sizeof cause));
}

bool stream_open(stream *s, const char *device, failure *error) {
  *s = (stream){0};
  if (!device)
    device = getenv("OMPTENSOR_DEVICE");
  const char *trace = getenv("OMPTENSOR_TRACE");
  if (trace && *trace && strcmp(trace, "0") != 0)
    s->trace = print_trace;
  bool opened = host_runs_kernels(error) && choose_products(s, error) &&
                choose_compile_mode(&s->compile_mode, error) && choose_dump_folder(s, error) &&
                pool_open(&s->pool, error) &&
                open_device(s, device && *device ? device : "auto", error);
  s->has_bitcode = bitcode_for(s->arch);
  return opened;
}

void stream_close(stream *s) {
  s->backend->wait(s);
  plan_cache_close(s);
  pool_trim(s);
  s->backend->close(s);
}

int stream_omp_device(const stream *s) { return s->is_gpu ? s->omp_device : stock_device_count(); }

bool stream_upload(stream *s, void *to, const void *from, size_t bytes, failure *error) {
  if (bytes && healthy(s, error))
    s->backend->upload(s, to, from, bytes);
  return healthy(s, error);
}

bool stream_download(stream *s, void *to, const void *from, size_t bytes, failure *error) {
  if (bytes && healthy(s, error)) {
    s->backend->download(s, to, from, bytes);
    s->busy_until = 0;
  }
  return healthy(s, error);
}

bool stream_wait(stream *s, failure *error) {
  if (healthy(s, error))
    s->backend->wait(s);
  s->busy_until = 0;
  return healthy(s, error);
}

void stream_count_launch(stream *s, const char *name, int64_t tiles, const char *detail) {
  s->launches++;
  if (!s->trace)
    return;
  char line[2048];
  snprintf(line, sizeof line, "%s, %lld tiles%s%s", name, (long long)tiles, detail ? ": " : "",
           detail ? detail : "");
  s->trace(s->trace_context, line);
}

/* NULL on failure. A long plan takes a block, which the caller releases. */
static const void *place_plan(stream *s, const void *plan, size_t bytes, block **own_copy,
                              failure *error) {
  if (!s->is_gpu)
    return plan;
  if (bytes <= MAX_CACHED_PLAN)
    return plan_on_device(s, plan, bytes, error);
  if (!(*own_copy = pool_acquire(s, bytes, error)))
    return NULL;
  s->backend->upload(s, (*own_copy)->data, plan, bytes);
  return (*own_copy)->data;
}

static bool fit_a_launch(int64_t tiles, failure *error) {
  return tiles <= UINT32_MAX ||
         fail(error, OT_BAD_ARGUMENT, "the work has %lld tiles, above the limit of 2^32",
              (long long)tiles);
}

/* Of the tiles that are left, those that one launch takes. */
static int next_teams(const stream *s, int64_t left) {
  int most = s->is_gpu ? MAX_TEAMS : host_max_teams;
  return left < most ? (int)left : most;
}

bool stream_launch(stream *s, const kernel *k, int64_t tiles, const void *plan, size_t plan_bytes,
                   const char *detail, failure *error) {
  if (!tiles || !healthy(s, error))
    return healthy(s, error);
  block *own_copy = NULL;
  if (!fit_a_launch(tiles, error) || !(plan = place_plan(s, plan, plan_bytes, &own_copy, error)))
    return false;
  stream_count_launch(s, k->name, tiles, detail);
  for (int64_t first = 0; first < tiles && s->lost.status == OT_OK; first += next_teams(s, tiles))
    enter_region(s, k, plan, (uint32_t)first, next_teams(s, tiles - first));
  pool_release(s, own_copy);
  return healthy(s, error);
}

bool stream_launch_loaded(stream *s, const char *name, const loaded_kernel *k, int64_t tiles,
                          const void *plan, const char *detail, failure *error) {
  if (!tiles || !healthy(s, error))
    return healthy(s, error);
  if (!fit_a_launch(tiles, error))
    return false;
  block *own_copy = NULL;
  const void *on_device;
  if (s->is_gpu && k->plan_bytes > MAX_PLAN_BY_VALUE) {
    if (!(on_device = place_plan(s, plan, k->plan_bytes, &own_copy, error)))
      return false;
    plan = (const void *)&on_device;
  }
  s->specialised_launches++;
  stream_count_launch(s, name, tiles, detail);
  for (int64_t first = 0; first < tiles && s->lost.status == OT_OK; first += next_teams(s, tiles))
    s->backend->loader->launch(s, k, plan, (uint32_t)first, next_teams(s, tiles - first));
  pool_release(s, own_copy);
  return healthy(s, error);
}

bool stream_launch_custom(stream *s, const ot_custom_op *op, int64_t items,
                          const ot_custom_plan *plan, size_t plan_bytes, failure *error) {
  block *own_copy = NULL;
  if (!healthy(s, error) || !(plan = place_plan(s, plan, plan_bytes, &own_copy, error)))
    return false;
  stream_count_launch(s, "custom", items, op->name);
  bool done = stream_wait(s, error);
  for (int64_t first = 0; first < items && done; first += MAX_CUSTOM_ITEMS) {
    int32_t count = (int32_t)(items - first < MAX_CUSTOM_ITEMS ? items - first : MAX_CUSTOM_ITEMS);
    done = op->launch(plan, first, count, s->is_gpu ? s->omp_device : -1) ||
           fail(error, OT_NO_DEVICE,
                "%s was not compiled for a GPU; build its file with omptensor::offload", op->name);
  }
  pool_release(s, own_copy);
  return done;
}
