#include "solver.h"
#include "card.h"
#include "card_solver.h"
#include "cpu/lapack.h"

#include <stdlib.h>
#include <string.h>

/* A card's solver takes one matrix at a time, in many launches. So many that are so small are done
   sooner on the host. */
enum { MIN_HOST_BATCH = 8, MAX_HOST_SIDE = 64 };

typedef struct {
  stream *stream;
  solver_call call;
  block *workspace;
  void *work; /* NULL for LAPACK */
  int work_count;
} solver_plan;

/* That of the call under way. A replay has none. */
static _Thread_local failure *callers_error;

void arrays_of_matrix(const solver_call *c, int64_t matrix, char *arrays[SOLVER_ARRAYS]) {
  for (int i = 0; i < SOLVER_ARRAYS; i++)
    arrays[i] = c->arrays[i] ? c->arrays[i] + (size_t)matrix * c->bytes[i] : NULL;
}

const char *routine_name(const solver_call *c) {
  static const char *const names[ROUTINES] = {"getrf", "getrs", "potrf", "geqrf",
                                              "ungqr", "heevd", "gesvd"};
  bool is_real = c->dtype < OT_C64;
  return is_real && c->routine == UNGQR   ? "orgqr"
         : is_real && c->routine == HEEVD ? "syevd"
                                          : names[c->routine];
}

bool has_lapack(void) { return open_lapack(); }

static bool run_through_host(stream *s, const solver_call *on_card, failure *error) {
  solver_call c = *on_card;
  int last_read = last_read_array(c.routine);
  bool done = true;
  for (int i = 0; i < SOLVER_ARRAYS; i++) {
    size_t bytes = c.bytes[i] * (size_t)c.batch;
    c.arrays[i] = done ? calloc(bytes + 1, 1) : NULL;
    done = done && (c.arrays[i] || fail_host_memory(error)) &&
           (i > last_read || stream_download(s, c.arrays[i], on_card->arrays[i], bytes, error));
  }
  done = done && run_lapack(&c, error);
  for (int i = 0; i < SOLVER_ARRAYS; i++) {
    done = done && ((i && i <= last_read) || stream_upload(s, on_card->arrays[i], c.arrays[i],
                                                           c.bytes[i] * (size_t)c.batch, error));
    free(c.arrays[i]);
  }
  return done;
}

static void run_plan(const void *argument) {
  const solver_plan *p = argument;
  stream *s = p->stream;
  failure *error = callers_error ? callers_error : &s->lost;
  if (p->work)
    run_card_solver(s, &p->call, p->work, p->work_count, error);
  else if (s->is_gpu)
    run_through_host(s, &p->call, error);
  else
    run_lapack(&p->call, error);
}

static bool wants_host(void) {
  const char *choice = getenv("OMPTENSOR_SOLVER");
  return choice && !strcmp(choice, "host");
}

static bool suits_host(const solver_call *c) {
  return c->batch >= MIN_HOST_BATCH && c->m <= MAX_HOST_SIDE && c->n <= MAX_HOST_SIDE &&
         has_lapack();
}

bool launch_solver(stream *s, const solver_call *call, failure *error) {
  solver_plan plan = {.stream = s, .call = *call};
  bool on_card = s->is_gpu && !wants_host() && !suits_host(call) && open_card_solver(s);
  if (!on_card && !has_lapack())
    return fail(error, OT_NO_DEVICE,
                "a matrix that is complex or larger than 32 x 32 needs %s%sLAPACK, and none could "
                "be opened. "
                "Install OpenBLAS, or put the library's folder in LD_LIBRARY_PATH",
                s->is_gpu ? solver_of(s->card)->name : "", s->is_gpu ? " or " : "");
  if (on_card) {
    size_t bytes;
    if (!measure_card_work(s, call, &plan.work_count, &bytes, error) ||
        !(plan.workspace = pool_acquire(s, bytes, error)))
      return false;
    plan.work = plan.workspace->data;
  }
  char detail[128];
  snprintf(detail, sizeof detail, "%s of %d x %d by %s", routine_name(call), call->m, call->n,
           on_card     ? solver_of(s->card)->name
           : s->is_gpu ? "LAPACK, through host memory"
                       : "LAPACK");
  failure found = {0};
  callers_error = &found;
  stream_run_on_host(s, "solver", run_plan, call->batch, &plan, sizeof plan, detail);
  callers_error = NULL;
  pool_release(s, plan.workspace);
  return found.status == OT_OK || fail(error, found.status, "%s", found.message);
}

const char *describe_solver(const card *c) {
  if (c && !wants_host() && open_solver_library(solver_of(c)))
    return solver_of(c)->name;
  return !has_lapack() ? "refused, since no library for them was found"
         : c           ? "LAPACK, through host memory"
                       : "LAPACK";
}
