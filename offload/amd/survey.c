#include "amd/hip_driver.h"
#include "card.h"

#include <linux/limits.h>
#include <omptensor/offload/primitives.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By the digits after "gfx", between spaces. */
static const char BUILDABLE[] = " 900 902 904 906 908 909 90a 90c 940 941 942 1010 1011 1012 1013"
                                " 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151"
                                " 1152 1200 1201 ";
static const char INTEGRATED[] = " 902 909 90c 1013 1033 1035 1036 1037 1103 1150 1151 1152 1153 ";

static bool is_among(const char *arch, const char *list) {
  char word[24];
  snprintf(word, sizeof word, " %s ", arch + strlen("gfx"));
  return strstr(list, word);
}

/* False, with the obstacle set, if there is no image for the card's `arch`. */
static bool choose_image(card *c, const char *name) {
  snprintf(c->name, sizeof c->name, "%s%s (%s)", strstr(name, "AMD") ? "" : "AMD ",
           *name ? name : "GPU", c->arch);
  c->is_integrated = is_among(c->arch, INTEGRATED);
  if ((c->image = find_arch(c->arch)) >= 0)
    return true;
  SET_OBSTACLE(c, "the library has no image for %s%s", c->arch,
               is_among(c->arch, BUILDABLE) ? "; build it with that in OMPTENSOR_ARCHS"
               : !strcmp(c->arch, "gfx950") ? "; build it with PRESET=newest"
                                            : ", and knows no way to build one");
  return false;
}

/* No attribute gives the architecture, and its place in the properties differs between releases. It
   is the first such text after the name. */
static void read_arch(card *c) {
  enum { NAME_BYTES = 256 };
  _Alignas(16) char properties[8192] = "";
  handled(&hip_driver, hip.hipGetDeviceProperties(properties, c->ordinal));
  const char *at = properties + NAME_BYTES, *end = properties + sizeof properties - 1;
  size_t digits = 0;
  while ((at = memmem(at, (size_t)(end - at), "gfx", 3)) &&
         (digits = strspn(at += 3, "0123456789abcdef")) < 3) {
  }
  snprintf(c->arch, sizeof c->arch, "gfx%.*s", at ? (int)digits : 1, at ? at : "?");
}

static void describe_card(card *c, int ordinal) {
  c->driver = &hip_driver;
  c->ordinal = ordinal;
  /* One team may take all the shared memory of a compute unit. */
  c->resources =
      (resources){attribute_of(c, HIP_MULTIPROCESSORS), attribute_of(c, HIP_TEAM_SHARED_BYTES)};
  read_arch(c);
  char name[96] = "";
  handled(&hip_driver, hip_driver.call.card_name(name, sizeof name - 1, ordinal));
  choose_image(c, name);
  /* An Instinct APU is its machine's accelerator. */
  c->is_integrated |= attribute_of(c, HIP_INTEGRATED) && strncmp(c->arch, "gfx9", 4) != 0;
}

/* 90402 stands for gfx942, and 0 for a CPU or another job's card. -1 past the last node. */
static long target_version(const char *root, int node) {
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

static void explain_absence(card *c, const char *root, const char *missing, int result) {
  if (!is_accessible(root, "/dev/kfd", R_OK | W_OK))
    SET_OBSTACLE(c, "this user may not open /dev/kfd; join its group, usually 'render'");
  else if (missing && !strncmp(missing, "hip", 3))
    SET_OBSTACLE(c, "the HIP runtime lacks %s; use ROCm 5.7 or later", missing);
  else if (missing)
    SET_OBSTACLE(c, "ROCm's libamdhip64.so cannot be loaded; install the HIP runtime, and name its "
                    "root in ROCM_PATH or its folder in LD_LIBRARY_PATH");
  else
    SET_OBSTACLE(c,
                 "HIP does not offer it (%s); check that rocminfo lists it, and that this user "
                 "may open /dev/dri/renderD*",
                 driver_error_text(&hip_driver, result));
}

/* The kernel knows the cards that HIP does not offer. */
static void survey_kernel(survey *found, const char *root, const char *missing, int result) {
  if (!is_accessible(root, "/dev/kfd", F_OK) || hides_all_cards("ROCR_VISIBLE_DEVICES") ||
      hides_all_cards(getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES"
                                                    : "CUDA_VISIBLE_DEVICES"))
    return;
  long version;
  for (int node = 0; (version = target_version(root, node)) >= 0; node++) {
    if (!version)
      continue;
    card *c = add_card(found, OT_VENDOR_AMD);
    snprintf(c->arch, sizeof c->arch, "gfx%ld%lx%lx", version / 10000 % 100, version / 100 % 100,
             version % 100);
    if (choose_image(c, ""))
      explain_absence(c, root, missing, result);
  }
}

void survey_amd(survey *found, const char *root) {
  const char *missing = load_hip();
  int count = 0, result = missing ? -1 : handled(&hip_driver, hip_driver.call.init(0));
  if (result == DRIVER_OK)
    result = handled(&hip_driver, hip_driver.call.count_cards(&count));
  for (int ordinal = 0; ordinal < count; ordinal++)
    describe_card(add_card(found, OT_VENDOR_AMD), ordinal);
  if (!count)
    survey_kernel(found, root, missing, result);
}
