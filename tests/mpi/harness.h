/* A test is a program that runs under mpiexec, on 1 to 4 ranks. */
#pragma once

#include <omptensor/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define CHECK(condition) ((condition) ? (void)0 : stop(__LINE__))

static ot_queue *q;
static ot_scope *s;
static int rank, ranks;

__attribute__((noreturn)) static void stop(int line) {
  fprintf(stderr, "rank %d, line %d: %s\n", rank, line, ot_scope_message(s));
  MPI_Abort(WORLD, 1);
  exit(1);
}

static void next_scope(void) {
  ot_scope_close(s);
  s = ot_scope_open(q);
}

static void expect_error(const void *result, const char *words) {
  CHECK(!result && ot_scope_status(s) == OT_BAD_ARGUMENT && strstr(ot_scope_message(s), words));
  next_scope();
}

static void begin_tests(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  q = ot_mpi_queue_open(WORLD);
  s = ot_scope_open(q);
  const char *vendor = getenv("TEST_VENDOR");
  CHECK(ranks <= 4 && (!vendor || strstr(ot_queue_device_name(q), vendor)));
}

static int end_tests(void) {
  CHECK(ot_scope_close(s) == OT_OK && ot_queue_counter(q, OT_BYTES_IN_USE) == 0);
  ot_queue_close(q);
  return MPI_Finalize();
}
