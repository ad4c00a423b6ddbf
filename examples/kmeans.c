/* kmeans POINTS.npy K CENTRES.npy [STEPS]: clusters points (n, d) by Lloyd's method, from K of them
   at even spacing. Built with WITH_MPI, each rank takes a share of the points. */
#include "count.h"

#include <omptensor/omptensor.h>
#include <stdio.h>

#ifdef WITH_MPI
#include <omptensor/mpi.h>
#define OPEN_QUEUE() ot_mpi_queue_open(MPI_COMM_WORLD)
#define SHARE_OF(s, x) ot_mpi_split(s, x, 0, OT_NONE, 0, MPI_COMM_WORLD)
#define TOTAL_OF(s, x) ot_mpi_all_reduce(s, x, OT_MPI_SUM, MPI_COMM_WORLD)
#define FROM_FIRST(s, x) ot_mpi_concat(s, x, 0, MPI_COMM_WORLD)
#define CHECK_ALL(s) ot_mpi_check(s, MPI_COMM_WORLD)
#else
#define OPEN_QUEUE() ot_queue_open(NULL)
#define SHARE_OF(s, x) (x)
#define TOTAL_OF(s, x) (x)
#define FROM_FIRST(s, x) (x)
#define CHECK_ALL(s) ot_scope_status(s)
#endif

/* A centre with no points stays where it is. */
static ot_tensor *move_centres(ot_scope *s, ot_tensor *points, ot_tensor *centres) {
  ot_tensor *offsets = ot_subtract(s, ot_expand_dims(s, points, 1), centres);
  ot_tensor *distances = ot_sum(s, ot_square(s, offsets), OT_LIST(2), 0);
  ot_tensor *labels = ot_arange_int(s, 0, ot_dim(centres, 0), 1, OT_I64);
  ot_tensor *members = ot_cast(s, ot_equal(s, ot_argmin(s, distances, 1, OT_KEEP_DIMS), labels),
                               ot_dtype_of(points));
  ot_tensor *sums = TOTAL_OF(s, ot_einsum(s, "nk,nd->kd", OT_TENSORS(members, points), NULL));
  ot_tensor *counts = ot_expand_dims(s, TOTAL_OF(s, ot_sum(s, members, OT_LIST(0), 0)), 1);
  return ot_where(s, ot_greater(s, counts, ot_scalar(s, 0)), ot_divide(s, sums, counts), centres);
}

/* In f64, which keeps the differences between points that lie far from the origin. */
static ot_tensor *load_points(ot_scope *s, const char *path, int64_t k) {
  ot_tensor *x = ot_cast(s, ot_load_npy(s, path), OT_F64);
  if (x && (ot_rank(x) != 2 || ot_dim(x, 0) < k))
    ot_scope_fail(s, OT_BAD_ARGUMENT, "the points must have shape (n, d), with n at least K");
  uint8_t is_finite = 1;
  ot_to_host(s, ot_all(s, ot_isfinite(s, x), OT_ALL_AXES, 0), &is_finite, 1);
  if (!is_finite)
    ot_scope_fail(s, OT_BAD_ARGUMENT,
                  "the points must be finite, but one has a NaN or an infinity");
  return x;
}

static ot_status cluster(ot_queue *q, int is_first, char **arguments, int64_t k, long steps) {
  ot_scope *s = ot_scope_open(q);
  ot_tensor *all = is_first ? load_points(s, arguments[1], k) : NULL;
  ot_tensor *points = SHARE_OF(s, all);
  int64_t spacing = is_first ? ot_dim(all, 0) / k : 1;
  ot_tensor *seeds =
      ot_slice(s, is_first ? all : points, 0, 0, is_first ? k * spacing : 0, spacing);
  ot_tensor *centres = ot_copy(s, FROM_FIRST(s, seeds));
  ot_eval(s, OT_TENSORS(points, centres));
  /* A scope for each step gives its temporaries back. */
  for (long step = 0; step < steps && CHECK_ALL(s) == OT_OK; step++) {
    ot_scope *inner = ot_scope_open(q);
    if (ot_assign(inner, centres, move_centres(inner, points, centres)) != OT_OK)
      ot_scope_fail(s, ot_scope_status(inner), ot_scope_message(inner));
    ot_scope_close(inner);
  }
  if (is_first)
    ot_save_npy(s, centres, arguments[3]);
  if (CHECK_ALL(s) != OT_OK && is_first)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  return ot_scope_close(s);
}

int main(int argc, char **argv) {
  long k = argc == 4 || argc == 5 ? read_count(argv[2]) : 0;
  long steps = argc == 5 ? read_count(argv[4]) : 20;
  if (k < 1 || steps < 0) {
    fprintf(stderr, "usage: kmeans POINTS.npy K CENTRES.npy [STEPS]\n");
    return 2;
  }
  int rank = 0;
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  ot_queue *q = OPEN_QUEUE();
  ot_status status = cluster(q, rank == 0, argv, k, steps);
  ot_queue_close(q);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return status != OT_OK;
}
