/* Plans the interleave kernel. */
#pragma once

#include "kernels/copy/interleave_kernel.h"
#include "stream.h"

/* Whether a simplified copy reads along one axis and writes along another, in short runs. */
bool copy_transposes(const copy_tuning *tuned, const strided_copy *c);
/* Whether such a copy is small, or fills its tiles and has long, aligned runs on both sides. */
bool interleaves_well(const copy_tuning *tuned, const strided_copy *c);
bool interleave_copy(stream *s, const strided_copy *c, failure *error);

/* A dense matrix of `width` bytes a row, which belongs `offset` bytes into the whole's rows. */
typedef struct {
  uint64_t address;
  int64_t offset, width;
} narrow_piece;

typedef struct {
  uint64_t address;
  int64_t rows, pitch;
  extent extent;
} whole_matrix;

/* The narrow pieces are in order of offset, and 1 to MAX_INTERLEAVED_WIDTH bytes wide. */
bool interleave_pieces(stream *s, interleave_direction direction, const whole_matrix *whole,
                       const narrow_piece *narrows, int64_t count, failure *error);
