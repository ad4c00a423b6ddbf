#include "harness/tuned.h"
#include "harness/harness.h"

#include <string.h>

tuning tuned(void) {
  const char *name = ot_queue_device_name(q);
  return choose_tuning(strstr(name, "NVIDIA") ? OT_VENDOR_NVIDIA
                       : strstr(name, "gfx")  ? OT_VENDOR_AMD
                                              : OT_VENDOR_NONE,
                       NULL);
}
