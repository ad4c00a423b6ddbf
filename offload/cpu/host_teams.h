/* Runs the host version of a target region. The lane emulator supplies its own definition. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The body as Clang outlines it; the first two arguments are libomp's thread numbers. */
typedef void team_body(int32_t *global_thread, int32_t *bound_thread, const void *plan,
                       uintptr_t first_tile);

/* In one launch. */
extern const int host_max_teams;
/* Whether the kernels were compiled with OT_SIMT. */
extern const bool host_is_simt;

/* The vendor whose tuning the plans take. */
int host_vendor(void);

/* The team that the calling body runs as. */
uint32_t host_team(void);

void run_teams_on_host(team_body *body, const void *plan, uint32_t first_tile, uint32_t teams,
                       uint32_t threads);
