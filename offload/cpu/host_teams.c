/* One thread a team, and a team a core. */
#include "cpu/host_teams.h"
#include "cpu/threads.h"

#include <omptensor/offload/primitives.h>
#include <stdatomic.h>

/* Up to this many tiles, one thread finishes before others have woken. */
enum { SERIAL_TILES = 8 };

const int host_max_teams = 1 << 30;
const bool host_is_simt = false;
_Thread_local uint32_t omptensor_team;

int host_vendor(void) { return OT_VENDOR_NONE; }

uint32_t host_team(void) { return omptensor_team; }

static void run_teams(team_body *body, const void *plan, uint32_t first_tile, uint32_t first,
                      uint32_t end) {
  int32_t thread = 0;
  for (omptensor_team = first; omptensor_team < end; omptensor_team++)
    body(&thread, &thread, plan, first_tile);
#ifdef __SSE__
  /* Nothing else is sure to order the stores that skip the caches. */
  __builtin_ia32_sfence();
#endif
}

typedef struct {
  team_body *body;
  const void *plan;
  uint32_t first_tile, teams;
  atomic_uint next;
} launch;

static void take_teams(void *context) {
  launch *l = context;
  /* Neighbouring teams go to one core, which keeps its prefetcher busy. */
  uint32_t teams = l->teams, batch = teams / 512 + 1;
  for (uint32_t first; (first = atomic_fetch_add(&l->next, batch)) < teams;)
    run_teams(l->body, l->plan, l->first_tile, first,
              first + batch < teams ? first + batch : teams);
}

void run_teams_on_host(team_body *body, const void *plan, uint32_t first_tile, uint32_t teams,
                       uint32_t threads) {
  (void)threads;
  if (teams <= SERIAL_TILES)
    run_teams(body, plan, first_tile, 0, teams);
  else
    run_on_threads(take_teams, &(launch){body, plan, first_tile, teams, 0});
}
