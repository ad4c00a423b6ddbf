#include "survey.h"
#include "cuda_driver.h"
#include "images.h"

#include <dlfcn.h>
#include <limits.h>
#include <omptensor/offload/primitives.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OBSTACLE(card, ...) snprintf((card)->obstacle, sizeof(card)->obstacle, __VA_ARGS__)

/* A full survey overwrites its last card. */
static card *add_card(survey *found, int vendor) {
  found->count += found->count < MAX_GPUS;
  card *added = &found->cards[found->count - 1];
  *added = (card){.vendor = vendor};
  return added;
}

static bool accessible(const char *root, const char *path, int mode) {
  char full[PATH_MAX];
  snprintf(full, sizeof full, "%s%s", root, path);
  return access(full, mode) == 0;
}

static bool loads(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  return handle && !dlclose(handle);
}

/* A batch system hides the cards from a job that asked for none. */
static bool hides_all(const char *variable) {
  const char *visible = getenv(variable);
  return visible && (!*visible || *visible == '-');
}

void survey_nvidia(survey *found, const char *root) {
  const cuda_driver *driver = cuda();
  int result = driver->init_result;
  if (result != CUDA_OK && result != CUDA_NO_DEVICE && !hides_all("CUDA_VISIBLE_DEVICES") &&
      accessible(root, "/dev/nvidiactl", F_OK)) {
    card *unknown = add_card(found, OT_VENDOR_NVIDIA);
    snprintf(unknown->name, sizeof unknown->name, "an NVIDIA GPU");
    if (result < 0 || result == CUDA_STUB_LIBRARY)
      OBSTACLE(unknown, "the driver's libcuda.so.1 cannot be loaded; install it, or put its "
                        "folder first in LD_LIBRARY_PATH");
    else
      OBSTACLE(unknown, "the driver does not start (%s); check it with nvidia-smi",
               cuda_error_text(result));
  }
  for (int i = 0; i < driver->device_count; i++) {
    const cuda_device *device = &driver->devices[i];
    card *added = add_card(found, OT_VENDOR_NVIDIA);
    int sm = device->major * 10 + device->minor;
    snprintf(added->name, sizeof added->name, "%s (sm_%d)", device->name, sm);
    if (!cuda_image(0, device->major, device->minor))
      OBSTACLE(added, "the library has no image for sm_%d; %s", sm,
               sm >= 80 && sm <= 90 ? "build it with that in OMPTENSOR_ARCHS"
                                    : "it can be built for sm_80 to sm_90a only");
    else if (device->context_result != CUDA_OK)
      OBSTACLE(added, "its context does not open (%s); check with nvidia-smi whether it is taken",
               cuda_error_text(device->context_result));
    else if (!loads("libcuda.so"))
      OBSTACLE(added, "libomptarget opens the driver as libcuda.so, which is missing; link that "
                      "name to libcuda.so.1 in a folder of LD_LIBRARY_PATH");
  }
}

/* 90402 stands for gfx942, and 0 for a CPU. -1 past the last node. */
static long amd_target_version(const char *root, int node) {
  char path[PATH_MAX], line[128];
  snprintf(path, sizeof path, "%s/sys/class/kfd/kfd/topology/nodes/%d/properties", root, node);
  if (access(path, F_OK) != 0)
    return -1;
  FILE *file = fopen(path, "re");
  static const char key[] = "gfx_target_version ";
  long version = 0;
  while (file && !version && fgets(line, sizeof line, file))
    if (!strncmp(line, key, sizeof key - 1))
      version = strtol(line + sizeof key - 1, NULL, 10);
  if (file)
    fclose(file);
  return version;
}

static bool is_built(const char *arch) {
  arch_name archs[MAX_ARCHS];
  for (int i = built_archs(archs); i--;)
    if (!strcmp(archs[i].name, arch))
      return true;
  return false;
}

void survey_amd(survey *found, const char *root) {
  if (!accessible(root, "/dev/kfd", F_OK) || hides_all("ROCR_VISIBLE_DEVICES"))
    return;
  long version;
  for (int node = 0; (version = amd_target_version(root, node)) >= 0; node++) {
    if (!version)
      continue;
    char arch[32];
    snprintf(arch, sizeof arch, "gfx%ld%lx%lx", version / 10000, version / 100 % 100,
             version % 100);
    card *added = add_card(found, OT_VENDOR_AMD);
    snprintf(added->name, sizeof added->name, "AMD GPU (%s)", arch);
    if (!is_built(arch))
      OBSTACLE(added, "the library has no image for %s; build it with that in OMPTENSOR_ARCHS",
               arch);
    else if (!accessible(root, "/dev/kfd", R_OK | W_OK))
      OBSTACLE(added, "this user may not open /dev/kfd; join its group, usually 'render'");
    else if (!loads("libhsa-runtime64.so"))
      OBSTACLE(added, "ROCm's libhsa-runtime64.so cannot be loaded; install ROCm, and put its lib "
                      "folder in LD_LIBRARY_PATH");
  }
}
