/* mpi-costs: run under mpiexec. Times an all-reduce and a halo exchange beside the same written in
   MPI on host arrays, and prints rows of a table. */
#include <omptensor/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 15, DIRECTIONS = 27, MAX_TERMS = 1000 };

typedef struct {
  ot_scope *s;
  ot_tensor *x;
  MPI_Comm comm;
  ot_mpi_halo *halo;
  int count, dims[3], ranks[DIRECTIONS];
  double *cells, *faces[2][DIRECTIONS];
} work;

/* The best of several rounds, in microseconds. */
static double time_of(void (*step)(work *), work *w, int turns) {
  double best = 1e9;
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Barrier(w->comm);
    double start = MPI_Wtime();
    for (int turn = 0; turn < turns; turn++)
      step(w);
    double each = (MPI_Wtime() - start) / turns;
    best = each < best ? each : best;
  }
  return best * 1e6;
}

static void compare(const char *what, int size, void (*ours)(work *), void (*theirs)(work *),
                    work *w, int turns) {
  double own = time_of(ours, w, turns), by_hand = time_of(theirs, w, turns);
  int rank;
  MPI_Comm_rank(w->comm, &rank);
  if (!rank)
    printf("| %s %d | %.2f | %.2f | %.2f |%s\n", what, size, own, by_hand, own / by_hand,
           ot_scope_message(w->s));
}

static void reduce(work *w) {
  ot_scope *s = ot_scope_open_in(w->s);
  ot_mpi_all_reduce(s, w->x, OT_MPI_SUM, w->comm);
  ot_scope_close(s);
}

static void reduce_by_hand(work *w) {
  static double terms[MAX_TERMS], sums[MAX_TERMS];
  MPI_Allreduce(terms, sums, w->count, MPI_DOUBLE, MPI_SUM, w->comm);
}

static void exchange(work *w) {
  ot_mpi_halo_start(w->s, w->halo, w->x);
  ot_mpi_halo_finish(w->s, w->halo, w->x);
}

/* Returns the count of its cells. */
static int copy_face(work *w, int direction, int is_ghost, int copies) {
  int from[3], to[3], count = 0;
  for (int a = 0, left = direction; a < 3; a++, left /= 3) {
    int n = w->dims[a], step = left % 3 - 1;
    from[a] = n == 1 ? 0 : step < 0 ? 1 - is_ghost : step > 0 ? n - 2 + is_ghost : 1;
    to[a] = n == 1 ? !step : step ? from[a] + 1 : n - 1;
  }
  if (!copies)
    return (to[0] - from[0]) * (to[1] - from[1]) * (to[2] - from[2]);
  double *restrict face = w->faces[is_ghost][direction];
  for (int i = from[0]; i < to[0]; i++)
    for (int j = from[1]; j < to[1]; j++) {
      double *restrict row =
          w->cells + ((size_t)i * (size_t)w->dims[1] + (size_t)j) * (size_t)w->dims[2];
      if (to[2] == from[2] + 1 && is_ghost)
        row[from[2]] = face[count];
      else if (to[2] == from[2] + 1)
        face[count] = row[from[2]];
      else
        memcpy(is_ghost ? row + from[2] : face + count, is_ghost ? face + count : row + from[2],
               (size_t)(to[2] - from[2]) * sizeof *row);
      count += to[2] - from[2];
    }
  return count;
}

static void exchange_by_hand(work *w) {
  MPI_Request requests[2 * DIRECTIONS];
  int count = 0;
  for (int d = 0; d < DIRECTIONS; d++)
    if (w->faces[1][d])
      MPI_Irecv(w->faces[1][d], copy_face(w, d, 1, 0), MPI_DOUBLE, w->ranks[d], DIRECTIONS - 1 - d,
                w->comm, &requests[count++]);
  for (int d = 0; d < DIRECTIONS; d++)
    if (w->faces[0][d])
      MPI_Isend(w->faces[0][d], copy_face(w, d, 0, 1), MPI_DOUBLE, w->ranks[d], d, w->comm,
                &requests[count++]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  for (int d = 0; d < DIRECTIONS; d++)
    if (w->faces[1][d])
      copy_face(w, d, 1, 1);
}

static void compare_exchanges(ot_scope *s, int axes, int side) {
  work w = {.s = s, .dims = {axes == 3 ? side + 2 : 1, side + 2, side + 2}};
  int ranks, dims[3] = {axes == 2}, periodic[3] = {1, 1, 1}, place[3];
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, dims);
  MPI_Cart_create(MPI_COMM_WORLD, 3, dims, periodic, 0, &w.comm);
  MPI_Cart_get(w.comm, 3, dims, periodic, place);
  w.x = ot_full(s, 1, OT_F64, OT_LIST(w.dims[0], w.dims[1], w.dims[2]));
  w.halo = ot_mpi_halo_open(s, w.x, NULL, OT_LIST(axes == 3, axes == 3, 1, 1, 1, 1), w.comm);
  w.cells = malloc((size_t)ot_size(w.x) * sizeof *w.cells);
  ot_to_host(s, w.x, w.cells, (size_t)ot_size(w.x) * sizeof *w.cells);
  for (int d = 0; d < DIRECTIONS; d++) {
    MPI_Cart_rank(w.comm,
                  (int[]){place[0] + d % 3 - 1, place[1] + d / 3 % 3 - 1, place[2] + d / 9 - 1},
                  &w.ranks[d]);
    for (int i = 0; i < 2 && d != DIRECTIONS / 2 && copy_face(&w, d, 0, 0); i++)
      w.faces[i][d] = calloc((size_t)copy_face(&w, d, 0, 0), sizeof(double));
  }
  compare(axes == 3 ? "halo of a cube of" : "halo of a square of", side, exchange, exchange_by_hand,
          &w, 20);
  ot_mpi_halo_close(w.halo);
  MPI_Comm_free(&w.comm);
  free(w.cells);
  for (int i = 0; i < 2 * DIRECTIONS; i++)
    free(w.faces[i % 2][i / 2]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  ot_queue *q = ot_mpi_queue_open(MPI_COMM_WORLD);
  ot_scope *s = ot_scope_open(q);
  for (int count = 1; count <= MAX_TERMS; count *= 10)
    compare("all-reduce of f64:", count, reduce, reduce_by_hand,
            &(work){.s = s,
                    .x = ot_full(s, 1, OT_F64, OT_LIST(count)),
                    .comm = MPI_COMM_WORLD,
                    .count = count},
            200);
  for (int side = 256; side <= 4096; side *= 4)
    compare_exchanges(s, 2, side);
  for (int side = 32; side <= 128; side *= 4)
    compare_exchanges(s, 3, side);
  ot_status status = ot_scope_close(s);
  ot_queue_close(q);
  MPI_Finalize();
  return status != OT_OK;
}
