/* Nothing here is measured. An MI300X holds about as many teams at once as an H100, so it starts
   from that card's numbers. Set those that a measurement changes here. */
#include "kernel_shapes.h"
#include "tuning.h"

tuning amd_tuning(void) {
  tuning t = nvidia_tuning();
  t.resources = (resources){304, 64 << 10};
  t.reduce.tile_bytes = REDUCE_TILE_BYTES(OT_VENDOR_AMD);
  t.conv.halo_bytes = HALO_TILE_BYTES(OT_VENDOR_AMD);
  return t;
}
