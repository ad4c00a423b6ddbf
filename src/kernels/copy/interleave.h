/* Plans the weave kernel. */
#pragma once

#include "kernels/copy/interleave_kernel.h"
#include "stream.h"

/* Whether a simplified box reads along one axis and writes along another, in short runs. */
bool box_transposes(const box *b);
/* Whether such a box is small, or fills its tiles and has long, aligned runs on both sides. */
bool weaves_well(const box *b);
bool weave_box(stream *s, const box *b, failure *error);

/* A dense matrix of `width` bytes a row, which belongs `offset` bytes into the whole's rows. */
typedef struct {
  uint64_t address;
  int64_t offset, width;
} strand;

typedef struct {
  uint64_t address;
  int64_t rows, pitch;
  extent extent;
} whole_matrix;

/* The strands are in order of offset, and 1 to MAX_WOVEN_WIDTH bytes wide. */
bool weave_strands(stream *s, weave_direction direction, const whole_matrix *whole,
                   const strand *strands, int64_t count, failure *error);
