/* Answers the library's requests until it hangs up. */
#include "compiler.h"

#include <dirent.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LIBRARY = STDIN_FILENO };

void give_up(const char *format, ...) {
  reply_header reply = {0};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reply.message, sizeof reply.message, format, arguments);
  va_end(arguments);
  send_all(LIBRARY, &reply, sizeof reply);
  _exit(EXIT_FAILURE);
}

static void on_fatal_error(const char *reason) { give_up("LLVM: %s", reason); }

/* On a thread of its own, so that a compile does not outlive the program. */
static void *end_on_hangup(void *unused) {
  (void)unused;
  while (poll(&(struct pollfd){.fd = LIBRARY, .events = POLLRDHUP}, 1, -1) != 1) {
  }
  _exit(EXIT_SUCCESS);
}

static char *receive_part(size_t bytes) {
  char *part = malloc(bytes + 1);
  if (!part || !receive_all(LIBRARY, part, bytes))
    _exit(EXIT_FAILURE);
  part[bytes] = 0;
  return part;
}

static size_t size_of(LLVMMemoryBufferRef part) { return part ? LLVMGetBufferSize(part) : 0; }

static void send_part(LLVMMemoryBufferRef part) {
  if (!part)
    return;
  send_all(LIBRARY, LLVMGetBufferStart(part), size_of(part));
  LLVMDisposeMemoryBuffer(part);
}

static void answer(const request_header *request) {
  char *bitcode = receive_part(request->bitcode_bytes), *ir = receive_part(request->ir_bytes);
  compiled result = compile(
      &request->options,
      LLVMCreateMemoryBufferWithMemoryRange(bitcode, request->bitcode_bytes, "bitcode", false), ir);
  reply_header reply = {size_of(result.code), size_of(result.assembly), ""};
  send_all(LIBRARY, &reply, sizeof reply);
  send_part(result.code);
  send_part(result.assembly);
  free(bitcode);
  free(ir);
}

/* As closefrom, which glibc has only from 2.34. */
static void close_inherited_files(void) {
  DIR *open_files = opendir("/proc/self/fd");
  if (!open_files)
    return;
  for (struct dirent *entry; (entry = readdir(open_files));) {
    int descriptor = (int)strtol(entry->d_name, NULL, 10);
    if (descriptor > STDERR_FILENO && descriptor != dirfd(open_files))
      close(descriptor);
  }
  closedir(open_files);
}

int main(void) {
  close_inherited_files();
  int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_NAME, "omptensor-llvm");
  LLVMInstallFatalErrorHandler(on_fatal_error);
  pthread_t watcher;
  if (pthread_create(&watcher, NULL, end_on_hangup, NULL) || !send_all(LIBRARY, "", 1))
    return EXIT_FAILURE;
  for (request_header request; receive_all(LIBRARY, &request, sizeof request);)
    answer(&request);
  _exit(EXIT_SUCCESS);
}
