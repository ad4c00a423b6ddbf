#include "devices.h"
#include "backend.h"
#include "compile_workers.h"
#include "cuda_driver.h"
#include "images.h"
#include "probe_kernel.h"
#include "survey.h"

#include <omptensor/offload/primitives.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static gpu gpus[MAX_GPUS];
static int usable_count;
static survey machine;

static bool probe_passed(const probe_result *result) {
  for (uint32_t thread = 0; thread < PROBE_THREADS; thread++)
    if (result->neighbours[thread] != (thread ^ 1))
      return false;
  return result->vendor != OT_VENDOR_NONE;
}

static void name_gpu(gpu *found) {
  int skip = found->cuda_ordinal;
  snprintf(found->name, sizeof found->name, "%s GPU",
           found->vendor == OT_VENDOR_AMD ? "AMD" : "NVIDIA");
  /* libomptarget does not say which AMD card a device is: take the first that can be it. */
  for (int i = 0; i < machine.count; i++) {
    const card *c = &machine.cards[i];
    if (c->vendor == found->vendor && (found->cuda_ordinal < 0 ? !*c->obstacle : skip-- == 0)) {
      snprintf(found->name, sizeof found->name, "%s", c->name);
      return;
    }
  }
}

static bool probe_device(int omp_device, gpu *found) {
  static stream s;
  s = (stream){.backend = &stock_backend, .omp_device = omp_device};
  probe_result result = {0}, *on_device = s.backend->allocate(&s, sizeof result);
  if (!on_device)
    return false;
  s.backend->upload(&s, on_device, &result, sizeof result);
  enter_region(&s, &probe_kernel, on_device, 0, 1);
  s.backend->download(&s, &result, on_device, sizeof result);
  *found = (gpu){omp_device, (int)result.vendor, -1, result.wave, 0, ""};
  if (result.vendor == OT_VENDOR_NVIDIA && cuda()->init_result == CUDA_OK)
    cuda()->call.cuPointerGetAttribute(&found->cuda_ordinal, CUDA_POINTER_ORDINAL, on_device);
  if (result.has_pipeline && found->cuda_ordinal >= 0 && cuda()->encode_tensor_map)
    found->pipeline_teams = cuda()->devices[found->cuda_ordinal].multiprocessors;
  s.backend->release(&s, on_device);
  name_gpu(found);
  return s.lost.status == OT_OK && probe_passed(&result);
}

static void discover(void) {
  int offered = stock_device_count();
  survey_nvidia(&machine, "");
  survey_amd(&machine, "");
  for (int device = 0; device < offered && usable_count < MAX_GPUS; device++)
    usable_count += probe_device(device, &gpus[usable_count]);
  for (int i = 0; i < machine.count && !usable_count; i++)
    if (!*machine.cards[i].obstacle)
      snprintf(machine.cards[i].obstacle, sizeof machine.cards[i].obstacle, "%s",
               offered ? "the probe kernel failed on it; LIBOMPTARGET_INFO=-1 shows why"
                       : "libomptarget does not offer it; unset OMP_TARGET_OFFLOAD, and check that "
                         "LLVM 19's libomptarget is the one that loads");
}

int gpu_count(void) {
  static pthread_once_t discovered = PTHREAD_ONCE_INIT;
  pthread_once(&discovered, discover);
  return usable_count;
}

bool machine_has_gpu(void) { return gpu_count() || machine.count; }

const gpu *find_gpu(long index, failure *error) {
  if (index < gpu_count())
    return &gpus[index];
  for (int i = 0; i < machine.count; i++)
    if (*machine.cards[i].obstacle)
      fail(error, OT_NO_DEVICE, "%s is unusable: %s. To run on the CPU, ask for device 'cpu'",
           machine.cards[i].name, machine.cards[i].obstacle);
  if (usable_count)
    fail(error, OT_NO_DEVICE, "there is no gpu:%ld; the last is gpu:%d", index, usable_count - 1);
  fail(error, OT_NO_DEVICE, "this machine has no GPU; ask for device 'cpu' or 'auto'");
  return NULL;
}

typedef struct {
  char *text;
  size_t size, length;
} report;

__attribute__((format(printf, 2, 3))) static void say(report *r, const char *format, ...) {
  size_t room = r->length < r->size ? r->size - r->length : 0;
  va_list arguments;
  va_start(arguments, format);
  r->length += (size_t)vsnprintf(room ? r->text + r->length : NULL, room, format, arguments);
  va_end(arguments);
}

/* `obstacle` is why no compiled kernel runs there, or NULL. */
static void say_form(report *r, compile_mode mode, const char *obstacle) {
  if (!obstacle)
    say(r, "specialised, %s\n",
        mode == COMPILE_ALWAYS ? "from their first launch"
                               : "once they are large or repeat; prebuilt until then");
  else if (mode == COMPILE_ALWAYS)
    say(r, "refused (OMPTENSOR_COMPILE=always, and %s)\n", obstacle);
  else
    say(r, "prebuilt (%s)\n", obstacle);
}

static void say_compiler(report *r) {
  compile_mode mode;
  failure error = {0};
  if (!choose_compile_mode(&mode, &error)) {
    say(r, "compiler: %s\n", error.message);
    return;
  }
  const char *obstacle = "OMPTENSOR_COMPILE=never";
  if (mode == COMPILE_NEVER) {
    say(r, "compiler: not started; OMPTENSOR_COMPILE is never\n");
  } else {
    prepare_workers();
    const char *problem = try_compiler();
    say(r, "compiler: %s; OMPTENSOR_COMPILE is %s\n", problem ? problem : "a test kernel compiled",
        mode == COMPILE_ALWAYS ? "always" : "auto");
    obstacle = problem ? "no compiler" : NULL;
  }
  for (int i = 0; i < gpu_count(); i++) {
    say(r, "fused kernels on gpu:%d: ", i);
    say_form(r, mode,
             obstacle                   ? obstacle
             : gpus[i].cuda_ordinal < 0 ? "AMD cards load no compiled kernels"
             : wants_stock_launches()   ? "stock launches"
                                        : NULL);
  }
  say(r, "fused kernels on cpu: ");
  say_form(r, mode, obstacle);
}

size_t device_report(char *text, size_t size) {
  report r = {.size = size};
  r.text = text;
  arch_name archs[MAX_ARCHS];
  int arch_count = built_archs(archs);
  say(&r, "images:");
  for (int i = 0; i < arch_count; i++)
    say(&r, " %s", archs[i].name);
  say(&r, " cpu\n");
  for (int i = 0; i < gpu_count(); i++)
    say(&r, "gpu:%d %s: OpenMP device %d, waves of %u, probe kernel passed\n", i, gpus[i].name,
        gpus[i].omp_device, gpus[i].wave);
  for (int i = 0; i < machine.count; i++)
    if (*machine.cards[i].obstacle)
      say(&r, "unusable: %s: %s\n", machine.cards[i].name, machine.cards[i].obstacle);
  if (!machine_has_gpu())
    say(&r, "no GPU found\n");
  say_compiler(&r);
  return r.length;
}
