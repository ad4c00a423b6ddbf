/* The run-time compiler on the CPU: its policy, its cache, and the life of its processes. An
   argument is a pattern for the tests' names. */
#include "compile_workers.h"
#include "test_kernel.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TILES = 20, COUNT = TILES * TEST_TILE, SLOW = 200000 };

#define assert_soon(condition)                                                                     \
  for (double deadline = seconds_now() + 30; !(condition); usleep(1000))                           \
  assert_true(seconds_now() < deadline)

static atomic_int until_failure = -1;

static bool may_allocate(void) { return until_failure < 0 || until_failure-- != 0; }

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
char *__real_strdup(const char *);
void *__wrap_malloc(size_t bytes) { return may_allocate() ? __real_malloc(bytes) : NULL; }
void *__wrap_calloc(size_t n, size_t size) {
  return may_allocate() ? __real_calloc(n, size) : NULL;
}
void *__wrap_realloc(void *old, size_t n) { return may_allocate() ? __real_realloc(old, n) : NULL; }
char *__wrap_strdup(const char *text) { return may_allocate() ? __real_strdup(text) : NULL; }

static stream automatic, always;

static bool gives_the_formula(stream *s, specialised_kernel *k, const formula *f) {
  float from[COUNT], to[COUNT] = {0};
  for (int i = 0; i < COUNT; i++)
    from[i] = (float)i / 7;
  test_plan plan = {(uintptr_t)from, (uintptr_t)to, 0.3F};
  bool right = launch_specialised(s, k, TILES, &plan, "detail", &(failure){0});
  for (int i = 0; i < COUNT; i++) {
    float x = from[i ^ (TEST_TILE - 1)];
    for (int step = 0; step < f->steps; step++) {
      volatile float rounded = x * plan.scale;
      float value = rounded + 1;
      for (int sine = 0; sine < f->sines; sine++)
        value = sinf(value) + x;
      x = value;
    }
    right = right && to[i] == x;
  }
  return right;
}

/* "ran" if a kernel was found and gave the right result; else the reason or the error. */
static const char *attempt(stream *s, const kernel_request *r) {
  static _Thread_local failure error;
  error = (failure){0};
  specialised_kernel *k;
  const char *why;
  if (!find_specialised(s, r, &k, &why, &error))
    return error.message;
  return !k ? why : gives_the_formula(s, k, r->context) ? "ran" : "a wrong result";
}

static const char *use(stream *s, const formula *f, double prebuilt_seconds) {
  kernel_request r = request_for(f);
  r.prebuilt_seconds = prebuilt_seconds;
  return attempt(s, &r);
}

static const char *use_new(stream *s) {
  formula f = new_formula(1);
  return use(s, &f, 1);
}

/* Its state's letter; 0 if there is no such process. */
static char read_process(pid_t pid, pid_t *parent) {
  char path[32], line[256] = "";
  snprintf(path, sizeof path, "/proc/%d/stat", pid);
  int file = open(path, O_RDONLY);
  bool found = file >= 0 && read(file, line, sizeof line - 1) > 0;
  if (file >= 0)
    close(file);
  const char *name = found ? strstr(line, "(omptensor-llvm) ") : NULL;
  if (!name)
    return 0;
  const char *state = strchr(name, ' ') + 1;
  *parent = (pid_t)strtol(state + 1, NULL, 10);
  return *state;
}

static bool is_running(pid_t pid) {
  char state = read_process(pid, &(pid_t){0});
  return state && state != 'Z';
}

/* One of the compilers that `owner` has started, or 0. */
static pid_t compiler_of(pid_t owner) {
  DIR *all = opendir("/proc");
  pid_t found = 0, parent;
  for (struct dirent *entry; all && !found && (entry = readdir(all));) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    found = pid && read_process(pid, &parent) && parent == owner && is_running(pid) ? pid : 0;
  }
  if (all)
    closedir(all);
  return found;
}

static size_t count_files(const char *folder, const char *pattern) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, pattern);
  glob_t found = {0};
  glob(path, 0, NULL, &found);
  size_t count = found.gl_pathc;
  globfree(&found);
  return count;
}

/* In a process that has no other compiler. Returns the one that is at work on it. */
static pid_t start_slow_compile(formula *f) {
  *f = new_formula(1);
  f->sines = SLOW;
  assert_string_equal(use(&automatic, f, 1), "compiling");
  pid_t pid;
  assert_soon((pid = compiler_of(getpid())));
  usleep(50000);
  return pid;
}

/* A forked process starts with no workers. A failed assertion aborts it. */
static pid_t start_process(void (*body)(void)) {
#if __has_feature(address_sanitizer)
  skip(); /* it hangs, and reports libomp's memory as lost, after a process with threads forks */
#endif
  fflush(NULL);
  pid_t pid = fork();
  if (pid)
    return pid;
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  alarm(60);
  body();
  exit(0);
}

static void finish_process(pid_t pid) {
  int status = -1;
  waitpid(pid, &status, 0);
  assert_int_equal(status, 0);
}

#define IN_OWN_PROCESS(name)                                                                       \
  static void name##_body(void);                                                                   \
  static void name(void **state) { finish_process(start_process(name##_body)); }                   \
  static void name##_body(void)

static void keep_line(void *line, const char *text) { snprintf(line, 64, "%s", text); }

static void always_waits_and_rounds_each_op(void **state) {
  formula f = new_formula(3);
  f.sines = 1;
  kernel_request r = request_for(&f);
  r.prebuilt_is_fast = true;
  char line[64] = "";
  int64_t launches = always.counts.all, specialised = always.counts.specialised;
  int printed = printed_count;
  always.trace = keep_line;
  always.trace_context = line;
  for (int i = 0; i < 3; i++)
    assert_string_equal(attempt(&always, &r), "ran");
  always.trace = NULL;
  assert_string_equal(line, "test map, 20 tiles: detail");
  assert_int_equal(always.counts.all, launches + 3);
  assert_int_equal(always.counts.specialised, specialised + 3);
  assert_string_equal(use(&automatic, &f, 0), "ran");
  assert_int_equal(printed_count, printed + 1);
}

IN_OWN_PROCESS(never_starts_nothing) {
  static stream s;
  open_stream(&s, "never");
  const char *why;
  assert_false(can_specialise(&s, &why));
  assert_string_equal(use_new(&s), "OMPTENSOR_COMPILE=never");
  char report[2048];
  device_report(report, sizeof report);
  assert_holds(report, "fused kernels on cpu: prebuilt (OMPTENSOR_COMPILE=never)");
  assert_true(waitpid(-1, NULL, WNOHANG) < 0);
  stream_close(&s);
}

static void a_bad_mode_is_refused(void **state) {
  static stream s;
  failure error = {0};
  setenv("OMPTENSOR_COMPILE", "sometimes", 1);
  assert_false(stream_open(&s, "cpu", &error));
  assert_int_equal(error.status, OT_BAD_ARGUMENT);
  assert_holds(error.message, "'sometimes'; use auto, always or never");
}

static void auto_compiles_what_repeats(void **state) {
  formula f = new_formula(2);
  int printed = printed_count;
  for (int i = 0; i < 7; i++)
    assert_string_equal(use(&automatic, &f, 1e-6), "too small to compile");
  assert_int_equal(printed_count, printed);
  assert_string_equal(use(&automatic, &f, 1e-6), "compiling");
  assert_soon(!strcmp(use(&automatic, &f, 1e-6), "ran"));
  assert_int_equal(printed_count, printed + 1);
}

static void auto_waits_only_where_that_is_quicker(void **state) {
  formula f = new_formula(2), g = new_formula(4), h = new_formula(1);
  assert_string_equal(use(&automatic, &f, 19), "compiling");
  assert_string_equal(use(&automatic, &g, 21), "ran");
  kernel_request r = request_for(&h);
  r.prebuilt_seconds = 100;
  r.prebuilt_is_fast = true;
  assert_string_equal(attempt(&automatic, &r), "the prebuilt kernel is as fast");
}

static int count_loaded_kernels(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  int count = 0;
  for (char line[512]; maps && fgets(line, sizeof line, maps);)
    count += strstr(line, "omptensor_test_map") && strstr(line, " r-xp ");
  if (maps)
    fclose(maps);
  return count;
}

static void the_least_recently_used_kernel_goes_unless_it_is_held(void **state) {
  formula held = new_formula(9), used = new_formula(8), idle = new_formula(7);
  kernel_request r = request_for(&held);
  specialised_kernel *k;
  const char *why;
  assert_true(find_specialised(&always, &r, &k, &why, &(failure){0}));
  assert_string_equal(use(&always, &idle, 0), "ran");
  int printed = printed_count;
  for (int i = 0; i <= MAX_LOADED_KERNELS; i++) {
    formula f = new_formula(i + 1);
    assert_string_equal(use(&always, &used, 0), "ran");
    assert_string_equal(use(&always, &f, 0), "ran");
  }
  assert_int_equal(printed_count, printed + MAX_LOADED_KERNELS + 2);
  assert_soon(count_loaded_kernels() == MAX_LOADED_KERNELS);
  assert_true(gives_the_formula(&always, k, &held));
  assert_string_equal(use(&automatic, &idle, 0), "too small to compile");
}

static void old_counts_are_forgotten(void **state) {
  formula f = new_formula(1);
  assert_string_equal(use(&automatic, &f, 300e-6), "too small to compile");
  for (int i = 0; i < 5000; i++) {
    formula other = new_formula(1);
    assert_string_equal(use(&automatic, &other, 0), "too small to compile");
  }
  assert_string_equal(use(&automatic, &f, 300e-6), "too small to compile");
}

static void bad_ir_costs_one_kernel(void **state) {
  static const char *const messages[] = {[BAD_SYNTAX] = "IR:2:1: error",
                                         [UNKNOWN_OP] = "no function op_unheard_of",
                                         [WRONG_TYPE] = "op_sin is double (double) in the IR",
                                         [NO_STEPS] = "specialised_steps"};
  for (int mistake = BAD_SYNTAX; mistake <= NO_STEPS; mistake++) {
    formula f = new_formula(1);
    f.mistake = mistake;
    int printed = printed_count;
    assert_holds(use(&always, &f, 0), messages[mistake]);
    assert_string_equal(use(&automatic, &f, 100), "the compile failed");
    assert_int_equal(printed_count, printed + 1);
  }
  assert_string_equal(use_new(&always), "ran");
}

static void kill_a_busy_and_an_idle_compiler(void) {
  formula slow;
  kill(start_slow_compile(&slow), SIGKILL);
  assert_holds(use(&always, &slow, 0), "crashed or was killed");
  assert_string_equal(use(&automatic, &slow, 1), "the compile failed");
  assert_string_equal(use_new(&always), "ran");
  for (pid_t idle; (idle = compiler_of(getpid()));) {
    kill(idle, SIGKILL);
    waitpid(idle, NULL, 0);
  }
  assert_string_equal(use_new(&always), "ran");
}

IN_OWN_PROCESS(a_killed_compiler_costs_one_kernel) { kill_a_busy_and_an_idle_compiler(); }

IN_OWN_PROCESS(sigchld_may_be_ignored) {
  signal(SIGCHLD, SIG_IGN);
  kill_a_busy_and_an_idle_compiler();
}

IN_OWN_PROCESS(a_compiler_inherits_nothing_and_ends_when_idle) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  assert_string_equal(use_new(&always), "ran");
  assert_true(fcntl(STDIN_FILENO, F_GETFD) < 0 && fcntl(STDOUT_FILENO, F_GETFD) < 0);
  close(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  assert_int_equal(read(ends[0], &(char){0}, 1), 0);
  assert_soon(waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) < 0);
  assert_string_equal(use_new(&always), "ran");
}

IN_OWN_PROCESS(a_missing_compiler_is_noticed_once) {
  char folder[] = "/tmp/omptensor-llvm-XXXXXX", library[64], report[2048];
  snprintf(library, sizeof library, "%s/" OMPTENSOR_LIBLLVM, mkdtemp(folder));
  close(creat(library, 0600));
  setenv("OMPTENSOR_LLVM", folder, 1);
  setenv("OMPTENSOR_COMPILE", "auto", 1);
  formula f = new_formula(1);
  const char *first = use(&automatic, &f, 100);
  device_report(report, sizeof report);
  unlink(library);
  rmdir(folder);
  assert_string_equal(first, "no compiler");
  assert_holds(report, "fused kernels on cpu: prebuilt (no compiler)");
  int printed = printed_count;
  assert_string_equal(use_new(&automatic), "no compiler");
  assert_holds(use_new(&always), OMPTENSOR_LIBLLVM);
  assert_holds(use_new(&always), "name its folder in OMPTENSOR_LLVM");
  assert_int_equal(printed_count, printed);
}

IN_OWN_PROCESS(the_report_tries_the_compiler) {
  char report[2048];
  unsetenv("OMPTENSOR_COMPILE");
  device_report(report, sizeof report);
  assert_holds(report, "compiler: a test kernel compiled; OMPTENSOR_COMPILE is auto");
  assert_holds(report, "fused kernels on cpu: specialised");
}

/* NOLINTNEXTLINE(bugprone-signal-handler): programs do this */
static void exit_now(int signal) { exit(0); }

static void wait_for_a_slow_compile(void) {
  signal(SIGTERM, exit_now);
  formula slow = new_formula(1);
  slow.sines = SLOW;
  assert_string_equal(use(&automatic, &slow, 1), "compiling");
  kill(getppid(), SIGUSR1);
  use(&always, &slow, 0);
  abort();
}

/* Returns the compiler of a process that got the signal in mid-compile. */
static pid_t end_during_a_compile(int signal, int *status) {
  sigset_t started;
  sigemptyset(&started);
  sigaddset(&started, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &started, NULL);
  pid_t program = start_process(wait_for_a_slow_compile), compiler;
  assert_int_equal(sigtimedwait(&started, NULL, &(struct timespec){30, 0}), SIGUSR1);
  assert_soon((compiler = compiler_of(program)));
  usleep(100000);
  double start = seconds_now();
  kill(program, signal);
  waitpid(program, status, 0);
  assert_soon(!is_running(compiler));
  assert_true(seconds_now() - start < 5);
  return compiler;
}

IN_OWN_PROCESS(exit_or_a_kill_during_a_compile_leaves_no_process) {
  int status;
  assert_int_equal(read_process(end_during_a_compile(SIGTERM, &status), &(pid_t){0}), 0);
  assert_int_equal(status, 0);
  end_during_a_compile(SIGKILL, &status);
}

static void compile_once_more(void) {
  if (strcmp(use_new(&always), "ran") != 0)
    _exit(1);
}

static void compile_in_an_exit_handler(void) {
  atexit(compile_once_more);
  /* The library's own handler is to run first, whether or not the parent had registered one. */
  stop_workers_at_exit();
  start_slow_compile(&(formula){0});
}

static void an_exit_handler_may_compile(void **state) {
  finish_process(start_process(compile_in_an_exit_handler));
}

static formula begun;

static void finish_what_was_begun(void) {
  assert_string_equal(use(&always, &begun, 0), "ran");
  assert_string_equal(use_new(&always), "ran");
}

static void a_fork_during_a_compile_compiles_by_itself(void **state) {
  for (int delay = 0; delay < 40000; delay += 10000) {
    begun = new_formula(2);
    assert_string_equal(use(&automatic, &begun, 1), "compiling");
    usleep(delay);
    pid_t forked = start_process(finish_what_was_begun);
    finish_what_was_begun();
    finish_process(forked);
  }
}

static int expect_no_file_of_kernel(struct dl_phdr_info *library, size_t size, void *count) {
  if (!strncmp(library->dlpi_name, "/proc/", strlen("/proc/"))) {
    assert_int_equal(access(library->dlpi_name, F_OK), -1);
    ++*(int *)count;
  }
  return 0;
}

static void open_kernels_as_a_debugger_would(void) {
  int count = 0;
  for (int i = 0; i < 32; i++)
    assert_int_equal(pipe((int[2]){0}), 0);
  dl_iterate_phdr(expect_no_file_of_kernel, &count);
  assert_true(count > 0);
}

static void a_kernels_name_is_no_descriptor_of_another_process(void **state) {
  assert_string_equal(use_new(&always), "ran");
  finish_process(start_process(open_kernels_as_a_debugger_would));
}

enum { THREADS = 4, SHARED_FORMULAS = MAX_LOADED_KERNELS + 2 };
static formula shared[SHARED_FORMULAS];

static void *use_shared_formulas(void *s) {
  for (int i = 0; i < 2 * SHARED_FORMULAS; i++)
    if (strcmp(use(s, &shared[i % SHARED_FORMULAS], 0), "ran") != 0)
      return NULL;
  return s;
}

static void threads_share_kernels_as_they_are_evicted(void **state) {
  static stream streams[THREADS];
  pthread_t threads[THREADS];
  for (int i = 0; i < SHARED_FORMULAS; i++)
    shared[i] = new_formula(i + 1);
  for (int i = 0; i < THREADS; i++)
    open_stream(&streams[i], "always");
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, use_shared_formulas, &streams[i]);
  for (int i = 0; i < THREADS; i++) {
    void *result;
    pthread_join(threads[i], &result);
    assert_non_null(result);
    stream_close(&streams[i]);
  }
}

static void each_allocation_fails_in_turn(void **state) {
  int number = 0;
  for (bool reached = true; reached; number++) {
    formula f = new_formula(1);
    until_failure = number;
    const char *outcome = use(&always, &f, 0);
    reached = atomic_exchange(&until_failure, -1) < 0;
    assert_string_equal(outcome, reached ? "the host is out of memory" : "ran");
    assert_string_equal(use(&always, &f, 0), "ran");

    f = new_formula(1);
    until_failure = number;
    outcome = use(&automatic, &f, 100);
    until_failure = -1;
    assert_string_equal(outcome, reached ? "the host is out of memory" : "ran");
  }
  assert_true(number > 4);
}

static void a_dump_keeps_the_ir_and_the_assembly(void **state) {
  static stream s, refused;
  char folder[] = "/tmp/omptensor-dump-XXXXXX", pattern[64];
  assert_non_null(mkdtemp(folder));
  setenv("OMPTENSOR_DUMP", folder, 1);
  open_stream(&s, "auto");
  formula f = new_formula(1);
  assert_string_equal(use(&s, &f, 100), "ran");
  assert_int_equal(count_files(folder, "*"), 2);
  snprintf(pattern, sizeof pattern, "%s/test_map-*.cpu.*", folder);
  glob_t files;
  assert_int_equal(glob(pattern, 0, NULL, &files), 0);

  failure error = {0};
  setenv("OMPTENSOR_DUMP", files.gl_pathv[0], 1);
  assert_false(stream_open(&refused, "cpu", &error));
  unsetenv("OMPTENSOR_DUMP");
  assert_int_equal(error.status, OT_IO_ERROR);
  assert_holds(error.message, "no folder to write in");

  static const char *const parts[] = {"threads 64, min_teams 0, plan_bytes 24, name test map\n",
                                      "omptensor_test_map:"};
  for (int i = 0; i < 2; i++) {
    char text[4096] = "";
    int file = open(files.gl_pathv[i], O_RDONLY);
    assert_true(read(file, text, sizeof text - 1) > 0);
    close(file);
    assert_holds(text, parts[i]);
    unlink(files.gl_pathv[i]);
  }
  globfree(&files);
  rmdir(folder);
  assert_holds(use_new(&s), "cannot be written");
  stream_close(&s);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(always_waits_and_rounds_each_op),
      cmocka_unit_test(never_starts_nothing),
      cmocka_unit_test(a_bad_mode_is_refused),
      cmocka_unit_test(auto_compiles_what_repeats),
      cmocka_unit_test(auto_waits_only_where_that_is_quicker),
      cmocka_unit_test(bad_ir_costs_one_kernel),
      cmocka_unit_test(the_least_recently_used_kernel_goes_unless_it_is_held),
      cmocka_unit_test(old_counts_are_forgotten),
      cmocka_unit_test(a_killed_compiler_costs_one_kernel),
      cmocka_unit_test(sigchld_may_be_ignored),
      cmocka_unit_test(a_compiler_inherits_nothing_and_ends_when_idle),
      cmocka_unit_test(a_missing_compiler_is_noticed_once),
      cmocka_unit_test(the_report_tries_the_compiler),
      cmocka_unit_test(exit_or_a_kill_during_a_compile_leaves_no_process),
      cmocka_unit_test(an_exit_handler_may_compile),
      cmocka_unit_test(a_fork_during_a_compile_compiles_by_itself),
      cmocka_unit_test(a_kernels_name_is_no_descriptor_of_another_process),
      cmocka_unit_test(threads_share_kernels_as_they_are_evicted),
      cmocka_unit_test(each_allocation_fails_in_turn),
      cmocka_unit_test(a_dump_keeps_the_ir_and_the_assembly)};
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  unsetenv("OMPTENSOR_DUMP");
  open_stream(&automatic, "auto");
  open_stream(&always, "always");
  return cmocka_run_group_tests(tests, NULL, NULL);
}
