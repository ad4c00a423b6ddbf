/* Seeded grids, against what each cell's place in the whole says it must hold. */
#include "harness.h"

enum { MAX_RANK = 4, MAX_CELLS = 30000 };

/* The same on every rank. */
static int draw(int count) {
  static uint64_t state = 22;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (uint64_t)count);
}

typedef struct {
  int64_t before, after, first, own, whole;
  int is_periodic;
} extent;

/* -1 for a cell that no rank owns, or under `lacks_ghosts` that this one does not. */
static int64_t fill(const extent *e, int axes, int lacks_ghosts, int round, int64_t *cells) {
  int64_t count = 1;
  for (int a = 0; a < axes; a++)
    count *= e[a].before + e[a].own + e[a].after;
  CHECK(count <= MAX_CELLS);
  for (int64_t i = 0; i < count; i++) {
    int64_t left = i, value = round;
    for (int a = axes; a-- && value >= 0;) {
      int64_t dim = e[a].before + e[a].own + e[a].after, at = left % dim - e[a].before,
              place = e[a].first + at;
      left /= dim;
      int is_missing = lacks_ghosts ? at < 0 || at >= e[a].own
                                    : !e[a].is_periodic && (place < 0 || place >= e[a].whole);
      value = is_missing ? -1 : value * 31 + (place + e[a].whole) % (e[a].whole ? e[a].whole : 1);
    }
    cells[i] = value;
  }
  return count;
}

static void check_random_grid(void) {
  static int64_t cells[MAX_CELLS], found[MAX_CELLS];
  int axes = 1 + draw(MAX_RANK), cut = 1 + draw(axes), turn = draw(axes), dims[MAX_RANK] = {0},
      periodic[MAX_RANK], place[MAX_RANK];
  int64_t listed[MAX_RANK], widths[2 * MAX_RANK], shape[MAX_RANK], order[MAX_RANK];
  extent e[MAX_RANK];
  MPI_Comm grid;
  MPI_Dims_create(ranks, cut, dims);
  for (int i = 0; i < cut; i++)
    periodic[i] = draw(2);
  MPI_Cart_create(WORLD, cut, dims, periodic, 0, &grid);
  MPI_Cart_coords(grid, rank, cut, place);
  for (int64_t i = 0; i < axes; i++) {
    extent *own = &e[listed[i] = (i + turn) % axes];
    int64_t least = 2 + draw(2), parts = i < cut ? dims[i] : 1, at = i < cut ? place[i] : 0;
    *own = (extent){.first = at * least + at * (at - 1) / 2,
                    .own = least + at,
                    .whole = parts * least + parts * (parts - 1) / 2};
    if (i < cut) {
      own->before = widths[2 * i] = draw(3);
      own->after = widths[2 * i + 1] = draw(3);
      own->is_periodic = periodic[i];
    }
    shape[listed[i]] = own->before + own->own + own->after;
    order[i] = axes - 1 - i;
  }
  ot_dtype dtype = (ot_dtype[]){OT_I32, OT_F64, OT_C128, OT_F32}[draw(4)];
  ot_mpi_halo *halo = ot_mpi_halo_open(s, ot_empty(s, dtype, shape, axes), turn ? listed : NULL,
                                       widths, 2L * cut, grid);
  MPI_Comm_free(&grid);
  for (int round = 0; round < 3; round++) {
    int64_t count = fill(e, axes, 1, round, cells);
    ot_tensor *x = ot_cast(s, ot_from_host(s, cells, OT_I64, shape, axes), dtype);
    if (round == 1)
      x = ot_permute_dims(s, ot_copy(s, ot_permute_dims(s, x, order, axes)), order, axes);
    ot_eval(s, &x, 1);
    int64_t launches = ot_queue_counter(q, OT_LAUNCHES);
    ot_mpi_halo_start(s, halo, x);
    CHECK(round == 1 || ot_queue_counter(q, OT_LAUNCHES) <= launches + 1);
    ot_mpi_halo_finish(s, halo, x);
    CHECK(ot_to_host(s, ot_cast(s, dtype == OT_C128 ? ot_real(s, x) : x, OT_I64), found,
                     count * sizeof *found) == OT_OK);
    fill(e, axes, 0, round, cells);
    CHECK(!memcmp(found, cells, count * sizeof *found));
  }
  ot_mpi_halo_close(halo);
  next_scope();
}

static ot_tensor *ones(int64_t rows, int64_t columns) {
  return ot_full(s, 1, OT_F32, OT_LIST(rows, columns));
}

static void errors(void) {
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &line);
  expect_error(ot_mpi_halo_open(s, ones(4, 4), NULL, OT_LIST(1, 1), WORLD), "Cartesian");
  expect_error(ot_mpi_halo_open(s, ones(4, 4), NULL, OT_LIST(1), line), "need 2 widths");
  expect_error(ot_mpi_halo_open(s, ones(rank ? 9 : 5, 4), NULL, OT_LIST(2, 2), line), "do not fit");
  if (ranks > 1)
    expect_error(ot_mpi_halo_open(s, ones(4, 4 + rank), NULL, OT_LIST(1, 1), line), "differ");
  ot_mpi_halo *halo = ot_mpi_halo_open(s, ones(4, 4), NULL, OT_LIST(1, 1), line);
  ot_mpi_halo_finish(s, halo, ones(4, 4));
  expect_error(NULL, "no exchange was started");
  ot_tensor *x = ones(4, rank == ranks - 1 ? 5 : 4);
  ot_mpi_halo_start(s, halo, x);
  CHECK((ot_mpi_halo_finish(s, halo, x) != OT_OK) == (rank >= ranks - 2));
  ot_mpi_halo_start(s, halo, x);
  CHECK((ot_mpi_halo_finish(s, halo, x) != OT_OK) == (rank >= ranks - 3));
  ot_mpi_check(s, line);
  expect_error(NULL, rank >= ranks - 3 && rank < ranks - 1 ? "had failed" : "x differs");
  CHECK(ot_mpi_halo_start(s, halo, x = ones(4, 4)) == OT_OK);
  ot_mpi_halo_close(halo);
  MPI_Comm_free(&line);
}

int main(void) {
  begin_tests();
  errors();
  for (int i = 0; i < 60; i++)
    check_random_grid();
  return end_tests();
}
