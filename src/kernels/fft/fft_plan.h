/* One pass of a forward FFT. A team transforms a few lines in shared memory, in place, by
   decimation in frequency. The first stage reads its butterflies from device memory, and the last
   writes them there, in order.

   A longer line takes several passes, in Stockham's order. In each it is seen as [j][p][q] and
   becomes [p][k][q], where the transform takes j to k, and is then turned by the root of unity to
   the pk.

   A pass may convolve instead: it transforms, multiplies the conjugate by a spectrum, and
   transforms again, in the tile's other half. Its first and last radix are the same power of two,
   so one butterfly's outputs are the next one's inputs. */
#pragma once

#include "base/index_group.h"
#include "kernel.h"
#include "kernels/chunk.h"

/* Three teams fit an H100's multiprocessor. */
#define FFT_TILE_BYTES(shared_bytes) ((shared_bytes) >= 128 << 10 ? 67 << 10 : 40 << 10)
/* A butterfly's inputs take so many bytes of registers at most. */
enum { FFT_THREADS = 256, MAX_TILE_LINES = 256, MAX_FFT_STAGES = 10, BUTTERFLY_BYTES = 128 };

/* The tensors of a pass's lines. */
enum { LINE_FROM, LINE_TO, LINE_P, LINE_Q };

typedef struct {
  divisor radix, span; /* a butterfly's inputs are `span` apart */
  divisor butterflies; /* in a line */
  uint32_t twiddle_step;
} fft_stage;

/* Where a pass reads or writes. Only the first reads, and only the last writes, any but plain
 * numbers. */
typedef struct {
  uint64_t address;
  int64_t stride;   /* in bytes, of the whole line's elements */
  int64_t step;     /* of those, between the elements of this pass */
  int64_t stored;   /* the later ones are zeros, or are dropped */
  int64_t mirrored; /* 0, or the length of a Hermitian line, whose first half is stored */
  uint64_t factors; /* 0, or a table: what is read is multiplied by it, and what is written by its
                       conjugate */
  uint32_t is_plain, is_real;
  uint32_t conjugates;  /* first of all, or last of all */
  uint32_t lines_first; /* neighbouring threads take neighbouring lines */
} fft_side;

typedef struct {
  fft_side from, to;
  double scale;
  uint64_t spectrum; /* 0 unless it convolves */
  uint64_t first_twiddles, later_twiddles;
  uint64_t low_turns,
      high_turns; /* the roots to the powers pk, in two factors; 0 in the last pass */
  uint32_t low_bits, stage_count;
  /* In the tile, a line has a row for each output of the first stage. The pitches keep
     neighbouring threads in different banks. */
  uint32_t line_pitch, row_pitch;
  divisor tile_lines;
  fft_stage stages[MAX_FFT_STAGES];
  index_group lines;
} __attribute__((aligned(CHUNK_BYTES))) fft_plan;

/* Entry i of a table is exp(-2 pi i e / order), with this for e. */
typedef enum {
  MULTIPLES,      /* i * parameter */
  PRODUCTS,       /* (i / parameter) * (i % parameter) */
  SQUARES,        /* i * i */
  WRAPPED_SQUARES /* the same from both ends, with zeros from order / 2 on */
} root_powers;

typedef struct {
  uint64_t address, count, order, parameter;
  root_powers powers;
} root_table;

enum { MAX_ROOT_TABLES = 4 };

typedef struct {
  root_table tables[MAX_ROOT_TABLES];
  uint32_t is_double;
} roots_plan;

extern const kernel fft_c64_kernel, fft_c128_kernel, fft_roots_kernel;
