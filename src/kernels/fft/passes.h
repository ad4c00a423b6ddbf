/* Forward transforms of the lengths whose prime factors are at most 7. */
#pragma once

#include "base/layout.h"
#include "kernels/fft/fft_plan.h"
#include "stream.h"

enum { MAX_PASSES = 8 };

/* An operand or a result, along whose axis there may be fewer elements than the transform has. */
typedef struct {
  view v;
  uint64_t factors;
  int64_t mirrored; /* these three are as in fft_side */
  bool conjugates;
} fft_operand;

typedef struct {
  stream *stream;
  failure *error;
  ot_dtype dtype;
  int axis, count;
  int64_t length;
  bool convolves;             /* in one pass */
  fft_plan plans[MAX_PASSES]; /* with their stages and tables */
  block *tables[MAX_PASSES];
} fft_passes;

bool is_smooth(int64_t length);
/* Takes the fields up to `convolves`, which it clears if a tile has no room for that. With
   `in_columns`, other axes lie inside this one. end_passes must follow. */
bool begin_passes(fft_passes *p, bool in_columns);
void end_passes(fft_passes *p);
/* The two may be the same view, and otherwise do not overlap. */
bool run_passes(const fft_passes *p, const fft_operand *from, const fft_operand *to, double scale);
/* Transforms, multiplies the conjugate by `spectrum`, and transforms again. */
bool run_convolution(const fft_passes *p, const fft_operand *from, uint64_t spectrum,
                     const fft_operand *to, double scale);
/* Whether run_passes takes no memory. */
bool needs_no_room(const fft_passes *p, const fft_operand *from, const fft_operand *to);

/* Fills the tables, which lie one after the other from the first's address. */
bool launch_roots(const fft_passes *p, roots_plan *roots);
