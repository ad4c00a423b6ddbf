/* Opens a stream on the device that its name and the environment ask for. */
#include "cards.h"
#include "compiler_process.h"
#include "cpu/host_teams.h"
#include "gpu_backend.h"
#include "omptarget.h"

#include <omptensor/offload/primitives.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wants_stock_launches(void) {
  const char *launch = getenv("OMPTENSOR_LAUNCH");
  return launch && !strcmp(launch, "stock");
}

static bool open_gpu(stream *s, long number, failure *error) {
  const char *launch = getenv("OMPTENSOR_LAUNCH");
  bool stock = wants_stock_launches();
  if (launch && *launch && !stock && strcmp(launch, "queued") != 0)
    return fail(error, OT_BAD_ARGUMENT, "OMPTENSOR_LAUNCH is '%s'; use queued or stock", launch);
  card *c = numbered_card(number);
  if (!c)
    return fail_for_lack_of_card(number, error);
  if (machine_cards()->process != getpid())
    return fail(
        error, OT_NO_DEVICE,
        "a GPU's driver does not survive fork; fork before the library first looks for a GPU, "
        "or ask for device 'cpu'");
  if (!open_on_card(s, c, error))
    return false;
  if (stock && !prepare_stock_launches(s, error)) {
    s->backend->close(s);
    return false;
  }
  if (stock)
    s->backend = &stock_backend;
  s->is_gpu = s->is_simt = true;
  s->ranges = c->driver->ranges.push ? &c->driver->ranges : NULL;
  s->vendor = c->vendor;
  s->team_shared_bytes = c->team_shared_bytes;
  s->tuning = choose_tuning(c->vendor, &c->resources);
  s->has_gemm_override = c->has_gemm_override && !s->has_portable_products;
  snprintf(s->arch, sizeof s->arch, "%s", c->arch);
  snprintf(s->name, sizeof s->name, "gpu:%ld %s, %s launches", number, c->name,
           stock ? "stock" : "queued");
  return true;
}

/* Another process may have a card to itself. The first card's failure is the one reported. */
static bool open_any_gpu(stream *s, failure *error) {
  failure first = {0};
  bool opened = open_gpu(s, 0, &first);
  for (int number = 1; !opened && number < gpu_count() && !numbered_card(number - 1)->is_open;
       number++)
    opened = open_gpu(s, number, &first);
  return opened || fail(error, first.status, "%s", first.message);
}

static bool open_device(stream *s, const char *device, failure *error) {
  bool automatic = !strcmp(device, "auto");
  if (!strcmp(device, "cpu") || (automatic && should_use_cpu())) {
    s->backend = &cpu_backend;
    s->is_simt = host_is_simt;
    s->team_shared_bytes = OT_SHARED_BYTES;
    s->tuning = choose_tuning(host_vendor(), NULL);
    /* The lane emulator takes a vendor's tiles, but is no wider than the CPU. */
    s->tuning.resources = cpu_tuning().resources;
    snprintf(s->name, sizeof s->name, "cpu");
    snprintf(s->arch, sizeof s->arch, "cpu");
    return true;
  }
  if (automatic || !strcmp(device, "gpu"))
    return open_any_gpu(s, error);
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
