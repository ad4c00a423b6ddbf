/* For tests of the whole library over the mock drivers. The library looks for cards once, so each
   test runs in a process of its own, and lists its cards first. */
#pragma once

#include "harness/asserts.h"
#include "mock_driver.h"

#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The vendor that a test's state points to. */
typedef struct {
  const char *variable, *arch;
  int32_t dlpack_type;
  mock_record *mock;
} vendor;

static vendor nvidia = {"MOCK_CUDA", "80", 2, &mock_cuda};
static vendor amd = {"MOCK_HIP", "gfx942", 10, &mock_hip};

#define ON(v, test) {#test " on " #v, test, NULL, NULL, &(v)}
#define ON_BOTH(test) ON(nvidia, test), ON(amd, test)

/* Each @ stands for an architecture that the library is built for. */
static inline const vendor *with_cards(void **state, const char *pattern) {
  const vendor *v = *state;
  char list[256] = "", *end = list;
  for (; *pattern; pattern++)
    end = *pattern == '@' ? stpcpy(end, v->arch) : mempcpy(end, pattern, 1);
  setenv(v->variable, list, 1);
  return v;
}

static inline ot_queue *open_queue(const char *device) {
  ot_queue *q = ot_queue_open(device);
  assert_string_equal(ot_queue_message(q), "");
  return q;
}

static inline int run_each_apart(const struct CMUnitTest *tests, size_t count) {
  unsetenv("OMPTENSOR_DEVICE");
  int failures = 0, status;
  for (size_t i = 0; i < count; i++) {
    if (!fork())
      exit(_cmocka_run_group_tests(tests[i].name, &tests[i], 1, NULL, NULL) || mock_cuda.misuses ||
           mock_hip.misuses);
    if (wait(&status) < 0 || status)
      failures += printf("FAILED: %s\n", tests[i].name) && !fflush(stdout);
  }
  return failures;
}
