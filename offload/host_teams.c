/* One thread a team, and a team a core. No omp_* function is called, since a program that links
   libgomp first would answer it from the wrong runtime. */
#include "host_teams.h"

#include <omptensor/offload/primitives.h>
#include <stdatomic.h>

/* Up to this many tiles, one thread finishes before others have woken. */
enum { SERIAL_TILES = 8 };

_Thread_local struct omptensor_team omptensor_team;

static void run_teams(team_body *body, const void *plan, uint32_t first, uint32_t end,
                      uint32_t teams) {
  int32_t thread = 0;
  for (uint32_t team = first; team < end && team < teams; team++) {
    omptensor_team = (struct omptensor_team){team, teams};
    body(&thread, &thread, plan);
  }
}

void run_teams_on_host(team_body *body, const void *plan, uint32_t teams, uint32_t threads) {
  (void)threads;
  if (teams <= SERIAL_TILES) {
    run_teams(body, plan, 0, teams, teams);
    return;
  }
  /* Neighbouring teams go to one core, which keeps its prefetcher busy. */
  uint32_t batch = teams / 512 + 1;
  atomic_uint next = 0;
#pragma omp parallel
  for (uint32_t first; (first = atomic_fetch_add(&next, batch)) < teams;)
    run_teams(body, plan, first, first + batch, teams);
}
