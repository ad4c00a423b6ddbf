/* The CBLAS that is opened at run time, and the limits on calling it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GEMM(name, scalar)                                                                         \
  void (*name)(int order, int how_a, int how_b, int m, int n, int k, scalar alpha, uint64_t a,     \
               int a_pitch, uint64_t b, int b_pitch, scalar beta, uint64_t c, int c_pitch)
#define GEMV(name, scalar)                                                                         \
  void (*name)(int order, int how_a, int m, int n, scalar alpha, uint64_t a, int a_pitch,          \
               uint64_t x, int x_step, scalar beta, uint64_t y, int y_step)

typedef struct {
  void *library;
  GEMM(sgemm, float);
  GEMM(dgemm, double);
  GEMM(cgemm, const float *);
  GEMM(zgemm, const double *);
  GEMV(sgemv, float);
  GEMV(dgemv, double);
  GEMV(cgemv, const float *);
  GEMV(zgemv, const double *);
} cblas_functions;

#undef GEMM
#undef GEMV

/* NULL if there is none, or no room yet to load it. */
const cblas_functions *open_cblas(void);
/* Whether it has the room to load. */
bool has_room_for_blas(void);
/* Whether the address space has room for the buffers of so many more callers. OpenBLAS would try
   for ever to get one. */
bool cblas_has_room(int64_t callers);
/* A thread's calls go between these two, since OpenBLAS crashes with too many callers at once. The
   first is false if the thread would have to wait, and was told not to. */
bool become_cblas_caller(bool may_wait);
void cease_cblas_caller(void);
