#include "ops/contract/blas.h"
#include "contract_tuning.h"
#include "cpu/threads.h"
#include "libraries.h"
#include "ops/contract/direct.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

#define GEMM(name, scalar)                                                                         \
  void (*name)(int order, int how_a, int how_b, int m, int n, int k, scalar alpha, uint64_t a,     \
               int a_pitch, uint64_t b, int b_pitch, scalar beta, uint64_t c, int c_pitch)

static struct {
  GEMM(sgemm, float);
  GEMM(dgemm, double);
  GEMM(cgemm, const float *);
  GEMM(zgemm, const double *);
  bool is_loaded;
} blas;

static void load_blas(void) {
#ifdef OMPTENSOR_CBLAS
  void *library = open_library(OMPTENSOR_CBLAS);
#define LOAD(name) (*(void **)&blas.name = dlsym(library, "cblas_" #name))
  blas.is_loaded = library && LOAD(sgemm) && LOAD(dgemm) && LOAD(cgemm) && LOAD(zgemm);
#endif
}

bool has_blas(const stream *s) {
  static pthread_once_t tried = PTHREAD_ONCE_INIT;
  return !s->is_gpu && !s->has_portable_products && !pthread_once(&tried, load_blas) &&
         blas.is_loaded;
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
  int rows, columns, depth, pitches[3], directions[2];
} gemm_shape;

static bool describe_operand(const product *p, int side, gemm_shape *g) {
  int along_depth = pitch_of(p, side, DEPTH, ROWS + side);
  g->pitches[side] = along_depth ? along_depth : pitch_of(p, side, ROWS + side, DEPTH);
  g->directions[side] = (along_depth != 0) == (side == LEFT) ? AS_IT_IS : TRANSPOSED;
  return g->pitches[side];
}

static void multiply_matrices(const product *p, const gemm_shape *g, int64_t batch) {
  static const float singles[] = {1, 0, 0};
  static const double doubles[] = {1, 0, 0};
  offsets at = locate(&p->groups[BATCH], (uint64_t)batch, LEFT, 3);
#define CALL(name, one, zero)                                                                      \
  blas.name(ROW_MAJOR, g->directions[LEFT], g->directions[RIGHT], g->rows, g->columns, g->depth,   \
            one, p->addresses[LEFT] + at.of[LEFT], g->pitches[LEFT],                               \
            p->addresses[RIGHT] + at.of[RIGHT], g->pitches[RIGHT], zero,                           \
            p->addresses[RESULT] + at.of[RESULT], g->pitches[RESULT])
  switch (p->reads) {
  case OT_F32: CALL(sgemm, 1, 0); break;
  case OT_F64: CALL(dgemm, 1, 0); break;
  case OT_C64: CALL(cgemm, singles, singles + 1); break;
  default: CALL(zgemm, doubles, doubles + 1);
  }
}

typedef struct {
  const product *p;
  const gemm_shape *g;
  _Atomic int64_t next;
} batch_work;

static void take_batches(void *context) {
  batch_work *w = context;
  int64_t count = w->p->groups[BATCH].count, step = count / 512 + 1;
  for (int64_t first; (first = atomic_fetch_add(&w->next, step)) < count;)
    for (int64_t batch = first; batch < first + step && batch < count; batch++)
      multiply_matrices(w->p, w->g, batch);
}

/* BLAS's own alpha and beta would round differently from the elementwise ops. */
static bool can_write_result(const product *p) {
  return p->gives == p->reads && !p->addresses[ADDEND] && !p->of_product.is_scaled &&
         pitch_of(p, RESULT, COLUMNS, ROWS);
}

bool launch_blas(product_work *w) {
  product *p = w->p, finish;
  int64_t rows = count_of(p, ROWS), columns = count_of(p, COLUMNS), depth = count_of(p, DEPTH);
  if (max_i64(max_i64(rows, columns), depth) > INT_MAX - CHUNK_BYTES)
    return launch_direct(w, p);
  gemm_shape g = {.rows = (int)rows, .columns = (int)columns, .depth = (int)depth};
  for (int side = LEFT; side <= RIGHT; side++)
    if (!describe_operand(p, side, &g) &&
        !(repack_operand(w, side) && describe_operand(p, side, &g)))
      return false;
  bool is_diverted = !can_write_result(p);
  if (is_diverted && !divert_result(w, &(depth_split){.count = 1}, &finish))
    return false;
  g.pitches[RESULT] = pitch_of(p, RESULT, COLUMNS, ROWS);
  seal_group(&p->groups[BATCH]);
  int64_t batches = p->groups[BATCH].count;
  stream_count_launch(w->stream, "product_cblas", batches, NULL);
  batch_work work = {p, &g, 0};
  int begun = begin_threaded_library();
  if (batches > 1 && (double)(rows * columns) * (double)depth <= (int)MAX_SERIAL_BLAS_WORK)
    run_on_threads(take_batches, &work);
  else
    take_batches(&work);
  end_threaded_library(begun);
  return !is_diverted || launch_direct(w, &finish);
}
