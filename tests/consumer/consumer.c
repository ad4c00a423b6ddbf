/* A user's program, valid as C and as C++, with or without OpenMP of its own. */
#define _POSIX_C_SOURCE 200809L
#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 300000, SIDE = 300 };
static int32_t left[ROWS], joined[ROWS][2];

/* A kernel and a product, both large enough for threads. */
static int library_is_right(const char *device) {
  ot_queue *q = ot_queue_open(device);
  ot_scope *s = ot_scope_open(q);
  int rows = ROWS, side = SIDE;
  ot_tensor *x = ot_from_host(s, left, OT_I32, OT_LIST(rows));
  ot_to_host(s, ot_pack(s, OT_TENSORS(x, ot_negative(s, x)), -1), joined, sizeof joined);
  ot_tensor *ones = ot_full(s, 1, OT_F64, OT_LIST(side, side));
  double total = 0;
  ot_to_host(s, ot_sum(s, ot_matmul(s, ones, ones, NULL), OT_LIST(0, 1), 0), &total, sizeof total);
  printf("%s%s\n", ot_queue_device_name(q), ot_scope_message(s));
  int right = ot_scope_close(s) == OT_OK && total == (double)SIDE * SIDE * SIDE;
  ot_queue_close(q);
  for (int i = 0; i < ROWS; i++)
    right &= joined[i][0] == i && joined[i][1] == -i;
  return right;
}

/* The folder has a link for each thread, and two more. */
static int has_one_set_of_threads(void) {
  struct stat threads;
  const char *asked = getenv("OMP_NUM_THREADS");
  long most = asked ? strtol(asked, NULL, 10) : sysconf(_SC_NPROCESSORS_ONLN);
  return !stat("/proc/self/task", &threads) && (long)threads.st_nlink - 2 <= most;
}

static int child_is_right(void) {
  int status;
  fflush(stdout);
  if (!fork()) {
    alarm(60);
    exit(!library_is_right("cpu"));
  }
  return wait(&status) > 0 && !status;
}

static int own_regions_are_right(void) {
  int count = 1000, value = 1;
#ifdef _OPENMP
  count = value = 0;
#pragma omp target teams distribute num_teams(4) reduction(+ : count) map(tofrom : count)
  for (int i = 0; i < 1000; i++)
    count++;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp target nowait map(tofrom : value)
    value = 1;
#pragma omp taskwait
  }
#endif
  return count == 1000 && value == 1;
}

#define CHECK(condition) ((condition) || printf("failed: %s\n", #condition) < 0)

int main(void) {
  /* The compiler's threads would be counted. */
  setenv("OMPTENSOR_COMPILE", "never", 1);
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int i = 0; i < ROWS; i++)
    left[i] = i;
  return !(CHECK(library_is_right("cpu")) && CHECK(has_one_set_of_threads()) &&
           CHECK(child_is_right()) && CHECK(library_is_right(NULL)) &&
           CHECK(own_regions_are_right()));
}
