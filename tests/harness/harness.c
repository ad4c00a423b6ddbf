/* omptensor-tests [SUITE...]: runs on OMPTENSOR_DEVICE.
   TEST_SIZE    small, normal (the default) or huge: the largest cases to run
   TEST_VENDOR  NVIDIA or AMD: skip without such a GPU, and fail on any other device
   TEST_NAME    only the tests whose name holds this */
#include "harness/harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_TESTS = 512, SKIPPED = 77 };

ot_queue *q;
ot_scope *s;
test_size largest_size = NORMAL;

static struct {
  const char *file;
  struct CMUnitTest test;
  test_size size;
} registered[MAX_TESTS];
static int registered_count;

static char current_case[1024], trace[1 << 14];
static uint64_t random_state;
static void **allocations;
static bool has_mismatch;

void describe_case(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(current_case, sizeof current_case, format, arguments);
  va_end(arguments);
}

void fail_case(const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fail_msg("[%s] %s", current_case, message);
  abort();
}

void report_mismatch(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprint_error(format, arguments);
  va_end(arguments);
  print_error(" [%s]\n", current_case);
  has_mismatch = true;
}

void *scratch(size_t bytes) {
  void **link = (void **)calloc(1, bytes + 16);
  if (!link)
    fail_case("no host memory for %zu bytes", bytes);
  *link = (void *)allocations;
  allocations = link;
  return (void *)(link + 2);
}

static void free_scratch(void) {
  for (void **link; (link = allocations); free((void *)link))
    allocations = (void **)*link;
}

uint64_t random_bits(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15U;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

void seed_random(uint64_t seed) { random_state = seed; }

int64_t random_between(int64_t low, int64_t high) {
  return low + (int64_t)(random_bits() % (uint64_t)(high - low + 1));
}

int rounds(int when_small, int otherwise) { return largest_size == SMALL ? when_small : otherwise; }

bool is_emulated(void) { return getenv("EMULATOR_WAVE") || getenv("EMULATOR_UNIT"); }

bool is_on_gpu(void) { return strcmp(ot_queue_device_name(q), "cpu") != 0; }

ot_queue *open_queue_with(const char *device, const char *variable, const char *value) {
  const char *outer = getenv(variable);
  char kept[64];
  snprintf(kept, sizeof kept, "%s", outer ? outer : "");
  setenv(variable, value, 1);
  ot_queue *opened = ot_queue_open(device);
  outer ? setenv(variable, kept, 1) : unsetenv(variable);
  return opened;
}

void next_scope(void) {
  if (ot_scope_status(s) != OT_OK)
    fail_case("%s", ot_scope_message(s));
  ot_status status = ot_scope_close(s);
  s = ot_scope_open(q);
  free_scratch();
  if (status != OT_OK || ot_queue_trim(q) != OT_OK)
    fail_case("closing the scope failed: %s", (ot_queue_wait(q), ot_queue_message(q)));
}

void expect_error(ot_status status, const char *words) {
  if (ot_scope_status(s) != status || !strstr(ot_scope_message(s), words))
    fail_case("expected %s with '%s', got %s: %s", ot_status_name(status), words,
              ot_status_name(ot_scope_status(s)), ot_scope_message(s));
  assert_int_equal(ot_scope_close(s), status);
  s = ot_scope_open(q);
}

static void record_launch(void *context, const char *line) {
  size_t used = strlen(trace);
  snprintf(trace + used, sizeof trace - used, "%s\n", line);
}

const char *take_trace(void) {
  char *copy = scratch(sizeof trace);
  memcpy(copy, trace, sizeof trace);
  *trace = '\0';
  return copy;
}

int occurrences(const char *text, const char *words) {
  int count = 0;
  for (; (text = strstr(text, words)); text++)
    count++;
  return count;
}

void expect_one_launch(ot_tensor *x, const char *kernel) {
  take_trace();
  ot_eval(s, &x, 1);
  const char *lines = take_trace();
  if (strncmp(lines, kernel, strlen(kernel)) != 0 || strchr(lines, '\n') != strrchr(lines, '\n'))
    fail_case("expected one launch of %s, got: %s%s", kernel, lines, ot_scope_message(s));
}

static int set_up(void **state) {
  const char *seed = getenv("TEST_SEED");
  random_state = seed ? strtoull(seed, NULL, 10) : 0;
  for (const char *name = *state; *name; name++)
    random_state = random_state * 31 + (unsigned char)*name;
  *current_case = *trace = '\0';
  q = ot_queue_open(NULL);
  ot_queue_trace(q, record_launch, NULL);
  s = ot_scope_open(q);
  return ot_scope_status(s);
}

static int tear_down(void **state) {
  if (ot_scope_status(s) != OT_OK)
    print_error("%s [%s]\n", ot_scope_message(s), current_case);
  bool failed = ot_scope_close(s) != OT_OK || has_mismatch;
  has_mismatch = false;
  if (ot_queue_wait(q) != OT_OK || ot_queue_counter(q, OT_BYTES_IN_USE) != 0) {
    print_error("memory is still in use, or: %s\n", ot_queue_message(q));
    failed = true;
  }
  ot_queue_close(q);
  free_scratch();
  return failed;
}

/* Two huge cases may not fit a card, so processes take turns, by a lock on their program. */
static int turn = -1;

static int set_up_huge(void **state) {
  turn = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  flock(turn, LOCK_EX);
  return set_up(state);
}

static int tear_down_huge(void **state) {
  int failed = tear_down(state);
  close(turn);
  return failed;
}

void register_test(const char *file, const char *name, CMUnitTestFunction test, test_size size) {
  if (registered_count == MAX_TESTS)
    abort();
  registered[registered_count].file = file;
  registered[registered_count].size = size;
  registered[registered_count++].test =
      (struct CMUnitTest){name, test, size == HUGE ? set_up_huge : set_up,
                          size == HUGE ? tear_down_huge : tear_down, (void *)name};
}

/* Points OMPTENSOR_DEVICE at a GPU of the vendor. One that is present and unusable is a failure. */
static int choose_gpu(const char *vendor) {
  char report[4096], device[32];
  for (int i = 0; i < ot_gpu_count(); i++) {
    snprintf(device, sizeof device, "gpu:%d", i);
    ot_queue *candidate = ot_queue_open(device);
    bool matches = strstr(ot_queue_device_name(candidate), vendor);
    ot_queue_close(candidate);
    if (matches)
      return setenv("OMPTENSOR_DEVICE", device, 1);
  }
  ot_device_report(report, sizeof report);
  printf("no usable %s GPU\n%s", vendor, report);
  const char *unusable = strstr(report, "unusable");
  return unusable && strstr(unusable, vendor) ? EXIT_FAILURE : SKIPPED;
}

static bool is_selected(int index, int argc, char **argv) {
  const char *part = getenv("TEST_NAME");
  bool named = argc == 1;
  for (int i = 1; i < argc; i++) {
    char file[256];
    snprintf(file, sizeof file, "%s_test.c", argv[i]);
    named |= !strcmp(registered[index].file, file);
  }
  return named && registered[index].size <= largest_size &&
         (!part || strstr(registered[index].test.name, part));
}

int main(int argc, char **argv) {
  const char *size = getenv("TEST_SIZE");
  if (size)
    largest_size = !strcmp(size, "small") ? SMALL : !strcmp(size, "huge") ? HUGE : NORMAL;
  setenv("OMPTENSOR_POOL", "guard", 0);
  const char *wanted = getenv("TEST_VENDOR");
  char vendor[16];
  snprintf(vendor, sizeof vendor, "%s", wanted ? wanted : "");
  int refusal = *vendor ? choose_gpu(vendor) : 0;
  if (refusal)
    return refusal;
  ot_queue *probe = ot_queue_open(NULL);
  printf("device: %s%s\n", ot_queue_device_name(probe), ot_queue_message(probe));
  ot_queue_close(probe);
  static struct CMUnitTest chosen[MAX_TESTS];
  size_t count = 0;
  for (int i = 0; i < registered_count; i++)
    if (is_selected(i, argc, argv))
      chosen[count++] = registered[i].test;
  return !count || _cmocka_run_group_tests("omptensor", chosen, count, NULL, NULL);
}
