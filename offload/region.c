/* Clang compiles a target region to a call of __tgt_target_kernel and, should that decline, to a
   teams construct on the host. The build redirects those calls here (see prelink.sh). */
#include "backend.h"
#include "cpu/host_teams.h"

static _Thread_local struct {
  stream *stream;
  const void *plan;
  uint32_t first_tile;
  int teams, threads;
} entered;

void enter_region(stream *s, const kernel *k, const void *device_plan, uint32_t first_tile,
                  int teams) {
  entered.stream = s;
  entered.plan = device_plan;
  entered.first_tile = first_tile;
  entered.teams = teams;
  entered.threads = k->threads;
  k->region(device_plan, first_tile, teams, k->threads);
}

int redirected_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                             void *region, void *arguments) {
  (void)device;
  stream *s = entered.stream;
  if (!s->backend->launch)
    return 1;
  s->backend->launch(s, &(region_call){location, teams, threads, region, arguments});
  return 0;
}

int32_t redirected_global_thread_num(void *location) {
  (void)location;
  return 0;
}

void redirected_push_num_teams(void *location, int32_t thread, int32_t teams, int32_t threads) {
  (void)location, (void)thread, (void)teams, (void)threads;
}

void redirected_fork_teams(void *location, int32_t argument_count, team_body *body, ...) {
  (void)location, (void)argument_count;
  run_teams_on_host(body, entered.plan, entered.first_tile, (uint32_t)entered.teams,
                    (uint32_t)entered.threads);
}
