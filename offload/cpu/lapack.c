#include "cpu/lapack.h"
#include "cpu/blas_library.h"
#include "cpu/threads.h"
#include "libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Fortran takes every argument by its address, and then the length of each string. A routine
   ignores those after its own. */
enum { MAX_ARGUMENTS = 17 };
typedef void fortran_routine(const void *, const void *, const void *, const void *, const void *,
                             const void *, const void *, const void *, const void *, const void *,
                             const void *, const void *, const void *, const void *, const void *,
                             const void *, const void *);
#define ONE_LETTER ((const void *)1)

/* Of the matrix's dtype, of reals, of integers, and for V's conjugate transpose. */
enum { WORK, REAL_WORK, INTEGER_WORK, VH, WORKSPACES };

typedef struct {
  const solver_call *call;
  fortran_routine *routine;
  failure *error;
  void *spaces[WORKSPACES];
  int counts[VH];
} lapack_work;

void *open_lapack(void) {
  static void *_Atomic found;
  if (!found) {
    const cblas_functions *blas = open_cblas();
    if (blas && dlsym(blas->library, "dgesdd_"))
      found = blas->library;
    else if (has_room_for_blas())
      found = open_library("liblapack.so.3");
  }
  return found;
}

static void call_routine(const lapack_work *w, const void *const *a) {
  w->routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
             a[14], a[15], a[16]);
}

#define CALL(...) call_routine(w, (const void *[MAX_ARGUMENTS]){__VA_ARGS__})

static bool is_complex_call(const solver_call *c) { return c->dtype >= OT_C64; }
static size_t real_size(const solver_call *c) {
  return c->dtype == OT_F32 || c->dtype == OT_C64 ? 4 : 8;
}
static int rows_of_vh(const solver_call *c) { return c->is_thin && c->m < c->n ? c->m : c->n; }

/* With counts of -1, it only writes those that it wants to the workspaces. */
static void factorise(const lapack_work *w, char *const *a) {
  const solver_call *c = w->call;
  const int *m = &c->m, *n = &c->n, *k = &c->k, *count = w->counts, vh_rows = rows_of_vh(c);
  void *const *space = w->spaces, *info = a[SOLVER_INFO];
  const char *job = !c->has_vectors ? "N" : c->routine == HEEVD ? "V" : c->is_thin ? "S" : "A";
  switch (c->routine) {
  case GETRF: CALL(m, n, a[0], m, a[1], info); break;
  case GETRS: CALL("N", n, k, a[1], n, a[2], a[0], n, info, ONE_LETTER); break;
  case POTRF: CALL("L", n, a[0], n, info, ONE_LETTER); break;
  case GEQRF: CALL(m, n, a[0], m, a[1], space[WORK], count, info); break;
  case UNGQR: CALL(m, n, k, a[0], m, a[1], space[WORK], count, info); break;
  case HEEVD:
    if (is_complex_call(c))
      CALL(job, "L", n, a[0], n, a[1], space[WORK], count, space[REAL_WORK], count + REAL_WORK,
           space[INTEGER_WORK], count + INTEGER_WORK, info, ONE_LETTER, ONE_LETTER);
    else
      CALL(job, "L", n, a[0], n, a[1], space[WORK], count, space[INTEGER_WORK],
           count + INTEGER_WORK, info, ONE_LETTER, ONE_LETTER);
    break;
  default:
    if (is_complex_call(c))
      CALL(job, m, n, a[0], m, a[1], a[2], m, space[VH], &vh_rows, space[WORK], count,
           space[REAL_WORK], space[INTEGER_WORK], info, ONE_LETTER);
    else
      CALL(job, m, n, a[0], m, a[1], a[2], m, space[VH], &vh_rows, space[WORK], count,
           space[INTEGER_WORK], info, ONE_LETTER);
  }
}

typedef union {
  float singles[4];
  double doubles[2];
  int integer;
} answer;

/* An f32 may have rounded it down. */
static double wanted_count(const solver_call *c, const answer *a) {
  return 1 + (real_size(c) == 4 ? a->singles[0] * (1 + 0x1p-22) : a->doubles[0]);
}

static bool allocate_workspaces(lapack_work *w) {
  const solver_call *c = w->call;
  answer answers[WORKSPACES] = {0};
  for (int i = 0; i < WORKSPACES; i++)
    w->spaces[i] = &answers[i];
  w->counts[WORK] = w->counts[REAL_WORK] = w->counts[INTEGER_WORK] = -1;
  if (c->routine >= GEQRF)
    factorise(w, c->arrays);
  double least = c->m < c->n ? c->m : c->n, most = c->m + (c->n - least),
         size = (double)real_size(c);
  double counts[] = {wanted_count(c, &answers[WORK]), wanted_count(c, &answers[REAL_WORK]),
                     1 + answers[INTEGER_WORK].integer};
  if (c->routine == GESVD) {
    counts[REAL_WORK] = !is_complex_call(c) ? 1
                        : c->has_vectors    ? least * (5 * least + 2 * most + 7)
                                            : 7 * least;
    counts[INTEGER_WORK] = 8 * least;
  }
  const double bytes[WORKSPACES] = {counts[WORK] * size * (1 + is_complex_call(c)),
                                    counts[REAL_WORK] * size, counts[INTEGER_WORK] * sizeof(int),
                                    (double)c->bytes[3] + 1};
  bool done = true;
  for (int i = 0; i < WORKSPACES; i++) {
    done = done && (i == VH || (counts[i] >= 1 && counts[i] <= INT_MAX) ||
                    fail(w->error, OT_BAD_ARGUMENT,
                         "a %d x %d matrix is too large for LAPACK's counts", c->m, c->n));
    w->spaces[i] = done ? malloc((size_t)bytes[i]) : NULL;
    done = done && (w->spaces[i] || fail_host_memory(w->error));
    if (done && i < VH)
      w->counts[i] = (int)counts[i];
  }
  return done;
}

static void transpose_vh(const solver_call *c, const char *vh, char *v) {
  size_t size = real_size(c) * (is_complex_call(c) ? 2 : 1), rows = (size_t)rows_of_vh(c),
         n = (size_t)c->n;
  for (size_t i = 0; i < rows * n; i++, v += size) {
    memcpy(v, vh + (i % n * rows + i / n) * size, size);
    ((unsigned char *)v)[size - 1] ^= is_complex_call(c) ? 0x80 : 0;
  }
}

static void run_batch(void *context) {
  lapack_work *w = context;
  const solver_call *c = w->call;
  bool is_limited = open_cblas() && become_cblas_caller(true), has_room = allocate_workspaces(w);
  for (int64_t matrix = 0; matrix < c->batch && has_room; matrix++) {
    char *own[SOLVER_ARRAYS];
    arrays_of_matrix(c, matrix, own);
    factorise(w, own);
    if (c->routine == GESVD && c->has_vectors && own[3])
      transpose_vh(c, w->spaces[VH], own[3]);
  }
  for (int i = 0; i < WORKSPACES; i++)
    free(w->spaces[i]);
  if (is_limited)
    cease_cblas_caller();
}

bool run_lapack(const solver_call *c, failure *error) {
  char name[16];
  snprintf(name, sizeof name, "%c%s_", "sdcz"[c->dtype - OT_F32],
           c -> routine == GESVD ? "gesdd" : routine_name(c));
  lapack_work w = {c, (fortran_routine *)dlsym(open_lapack(), name), error, {0}, {0}};
  if (!w.routine)
    return fail(error, OT_NO_DEVICE, "the LAPACK that was opened has no %s", name);
  if (open_cblas() && !cblas_has_room(1))
    return fail_host_memory(error);
  run_threaded_library(run_batch, &w);
  return error->status == OT_OK;
}
