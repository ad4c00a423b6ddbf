#include "kernels/gemm/blas.h"
#include "cpu/blas_library.h"
#include "cpu/threads.h"
#include "kernel_shapes.h"
#include "kernels/gemm/direct.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

/* A smaller product with a vector is quicker without the call. */
enum { MIN_GEMV_SIDE = 8, MIN_GEMV_AREA = 4096 };
/* OpenBLAS uses one core up to so many multiplications. */
enum { MAX_SERIAL_BLAS_WORK = 1 << 18 };
enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

bool has_blas(const stream *s) { return !s->is_gpu && !s->has_portable_products && open_cblas(); }

static bool spreads_batches(const product *p) {
  return count_of(p, BATCH) > 1 &&
         (double)count_of(p, ROWS) * (double)count_of(p, COLUMNS) * (double)count_of(p, K_AXES) <=
             (int)MAX_SERIAL_BLAS_WORK;
}

bool can_use_blas(const stream *s, const product *p) {
  return is_floating(p->reads) && !is_half(p->reads) && has_blas(s) &&
         cblas_has_room(spreads_batches(p) ? count_of(p, BATCH) : 1);
}

/* The pitch of a tensor whose lines run along group `run`, or 0 if BLAS cannot take it so. */
static int pitch_of(const product *p, int tensor, int run, int across) {
  index_group line = group_in(p, run, tensor), lines = group_in(p, across, tensor);
  int64_t size = dtype_size(tensor == RESULT ? p->gives : p->reads), length = group_count(&line);
  int64_t pitch = lines.rank ? lines.axes[0].strides[tensor] / size : length;
  bool fits =
      line.rank <= 1 && lines.rank <= 1 && (!line.rank || line.axes[0].strides[tensor] == size);
  return fits && pitch >= length && pitch <= INT_MAX ? (int)pitch : 0;
}

typedef struct {
  int rows, columns, k, pitches[3], directions[2];
} gemm_shape;

static bool describe_source(const product *p, int side, gemm_shape *g) {
  int along_k = pitch_of(p, side, K_AXES, ROWS + side);
  g->pitches[side] = along_k ? along_k : pitch_of(p, side, ROWS + side, K_AXES);
  g->directions[side] = (along_k != 0) == (side == LEFT) ? AS_IT_IS : TRANSPOSED;
  return g->pitches[side];
}

bool suits_gemv(const product *p) {
  int64_t rows = count_of(p, ROWS), columns = count_of(p, COLUMNS);
  gemm_shape g;
  return min_i64(rows, columns) == 1 &&
         min_i64(rows * columns, count_of(p, K_AXES)) >= MIN_GEMV_SIDE &&
         rows * columns >= MIN_GEMV_AREA / count_of(p, K_AXES) &&
         describe_source(p, rows == 1 ? RIGHT : LEFT, &g);
}

static const float singles[] = {1, 0, 0};
static const double doubles[] = {1, 0, 0};

#define CALL_FOR(dtype, CALL, name)                                                                \
  switch (dtype) {                                                                                 \
  case OT_F32: CALL(s##name, 1, 0); break;                                                         \
  case OT_F64: CALL(d##name, 1, 0); break;                                                         \
  case OT_C64: CALL(c##name, singles, singles + 1); break;                                         \
  default: CALL(z##name, doubles, doubles + 1);                                                    \
  }

static void multiply_matrices(ot_dtype dtype, const gemm_shape *g, const uint64_t *at) {
#define GEMM(name, one, zero)                                                                      \
  open_cblas()->name(ROW_MAJOR, g->directions[LEFT], g->directions[RIGHT], g->rows, g->columns,    \
                     g->k, one, at[LEFT], g->pitches[LEFT], at[RIGHT], g->pitches[RIGHT], zero,    \
                     at[RESULT], g->pitches[RESULT])
  CALL_FOR(dtype, GEMM, gemm)
}

static bool is_along_k(const gemm_shape *g, int side) {
  return (g->directions[side] == AS_IT_IS) == (side == LEFT);
}

static void multiply_by_vector(ot_dtype dtype, const gemm_shape *g, const uint64_t *at) {
  int matrix = g->rows == 1 ? RIGHT : LEFT, vector = 1 - matrix;
  int length = matrix == LEFT ? g->rows : g->columns;
  bool is_plain = is_along_k(g, matrix);
  /* Some multiply what is there by a beta of 0, and so keep a NaN. */
  int result_step = matrix == LEFT ? g->pitches[RESULT] : 1;
  for (int64_t i = 0, size = dtype_size(dtype); i < length; i++)
    memset((char *)at[RESULT] + i * result_step * size, 0, (size_t)size);
#define GEMV(name, one, zero)                                                                      \
  open_cblas()->name(ROW_MAJOR, is_plain ? AS_IT_IS : TRANSPOSED, is_plain ? length : g->k,        \
                     is_plain ? g->k : length, one, at[matrix], g->pitches[matrix], at[vector],    \
                     is_along_k(g, vector) ? 1 : g->pitches[vector], zero, at[RESULT],             \
                     result_step)
  CALL_FOR(dtype, GEMV, gemv)
}

typedef struct {
  const product *p;
  const gemm_shape *g;
  _Atomic int64_t next;
} batch_work;

static void take_batches(batch_work *w) {
  const product *p = w->p;
  int64_t count = p->groups[BATCH].count, step = count / 512 + 1;
  for (int64_t first; (first = atomic_fetch_add(&w->next, step)) < count;)
    for (int64_t batch = first; batch < first + step && batch < count; batch++) {
      offsets of_batch = locate(&p->groups[BATCH], (uint64_t)batch, LEFT, 3);
      uint64_t at[3];
      for (int tensor = LEFT; tensor <= RESULT; tensor++)
        at[tensor] = p->addresses[tensor] + of_batch.of[tensor];
      (w->g->rows == 1 || w->g->columns == 1 ? multiply_by_vector : multiply_matrices)(p->reads,
                                                                                       w->g, at);
    }
}

static void help_with_batches(void *context) {
  if (!become_cblas_caller(false))
    return;
  take_batches(context);
  cease_cblas_caller();
}

static void multiply_all(void *context) {
  batch_work *w = context;
  if (spreads_batches(w->p))
    run_on_threads(help_with_batches, w);
  become_cblas_caller(true);
  take_batches(w);
  cease_cblas_caller();
}

/* BLAS's own alpha and beta would round differently from the elementwise ops. */
static bool can_write_result(const product *p) {
  return p->gives == p->reads && !p->addresses[ADDEND] && !p->of_product.is_scaled &&
         pitch_of(p, RESULT, COLUMNS, ROWS);
}

typedef struct {
  product p;
  gemm_shape g;
} blas_plan;

static void run_blas(const void *argument) {
  const blas_plan *plan = argument;
  run_threaded_library(multiply_all, &(batch_work){&plan->p, &plan->g, 0});
}

bool launch_blas(product_work *w) {
  product *p = w->p, finish;
  int64_t rows = count_of(p, ROWS), columns = count_of(p, COLUMNS), k = count_of(p, K_AXES);
  if (max_i64(max_i64(rows, columns), k) > INT_MAX - CHUNK_BYTES)
    return launch_direct(w, p);
  gemm_shape g = {.rows = (int)rows, .columns = (int)columns, .k = (int)k};
  for (int side = LEFT; side <= RIGHT; side++)
    if (!describe_source(p, side, &g) &&
        !(repack_operand(w, side, false) && describe_source(p, side, &g)))
      return false;
  bool is_diverted = !can_write_result(p);
  if (is_diverted && !divert_result(w, &(k_split){.count = 1}, &finish))
    return false;
  g.pitches[RESULT] = pitch_of(p, RESULT, COLUMNS, ROWS);
  seal_group(&p->groups[BATCH]);
  stream_run_on_host(w->stream, "product_cblas", run_blas, p->groups[BATCH].count,
                     &(blas_plan){*p, g}, sizeof(blas_plan),
                     min_i64(rows, columns) == 1 ? "gemv" : NULL);
  return !is_diverted || launch_direct(w, &finish);
}
