#include "card_solver.h"
#include "libraries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SOLVER_OUT_OF_MEMORY = 2, SOLVER_LACKS_IT = -1 };

typedef struct card_solver {
  const solver_library *library;
  void *file, *handle, *jacobi;
} card_solver;

/* A function of the library, with these parameters. */
#define CALL(function, parameters, ...) ((int(*) parameters)(function))(__VA_ARGS__)

static void *function_of(const card_solver *v, const char *name, const char *more) {
  char whole[64];
  snprintf(whole, sizeof whole, "%s%s%s", v->library->prefix, name, more);
  return dlsym(v->file, whole);
}

static int call_with(const card_solver *v, const char *name, void *first, void *second) {
  void *f = function_of(v, name, "");
  return !f       ? SOLVER_LACKS_IT
         : second ? CALL(f, (void *, void *), first, second)
                  : CALL(f, (void *), first);
}

void *open_solver_library(const solver_library *library) {
  const char *root = getenv(library->root_variable);
  void *file = loaded_library(library->stem);
  for (const char *const *version = library->versions; !file && *version; version++) {
    char name[64];
    snprintf(name, sizeof name, "%s.%s", library->stem, *version);
    if (!(file = open_library(name)))
      file = open_library_in(root && *root ? root : library->default_root, library->folder, name);
  }
  return file;
}

static void *routine_of(const card_solver *v, const solver_call *c, const char *more) {
  char name[16];
  snprintf(name, sizeof name, "%c%s%s", "SDCZ"[c->dtype - OT_F32], routine_name(c),
           c -> routine == GESVD ? "j" : "");
  return function_of(v, name, more);
}

static int measure(const card_solver *v, const solver_call *c, int *count) {
  void *f = routine_of(v, c, "_bufferSize"), *h = v->handle;
  char *const *a = c->arrays;
  int m = c->m, n = c->n, job = c->has_vectors ? v->library->with_vectors : v->library->values_only;
  *count = 0;
  if (!f)
    return c->routine == GETRS ? 0 : SOLVER_LACKS_IT;
  switch (c->routine) {
  case GETRS: return 0;
  case GETRF:
  case GEQRF: return CALL(f, (void *, int, int, void *, int, int *), h, m, n, a[0], m, count);
  case POTRF:
    return CALL(f, (void *, int, int, void *, int, int *), h, v->library->lower, n, a[0], n, count);
  case UNGQR:
    return CALL(f, (void *, int, int, int, void *, int, void *, int *), h, m, n, c->k, a[0], m,
                a[1], count);
  case HEEVD:
    return CALL(f, (void *, int, int, int, void *, int, void *, int *), h, job, v->library->lower,
                n, a[0], n, a[1], count);
  default:
    return CALL(
        f,
        (void *, int, int, int, int, void *, int, void *, void *, int, void *, int, int *, void *),
        h, job, c->is_thin, m, n, a[0], m, a[1], a[2], m, a[3], n, count, v->jacobi);
  }
}

static int factorise(const card_solver *v, void *f, const solver_call *c, char *const *a,
                     void *work, int count) {
  void *h = v->handle, *info = a[SOLVER_INFO];
  int m = c->m, n = c->n, lower = v->library->lower,
      job = c->has_vectors ? v->library->with_vectors : v->library->values_only;
  switch (c->routine) {
  case GETRF:
    return CALL(f, (void *, int, int, void *, int, void *, void *, void *), h, m, n, a[0], m, work,
                a[1], info);
  case GETRS:
    return CALL(f, (void *, int, int, int, void *, int, void *, void *, int, void *), h,
                v->library->as_it_is, n, c->k, a[1], n, a[2], a[0], n, info);
  case POTRF:
    return CALL(f, (void *, int, int, void *, int, void *, int, void *), h, lower, n, a[0], n, work,
                count, info);
  case GEQRF:
    return CALL(f, (void *, int, int, void *, int, void *, void *, int, void *), h, m, n, a[0], m,
                a[1], work, count, info);
  case UNGQR:
    return CALL(f, (void *, int, int, int, void *, int, void *, void *, int, void *), h, m, n, c->k,
                a[0], m, a[1], work, count, info);
  case HEEVD:
    return CALL(f, (void *, int, int, int, void *, int, void *, void *, int, void *), h, job, lower,
                n, a[0], n, a[1], work, count, info);
  default:
    return CALL(f,
                (void *, int, int, int, int, void *, int, void *, void *, int, void *, int, void *,
                 int, void *, void *),
                h, job, c->is_thin, m, n, a[0], m, a[1], a[2], m, a[3], n, work, count, info,
                v->jacobi);
  }
}

static bool report(const stream *s, const solver_call *c, int status, failure *error) {
  return !handled(s->card->driver, status) ||
         fail(error, status == SOLVER_OUT_OF_MEMORY ? OT_OUT_OF_MEMORY : OT_NO_DEVICE,
              "%s's %s of %d x %d failed with status %d; set OMPTENSOR_SOLVER=host to use LAPACK",
              s->solver->library->name, routine_name(c), c->m, c->n, status);
}

bool measure_card_work(stream *s, const solver_call *c, int *count, size_t *bytes, failure *error) {
  int entered = enter_card(s->card), status = measure(s->solver, c, count);
  leave_card(s->card, entered);
  *bytes = ((size_t)*count + 1) * (c->dtype == OT_F32 ? 4 : c->dtype == OT_C128 ? 16 : 8);
  return report(s, c, !status && *count < 0 ? SOLVER_OUT_OF_MEMORY : status, error);
}

bool run_card_solver(stream *s, const solver_call *c, void *work, int count, failure *error) {
  void *f = routine_of(s->solver, c, "");
  int entered = enter_card(s->card), status = f ? 0 : SOLVER_LACKS_IT;
  for (int64_t matrix = 0; matrix < c->batch && !status; matrix++) {
    char *own[SOLVER_ARRAYS];
    arrays_of_matrix(c, matrix, own);
    status = factorise(s->solver, f, c, own, work, count);
  }
  leave_card(s->card, entered);
  return report(s, c, status, error);
}

/* A Cholesky factor, and the eigenvalues of the matrix whose lower triangle that is. */
static bool gets_known_results(stream *s) {
  struct known {
    double a[4], values[2];
    int64_t info;
  } found = {{4, 2, -7, 5}, {0}, 0};
  char *on_card = stream_allocate_aside(s, sizeof found);
  solver_call c = {POTRF, OT_F64, 2, 2, .batch = 1};
  failure error = {0};
  bool done = on_card && stream_upload(s, on_card, &found, sizeof found, &error);
  for (int i = 0; i < 2 && done; i++, c.routine = HEEVD) {
    c.arrays[0] = on_card;
    c.arrays[1] = on_card + offsetof(struct known, values);
    c.arrays[SOLVER_INFO] = on_card + offsetof(struct known, info);
    int count;
    size_t bytes;
    void *work =
        measure_card_work(s, &c, &count, &bytes, &error) ? stream_allocate_aside(s, bytes) : NULL;
    done = work && run_card_solver(s, &c, work, count, &error);
    done = stream_download(s, &found, on_card, sizeof found, &error) && done && !found.info;
    stream_free_aside(s, work);
  }
  stream_free_aside(s, on_card);
  return done && __builtin_fabs(found.values[0] - 1) + __builtin_fabs(found.values[1] - 3) < 1e-12;
}

bool open_card_solver(stream *s) {
  if (s->solver)
    return s->solver->handle;
  const solver_library *library = solver_of(s->card);
  card_solver *v = s->solver = calloc(1, sizeof *v);
  if (!v || !(v->file = open_solver_library(v->library = library)))
    return false;
  int entered = enter_card(s->card);
  bool is_open = !call_with(v, "Create", (void *)&v->handle, NULL) &&
                 !call_with(v, "SetStream", v->handle, s->native) &&
                 !call_with(v, "CreateGesvdjInfo", (void *)&v->jacobi, NULL);
  leave_card(s->card, entered);
  if (is_open && gets_known_results(s))
    return true;
  /* The card may only have been full, so the next call tries again. */
  close_card_solver(s);
  return false;
}

void close_card_solver(stream *s) {
  card_solver *v = s->solver;
  if (v && v->handle) {
    int entered = enter_card(s->card);
    if (v->jacobi)
      call_with(v, "DestroyGesvdjInfo", v->jacobi, NULL);
    call_with(v, "Destroy", v->handle, NULL);
    leave_card(s->card, entered);
  }
  free(v);
  s->solver = NULL;
}
