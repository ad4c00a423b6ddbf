#include "card.h"
#include "nvidia/cuda_driver.h"

#include <omptensor/offload/primitives.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_CAPABILITY = 80, NEWEST_CAPABILITY = 90 };

/* A cubin runs on the later cards of its generation, unless it is for an 'a' architecture. */
static int choose_image(int capability) {
  const char *forced = getenv("CUDA_FORCE_PTX_JIT");
  int ptx = ptx_capability() && ptx_capability() <= capability ? PTX_IMAGE : -1;
  if (ptx >= 0 && forced && !strcmp(forced, "1"))
    return ptx;
  char name[16];
  snprintf(name, sizeof name, "sm_%da", capability);
  int found = find_arch(name);
  for (int sm = capability; found < 0 && sm / 10 == capability / 10 && sm; sm--) {
    snprintf(name, sizeof name, "sm_%d", sm);
    found = find_arch(name);
  }
  return found < 0 ? ptx : found;
}

static void describe_card(card *c, int ordinal) {
  c->driver = &cuda_driver;
  c->ordinal = ordinal;
  c->resources =
      (resources){attribute_of(c, CUDA_MULTIPROCESSORS), attribute_of(c, CUDA_SHARED_BYTES)};
  c->is_integrated = attribute_of(c, CUDA_INTEGRATED);
  int sm = 10 * attribute_of(c, CUDA_CAPABILITY_MAJOR) + attribute_of(c, CUDA_CAPABILITY_MINOR);
  char name[96] = "";
  cuda_driver.call.card_name(name, sizeof name - 1, ordinal);
  snprintf(c->name, sizeof c->name, "%s%s (sm_%d)", strstr(name, "NVIDIA") ? "" : "NVIDIA ", name,
           sm);
  /* Later cards take this PTX, and LLVM 19 knows no later one. */
  snprintf(c->arch, sizeof c->arch, "sm_%d",
           sm < NEWEST_CAPABILITY ? OLDEST_CAPABILITY : NEWEST_CAPABILITY);
  if ((c->image = choose_image(sm)) >= 0)
    return;
  if (sm < OLDEST_CAPABILITY)
    SET_OBSTACLE(c, "the library has no image for sm_%d, and needs sm_80 or later", sm);
  else
    SET_OBSTACLE(c, "the library has no image for sm_%d; build it with sm_80 in OMPTENSOR_ARCHS",
                 sm);
}

static void describe_broken_driver(card *c, const char *missing, int result) {
  snprintf(c->name, sizeof c->name, "an NVIDIA GPU");
  if (missing && !strncmp(missing, "cu", 2))
    SET_OBSTACLE(c, "the driver lacks %s; %s", missing, cuda_driver.cure_for_images);
  else if (missing || result == CUDA_STUB_LIBRARY)
    SET_OBSTACLE(c, "the driver's libcuda.so.1 cannot be loaded; install it, or put its folder "
                    "first in LD_LIBRARY_PATH");
  else
    SET_OBSTACLE(c, "the driver does not start (%s); check it with nvidia-smi",
                 driver_error_text(&cuda_driver, result));
}

void survey_nvidia(survey *found, const char *root) {
  const char *missing = load_cuda();
  int result = missing ? -1 : cuda_driver.call.init(0), count = 0;
  if (result == DRIVER_OK)
    cuda_driver.call.count_cards(&count);
  else if (result != DRIVER_NO_DEVICE && !hides_all_cards("CUDA_VISIBLE_DEVICES") &&
           is_accessible(root, "/dev/nvidiactl", F_OK))
    describe_broken_driver(add_card(found, OT_VENDOR_NVIDIA), missing, result);
  for (int ordinal = 0; ordinal < count; ordinal++)
    describe_card(add_card(found, OT_VENDOR_NVIDIA), ordinal);
}
