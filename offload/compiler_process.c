#include "compiler_process.h"
#include "libraries.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

pthread_mutex_t fork_guard = PTHREAD_MUTEX_INITIALIZER;

const embedded_file *bitcode_for(const char *arch) {
  const embedded_file *file = !strcmp(arch, "cpu")        ? &embedded.cpu
                              : !strncmp(arch, "sm_", 3)  ? &embedded.nvptx
                              : !strncmp(arch, "gfx9", 4) ? &embedded.wave64
                              : !strncmp(arch, "gfx1", 4) ? &embedded.wave32
                                                          : NULL;
  return file && file->begin ? file : NULL;
}

kernel_options name_kernel(const char *arch, const char *name) {
  kernel_options options = {0};
  snprintf(options.arch, sizeof options.arch, "%s", arch);
  snprintf(options.symbol, sizeof options.symbol, "omptensor_%s", name);
  for (char *c = options.symbol; *c; c++)
    if (!isascii(*c) || !isalnum(*c))
      *c = '_';
  return options;
}

static size_t size_of(const embedded_file *file) { return (size_t)(file->end - file->begin); }

/* Returns an error number. The program's own environment could preload a sanitizer or a tracer. */
static int spawn(pid_t *pid, int program, int socket, const char *library_path) {
  char path[32], *setting = NULL;
  snprintf(path, sizeof path, "/proc/self/fd/%d", program);
  if (library_path && asprintf(&setting, "LD_LIBRARY_PATH=%s", library_path) < 0)
    return ENOMEM;
  /* A program may survive a Ctrl-C, which goes to its children too. */
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  int result = posix_spawn_file_actions_init(&actions);
  for (int standard = 0; standard <= STDERR_FILENO && !result; standard++)
    result = posix_spawn_file_actions_adddup2(&actions, socket, standard);
  if (!result)
    result = posix_spawn(pid, path, &actions, &attributes, (char *[]){"omptensor-llvm", NULL},
                         (char *[]){setting, NULL});
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  free(setting);
  return result;
}

/* Returns an error number. */
static int open_process(compiler_process *p, const char *library_path) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return errno;
  int ours = above_standard_streams(ends[0]), theirs = above_standard_streams(ends[1]);
  int program = above_standard_streams(memfd_create("omptensor-llvm", MFD_CLOEXEC)), result;
  size_t bytes = size_of(&embedded.compiler);
  pid_t pid = 0;
  if (ours < 0 || theirs < 0)
    result = EMFILE;
  else if (program < 0)
    result = errno;
  else if (write(program, embedded.compiler.begin, bytes) != (ssize_t)bytes)
    result = ENOMEM;
  else
    result = spawn(&pid, program, theirs, library_path);
  if (program >= 0)
    close(program);
  if (theirs >= 0)
    close(theirs);
  if (!result)
    *p = (compiler_process){pid, ours};
  else if (ours >= 0)
    close(ours);
  return result;
}

static bool await_greeting(compiler_process *p, failure *error) {
  char complaint[256] = "", c = '?';
  for (size_t length = 0; receive_all(p->socket, &c, 1) && c;)
    if (length < sizeof complaint - 1 && c != '\n')
      complaint[length++] = c;
  if (!c)
    return true;
  end_compiler(p);
  if (!*complaint)
    return fail(error, OT_DEVICE_LOST, "the compiler's process ended as it started");
  return fail(error, OT_NO_DEVICE,
              "the compiler does not start (%s); install " OMPTENSOR_LIBLLVM
              ", or name its folder in "
              "OMPTENSOR_LLVM",
              complaint);
}

bool start_compiler(compiler_process *p, const char *library_path, failure *error) {
  /* An idle compiler says nothing, unless it has ended. */
  if (p->pid && poll(&(struct pollfd){.fd = p->socket, .events = POLLIN}, 1, 0) == 1)
    end_compiler(p);
  if (p->pid)
    return true;
  pthread_mutex_lock(&fork_guard);
  int result = open_process(p, library_path);
  pthread_mutex_unlock(&fork_guard);
  if (!result)
    return await_greeting(p, error);
  char text[128];
  const char *cause = strerror_r(result, text, sizeof text);
  if (result == ENOMEM || result == EAGAIN || result == EMFILE || result == ENFILE)
    return fail(error, OT_OUT_OF_MEMORY, "the host has no room for the compiler (%s)", cause);
  return fail(error, OT_NO_DEVICE,
              "the compiler does not start (%s); it needs /proc, and leave to run a program from "
              "memory",
              cause);
}

static bool fail_as_ended(failure *error) {
  return fail(error, OT_DEVICE_LOST, "the compiler's process crashed or was killed");
}

static bool receive_reply(int socket, compiled_code *result, failure *error) {
  reply_header reply;
  if (!receive_all(socket, &reply, sizeof reply))
    return fail_as_ended(error);
  if (*reply.message)
    return fail(error, OT_BAD_ARGUMENT, "%.*s", (int)sizeof reply.message, reply.message);
  if (!(result->code = calloc(reply.code_bytes + 1 + reply.assembly_bytes, 1)))
    return fail_host_memory(error);
  char *assembly = result->code + reply.code_bytes + 1;
  *result = (compiled_code){result->code, assembly, reply.code_bytes, reply.assembly_bytes};
  return (receive_all(socket, result->code, reply.code_bytes) &&
          receive_all(socket, assembly, reply.assembly_bytes)) ||
         fail_as_ended(error);
}

bool run_compiler(compiler_process *p, const kernel_options *options, const char *ir,
                  size_t ir_bytes, compiled_code *result, failure *error) {
  const embedded_file *bitcode = bitcode_for(options->arch);
  request_header request = {*options, size_of(bitcode), ir_bytes};
  bool sent = send_all(p->socket, &request, sizeof request) &&
              send_all(p->socket, bitcode->begin, request.bitcode_bytes) &&
              send_all(p->socket, ir, ir_bytes);
  bool done = sent ? receive_reply(p->socket, result, error) : fail_as_ended(error);
  if (!done)
    end_compiler(p);
  return done;
}

void end_compiler(compiler_process *p) {
  pid_t pid = p->pid;
  pthread_mutex_lock(&fork_guard);
  disown_compiler(p);
  pthread_mutex_unlock(&fork_guard);
  /* If the program has reaped it, the number is no longer ours to signal. */
  if (!pid || waitpid(pid, NULL, WNOHANG) != 0)
    return;
  kill(pid, SIGKILL);
  while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
  }
}

static failure trial;

static void run_trial(void) {
  static const char ir[] = "define void @run_tile(ptr %plan, i32 %tile) { ret void }";
  kernel_options options = name_kernel("cpu", "trial");
  options.plan_bytes = 1;
  compiler_process p = {0};
  compiled_code result = {0};
  char *library_path = llvm_search_path();
  if (!bitcode_for(options.arch))
    record_failure(&trial, OT_NO_DEVICE, "the library was built with no bitcode");
  else if (start_compiler(&p, library_path, &trial))
    run_compiler(&p, &options, ir, sizeof ir - 1, &result, &trial);
  end_compiler(&p);
  free(result.code);
  free(library_path);
}

const char *try_compiler(void) {
  static pthread_once_t tried = PTHREAD_ONCE_INIT;
  pthread_once(&tried, run_trial);
  return trial.status == OT_OK ? NULL : trial.message;
}

void interrupt_compiler(const compiler_process *p) {
  pthread_mutex_lock(&fork_guard);
  if (p->pid)
    shutdown(p->socket, SHUT_RDWR);
  pthread_mutex_unlock(&fork_guard);
}

void disown_compiler(compiler_process *p) {
  if (p->pid)
    close(p->socket);
  p->pid = 0;
}
