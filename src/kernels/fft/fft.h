/* Plans a transform of any length along one axis. */
#pragma once

#include "base/layout.h"
#include "stream.h"

/* Bluestein's method squares an index. */
#define MAX_FFT_LENGTH ((int64_t)1 << 36)
#define MAX_CHIRP_LENGTH ((int64_t)1 << 32)

/* The two are the same view, or do not overlap. Past their own dim, `from` has zeros and `to` drops
   its elements. One of them may be real: if it is `to`, `from` is the first half of a Hermitian
   line. */
typedef struct {
  view from, to;
  int axis;
  int64_t length;
  bool is_inverse;
  double scale;
} fft_work;

bool is_fft_length(int64_t length);
bool launch_fft(stream *s, const fft_work *w, failure *error);
