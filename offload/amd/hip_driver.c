#include "amd/hip_driver.h"
#include "card.h"
#include "libraries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

hip_functions hip;
static int (*describe_allocation)(const void *data, hsa_allocation *found, void *allocator,
                                  uint32_t *user_count, void *users);

/* HIP's contexts do not nest: popping one leaves its card current. */
static int set_current(const card *c) {
  int before = c->ordinal;
  hip.hipGetDevice(&before);
  if (before != c->ordinal)
    hip.hipSetDevice(c->ordinal);
  return before;
}

static void restore_current(const card *c, int before) {
  if (before != c->ordinal)
    hip.hipSetDevice(before);
}

static int load_code_object(const char *code, size_t bytes, char log[LOAD_LOG_BYTES],
                            void **module) {
  (void)bytes;
  *log = '\0';
  return hip_driver.call.load_module(module, code);
}

/* HIP itself says card 0 for any of libomptarget's pointers. */
static uint64_t owner_of(const void *data) {
  hsa_allocation found = {.size = sizeof found};
  return describe_allocation && !describe_allocation(data, &found, NULL, NULL, NULL) && found.type
             ? found.agent
             : 0;
}

static kernel_node describe_node(void *function, unsigned teams, unsigned threads,
                                 void **parameters) {
  return (kernel_node){.hip = {.function = function,
                               .teams = {teams, 1, 1},
                               .threads = {threads, 1, 1},
                               .parameters = parameters}};
}

driver hip_driver = {.monitor = "rocm-smi",
                     .cure_for_images = "use a ROCm from 5.7 on that supports the card, and unset "
                                        "HSA_OVERRIDE_GFX_VERSION",
                     .enter = set_current,
                     .leave = restore_current,
                     .load_compiled = load_code_object,
                     .describe_node = describe_node,
                     .owner_of = owner_of};

/* With no `root`, from the library path. */
static void *open_newest(const char *root) {
  static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                      "libamdhip64.so"};
  void *library = NULL;
  for (size_t i = 0; i < sizeof names / sizeof *names && !library; i++)
    library = open_library_in(root ? root : "", root ? "/lib/" : "", names[i]);
  return library;
}

/* Two copies of HIP in one process crash, and PyTorch's is on no search path. */
void *open_hip_library(void) {
  const char *root = getenv("ROCM_PATH");
  void *library = loaded_library("libamdhip64");
  if (!library && root && *root)
    library = open_newest(root);
  if (!library)
    library = open_newest(NULL);
  return library ? library : open_newest("/opt/rocm");
}

/* Each rocprof preloads ROCTX when it is asked for ranges. PyTorch loads it always. */
static profiler_ranges roctx_ranges(void) {
  profiler_ranges ranges = {0};
  const char *preloaded = getenv("LD_PRELOAD");
  if (preloaded && strstr(preloaded, "roctx") &&
      (*(void **)&ranges.pop = dlsym(RTLD_DEFAULT, "roctxRangePop")))
    *(void **)&ranges.push = dlsym(RTLD_DEFAULT, "roctxRangePushA");
  return ranges;
}

const char *load_hip(void) {
  void *library = open_hip_library();
  if (!library)
    return "libamdhip64.so";
  const char *missing = NULL;
#define LOAD(pointer, name)                                                                        \
  missing = (*(void **)&(pointer) = dlsym(library, name)) ? missing : (name);
#define LOAD_COMMON(name, cuda_name, hip_name, ...) LOAD(hip_driver.call.name, #hip_name)
#define LOAD_OWN(name, ...) LOAD(hip.name, #name)
  DRIVER_FUNCTIONS(LOAD_COMMON)
  HIP_FUNCTIONS(LOAD_OWN)
  /* From ROCm 6 the plain name gives an old struct. */
  void *newer = dlsym(library, "hipGetDevicePropertiesR0600");
  if (newer)
    *(void **)&hip.hipGetDeviceProperties = newer;
  *(void **)&describe_allocation = dlsym(library, "hsa_amd_pointer_info");
  hip_driver.forget_error = hip.hipGetLastError;
  hip_driver.ranges = roctx_ranges();
  return missing;
}
