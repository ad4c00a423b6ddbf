/* heat_mpi: hot spots spread over a periodic plate, which is cut among the ranks in two dimensions.
   It writes heat_mpi.pgm, whose bytes are the same on any number of ranks. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "picture.h"

#include <omptensor/mpi.h>

enum { SIDE = 384, STEPS = 500 };

/* u[top:bottom, left:right], moved by so many cells. */
static ot_tensor *block(ot_scope *s, ot_tensor *u, const int64_t *box, int down, int right) {
  return ot_section(s, u, (int64_t[]){box[0] + down, box[2] + right},
                    (int64_t[]){box[1] + down, box[3] + right}, 2);
}

static void relax(ot_scope *s, ot_tensor *next, ot_tensor *u, const int64_t *box) {
  ot_tensor *around = ot_add(s, ot_add(s, block(s, u, box, -1, 0), block(s, u, box, 1, 0)),
                             ot_add(s, block(s, u, box, 0, -1), block(s, u, box, 0, 1)));
  ot_assign(s, block(s, next, box, 0, 0),
            ot_multiply(s, ot_add(s, around, block(s, u, box, 0, 0)), ot_scalar(s, 0.2)));
}

/* Whether each of this rank's positions along a dimension is in a hot stripe. */
static ot_tensor *stripes(ot_scope *s, int place, int ranks, int period) {
  ot_tensor *positions =
      ot_arange_int(s, SIDE * place / ranks, SIDE * (place + 1) / ranks, 1, OT_I32);
  return ot_less(s, ot_remainder(s, positions, ot_scalar_int(s, period)),
                 ot_scalar_int(s, period / 2));
}

static ot_tensor *join(ot_scope *s, ot_tensor *x, int axis, MPI_Comm grid) {
  MPI_Comm line;
  MPI_Cart_sub(grid, (int[]){axis == 0, axis == 1}, &line);
  x = ot_mpi_concat(s, x, axis, line);
  MPI_Comm_free(&line);
  return x;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks, rank, dims[2] = {0}, periodic[2] = {1, 1}, place[2];
  MPI_Comm grid;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, dims);
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periodic, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 2, place);

  ot_queue *q = ot_mpi_queue_open(grid);
  ot_scope *s = ot_scope_open(q);
  ot_tensor *is_hot = ot_bitwise_and(s, ot_expand_dims(s, stripes(s, place[0], dims[0], 150), 1),
                                     stripes(s, place[1], dims[1], 100));
  int64_t m = ot_dim(is_hot, 0), n = ot_dim(is_hot, 1);
  ot_tensor *u[2];
  u[0] = ot_copy(s, ot_pad(s, ot_cast(s, is_hot, OT_F32), OT_LIST(1, 1, 1, 1), ot_scalar(s, 0)));
  u[1] = ot_copy(s, u[0]);
  ot_mpi_halo *halo = ot_mpi_halo_open(s, u[0], NULL, OT_LIST(1, 1, 1, 1), grid);

  const int64_t own[] = {1, m + 1, 1, n + 1}, interior[] = {2, m, 2, n};
  const int64_t edges[4][4] = {
      {1, 2, 1, n + 1}, {m, m + 1, 1, n + 1}, {2, m, 1, 2}, {2, m, n, n + 1}};
  for (int step = 0; step < STEPS; step++) {
    ot_scope *t = ot_scope_open_in(s);
    ot_tensor *now = u[step % 2], *next = u[1 - step % 2];
    ot_mpi_halo_start(t, halo, now);
    relax(t, next, now, interior);
    ot_mpi_halo_finish(t, halo, now);
    for (int i = 0; i < 4; i++)
      relax(t, next, now, edges[i]);
    ot_scope_close(t);
  }
  ot_mpi_halo_close(halo);

  static uint8_t pixels[SIDE * SIDE];
  ot_tensor *shades = ot_cast(
      s, ot_round(s, ot_multiply(s, block(s, u[STEPS % 2], own, 0, 0), ot_scalar(s, 255))), OT_U8);
  ot_to_host(s, join(s, join(s, shades, 1, grid), 0, grid), pixels, sizeof pixels);
  int has_failed = ot_mpi_check(s, grid) != OT_OK;
  if (rank == 0 && has_failed)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  else if (rank == 0)
    has_failed = !write_picture("heat_mpi.pgm", pixels, SIDE);
  ot_scope_close(s);
  ot_queue_close(q);
  MPI_Finalize();
  return has_failed;
}
