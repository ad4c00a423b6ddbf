/* The CPU plays a GPU's lanes, and keeps its numbers but for these. */
#include "kernel_shapes.h"
#include "tuning.h"

#include <string.h>

/* From this size, a tensor is beyond a core's caches. */
enum { MIN_UNCACHED_BYTES = 1 << 20 };

static void put_first(reduce_rule *rules, reduce_rule rule) {
  memmove(rules + 1, rules, (MAX_REDUCE_RULES - 1) * sizeof *rules);
  rules[0] = rule;
}

tuning cpu_tuning(void) {
  tuning t = nvidia_tuning();
  /* Fixed, so that the order of a sum does not depend on the machine. */
  t.resources = (resources){8, 0};
  /* A core's prefetcher needs much longer runs than a GPU does, and far fewer teams keep it busy.
   */
  put_first(t.reduce.reduce_rules,
            (reduce_rule){MIN_UNCACHED_BYTES, 0, 0, 1024, 1024, 256, CPU_ACCUMULATORS});
  put_first(t.reduce.scan_rules,
            (reduce_rule){MIN_UNCACHED_BYTES, 0, 0, 512, 1024, 32, CPU_ACCUMULATORS});
  t.reduce.tile_bytes = REDUCE_TILE_BYTES(OT_VENDOR_NONE);
  t.conv.halo_bytes = HALO_TILE_BYTES(OT_VENDOR_NONE);
  t.conv.row_cost = 150;
  t.conv.loop_cost = 40;
  t.index.sort_teams = 64;
  t.fused.instructions_a_byte = 3;
  t.fused.launch_bytes = 4 << 10;
  t.fused.instructions_a_second = 2e10;
  return t;
}
