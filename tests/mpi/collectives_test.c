/* Run under mpiexec, on any number of ranks. With the argument "huge", pieces pass 2^31 bytes. */
#include "harness.h"

#include <math.h>

/* Element [i][j] is 100 i + first + j. */
static ot_tensor *columns(int first, int count) {
  int32_t values[3 * 16];
  for (int i = 0; i < 3 * count; i++)
    values[i] = 100 * (i / count) + first + i % count;
  return ot_from_host(s, values, OT_I32, OT_LIST(3, count));
}

static void expect_columns(ot_tensor *x, int first, int count) {
  int32_t found[3 * 16];
  CHECK(ot_rank(x) == 2 && ot_dim(x, 1) == count && (count < 2 || ot_stride(x, 1) == 1));
  CHECK(ot_to_host(s, x, found, count * sizeof(int32_t[3])) == OT_OK);
  for (int i = 0; i < 3 * count; i++)
    CHECK(found[i] == 100 * (i / count) + first + i % count);
}

/* Rank r has r columns. */
static void ragged_pieces(void) {
  int first = rank * (rank - 1) / 2, all = ranks * (ranks - 1) / 2, root = ranks - 1;
  expect_columns(ot_mpi_concat(s, columns(first, rank), -1, WORLD), 0, all);
  int64_t sizes[] = {0, 1, 2, 3};
  sizes[root] = -1;
  ot_tensor *whole = rank == root ? columns(0, all) : NULL;
  expect_columns(ot_mpi_split(s, whole, 1, sizes, ranks, root, WORLD), first, rank);
  ot_tensor *even = ot_mpi_split(s, columns(0, 7), 1, OT_NONE, 0, WORLD);
  CHECK(ot_dim(even, 1) == (7 + ranks - 1 - rank) / ranks);
  expect_columns(ot_mpi_concat(s, even, 1, WORLD), 0, 7);
}

static void reductions(void) {
  const double factorials[] = {1, 1, 2, 6, 24};
  const double expected[] = {ranks * (ranks + 1) / 2.0, factorials[ranks], ranks, 1};
  const ot_dtype dtypes[] = {OT_BF16, OT_U8, OT_F64, OT_I32};
  for (int64_t count = 0; count < 8; count++)
    for (int op = 0; op < 4; op++) {
      ot_tensor *x = ot_full(s, rank + 1, dtypes[op], OT_LIST(count, 1));
      ot_tensor *y = ot_mpi_all_reduce(s, x, OT_MPI_SUM + op, WORLD);
      double found[8];
      CHECK(ot_dtype_of(y) == dtypes[op] && ot_rank(y) == 2);
      CHECK(ot_to_host(s, ot_cast(s, y, OT_F64), found, count * sizeof *found) == OT_OK);
      for (int i = 0; i < count; i++)
        CHECK(found[i] == expected[op]);
    }
  expect_columns(ot_mpi_all_reduce(s, columns(rank, 5), OT_MPI_MAX, WORLD), ranks - 1, 5);
}

static void expect_byte(ot_dtype dtype, int own, ot_mpi_reduction reduction, int expected) {
  uint8_t found[5];
  ot_tensor *y = ot_mpi_all_reduce(s, ot_full_int(s, own, dtype, OT_LIST(5)), reduction, WORLD);
  CHECK(ot_dtype_of(y) == dtype && ot_to_host(s, y, found, sizeof found) == OT_OK);
  for (int i = 0; i < 5; i++)
    CHECK(found[i] == (uint8_t)expected);
}

static void narrow_reductions_wrap_and_stay_narrow(void) {
  const int powers_of_7[] = {1, 7, 49, 343, 2401};
  expect_byte(OT_I8, 100, OT_MPI_SUM, 100 * ranks);
  expect_byte(OT_U8, 7, OT_MPI_PROD, powers_of_7[ranks]);
  expect_byte(OT_BOOL, rank == 0, OT_MPI_SUM, 1);
  expect_byte(OT_BOOL, rank == 0, OT_MPI_PROD, ranks == 1);
  const int64_t count = 1 << 22;
  ot_mpi_all_reduce(s, ot_full_int(s, 1, OT_U8, &count, 1), OT_MPI_SUM, WORLD);
  CHECK(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) < 5 * count);
}

static void an_error_on_one_rank_reaches_all(void) {
  for (int culprit = 0; culprit < ranks; culprit++) {
    int is_me = rank == culprit;
    expect_error(ot_mpi_concat(s, ot_chip(s, columns(0, 2), 0, is_me ? 9 : 0), 0, WORLD),
                 "ot_chip");
    expect_error(ot_mpi_concat(s, columns(0, 2), is_me ? 2 : 0, WORLD), "axis 2 is outside");
    expect_error(ot_mpi_all_reduce(s, is_me ? NULL : columns(0, 2), OT_MPI_SUM, WORLD),
                 "x is NULL");
    expect_error(ot_mpi_split(s, columns(0, 2), 0, OT_LIST(1, 1, 1, 0, 0), culprit, WORLD),
                 "5 sizes");
    expect_error(ot_mpi_split(s, columns(0, 2), 0, OT_NONE, is_me ? -1 : 0, WORLD), "root -1");
    /* Found only once the data is read. */
    ot_tensor *taken =
        ot_take(s, columns(0, 2), ot_full_int(s, is_me ? 77 : 0, OT_I32, OT_NONE), 0);
    expect_error(ot_mpi_all_reduce(s, taken, OT_MPI_SUM, WORLD), "77");
    expect_error(ot_mpi_all_to_all(s, columns(0, 2), 0, is_me ? 0 : 1, OT_NONE, WORLD),
                 "must differ");
    expect_error(ot_mpi_broadcast(s, NULL, culprit, WORLD), "x is NULL");
    if (ranks > 1) {
      expect_error(
          ot_mpi_all_reduce(s, ot_empty(s, OT_I8, OT_LIST(is_me ? 9999 : 9)), OT_MPI_SUM, WORLD),
          "differ in");
      expect_error(ot_mpi_concat(s, columns(0, 2 + is_me), 0, WORLD), "differ in");
      expect_error(ot_mpi_all_reduce(s, columns(0, 2), OT_MPI_SUM + is_me, WORLD), "differ in");
      expect_error(ot_mpi_split(s, columns(0, 2), 0, OT_NONE, is_me, WORLD), "differ in the root");
    }
    if (is_me)
      ot_scope_fail(s, OT_BAD_ARGUMENT, "of my own");
    CHECK(ot_mpi_check(s, WORLD) == OT_BAD_ARGUMENT);
    expect_error(NULL, "of my own");
  }
  expect_error(ot_mpi_concat(s, columns(0, 2), 0, MPI_COMM_NULL), "intracommunicator");
}

/* Closes the scope, to give its memory back. */
static void expect_ends(ot_tensor *x, int64_t size, int first, int last) {
  uint8_t ends[2];
  CHECK(ot_size(x) == size);
  CHECK(ot_to_host(s, ot_slice(s, x, 0, 0, OT_END, size - 1), ends, sizeof ends) == OT_OK);
  CHECK(ends[0] == first && ends[1] == last);
  ot_scope_close(s);
  ot_queue_trim(q);
  s = ot_scope_open(q);
}

/* Ones, and then a 2. */
static ot_tensor *bytes(int64_t count) {
  ot_tensor *ones = ot_broadcast_to(s, ot_full_int(s, 1, OT_U8, OT_NONE), OT_LIST(count - 1));
  return ot_pad(s, ones, OT_LIST(0, 1), ot_scalar_int(s, 2));
}

static void huge_pieces(void) {
  const int64_t count = (1LL << 31) + 5;
  CHECK(ranks == 2);
  expect_ends(ot_mpi_concat(s, bytes(rank ? count : 2), 0, WORLD), count + 2, 1, 2);
  expect_ends(ot_mpi_split(s, bytes(count + 2), 0, OT_LIST(2, -1), 0, WORLD), rank ? count : 2, 1,
              1 + rank);
  ot_tensor *sums = ot_mpi_all_reduce(s, bytes(count), OT_MPI_SUM, WORLD);
  CHECK(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE) < 2 * count + (64 << 20));
  expect_ends(sums, count, 2, 4);
}

/* Each element is its position in a whole of 5 x `length` x 3. */
static ot_tensor *numbered(int64_t length) {
  return ot_reshape(s, ot_arange_int(s, 0, 15 * length, 1, OT_I64), OT_LIST(5, length, 3));
}

static void expect_equal(ot_tensor *x, ot_tensor *y) {
  CHECK(ot_rank(x) == ot_rank(y) && ot_size(x) == ot_size(y));
  CHECK(ot_item_int(s, ot_all(s, ot_equal(s, x, y), OT_ALL_AXES, 0)) == 1);
}

/* The longer one takes several windows. */
static void moves_of_any_length(void) {
  for (int64_t length = 3; length < 500000; length *= 100003) {
    ot_tensor *whole = numbered(length), *rows[4], *columns[4];
    int64_t heights[] = {0, 1, 2, 0}, widths[] = {1, 0, 1, 0};
    heights[ranks - 1] = widths[ranks / 2] = -1;
    ot_split(s, whole, 0, heights, ranks, 0, rows);
    ot_split(s, whole, 1, widths, ranks, 0, columns);
    expect_equal(ot_mpi_all_to_all(s, rows[rank], 0, 1, widths, ranks, WORLD), columns[rank]);
    expect_equal(ot_mpi_all_to_all(s, columns[rank], -2, 0, heights, ranks, WORLD), rows[rank]);
    expect_equal(
        ot_mpi_concat(s, ot_mpi_all_to_all(s, columns[rank], 1, 2, OT_NONE, WORLD), 2, WORLD),
        whole);
    expect_equal(ot_mpi_split(s, whole, 1, widths, ranks, 0, WORLD), columns[rank]);
    expect_equal(ot_mpi_broadcast(s, rank == ranks - 1 ? whole : NULL, ranks - 1, WORLD), whole);
    expect_equal(ot_mpi_all_reduce(s, whole, OT_MPI_SUM, WORLD),
                 ot_multiply(s, whole, ot_scalar_int(s, ranks)));
    ot_tensor *flipped = ot_flip(s, whole, OT_ALL_AXES);
    if (rank)
      expect_equal(ot_mpi_receive(s, MPI_ANY_SOURCE, 5, WORLD), flipped);
    CHECK(ot_mpi_send(s, flipped, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL, 5, WORLD) == OT_OK);
    next_scope();
  }
}

static void a_failed_sender_or_receiver_leaves_none_waiting(void) {
  if (rank == 1) {
    ot_mpi_send(s, NULL, 0, 1, WORLD);
    next_scope();
    CHECK(ot_mpi_send(s, numbered(200000), 0, 1, WORLD) == OT_OK);
  } else if (rank == 0 && ranks > 1) {
    CHECK(!ot_mpi_receive(s, 1, 1, WORLD));
    expect_error(ot_mpi_receive(s, 1, 1, WORLD), "rank 1: ot_mpi_send: x is NULL");
  }
  expect_error(ot_mpi_receive(s, ranks, 0, WORLD), "is not one of");
}

/* In a note, by MPI's ops, and on the device. */
static void every_rank_gets_the_same_bits(void) {
  const ot_dtype dtypes[] = {OT_F16, OT_F32, OT_F64, OT_C64, OT_I16, OT_U64};
  for (int64_t count = 2; count < 5000; count *= 40)
    for (int i = 0; i < 6 * 4; i++) {
      ot_dtype dtype = dtypes[i / 4];
      if (dtype == OT_C64 && i % 4 > 1)
        continue;
      ot_tensor *all =
          ot_cast(s, ot_random_integers(s, i, 0, -4, 5, OT_I8, OT_LIST(ranks, count)), dtype);
      if (dtype == OT_C64)
        all = ot_add(s, all,
                     ot_multiply(s, ot_flip(s, all, OT_ALL_AXES),
                                 ot_from_host(s, (float[]){0, 1}, dtype, OT_NONE)));
      ot_tensor *expected = (i % 4 == 0   ? ot_sum
                             : i % 4 == 1 ? ot_prod
                             : i % 4 == 2 ? ot_max
                                          : ot_min)(s, all, OT_LIST(0), 0);
      expect_equal(ot_mpi_all_reduce(s, ot_chip(s, all, 0, rank), OT_MPI_SUM + i % 4, WORLD),
                   ot_cast(s, expected, dtype));
      ot_tensor *sums =
          ot_mpi_all_reduce(s, ot_random_normal(s, rank, 0, OT_F64, &count, 1), OT_MPI_SUM, WORLD);
      expect_equal(sums, ot_mpi_broadcast(s, sums, 0, WORLD));
      next_scope();
    }
  CHECK(isnan(
      ot_item(s, ot_mpi_all_reduce(s, ot_full(s, rank == ranks / 2 ? NAN : 1, OT_F32, OT_NONE),
                                   OT_MPI_MAX, WORLD))));
}

static void only_the_result_stays(void) {
  const int64_t count = 300000;
  next_scope();
  ot_tensor *x = ot_full(s, 1, OT_F64, OT_LIST(4, count));
  ot_eval(s, &x, 1);
  int64_t before = ot_queue_counter(q, OT_BYTES_IN_USE);
  ot_mpi_all_reduce(s, x, OT_MPI_SUM, WORLD);
  ot_mpi_all_to_all(s, x, 0, 1, OT_NONE, WORLD);
  CHECK(ot_queue_counter(q, OT_BYTES_IN_USE) <= 3 * before + (1 << 20));
}

int main(int argc, char **argv) {
  begin_tests();
  an_error_on_one_rank_reaches_all();
  ragged_pieces();
  reductions();
  narrow_reductions_wrap_and_stay_narrow();
  moves_of_any_length();
  a_failed_sender_or_receiver_leaves_none_waiting();
  every_rank_gets_the_same_bits();
  only_the_result_stays();
  if (argc > 1 && !strcmp(argv[1], "huge"))
    huge_pieces();
  return end_tests();
}
