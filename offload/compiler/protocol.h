/* What the library and the compiler say over the socket that is the compiler's standard input.

   The compiler sends one zero byte once it has started; text before that is the dynamic loader's.
   Then it answers each request with a reply. Each header is followed by its parts, in order. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

/* A GPU's kernel takes a plan of up to this size by value, and a longer one by address. */
enum { MAX_PLAN_BY_VALUE = 4000 };

typedef struct {
  char arch[16]; /* "cpu", or such as "sm_90" or "gfx942" */
  char symbol[64];
  int threads, min_teams;
  size_t plan_bytes;
  bool wants_assembly;
} kernel_options;

typedef struct {
  kernel_options options;
  size_t bitcode_bytes, ir_bytes;
} request_header;

/* A message means failure, after which the compiler ends. */
typedef struct {
  size_t code_bytes, assembly_bytes;
  char message[400];
} reply_header;

static inline bool send_all(int socket, const void *data, size_t bytes) {
  for (size_t at = 0; at < bytes;) {
    ssize_t sent = send(socket, (const char *)data + at, bytes - at, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return false;
    at += sent > 0 ? (size_t)sent : 0;
  }
  return true;
}

static inline bool receive_all(int socket, void *data, size_t bytes) {
  for (size_t at = 0; at < bytes;) {
    ssize_t received = recv(socket, (char *)data + at, bytes - at, MSG_WAITALL);
    if (received == 0 || (received < 0 && errno != EINTR))
      return false;
    at += received > 0 ? (size_t)received : 0;
  }
  return true;
}
