/* Joins .npy files along their last axis, splits the result again, and checks both on the host.
   Usage: join [-o RESULT.npy] [FILE.npy...]    with no files, it generates three arrays. */
#include <omptensor/omptensor.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
  int64_t count;
  ot_tensor **inputs, **parts;
  int64_t *widths;
} job;

static size_t bytes_of(const ot_tensor *x) {
  return x ? (size_t)(ot_size(x) * ot_dtype_size(ot_dtype_of(x))) : 0;
}

static ot_tensor *generate(ot_scope *s, int64_t width) {
  enum { ROWS = 65536 };
  float *values = malloc((size_t)(ROWS * width) * sizeof *values);
  for (int64_t i = 0; values && i < ROWS * width; i++)
    values[i] = (float)(i * width);
  ot_tensor *x = ot_from_host(s, values, OT_F32, OT_LIST(ROWS, width));
  free(values);
  return x;
}

static char *download(ot_scope *s, ot_tensor *x) {
  char *data = malloc(bytes_of(x) + 1);
  if (ot_to_host(s, x, data, bytes_of(x)) == OT_OK)
    return data;
  free(data);
  return NULL;
}

static bool is_correct(ot_scope *s, const job *j, ot_tensor *joined) {
  char *whole = download(s, joined);
  size_t size = (size_t)ot_dtype_size(ot_dtype_of(joined)), offset = 0;
  size_t pitch = (size_t)ot_dim(joined, -1) * size;
  bool correct = whole;
  for (int64_t i = 0; i < j->count && correct; i++) {
    char *input = download(s, j->inputs[i]), *part = download(s, j->parts[i]);
    size_t bytes = bytes_of(j->inputs[i]), width = (size_t)j->widths[i] * size;
    correct = input && part && !memcmp(input, part, bytes);
    for (size_t row = 0; correct && row * width < bytes; row++)
      correct = !memcmp(whole + row * pitch + offset, input + row * width, width);
    offset += width;
    free(input);
    free(part);
  }
  free(whole);
  return correct;
}

static double now(void) {
  struct timespec t;
  timespec_get(&t, TIME_UTC);
  return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

/* Doubles the repeats until they take long enough to time. */
static double seconds_per_concat(ot_queue *q, const job *j) {
  for (int repeats = 1;; repeats *= 2) {
    double start = now();
    for (int i = 0; i < repeats; i++) {
      ot_scope *s = ot_scope_open(q);
      ot_eval(s, OT_TENSORS(ot_concat(s, j->inputs, j->count, -1)));
      if (ot_scope_close(s) != OT_OK)
        return -1;
    }
    if (ot_queue_wait(q) != OT_OK)
      return -1;
    if (now() - start > 0.05)
      return (now() - start) / repeats;
  }
}

static bool run(ot_queue *q, ot_scope *s, const job *j, char **paths, const char *output) {
  for (int64_t i = 0; i < j->count; i++) {
    j->inputs[i] = paths ? ot_load_npy(s, paths[i]) : generate(s, 5 + 26 * i);
    j->widths[i] = ot_dim(j->inputs[i], -1);
  }
  ot_tensor *joined = ot_concat(s, j->inputs, j->count, -1);
  if (ot_split(s, joined, -1, j->widths, j->count, OT_COPY, j->parts) != OT_OK)
    return false;
  printf("device: %s\n", ot_queue_device_name(q));
  if (!is_correct(s, j, joined) || ot_print(s, joined) ||
      (output && ot_save_npy(s, joined, output)))
    return false;
  printf("concat and split of %lld arrays: correct\n", (long long)j->count);
  double seconds = seconds_per_concat(q, j), bytes = 2 * (double)bytes_of(joined);
  if (seconds > 0)
    printf("concat: %.1f MB read and written in %.1f us, %.1f GB/s\n", bytes / 1e6, seconds * 1e6,
           bytes / seconds / 1e9);
  return seconds > 0;
}

int main(int argc, char **argv) {
  const char *output = argc > 2 && !strcmp(argv[1], "-o") ? argv[2] : NULL;
  int first = output ? 3 : 1;
  size_t count = argc > first ? (size_t)(argc - first) : 3;
  job j = {(int64_t)count, (ot_tensor **)calloc(count, sizeof(ot_tensor *)),
           (ot_tensor **)calloc(count, sizeof(ot_tensor *)), calloc(count, sizeof(int64_t))};
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  bool done =
      j.inputs && j.parts && j.widths && run(q, s, &j, argc > first ? argv + first : NULL, output);
  if (!done)
    fprintf(stderr, "join: %s\n", ot_scope_status(s) ? ot_scope_message(s) : "the check failed");
  ot_scope_close(s);
  ot_queue_close(q);
  free((void *)j.inputs);
  free((void *)j.parts);
  free(j.widths);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
