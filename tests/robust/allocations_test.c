/* Each allocation of the library fails in turn. The link wraps the allocators; on the CPU, the
   device's memory comes from posix_memalign. */
#include "harness/harness.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t until_failure = -1, live_blocks;
static bool keeps_failing, has_failed;

static bool may_allocate(void) {
  bool fails = (until_failure >= 0 && !until_failure--) || (has_failed && keeps_failing);
  has_failed |= fails;
  return !fails;
}

static void *counted(void *block) {
  live_blocks += block != NULL;
  return block;
}

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
int __real_posix_memalign(void **, size_t, size_t);
void __real_free(void *);

void *__wrap_malloc(size_t bytes) { return may_allocate() ? counted(__real_malloc(bytes)) : NULL; }

void *__wrap_calloc(size_t count, size_t size) {
  return may_allocate() ? counted(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *old, size_t bytes) {
  live_blocks += !old;
  void *block = may_allocate() ? __real_realloc(old, bytes) : NULL;
  live_blocks -= !old && !block;
  return block;
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
  int error = may_allocate() ? __real_posix_memalign(block, alignment, bytes) : ENOMEM;
  live_blocks += !error;
  return error;
}

void __wrap_free(void *block) {
  live_blocks -= block != NULL;
  __real_free(block);
}

static char path[] = "/tmp/omptensor-allocations-XXXXXX";

static ot_tensor *numbers(ot_scope *t, int64_t rows, int64_t columns) {
  return ot_reshape(t, ot_linspace(t, 1, 2, rows * columns, 0, OT_F32), OT_LIST(rows, columns));
}

static ot_tensor *moves(ot_scope *t) {
  ot_tensor *parts[3] = {0}, *rows[4] = {0};
  ot_split(t, numbers(t, 4, 6), 1, NULL, 3, OT_COPY, parts);
  ot_unpack(t, ot_concat(t, OT_TENSORS(parts[2], parts[0]), 1), 0, 4, 0, rows);
  ot_tensor *x =
      ot_roll(t, ot_tile(t, ot_pack(t, rows, 4, 1), OT_LIST(2, 1)), OT_LIST(1), OT_LIST(0));
  x = ot_inflate(t, ot_pad(t, x, OT_LIST(1, 0, 0, 2), ot_scalar(t, 3)), OT_LIST(1, 2));
  return ot_take(t, x, ot_arange_int(t, 0, 5, 2, OT_I32), 0);
}

static ot_tensor *writes(ot_scope *t) {
  static float memory[16];
  ot_tensor *x = ot_wrap(t, memory, OT_F32, OT_LIST(4, 4), NULL);
  ot_assign(t, x, numbers(t, 4, 4));
  ot_tensor *before = ot_exp(t, ot_add(t, x, ot_scalar(t, 1)));
  ot_assign(t, x, ot_permute_dims(t, x, OT_LIST(1, 0)));
  for (int i = 0; i < 12; i++)
    before = ot_where(t, ot_less(t, x, before), ot_sqrt(t, before), x);
  return ot_multiply(t, before, ot_random_normal(t, 1, 0, OT_F32, OT_LIST(4)));
}

static ot_tensor *lines(ot_scope *t) {
  ot_tensor *x = ot_softmax(t, ot_cumulative_sum(t, numbers(t, 2, 20000), 1, 0), 0);
  ot_tensor *spread = ot_var(t, x, OT_ALL_AXES, 0, 0);
  return ot_add(t, spread, ot_cast(t, ot_argmax(t, x, 0, OT_FLAT), OT_F32));
}

static ot_tensor *products(ot_scope *t) {
  ot_tensor *a = numbers(t, 9, 3000), *half = ot_cast(t, a, OT_F16);
  ot_tensor *x = ot_einsum(t, "ik,jk,jl->il", OT_TENSORS(half, half, ot_slice(t, half, 1, 0, 9, 1)),
                           &(ot_contract_options){sizeof(ot_contract_options), OT_F32});
  x = ot_add(t, ot_matmul(t, x, x, NULL), ot_tensordot(t, a, a, (int64_t[]){1}, OT_LIST(1), NULL));
  ot_convolve_options same = {sizeof same, OT_PADDING_SAME};
  return ot_extract_patches(t, ot_convolve(t, x, numbers(t, 2, 2), OT_LIST(0, 1), &same),
                            OT_LIST(2, 2), &same);
}

static ot_tensor *matrices(ot_scope *t) {
  ot_tensor *u, *values, *vh, *vectors;
  ot_svd(t, numbers(t, 5, 5), 0, &u, &values, &vh);
  ot_eigh(t, vh, &values, &vectors);
  return ot_multiply(t, ot_solve(t, u, values), ot_det(t, vectors));
}

static ot_tensor *files_text_and_dlpack(ot_scope *t) {
  ot_save_npy(t, ot_permute_dims(t, numbers(t, 40, 50), OT_LIST(1, 0)), path);
  ot_tensor *x = ot_load_npy(t, path);
  ot_format(t, x);
  return ot_from_dlpack(t, ot_to_dlpack(t, x, 0));
}

static ot_status advance(ot_scope *t, void *fields) {
  ot_tensor **x = (ot_tensor **)fields,
            *rows = ot_take(t, x[0], ot_from_host(t, (int32_t[]){2, 0, 1}, OT_I32, OT_LIST(3)), 0);
  ot_tensor *destinations[] = {x[0], ot_chip(t, x[1], 0, 0), ot_chip(t, x[1], 1, 0)};
  return ot_assign_all(
      t, destinations,
      OT_TENSORS(ot_softmax(t, rows, 1), ot_negative(t, ot_chip(t, x[1], 0, 1)), ot_scalar(t, 2)));
}

static ot_tensor *recorded(ot_scope *t) {
  ot_tensor *fields[] = {numbers(t, 3, 20), numbers(t, 3, 20)};
  ot_recording *r = ot_record(t, advance, (void *)fields);
  ot_replay(t, r, 2);
  ot_recording_release(r);
  return ot_pack(t, OT_TENSORS(ot_exp(t, fields[0]), fields[1]), 0);
}

typedef ot_tensor *work(ot_scope *t);

static ot_status attempt(ot_queue *queue, work *w, float *total) {
  ot_scope *t = ot_scope_open(queue);
  if (!t)
    return OT_OUT_OF_MEMORY;
  ot_to_host(t, ot_sum(t, w(t), OT_ALL_AXES, 0), total, sizeof *total);
  describe_case("%s", ot_scope_message(t));
  return ot_scope_close(t);
}

/* Returns whether there was an allocation of that number. */
static bool fail_one(work *w, int64_t number, bool and_the_rest, float expected) {
  int64_t before = live_blocks;
  until_failure = number;
  keeps_failing = and_the_rest;
  ot_queue *queue = ot_queue_open("cpu");
  float total = 0;
  ot_status status = attempt(queue, w, &total);
  bool reached = has_failed;
  until_failure = -1;
  has_failed = false;
  if (status == OT_OK ? total != expected : status != OT_OUT_OF_MEMORY || !reached)
    fail_case("allocation %lld: %s, and %g", (long long)number, ot_status_name(status), total);
  if (queue &&
      (attempt(queue, w, &total) != OT_OK || total != expected || ot_queue_wait(queue) != OT_OK))
    fail_case("allocation %lld broke the queue", (long long)number);
  ot_queue_close(queue);
  if (live_blocks != before)
    fail_case("allocation %lld leaked %lld blocks", (long long)number,
              (long long)(live_blocks - before));
  return reached;
}

TEST(NORMAL, each_allocation_fails_in_turn) {
  static work *const works[] = {moves,   writes, lines, products, matrices, files_text_and_dlpack,
                                recorded};
  close(mkstemp(path));
  EACH(w, works) {
    float expected = 0;
    assert_int_equal(attempt(q, *w, &expected), OT_OK);
    int64_t number = 0;
    while (fail_one(*w, number, false, expected) && fail_one(*w, number, true, expected))
      number++;
    assert_true(number > 10);
  }
  unlink(path);
}

/* With the pool as users have it. */
TEST(NORMAL, memory_is_flat_over_many_scopes) {
  ot_queue *queue = open_queue_with("cpu", "OMPTENSOR_POOL", "reuse");
  ot_tensor *running = NULL;
  int64_t blocks = 0;
  for (int i = 0; i < 100000; i++) {
    ot_scope *t = ot_scope_open(queue);
    ot_tensor *step = ot_from_host(t, (int64_t[]){1, i}, OT_I64, OT_LIST(2));
    ot_tensor *next = ot_retain(running ? ot_add(t, running, step) : step);
    ot_eval(t, &next, 1);
    ot_release(running);
    running = next;
    if (i % 7 == 0)
      ot_chip(t, step, 0, 9);
    ot_scope_close(t);
    blocks = i == 1000 ? live_blocks : blocks;
  }
  assert_in_range(live_blocks, 0, blocks);
  ot_scope *t = ot_scope_open(queue);
  int64_t sums[2];
  ot_to_host(t, running, sums, sizeof sums);
  assert_true(sums[0] == 100000 && sums[1] == 4999950000);
  ot_release(running);
  ot_scope_close(t);
  ot_queue_close(queue);
}
