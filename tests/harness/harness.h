/* One set of cases for every device. Each test gets a fresh queue `q` and scope `s`; the pool
   poisons every output and guards its ends, and the test fails if it leaves an error behind. */
#pragma once

#include "harness/asserts.h"

#include <omptensor/omptensor.h>
#include <stdbool.h>

extern ot_queue *q;
extern ot_scope *s;

/* SMALL suits an instruction-level simulator, and HUGE takes gigabytes. */
typedef enum { SMALL, NORMAL, HUGE } test_size;
extern test_size largest_size;

void register_test(const char *file, const char *name, CMUnitTestFunction test, test_size size);

/* Its suite is its file's name, without "_test.c". */
#define TEST(size, name)                                                                           \
  static void name(void **state);                                                                  \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_test(__FILE_NAME__, #name, name, size);                                               \
  }                                                                                                \
  static void name(void **state)

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define EACH(row, table)                                                                           \
  for (__typeof__ (&*(table))(row) = (table); (row) < (table) + COUNT(table); (row)++)

/* Fails the test, and says what `describe_case` last recorded. */
__attribute__((format(printf, 1, 2), noreturn)) void fail_case(const char *format, ...);
/* The same, but the test runs on, and fails when it ends. */
__attribute__((format(printf, 1, 2))) void report_mismatch(const char *format, ...);
__attribute__((format(printf, 1, 2))) void describe_case(const char *format, ...);

bool is_emulated(void);
bool is_on_gpu(void);
/* Opens a queue as if the environment variable had this value. */
ot_queue *open_queue_with(const char *device, const char *variable, const char *value);

/* Closes the scope, which must have no error, frees the test's host memory, and opens another. */
void next_scope(void);
/* The scope has this error, with `words` in its message; it is replaced by a new one. */
void expect_error(ot_status status, const char *words);
#define EXPECT_REFUSED(call, words) ((void)(call), expect_error(OT_BAD_ARGUMENT, words))

/* The launches since the last call, a line each. */
const char *take_trace(void);
int occurrences(const char *text, const char *words);
/* Evaluating `x` takes one launch, of a kernel whose name starts so. */
void expect_one_launch(ot_tensor *x, const char *kernel);

/* Zeroed, and freed by next_scope. */
void *scratch(size_t bytes);
/* Seeded by the test's name and by TEST_SEED. */
uint64_t random_bits(void);
void seed_random(uint64_t seed);
int64_t random_between(int64_t low, int64_t high);
/* How often a property test repeats. */
int rounds(int when_small, int otherwise);
