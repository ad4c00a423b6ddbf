/* Runs a region's host version as a GPU would, in a hostile order: teams, waves and lanes are
   shuffled, each wave runs as far ahead as it can, and shared memory starts poisoned.

   EMULATOR_WAVE is 32 or 64, and EMULATOR_SEED chooses the order. EMULATOR_UNIT is the matrix unit:
   plain, or for waves of 32 mma, mma-wide (the default) or wmma, and for waves of 64 mfma (the
   default). Waves of 64 and wmma make it an AMD card, with that vendor's tile sizes; any other is
   NVIDIA's, with asynchronous copies.

   EMULATOR_FAULT plants a fault, to show that the tests notice: no-barriers, no-waits for the
   copies, or large-tiles, which plans NVIDIA's for either vendor. */
#include "async_copies.h"
#include "cpu/host_teams.h"

#include <dlfcn.h>
#include <omptensor/offload/matrix.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 128 << 10 };

typedef enum { RUNNABLE, AT_COLLECTIVE, AT_BARRIER, FINISHED } fiber_state;

/* For the compiler's own setjmp, which is several times quicker than the C library's. */
typedef void *jump_buffer[5];

static struct {
  jump_buffer resume;
  bool started;
  fiber_state state;
  wave_action *action;
} fibers[MAX_THREADS];
static void *arguments[MAX_THREADS];

/* So few that most kernels take several launches. */
const int host_max_teams = 13;
const bool host_is_simt = true;
struct emulated_lane emulated;
static jump_buffer scheduler;
static team_body *current_body;
static const void *current_plan;
static uint32_t current_first_tile;
static uint64_t random_state;
static bool skips_barriers, skips_waits;
static const char *guard_begin, *guard_end;

extern char shared_begin[] __asm__("__start_emulated_shared") __attribute__((weak));
extern char shared_end[] __asm__("__stop_emulated_shared") __attribute__((weak));

static uint32_t random_below(uint32_t bound) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 33) % bound;
}

static void shuffled_order(uint32_t *order, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t other = random_below(i + 1);
    order[i] = i;
    order[i] = order[other];
    order[other] = i;
  }
}

void emulated_fault(const char *what) {
  fprintf(stderr, "emulator: team %u: %s\n", emulated.team, what);
  _Exit(EXIT_FAILURE);
}

/* A function may not hold both builtins. */
__attribute__((noinline, noreturn)) static void jump(jump_buffer to) { __builtin_longjmp(to, 1); }

static void suspend(fiber_state state) {
  fibers[emulated.thread].state = state;
  if (!__builtin_setjmp(fibers[emulated.thread].resume))
    jump(scheduler);
}

static void fiber_main(void) {
  for (int32_t thread = 0;; suspend(FINISHED))
    current_body(&thread, &thread, current_plan, current_first_tile);
}

/* ucontext makes a system call for each switch, so it only starts a fiber. */
__attribute__((noinline)) static void start_fiber(uint32_t thread) {
  static char stacks[MAX_THREADS][STACK_BYTES];
  fibers[thread].started = true;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = STACK_BYTES};
  makecontext(&context, fiber_main, 0);
  setcontext(&context);
}

static void resume(uint32_t thread) {
  emulated.thread = thread;
  if (__builtin_setjmp(scheduler))
    return;
  if (fibers[thread].started)
    jump(fibers[thread].resume);
  start_fiber(thread);
}

void emulated_barrier(void) {
  if (!skips_barriers)
    suspend(AT_BARRIER);
}

/* Every other team has either finished or not begun. */
void emulated_yield(void) { emulated_fault("it waits for a team that has not started"); }

void emulated_collective(wave_action *action, void *argument) {
  fibers[emulated.thread].action = action;
  arguments[emulated.thread] = argument;
  suspend(AT_COLLECTIVE);
  arguments[emulated.thread] = NULL;
}

typedef struct {
  uint32_t offered, wanted_lane, received;
} shuffle;

static void exchange(void *const *lanes) {
  for (uint32_t lane = 0; lane < emulated.wave; lane++) {
    shuffle *own = lanes[lane];
    own->received = ((const shuffle *)lanes[own->wanted_lane])->offered;
  }
}

uint32_t emulated_shuffle(uint32_t value, uint32_t lane) {
  shuffle own = {value, lane % emulated.wave, 0};
  emulated_collective(exchange, &own);
  return own.received;
}

static void count_votes(void *const *lanes) {
  uint64_t votes = 0;
  for (uint32_t lane = 0; lane < emulated.wave; lane++)
    votes |= *(uint64_t *)lanes[lane] << lane;
  for (uint32_t lane = 0; lane < emulated.wave; lane++)
    *(uint64_t *)lanes[lane] = votes;
}

uint64_t emulated_ballot(bool holds) {
  uint64_t vote = holds;
  emulated_collective(count_votes, &vote);
  return vote;
}

static uint32_t count_in_state(uint32_t first, uint32_t count, fiber_state state) {
  uint32_t found = 0;
  for (uint32_t thread = first; thread < first + count; thread++)
    found += fibers[thread].state == state;
  return found;
}

/* Until each of its lanes is at a barrier or has finished. */
static void run_wave(uint32_t first) {
  uint32_t order[64] = {0}, wave = emulated.wave;
  shuffled_order(order, wave);
  for (;;) {
    for (uint32_t i = 0; i < wave; i++)
      resume(first + order[i]);
    if (!count_in_state(first, wave, AT_COLLECTIVE))
      return;
    for (uint32_t thread = first; thread < first + wave; thread++)
      if (fibers[thread].state != AT_COLLECTIVE || fibers[thread].action != fibers[first].action)
        emulated_fault("only part of a wave reached a shuffle or a matrix instruction");
    fibers[first].action(arguments + first);
  }
}

void emulated_guard(const char *begin, const char *end) {
  guard_begin = begin;
  guard_end = end;
}

static bool is_guard_whole(void) {
  return guard_begin == guard_end ||
         (*guard_begin == (char)POISON &&
          !memcmp(guard_begin, guard_begin + 1, (size_t)(guard_end - guard_begin) - 1));
}

static void run_team(uint32_t threads) {
  guard_begin = guard_end = NULL;
  reset_copies(skips_waits);
  if (shared_begin)
    memset(shared_begin, POISON, (size_t)((uintptr_t)shared_end - (uintptr_t)shared_begin));
  uint32_t order[MAX_THREADS / 32] = {0}, waves = threads / emulated.wave, finished = 0;
  while (!finished) {
    shuffled_order(order, waves);
    for (uint32_t i = 0; i < waves; i++)
      run_wave(order[i] * emulated.wave);
    finished = count_in_state(0, threads, FINISHED);
  }
  if (finished != threads)
    emulated_fault("only part of the team reached a barrier");
  if (!is_guard_whole())
    emulated_fault("a tile is larger than this vendor's shared memory for it");
}

static unsigned long setting(const char *name, unsigned long otherwise) {
  const char *text = getenv(name);
  return text ? strtoul(text, NULL, 10) : otherwise;
}

static ot_unit chosen_unit(void) {
  static const char *const names[] = {"plain", "mma", "mma-wide", "mfma", "wmma"};
  const char *name = getenv("EMULATOR_UNIT");
  if (!name)
    return emulated.wave == 64 ? OT_UNIT_MFMA : OT_UNIT_MMA_WIDE;
  for (ot_unit unit = OT_UNIT_PLAIN; unit <= OT_UNIT_WMMA; unit++)
    if (!strcmp(name, names[unit]) && (!unit || (unit == OT_UNIT_MFMA) == (emulated.wave == 64)))
      return unit;
  emulated_fault("EMULATOR_UNIT is no matrix unit for this wave");
}

static bool is_set(const char *name, const char *value) {
  const char *text = getenv(name);
  return text && !strcmp(text, value);
}

static int chosen_vendor(void) {
  return is_set("EMULATOR_WAVE", "64") || is_set("EMULATOR_UNIT", "wmma") ? OT_VENDOR_AMD
                                                                          : OT_VENDOR_NVIDIA;
}

int host_vendor(void) {
  return is_set("EMULATOR_FAULT", "large-tiles") ? OT_VENDOR_NVIDIA : chosen_vendor();
}

uint32_t host_team(void) { return emulated.team; }

/* Compiled kernels call into this library, which a program may have opened for itself alone. */
__attribute__((constructor)) static void offer_symbols(void) {
  Dl_info self;
  if (dladdr(&random_state, &self))
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

void run_teams_on_host(team_body *body, const void *plan, uint32_t first_tile, uint32_t teams,
                       uint32_t threads) {
  static pthread_mutex_t one_launch = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_launch);
  random_state += setting("EMULATOR_SEED", 1);
  skips_barriers = is_set("EMULATOR_FAULT", "no-barriers");
  skips_waits = is_set("EMULATOR_FAULT", "no-waits");
  emulated.vendor = chosen_vendor();
  emulated.wave = setting("EMULATOR_WAVE", 32) == 64 ? 64 : 32;
  emulated.unit = chosen_unit();
  current_first_tile = first_tile;
  current_body = body;
  current_plan = plan;
  uint32_t *order = calloc(teams, sizeof *order);
  if (!order || threads > MAX_THREADS || threads % emulated.wave)
    emulated_fault("this launch cannot be emulated");
  shuffled_order(order, teams);
  for (uint32_t i = 0; i < teams; i++) {
    emulated.team = order[i];
    run_team(threads);
  }
  free(order);
  pthread_mutex_unlock(&one_launch);
}
